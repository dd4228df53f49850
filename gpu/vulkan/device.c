#include "gpu/vulkan/device.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/base/memory.h"
#include "gpu/vulkan/affinity.h"
#include "gpu/vulkan/diagnosis.h"
#include "platform/log.h"

enum { MAX_DEVICES = 32, MAX_QUEUE_FAMILIES = 16 };

typedef struct DeviceCandidate {
  VkPhysicalDevice handle;
  VkPhysicalDeviceProperties properties;
  VkPhysicalDeviceDriverProperties driver;
  uint32_t queue_family;
  uint32_t async_family; // Another compute family, or queue_family if there is none.
  uint32_t timestamp_bits;
  bool has_addresses;
  const char *missing; // What the device lacks, or NULL if it can run the passes.
} DeviceCandidate;

typedef struct DeviceList {
  DeviceCandidate devices[MAX_DEVICES];
  uint32_t count;
} DeviceList;

static const char *describe_result(VkResult result) {
  switch (result) {
  case VK_ERROR_OUT_OF_HOST_MEMORY:
    return "out of host memory";
  case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    return "out of device memory";
  case VK_ERROR_DEVICE_LOST:
    return "the device is lost";
  case VK_TIMEOUT:
    return "the device does not answer";
  default:
    return "the driver refused";
  }
}

bool vulkan_check(VkResult result, const char *call, Status *status) {
  return result == VK_SUCCESS || status_fail(status, STATUS_UNAVAILABLE, "", "%s: %s (VkResult %d)",
                                             call, describe_result(result), result);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL on_validation_report(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
    const VkDebugUtilsMessengerCallbackDataEXT *report, void *user) {
  (void)severity;
  (void)type;
  (void)user;
  log_error("Vulkan validation: %s", report->pMessage);
  abort();
}

// Logs errors such as a driver that cannot be loaded, which the loader would otherwise pass over in
// silence.
static VKAPI_ATTR VkBool32 VKAPI_CALL on_loader_error(
    VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT type,
    const VkDebugUtilsMessengerCallbackDataEXT *report, void *user) {
  (void)severity;
  (void)type;
  (void)user;
  log_warning("the Vulkan loader says: %s", report->pMessage);
  return VK_FALSE;
}

static bool create_instance(Device *device, bool validate, Status *status) {
  const char *layer = "VK_LAYER_KHRONOS_validation";
  const char *extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                              VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME};
  VkValidationFeatureEnableEXT synchronization =
      VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
  VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                      .enabledValidationFeatureCount = 1,
                                      .pEnabledValidationFeatures = &synchronization};
  VkDebugUtilsMessengerCreateInfoEXT loader = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .pNext = validate ? &features : NULL,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_GENERAL_BIT_EXT,
      .pfnUserCallback = on_loader_error};
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .pApplicationName = "jounced",
                                   .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pNext = &loader,
                               .pApplicationInfo = &application,
                               .enabledLayerCount = validate ? 1 : 0,
                               .ppEnabledLayerNames = &layer,
                               .enabledExtensionCount = validate ? COUNT_OF(extensions) : 1,
                               .ppEnabledExtensionNames = extensions};
  VkResult result = vkCreateInstance(&info, NULL, &device->instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
    return status_fail(status, STATUS_UNAVAILABLE, "",
                       "no Vulkan driver: install your GPU's, or mesa-vulkan-drivers for lavapipe");
  }
  if (result == VK_ERROR_LAYER_NOT_PRESENT) {
    return status_fail(status, STATUS_UNAVAILABLE, "",
                       "--vulkan-validation needs the package vulkan-validationlayers");
  }
  if (!vulkan_check(result, "vkCreateInstance", status)) {
    return false;
  }
  if (!validate) {
    return true;
  }
  VkDebugUtilsMessengerCreateInfoEXT messenger = {
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT |
                     VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
      .pfnUserCallback = on_validation_report};
  PFN_vkCreateDebugUtilsMessengerEXT create_messenger =
      (PFN_vkCreateDebugUtilsMessengerEXT)vkGetInstanceProcAddr(device->instance,
                                                                "vkCreateDebugUtilsMessengerEXT");
  return VULKAN_OK(create_messenger, device->instance, &messenger, NULL, &device->messenger);
}

