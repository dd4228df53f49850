#include "gpu/voxelizer.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "gpu/vulkan/command_buffer.h"
#include "gpu/vulkan/program.h"

typedef enum VoxelKernel {
  VOXEL_CROSS,
  VOXEL_BAND,
  VOXEL_SHELL,
  VOXEL_SORT,
  VOXEL_VOTE,
  VOXEL_VOLUME_MOMENTS,
  VOXEL_SEED,
  VOXEL_FLOOD,
  VOXEL_FINISH,
  VOXEL_KERNEL_COUNT
} VoxelKernel;

// The buffers that kernels see come first, at their binding numbers.
enum {
  HOST_TRIANGLES = VOXEL_BINDING_COUNT,
  HOST_TOTALS,
  HOST_SDF,
  HOST_CANDIDATES,
  VOXEL_BUFFER_COUNT,
  MASS_LINES = MASS_LINES_ACROSS * MASS_LINES_ACROSS,
  MAX_LINES = MASS_LINES + 3 * VOXEL_MAX_SIDE * VOXEL_MAX_SIDE,
  MAX_VOXELS = VOXEL_MAX_SIDE * VOXEL_MAX_SIDE * VOXEL_MAX_SIDE,
};

struct Voxelizer {
  const Device *device;
  Device own_device; // Used only where the simulation's device has no second queue.
  CommandBuffer commands;
  Buffer buffers[VOXEL_BUFFER_COUNT];
  Program program;
  VoxelTables tables;
  VoxelParameters parameters;
  VoxelSweep sweep;
};

static bool create_buffers(Voxelizer *voxelizer, Status *status) {
  const VkDeviceSize sizes[VOXEL_BUFFER_COUNT] = {
      [VOXEL_BINDING_TRIANGLES] = sizeof(VoxelTriangle) * VOXELIZER_SLICE,
      [VOXEL_BINDING_LINES] = sizeof(uint32_t) * LINE_WORDS * MAX_LINES,
      [VOXEL_BINDING_NEAREST] = sizeof(uint64_t) * MAX_VOXELS,
      [VOXEL_BINDING_INSIDE] = sizeof(uint32_t) * MAX_VOXELS,
      [VOXEL_BINDING_SEEDS] = sizeof(uint32_t) * 2 * MAX_VOXELS,
      [VOXEL_BINDING_BLOCKS] = sizeof(uint64_t) * VOXELIZER_BLOCKS,
      [VOXEL_BINDING_TOTALS] = sizeof(VoxelTotals),
      [VOXEL_BINDING_DISTANCES] = sizeof(float) * MAX_VOXELS,
      [VOXEL_BINDING_CANDIDATES] = sizeof(ParticleCandidate) * VOXELIZER_BLOCKS,
      [HOST_TRIANGLES] = sizeof(VoxelTriangle) * VOXELIZER_SLICE,
      [HOST_TOTALS] = sizeof(VoxelTotals),
      [HOST_SDF] = sizeof(float) * MAX_VOXELS,
      [HOST_CANDIDATES] = sizeof(ParticleCandidate) * VOXELIZER_BLOCKS};
  Buffer *buffers = voxelizer->buffers;
  for (uint32_t i = 0; i < VOXEL_BUFFER_COUNT; i++) {
    if (!buffer_init(&buffers[i], voxelizer->device, sizes[i],
                     i < VOXEL_BINDING_COUNT ? MEMORY_DEVICE : MEMORY_HOST, status)) {
      return false;
    }
  }
  voxelizer->tables = (VoxelTables){buffers[HOST_TRIANGLES].mapped, buffers[HOST_TOTALS].mapped,
                                    buffers[HOST_SDF].mapped, buffers[HOST_CANDIDATES].mapped};
  return true;
}

static bool open_queue(Voxelizer *voxelizer, const Gpu *gpu, Status *status) {
  voxelizer->device = gpu_device(gpu);
  DeviceQueue queue = voxelizer->device->async_queue;
  if (queue.handle == VK_NULL_HANDLE) {
    voxelizer->device = &voxelizer->own_device;
    if (!device_init(&voxelizer->own_device, gpu_config(gpu), NULL, status)) {
      return false;
    }
    queue = voxelizer->own_device.queue;
  }
  return command_buffer_init(&voxelizer->commands, voxelizer->device->handle, queue, status);
}

