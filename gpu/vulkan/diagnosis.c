#include "gpu/vulkan/diagnosis.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "platform/file.h"
#include "platform/log.h"

#define NVIDIA_LIBRARY "libGLX_nvidia.so.0"
// GKE's device plugin mounts the node's driver here, and does not tell the dynamic linker.
#define GKE_LIBRARIES "/usr/local/nvidia/lib64"

enum { PCI_DISPLAY_CLASS = 3, PCI_NVIDIA = 0x10de, PCI_AMD = 0x1002, PCI_INTEL = 0x8086 };

typedef struct GpuVendors {
  bool nvidia;
  bool mesa; // AMD or Intel, whose driver is Mesa's.
} GpuVendors;

static unsigned long read_number(const char *folder, const char *name) {
  Bytes path = file_resolve_path(folder, name);
  Bytes text = {0};
  Status ignored;
  file_read((char *)path.data, 64, &text, &ignored);
  *bytes_extend(&text, 1) = '\0';
  unsigned long number = strtoul((char *)text.data, NULL, 16);
  bytes_free(&text);
  bytes_free(&path);
  return number;
}

// A container sees the host's bus, though not its device files.
static GpuVendors find_vendors(void) {
  GpuVendors vendors = {0};
  glob_t found = {0};
  glob("/sys/bus/pci/devices/*", 0, NULL, &found);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    if (read_number(found.gl_pathv[i], "class") >> 16U == PCI_DISPLAY_CLASS) {
      unsigned long vendor = read_number(found.gl_pathv[i], "vendor");
      vendors.nvidia = vendors.nvidia || vendor == PCI_NVIDIA;
      vendors.mesa = vendors.mesa || vendor == PCI_AMD || vendor == PCI_INTEL;
    }
  }
  globfree(&found);
  return vendors;
}

// Returns how many files match, and warns of each that cannot be opened.
static size_t check_device_files(const char *pattern) {
  glob_t found = {0};
  glob(pattern, 0, NULL, &found);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    if (access(found.gl_pathv[i], R_OK | W_OK) != 0) {
      log_warning("user %u may not open %s: add it to that file's group, with --group-add in a "
                  "container",
                  geteuid(), found.gl_pathv[i]);
    }
  }
  size_t count = found.gl_pathc;
  globfree(&found);
  return count;
}

static bool is_present(const char *pattern) {
  glob_t found = {0};
  bool has_it = glob(pattern, GLOB_BRACE, NULL, &found) == 0;
  globfree(&found);
  return has_it;
}

static bool check_library(const char *name, const char *advice) {
  void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  if (library == NULL) {
    log_warning("NVIDIA's Vulkan driver needs %s (%s): %s", name, dlerror(), advice);
    return false;
  }
  dlclose(library);
  return true;
}

// NVIDIA's container tools mount the graphics libraries only when this variable asks for them.
static bool asks_for_graphics(void) {
  const char *asked = getenv("NVIDIA_DRIVER_CAPABILITIES");
  return asked != NULL && (strstr(asked, "graphics") != NULL || strstr(asked, "all") != NULL);
}

static const char *advise_on_library(void) {
  if (is_present(GKE_LIBRARIES "/" NVIDIA_LIBRARY)) {
    const char *path = getenv("LD_LIBRARY_PATH");
    return path != NULL && strstr(path, GKE_LIBRARIES) != NULL ? "the node's driver is incomplete"
                                                               : "add " GKE_LIBRARIES
                                                                 " to LD_LIBRARY_PATH";
  }
  return asks_for_graphics() ? "the host's driver is compute-only; install its graphics libraries"
                             : "install the driver's graphics libraries, or give a container "
                               "NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics";
}

static void explain_nvidia(void) {
  if (check_device_files("/dev/nvidiactl") == 0) {
    log_warning(
        "an NVIDIA GPU is on the bus, but there is no /dev/nvidiactl: %s",
        is_present("/proc/driver/nvidia")
            ? "a container needs the NVIDIA Container Toolkit and --runtime nvidia --gpus all"
            : "NVIDIA's kernel module is not loaded");
    return;
  }
  bool has_dependencies = check_library("libXext.so.6", "install libxext6");
  has_dependencies = check_library("libEGL.so.1", "install libegl1") && has_dependencies;
  bool has_driver = check_library(NVIDIA_LIBRARY, advise_on_library());
  if (!is_present("{/etc,/usr/share}/vulkan/icd.d/*nvidia*.json")) {
    // The hook that Docker adds for --gpus mounts the libraries, and not this file.
    log_warning("no nvidia_icd.json tells Vulkan of NVIDIA's driver%s",
                has_driver
                    ? ": --gpus alone does not mount it, so give a container --runtime nvidia too "
                      "(`runtime: nvidia` in Compose), or a CDI device. On a host, install the "
                      "driver's Vulkan package"
                    : "; it comes with the graphics libraries");
  } else if (has_dependencies && has_driver) {
    log_warning("NVIDIA's driver is in place: see that its libraries and its kernel module are of "
                "one version, and that MIG is off, since its slices have no Vulkan");
  }
}

static void explain_mesa(void) {
  if (check_device_files("/dev/dri/renderD*") == 0) {
    log_warning("an AMD or Intel GPU is on the bus, but there is no /dev/dri/renderD*: load its "
                "kernel driver, or give a container --device /dev/dri");
  } else {
    log_warning("an AMD or Intel GPU needs a mesa-vulkan-drivers that is newer than the card");
  }
}

void diagnosis_log(void) {
  const char *const overrides[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES",
                                   "VK_LOADER_DRIVERS_SELECT", "VK_LOADER_DRIVERS_DISABLE"};
  for (size_t i = 0; i < COUNT_OF(overrides); i++) {
    const char *value = getenv(overrides[i]);
    if (value != NULL) {
      log_warning("%s=%s limits the drivers that Vulkan tries", overrides[i], value);
    }
  }
  GpuVendors vendors = find_vendors();
  vendors.nvidia = vendors.nvidia || is_present("/dev/nvidiactl");
  if (vendors.nvidia) {
    explain_nvidia();
  }
  if (vendors.mesa) {
    explain_mesa();
  }
  if (!vendors.nvidia && !vendors.mesa) {
    log_warning("the PCI bus has no NVIDIA, AMD or Intel GPU");
  }
}
