#include "gpu/voxelizer.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "gpu/array_rows.h"
#include "gpu/context.h"
#include "shaders/physics/records/voxel_buffers.h"

enum { EACH_VOXEL_BUFFER(ROW_ID) VOXEL_BUFFER_COUNT };

// These follow CAPACITY_ONE.
enum { CAPACITY_TRIANGLES = CAPACITY_ONE + 1, CAPACITY_LINES, CAPACITY_VOXELS, CAPACITY_BLOCKS };

enum {
  MASS_LINES = MASS_LINES_ACROSS * MASS_LINES_ACROSS,
  MAX_LINES = MASS_LINES + 3 * VOXEL_MAX_SIDE * VOXEL_MAX_SIDE,
  MAX_VOXELS = VOXEL_MAX_SIDE * VOXEL_MAX_SIDE * VOXEL_MAX_SIDE,
};

struct Voxelizer {
  const Device *device;
  Device own_device; // Used only where the simulation's device has no second queue.
  CommandBuffer commands;
  BufferTable table;
  Program program;
  VoxelTables tables;
  VoxelParameters parameters;
  VoxelSweep sweep;
};

static bool create_buffers(Voxelizer *voxelizer, Status *status) {
  static const ArrayDef arrays[] = {EACH_VOXEL_BUFFER(ROW_ARRAY)};
  const uint64_t capacities[] = {[CAPACITY_ONE] = 1,
                                 [CAPACITY_TRIANGLES] = VOXELIZER_SLICE,
                                 [CAPACITY_LINES] = MAX_LINES,
                                 [CAPACITY_VOXELS] = MAX_VOXELS,
                                 [CAPACITY_BLOCKS] = VOXELIZER_BLOCKS};
  BufferTableDef def = {"the voxelizer", arrays, COUNT_OF(arrays), VOXEL_BUFFER_COUNT,
                        COUNT_OF(capacities)};
  BufferTable *table = &voxelizer->table;
  if (!buffer_table_init(table, voxelizer->device, &def, capacities, status)) {
    return false;
  }
  voxelizer->tables = (VoxelTables){buffer_table_host(table, BUFFER_VOXEL_TRIANGLES),
                                    buffer_table_host(table, BUFFER_VOXEL_TOTALS),
                                    buffer_table_host(table, BUFFER_VOXEL_DISTANCES),
                                    buffer_table_host(table, BUFFER_VOXEL_CANDIDATES)};
  return true;
}

static bool open_queue(Voxelizer *voxelizer, const Gpu *gpu, Status *status) {
  voxelizer->device = &gpu->device;
  DeviceQueue queue = voxelizer->device->async_queue;
  if (queue.handle == VK_NULL_HANDLE) {
    voxelizer->device = &voxelizer->own_device;
    DeviceConfig config = gpu->device.config;
    config.is_secondary = true;
    if (!device_init(&voxelizer->own_device, &config, status)) {
      return false;
    }
    queue = voxelizer->own_device.queue;
  }
  return command_buffer_init(&voxelizer->commands, voxelizer->device->handle, queue, status);
}

Voxelizer *voxelizer_create(const Gpu *gpu, Status *status) {
  const Spirv *const kernels[VOXEL_KERNEL_COUNT] = {EACH_VOXEL_KERNEL(KERNEL_CODE)};
  Voxelizer *voxelizer = memory_zeroed(1, sizeof *voxelizer);
  ProgramDef def = {&voxelizer->table, sizeof(VoxelParameters), kernels, VOXEL_KERNEL_COUNT};
  if (open_queue(voxelizer, gpu, status) && create_buffers(voxelizer, status) &&
      program_init(&voxelizer->program, &def, status)) {
    return voxelizer;
  }
  voxelizer_destroy(voxelizer);
  return NULL;
}