static bool find_queue(DeviceCandidate *candidate, VkQueueFlags needed) {
  VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
  uint32_t count = MAX_QUEUE_FAMILIES;
  vkGetPhysicalDeviceQueueFamilyProperties(candidate->handle, &count, families);
  for (uint32_t i = 0; i < count; i++) {
    if ((families[i].queueFlags & needed) == needed && families[i].timestampValidBits > 0) {
      candidate->queue_family = candidate->async_family = i;
      for (uint32_t other = count; other-- > 0;) {
        if (other != i && (families[other].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) {
          candidate->async_family = other;
        }
      }
      candidate->timestamp_bits = families[i].timestampValidBits;
      return true;
    }
  }
  return false;
}

// Returns what the device lacks, or NULL.
static const char *examine_device(DeviceCandidate *candidate, bool raster) {
  vkGetPhysicalDeviceProperties(candidate->handle, &candidate->properties);
  if (candidate->properties.apiVersion < VK_API_VERSION_1_2) {
    return "Vulkan 1.2";
  }
  candidate->driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES;
  VkPhysicalDeviceSubgroupProperties subgroups = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, .pNext = &candidate->driver};
  VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                            .pNext = &subgroups};
  vkGetPhysicalDeviceProperties2(candidate->handle, &properties);
  VkPhysicalDeviceVulkan12Features features_1_2 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                        .pNext = &features_1_2};
  vkGetPhysicalDeviceFeatures2(candidate->handle, &features);

  candidate->has_addresses = features_1_2.bufferDeviceAddress;
  if (!features.features.shaderInt64 || !features_1_2.shaderBufferInt64Atomics) {
    return "64-bit integer atomics";
  }
  const VkSubgroupFeatureFlags operations = VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                            VK_SUBGROUP_FEATURE_ARITHMETIC_BIT |
                                            VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
  if ((subgroups.supportedOperations & operations) != operations) {
    return "subgroup ballots, arithmetic and shuffles";
  }
  if (!features.features.robustBufferAccess) {
    return "robust buffer access";
  }
  if (!features_1_2.scalarBlockLayout || !features_1_2.timelineSemaphore) {
    return "scalar block layout or timeline semaphores";
  }
  const char *missing = limits_find_missing(&candidate->properties.limits);
  if (missing != NULL) {
    return missing;
  }
  if (raster && !features.features.fragmentStoresAndAtomics) {
    return "atomics in fragment shaders";
  }
  VkQueueFlags needed = VK_QUEUE_COMPUTE_BIT | (raster ? VK_QUEUE_GRAPHICS_BIT : 0);
  return find_queue(candidate, needed) ? NULL : "a suitable queue with timestamps";
}

static bool list_devices(VkInstance instance, bool raster, DeviceList *list, Status *status) {
  VkPhysicalDevice handles[MAX_DEVICES];
  list->count = MAX_DEVICES;
  if (vkEnumeratePhysicalDevices(instance, &list->count, handles) < 0 || list->count == 0) {
    return status_fail(status, STATUS_UNAVAILABLE, "",
                       "no Vulkan device: install your GPU's driver, or mesa-vulkan-drivers for "
                       "lavapipe");
  }
  for (uint32_t i = 0; i < list->count; i++) {
    list->devices[i] = (DeviceCandidate){.handle = handles[i]};
    list->devices[i].missing = examine_device(&list->devices[i], raster);
  }
  return true;
}

// Higher is better; 0 is software.
static int rank_device(const DeviceCandidate *candidate) {
  switch (candidate->properties.deviceType) {
  case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
    return 3;
  case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
    return 2;
  case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU:
    return 1;
  default:
    return 0;
  }
}

