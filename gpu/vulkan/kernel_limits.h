// Checks a kernel against a device's limits. A failure names the limit.
#ifndef JOUNCE_GPU_VULKAN_KERNEL_LIMITS_H
#define JOUNCE_GPU_VULKAN_KERNEL_LIMITS_H

#include "gpu/vulkan/device.h"

// Reads a compute kernel's workgroup size and shared memory from its code, and checks them and its
// push constants.
bool kernel_limits_check_workgroup(const Device *device, const Spirv *code, uint32_t constant_bytes,
                                   Status *status);
// Checks the number of buffers that a shader uses.
bool kernel_limits_check_buffers(const Device *device, const Spirv *code, uint32_t count,
                                 Status *status);

#endif
