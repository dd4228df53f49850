// A Vulkan device with no surface and no window.
#ifndef JOUNCE_GPU_VULKAN_DEVICE_H
#define JOUNCE_GPU_VULKAN_DEVICE_H

#include <stdio.h>
#include <vulkan/vulkan.h>

#include "common/base/status.h"
#include "gpu/vulkan/access/bindings.h"
#include "gpu/vulkan/device_limits.h"

typedef struct DeviceConfig {
  const char *wanted; // A number from the list or part of a name; NULL for the best.
  bool require_gpu;
  bool validate; // Use Vulkan's validation layers. Any report ends the process.
  bool needs_raster;
  // Set for a second device on the same card. It logs no diagnosis and moves no threads.
  bool is_secondary;
  BufferAccess access;
} DeviceConfig;

typedef struct DeviceQueue {
  VkQueue handle;
  uint32_t family;
  uint32_t timeout_seconds; // A device that takes longer over one submission has hung.
} DeviceQueue;

typedef struct Device {
  DeviceConfig config;
  VkInstance instance;
  VkDebugUtilsMessengerEXT messenger;
  VkDevice handle;
  DeviceQueue queue;
  DeviceQueue async_queue; // For work alongside the ticks. Its handle is null if there is none.
  uint32_t timestamp_bits;
  char name[VK_MAX_PHYSICAL_DEVICE_NAME_SIZE];
  char driver[VK_MAX_DRIVER_NAME_SIZE + VK_MAX_DRIVER_INFO_SIZE];
  bool is_gpu;
  bool has_lazy_pipelines;            // Each pipeline is created when it is first bound.
  uint32_t constants[CONSTANT_COUNT]; // The values of the specialization constants.
  BufferAccess access;
  bool is_robust; // robustBufferAccess is on.
  VkPhysicalDeviceLimits limits;
  VkPhysicalDeviceMemoryProperties memory;
} Device;

// Call device_deinit after a failure too.
//
// For tests, JOUNCE_TEST_PLAIN_DEVICE in the environment treats any device as the weakest that
// would be accepted: ACCESS_BEST is then ACCESS_PLAIN, and the limits are lowered.
// JOUNCE_TEST_LAZY_PIPELINES sets has_lazy_pipelines, so that a test pays only for the kernels that
// it runs.
bool device_init(Device *device, const DeviceConfig *config, Status *status);
void device_deinit(Device *device);

// Prints a line for each device.
bool device_print_list(FILE *out, Status *status);

bool vulkan_check(VkResult result, const char *call, Status *status);

// Calls a Vulkan function and gives whether it worked, filling the `status` in scope if not.
#define VULKAN_OK(function, ...) vulkan_check(function(__VA_ARGS__), #function, status)

#endif