void voxelizer_destroy(Voxelizer *voxelizer) {
  if (voxelizer->device->handle != VK_NULL_HANDLE) {
    command_buffer_deinit(&voxelizer->commands);
    program_deinit(&voxelizer->program);
    buffer_table_deinit(&voxelizer->table);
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
  // Orders the commands after the previous submission.
  command_buffer_barrier(&voxelizer->commands, 0);
  return true;
}

static void fill(const Voxelizer *voxelizer, uint32_t buffer, VkDeviceSize size, uint32_t word) {
  vkCmdFillBuffer(voxelizer->commands.handle, voxelizer->table.buffers[buffer].buffer.handle, 0,
                  size, word);
}

static void download(const Voxelizer *voxelizer, uint32_t buffer, VkDeviceSize size) {
  buffer_table_download(&voxelizer->table, &voxelizer->commands, buffer, 0, size);
}

static void run_groups(Voxelizer *voxelizer, VoxelKernel kernel, uint32_t x, uint32_t y) {
  program_bind(&voxelizer->program, &voxelizer->commands, kernel, &voxelizer->parameters);
  vkCmdDispatch(voxelizer->commands.handle, x, y, 1);
  command_buffer_barrier(&voxelizer->commands, 0);
}

static void run(Voxelizer *voxelizer, VoxelKernel kernel, uint32_t invocations) {
  run_groups(voxelizer, kernel, (invocations + VOXEL_GROUP - 1) / VOXEL_GROUP, 1);
}

static bool finish_with_totals(Voxelizer *voxelizer, Status *status) {
  download(voxelizer, BUFFER_VOXEL_TOTALS, sizeof(VoxelTotals));
  return command_buffer_finish(&voxelizer->commands, status);
}

bool voxelizer_begin(Voxelizer *voxelizer, const VoxelGrid *grid, VoxelSweep sweep,
                     Status *status) {
  voxelizer->parameters = (VoxelParameters){.grid = *grid};
  voxelizer->sweep = sweep;
  if (!begin(voxelizer, status)) {
    return false;
  }
  fill(voxelizer, BUFFER_VOXEL_TOTALS, VK_WHOLE_SIZE, 0);
  if (sweep != SWEEP_SHELL) {
    fill(voxelizer, BUFFER_VOXEL_LINES, sizeof(uint32_t) * LINE_WORDS * line_count(voxelizer), 0);
    fill(voxelizer, BUFFER_VOXEL_SEEDS, sizeof(uint32_t) * 2 * voxel_count(voxelizer), 0);
  }
  if (sweep == SWEEP_ALL) {
    fill(voxelizer, BUFFER_VOXEL_NEAREST, sizeof(uint64_t) * voxel_count(voxelizer), UINT32_MAX);
    fill(voxelizer, BUFFER_VOXEL_BLOCKS, VK_WHOLE_SIZE, 0);
  }
  return command_buffer_finish(&voxelizer->commands, status);
}

bool voxelizer_add(Voxelizer *voxelizer, uint32_t count, Status *status) {
  if (!begin(voxelizer, status)) {
    return false;
  }
  voxelizer->parameters.count = count;
  buffer_table_upload(&voxelizer->table, &voxelizer->commands, BUFFER_VOXEL_TRIANGLES, 0,
                      sizeof(VoxelTriangle) * count);
  command_buffer_barrier(&voxelizer->commands, 0);
  if (voxelizer->sweep == SWEEP_SHELL) {
    run(voxelizer, KERNEL_SHELL_MOMENTS,
        (count + SHELL_TRIANGLES_PER_INVOCATION - 1) / SHELL_TRIANGLES_PER_INVOCATION);
  } else {
    run_groups(voxelizer, KERNEL_LINE_CROSSINGS, count, FAMILY_COUNT);
  }
  if (voxelizer->sweep == SWEEP_ALL) {
    run_groups(voxelizer, KERNEL_NARROW_BAND, count, 1);
  }
  return finish_with_totals(voxelizer, status);
}

bool voxelizer_sort(Voxelizer *voxelizer, Status *status) {
  if (!begin(voxelizer, status)) {
    return false;
  }
  voxelizer->parameters.count = line_count(voxelizer);
  run(voxelizer, KERNEL_SORT_CROSSINGS, line_count(voxelizer));
  return finish_with_totals(voxelizer, status);
}

bool voxelizer_fill(Voxelizer *voxelizer, Status *status) {
  if (!begin(voxelizer, status)) {
    return false;
  }
  VoxelParameters *parameters = &voxelizer->parameters;
  uint32_t voxels = voxel_count(voxelizer);
  run(voxelizer, KERNEL_VOTE_INSIDE, voxels);
  run(voxelizer, KERNEL_VOLUME_MOMENTS, MASS_LINES / MASS_LINES_PER_INVOCATION);
  run(voxelizer, KERNEL_SEED_FLOOD, voxels);

  // Jump flooding: jumps that halve from about half the grid's side add up to all of it.
  Int3 size = parameters->grid.size;
  int32_t jump = 1;
  while (2 * jump < max_int(size.x, max_int(size.y, size.z)) - 2 * VOXEL_PADDING) {
    jump *= 2;
  }
  for (parameters->jump = jump; parameters->jump > 0; parameters->jump /= 2) {
    parameters->target = voxels - parameters->source;
    run(voxelizer, KERNEL_JUMP_FLOOD, voxels);
    parameters->source = parameters->target;
  }

  run(voxelizer, KERNEL_WRITE_SDF, voxels > VOXELIZER_BLOCKS ? voxels : (uint32_t)VOXELIZER_BLOCKS);
  download(voxelizer, BUFFER_VOXEL_DISTANCES, sizeof(float) * voxels);
  download(voxelizer, BUFFER_VOXEL_CANDIDATES, sizeof(ParticleCandidate) * VOXELIZER_BLOCKS);
  return finish_with_totals(voxelizer, status);
}
