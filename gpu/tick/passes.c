#include "gpu/tick/passes.h"

#include <stddef.h>

#include "common/base/memory.h"
#include "gpu/tick/controller_passes.h"

static void init_list_headers(ListHeader *headers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    headers[i] = (ListHeader){.groups = {0, 1, 1}};
  }
}

void passes_mark_uploaded(const Encoder *encoder) {
  for (GpuTable table = 0; table < GPU_TABLE_COUNT; table++) {
    TableMirror *mirror = &encoder->store->mirrors[table];
    mirror->first_dirty = mirror->end_dirty = 0;
  }
}

static void record_upload(const Encoder *encoder, const GpuWork *work) {
  Counters fresh = {.one_group = {0, 1, 1},
                    .colour_batches.groups = {0, 1, 1},
                    .crossings.groups = {0, 1, 1},
                    .gather_groups = {0, HULL_QUADS, 1},
                    .draw_arguments = {6 * HULL_QUADS}};
  init_list_headers(fresh.pools, COUNT_OF(fresh.pools));
  fresh.pools[POOL_PARTS].groups[1] = LIST_GROUP; // a workgroup for each part
  init_list_headers(fresh.lists, COUNT_OF(fresh.lists));
  init_list_headers(fresh.solid_lists, COUNT_OF(fresh.solid_lists));
  init_list_headers(fresh.rounds, COUNT_OF(fresh.rounds));
  init_list_headers(fresh.coloured, COUNT_OF(fresh.coloured));
  if (work->measured_worlds > 0) {
    encoder_zero(encoder, BUFFER_WORKLOADS, work->measured_worlds * sizeof(WorldWorkload));
  }
  vkCmdUpdateBuffer(encoder->commands->handle, encoder_buffer(encoder, BUFFER_COUNTERS), 0,
                    sizeof fresh, &fresh);
  if (work->stepped.count > 0) {
    encoder_zero(encoder, BUFFER_CELLS, store_cell_count(work->stepped.count) * sizeof(GridCell));
  }
  for (uint32_t table = 0; table < GPU_TABLE_COUNT; table++) {
    const TableMirror *mirror = &encoder->store->mirrors[table];
    VkDeviceSize offset = (VkDeviceSize)mirror->first_dirty * mirror->record_bytes;
    VkDeviceSize end = (VkDeviceSize)mirror->end_dirty * mirror->record_bytes;
    encoder_upload(encoder, mirror->buffer, offset, end - offset);
  }
  passes_mark_uploaded(encoder);
  encoder_upload(encoder, BUFFER_FIELD_QUERIES, 0, work->queried_points * sizeof(Position));
  encoder_upload(encoder, BUFFER_BODY_READBACKS, 0, work->readbacks * sizeof(BodyReadback));
  encoder_upload(encoder, BUFFER_COMMAND_QUEUE, offsetof(CommandQueue, commands),
                 work->commands * sizeof(Command));
  encoder_upload(encoder, BUFFER_COMMAND_QUEUE, offsetof(CommandQueue, explosions),
                 work->explosions * sizeof(Explosion));
  encoder_upload(encoder, BUFFER_COMMAND_QUEUE, offsetof(CommandQueue, joints),
                 work->joint_commands * sizeof(JointCommand));
  Range staged = work->staged;
  BufferId pool = work->stages_shape ? BUFFER_SHAPES : BUFFER_TERRAIN_POOL;
  command_buffer_copy(
      encoder->commands, store_buffer(encoder->store, BUFFER_STAGING),
      store_buffer(encoder->store, pool),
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
    dispatch_indirect(encoder, kernel, run,
                      is_wide ? headers_offset + run.first * sizeof(ListHeader)
                              : offsetof(Counters, one_group));
  }
}

// See shaders/kernels/solver/waiting.glsl.
static bool may_wait(const Encoder *encoder) {
  return encoder->store->table.device->constants[CONSTANT_MAY_WAIT] != 0;
}

