// The two back ends that access a chunk: 1, 2 or 4 words of a buffer, aligned to their size. Each
// back end's state starts zero-initialized.
#ifndef JOUNCE_GPU_VULKAN_ACCESS_BACKENDS_H
#define JOUNCE_GPU_VULKAN_ACCESS_BACKENDS_H

#include "gpu/vulkan/access/bindings.h"
#include "gpu/vulkan/access/location.h"

typedef struct TexelBackend {
  uint32_t views[VIEW_KIND_COUNT][KERNEL_MAX_BUFFERS]; // Variable ids, or 0.
} TexelBackend;

// Loads 1 or 4 words. Returns a vector of 4 in both cases.
uint32_t texels_load(TexelBackend *texels, SpirvModule *module, BufferLocation location,
                     uint32_t words);

typedef enum BlockQualifier {
  QUALIFIER_READ_ONLY,
  QUALIFIER_PLAIN,
  QUALIFIER_COHERENT,
  QUALIFIER_COUNT
} BlockQualifier;

typedef struct PointerBackend {
  // The caller sets these two.
  BufferSet writes;    // The bindings that the kernel writes anywhere.
  const uint8_t *rows; // The address table's row for each binding.
  uint32_t address_table;
  uint32_t blocks[QUALIFIER_COUNT][QUAD_WORDS + 1];
} PointerBackend;

uint32_t pointers_load(PointerBackend *pointers, SpirvModule *module, BufferLocation location,
                       uint32_t words);
void pointers_store(PointerBackend *pointers, SpirvModule *module, BufferLocation location,
                    uint32_t words, uint32_t value);
// Returns a pointer to a scalar, for an atomic.
uint32_t pointers_for_atomic(PointerBackend *pointers, SpirvModule *module,
                             BufferLocation location);

#endif
