#include "gpu/query_passes.h"

#include <assert.h>
#include <stddef.h>

#include "common/base/clock.h"

static_assert(sizeof(QueryVolume) == VOLUME_WORDS * sizeof(uint32_t), "it is read word by word");
static_assert(sizeof(OverlapHit) * QUERY_MAX_OVERLAPS <= sizeof((QueryExchange *)0)->words,
              "they fit");

typedef enum QueryKernel {
  QUERY_KERNEL_KEYS,
  QUERY_KERNEL_SORT,
  QUERY_KERNEL_FIT,
  QUERY_KERNEL_DECODE_RAYS,
  QUERY_KERNEL_TERRAIN,
  QUERY_KERNEL_PRIMITIVES,
  QUERY_KERNEL_MESHES,
  QUERY_KERNEL_RESULTS,
  QUERY_KERNEL_OVERLAP,
  QUERY_KERNEL_CONFIRM,
  QUERY_KERNEL_COUNT
} QueryKernel;

// Workgroups in one row of a dispatch. It is a power of two, so that the sort gets no surplus
// workgroups.
enum { ROW_GROUPS = 32768 };
// From this many rows on, the BVH is built in a submission of its own, which runs while the rows
// are copied.
enum { MANY_ROWS = 8192 };
// An overlap is shared out among this many invocations, or more if each would get over 512 leaves.
enum { OVERLAP_INVOCATIONS = 1 << 18, BRANCH_MAX_DEPTH = 9, BRANCH_MIN_DEPTH = 3 };

static uint32_t depth_for(uint32_t count) {
  uint32_t depth = 0;
  while (1U << depth < count) {
    depth++;
  }
  return depth;
}

static uint32_t bvh_depth(const QueryHeader *query) {
  return depth_for(query->page_count * PAGE_SLOTS);
}

static VkDeviceSize record_offset(uint64_t record) {
  return QUERY_HEAD_BYTES + sizeof(uint32_t[QUERY_MAX_OVERLAPS]) +
         sizeof(QueryRay[QUERY_MAX_RAYS]) + record * sizeof(OverlapHit);
}

static VkDeviceSize pages_offset(uint32_t depth) {
  return record_offset(FIRST_KEY + ((uint64_t)RECORDS_PER_LEAF << depth));
}

static void list_buffers(const QueryRunner *runner, const Store *store, Buffer *buffers) {
  memcpy(buffers, store->buffers, BINDING_COUNT * sizeof *buffers);
  buffers[BINDING_QUERY_WORK] = runner->on_device;
  buffers[BINDING_ROWS] = runner->rows;
  buffers[BINDING_REPLY] = runner->on_host;
}

bool query_runner_rebind(QueryRunner *runner, const Device *device, const Store *store,
                         Status *status) {
  Buffer buffers[BINDING_COUNT];
  list_buffers(runner, store, buffers);
  return descriptor_set_update(&runner->program.descriptors, device, buffers, status);
}

bool query_runner_init(QueryRunner *runner, const Device *device, const Store *store,
                       uint32_t pages, GpuInfo *info, Status *status) {
  // On lavapipe, polling would take a core from the work.
  *runner = (QueryRunner){.polling_ns = info->is_gpu ? NS_PER_MS : 0};
  VkDeviceSize page_bytes = pages * sizeof(PageRecord);
  if (!command_buffer_init(&runner->bvh_commands, device->handle, device->queue, status) ||
      !command_buffer_init(&runner->query_commands, device->handle, device->queue, status) ||
      !buffer_init(&runner->on_device, device,
                   pages_offset(depth_for(pages * PAGE_SLOTS)) + page_bytes, MEMORY_DEVICE,
                   status) ||
      !buffer_init(&runner->rows, device, sizeof(uint32_t[QUERY_MAX_RAYS][RAY_WORDS]),
                   MEMORY_UPLOAD, status) ||
      !buffer_init(&runner->on_host, device, sizeof(QueryExchange) + page_bytes, MEMORY_HOST,
                   status)) {
    return false;
  }
  info->device_bytes += runner->on_device.allocated + runner->rows.allocated;
  Buffer buffers[BINDING_COUNT];
  list_buffers(runner, store, buffers);
  const Spirv *const kernels[QUERY_KERNEL_COUNT] = {
      [QUERY_KERNEL_KEYS] = &spirv_query_bvh_keys_comp,
      [QUERY_KERNEL_SORT] = &spirv_query_bitonic_sort_comp,
      [QUERY_KERNEL_FIT] = &spirv_query_bvh_fit_comp,
      [QUERY_KERNEL_DECODE_RAYS] = &spirv_query_decode_rays_comp,
      [QUERY_KERNEL_TERRAIN] = &spirv_query_cast_terrain_comp,
      [QUERY_KERNEL_PRIMITIVES] = &spirv_query_cast_primitives_comp,
      [QUERY_KERNEL_MESHES] = &spirv_query_cast_meshes_comp,
      [QUERY_KERNEL_RESULTS] = &spirv_query_write_results_comp,
      [QUERY_KERNEL_OVERLAP] = &spirv_query_overlap_comp,
      [QUERY_KERNEL_CONFIRM] = &spirv_query_overlap_meshes_comp};
  ProgramDef def = {VK_SHADER_STAGE_COMPUTE_BIT, buffers, BINDING_COUNT,
                    sizeof(Parameters),          kernels, QUERY_KERNEL_COUNT};
  return program_init(&runner->program, device, &def, status);
}