static void record_colouring(const Encoder *encoder) {
  if (may_wait(encoder)) {
    dispatch_indirect(encoder, KERNEL_COLOUR_PAIRS, (Range){0}, offsetof(Counters, rounds));
  } else {
    dispatch_scheduled(encoder, KERNEL_COLOUR_PAIRS, offsetof(Counters, rounds),
                       encoder->schedule.wide.rounds, COLOUR_ROUNDS);
  }
  dispatch_list(encoder, KERNEL_SORT_BY_COLOUR, LIST_TOUCHING);
}

static void dispatch_colours(Encoder *encoder, Kernel kernel) {
  if (may_wait(encoder)) {
    dispatch_indirect(encoder, kernel, (Range){encoder->colour_passes++, 0},
                      offsetof(Counters, colour_batches));
  } else {
    dispatch_scheduled(encoder, kernel, offsetof(Counters, coloured),
                       encoder->schedule.wide.colours, COLOUR_COUNT);
  }
}

// No barriers are needed before the wide islands' colours, since no two islands share a body.
static void record_joints(Encoder *encoder, const JointCounts *joints) {
  Range singles = {joints->runs[JOINT_RUN_GROUPS], joints->runs[JOINT_RUN_SINGLES]};
  Encoder overlapped = encoder_begin_overlap(encoder, &(bool){false});
  Range groups = {joints->skeletons, joints->group_islands - joints->skeletons};
  if (joints->small_islands < groups.count) {
    dispatch_groups(&overlapped, KERNEL_SOLVE_JOINT_ISLANDS, groups, groups.count);
  }
  if (joints->small_islands > 0) {
    dispatch_groups(&overlapped, KERNEL_SOLVE_SMALL_ISLANDS, groups, groups.count);
  }
  dispatch_groups(
      &overlapped, KERNEL_SWEEP_SKELETONS, (Range){joints->skeleton_lanes, joints->skeletons},
      (joints->skeletons * joints->skeleton_lanes + SKELETON_MAX_JOINTS - 1) / SKELETON_MAX_JOINTS);
  dispatch_strided(&overlapped, KERNEL_SWEEP_JOINTS, singles);
  encoder_end_overlap(&overlapped);
  for (uint32_t sweep = 0; sweep < joints->wide_sweeps; sweep++) {
    encoder->parameters.sweep = sweep;
    Range colour = singles;
    for (uint32_t run = JOINT_RUN_WIDE; run < JOINT_RUN_COUNT; run++) {
      colour = (Range){colour.first + colour.count, joints->runs[run]};
      dispatch_strided(encoder, KERNEL_SWEEP_JOINTS, colour);
    }
  }
  encoder->parameters.sweep = 0;
}

// The contacts are solved after the joints, so they win where the two conflict.
static void record_solver_stage(Encoder *encoder, const GpuWork *work, uint32_t stage) {
  encoder->parameters.stage = stage;
  if (work->joints.count > 0) {
    record_joints(encoder, &work->joints);
  }
  dispatch_colours(encoder, KERNEL_SOLVE_CONTACTS);
}

static bool measures_islands(const Encoder *encoder) {
  return encoder->parameters.pool_sizes[POOL_ISLAND_WORDS] > 0;
}

static bool collides_turning(const Encoder *encoder) {
  return encoder->parameters.pool_sizes[POOL_TURNING] > 0;
}

static void record_turning(const Encoder *encoder, uint32_t stage) {
  if (collides_turning(encoder)) {
    dispatch_indirect(encoder, KERNEL_COLLIDE_TURNING, (Range){stage, 0},
                      offsetof(Counters, lists[LIST_TURNING]));
  }
}

// A tick that does not measure islands still looks for impacts that would make it do so.
static void record_islands(const Encoder *encoder, const GpuWork *work) {
  if (measures_islands(encoder) || work->has_bounce || work->joints.count > 0) {
    dispatch_groups(encoder, KERNEL_MEASURE_ISLANDS, work->stepped, work->stepped.count);
  }
  if (measures_islands(encoder)) {
    dispatch_pages(encoder, KERNEL_CHOOSE_ISLANDS, work->stepped);
  }
}

