#include "gpu/passes.h"

#include <stddef.h>

#include "base/memory.h"

static void init_list_headers(Listing *headers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    headers[i] = (Listing){.groups = {0, 1, 1}};
  }
}

static void copy_command_queue(const Encoder *encoder, VkDeviceSize offset, VkDeviceSize size) {
  encoder_copy(encoder, BUFFER_HOST_ORDERS, BINDING_ORDERS, (VkBufferCopy){offset, offset, size});
}

void passes_mark_uploaded(const Encoder *encoder) {
  for (GpuTable table = 0; table < GPU_TABLE_COUNT; table++) {
    Mirror *mirror = &encoder->store->mirrors[table];
    mirror->first_stale = mirror->end_stale = 0;
  }
}

static void record_upload(const Encoder *encoder, const GpuWork *work) {
  Counters fresh = {.one_group = {0, 1, 1},
                    .crossings.groups = {0, 1, 1},
                    .gather_groups = {0, HULL_QUADS, 1},
                    .draw_arguments = {6 * HULL_QUADS}};
  init_list_headers(fresh.pools, COUNT_OF(fresh.pools));
  fresh.pools[POOL_PARTS].groups[1] = LIST_GROUP; // a workgroup for each part
  init_list_headers(fresh.lists, COUNT_OF(fresh.lists));
  init_list_headers(fresh.solid_lists, COUNT_OF(fresh.solid_lists));
  init_list_headers(fresh.rounds, COUNT_OF(fresh.rounds));
  init_list_headers(fresh.coloured, COUNT_OF(fresh.coloured));
  if (work->tallied_worlds > 0) {
    vkCmdFillBuffer(encoder->channel->commands, encoder_buffer(encoder, BINDING_COUNTERS),
                    sizeof(Counters), work->tallied_worlds * sizeof(Tally), 0);
  }
  vkCmdUpdateBuffer(encoder->channel->commands, encoder_buffer(encoder, BINDING_COUNTERS), 0,
                    sizeof fresh, &fresh);
  if (work->stepped.count > 0) {
    encoder_zero(encoder, BINDING_CELLS, store_cell_count(work->stepped.count) * sizeof(GridCell));
  }
  for (uint32_t table = 0; table < GPU_TABLE_COUNT; table++) {
    const Mirror *mirror = &encoder->store->mirrors[table];
    VkDeviceSize offset = (VkDeviceSize)mirror->first_stale * mirror->entry_size;
    VkDeviceSize end = (VkDeviceSize)mirror->end_stale * mirror->entry_size;
    encoder_copy(encoder, BUFFER_TABLES + table, mirror->binding,
                 (VkBufferCopy){offset, mirror->offset + offset, end - offset});
  }
  passes_mark_uploaded(encoder);
  encoder_copy(encoder, BUFFER_HOST_QUERIES, BINDING_QUERIES,
               (VkBufferCopy){.size = work->queried_points * sizeof(Position)});
  encoder_copy(encoder, BUFFER_HOST_INSPECTIONS, BINDING_INSPECTIONS,
               (VkBufferCopy){.size = work->inspections * sizeof(Inspection)});
  copy_command_queue(encoder, offsetof(Orders, commands), work->commands * sizeof(Command));
  copy_command_queue(encoder, offsetof(Orders, blasts), work->blasts * sizeof(Blast));
  copy_command_queue(encoder, offsetof(Orders, joints), work->joint_orders * sizeof(JointOrder));
  Range staged = work->staged;
  encoder_copy(encoder, BUFFER_STAGING, work->stages_shape ? BINDING_SHAPES : BINDING_POOL,
               (VkBufferCopy){0, staged.first * sizeof(uint32_t), staged.count * sizeof(uint32_t)});
  encoder_barrier(encoder);
}

