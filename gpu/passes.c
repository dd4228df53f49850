#include "gpu/passes.h"

#include <stddef.h>

#include "base/memory.h"

static void start_listings(Listing *listings, size_t count) {
  for (size_t i = 0; i < count; i++) {
    listings[i] = (Listing){.groups = {0, 1, 1}};
  }
}

static void copy_orders(const Encoder *encoder, VkDeviceSize offset, VkDeviceSize size) {
  encoder_copy(encoder, BUFFER_HOST_ORDERS, BINDING_ORDERS, (VkBufferCopy){offset, offset, size});
}

void passes_mark_uploaded(const Encoder *encoder) {
  for (GpuTable table = 0; table < GPU_TABLE_COUNT; table++) {
    Mirror *mirror = &encoder->store->mirrors[table];
    mirror->first_stale = mirror->end_stale = 0;
  }
}

static void upload(const Encoder *encoder, const GpuWork *work) {
  Counters fresh = {.one_group = {0, 1, 1},
                    .crossings.groups = {0, 1, 1},
                    .gather_groups = {0, HULL_QUADS, 1},
                    .draw_arguments = {6 * HULL_QUADS}};
  start_listings(fresh.pools, COUNT_OF(fresh.pools));
  fresh.pools[POOL_PARTS].groups[1] = LIST_GROUP; // a workgroup for each part
  start_listings(fresh.lists, COUNT_OF(fresh.lists));
  start_listings(fresh.solid_lists, COUNT_OF(fresh.solid_lists));
  start_listings(fresh.rounds, COUNT_OF(fresh.rounds));
  start_listings(fresh.coloured, COUNT_OF(fresh.coloured));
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
  copy_orders(encoder, offsetof(Orders, commands), work->commands * sizeof(Command));
  copy_orders(encoder, offsetof(Orders, blasts), work->blasts * sizeof(Blast));
  copy_orders(encoder, offsetof(Orders, joints), work->joint_orders * sizeof(JointOrder));
  Range staged = work->staged;
  encoder_copy(encoder, BUFFER_STAGING, work->stages_shape ? BINDING_SHAPES : BINDING_POOL,
               (VkBufferCopy){0, staged.first * sizeof(uint32_t), staged.count * sizeof(uint32_t)});
  encoder_barrier(encoder);
}

// Runs a kernel over `count` lists in turn: those that are `wide` with a dispatch each, and each
// run of the others in one workgroup.
static void over_turns(const Encoder *encoder, Kernel kernel, VkDeviceSize listings_offset,
                       uint64_t wide, uint32_t count) {
  for (Range turns = {0, 1}; turns.first < count; turns = (Range){turns.first + turns.count, 1}) {
    bool is_wide = (wide >> turns.first & 1U) != 0;
    while (!is_wide && turns.first + turns.count < count &&
           (wide >> (turns.first + turns.count) & 1U) == 0) {
      turns.count++;
    }
    over_counted(encoder, kernel, turns,
                 is_wide ? listings_offset + turns.first * sizeof(Listing)
                         : offsetof(Counters, one_group));
  }
}

static void over_colours(const Encoder *encoder, Kernel kernel) {
  over_turns(encoder, kernel, offsetof(Counters, coloured), encoder->pacing.wide.colours,
             COLOUR_COUNT);
}

// The contacts come after the joints, and so have the last word.
static void solve_stage(Encoder *encoder, const GpuWork *work, uint32_t stage) {
  JointWork joints = work->joints;
  encoder->parameters.stage = stage;
  over_groups(encoder, KERNEL_JOINT_SMALL, (Range){joints.count, joints.small_rigs},
              joints.small_rigs);
  over_groups(encoder, KERNEL_JOINT_LARGE,
              (Range){joints.count + joints.small_rigs * RIG_WORDS, joints.large_rigs},
              joints.large_rigs);
  over_colours(encoder, KERNEL_CONTACTS);
}

static void gather(const Encoder *encoder) {
  if (encoder->pipelines->raster == VK_NULL_HANDLE) {
    over_counted(encoder, KERNEL_GATHER, (Range){0}, offsetof(Counters, gather_groups));
  } else {
    encoder_rasterize(encoder);
  }
}

static void over_parts(const Encoder *encoder, Kernel kernel, uint32_t stage) {
  over_counted(encoder, kernel, (Range){stage, 0}, offsetof(Counters, pools[POOL_PARTS]));
}

