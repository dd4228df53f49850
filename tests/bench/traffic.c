#include "tests/bench/traffic.h"

#include <stddef.h>

// What is not a list of the counters.
enum { OVER_BODIES = LIST_COUNT, OVER_NEIGHBOURS, OVER_JOINTS, OVER_ROUNDS };

// Sizes of the parts of records that kernels use. Models, worlds and shapes are shared by many
// items and stay in the cache. A car has four wheels, and a touching pair one full manifold.
enum {
  BODY = sizeof(Body),
  BOX = sizeof(Box),
  BOUND = sizeof(Bound),
  CELL = sizeof(GridCell),
  STANDING = sizeof(Standing) - sizeof(Rest),
  MASS = offsetof(Solid, friction) - offsetof(Solid, mass),
  VEHICLE = sizeof(Vehicle),
  WHEELS = 4 * sizeof(Wheel),
  FOOTINGS = 4 * sizeof(uint64_t),
  GROUND = 4 * sizeof(float), // one cell's corners
  KEYS = HULL_QUARTERS * sizeof(uint64_t),
  MOVER = offsetof(Mover, linear_damping),
  WHOLE_MOVER = sizeof(Mover),
  VELOCITIES = 2 * sizeof(Vec3),
  INTENT = sizeof(Intent),
  OWED = sizeof(Owed),
  CLAIMS = sizeof(Contender),
  ENDS = offsetof(Pair, pressed),
  PAIR = offsetof(Pair, blow),
  SPOTS = sizeof(Manifold),
  IMPULSES = MANIFOLD_SPOTS * sizeof(Push),
  CACHED = sizeof(CacheEntry),
  SENSES = offsetof(Senses, points),
  JOINT = sizeof(Joint),
  FIGURES = ENDS + 2 * (BODY + BOX),
  LONE_CAR = 2 * (BODY + VEHICLE + WHEELS) + 4 * GROUND,
};

static const struct {
  uint32_t list;
  uint32_t bytes; // for each item
} rules[KERNEL_COUNT] = {
    [KERNEL_CULL] = {OVER_BODIES, BODY + 2 * BOX + BOUND + 2 * CELL + STANDING + 4 * GROUND},
    [KERNEL_JOINT_LINK] = {OVER_JOINTS, JOINT},
    [KERNEL_SEARCH] = {OVER_BODIES, BODY + BOX + BOUND + CELL + 2 * STANDING},
    [KERNEL_STIR] = {OVER_BODIES, BODY + BOX + STANDING + 2 * sizeof(Rest)},
    [KERNEL_ALLOT] = {OVER_BODIES, 2 * STANDING},
    [KERNEL_ALLOT_PAIRS] = {OVER_NEIGHBOURS,
                            (int)sizeof(uint32_t[NEIGHBOUR_WORDS]) + 2 * BOX + ENDS},
    [KERNEL_GATHER] = {LIST_HULLS, BODY + BOX + 2 * KEYS + 8 * GROUND},
    [KERNEL_PROBED] = {LIST_PROBED, FIGURES + SPOTS},
    [KERNEL_GROUNDED] = {LIST_GROUNDED, ENDS + BODY + BOX + SPOTS + 4 * GROUND},
    [KERNEL_LEVEL_REACH] = {LIST_LEVELS, FIGURES + FOOTINGS},
    [KERNEL_LEVEL_TOUCH] = {LIST_LEVELLED, FIGURES + SPOTS},
    [KERNEL_WHEEL_TERRAIN] = {LIST_ROUGH, BODY + 4 * GROUND},
    [KERNEL_WHEEL_CASTS] = {LIST_WHEEL_PAIRS, FIGURES},
    [KERNEL_FIELD_SHY] = {LIST_PAIRS, FIGURES},
    [KERNEL_EXACT] = {LIST_PAIRS, FIGURES + SPOTS},
    [KERNEL_FIELD_SENSE] = {LIST_SENSE_NEAR, BODY + SENSES + 5 * GROUND},
    [KERNEL_ENLIST] = {LIST_MOVERS, STANDING + BODY + MASS + WHOLE_MOVER + 2 * OWED + CLAIMS},
    [KERNEL_FIELD_SPOTS] = {LIST_HOVERING, BODY + SENSES},
    [KERNEL_HULLS] = {LIST_HULLS, BODY + BOX + KEYS + SPOTS},
    [KERNEL_PREPARE] = {LIST_TOUCHING, PAIR + 2 * (SPOTS + MOVER + 2 * OWED + CLAIMS) + CACHED},
    [KERNEL_JOINT_CARRY] = {OVER_JOINTS, JOINT + 2 * (MOVER + OWED)},
    [KERNEL_COLOUR] = {OVER_ROUNDS, ENDS + 2 * CLAIMS},
    [KERNEL_SORT] = {LIST_TOUCHING, 4 * sizeof(uint32_t)},
    [KERNEL_FIELD_ENGINES] = {LIST_HOVERING, MOVER + SENSES + 2 * OWED},
    [KERNEL_DRIVE] = {LIST_DRIVERS,
                      WHOLE_MOVER + 2 * VELOCITIES + INTENT + VEHICLE + 2 * WHEELS + 4 * GROUND},
    [KERNEL_WHEELS] = {LIST_RIDERS, WHOLE_MOVER + INTENT + VEHICLE + FOOTINGS +
                                        2 * (WHEELS + OWED) + 4 * GROUND},
    [KERNEL_PUSH] = {LIST_PUSHED, WHOLE_MOVER + 2 * VELOCITIES},
    [KERNEL_JOINT_SMALL] = {OVER_JOINTS, JOINT + 2 * (MOVER + VELOCITIES)},
    [KERNEL_CONTACTS] = {LIST_TOUCHING, PAIR + SPOTS + IMPULSES + 2 * (MOVER + 2 * VELOCITIES)},
    [KERNEL_ADVANCE] = {LIST_MOVERS, 2 * MOVER},
    [KERNEL_CACHE_STORE] = {LIST_TOUCHING, PAIR + SPOTS + CACHED},
    [KERNEL_FINISH] = {LIST_MOVERS, STANDING + MOVER + 2 * BODY},
    [KERNEL_STEP_NEAR] = {LIST_LONE_NEAR, LONE_CAR + KEYS},
    [KERNEL_STEP_CLEAR] = {LIST_LONE_CLEAR, LONE_CAR},
    [KERNEL_FIELD_DISTANT] = {LIST_GLIDE_FAR, 2 * (BODY + VEHICLE) + GROUND},
    [KERNEL_FIELD_GLIDE] = {LIST_GLIDE_NEAR, 2 * (BODY + VEHICLE) + SENSES},
    [KERNEL_PACK] = {OVER_BODIES, BODY + BOX + sizeof(Pose)},
};

