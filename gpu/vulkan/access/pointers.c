// Loads, stores and atomics through device addresses, with one clamp for each element in place of
// the driver's test for each member.
#include "gpu/vulkan/access/backends.h"

static uint32_t uint64_type(SpirvModule *module) {
  return module_type(module, SpvOpTypeInt, OPERANDS(64, 0));
}

static uint32_t declare_block(SpirvModule *module, uint32_t member) {
  uint32_t block = module->next_id++;
  module_emit(&module->globals, SpvOpTypeStruct, OPERANDS(block, member));
  module_emit(&module->decorations, SpvOpDecorate, OPERANDS(block, SpvDecorationBlock));
  module_emit(&module->decorations, SpvOpMemberDecorate,
              OPERANDS(block, 0, SpvDecorationOffset, 0));
  return block;
}

static uint32_t declare_address_table(SpirvModule *module) {
  module->has_pointers = true;
  module_emit(&module->capabilities, SpvOpCapability, OPERANDS(SpvCapabilityInt64));
  module_emit(&module->capabilities, SpvOpCapability,
              OPERANDS(SpvCapabilityPhysicalStorageBufferAddresses));
  uint32_t entry = module_type(module, SpvOpTypeVector, OPERANDS(uint64_type(module), 2));
  uint32_t length = module_constant(module, TABLE_MAX_BUFFERS);
  uint32_t array = module->next_id++;
  module_emit(&module->globals, SpvOpTypeArray, OPERANDS(array, entry, length));
  module_emit(&module->decorations, SpvOpDecorate,
              OPERANDS(array, SpvDecorationArrayStride, sizeof(BufferAddress)));
  return module_bind(module, SpvStorageClassUniform, declare_block(module, array),
                     ACCESS_ADDRESS_TABLE);
}

// `member` is 0 for the buffer's address and 1 for its size in words.
static uint32_t read_address_table(PointerBackend *pointers, SpirvModule *module, uint32_t binding,
                                   uint32_t member) {
  pointers->address_table =
      pointers->address_table != 0 ? pointers->address_table : declare_address_table(module);
  uint32_t uint64 = uint64_type(module);
  uint32_t type = module_type(module, SpvOpTypePointer, OPERANDS(SpvStorageClassUniform, uint64));
  uint32_t zero = module_constant(module, 0);
  uint32_t row = module_constant(module, pointers->rows[binding]);
  uint32_t column = module_constant(module, member);
  uint32_t pointer = module_emit_cached(module, SpvOpAccessChain,
                                        OPERANDS(type, pointers->address_table, zero, row, column));
  return module_emit_cached(module, SpvOpLoad, OPERANDS(uint64, pointer));
}

static uint32_t clamp_to_bytes(PointerBackend *pointers, SpirvModule *module,
                               BufferLocation location) {
  uint32_t word = module_uint_type(module, 1);
  uint32_t boolean = module_type(module, SpvOpTypeBool, (SpirvOperands){&word, 0});
  uint32_t limit =
      module_emit_cached(module, SpvOpUConvert,
                         OPERANDS(word, read_address_table(pointers, module, location.binding, 1)));
  uint32_t fits =
      module_emit_cached(module, SpvOpULessThan, OPERANDS(boolean, location.dynamic_offset, limit));
  uint32_t words =
      module_emit_cached(module, SpvOpSelect, OPERANDS(word, fits, location.dynamic_offset, limit));
  return module_emit_cached(module, SpvOpIMul,
                            OPERANDS(word, words, module_constant(module, WORD_BYTES)));
}

static uint32_t emit_pointer(PointerBackend *pointers, SpirvModule *module, BufferLocation location,
                             uint32_t type) {
  uint32_t address = read_address_table(pointers, module, location.binding, 0);
  uint32_t uint64 = uint64_type(module);
  if (location.dynamic_offset != 0) {
    uint32_t bytes = module_emit_cached(
        module, SpvOpUConvert, OPERANDS(uint64, clamp_to_bytes(pointers, module, location)));
    address = module_emit_cached(module, SpvOpIAdd, OPERANDS(uint64, address, bytes));
  }
  uint32_t fixed = module_type(module, SpvOpConstant,
                               OPERANDS(uint64, location.constant_offset * WORD_BYTES, 0));
  address = module_emit_value(module, SpvOpIAdd, OPERANDS(uint64, address, fixed));
  uint32_t pointer =
      module_type(module, SpvOpTypePointer, OPERANDS(SpvStorageClassPhysicalStorageBuffer, type));
  return module_emit_value(module, SpvOpConvertUToPtr, OPERANDS(pointer, address));
}

uint32_t pointers_for_atomic(PointerBackend *pointers, SpirvModule *module,
                             BufferLocation location) {
  return emit_pointer(pointers, module, location, location.type);
}

// Only a block's member can be read-only or coherent, so each chunk is wrapped in a block.
static uint32_t emit_chunk_pointer(PointerBackend *pointers, SpirvModule *module,
                                   BufferLocation location, uint32_t words) {
  BlockQualifier qualifier = location.is_coherent ? QUALIFIER_COHERENT : QUALIFIER_PLAIN;
  qualifier = buffer_set_has(&pointers->writes, location.binding) ? qualifier : QUALIFIER_READ_ONLY;
  uint32_t chunk = module_uint_type(module, words);
  uint32_t *block = &pointers->blocks[qualifier][words];
  if (*block == 0) {
    *block = declare_block(module, chunk);
    if (qualifier != QUALIFIER_PLAIN) {
      module_emit(&module->decorations, SpvOpMemberDecorate,
                  OPERANDS(*block, 0,
                           qualifier == QUALIFIER_COHERENT ? SpvDecorationCoherent
                                                           : SpvDecorationNonWritable));
    }
  }
  uint32_t whole = emit_pointer(pointers, module, location, *block);
  uint32_t type =
      module_type(module, SpvOpTypePointer, OPERANDS(SpvStorageClassPhysicalStorageBuffer, chunk));
  return module_emit_value(module, SpvOpAccessChain,
                           OPERANDS(type, whole, module_constant(module, 0)));
}

uint32_t pointers_load(PointerBackend *pointers, SpirvModule *module, BufferLocation location,
                       uint32_t words) {
  uint32_t pointer = emit_chunk_pointer(pointers, module, location, words);
  return module_emit_value(module, SpvOpLoad,
                           OPERANDS(module_uint_type(module, words), pointer,
                                    SpvMemoryAccessAlignedMask, words * WORD_BYTES));
}

void pointers_store(PointerBackend *pointers, SpirvModule *module, BufferLocation location,
                    uint32_t words, uint32_t value) {
  uint32_t pointer = emit_chunk_pointer(pointers, module, location, words);
  module_emit(&module->code, SpvOpStore,
              OPERANDS(pointer, value, SpvMemoryAccessAlignedMask, words * WORD_BYTES));
}
