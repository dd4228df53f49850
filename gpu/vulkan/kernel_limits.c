#include "gpu/vulkan/kernel_limits.h"

#include <inttypes.h>

#include "gpu/vulkan/access/module.h"

typedef struct SpecializedKernel {
  SpirvModule module;
  const uint32_t *constants;
} SpecializedKernel;

// Arithmetic on a specialization constant is not evaluated, and counts as past every limit.
static uint32_t constant_value(const SpecializedKernel *kernel, uint32_t id) {
  const SpirvIdInfo *info = &kernel->module.ids[id];
  if (info->definition == NULL) {
    return UINT32_MAX;
  }
  return instruction_op(info->definition) == SpvOpSpecConstant && info->spec_id < CONSTANT_COUNT
             ? kernel->constants[info->spec_id]
             : info->definition[3];
}

typedef struct TypeLayout {
  uint64_t bytes;
  uint64_t alignment;
} TypeLayout;

static uint64_t round_up(uint64_t bytes, uint64_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

static TypeLayout append_member(TypeLayout whole, TypeLayout part) {
  return (TypeLayout){round_up(whole.bytes, part.alignment) + part.bytes,
                      whole.alignment > part.alignment ? whole.alignment : part.alignment};
}

// Shared variables take at most the room that they would in a storage buffer's standard layout.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the kernel's types are nested
static TypeLayout measure_type(const SpecializedKernel *kernel, uint32_t id) {
  const uint32_t *type = kernel->module.ids[id].definition;
  SpvOp op = instruction_op(type);
  if (op == SpvOpTypeBool || op == SpvOpTypeInt || op == SpvOpTypeFloat) {
    uint32_t bytes = op == SpvOpTypeBool ? WORD_BYTES : type[2] / 8;
    return (TypeLayout){bytes, bytes};
  }
  TypeLayout whole = measure_type(kernel, type[2]);
  if (op == SpvOpTypeVector) {
    return (TypeLayout){whole.bytes * type[3], whole.bytes * round_up(type[3], 2)};
  }
  for (uint32_t i = 3; op == SpvOpTypeStruct && i < instruction_length(type); i++) {
    whole = append_member(whole, measure_type(kernel, type[i]));
  }
  whole.bytes = round_up(whole.bytes, whole.alignment);
  if (op != SpvOpTypeStruct) {
    whole.bytes *= op == SpvOpTypeArray ? constant_value(kernel, type[3]) : type[3];
  }
  return whole;
}

typedef struct WorkgroupNeeds {
  uint32_t size[3];
  TypeLayout shared;
} WorkgroupNeeds;

// Decorations follow execution modes, so a built-in size overrides the mode's, as it must.
static WorkgroupNeeds read_workgroup(const SpecializedKernel *kernel) {
  const SpirvModule *module = &kernel->module;
  WorkgroupNeeds group = {0};
  for (const uint32_t *at = module->first; at < module->functions; at += instruction_length(at)) {
    if (instruction_op(at) == SpvOpExecutionMode && at[2] == SpvExecutionModeLocalSize) {
      memcpy(group.size, at + 3, sizeof group.size);
    } else if (instruction_op(at) == SpvOpDecorate && at[2] == SpvDecorationBuiltIn &&
               at[3] == SpvBuiltInWorkgroupSize) {
      for (size_t axis = 0; axis < COUNT_OF(group.size); axis++) {
        group.size[axis] = constant_value(kernel, module->ids[at[1]].definition[3 + axis]);
      }
    } else if (instruction_op(at) == SpvOpVariable && at[3] == SpvStorageClassWorkgroup) {
      group.shared =
          append_member(group.shared, measure_type(kernel, module->ids[at[1]].definition[3]));
    }
  }
  return group;
}

static bool check(const Device *device, uint64_t needed, uint32_t limit, const char *name,
                  Status *status) {
  return needed <= limit || status_fail(status, STATUS_UNAVAILABLE, "",
                                        "%s has a %s of %u, and a kernel needs %" PRIu64,
                                        device->name, name, limit, needed);
}

#define CHECK(needed, limit) check(device, needed, device->limits.limit, #limit, status)

bool kernel_limits_check_workgroup(const Device *device, const Spirv *code, uint32_t constant_bytes,
                                   Status *status) {
  SpecializedKernel kernel = {.constants = device->constants};
  module_init(&kernel.module, code);
  WorkgroupNeeds group = read_workgroup(&kernel);
  module_deinit(&kernel.module);
  const uint32_t *size = group.size;
  return CHECK((uint64_t)size[0] * size[1] * size[2], maxComputeWorkGroupInvocations) &&
         CHECK(size[0], maxComputeWorkGroupSize[0]) && CHECK(size[1], maxComputeWorkGroupSize[1]) &&
         CHECK(size[2], maxComputeWorkGroupSize[2]) &&
         CHECK(group.shared.bytes, maxComputeSharedMemorySize) &&
         CHECK(constant_bytes, maxPushConstantsSize);
}

bool kernel_limits_check_buffers(const Device *device, const Spirv *code, uint32_t count,
                                 Status *status) {
  uint32_t limit = device->limits.maxPerStageDescriptorStorageBuffers;
  if (count > limit) {
    return status_fail(status, STATUS_UNAVAILABLE, "",
                       "%s has a maxPerStageDescriptorStorageBuffers of %u, and %s needs %u",
                       device->name, limit, code->name, count);
  }
  return count <= KERNEL_MAX_BUFFERS ||
         status_fail(status, STATUS_UNAVAILABLE, "",
                     "%s uses %u buffers, and a kernel may use at most %d", code->name, count,
                     KERNEL_MAX_BUFFERS);
}
