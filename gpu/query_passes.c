#include "gpu/query_passes.h"

#include <assert.h>
#include <stddef.h>

#include "base/clock.h"

static_assert(sizeof(QueryVolume) == VOLUME_WORDS * sizeof(uint32_t), "it is read word by word");
static_assert(sizeof(Touch) * QUERY_MAX_TOUCHES <= sizeof((Exchange *)0)->words, "they fit");

typedef enum Step {
  STEP_KEYS,
  STEP_SORT,
  STEP_FIT,
  STEP_AIM,
  STEP_TERRAIN,
  STEP_EXACT,
  STEP_SHAPED,
  STEP_ANSWER,
  STEP_OVERLAP,
  STEP_CONFIRM,
  STEP_COUNT
} Step;

// Workgroups in one row of a dispatch. A power of two, so that sorting gets none to spare.
enum { ROW_GROUPS = 32768 };
// From here on, the tree is worth a submission of its own, which runs while the rows are copied.
enum { MANY_ROWS = 8192 };
// An overlap is shared out among this many invocations, or more if each would get over 512 leaves.
enum { OVERLAP_INVOCATIONS = 1 << 18, BRANCH_MOST_DEPTH = 9, BRANCH_LEAST_DEPTH = 3 };

static uint32_t depth_for(uint32_t count) {
  uint32_t depth = 0;
  while (1U << depth < count) {
    depth++;
  }
  return depth;
}

static uint32_t tree_depth(const Query *query) { return depth_for(query->page_count * PAGE_SLOTS); }

static VkDeviceSize record_offset(uint64_t record) {
  return QUERY_HEAD_BYTES + sizeof(uint32_t[QUERY_MAX_TOUCHES]) + sizeof(Ray[QUERY_MAX_RAYS]) +
         record * sizeof(Touch);
}

static VkDeviceSize pages_offset(uint32_t depth) {
  return record_offset(FIRST_KEY + ((uint64_t)RECORDS_PER_LEAF << depth));
}

static void list_buffers(const Asker *asker, const Store *store, Buffer *buffers) {
  memcpy(buffers, store->buffers, BINDING_COUNT * sizeof *buffers);
  buffers[BINDING_ASKING] = asker->on_device;
  buffers[BINDING_ROWS] = asker->rows;
  buffers[BINDING_REPLY] = asker->on_host;
}

bool asker_rebind(Asker *asker, const Device *device, const Store *store, Status *status) {
  Buffer buffers[BINDING_COUNT];
  list_buffers(asker, store, buffers);
  return bindings_update(&asker->program.bindings, device, buffers, status);
}

bool asker_init(Asker *asker, const Device *device, const Store *store, uint32_t pages,
                GpuInfo *info, Status *status) {
  // On lavapipe, polling would take a core from the work.
  *asker = (Asker){.polling_ns = info->is_gpu ? NS_PER_MS : 0};
  VkDeviceSize page_bytes = pages * sizeof(PageRecord);
  if (!channel_init(&asker->planting, device->handle, device->queue, status) ||
      !channel_init(&asker->asking, device->handle, device->queue, status) ||
      !buffer_init(&asker->on_device, device,
                   pages_offset(depth_for(pages * PAGE_SLOTS)) + page_bytes, RESIDENCE_DEVICE,
                   status) ||
      !buffer_init(&asker->rows, device, sizeof(uint32_t[QUERY_MAX_RAYS][RAY_WORDS]),
                   RESIDENCE_INBOX, status) ||
      !buffer_init(&asker->on_host, device, sizeof(Exchange) + page_bytes, RESIDENCE_HOST,
                   status)) {
    return false;
  }
  info->device_bytes += asker->on_device.allocated + asker->rows.allocated;
  Buffer buffers[BINDING_COUNT];
  list_buffers(asker, store, buffers);
  const Spirv *const kernels[STEP_COUNT] = {
      [STEP_KEYS] = &spirv_query_keys_comp,       [STEP_SORT] = &spirv_query_sort_comp,
      [STEP_FIT] = &spirv_query_fit_comp,         [STEP_AIM] = &spirv_query_aim_comp,
      [STEP_TERRAIN] = &spirv_query_terrain_comp, [STEP_EXACT] = &spirv_query_exact_comp,
      [STEP_SHAPED] = &spirv_query_shaped_comp,   [STEP_ANSWER] = &spirv_query_answer_comp,
      [STEP_OVERLAP] = &spirv_query_overlap_comp, [STEP_CONFIRM] = &spirv_query_confirm_comp};
  ProgramDef def = {VK_SHADER_STAGE_COMPUTE_BIT, buffers, BINDING_COUNT,
                    sizeof(Parameters),          kernels, STEP_COUNT};
  return program_init(&asker->program, device, &def, status);
}