// Runs a kernel over `count` lists in order: each list that is `wide` gets a dispatch, and each run
// of the others gets one workgroup.
static void dispatch_scheduled(const Encoder *encoder, Kernel kernel, VkDeviceSize headers_offset,
                       uint64_t wide, uint32_t count) {
  for (Range run = {0, 1}; run.first < count; run = (Range){run.first + run.count, 1}) {
    bool is_wide = (wide >> run.first & 1U) != 0;
    while (!is_wide && run.first + run.count < count &&
           (wide >> (run.first + run.count) & 1U) == 0) {
      run.count++;
    }
    over_counted(encoder, kernel, run,
                 is_wide ? headers_offset + run.first * sizeof(Listing)
                         : offsetof(Counters, one_group));
  }
}

static void dispatch_colours(const Encoder *encoder, Kernel kernel) {
  dispatch_scheduled(encoder, kernel, offsetof(Counters, coloured), encoder->pacing.wide.colours,
             COLOUR_COUNT);
}

// The contacts are solved after the joints, so they win where the two conflict.
static void record_solver_stage(Encoder *encoder, const GpuWork *work, uint32_t stage) {
  JointWork joints = work->joints;
  encoder->parameters.stage = stage;
  over_groups(encoder, KERNEL_JOINT_SMALL, (Range){joints.count, joints.small_rigs},
              joints.small_rigs);
  over_groups(encoder, KERNEL_JOINT_LARGE,
              (Range){joints.count + joints.small_rigs * RIG_WORDS, joints.large_rigs},
              joints.large_rigs);
  dispatch_colours(encoder, KERNEL_CONTACTS);
}

static void record_gather(const Encoder *encoder) {
  if (encoder->pipelines->raster == VK_NULL_HANDLE) {
    over_counted(encoder, KERNEL_GATHER, (Range){0}, offsetof(Counters, gather_groups));
  } else {
    encoder_rasterize(encoder);
  }
}

static void dispatch_parts(const Encoder *encoder, Kernel kernel, uint32_t stage) {
  over_counted(encoder, kernel, (Range){stage, 0}, offsetof(Counters, pools[POOL_PARTS]));
}

// The parts of the jobs that were too large for one workgroup; see shaders/collide/parts.glsl.
static void record_narrow_parts(const Encoder *encoder, const GpuWork *work) {
  if (work->has_levels) {
    dispatch_parts(encoder, KERNEL_LEVEL_TOUCH, NARROW_FIRST_LOOK);
  }
  Encoder overlapped = encoder_side_by_side(encoder, &(bool){false});
  dispatch_parts(&overlapped, KERNEL_GATHER_PARTS, NARROW_PARTS);
  if (work->has_unboxy) {
    dispatch_parts(&overlapped, KERNEL_GROUNDED, NARROW_PARTS);
  }
  if (work->has_levels) {
    dispatch_parts(&overlapped, KERNEL_LEVEL_REACH, NARROW_PARTS);
    dispatch_parts(&overlapped, KERNEL_LEVEL_TOUCH, NARROW_PARTS);
  }
  encoder_rejoin(&overlapped);
  dispatch_parts(encoder, KERNEL_MERGE, NARROW_PARTS);
}

// No barriers are needed: each kernel has pairs of its own, and they share only atomics.
static void record_narrow_phase(const Encoder *encoder, const GpuWork *work) {
  Encoder overlapped = encoder_side_by_side(encoder, &(bool){false});
  record_gather(&overlapped);
  over_list(&overlapped, KERNEL_EXACT, LIST_PAIRS);
  if (work->has_unboxy) {
    over_list(&overlapped, KERNEL_PROBED, LIST_PROBED);
    over_list(&overlapped, KERNEL_GROUNDED, LIST_GROUNDED);
  }
  if (work->has_wheels) {
    over_list(&overlapped, KERNEL_WHEEL_TERRAIN, LIST_ROUGH);
  }
  if (work->has_wheels || work->has_hover_floors) {
    over_list(&overlapped, KERNEL_WHEEL_CASTS, LIST_WHEEL_PAIRS);
  }
  if (work->has_hovers) {
    over_list(&overlapped, KERNEL_FIELD_SHY, LIST_PAIRS);
  }
  if (work->has_levels) {
    over_list(&overlapped, KERNEL_LEVEL_REACH, LIST_LEVELS);
  }
  encoder_rejoin(&overlapped);
  if (work->has_levels) {
    over_list(encoder, KERNEL_LEVEL_TOUCH, LIST_LEVELLED);
  }
  if (encoder->parameters.pool_sizes[POOL_PARTS] > 0) {
    record_narrow_parts(encoder, work);
  }
}

