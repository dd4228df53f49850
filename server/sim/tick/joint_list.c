#include "server/sim/tick/joint_list.h"

#include "server/sim/tick/joint_islands.h"

// Where the next of each kind goes.
typedef struct JointCursors {
  uint32_t runs[JOINT_RUN_COUNT];
  uint32_t skeleton;
  uint32_t group_island;
  uint32_t other_island;
  uint32_t schedule_word;
} JointCursors;

static World *world_with_joints(const Sim *sim, uint32_t world_index, bool due_only) {
  World *world = sim->worlds[world_index];
  return world != NULL && (world->due || !due_only) && world->joints.first != 0 ? world : NULL;
}

static void write_world(const GpuTables *tables, const JointIslands *own, JointCursors *cursors,
                        bool has_room) {
  const JointCounts *counts = &own->counts;
  for (uint32_t run = 0, first = 0; run < JOINT_RUN_COUNT; first += counts->runs[run++]) {
    memcpy(tables->joint_words + cursors->runs[run], own->words.items + first,
           counts->runs[run] * sizeof(uint32_t));
  }
  for (size_t i = 0; i < own->islands.count; i++) {
    ListedIsland listed = own->islands.items[i];
    listed.island.first += cursors->runs[listed.run];
    if (listed.island.schedule != JOINT_NO_SCHEDULE) {
      listed.island.schedule += cursors->schedule_word;
    }
    uint32_t *cursor =
        listed.run == JOINT_RUN_GROUPS ? &cursors->group_island : &cursors->other_island;
    cursor = listed.is_skeleton ? &cursors->skeleton : cursor;
    tables->joint_islands[(*cursor)++] = listed.island;
  }
  for (uint32_t run = 0; run < JOINT_RUN_COUNT; run++) {
    cursors->runs[run] += counts->runs[run];
  }
  if (has_room && own->schedules.count > 0) {
    memcpy(tables->schedule_words + cursors->schedule_word, own->schedules.items,
           own->schedules.count * sizeof(uint32_t));
    cursors->schedule_word += (uint32_t)own->schedules.count;
  }
}

static void mark_written(Sim *sim, GpuTable table, uint32_t count) {
  if (count > 0) {
    gpu_mark_dirty(sim->gpu, table, 0);
    gpu_mark_dirty(sim->gpu, table, count - 1);
  }
}

static void write_worlds(Sim *sim, Range worlds, bool due_only, const JointCounts *total) {
  JointCursors cursors = {.group_island = total->skeletons, .other_island = total->group_islands};
  for (uint32_t run = 1; run < JOINT_RUN_COUNT; run++) {
    cursors.runs[run] = cursors.runs[run - 1] + total->runs[run - 1];
  }
  for (uint32_t index = worlds.first; index < worlds.first + worlds.count; index++) {
    const World *world = world_with_joints(sim, index, due_only);
    if (world != NULL) {
      write_world(sim->tables, &world->joint_islands, &cursors, !total->lacks_room);
    }
  }
  mark_written(sim, GPU_TABLE_JOINT_WORDS, total->count);
  mark_written(sim, GPU_TABLE_JOINT_ISLANDS, total->islands);
  mark_written(sim, GPU_TABLE_SCHEDULES, cursors.schedule_word);
}

// New memory is slow to get, so the table grows in powers of two.
static bool reserve_schedules(Sim *sim, uint64_t words) {
  uint64_t capacity = 1;
  while (capacity < words) {
    capacity *= 2;
  }
  Status no_memory;
  return capacity <= UINT32_MAX &&
         gpu_reserve(sim->gpu, CAPACITY_SCHEDULE_WORDS, (uint32_t)capacity, &no_memory);
}

JointCounts joint_list_write(Sim *sim, Range worlds, bool due_only) {
  JointCounts total = {0};
  uint64_t schedule_words = 0;
  uint64_t digest = 0;
  for (uint32_t index = worlds.first; index < worlds.first + worlds.count; index++) {
    World *world = world_with_joints(sim, index, due_only);
    if (world == NULL) {
      continue;
    }
    joint_islands_update(sim, world);
    const JointCounts *counts = &world->joint_islands.counts;
    total.count += counts->count;
    total.islands += counts->islands;
    total.wide_sweeps =
        counts->wide_sweeps > total.wide_sweeps ? counts->wide_sweeps : total.wide_sweeps;
    total.group_islands += counts->group_islands;
    total.small_islands += counts->small_islands;
    total.skeletons += counts->skeletons;
    total.skeleton_lanes = counts->skeleton_lanes > total.skeleton_lanes ? counts->skeleton_lanes
                                                                         : total.skeleton_lanes;
    for (uint32_t run = 0; run < JOINT_RUN_COUNT; run++) {
      total.runs[run] += counts->runs[run];
    }
    schedule_words += world->joint_islands.schedules.count;
    digest = hash_mix(hash_mix(digest ^ world->id) ^ world->joints.version);
  }
  if (total.count > 0 && digest != sim->joint_digest) {
    total.lacks_room = !reserve_schedules(sim, schedule_words);
    sim->joint_digest = total.lacks_room ? 0 : digest;
    write_worlds(sim, worlds, due_only, &total);
  }
  return total;
}
