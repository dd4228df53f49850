#include "gpu/vulkan/device_limits.h"

#include "gpu/vulkan/access/bindings.h"

// Vulkan guarantees this much shared memory and push constants, but only half as many invocations.
enum { MIN_INVOCATIONS = 256, MIN_SHARED_BYTES = 16384, MIN_CONSTANT_BYTES = 128 };

// SIZE_SIMD is the smallest workgroup that wastes nothing. A CPU works through idle invocations
// too, so it gets no larger workgroups. A GPU colours a small scene in one workgroup.
static const uint32_t gpu_constants[CONSTANT_COUNT] = {
    [SIZE_SIMD] = 32, [SIZE_CONTACTS] = 64, [SIZE_COLOUR] = 256, [SIZE_ISLAND] = 64};
static const uint32_t cpu_constants[CONSTANT_COUNT] = {[SIZE_SIMD] = 8,
                                                       [SIZE_CONTACTS] = 8,
                                                       [SIZE_COLOUR] = 8,
                                                       [SIZE_ISLAND] = 8,
                                                       [CONSTANT_CAPS_LOOPS] = 1};

// Every workgroup lies along x.
static uint32_t max_invocations(const VkPhysicalDeviceLimits *limits) {
  uint32_t along_x = limits->maxComputeWorkGroupSize[0];
  uint32_t in_all = limits->maxComputeWorkGroupInvocations;
  return along_x < in_all ? along_x : in_all;
}

const char *limits_find_missing(const VkPhysicalDeviceLimits *limits) {
  if (max_invocations(limits) < MIN_INVOCATIONS) {
    return "workgroups of 256 invocations";
  }
  bool binds_all = limits->maxPerStageDescriptorStorageBuffers >= KERNEL_MAX_BUFFERS &&
                   limits->maxDescriptorSetStorageBuffers >= KERNEL_MAX_BUFFERS &&
                   limits->maxPerStageResources >= KERNEL_MAX_BUFFERS;
  return binds_all ? NULL : "enough storage buffers";
}

void limits_lower(VkPhysicalDeviceLimits *limits) {
  limits->maxComputeWorkGroupInvocations = limits->maxComputeWorkGroupSize[0] = MIN_INVOCATIONS;
  limits->maxComputeSharedMemorySize = MIN_SHARED_BYTES;
  limits->maxPushConstantsSize = MIN_CONSTANT_BYTES;
}

void limits_choose_constants(bool is_gpu, uint32_t *constants) {
  memcpy(constants, is_gpu ? gpu_constants : cpu_constants, sizeof gpu_constants);
}

// A batch of pairs is then one subgroup, since a larger one is only as fast as its slowest.
void limits_allow_waiting(uint32_t *constants) {
  constants[CONSTANT_MAY_WAIT] = 1;
  constants[SIZE_CONTACTS] = constants[SIZE_SIMD];
}