void asker_deinit(Asker *asker, const Device *device) {
  channel_deinit(&asker->planting);
  channel_deinit(&asker->asking);
  program_deinit(&asker->program, device);
  buffer_deinit(&asker->on_device, device);
  buffer_deinit(&asker->rows, device);
  buffer_deinit(&asker->on_host, device);
}

static Query *query_of(const Asker *asker) { return &((Exchange *)asker->on_host.mapped)->query; }

static void barrier(const Asker *asker) { channel_barrier(asker->channel, 0); }

// Cheaper than the full one, and a request has dozens.
static void barrier_between_kernels(const Asker *asker) {
  VkMemoryBarrier memory = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                            .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                            .dstAccessMask =
                                VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_SHADER_READ_BIT};
  vkCmdPipelineBarrier(asker->channel->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 1, &memory, 0, NULL, 0, NULL);
}

static void copy(const Asker *asker, const Buffer *from, const Buffer *to, VkBufferCopy region) {
  if (region.size > 0) {
    vkCmdCopyBuffer(asker->channel->commands, from->handle, to->handle, 1, &region);
  }
}

// Recording is a good part of a request's time, so this leaves alone what is bound already.
static void bind(Asker *asker, Step step, Parameters parameters) {
  const Program *program = &asker->program;
  VkCommandBuffer commands = asker->channel->commands;
  if (asker->bound == VK_NULL_HANDLE) {
    program_bind_buffers(program, commands, VK_PIPELINE_BIND_POINT_COMPUTE);
  }
  if (asker->bound != program->kernels[step]) {
    asker->bound = program->kernels[step];
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, asker->bound);
  }
  vkCmdPushConstants(commands, program->layout, program->stages, 0, sizeof parameters, &parameters);
}

// Runs a kernel in at least so many workgroups, ahead of the kernels that follow.
static void over_groups(Asker *asker, Step step, uint32_t groups, Parameters parameters) {
  if (groups > 0) {
    bind(asker, step, parameters);
    vkCmdDispatch(asker->channel->commands, groups < ROW_GROUPS ? groups : ROW_GROUPS,
                  (groups + ROW_GROUPS - 1) / ROW_GROUPS, 1);
    barrier_between_kernels(asker);
  }
}

static void over_items(Asker *asker, Step step, uint32_t items, Parameters parameters) {
  over_groups(asker, step, (items + QUERY_GROUP - 1) / QUERY_GROUP, parameters);
}

// Sorts 1 << depth records.
static void sort(Asker *asker, uint32_t first, uint32_t depth) {
  uint32_t stage = depth < SORT_SHIFT ? depth : SORT_SHIFT;
  uint32_t groups = 1U << (depth - stage);
  over_groups(asker, STEP_SORT, groups, (Parameters){.first = first, .stage = stage});
  while (++stage <= depth) {
    for (int32_t top = (int32_t)stage; top > 0; top -= (int32_t)SORT_SHIFT) {
      over_groups(asker, STEP_SORT, groups,
                  (Parameters){.first = first, .stage = stage, .count = (uint32_t)top});
    }
  }
}

// Bodies come first, since in a crowd they leave little terrain to march over.
static void cast(Asker *asker, const Query *query, uint32_t stage) {
  if (query->page_count > 0) {
    over_items(asker, STEP_EXACT, query->count, (Parameters){0});
    over_items(asker, STEP_SHAPED, query->count, (Parameters){0});
  }
  if (query->terrain.columns > 0) {
    over_items(asker, STEP_TERRAIN, query->count, (Parameters){.stage = STAGE_FIRST_TRY});
    barrier(asker);
    bind(asker, STEP_TERRAIN, (Parameters){.stage = STAGE_SECOND_TRY});
    vkCmdDispatchIndirect(asker->channel->commands, asker->on_device.handle,
                          offsetof(Query, long_groups));
    barrier(asker);
  }
  over_items(asker, STEP_ANSWER, query->count, (Parameters){.stage = stage});
}

static void overlap(Asker *asker, const Query *query) {
  uint32_t row = 0;
  while (tree_depth(query) - row >
         (query->count << row < OVERLAP_INVOCATIONS ? BRANCH_LEAST_DEPTH : BRANCH_MOST_DEPTH)) {
    row++;
  }
  over_items(asker, STEP_OVERLAP, query->count << row, (Parameters){.stage = row});
}

