// A Vulkan device with no surface and no window.
#ifndef JOUNCE_GPU_VULKAN_DEVICE_H
#define JOUNCE_GPU_VULKAN_DEVICE_H

#include <vulkan/vulkan.h>

#include "gpu/gpu.h"
#include "shaders/physics/records/counters.h"

#define DEVICE_CONSTANT_COUNT (SIZE_LARGE_ISLAND + 1)

typedef struct DeviceQueue {
  VkQueue handle;
  uint32_t family;
  uint32_t timeout_seconds; // A device that takes longer over one submission has hung.
} DeviceQueue;

typedef struct Device {
  VkInstance instance;
  VkDebugUtilsMessengerEXT messenger;
  VkDevice handle;
  DeviceQueue queue;
  DeviceQueue async_queue; // For work alongside the ticks. Its handle is null if there is none.
  uint32_t timestamp_bits;
  char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
  uint32_t constants[DEVICE_CONSTANT_COUNT]; // The values of the specialization constants.
  BufferAccess access;
  bool is_robust; // robustBufferAccess is on.
  VkPhysicalDeviceLimits limits;
  VkPhysicalDeviceMemoryProperties memory;
} Device;

// Fills the name, the driver and is_gpu of `info`, which is NULL for a second device on the same
// card. Call device_deinit after a failure too.
//
// For tests, JOUNCE_TEST_PLAIN_DEVICE in the environment treats any device as the weakest that
// would be accepted: ACCESS_BEST is then ACCESS_PLAIN, and the limits are lowered.
bool device_init(Device *device, const GpuConfig *config, GpuInfo *info, Status *status);
void device_deinit(Device *device);

// Internal to gpu/. Any thread may call these.
const Device *gpu_device(const Gpu *gpu);
const GpuConfig *gpu_config(const Gpu *gpu);

bool vulkan_check(VkResult result, const char *call, Status *status);

// Calls a Vulkan function and gives whether it worked, filling the `status` in scope if not.
#define VULKAN_OK(function, ...) vulkan_check(function(__VA_ARGS__), #function, status)

#endif