Voxelizer *voxelizer_create(const Gpu *gpu, Status *status) {
  const Spirv *const kernels[VOXEL_KERNEL_COUNT] = {
      [VOXEL_CROSS] = &spirv_voxelize_line_crossings_comp,
      [VOXEL_BAND] = &spirv_voxelize_narrow_band_comp,
      [VOXEL_SHELL] = &spirv_voxelize_shell_moments_comp,
      [VOXEL_SORT] = &spirv_voxelize_sort_crossings_comp,
      [VOXEL_VOTE] = &spirv_voxelize_vote_inside_comp,
      [VOXEL_VOLUME_MOMENTS] = &spirv_voxelize_volume_moments_comp,
      [VOXEL_SEED] = &spirv_voxelize_seed_flood_comp,
      [VOXEL_FLOOD] = &spirv_voxelize_jump_flood_comp,
      [VOXEL_FINISH] = &spirv_voxelize_write_sdf_comp};
  Voxelizer *voxelizer = memory_zeroed(1, sizeof *voxelizer);
  ProgramDef def = {.stages = VK_SHADER_STAGE_COMPUTE_BIT,
                    .buffers = voxelizer->buffers,
                    .buffer_count = VOXEL_BINDING_COUNT,
                    .constant_bytes = sizeof(VoxelParameters),
                    .kernels = kernels,
                    .kernel_count = VOXEL_KERNEL_COUNT};
  if (open_queue(voxelizer, gpu, status) && create_buffers(voxelizer, status) &&
      program_init(&voxelizer->program, voxelizer->device, &def, status)) {
    return voxelizer;
  }
  voxelizer_destroy(voxelizer);
  return NULL;
}

void voxelizer_destroy(Voxelizer *voxelizer) {
  if (voxelizer->device->handle != VK_NULL_HANDLE) {
    command_buffer_deinit(&voxelizer->commands);
    program_deinit(&voxelizer->program, voxelizer->device);
    for (uint32_t i = 0; i < VOXEL_BUFFER_COUNT; i++) {
      buffer_deinit(&voxelizer->buffers[i], voxelizer->device);
    }
  }
  device_deinit(&voxelizer->own_device);
  free(voxelizer);
}

const VoxelTables *voxelizer_tables(const Voxelizer *voxelizer) { return &voxelizer->tables; }

static uint32_t voxel_count(const Voxelizer *voxelizer) {
  Int3 size = voxelizer->parameters.grid.size;
  return (uint32_t)(size.x * size.y * size.z);
}

static uint32_t line_count(const Voxelizer *voxelizer) {
  Int3 size = voxelizer->parameters.grid.size;
  return (uint32_t)(MASS_LINES + size.x * size.y + size.y * size.z + size.z * size.x);
}

static bool begin(Voxelizer *voxelizer, Status *status) {
  if (!command_buffer_begin(&voxelizer->commands, status)) {
    return false;
  }
  command_buffer_barrier(&voxelizer->commands,
                         0); // Orders the commands after the previous submission.
  program_bind_buffers(&voxelizer->program, voxelizer->commands.handle,
                       VK_PIPELINE_BIND_POINT_COMPUTE);
  return true;
}

static void fill(const Voxelizer *voxelizer, uint32_t buffer, VkDeviceSize size, uint32_t word) {
  vkCmdFillBuffer(voxelizer->commands.handle, voxelizer->buffers[buffer].handle, 0, size, word);
}

static void copy(const Voxelizer *voxelizer, uint32_t from, uint32_t to, VkDeviceSize size) {
  vkCmdCopyBuffer(voxelizer->commands.handle, voxelizer->buffers[from].handle,
                  voxelizer->buffers[to].handle, 1, &(VkBufferCopy){.size = size});
}

static void run_groups(const Voxelizer *voxelizer, VoxelKernel kernel, uint32_t x, uint32_t y) {
  program_bind(&voxelizer->program, voxelizer->commands.handle, VK_PIPELINE_BIND_POINT_COMPUTE,
               voxelizer->program.kernels[kernel], &voxelizer->parameters);
  vkCmdDispatch(voxelizer->commands.handle, x, y, 1);
  command_buffer_barrier(&voxelizer->commands, 0);
}

static void run(const Voxelizer *voxelizer, VoxelKernel kernel, uint32_t invocations) {
  run_groups(voxelizer, kernel, (invocations + VOXEL_GROUP - 1) / VOXEL_GROUP, 1);
}