// No barrier is needed: one kernel takes the bodies and the other their pairs, and they share only
// atomics.
static void record_pair_allocation(const Encoder *encoder, const GpuWork *work) {
  Encoder overlapped = encoder_side_by_side(encoder, &(bool){false});
  over_pages(&overlapped, KERNEL_ALLOT, work->stepped);
  over_pool(&overlapped, KERNEL_ALLOT_PAIRS, POOL_NEIGHBOURS);
  encoder_rejoin(&overlapped);
}

static void dispatch_solid_list(const Encoder *encoder, Kernel kernel, uint32_t list) {
  over_counted(encoder, kernel, (Range){list, 0},
               offsetof(Counters, solid_lists) + list * sizeof(Listing));
}

// No two of the lists after that of the wheels share a body, so their dispatches overlap.
static void record_solid_fields(const Encoder *encoder, const GpuWork *work) {
  over_pages(encoder, KERNEL_FIELD_SOLID_CULL, work->stepped);
  if (work->has_wheels) {
    dispatch_solid_list(encoder, KERNEL_FIELD_SOLID_WHEELS, SOLID_LIST_WHEELS);
  }
  Encoder overlapped = encoder_side_by_side(encoder, &(bool){false});
  for (uint32_t list = SOLID_LIST_ROUND; list < SOLID_LIST_COUNT; list++) {
    dispatch_solid_list(&overlapped, KERNEL_FIELD_SOLID, list);
  }
  encoder_rejoin(&overlapped);
}

static void record_collision(const Encoder *encoder, const GpuWork *work) {
  over_pages(encoder, KERNEL_CULL, work->stepped);
  if (work->has_solid_fields) {
    record_solid_fields(encoder, work);
  }
  over_shares(encoder, KERNEL_JOINT_LINK, (Range){0, work->joints.count});
  encoder_end_pass(encoder, PASS_CULL);

  over_pages(encoder, KERNEL_SEARCH, work->stepped);
  over_pool(encoder, KERNEL_SEARCH_CROWDS, POOL_SEARCHES);
  encoder_end_pass(encoder, PASS_SEARCH);

  if (work->has_sleep) {
    over_pages(encoder, KERNEL_STIR, work->stepped);
  }
  record_pair_allocation(encoder, work);
  encoder_end_pass(encoder, PASS_ALLOT);

  record_narrow_phase(encoder, work);
  encoder_end_pass(encoder, PASS_NARROW);

  if (work->has_detail) {
    over_counted(encoder, KERNEL_FIELD_SENSE, (Range){1, 0},
                 offsetof(Counters, lists[LIST_SENSE_FAR]));
  }
  if (work->has_hovers) {
    over_list(encoder, KERNEL_FIELD_SENSE, LIST_SENSE_NEAR);
  }
  if (work->has_hover_floors) {
    over_list(encoder, KERNEL_FIELD_FLOORS, LIST_PAIRS);
  }
  encoder_end_pass(encoder, PASS_SENSE);
}

// No barriers are needed: each kernel moves bodies of its own, and the cache is stored from the
// solver's records alone.
static void record_step(const Encoder *encoder, const GpuWork *work) {
  Encoder overlapped = encoder_side_by_side(encoder, &(bool){false});
  if (work->has_wheels) {
    over_list(&overlapped, KERNEL_STEP_NEAR, LIST_LONE_NEAR);
    over_list(&overlapped, KERNEL_STEP_CLEAR, LIST_LONE_CLEAR);
  }
  if (work->has_detail) {
    over_list(&overlapped, KERNEL_FIELD_DISTANT, LIST_GLIDE_FAR);
  }
  if (work->has_hovers) {
    over_list(&overlapped, KERNEL_FIELD_GLIDE, LIST_GLIDE_NEAR);
  }
  over_list(&overlapped, KERNEL_CACHE_STORE, LIST_TOUCHING);
  over_pages(&overlapped, KERNEL_FINISH, work->stepped);
  encoder_rejoin(&overlapped);
}