// The parts of the jobs that were too large for one workgroup; see shaders/collide/parts.glsl.
static void narrow_parts(const Encoder *encoder, const GpuWork *work) {
  if (work->has_levels) {
    over_parts(encoder, KERNEL_LEVEL_TOUCH, NARROW_FIRST_LOOK);
  }
  Encoder beside = encoder_side_by_side(encoder, &(bool){false});
  over_parts(&beside, KERNEL_GATHER_PARTS, NARROW_PARTS);
  if (work->has_unboxy) {
    over_parts(&beside, KERNEL_GROUNDED, NARROW_PARTS);
  }
  if (work->has_levels) {
    over_parts(&beside, KERNEL_LEVEL_REACH, NARROW_PARTS);
    over_parts(&beside, KERNEL_LEVEL_TOUCH, NARROW_PARTS);
  }
  encoder_rejoin(&beside);
  over_parts(encoder, KERNEL_MERGE, NARROW_PARTS);
}

// Each kernel has pairs of its own, and they share only atomics.
static void narrow(const Encoder *encoder, const GpuWork *work) {
  Encoder beside = encoder_side_by_side(encoder, &(bool){false});
  gather(&beside);
  over_list(&beside, KERNEL_EXACT, LIST_PAIRS);
  if (work->has_unboxy) {
    over_list(&beside, KERNEL_PROBED, LIST_PROBED);
    over_list(&beside, KERNEL_GROUNDED, LIST_GROUNDED);
  }
  if (work->has_wheels) {
    over_list(&beside, KERNEL_WHEEL_TERRAIN, LIST_ROUGH);
  }
  if (work->has_wheels || work->has_hover_floors) {
    over_list(&beside, KERNEL_WHEEL_CASTS, LIST_WHEEL_PAIRS);
  }
  if (work->has_hovers) {
    over_list(&beside, KERNEL_FIELD_SHY, LIST_PAIRS);
  }
  if (work->has_levels) {
    over_list(&beside, KERNEL_LEVEL_REACH, LIST_LEVELS);
  }
  encoder_rejoin(&beside);
  if (work->has_levels) {
    over_list(encoder, KERNEL_LEVEL_TOUCH, LIST_LEVELLED);
  }
  if (encoder->parameters.pool_sizes[POOL_PARTS] > 0) {
    narrow_parts(encoder, work);
  }
}

// One kernel takes the bodies and the other their pairs, and they share only atomics.
static void allot(const Encoder *encoder, const GpuWork *work) {
  Encoder beside = encoder_side_by_side(encoder, &(bool){false});
  over_pages(&beside, KERNEL_ALLOT, work->stepped);
  over_pool(&beside, KERNEL_ALLOT_PAIRS, POOL_NEIGHBOURS);
  encoder_rejoin(&beside);
}

static void over_solid_list(const Encoder *encoder, Kernel kernel, uint32_t list) {
  over_counted(encoder, kernel, (Range){list, 0},
               offsetof(Counters, solid_lists) + list * sizeof(Listing));
}

// The lists after that of the wheels have bodies of their own.
static void meet_solid_fields(const Encoder *encoder, const GpuWork *work) {
  over_pages(encoder, KERNEL_FIELD_SOLID_CULL, work->stepped);
  if (work->has_wheels) {
    over_solid_list(encoder, KERNEL_FIELD_SOLID_WHEELS, SOLID_LIST_WHEELS);
  }
  Encoder beside = encoder_side_by_side(encoder, &(bool){false});
  for (uint32_t list = SOLID_LIST_ROUND; list < SOLID_LIST_COUNT; list++) {
    over_solid_list(&beside, KERNEL_FIELD_SOLID, list);
  }
  encoder_rejoin(&beside);
}