static bool finish_with_totals(Voxelizer *voxelizer, Status *status) {
  copy(voxelizer, VOXEL_BINDING_TOTALS, HOST_TOTALS, sizeof(VoxelTotals));
  return command_buffer_finish(&voxelizer->commands, status);
}

bool voxelizer_begin(Voxelizer *voxelizer, const VoxelGrid *grid, VoxelSweep sweep,
                     Status *status) {
  voxelizer->parameters = (VoxelParameters){.grid = *grid};
  voxelizer->sweep = sweep;
  if (!begin(voxelizer, status)) {
    return false;
  }
  fill(voxelizer, VOXEL_BINDING_TOTALS, VK_WHOLE_SIZE, 0);
  if (sweep != SWEEP_SHELL) {
    fill(voxelizer, VOXEL_BINDING_LINES, sizeof(uint32_t) * LINE_WORDS * line_count(voxelizer), 0);
    fill(voxelizer, VOXEL_BINDING_SEEDS, sizeof(uint32_t) * 2 * voxel_count(voxelizer), 0);
  }
  if (sweep == SWEEP_ALL) {
    fill(voxelizer, VOXEL_BINDING_NEAREST, sizeof(uint64_t) * voxel_count(voxelizer), UINT32_MAX);
    fill(voxelizer, VOXEL_BINDING_BLOCKS, VK_WHOLE_SIZE, 0);
  }
  return command_buffer_finish(&voxelizer->commands, status);
}

bool voxelizer_add(Voxelizer *voxelizer, uint32_t count, Status *status) {
  if (!begin(voxelizer, status)) {
    return false;
  }
  voxelizer->parameters.count = count;
  copy(voxelizer, HOST_TRIANGLES, VOXEL_BINDING_TRIANGLES, sizeof(VoxelTriangle) * count);
  command_buffer_barrier(&voxelizer->commands, 0);
  if (voxelizer->sweep == SWEEP_SHELL) {
    run(voxelizer, VOXEL_SHELL,
        (count + SHELL_TRIANGLES_PER_INVOCATION - 1) / SHELL_TRIANGLES_PER_INVOCATION);
  } else {
    run_groups(voxelizer, VOXEL_CROSS, count, FAMILY_COUNT);
  }
  if (voxelizer->sweep == SWEEP_ALL) {
    run_groups(voxelizer, VOXEL_BAND, count, 1);
  }
  return finish_with_totals(voxelizer, status);
}

bool voxelizer_sort(Voxelizer *voxelizer, Status *status) {
  if (!begin(voxelizer, status)) {
    return false;
  }
  voxelizer->parameters.count = line_count(voxelizer);
  run(voxelizer, VOXEL_SORT, line_count(voxelizer));
  return finish_with_totals(voxelizer, status);
}

bool voxelizer_fill(Voxelizer *voxelizer, Status *status) {
  if (!begin(voxelizer, status)) {
    return false;
  }
  VoxelParameters *parameters = &voxelizer->parameters;
  uint32_t voxels = voxel_count(voxelizer);
  run(voxelizer, VOXEL_VOTE, voxels);
  run(voxelizer, VOXEL_VOLUME_MOMENTS, MASS_LINES / MASS_LINES_PER_INVOCATION);
  run(voxelizer, VOXEL_SEED, voxels);

  // Jump flooding: jumps that halve from about half the grid's side add up to all of it.
  Int3 size = parameters->grid.size;
  int32_t jump = 1;
  while (2 * jump < max_int(size.x, max_int(size.y, size.z)) - 2 * VOXEL_PADDING) {
    jump *= 2;
  }
  for (parameters->jump = jump; parameters->jump > 0; parameters->jump /= 2) {
    parameters->target = voxels - parameters->source;
    run(voxelizer, VOXEL_FLOOD, voxels);
    parameters->source = parameters->target;
  }

  run(voxelizer, VOXEL_FINISH, voxels > VOXELIZER_BLOCKS ? voxels : (uint32_t)VOXELIZER_BLOCKS);
  copy(voxelizer, VOXEL_BINDING_DISTANCES, HOST_SDF, sizeof(float) * voxels);
  copy(voxelizer, VOXEL_BINDING_CANDIDATES, HOST_CANDIDATES,
       sizeof(ParticleCandidate) * VOXELIZER_BLOCKS);
  return finish_with_totals(voxelizer, status);
}
