// Rewrites how a kernel's SPIR-V accesses its storage buffers, into the form that a driver is
// fastest with. Nothing else in the kernel changes. docs/architecture.md has the reasons.
#ifndef JOUNCE_GPU_VULKAN_ACCESS_ACCESS_H
#define JOUNCE_GPU_VULKAN_ACCESS_ACCESS_H

#include "common/base/memory.h"
#include "gpu/gpu.h"
#include "gpu/vulkan/spirv.h"

// A kernel's own buffers are in set 0, below this binding.
#define ACCESS_BUFFERS 32

// With ACCESS_TEXELS, each buffer has an R32_UINT view and an R32G32B32A32_UINT view, at its
// binding plus these offsets.
#define ACCESS_WORD_VIEWS ACCESS_BUFFERS
#define ACCESS_QUAD_VIEWS (2 * ACCESS_BUFFERS)

// With ACCESS_POINTERS, a uniform buffer at this binding has a BufferAddress for each buffer.
#define ACCESS_ADDRESS_TABLE ACCESS_BUFFERS

typedef struct BufferAddress {
  uint64_t address;
  uint64_t words; // A multiple of 4. An index past the end is clamped to the first word after it.
} BufferAddress;

// With ACCESS_POINTERS, each buffer ends in this many spare bytes for clamped accesses to land in.
// No element of an array is larger.
#define ACCESS_SPARE_BYTES 4096

// Returns a bit for each binding that a kernel may write.
uint32_t access_find_writes(const Spirv *code);

// `code` is one of the embedded kernels. Appends the new module to `out`.
void access_rewrite(BufferAccess access, const Spirv *code, Bytes *out);

#endif