// How often a kernel of the solve goes over its items in each substep.
static const uint32_t per_substep[KERNEL_COUNT] = {
    [KERNEL_JOINT_CARRY] = 1, [KERNEL_FIELD_ENGINES] = 1, [KERNEL_DRIVE] = 1,
    [KERNEL_WHEELS] = 1,      [KERNEL_PUSH] = 1,          [KERNEL_JOINT_SMALL] = 2,
    [KERNEL_CONTACTS] = 2,    [KERNEL_ADVANCE] = 1};

static uint32_t count_items(const Stage *stage, const Counters *counters, uint32_t list) {
  uint32_t count = 0;
  switch (list) {
  case OVER_BODIES:
    return stage->count;
  case OVER_NEIGHBOURS:
    return counters->pools[POOL_NEIGHBOURS].count;
  case OVER_JOINTS:
    return stage->sim->joint_places.end;
  case OVER_ROUNDS:
    for (size_t round = 0; round < COLOUR_ROUNDS; round++) {
      count += counters->rounds[round].count;
    }
    return count;
  default:
    return counters->lists[list].count;
  }
}

static Traffic traffic_of_copies(const Stage *stage, Pass pass) {
  double count = stage->count;
  if (pass == PASS_UPLOAD) {
    return (Traffic){stage->count, 2 * count * CELL,
                     stage->controls != NULL ? count * sizeof(PackedControls) : 0};
  }
  return pass == PASS_READBACK ? (Traffic){stage->count, 0, count * sizeof(Pose)} : (Traffic){0};
}

Traffic traffic_of(const Stage *stage, const Counters *counters, Pass pass, Kernel kernel) {
  if (kernel == KERNEL_COUNT) {
    return traffic_of_copies(stage, pass);
  }
  uint32_t items = rules[kernel].bytes > 0 ? count_items(stage, counters, rules[kernel].list) : 0;
  uint32_t runs = pass == PASS_SOLVE ? per_substep[kernel] * stage->sim->substeps : 0;
  return (Traffic){items, (double)items * rules[kernel].bytes * fmax(runs, 1), 0};
}