// No barrier is needed: the bodies of refined islands are not in the list.
static void record_substep_start(Encoder *encoder, bool is_last) {
  encoder->parameters.stage = is_last ? STAGE_LAST_RELAX : STAGE_RELAX;
  Encoder overlapped = encoder_begin_overlap(encoder, &(bool){false});
  if (measures_islands(encoder)) {
    dispatch_pool(&overlapped, KERNEL_SOLVE_ISLANDS, POOL_ISLANDS);
  }
  dispatch_list(&overlapped, KERNEL_INTEGRATE_VELOCITIES, LIST_INTEGRATED);
  encoder_end_overlap(&overlapped);
}

static void record_gather(const Encoder *encoder) {
  if (!encoder->pipelines->has_raster) {
    dispatch_indirect(encoder, KERNEL_GATHER, (Range){0}, offsetof(Counters, gather_groups));
  } else {
    encoder_rasterize(encoder);
  }
}

static void dispatch_parts(const Encoder *encoder, Kernel kernel, uint32_t stage) {
  dispatch_indirect(encoder, kernel, (Range){stage, 0}, offsetof(Counters, pools[POOL_PARTS]));
}

// A kernel is followed by its build for the extended shapes, if any are there.
static void dispatch_both_parts(const Encoder *encoder, const GpuWork *work, Kernel basic,
                                Kernel extended, uint32_t stage) {
  dispatch_parts(encoder, basic, stage);
  if (work->has_extended) {
    dispatch_parts(encoder, extended, stage);
  }
}

static void dispatch_both_lists(const Encoder *encoder, const GpuWork *work, Kernel basic,
                                Kernel extended, uint32_t list) {
  dispatch_list(encoder, basic, list);
  if (work->has_extended) {
    dispatch_list(encoder, extended, list);
  }
}

// The parts of the jobs that were too large for one workgroup; see
// shaders/kernels/common/job_parts.glsl.
static void record_narrow_parts(const Encoder *encoder, const GpuWork *work) {
  if (work->has_levels) {
    dispatch_both_parts(encoder, work, KERNEL_COLLIDE_LEVEL, KERNEL_COLLIDE_LEVEL_EXTENDED,
                        NARROW_FIRST_LOOK);
  }
  Encoder overlapped = encoder_begin_overlap(encoder, &(bool){false});
  dispatch_parts(&overlapped, KERNEL_GATHER_PARTS, NARROW_PARTS);
  if (work->has_non_box) {
    dispatch_both_parts(&overlapped, work, KERNEL_COLLIDE_TERRAIN, KERNEL_COLLIDE_TERRAIN_EXTENDED,
                        NARROW_PARTS);
  }
  if (work->has_levels) {
    dispatch_parts(&overlapped, KERNEL_LEVEL_MIDPHASE, NARROW_PARTS);
    dispatch_both_parts(&overlapped, work, KERNEL_COLLIDE_LEVEL, KERNEL_COLLIDE_LEVEL_EXTENDED,
                        NARROW_PARTS);
  }
  encoder_end_overlap(&overlapped);
  dispatch_parts(encoder, KERNEL_MERGE_MANIFOLDS, NARROW_PARTS);
}

// No barriers are needed: each kernel has pairs of its own, and they share only atomics.
static void record_narrow_phase(const Encoder *encoder, const GpuWork *work) {
  if (work->has_compounds) {
    dispatch_list(encoder, KERNEL_FIND_CHILD_PAIRS, LIST_COMPOUNDS);
  }
  Encoder overlapped = encoder_begin_overlap(encoder, &(bool){false});
  if (work->has_extended) {
    dispatch_list(&overlapped, KERNEL_COLLIDE_CONVEX, LIST_CONVEX);
  }
  record_gather(&overlapped);
  dispatch_list(&overlapped, KERNEL_COLLIDE_PRIMITIVES, LIST_PAIRS);
  if (work->has_non_box) {
    dispatch_both_lists(&overlapped, work, KERNEL_COLLIDE_SDF, KERNEL_COLLIDE_SDF_EXTENDED,
                        LIST_PROBED);
    dispatch_both_lists(&overlapped, work, KERNEL_COLLIDE_TERRAIN, KERNEL_COLLIDE_TERRAIN_EXTENDED,
                        LIST_TERRAIN_PROBED);
  }
  if (work->has_round) {
    dispatch_list(&overlapped, KERNEL_COLLIDE_CAPSULES, LIST_PAIRS);
  }
  if (work->has_round && work->has_levels) {
    dispatch_list(&overlapped, KERNEL_COLLIDE_ROUND_LEVEL, LIST_LEVELS);
  }
  controller_passes_record(&overlapped, work, PHASE_NARROW);
  if (work->has_levels) {
    dispatch_list(&overlapped, KERNEL_LEVEL_MIDPHASE, LIST_LEVELS);
  }
  encoder_end_overlap(&overlapped);
  if (work->has_levels) {
    dispatch_both_lists(encoder, work, KERNEL_COLLIDE_LEVEL, KERNEL_COLLIDE_LEVEL_EXTENDED,
                        LIST_LEVELS_NEAR);
  }
  if (encoder->parameters.pool_sizes[POOL_PARTS] > 0) {
    record_narrow_parts(encoder, work);
  }
  if (work->has_compounds) {
    dispatch_list(encoder, KERNEL_MERGE_CHILD_PAIRS, LIST_COMPOUNDS);
  }
}