static bool begin(Asker *asker, Channel *channel, Status *status) {
  asker->channel = channel;
  asker->bound = VK_NULL_HANDLE;
  if (!channel_begin(channel, status)) {
    return false;
  }
  barrier(asker); // against the submission before
  return true;
}

// Sends the query, and with `plants` the pages.
static bool begin_query(Asker *asker, Channel *channel, bool plants, Status *status) {
  if (!begin(asker, channel, status)) {
    return false;
  }
  Query query = *query_of(asker);
  query.depth = tree_depth(&query);
  query.fault = FAULT_NONE;
  query.long_groups[1] = LONG_RAYS_EACH;
  query.long_groups[2] = 1;
  vkCmdUpdateBuffer(channel->commands, asker->on_device.handle, 0, sizeof query, &query);
  copy(asker, &asker->on_host, &asker->on_device,
       (VkBufferCopy){offsetof(Exchange, pages), pages_offset(query.depth),
                      plants ? query.page_count * sizeof(PageRecord) : 0});
  barrier(asker);
  return true;
}

// Sends back the query, and so many bytes of touches.
static bool finish(const Asker *asker, VkDeviceSize size, Status *status) {
  barrier(asker);
  copy(asker, &asker->on_device, &asker->on_host, (VkBufferCopy){.size = sizeof(Query)});
  copy(asker, &asker->on_device, &asker->on_host,
       (VkBufferCopy){record_offset(0), offsetof(Exchange, words), size});
  return channel_submit(asker->channel, status) &&
         channel_wait(asker->channel, asker->polling_ns, status);
}

// A submission of its own, since the sort needs to know how many there are.
static bool settle_touches(Asker *asker, const Query *query, Status *status) {
  if (!begin(asker, &asker->asking, status)) {
    return false;
  }
  uint32_t depth = depth_for(query->touch_count);
  VkDeviceSize size = query->touch_count * sizeof(Touch);
  if (query->touch_count < 1U << depth) {
    vkCmdFillBuffer(asker->channel->commands, asker->on_device.handle, record_offset(0) + size,
                    (sizeof(Touch) << depth) - size, UINT32_MAX);
    barrier(asker);
  }
  over_groups(asker, STEP_CONFIRM, query->unsure_count, (Parameters){0});
  sort(asker, 0, depth);
  return finish(asker, size, status);
}

bool asker_warm_up(Asker *asker, Status *status) {
  if (!begin_query(asker, &asker->asking, false, status)) {
    return false;
  }
  for (Step step = 0; step < STEP_COUNT; step++) {
    over_groups(asker, step, 1, (Parameters){0});
  }
  return channel_finish(asker->channel, status);
}

static void plant(Asker *asker, uint32_t depth) {
  over_items(asker, STEP_KEYS, 1U << depth, (Parameters){0});
  sort(asker, FIRST_KEY, depth);
  for (uint32_t nodes = 1U << depth; nodes > 1; nodes >>= QUERY_GROUP_SHIFT) {
    over_items(asker, STEP_FIT, nodes, (Parameters){.count = nodes});
  }
}

bool asker_prepare(Asker *asker, bool plants, Status *status) {
  const Query *query = query_of(asker);
  bool plants_ahead = plants && query->count >= MANY_ROWS;
  if (!begin_query(asker, plants_ahead ? &asker->planting : &asker->asking, plants, status)) {
    return false;
  }
  if (plants && query->page_count > 0) {
    plant(asker, tree_depth(query));
  }
  if (plants_ahead &&
      !(channel_submit(asker->channel, status) && begin(asker, &asker->asking, status))) {
    return false;
  }
  if (query->kind != QUERY_OVERLAP) {
    over_items(asker, STEP_AIM, query->count, (Parameters){0});
    cast(asker, query, STAGE_FIRST_TRY);
  } else if (query->page_count > 0) {
    overlap(asker, query);
  }
  if (query->kind == QUERY_GROUND) {
    cast(asker, query, STAGE_SECOND_TRY);
  }
  return true;
}

bool asker_run(Asker *asker, Status *status) {
  const Query *query = query_of(asker);
  return finish(asker, 0, status) &&
         (query->touch_count == 0 || query->touch_count > QUERY_MAX_TOUCHES ||
          settle_touches(asker, query, status));
}
