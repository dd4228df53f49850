// A compiled shader.
#ifndef JOUNCE_GPU_VULKAN_SPIRV_H
#define JOUNCE_GPU_VULKAN_SPIRV_H

#include <stddef.h>
#include <stdint.h>

typedef struct Spirv {
  const uint32_t *words;
  size_t size;      // bytes
  const char *name; // For messages.
} Spirv;

#endif
