// A device with a table of buffers, on which tests run kernels that they have written.
#ifndef JOUNCE_TESTS_GPU_KERNEL_BENCH_H
#define JOUNCE_TESTS_GPU_KERNEL_BENCH_H

#include "gpu/vulkan/program.h"

typedef struct KernelBench {
  Device device;
  BufferTable table;
  CommandBuffer commands;
} KernelBench;

// Returns false if the device may not use this access. Call kernel_bench_deinit then too.
bool kernel_bench_init(KernelBench *bench, BufferAccess access, const BufferTableDef *def,
                       const uint64_t *capacities);
void kernel_bench_deinit(KernelBench *bench);

// Runs one workgroup of each kernel of the program in turn, in one submission.
void kernel_bench_run(KernelBench *bench, Program *program, const void *constants);

static inline Spirv kernel_bench_code(const Bytes *code) {
  return (Spirv){(const uint32_t *)code->data, code->size, "test.comp"};
}

#endif
