// Rewrites how a kernel's SPIR-V accesses its storage buffers, into the form that a driver is
// fastest with. Nothing else in the kernel changes. docs/internals/architecture.md has the reasons.
#ifndef JOUNCE_GPU_VULKAN_ACCESS_ACCESS_H
#define JOUNCE_GPU_VULKAN_ACCESS_ACCESS_H

#include "gpu/vulkan/access/bindings.h"

// Both take only the project's own kernels.

// Returns the bindings that a kernel may write.
BufferSet access_find_writes(const Spirv *code);

// Returns the new module, in `storage`, which must start empty. `code` has been renumbered by
// `bindings`, and `bindings` is changed to the descriptors that the new module uses.
Spirv access_rewrite(BufferAccess access, const Spirv *code, KernelBindings *bindings,
                     Bytes *storage);

#endif
