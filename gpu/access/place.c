#include "gpu/access/place.h"

#include <assert.h>

#include "gpu/access/access.h"

static const uint32_t *definition_of(const Module *module, uint32_t id) {
  return module->facts[id].definition;
}

bool place_find_binding(const Module *module, uint32_t pointer, uint32_t *binding) {
  const uint32_t *definition = definition_of(module, pointer);
  while (definition != NULL && op_of(definition) == SpvOpAccessChain) {
    pointer = definition[3];
    definition = definition_of(module, pointer);
  }
  *binding = module->facts[pointer].binding;
  assert(*binding < ACCESS_BUFFERS);
  return definition != NULL && definition[3] == SpvStorageClassStorageBuffer;
}

uint32_t place_count_parts(const Module *module, Place location) {
  const uint32_t *type = definition_of(module, location.type);
  switch (op_of(type)) {
  case SpvOpTypeStruct:
    return length_of(type) - 2;
  case SpvOpTypeVector:
    return type[3];
  case SpvOpTypeArray:
    return definition_of(module, type[3])[3];
  default:
    assert(op_of(type) == SpvOpTypeInt || op_of(type) == SpvOpTypeFloat);
    return 0;
  }
}

uint32_t place_count_words(const Module *module, Place location) {
  return definition_of(module, location.type)[2] / 32;
}

static uint32_t stride_of(const Module *module, uint32_t type) {
  const uint32_t *definition = definition_of(module, type);
  return op_of(definition) == SpvOpTypeVector
             ? place_count_words(module, (Place){.type = definition[2]})
             : module->facts[type].stride;
}

Place place_of_part(const Module *module, Place whole, uint32_t number) {
  const Facts *type = &module->facts[whole.type];
  bool is_struct = op_of(type->definition) == SpvOpTypeStruct;
  whole.fixed += is_struct ? type->offsets[number] : number * stride_of(module, whole.type);
  whole.type = type->definition[2 + (is_struct ? number : 0)];
  return whole;
}

// The whole offset up to an index that is not constant goes into `dynamic_offset`, so
// `constant_offset` stays within one element.
static Place follow_index(Module *module, Place whole, uint32_t index) {
  const uint32_t *definition = definition_of(module, index);
  if (definition != NULL && op_of(definition) == SpvOpConstant) {
    return place_of_part(module, whole, definition[3]);
  }
  uint32_t word = module_words(module, 1);
  uint32_t stride = stride_of(module, whole.type);
  assert(stride * WORD_BYTES <= ACCESS_SPARE_BYTES);
  Place part = place_of_part(module, whole, 0);
  part.moving =
      module_compute(module, SpvOpIMul, WORDS(word, index, module_constant(module, stride)));
  const uint32_t addends[] = {whole.moving,
                              whole.fixed != 0 ? module_constant(module, whole.fixed) : 0};
  for (size_t i = 0; i < COUNT_OF(addends); i++) {
    if (addends[i] != 0) {
      part.moving = module_compute(module, SpvOpIAdd, WORDS(word, part.moving, addends[i]));
    }
  }
  part.fixed = 0;
  part.alignment = 1U << __builtin_ctz(whole.alignment | whole.fixed | stride);
  return part;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the kernel's types are nested
Place place_locate(Module *module, uint32_t pointer) {
  const Facts *info = &module->facts[pointer];
  const uint32_t *definition = info->definition;
  if (op_of(definition) == SpvOpVariable) {
    uint32_t block = definition_of(module, definition[1])[3];
    return (Place){info->binding, block, .alignment = QUAD_WORDS,
                   .is_coherent = info->is_coherent || module->facts[block].is_coherent};
  }
  Place location = place_locate(module, definition[3]);
  for (uint32_t i = 4; i < length_of(definition); i++) {
    location = follow_index(module, location, definition[i]);
  }
  return location;
}