// No barrier is needed: one kernel takes the bodies and the other their pairs, and they share only
// atomics.
static void record_pair_allocation(const Encoder *encoder, const GpuWork *work) {
  Encoder overlapped = encoder_begin_overlap(encoder, &(bool){false});
  dispatch_pages(&overlapped, KERNEL_ALLOCATE_TERRAIN_PAIRS, work->stepped);
  dispatch_pool(&overlapped, KERNEL_ALLOCATE_PAIRS, POOL_NEIGHBOURS);
  encoder_end_overlap(&overlapped);
}

static void dispatch_solid_list(const Encoder *encoder, Kernel kernel, uint32_t list) {
  dispatch_indirect(encoder, kernel, (Range){list, 0},
                    offsetof(Counters, solid_lists) + list * sizeof(ListHeader));
}

// No two of the lists after that of the wheels share a body, so their dispatches overlap.
static void record_solid_fields(const Encoder *encoder, const GpuWork *work) {
  dispatch_pages(encoder, KERNEL_SOLID_FIELD_CULL, work->stepped);
  if (work_has_controller_trait(work, CONTROLLER_HAS_WHEELS)) {
    dispatch_solid_list(encoder, KERNEL_SOLID_FIELD_WHEELS, SOLID_LIST_WHEELS);
  }
  Encoder overlapped = encoder_begin_overlap(encoder, &(bool){false});
  for (uint32_t list = SOLID_LIST_ROUND; list < SOLID_LIST_COUNT; list++) {
    dispatch_solid_list(&overlapped, KERNEL_SOLID_FIELD_CONTACTS, list);
  }
  encoder_end_overlap(&overlapped);
}

static void record_collision(const Encoder *encoder, const GpuWork *work) {
  if (collides_turning(encoder)) {
    dispatch_strided(encoder, KERNEL_PREDICT_JOINTS, (Range){0, work->joints.count});
  }
  dispatch_pages(encoder, KERNEL_UPDATE_AABBS, work->stepped);
  if (work->has_solid_fields) {
    record_solid_fields(encoder, work);
  }
  dispatch_strided(encoder, KERNEL_LINK_JOINTS, (Range){0, work->joints.count});
  encoder_end_pass(encoder, PASS_CULL);

  dispatch_pages(encoder, KERNEL_FIND_PAIRS, work->stepped);
  dispatch_pool(encoder, KERNEL_FIND_PAIRS_CROWDED, POOL_SEARCHES);
  encoder_end_pass(encoder, PASS_SEARCH);

  if (work->has_sleep) {
    dispatch_pages(encoder, KERNEL_SLEEP_TIMERS, work->stepped);
  }
  record_pair_allocation(encoder, work);
  record_islands(encoder, work);
  encoder_end_pass(encoder, PASS_ALLOT);

  record_narrow_phase(encoder, work);
  encoder_end_pass(encoder, PASS_NARROW);

  controller_passes_record(encoder, work, PHASE_SENSE);
  encoder_end_pass(encoder, PASS_SENSE);
}

