// What the kernels need of a device's limits. A workgroup that can be smaller is cut to fit, and a
// device that falls short otherwise is refused by name.
#ifndef JOUNCE_GPU_VULKAN_DEVICE_LIMITS_H
#define JOUNCE_GPU_VULKAN_DEVICE_LIMITS_H

#include <vulkan/vulkan.h>

#include "shaders/physics/records/counters.h"

// For choosing a device. Returns what it lacks, or NULL.
const char *limits_find_missing(const VkPhysicalDeviceLimits *limits);
// Lowers the limits on workgroups and push constants to the minimum that a device must have.
void limits_lower(VkPhysicalDeviceLimits *limits);
// Fills the specialization constants, of which there are CONSTANT_COUNT.
void limits_choose_constants(bool is_gpu, uint32_t *constants);
// Changes them for a device on which a workgroup goes on while another spins. Vulkan does not
// promise that, but NVIDIA's devices do it.
void limits_allow_waiting(uint32_t *constants);

#endif
