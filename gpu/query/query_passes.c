#include "gpu/query/query_passes.h"

#include <assert.h>
#include <stddef.h>

#include "gpu/query/exchange.h"
#include "platform/clock.h"

static_assert(sizeof(QueryVolume) == VOLUME_WORDS * sizeof(uint32_t), "it is read word by word");
static_assert(sizeof(OverlapHit) * QUERY_MAX_OVERLAPS <= sizeof((QueryExchange *)0)->words,
              "they fit");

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

static VkDeviceSize pages_offset(uint32_t depth) {
  return (FIRST_KEY + ((uint64_t)RECORDS_PER_LEAF << depth)) * sizeof(QueryRecord);
}

bool query_runner_init(QueryRunner *runner, const Store *store, Program *program, Status *status) {
  const Device *device = store->table.device;
  // On lavapipe, polling would take a core from the work.
  *runner = (QueryRunner){store, program, .polling_ns = device->is_gpu ? NS_PER_MS : 0};
  return command_buffer_init(&runner->bvh_commands, device->handle, device->queue, status) &&
         command_buffer_init(&runner->query_commands, device->handle, device->queue, status);
}

void query_runner_deinit(QueryRunner *runner) {
  command_buffer_deinit(&runner->bvh_commands);
  command_buffer_deinit(&runner->query_commands);
}

static QueryHeader *query_of(const QueryRunner *runner) {
  return &((QueryExchange *)store_host(runner->store, BUFFER_QUERY_EXCHANGE))->query;
}

static VkBuffer handle_of(const QueryRunner *runner, BufferId buffer) {
  return store_buffer(runner->store, buffer)->handle;
}

static void barrier(const QueryRunner *runner) { command_buffer_barrier(runner->recording, 0); }

static void copy(const QueryRunner *runner, BufferId from, BufferId to, VkBufferCopy region) {
  command_buffer_copy(runner->recording, store_buffer(runner->store, from),
                      store_buffer(runner->store, to), region);
}

static void bind(QueryRunner *runner, Kernel kernel, Parameters parameters) {
  program_bind(runner->program, runner->recording, kernel, &parameters);
}

// Runs a kernel in at least `groups` workgroups, and then a barrier.
static void run_groups(QueryRunner *runner, Kernel kernel, uint32_t groups, Parameters parameters) {
  if (groups > 0) {
    bind(runner, kernel, parameters);
    vkCmdDispatch(runner->recording->handle, groups < ROW_GROUPS ? groups : ROW_GROUPS,
                  (groups + ROW_GROUPS - 1) / ROW_GROUPS, 1);
    command_buffer_kernel_barrier(runner->recording);
  }
}

static void run_items(QueryRunner *runner, Kernel kernel, uint32_t items, Parameters parameters) {
  run_groups(runner, kernel, (items + QUERY_GROUP - 1) / QUERY_GROUP, parameters);
}

// Sorts 1 << depth records.
static void record_sort(QueryRunner *runner, uint32_t first, uint32_t depth) {
  uint32_t stage = depth < SORT_SHIFT ? depth : SORT_SHIFT;
  uint32_t groups = 1U << (depth - stage);
  run_groups(runner, KERNEL_BITONIC_SORT, groups, (Parameters){.first = first, .stage = stage});
  while (++stage <= depth) {
    for (int32_t top = (int32_t)stage; top > 0; top -= (int32_t)SORT_SHIFT) {
      run_groups(runner, KERNEL_BITONIC_SORT, groups,
                 (Parameters){.first = first, .stage = stage, .count = (uint32_t)top});
    }
  }
}