// No barriers are needed: each kernel moves bodies of its own, and the cache is stored from the
// solver's records alone.
static void record_step(const Encoder *encoder, const GpuWork *work) {
  Encoder overlapped = encoder_begin_overlap(encoder, &(bool){false});
  controller_passes_record(&overlapped, work, PHASE_LONE);
  dispatch_list(&overlapped, KERNEL_CACHE_STORE, LIST_TOUCHING);
  dispatch_pages(&overlapped, KERNEL_FINALIZE_BODIES, work->stepped);
  encoder_end_overlap(&overlapped);
}

static void record_solver(Encoder *encoder, const GpuWork *work) {
  dispatch_pages(encoder, KERNEL_PREPARE_BODIES, work->stepped);
  if (work_has_controller_trait(work, CONTROLLER_HAS_ENGINES) || work->has_solid_fields) {
    dispatch_list(encoder, KERNEL_FIELD_MANIFOLDS, LIST_SOLVER_BODIES);
  }
  dispatch_list(encoder, KERNEL_BOX_TERRAIN_MANIFOLDS, LIST_HULLS);
  if (work->has_seams) {
    dispatch_list(encoder, KERNEL_LINK_SEAMS, LIST_PAIRS);
    dispatch_list(encoder, KERNEL_WELD_SEAMS, LIST_PAIRS);
  }
  if (work->has_extended) {
    dispatch_list(encoder, KERNEL_RESOLVE_SURFACES, LIST_PAIRS);
  }
  record_turning(encoder, TURNING_CLAIM_PAIRS);
  dispatch_list(encoder, KERNEL_PREPARE_CONTACTS, LIST_PAIRS);
  encoder->parameters.stage = STAGE_SOLVE;
  dispatch_strided(encoder, KERNEL_WARM_START_JOINTS, (Range){0, work->joints.count});
  encoder_end_pass(encoder, PASS_PREPARE);

  record_colouring(encoder);
  encoder_end_pass(encoder, PASS_COLOUR);

  for (uint32_t left = encoder->parameters.substeps; left > 0; left--) {
    controller_passes_record_substep(encoder, work);
    record_turning(encoder, TURNING_FIND_POINTS);
    record_substep_start(encoder, left == 1);
    record_solver_stage(encoder, work, STAGE_SOLVE);
    dispatch_list(encoder, KERNEL_INTEGRATE_POSITIONS, LIST_SOLVER_BODIES);
    encoder->parameters.elapsed +=
        encoder->parameters.tick_seconds / (float)encoder->parameters.substeps;
    record_solver_stage(encoder, work, left > 1 ? STAGE_RELAX : STAGE_LAST_RELAX);
    dispatch_strided(encoder, KERNEL_WARM_START_JOINTS, (Range){0, work->joints.count});
  }
  if (work->has_bounce) {
    dispatch_list(encoder, KERNEL_APPLY_ACCUMULATORS, LIST_SOLVER_BODIES);
    dispatch_colours(encoder, KERNEL_APPLY_RESTITUTION);
  }
  if (work->has_thresholds) {
    dispatch_list(encoder, KERNEL_REPORT_CONTACTS, LIST_TOUCHING);
  }
  encoder_end_pass(encoder, PASS_SOLVE);

  record_step(encoder, work);
  encoder_end_pass(encoder, PASS_STEP);
}

static void record_triggers(const Encoder *encoder, const GpuWork *work) {
  if (work->swept.count > 0 && work->trigger_groups > 0) {
    dispatch_page_parts(encoder, KERNEL_FIND_CROSSINGS, work->swept, work->trigger_groups);
    if (work->has_extended) {
      dispatch_page_parts(encoder, KERNEL_FIND_CROSSINGS_EXTENDED, work->swept,
                          work->trigger_groups);
    }
    dispatch_indirect(encoder, KERNEL_STORE_OCCUPANCY, (Range){0}, offsetof(Counters, crossings));
  }
}

static void record_workloads(const Encoder *encoder, const GpuWork *work) {
  enum { MAX_WORKLOAD_GROUPS = 256, PAGES_PER_GROUP = 4 };
  uint32_t groups = work->stepped.count / PAGES_PER_GROUP + 1;
  if (work->measured_worlds > 0) {
    dispatch_groups(encoder, KERNEL_COUNT_WORKLOAD, work->stepped,
                    groups < MAX_WORKLOAD_GROUPS ? groups : MAX_WORKLOAD_GROUPS);
  }
}