void query_runner_deinit(QueryRunner *runner, const Device *device) {
  command_buffer_deinit(&runner->bvh_commands);
  command_buffer_deinit(&runner->query_commands);
  program_deinit(&runner->program, device);
  buffer_deinit(&runner->on_device, device);
  buffer_deinit(&runner->rows, device);
  buffer_deinit(&runner->on_host, device);
}

static QueryHeader *query_of(const QueryRunner *runner) {
  return &((QueryExchange *)runner->on_host.mapped)->query;
}

static void barrier(const QueryRunner *runner) { command_buffer_barrier(runner->recording, 0); }

// Cheaper than the full barrier, and a request has dozens.
static void barrier_between_kernels(const QueryRunner *runner) {
  VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                            .dstAccessMask =
                                VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_SHADER_READ_BIT};
  vkCmdPipelineBarrier(runner->recording->handle, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &memory, 0, NULL, 0, NULL);
}

static void copy(const QueryRunner *runner, const Buffer *from, const Buffer *to,
                 VkBufferCopy region) {
  if (region.size > 0) {
    vkCmdCopyBuffer(runner->recording->handle, from->handle, to->handle, 1, &region);
  }
}

// Recording is a good part of a request's time, so this leaves alone what is bound already.
static void bind(QueryRunner *runner, QueryKernel kernel, Parameters parameters) {
  const Program *program = &runner->program;
  VkCommandBuffer commands = runner->recording->handle;
  if (runner->bound == VK_NULL_HANDLE) {
    program_bind_buffers(program, commands, VK_PIPELINE_BIND_POINT_COMPUTE);
  }
  if (runner->bound != program->kernels[kernel]) {
    runner->bound = program->kernels[kernel];
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, runner->bound);
  }
  vkCmdPushConstants(commands, program->layout, program->stages, 0, sizeof parameters, &parameters);
}

// Runs a kernel in at least `groups` workgroups, and then a barrier.
static void run_groups(QueryRunner *runner, QueryKernel kernel, uint32_t groups,
                       Parameters parameters) {
  if (groups > 0) {
    bind(runner, kernel, parameters);
    vkCmdDispatch(runner->recording->handle, groups < ROW_GROUPS ? groups : ROW_GROUPS,
                  (groups + ROW_GROUPS - 1) / ROW_GROUPS, 1);
    barrier_between_kernels(runner);
  }
}

static void run_items(QueryRunner *runner, QueryKernel kernel, uint32_t items,
                      Parameters parameters) {
  run_groups(runner, kernel, (items + QUERY_GROUP - 1) / QUERY_GROUP, parameters);
}

// Sorts 1 << depth records.
static void record_sort(QueryRunner *runner, uint32_t first, uint32_t depth) {
  uint32_t stage = depth < SORT_SHIFT ? depth : SORT_SHIFT;
  uint32_t groups = 1U << (depth - stage);
  run_groups(runner, QUERY_KERNEL_SORT, groups, (Parameters){.first = first, .stage = stage});
  while (++stage <= depth) {
    for (int32_t top = (int32_t)stage; top > 0; top -= (int32_t)SORT_SHIFT) {
      run_groups(runner, QUERY_KERNEL_SORT, groups,
                 (Parameters){.first = first, .stage = stage, .count = (uint32_t)top});
    }
  }
}

// Bodies come first, since in a crowd they leave little terrain to march over.
static void record_cast(QueryRunner *runner, const QueryHeader *query, uint32_t stage) {
  if (query->page_count > 0) {
    run_items(runner, QUERY_KERNEL_PRIMITIVES, query->count, (Parameters){0});
    run_items(runner, QUERY_KERNEL_MESHES, query->count, (Parameters){0});
  }
  if (query->terrain.columns > 0) {
    run_items(runner, QUERY_KERNEL_TERRAIN, query->count, (Parameters){.stage = STAGE_FIRST_PASS});
    barrier(runner);
    bind(runner, QUERY_KERNEL_TERRAIN, (Parameters){.stage = STAGE_SECOND_PASS});
    vkCmdDispatchIndirect(runner->recording->handle, runner->on_device.handle,
                          offsetof(QueryHeader, long_groups));
    barrier(runner);
  }
  run_items(runner, QUERY_KERNEL_RESULTS, query->count, (Parameters){.stage = stage});
}

static void record_overlap(QueryRunner *runner, const QueryHeader *query) {
  uint32_t row = 0;
  while (bvh_depth(query) - row >
         (query->count << row < OVERLAP_INVOCATIONS ? BRANCH_MIN_DEPTH : BRANCH_MAX_DEPTH)) {
    row++;
  }
  run_items(runner, QUERY_KERNEL_OVERLAP, query->count << row, (Parameters){.stage = row});
}

