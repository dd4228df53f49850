// Resolves a SPIR-V pointer to a location in a storage buffer.
#ifndef JOUNCE_GPU_ACCESS_PLACE_H
#define JOUNCE_GPU_ACCESS_PLACE_H

#include "gpu/access/module.h"

// The offset in words is `constant_offset` plus the value of the id `dynamic_offset`, unless that
// id is 0.
typedef struct Place {
  uint32_t binding;
  uint32_t type;
  uint32_t moving;
  uint32_t fixed;
  uint32_t alignment; // Of the dynamic offset, in words: 1, 2 or 4.
  bool is_coherent;
} Place;

// Returns false for a pointer to anything but a storage buffer.
bool place_find_binding(const Module *module, uint32_t pointer, uint32_t *binding);
// Emits the offset arithmetic for a pointer into a storage buffer.
Place place_locate(Module *module, uint32_t pointer);

// How many members or elements the location's type has, or 0 for a scalar.
uint32_t place_count_parts(const Module *module, Place location);
// The size of a scalar: 1 or 2 words.
uint32_t place_count_words(const Module *module, Place location);
Place place_of_part(const Module *module, Place whole, uint32_t number);

#endif