static void record_download(const Encoder *encoder, const GpuWork *work) {
  encoder_barrier(encoder);
  command_buffer_copy(encoder->commands, store_buffer(encoder->store, BUFFER_PACKED_BODIES),
                      &encoder->store->ring[work->ring_slot],
                      (VkBufferCopy){.size = sizeof(PackedBody) * PAGE_SLOTS * work->packed});
  encoder_download(encoder, BUFFER_COUNTERS, 0, sizeof(Counters));
  encoder_download(encoder, BUFFER_WORKLOADS, 0, work->measured_worlds * sizeof(WorldWorkload));
  encoder_download(encoder, BUFFER_BODY_READBACKS, 0, work->readbacks * sizeof(BodyReadback));
  encoder_download(encoder, BUFFER_FIELD_QUERIES, offsetof(FieldQueries, answers),
                   work->queried_points * sizeof(FieldAnswer));
}

void passes_record_cache_export(const Encoder *encoder) {
  encoder_begin(encoder);
  encoder_zero(encoder, BUFFER_COUNTERS, VK_WHOLE_SIZE);
  encoder_barrier(encoder);
  dispatch_strided(encoder, KERNEL_CACHE_EXPORT, (Range){0, encoder->parameters.cache_size});
  encoder_download(encoder, BUFFER_COUNTERS, 0, sizeof(Counters));
}

void passes_record_cache_import(const Encoder *encoder, uint32_t count, const Buffer *restored) {
  encoder_begin(encoder);
  if (restored != NULL) {
    command_buffer_copy(encoder->commands, restored,
                        store_buffer(encoder->store, BUFFER_CACHE_LIST),
                        (VkBufferCopy){.size = count * sizeof(CacheEntry)});
  }
  encoder_zero(encoder, BUFFER_CONTACT_CACHE, VK_WHOLE_SIZE);
  encoder_barrier(encoder);
  dispatch_strided(encoder, KERNEL_CACHE_IMPORT, (Range){restored != NULL, count});
}

void passes_record_clear(const Encoder *encoder) {
  encoder_zero(encoder, BUFFER_BODY_HEADERS, VK_WHOLE_SIZE);
  encoder_zero(encoder, BUFFER_JOINTS, sizeof(Joint));
  encoder_zero(encoder, BUFFER_CONTACT_CACHE, VK_WHOLE_SIZE);
}

void passes_record(Encoder *encoder, const GpuWork *work) {
  encoder->parameters.elapsed = 0;
  encoder->colour_passes = 0;
  encoder->parameters.joint_islands = work->joints.islands;
  encoder->parameters.cell_mask = store_cell_count(work->stepped.count) - 1;
  encoder->parameters.max_cell_bodies = work->crowd_limit > 0 ? work->crowd_limit : UINT32_MAX;
  encoder_begin(encoder);

  record_upload(encoder, work);
  encoder_end_pass(encoder, PASS_UPLOAD);

  dispatch_items(encoder, KERNEL_APPLY_COMMANDS, (Range){0, work->commands});
  dispatch_strided(encoder, KERNEL_APPLY_EXPLOSIONS,
                   (Range){work->explosions, work->explosions > 0 ? work->slot_end : 0});
  dispatch_items(encoder, KERNEL_JOINT_COMMANDS, (Range){0, work->joint_commands});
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

  dispatch_pages(encoder, KERNEL_PACK_BODIES, (Range){0, work->packed});
  encoder_end_pass(encoder, PASS_PACK);

  dispatch_items(encoder, KERNEL_READ_BACK_BODIES, (Range){0, work->readbacks});
  dispatch_items(encoder, KERNEL_QUERY_FIELDS, (Range){work->queried_world, work->queried_points});
  dispatch_pages(encoder, KERNEL_HASH_BODIES, work->hashed);
  dispatch_strided(encoder, KERNEL_HASH_JOINTS, (Range){0, work->hashed_joints});
  encoder_end_pass(encoder, PASS_QUERY);

  record_download(encoder, work);
  encoder_end_pass(encoder, PASS_READBACK);
}
