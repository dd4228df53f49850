#include "gpu/vulkan/access/location.h"

#include <assert.h>

#include "gpu/vulkan/access/bindings.h"

static const uint32_t *definition_of(const SpirvModule *module, uint32_t id) {
  return module->ids[id].definition;
}

bool location_find_binding(const SpirvModule *module, uint32_t pointer, uint32_t *binding) {
  const uint32_t *definition = definition_of(module, pointer);
  while (definition != NULL && instruction_op(definition) == SpvOpAccessChain) {
    pointer = definition[3];
    definition = definition_of(module, pointer);
  }
  *binding = module->ids[pointer].binding;
  assert(*binding < TABLE_MAX_BUFFERS);
  return definition != NULL && definition[3] == SpvStorageClassStorageBuffer;
}

uint32_t location_count_members(const SpirvModule *module, BufferLocation location) {
  const uint32_t *type = definition_of(module, location.type);
  switch (instruction_op(type)) {
  case SpvOpTypeStruct:
    return instruction_length(type) - 2;
  case SpvOpTypeVector:
    return type[3];
  case SpvOpTypeArray:
    return definition_of(module, type[3])[3];
  default:
    assert(instruction_op(type) == SpvOpTypeInt || instruction_op(type) == SpvOpTypeFloat);
    return 0;
  }
}

uint32_t location_count_words(const SpirvModule *module, BufferLocation location) {
  return definition_of(module, location.type)[2] / 32;
}

static uint32_t stride_of(const SpirvModule *module, uint32_t type) {
  const uint32_t *definition = definition_of(module, type);
  return instruction_op(definition) == SpvOpTypeVector
             ? location_count_words(module, (BufferLocation){.type = definition[2]})
             : module->ids[type].stride;
}

BufferLocation location_of_member(const SpirvModule *module, BufferLocation whole,
                                  uint32_t number) {
  const SpirvIdInfo *type = &module->ids[whole.type];
  bool is_struct = instruction_op(type->definition) == SpvOpTypeStruct;
  whole.constant_offset +=
      is_struct ? type->offsets[number] : number * stride_of(module, whole.type);
  whole.type = type->definition[2 + (is_struct ? number : 0)];
  return whole;
}

// The whole offset up to an index that is not constant goes into `dynamic_offset`, so
// `constant_offset` stays within one element.
static BufferLocation follow_index(SpirvModule *module, BufferLocation whole, uint32_t index) {
  const uint32_t *definition = definition_of(module, index);
  if (definition != NULL && instruction_op(definition) == SpvOpConstant) {
    return location_of_member(module, whole, definition[3]);
  }
  uint32_t word = module_uint_type(module, 1);
  uint32_t stride = stride_of(module, whole.type);
  assert(stride * WORD_BYTES <= ACCESS_SPARE_BYTES);
  BufferLocation part = location_of_member(module, whole, 0);
  part.dynamic_offset =
      module_emit_cached(module, SpvOpIMul, OPERANDS(word, index, module_constant(module, stride)));
  const uint32_t addends[] = {
      whole.dynamic_offset,
      whole.constant_offset != 0 ? module_constant(module, whole.constant_offset) : 0};
  for (size_t i = 0; i < COUNT_OF(addends); i++) {
    if (addends[i] != 0) {
      part.dynamic_offset =
          module_emit_cached(module, SpvOpIAdd, OPERANDS(word, part.dynamic_offset, addends[i]));
    }
  }
  part.constant_offset = 0;
  part.alignment = 1U << __builtin_ctz(whole.alignment | whole.constant_offset | stride);
  return part;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the kernel's types are nested
BufferLocation location_of_pointer(SpirvModule *module, uint32_t pointer) {
  const SpirvIdInfo *info = &module->ids[pointer];
  const uint32_t *definition = info->definition;
  if (instruction_op(definition) == SpvOpVariable) {
    uint32_t block = definition_of(module, definition[1])[3];
    return (BufferLocation){info->binding, block, .alignment = QUAD_WORDS,
                            .is_coherent = info->is_coherent || module->ids[block].is_coherent};
  }
  BufferLocation location = location_of_pointer(module, definition[3]);
  for (uint32_t i = 4; i < instruction_length(definition); i++) {
    location = follow_index(module, location, definition[i]);
  }
  return location;
}