static void collide(const Encoder *encoder, const GpuWork *work) {
  over_pages(encoder, KERNEL_CULL, work->stepped);
  if (work->has_solid_fields) {
    meet_solid_fields(encoder, work);
  }
  over_shares(encoder, KERNEL_JOINT_LINK, (Range){0, work->joints.count});
  encoder_end_pass(encoder, PASS_CULL);

  over_pages(encoder, KERNEL_SEARCH, work->stepped);
  over_pool(encoder, KERNEL_SEARCH_CROWDS, POOL_SEARCHES);
  encoder_end_pass(encoder, PASS_SEARCH);

  if (work->has_sleep) {
    over_pages(encoder, KERNEL_STIR, work->stepped);
  }
  allot(encoder, work);
  encoder_end_pass(encoder, PASS_ALLOT);

  narrow(encoder, work);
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

// Each kernel moves bodies of its own, and the cache is stored from the solver's records alone.
static void step(const Encoder *encoder, const GpuWork *work) {
  Encoder beside = encoder_side_by_side(encoder, &(bool){false});
  if (work->has_wheels) {
    over_list(&beside, KERNEL_STEP_NEAR, LIST_LONE_NEAR);
    over_list(&beside, KERNEL_STEP_CLEAR, LIST_LONE_CLEAR);
  }
  if (work->has_detail) {
    over_list(&beside, KERNEL_FIELD_DISTANT, LIST_GLIDE_FAR);
  }
  if (work->has_hovers) {
    over_list(&beside, KERNEL_FIELD_GLIDE, LIST_GLIDE_NEAR);
  }
  over_list(&beside, KERNEL_CACHE_STORE, LIST_TOUCHING);
  over_pages(&beside, KERNEL_FINISH, work->stepped);
  encoder_rejoin(&beside);
}

// Riders never stand on drivers.
static void roll_wheels(const Encoder *encoder) {
  Encoder beside = encoder_side_by_side(encoder, &(bool){false});
  over_list(&beside, KERNEL_WHEELS, LIST_RIDERS);
  over_list(&beside, KERNEL_DRIVE, LIST_DRIVERS);
  encoder_rejoin(&beside);
}

static void solve(Encoder *encoder, const GpuWork *work) {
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

  over_turns(encoder, KERNEL_COLOUR, offsetof(Counters, rounds), encoder->pacing.wide.rounds,
             COLOUR_ROUNDS);
  over_list(encoder, KERNEL_SORT, LIST_TOUCHING);
  encoder_end_pass(encoder, PASS_COLOUR);

  for (uint32_t left = encoder->parameters.substeps; left > 0; left--) {
    if (work->has_hovers) {
      over_list(encoder, KERNEL_FIELD_ENGINES, LIST_HOVERING);
    }
    if (work->has_wheels) {
      roll_wheels(encoder);
    }
    over_list(encoder, KERNEL_PUSH, LIST_PUSHED);
    solve_stage(encoder, work, STAGE_SOLVE);
    over_list(encoder, KERNEL_ADVANCE, LIST_MOVERS);
    encoder->parameters.elapsed +=
        encoder->parameters.tick_seconds / (float)encoder->parameters.substeps;
    solve_stage(encoder, work, left > 1 ? STAGE_RELAX : STAGE_LAST_RELAX);
    over_shares(encoder, KERNEL_JOINT_CARRY, (Range){0, work->joints.count});
  }
  if (work->has_bounce) {
    over_list(encoder, KERNEL_COLLECT, LIST_MOVERS);
    over_colours(encoder, KERNEL_BOUNCE);
  }
  if (work->has_thresholds) {
    over_list(encoder, KERNEL_REPORT_CONTACTS, LIST_TOUCHING);
  }
  encoder_end_pass(encoder, PASS_SOLVE);

  step(encoder, work);
  encoder_end_pass(encoder, PASS_STEP);
}

static void sweep_triggers(const Encoder *encoder, const GpuWork *work) {
  if (work->swept.count > 0 && work->trigger_groups > 0) {
    over_page_parts(encoder, KERNEL_CROSSINGS, work->swept, work->trigger_groups);
    over_counted(encoder, KERNEL_OCCUPANCY, (Range){0}, offsetof(Counters, crossings));
  }
}

static void tally(const Encoder *encoder, const GpuWork *work) {
  enum { TALLY_GROUPS = 256, PAGES_PER_GROUP = 4 };
  uint32_t groups = work->stepped.count / PAGES_PER_GROUP + 1;
  if (work->tallied_worlds > 0) {
    over_groups(encoder, KERNEL_TALLY, work->stepped,
                groups < TALLY_GROUPS ? groups : TALLY_GROUPS);
  }
}

static void read_counters(const Encoder *encoder, uint32_t tallies) {
  encoder_copy(encoder, BINDING_COUNTERS, BUFFER_HOST_COUNTERS,
               (VkBufferCopy){.size = sizeof(Counters) + tallies * sizeof(Tally)});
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

  upload(encoder, work);
  encoder_end_pass(encoder, PASS_UPLOAD);

  over_items(encoder, KERNEL_APPLY, (Range){0, work->commands});
  over_shares(encoder, KERNEL_BLAST, (Range){work->blasts, work->blasts > 0 ? work->slot_end : 0});
  over_items(encoder, KERNEL_JOINT_ORDER, (Range){0, work->joint_orders});
  encoder_end_pass(encoder, PASS_APPLY);

  if (work->stepped.count > 0) {
    collide(encoder, work);
    solve(encoder, work);
  } else {
    for (Pass pass = PASS_CULL; pass < PASS_TRIGGERS; pass++) {
      encoder_end_pass(encoder, pass);
    }
  }
  tally(encoder, work);
  sweep_triggers(encoder, work);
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