static bool begin(QueryRunner *runner, CommandBuffer *command_buffer, Status *status) {
  runner->recording = command_buffer;
  runner->bound = VK_NULL_HANDLE;
  if (!command_buffer_begin(command_buffer, status)) {
    return false;
  }
  barrier(runner); // Orders the commands after the previous submission.
  return true;
}

// Uploads the query, and with `builds_bvh` the pages.
static bool begin_query(QueryRunner *runner, CommandBuffer *command_buffer, bool builds_bvh,
                        Status *status) {
  if (!begin(runner, command_buffer, status)) {
    return false;
  }
  QueryHeader query = *query_of(runner);
  query.depth = bvh_depth(&query);
  query.fault = FAULT_NONE;
  query.long_groups[1] = LONG_RAYS_PER_COLUMN;
  query.long_groups[2] = 1;
  vkCmdUpdateBuffer(command_buffer->handle, runner->on_device.handle, 0, sizeof query, &query);
  copy(runner, &runner->on_host, &runner->on_device,
       (VkBufferCopy){offsetof(QueryExchange, pages), pages_offset(query.depth),
                      builds_bvh ? query.page_count * sizeof(PageRecord) : 0});
  barrier(runner);
  return true;
}

// Reads back the query, and `size` bytes of overlap results.
static bool finish(const QueryRunner *runner, VkDeviceSize size, Status *status) {
  barrier(runner);
  copy(runner, &runner->on_device, &runner->on_host, (VkBufferCopy){.size = sizeof(QueryHeader)});
  copy(runner, &runner->on_device, &runner->on_host,
       (VkBufferCopy){record_offset(0), offsetof(QueryExchange, words), size});
  return command_buffer_submit(runner->recording, status) &&
         command_buffer_wait(runner->recording, runner->polling_ns, status);
}

// This takes a submission of its own, since the sort needs to know how many results there are.
static bool confirm_and_sort_overlaps(QueryRunner *runner, const QueryHeader *query,
                                      Status *status) {
  if (!begin(runner, &runner->query_commands, status)) {
    return false;
  }
  uint32_t depth = depth_for(query->overlap_count);
  VkDeviceSize size = query->overlap_count * sizeof(OverlapHit);
  if (query->overlap_count < 1U << depth) {
    vkCmdFillBuffer(runner->recording->handle, runner->on_device.handle, record_offset(0) + size,
                    (sizeof(OverlapHit) << depth) - size, UINT32_MAX);
    barrier(runner);
  }
  run_groups(runner, QUERY_KERNEL_CONFIRM, query->unconfirmed_count, (Parameters){0});
  record_sort(runner, 0, depth);
  return finish(runner, size, status);
}

bool query_runner_warm_up(QueryRunner *runner, Status *status) {
  if (!begin_query(runner, &runner->query_commands, false, status)) {
    return false;
  }
  for (QueryKernel kernel = 0; kernel < QUERY_KERNEL_COUNT; kernel++) {
    run_groups(runner, kernel, 1, (Parameters){0});
  }
  return command_buffer_finish(runner->recording, status);
}

static void build_bvh(QueryRunner *runner, uint32_t depth) {
  run_items(runner, QUERY_KERNEL_KEYS, 1U << depth, (Parameters){0});
  record_sort(runner, FIRST_KEY, depth);
  for (uint32_t nodes = 1U << depth; nodes > 1; nodes >>= QUERY_GROUP_SHIFT) {
    run_items(runner, QUERY_KERNEL_FIT, nodes, (Parameters){.count = nodes});
  }
}

bool query_runner_prepare(QueryRunner *runner, bool builds_bvh, Status *status) {
  const QueryHeader *query = query_of(runner);
  bool builds_ahead = builds_bvh && query->count >= MANY_ROWS;
  if (!begin_query(runner, builds_ahead ? &runner->bvh_commands : &runner->query_commands,
                   builds_bvh, status)) {
    return false;
  }
  if (builds_bvh && query->page_count > 0) {
    build_bvh(runner, bvh_depth(query));
  }
  if (builds_ahead && !(command_buffer_submit(runner->recording, status) &&
                        begin(runner, &runner->query_commands, status))) {
    return false;
  }
  if (query->kind != QUERY_OVERLAP) {
    run_items(runner, QUERY_KERNEL_DECODE_RAYS, query->count, (Parameters){0});
    record_cast(runner, query, STAGE_FIRST_PASS);
  } else if (query->page_count > 0) {
    record_overlap(runner, query);
  }
  if (query->kind == QUERY_GROUND) {
    record_cast(runner, query, STAGE_SECOND_PASS);
  }
  return true;
}

bool query_runner_run(QueryRunner *runner, Status *status) {
  const QueryHeader *query = query_of(runner);
  return finish(runner, 0, status) &&
         (query->overlap_count == 0 || query->overlap_count > QUERY_MAX_OVERLAPS ||
          confirm_and_sort_overlaps(runner, query, status));
}
