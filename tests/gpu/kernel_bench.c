#include "tests/gpu/kernel_bench.h"

#include <criterion/criterion.h>

bool kernel_bench_init(KernelBench *bench, BufferAccess access, const BufferTableDef *def,
                       const uint64_t *capacities) {
  DeviceConfig config = {.validate = getenv("JOUNCE_VULKAN_VALIDATION") != NULL, .access = access};
  Status status;
  *bench = (KernelBench){0};
  cr_assert(device_init(&bench->device, &config, &status), "%s", status.message);
  cr_assert(
      command_buffer_init(&bench->commands, bench->device.handle, bench->device.queue, &status));
  cr_assert(buffer_table_init(&bench->table, &bench->device, def, capacities, &status), "%s",
            status.message);
  return access != ACCESS_TEXELS || !bench->device.is_gpu;
}

void kernel_bench_deinit(KernelBench *bench) {
  command_buffer_deinit(&bench->commands);
  buffer_table_deinit(&bench->table);
  device_deinit(&bench->device);
}

void kernel_bench_run(KernelBench *bench, Program *program, const void *constants) {
  Status status;
  cr_assert(command_buffer_begin(&bench->commands, &status));
  for (uint32_t kernel = 0; kernel < program->kernel_count; kernel++) {
    command_buffer_barrier(&bench->commands, 0);
    program_bind(program, &bench->commands, kernel, constants);
    vkCmdDispatch(bench->commands.handle, 1, 1, 1);
  }
  cr_assert(command_buffer_finish(&bench->commands, &status), "%s", status.message);
  vkQueueWaitIdle(bench->commands.queue);
}
