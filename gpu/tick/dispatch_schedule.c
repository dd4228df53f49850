#include "gpu/tick/dispatch_schedule.h"

// A list is urgent at URGENT_FACTOR times what one workgroup is left to take. A list is expected to
// reach 1 / FILL_FACTOR of the one before it.
enum { HOLD_TICKS = 8, CROWD_COLOURS = 12, CROWD_ROUNDS = 16, URGENT_FACTOR = 4, FILL_FACTOR = 16 };

// Eight invocations take this many pairs in at most 512 turns, each of about 100 loop iterations.
enum { NARROW_MAX_MANIFOLDS = 4096 };

// Updates how long each list stays wide, and returns a bit for each that is urgent.
static uint64_t update_hold_ticks(uint8_t *ticks, const ListHeader *lists, uint32_t count,
                                  uint32_t narrow_limit) {
  uint64_t urgent = 0;
  for (uint32_t i = 0; i < count; i++) {
    // The list after a long one may fill up within one tick.
    uint32_t expected = i > 0 ? lists[i - 1].count / FILL_FACTOR : 0;
    expected = lists[i].count > expected ? lists[i].count : expected;
    ticks[i] = expected > narrow_limit ? HOLD_TICKS : ticks[i] - (ticks[i] > 0);
    urgent |= (uint64_t)(expected > URGENT_FACTOR * narrow_limit) << i;
  }
  return urgent;
}

static uint64_t wide_bits(const uint8_t *ticks, uint32_t count) {
  uint64_t wide = 0;
  for (uint32_t i = 0; i < count; i++) {
    wide |= (uint64_t)(ticks[i] > 0) << i;
  }
  return wide;
}

static void update_wide(DispatchSchedule *schedule) {
  schedule->wide = (WideDispatches){wide_bits(schedule->colour_ticks, COLOUR_COUNT),
                                    wide_bits(schedule->round_ticks, COLOUR_ROUNDS)};
  if (schedule->all_ticks > 0) {
    schedule->wide = schedule->urgent =
        (WideDispatches){(1ULL << COLOUR_COUNT) - 1, (1ULL << COLOUR_ROUNDS) - 1};
  }
}

void dispatch_schedule_update(DispatchSchedule *schedule, const Counters *counters,
                              const uint32_t *constants) {
  if (constants[CONSTANT_MAY_WAIT] != 0) {
    *schedule = (DispatchSchedule){0};
    return;
  }
  uint32_t two_groups = 2 * constants[SIZE_COLOUR];
  schedule->urgent.colours =
      update_hold_ticks(schedule->colour_ticks, counters->coloured, COLOUR_COUNT, LIST_GROUP);
  schedule->urgent.rounds =
      update_hold_ticks(schedule->round_ticks, counters->rounds, COLOUR_ROUNDS,
                        two_groups > LIST_GROUP ? two_groups : LIST_GROUP);
  // Falling bodies may all land at once.
  if (counters->lists[LIST_SOLVER_BODIES].count > FILL_FACTOR * LIST_GROUP) {
    schedule->colour_ticks[0] = schedule->round_ticks[0] = HOLD_TICKS;
  }
  bool is_large = constants[CONSTANT_CAPS_LOOPS] != 0 &&
                  counters->pools[POOL_MANIFOLDS].count > NARROW_MAX_MANIFOLDS;
  schedule->all_ticks = is_large ? HOLD_TICKS : schedule->all_ticks - (schedule->all_ticks > 0);
  update_wide(schedule);
}

uint32_t dispatch_schedule_max_manifolds(const DispatchSchedule *schedule,
                                         const uint32_t *constants) {
  return constants[CONSTANT_CAPS_LOOPS] != 0 && schedule->all_ticks == 0 ? NARROW_MAX_MANIFOLDS
                                                                         : UINT32_MAX;
}

void dispatch_schedule_expect_crowd(DispatchSchedule *schedule) {
  memset(schedule->colour_ticks, HOLD_TICKS, CROWD_COLOURS);
  memset(schedule->round_ticks, HOLD_TICKS, CROWD_ROUNDS);
  update_wide(schedule);
  schedule->urgent = schedule->wide;
}

bool dispatch_schedule_tolerates(const DispatchSchedule *schedule, WideDispatches wide) {
  return (schedule->urgent.colours & ~wide.colours) == 0 &&
         (schedule->urgent.rounds & ~wide.rounds) == 0;
}