static bool is_wanted(const DeviceCandidate *candidate, uint32_t index, const char *wanted) {
  if (wanted == NULL) {
    return true;
  }
  // A number too large for the list is part of a name, as in "4090".
  char *end = NULL;
  unsigned long number = strtoul(wanted, &end, 10);
  if (*end == '\0' && number < MAX_DEVICES) {
    return number == index;
  }
  // lavapipe reports the name of the rasterizer under it.
  return strcasestr(candidate->properties.deviceName,
                    strcasecmp(wanted, "lavapipe") == 0 ? "llvmpipe" : wanted) != NULL;
}

static bool has_gpu(const DeviceList *list) {
  bool has_one = false;
  for (uint32_t i = 0; i < list->count; i++) {
    has_one = has_one || rank_device(&list->devices[i]) > 0;
  }
  return has_one;
}

static const DeviceCandidate *choose_device(const DeviceList *list, const DeviceConfig *config,
                                            Status *status) {
  const DeviceCandidate *best = NULL;
  status_fail(status, STATUS_NOT_FOUND, "", "no device matches \"%s\"; see --list-devices",
              config->wanted ? config->wanted : "");
  for (uint32_t i = 0; i < list->count; i++) {
    const DeviceCandidate *candidate = &list->devices[i];
    if (!is_wanted(candidate, i, config->wanted)) {
      continue;
    }
    if (candidate->missing != NULL) {
      status_fail(status, STATUS_UNAVAILABLE, "", "%s lacks %s", candidate->properties.deviceName,
                  candidate->missing);
      log_warning("%s", status->message);
    } else if (best == NULL || rank_device(candidate) > rank_device(best)) {
      best = candidate;
    }
  }
  if (best != NULL && config->require_gpu && rank_device(best) == 0) {
    status_fail(status, STATUS_UNAVAILABLE, "",
                "--require-gpu is set, but the best device is %s, which runs on the CPU",
                best->properties.deviceName);
    return NULL;
  }
  return best;
}

// A driver on which the rewrites have not been measured gets the kernels as they are written.
static BufferAccess best_access(const DeviceCandidate *chosen) {
  const VkPhysicalDeviceLimits *limits = &chosen->properties.limits;
  if (chosen->driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
      limits->maxPerStageDescriptorStorageImages >= VIEW_KIND_COUNT * KERNEL_MAX_BUFFERS &&
      limits->maxTexelBufferElements >= limits->maxStorageBufferRange / sizeof(uint32_t)) {
    return ACCESS_TEXELS;
  }
  return chosen->driver.driverID == VK_DRIVER_ID_NVIDIA_PROPRIETARY && chosen->has_addresses
             ? ACCESS_POINTERS
             : ACCESS_PLAIN;
}

static bool open_device(Device *device, const DeviceCandidate *chosen, bool raster,
                        Status *status) {
  const float priorities[] = {1, 0};
  const uint32_t families[] = {chosen->queue_family, chosen->async_family};
  bool has_async = chosen->async_family != chosen->queue_family;
  VkDeviceQueueCreateInfo queues[COUNT_OF(families)];
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    queues[i] = (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = families[i],
                                          .queueCount = 1,
                                          .pQueuePriorities = &priorities[i]};
  }
  VkPhysicalDeviceVulkan12Features features_1_2 = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
      .shaderBufferInt64Atomics = VK_TRUE,
      .scalarBlockLayout = VK_TRUE,
      .bufferDeviceAddress = device->access == ACCESS_POINTERS,
      .timelineSemaphore = VK_TRUE};
  // The pointer rewrite clamps every access itself, and its purpose is to avoid the driver's bounds
  // checks.
  device->is_robust = device->access != ACCESS_POINTERS || raster;
  VkPhysicalDeviceFeatures features = {.robustBufferAccess = device->is_robust,
                                       .shaderInt64 = VK_TRUE,
                                       .fragmentStoresAndAtomics = raster};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &features_1_2,
                             .queueCreateInfoCount = has_async ? 2 : 1,
                             .pQueueCreateInfos = queues,
                             .pEnabledFeatures = &features};
  if (!VULKAN_OK(vkCreateDevice, chosen->handle, &info, NULL, &device->handle)) {
    return false;
  }
  // lavapipe compiles kernels within a submission, on whatever share of a processor it is given.
  device->queue.timeout_seconds = rank_device(chosen) > 0 ? 60 : 1800;
  device->async_queue.timeout_seconds = device->queue.timeout_seconds;
  device->queue.family = chosen->queue_family;
  vkGetDeviceQueue(device->handle, chosen->queue_family, 0, &device->queue.handle);
  if (has_async) {
    device->async_queue.family = chosen->async_family;
    vkGetDeviceQueue(device->handle, chosen->async_family, 0, &device->async_queue.handle);
  }
  vkGetPhysicalDeviceMemoryProperties(chosen->handle, &device->memory);
  device->timestamp_bits = chosen->timestamp_bits;
  return true;
}