// Bodies come first, since in a crowd they leave little terrain to march over.
static void record_cast(QueryRunner *runner, const QueryHeader *query, uint32_t stage) {
  if (query->page_count > 0 && !query->is_sweep) {
    run_items(runner, KERNEL_CAST_PRIMITIVES, query->count, (Parameters){0});
    run_items(runner, KERNEL_CAST_MESHES, query->count, (Parameters){0});
  }
  if (query->page_count > 0 && (query->is_sweep || query->has_parts)) {
    run_items(runner, KERNEL_SWEEP_BODIES, query->count, (Parameters){0});
  }
  if (query->terrain.columns > 0) {
    Kernel kernel = query->is_sweep ? KERNEL_SWEEP_TERRAIN : KERNEL_CAST_TERRAIN;
    run_items(runner, kernel, query->count, (Parameters){.stage = STAGE_FIRST_PASS});
    barrier(runner);
    bind(runner, kernel, (Parameters){.stage = STAGE_SECOND_PASS});
    vkCmdDispatchIndirect(runner->recording->handle, handle_of(runner, BUFFER_QUERY_HEADER),
                          offsetof(QueryHeader, long_groups));
    barrier(runner);
  }
  run_items(runner, KERNEL_WRITE_RESULTS, query->count, (Parameters){.stage = stage});
}

static void record_overlap(QueryRunner *runner, const QueryHeader *query) {
  uint32_t row = 0;
  while (bvh_depth(query) - row >
         (query->count << row < OVERLAP_INVOCATIONS ? BRANCH_MIN_DEPTH : BRANCH_MAX_DEPTH)) {
    row++;
  }
  run_items(runner, KERNEL_OVERLAP, query->count << row, (Parameters){.stage = row});
}

static bool begin(QueryRunner *runner, CommandBuffer *command_buffer, Status *status) {
  runner->recording = command_buffer;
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
  vkCmdUpdateBuffer(command_buffer->handle, handle_of(runner, BUFFER_QUERY_HEADER), 0, sizeof query,
                    &query);
  copy(runner, BUFFER_QUERY_EXCHANGE, BUFFER_QUERY_RECORDS,
       (VkBufferCopy){offsetof(QueryExchange, pages), pages_offset(query.depth),
                      builds_bvh ? query.page_count * sizeof(PageRecord) : 0});
  barrier(runner);
  return true;
}

// Reads back the query, and `size` bytes of overlap results.
static bool finish(const QueryRunner *runner, VkDeviceSize size, Status *status) {
  barrier(runner);
  copy(runner, BUFFER_QUERY_HEADER, BUFFER_QUERY_EXCHANGE,
       (VkBufferCopy){.size = sizeof(QueryHeader)});
  copy(runner, BUFFER_QUERY_RECORDS, BUFFER_QUERY_EXCHANGE,
       (VkBufferCopy){0, offsetof(QueryExchange, words), size});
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
    vkCmdFillBuffer(runner->recording->handle, handle_of(runner, BUFFER_QUERY_RECORDS), size,
                    (sizeof(OverlapHit) << depth) - size, UINT32_MAX);
    barrier(runner);
  }
  run_groups(runner, KERNEL_OVERLAP_MESHES, query->unconfirmed_count, (Parameters){0});
  run_groups(runner, KERNEL_OVERLAP_EXTENDED, query->has_parts ? query->unconfirmed_count : 0,
             (Parameters){0});
  record_sort(runner, 0, depth);
  return finish(runner, size, status);
}

bool query_runner_warm_up(QueryRunner *runner, Status *status) {
  if (!begin_query(runner, &runner->query_commands, false, status)) {
    return false;
  }
  const Kernel kernels[] = {EACH_QUERY_KERNEL(KERNEL_ENUMERATOR)};
  for (size_t i = 0; i < COUNT_OF(kernels); i++) {
    run_groups(runner, kernels[i], 1, (Parameters){0});
  }
  return command_buffer_finish(runner->recording, status);
}

static void build_bvh(QueryRunner *runner, uint32_t depth) {
  run_items(runner, KERNEL_BVH_KEYS, 1U << depth, (Parameters){0});
  record_sort(runner, FIRST_KEY, depth);
  for (uint32_t nodes = 1U << depth; nodes > 1; nodes >>= QUERY_GROUP_SHIFT) {
    run_items(runner, KERNEL_BVH_FIT, nodes, (Parameters){.count = nodes});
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
    run_items(runner, KERNEL_DECODE_RAYS, query->count, (Parameters){0});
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