// No barrier is needed: no wheel of a supported vehicle stands on a terrain vehicle, so the two
// kernels write different bodies.
static void record_wheels(const Encoder *encoder) {
  Encoder overlapped = encoder_side_by_side(encoder, &(bool){false});
  over_list(&overlapped, KERNEL_WHEELS, LIST_RIDERS);
  over_list(&overlapped, KERNEL_DRIVE, LIST_DRIVERS);
  encoder_rejoin(&overlapped);
}

static void record_solver(Encoder *encoder, const GpuWork *work) {
  over_pages(encoder, KERNEL_ENLIST, work->stepped);
  if (work->has_hovers || work->has_solid_fields) {
    over_list(encoder, KERNEL_FIELD_SPOTS, LIST_MOVERS);
  }
  over_list(encoder, KERNEL_HULLS, LIST_HULLS);
  if (work->has_seams) {
    over_list(encoder, KERNEL_LINK_SEAMS, LIST_PAIRS);
    over_list(encoder, KERNEL_WELD_SEAMS, LIST_PAIRS);
  }
  over_list(encoder, KERNEL_PREPARE, LIST_PAIRS);
  encoder->parameters.stage = STAGE_SOLVE;
  over_shares(encoder, KERNEL_JOINT_CARRY, (Range){0, work->joints.count});
  encoder_end_pass(encoder, PASS_PREPARE);

  dispatch_scheduled(encoder, KERNEL_COLOUR, offsetof(Counters, rounds), encoder->pacing.wide.rounds,
             COLOUR_ROUNDS);
  over_list(encoder, KERNEL_SORT, LIST_TOUCHING);
  encoder_end_pass(encoder, PASS_COLOUR);

  for (uint32_t left = encoder->parameters.substeps; left > 0; left--) {
    if (work->has_hovers) {
      over_list(encoder, KERNEL_FIELD_ENGINES, LIST_HOVERING);
    }
    if (work->has_wheels) {
      record_wheels(encoder);
    }
    over_list(encoder, KERNEL_PUSH, LIST_PUSHED);
    record_solver_stage(encoder, work, STAGE_SOLVE);
    over_list(encoder, KERNEL_ADVANCE, LIST_MOVERS);
    encoder->parameters.elapsed +=
        encoder->parameters.tick_seconds / (float)encoder->parameters.substeps;
    record_solver_stage(encoder, work, left > 1 ? STAGE_RELAX : STAGE_LAST_RELAX);
    over_shares(encoder, KERNEL_JOINT_CARRY, (Range){0, work->joints.count});
  }
  if (work->has_bounce) {
    over_list(encoder, KERNEL_COLLECT, LIST_MOVERS);
    dispatch_colours(encoder, KERNEL_BOUNCE);
  }
  if (work->has_thresholds) {
    over_list(encoder, KERNEL_REPORT_CONTACTS, LIST_TOUCHING);
  }
  encoder_end_pass(encoder, PASS_SOLVE);

  record_step(encoder, work);
  encoder_end_pass(encoder, PASS_STEP);
}

static void record_triggers(const Encoder *encoder, const GpuWork *work) {
  if (work->swept.count > 0 && work->trigger_groups > 0) {
    over_page_parts(encoder, KERNEL_CROSSINGS, work->swept, work->trigger_groups);
    over_counted(encoder, KERNEL_OCCUPANCY, (Range){0}, offsetof(Counters, crossings));
  }
}

static void record_workloads(const Encoder *encoder, const GpuWork *work) {
  enum { MAX_WORKLOAD_GROUPS = 256, PAGES_PER_GROUP = 4 };
  uint32_t groups = work->stepped.count / PAGES_PER_GROUP + 1;
  if (work->tallied_worlds > 0) {
    over_groups(encoder, KERNEL_TALLY, work->stepped,
                groups < MAX_WORKLOAD_GROUPS ? groups : MAX_WORKLOAD_GROUPS);
  }
}

static void read_counters(const Encoder *encoder, uint32_t workloads) {
  encoder_copy(encoder, BINDING_COUNTERS, BUFFER_HOST_COUNTERS,
               (VkBufferCopy){.size = sizeof(Counters) + workloads * sizeof(Tally)});
}