static void configure_kernels(Device *device, const DeviceCandidate *chosen, BufferAccess access) {
  snprintf(device->name, sizeof device->name, "%s", chosen->properties.deviceName);
  snprintf(device->driver, sizeof device->driver, "%s %s", chosen->driver.driverName,
           chosen->driver.driverInfo);
  device->is_gpu = rank_device(chosen) > 0;
  device->has_lazy_pipelines = getenv("JOUNCE_TEST_LAZY_PIPELINES") != NULL;
  device->limits = chosen->properties.limits;
  BufferAccess best = best_access(chosen);
  if (getenv("JOUNCE_TEST_PLAIN_DEVICE") != NULL) {
    log_info("JOUNCE_TEST_PLAIN_DEVICE is set, so kernels run as written, within the least limits");
    limits_lower(&device->limits);
    best = ACCESS_PLAIN;
  }
  device->access = access == ACCESS_BEST ? best : access;
  limits_choose_constants(device->is_gpu, device->constants);
  if (device->is_gpu && device->access == ACCESS_POINTERS) {
    limits_allow_waiting(device->constants);
  }
}

bool device_init(Device *device, const DeviceConfig *config, Status *status) {
  *device = (Device){.config = *config};
  bool raster = config->needs_raster;
  DeviceList list;
  bool has_any = create_instance(device, config->validate, status) &&
                 list_devices(device->instance, raster, &list, status);
  const DeviceCandidate *chosen = has_any ? choose_device(&list, config, status) : NULL;
  if (!config->is_secondary && !(has_any && has_gpu(&list)) &&
      (chosen == NULL || config->wanted == NULL)) {
    diagnosis_log();
  }
  if (chosen == NULL) {
    return false;
  }
  configure_kernels(device, chosen, config->access);
  Bytes threads = affinity_list_threads();
  bool ok = open_device(device, chosen, raster, status);
  if (ok && !config->is_secondary && chosen->driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE) {
    affinity_spread_workers(&threads);
  }
  bytes_free(&threads);
  return ok;
}

void device_deinit(Device *device) {
  if (device->handle != VK_NULL_HANDLE) {
    vkDestroyDevice(device->handle, NULL);
  }
  if (device->messenger != VK_NULL_HANDLE) {
    PFN_vkDestroyDebugUtilsMessengerEXT destroy_messenger =
        (PFN_vkDestroyDebugUtilsMessengerEXT)vkGetInstanceProcAddr(
            device->instance, "vkDestroyDebugUtilsMessengerEXT");
    destroy_messenger(device->instance, device->messenger, NULL);
  }
  vkDestroyInstance(device->instance, NULL);
}

bool device_print_list(FILE *out, Status *status) {
  Device device = {0};
  DeviceList list;
  bool ok = create_instance(&device, false, status) &&
            list_devices(device.instance, false, &list, status);
  const char *const kinds[] = {"software", "virtual GPU", "integrated GPU", "discrete GPU"};
  for (uint32_t i = 0; ok && i < list.count; i++) {
    const DeviceCandidate *candidate = &list.devices[i];
    fprintf(out, "%u: %s, %s, %s %s%s%s\n", i, candidate->properties.deviceName,
            kinds[rank_device(candidate)], candidate->driver.driverName,
            candidate->driver.driverInfo, candidate->missing ? ", unusable: it lacks " : "",
            candidate->missing ? candidate->missing : "");
  }
  device_deinit(&device);
  return ok;
}
