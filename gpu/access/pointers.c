// Loads, stores and atomics through device addresses, with one clamp for each element in place of
// the driver's test for each member.
#include "gpu/access/ways.h"

static uint32_t uint64_type(Module *module) {
  return module_type(module, SpvOpTypeInt, WORDS(64, 0));
}

static uint32_t declare_block(Module *module, uint32_t member) {
  uint32_t block = module->next_id++;
  module_emit(&module->globals, SpvOpTypeStruct, WORDS(block, member));
  module_emit(&module->decorations, SpvOpDecorate, WORDS(block, SpvDecorationBlock));
  module_emit(&module->decorations, SpvOpMemberDecorate, WORDS(block, 0, SpvDecorationOffset, 0));
  return block;
}

static uint32_t declare_address_table(Module *module) {
  module->has_pointers = true;
  module_emit(&module->capabilities, SpvOpCapability, WORDS(SpvCapabilityInt64));
  module_emit(&module->capabilities, SpvOpCapability,
              WORDS(SpvCapabilityPhysicalStorageBufferAddresses));
  uint32_t entry = module_type(module, SpvOpTypeVector, WORDS(uint64_type(module), 2));
  uint32_t length = module_constant(module, ACCESS_BUFFERS);
  uint32_t array = module->next_id++;
  module_emit(&module->globals, SpvOpTypeArray, WORDS(array, entry, length));
  module_emit(&module->decorations, SpvOpDecorate,
              WORDS(array, SpvDecorationArrayStride, sizeof(Reach)));
  return module_bind(module, SpvStorageClassUniform, declare_block(module, array), ACCESS_REACHES);
}

// `member` is 0 for the buffer's address and 1 for its size in words.
static uint32_t read_address_table(Pointers *pointers, Module *module, uint32_t binding, uint32_t member) {
  pointers->reaches = pointers->reaches != 0 ? pointers->reaches : declare_address_table(module);
  uint32_t uint64 = uint64_type(module);
  uint32_t type = module_type(module, SpvOpTypePointer, WORDS(SpvStorageClassUniform, uint64));
  uint32_t zero = module_constant(module, 0);
  uint32_t row = module_constant(module, binding);
  uint32_t column = module_constant(module, member);
  uint32_t pointer =
      module_compute(module, SpvOpAccessChain, WORDS(type, pointers->reaches, zero, row, column));
  return module_compute(module, SpvOpLoad, WORDS(uint64, pointer));
}

static uint32_t clamp_to_bytes(Pointers *pointers, Module *module, Place location) {
  uint32_t word = module_words(module, 1);
  uint32_t boolean = module_type(module, SpvOpTypeBool, (Words){&word, 0});
  uint32_t limit = module_compute(module, SpvOpUConvert,
                                  WORDS(word, read_address_table(pointers, module, location.binding, 1)));
  uint32_t fits = module_compute(module, SpvOpULessThan, WORDS(boolean, location.moving, limit));
  uint32_t words = module_compute(module, SpvOpSelect, WORDS(word, fits, location.moving, limit));
  return module_compute(module, SpvOpIMul, WORDS(word, words, module_constant(module, WORD_BYTES)));
}

static uint32_t emit_pointer(Pointers *pointers, Module *module, Place location, uint32_t type) {
  uint32_t address = read_address_table(pointers, module, location.binding, 0);
  uint32_t uint64 = uint64_type(module);
  if (location.moving != 0) {
    uint32_t bytes =
        module_compute(module, SpvOpUConvert, WORDS(uint64, clamp_to_bytes(pointers, module, location)));
    address = module_compute(module, SpvOpIAdd, WORDS(uint64, address, bytes));
  }
  uint32_t fixed = module_type(module, SpvOpConstant, WORDS(uint64, location.fixed * WORD_BYTES, 0));
  address = module_run(module, SpvOpIAdd, WORDS(uint64, address, fixed));
  uint32_t pointer =
      module_type(module, SpvOpTypePointer, WORDS(SpvStorageClassPhysicalStorageBuffer, type));
  return module_run(module, SpvOpConvertUToPtr, WORDS(pointer, address));
}

uint32_t pointers_aim(Pointers *pointers, Module *module, Place location) {
  return emit_pointer(pointers, module, location, location.type);
}

// Only a block's member can be read-only or coherent, so each chunk is wrapped in a block.
static uint32_t emit_chunk_pointer(Pointers *pointers, Module *module, Place location, uint32_t words) {
  Manner qualifier = location.is_coherent ? MANNER_COHERENT : MANNER_PLAIN;
  qualifier = (pointers->writes >> location.binding & 1U) != 0 ? qualifier : MANNER_READ_ONLY;
  uint32_t chunk = module_words(module, words);
  uint32_t *block = &pointers->blocks[qualifier][words];
  if (*block == 0) {
    *block = declare_block(module, chunk);
    if (qualifier != MANNER_PLAIN) {
      module_emit(
          &module->decorations, SpvOpMemberDecorate,
          WORDS(*block, 0,
                qualifier == MANNER_COHERENT ? SpvDecorationCoherent : SpvDecorationNonWritable));
    }
  }
  uint32_t whole = emit_pointer(pointers, module, location, *block);
  uint32_t type =
      module_type(module, SpvOpTypePointer, WORDS(SpvStorageClassPhysicalStorageBuffer, chunk));
  return module_run(module, SpvOpAccessChain, WORDS(type, whole, module_constant(module, 0)));
}

uint32_t pointers_load(Pointers *pointers, Module *module, Place location, uint32_t words) {
  uint32_t pointer = emit_chunk_pointer(pointers, module, location, words);
  return module_run(
      module, SpvOpLoad,
      WORDS(module_words(module, words), pointer, SpvMemoryAccessAlignedMask, words * WORD_BYTES));
}

void pointers_store(Pointers *pointers, Module *module, Place location, uint32_t words,
                    uint32_t value) {
  uint32_t pointer = emit_chunk_pointer(pointers, module, location, words);
  module_emit(&module->code, SpvOpStore,
              WORDS(pointer, value, SpvMemoryAccessAlignedMask, words * WORD_BYTES));
}