void passes_record_cache_export(const Encoder *encoder) {
  encoder_begin(encoder);
  encoder_zero(encoder, BINDING_COUNTERS, VK_WHOLE_SIZE);
  encoder_barrier(encoder);
  over_shares(encoder, KERNEL_CACHE_EXPORT, (Range){0, encoder->parameters.cache_size});
  read_counters(encoder, 0);
}

void passes_record_cache_import(const Encoder *encoder, uint32_t count, const Buffer *restored) {
  encoder_begin(encoder);
  if (restored != NULL && count > 0) {
    vkCmdCopyBuffer(encoder->channel->commands, restored->handle,
                    encoder_buffer(encoder, BINDING_CACHE_LIST), 1,
                    &(VkBufferCopy){.size = count * sizeof(CacheEntry)});
  }
  encoder_zero(encoder, BINDING_CONTACT_CACHE, VK_WHOLE_SIZE);
  encoder_barrier(encoder);
  over_shares(encoder, KERNEL_CACHE_IMPORT, (Range){restored != NULL, count});
}

void passes_record_clear(const Encoder *encoder) {
  encoder_zero(encoder, BINDING_TAGS, VK_WHOLE_SIZE);
  encoder_zero(encoder, BINDING_JOINTS, sizeof(Joint));
  encoder_zero(encoder, BINDING_CONTACT_CACHE, VK_WHOLE_SIZE);
}

void passes_record(Encoder *encoder, const GpuWork *work) {
  encoder->parameters.elapsed = 0;
  encoder->parameters.cell_mask = store_cell_count(work->stepped.count) - 1;
  encoder->parameters.crowd_limit = work->crowd_limit > 0 ? work->crowd_limit : UINT32_MAX;
  encoder_begin(encoder);

  record_upload(encoder, work);
  encoder_end_pass(encoder, PASS_UPLOAD);

  over_items(encoder, KERNEL_APPLY, (Range){0, work->commands});
  over_shares(encoder, KERNEL_BLAST, (Range){work->blasts, work->blasts > 0 ? work->slot_end : 0});
  over_items(encoder, KERNEL_JOINT_ORDER, (Range){0, work->joint_orders});
  encoder_end_pass(encoder, PASS_APPLY);

  if (work->stepped.count > 0) {
    record_collision(encoder, work);
    record_solver(encoder, work);
  } else {
    for (Pass pass = PASS_CULL; pass < PASS_TRIGGERS; pass++) {
      encoder_end_pass(encoder, pass);
    }
  }
  record_workloads(encoder, work);
  record_triggers(encoder, work);
  encoder_end_pass(encoder, PASS_TRIGGERS);

  over_pages(encoder, KERNEL_PACK, (Range){0, work->packed});
  encoder_end_pass(encoder, PASS_PACK);

  over_items(encoder, KERNEL_INSPECT, (Range){0, work->inspections});
  over_items(encoder, KERNEL_FIELD_QUERY, (Range){work->queried_world, work->queried_points});
  over_pages(encoder, KERNEL_HASH, work->hashed);
  over_shares(encoder, KERNEL_JOINT_HASH, (Range){0, work->hashed_joints});
  encoder_end_pass(encoder, PASS_QUERY);

  encoder_barrier(encoder);
  encoder_copy(encoder, BINDING_POSES, BUFFER_RING + work->ring_slot,
               (VkBufferCopy){.size = sizeof(Pose) * PAGE_SLOTS * work->packed});
  read_counters(encoder, work->tallied_worlds);
  encoder_copy(encoder, BINDING_INSPECTIONS, BUFFER_HOST_INSPECTIONS,
               (VkBufferCopy){.size = work->inspections * sizeof(Inspection)});
  VkDeviceSize answers = offsetof(FieldQueries, answers);
  encoder_copy(encoder, BINDING_QUERIES, BUFFER_HOST_QUERIES,
               (VkBufferCopy){answers, answers, work->queried_points * sizeof(FieldAnswer)});
  encoder_end_pass(encoder, PASS_READBACK);
}
