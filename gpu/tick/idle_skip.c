#include "gpu/tick/idle_skip.h"

enum { IDLE_TICKS_NEEDED = 2 };

static bool changes_store(const Store *store, const GpuWork *work) {
  bool changes = work->staged.count + work->commands + work->explosions + work->joint_commands > 0;
  for (GpuTable table = 0; table < GPU_TABLE_COUNT; table++) {
    changes = changes || store->mirrors[table].end_dirty > 0;
  }
  return changes;
}

// Bytes are compared so that no new member can be forgotten. Padding could only cost a tick.
static bool is_same(const void *tick, const void *other) {
  return memcmp(tick, other, sizeof(GpuWork)) == 0;
}

bool idle_skip_applies(IdleSkip *skip, const Store *store, const GpuWork *work) {
  if (changes_store(store, work)) {
    skip->count = 0;
  }
  if (work->stepped.count == 0) {
    return false;
  }
  GpuWork tick = *work;
  tick.packed = tick.ring_slot = tick.readbacks = tick.measured_worlds = 0;
  if (!is_same(&tick, &skip->tick)) {
    memcpy(&skip->tick, &tick, sizeof tick);
    skip->count = 0;
  }
  return skip->count >= IDLE_TICKS_NEEDED;
}

void idle_skip_update(IdleSkip *skip, const Counters *counters) {
  uint32_t activity = counters->has_active_static_body | counters->report_count |
                      counters->crossings.count | counters->overflowed;
  for (uint32_t list = LIST_LONE_NEAR; list <= LIST_SOLVER_BODIES; list++) {
    activity |= counters->lists[list].count;
  }
  skip->count = activity == 0 ? skip->count + 1 : 0;
}
