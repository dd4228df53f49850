// Resolves a SPIR-V pointer to a location in a storage buffer.
#ifndef JOUNCE_GPU_VULKAN_ACCESS_LOCATION_H
#define JOUNCE_GPU_VULKAN_ACCESS_LOCATION_H

#include "gpu/vulkan/access/module.h"

// The offset in words is `constant_offset` plus the value of the id `dynamic_offset`, unless that
// id is 0.
typedef struct BufferLocation {
  uint32_t binding;
  uint32_t type;
  uint32_t dynamic_offset;
  uint32_t constant_offset;
  uint32_t alignment; // Of the dynamic offset, in words: 1, 2 or 4.
  bool is_coherent;
} BufferLocation;

// Returns false for a pointer to anything but a storage buffer.
bool location_find_binding(const SpirvModule *module, uint32_t pointer, uint32_t *binding);
// Emits the offset arithmetic for a pointer into a storage buffer.
BufferLocation location_of_pointer(SpirvModule *module, uint32_t pointer);

// How many members or elements the location's type has, or 0 for a scalar.
uint32_t location_count_members(const SpirvModule *module, BufferLocation location);
// The size of a scalar: 1 or 2 words.
uint32_t location_count_words(const SpirvModule *module, BufferLocation location);
BufferLocation location_of_member(const SpirvModule *module, BufferLocation whole, uint32_t number);

#endif
