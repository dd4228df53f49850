#include <criterion/criterion.h>

#include "gpu/kernels.h"
#include "gpu/vulkan/kernel_limits.h"
#include "shaders/physics/records/layout.h"
#include "tests/gpu/kernel_bench.h"
#include "tests/support/glsl.h"

enum { TABLE_SIZE = 100 };

static Status status;

// The least that is accepted. It is never opened.
static Device least_device(bool is_gpu) {
  Device device = {.name = "Tiny GPU",
                   .limits = {.maxComputeWorkGroupSize = {0, 128, 64},
                              .maxPerStageDescriptorStorageBuffers = KERNEL_MAX_BUFFERS,
                              .maxDescriptorSetStorageBuffers = KERNEL_MAX_BUFFERS,
                              .maxPerStageResources = KERNEL_MAX_BUFFERS}};
  limits_lower(&device.limits);
  limits_choose_constants(is_gpu, device.constants);
  return device;
}

Test(device_limits, every_kernel_fits_the_least_device) {
  const Spirv *const kernels[] = {EACH_KERNEL(KERNEL_CODE) EACH_VOXEL_KERNEL(KERNEL_CODE)};
  for (int is_gpu = 0; is_gpu < 2; is_gpu++) {
    Device device = least_device(is_gpu);
    cr_assert_null(limits_find_missing(&device.limits));
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
      KernelBindings bindings = {0};
      cr_expect(bindings_add(&bindings, kernels[i], TABLE_MAX_BUFFERS));
      cr_expect(kernel_limits_check_workgroup(&device, kernels[i], sizeof(Parameters), &status) &&
                    kernel_limits_check_buffers(&device, kernels[i], bindings.count, &status),
                "%s: %s", kernels[i]->name, status.message);
    }
  }
}

Test(device_limits, one_less_of_any_limit_is_a_lack) {
  VkPhysicalDeviceLimits limits = least_device(true).limits;
  uint32_t *needed[] = {&limits.maxComputeWorkGroupInvocations, &limits.maxComputeWorkGroupSize[0],
                        &limits.maxPerStageDescriptorStorageBuffers,
                        &limits.maxDescriptorSetStorageBuffers, &limits.maxPerStageResources};
  for (size_t i = 0; i < COUNT_OF(needed); i++) {
    --*needed[i];
    cr_assert_not_null(limits_find_missing(&limits), "%zu", i);
    ++*needed[i];
  }
}

static void expect_refusal(const Device *device, const Spirv *kernel, uint32_t constant_bytes,
                           const char *message) {
  Program program;
  BufferTable table = {device, .def = {"the table", .buffer_count = TABLE_SIZE}};
  ProgramDef def = {&table, constant_bytes, &kernel, 1};
  cr_assert_not(program_init(&program, &def, &status));
  cr_assert_str_eq(status.message, message);
}

Test(device_limits, a_program_refuses_a_device_by_its_name_and_its_limit) {
  Device device = least_device(true);
  expect_refusal(&device, &spirv_common_copy_bandwidth_comp, 132,
                 "Tiny GPU has a maxPushConstantsSize of 128, and a kernel needs 132");
  device.constants[SIZE_ISLAND] = 512;
  expect_refusal(&device, &spirv_joints_solve_joint_islands_comp, 0,
                 "Tiny GPU has a maxComputeWorkGroupInvocations of 256, and a kernel needs 512");
  device.limits.maxComputeWorkGroupSize[0] = 128;
  expect_refusal(&device, &spirv_query_bitonic_sort_comp, 0,
                 "Tiny GPU has a maxComputeWorkGroupSize[0] of 128, and a kernel needs 256");
}

// By std430 a Record has members at 0, 16, 28 and 32, and takes 48 bytes. The device has 32 of
// them.
Test(device_limits, shared_memory_is_counted_with_its_padding_and_the_devices_constants) {
  Bytes text = {0};
  bytes_print(&text,
              "#version 460\n"
              "layout(constant_id = %d) const uint count = 1;\n"
              "struct Record { bool one; vec3 three; float last; vec2 two; };\n"
              "shared Record records[count];\n"
              "layout(binding = 0) buffer Out { uint at; vec2 two; };\n"
              "void main() { records[at] = Record(at > 0, vec3(at), at, two); barrier();\n"
              "Record read = records[at + 1];\n"
              "two = read.one ? read.two : read.three.xz * read.last; }\n",
              SIZE_SIMD);
  Bytes code = glsl_compile(&text);
  Device device = least_device(true);
  device.limits.maxComputeSharedMemorySize = 48 * 32 - 1;
  Spirv kernel = kernel_bench_code(&code);
  expect_refusal(&device, &kernel, 0,
                 "Tiny GPU has a maxComputeSharedMemorySize of 1535, and a kernel needs 1536");
  bytes_free(&code);
  bytes_free(&text);
}

// The kernel writes `count` buffers, from the row `first` on.
static void expect_buffers_refused(const Device *device, uint32_t first, uint32_t count,
                                   const char *message) {
  Bytes text = {0};
  bytes_print(&text, "#version 460\n");
  for (uint32_t row = first; row < first + count; row++) {
    bytes_print(&text, "layout(binding = %u) buffer B%u { uint b%u; };\n", row, row, row);
  }
  bytes_print(&text, "void main() {\n");
  for (uint32_t row = first; row < first + count; row++) {
    bytes_print(&text, "b%u = 1;\n", row);
  }
  bytes_print(&text, "}\n");
  Bytes code = glsl_compile(&text);
  Spirv kernel = kernel_bench_code(&code);
  expect_refusal(device, &kernel, 0, message);
  bytes_free(&code);
  bytes_free(&text);
}

Test(device_limits, a_kernel_with_too_many_buffers_or_an_unknown_one_is_refused_by_name) {
  Device device = least_device(true);
  expect_buffers_refused(
      &device, 50, 33,
      "Tiny GPU has a maxPerStageDescriptorStorageBuffers of 32, and test.comp needs 33");
  device.limits.maxPerStageDescriptorStorageBuffers = 1000;
  expect_buffers_refused(&device, 50, 33,
                         "test.comp uses 33 buffers, and a kernel may use at most 32");
  expect_buffers_refused(&device, TABLE_SIZE, 1,
                         "test.comp binds a buffer that the table does not have");
}
