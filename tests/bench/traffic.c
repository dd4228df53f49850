#include "tests/bench/traffic.h"

#include <stddef.h>

// What is not a list of the counters.
enum { OVER_BODIES = LIST_COUNT, OVER_NEIGHBOURS, OVER_JOINTS, OVER_ROUNDS };

// Sizes of the parts of records that kernels use. Models, worlds and shapes are shared by many
// items and stay in the cache. A car has four wheels, and a touching pair one full manifold.
enum {
  BODY = sizeof(BodyState),
  BOX = sizeof(Box),
  BOUND = sizeof(SweptAabb),
  CELL = sizeof(GridCell),
  STANDING = sizeof(BodyTickState) - sizeof(SleepState),
  MASS = offsetof(BodyProperties, friction) - offsetof(BodyProperties, mass),
  VEHICLE = sizeof(Vehicle),
  WHEELS = 4 * sizeof(Wheel),
  FOOTINGS = 4 * sizeof(uint64_t),
  GROUND = 4 * sizeof(float), // one cell's corners
  KEYS = HULL_QUARTERS * sizeof(uint64_t),
  MOVER = offsetof(SolverBody, linear_damping),
  WHOLE_MOVER = sizeof(SolverBody),
  VELOCITIES = 2 * sizeof(Vec3),
  INTENT = sizeof(Actuation),
  OWED = sizeof(ImpulseAccumulator),
  CLAIMS = sizeof(ColouringBody),
  ENDS = offsetof(ContactPair, pressed),
  PAIR = offsetof(ContactPair, impact),
  SPOTS = sizeof(Manifold),
  IMPULSES = MANIFOLD_POINTS * sizeof(PointImpulse),
  CACHED = sizeof(CacheEntry),
  SENSES = offsetof(FieldSamples, points),
  JOINT = sizeof(Joint),
  FIGURES = ENDS + 2 * (BODY + BOX),
  LONE_CAR = 2 * (BODY + VEHICLE + WHEELS) + 4 * GROUND,
};

static const struct {
  uint32_t list;
  uint32_t bytes; // for each item
} rules[KERNEL_COUNT] = {
    [KERNEL_UPDATE_AABBS] = {OVER_BODIES,
                             BODY + 2 * BOX + BOUND + 2 * CELL + STANDING + 4 * GROUND},
    [KERNEL_LINK_JOINTS] = {OVER_JOINTS, JOINT},
    [KERNEL_FIND_PAIRS] = {OVER_BODIES, BODY + BOX + BOUND + CELL + 2 * STANDING},
    [KERNEL_SLEEP_TIMERS] = {OVER_BODIES, BODY + BOX + STANDING + 2 * sizeof(SleepState)},
    [KERNEL_ALLOCATE_TERRAIN_PAIRS] = {OVER_BODIES, 2 * STANDING},
    [KERNEL_ALLOCATE_PAIRS] = {OVER_NEIGHBOURS,
                               (int)sizeof(uint32_t[NEIGHBOUR_WORDS]) + 2 * BOX + ENDS},
    [KERNEL_GATHER] = {LIST_HULLS, BODY + BOX + 2 * KEYS + 8 * GROUND},
    [KERNEL_COLLIDE_SDF] = {LIST_PROBED, FIGURES + SPOTS},
    [KERNEL_COLLIDE_TERRAIN] = {LIST_TERRAIN_PROBED, ENDS + BODY + BOX + SPOTS + 4 * GROUND},
    [KERNEL_LEVEL_MIDPHASE] = {LIST_LEVELS, FIGURES + FOOTINGS},
    [KERNEL_COLLIDE_LEVEL] = {LIST_LEVELS_NEAR, FIGURES + SPOTS},
    [KERNEL_CAST_WHEELS_TERRAIN] = {LIST_ROUGH, BODY + 4 * GROUND},
    [KERNEL_CAST_WHEELS_BODIES] = {LIST_WHEEL_PAIRS, FIGURES},
    [KERNEL_HOVER_AVOIDANCE] = {LIST_PAIRS, FIGURES},
    [KERNEL_COLLIDE_PRIMITIVES] = {LIST_PAIRS, FIGURES + SPOTS},
    [KERNEL_SAMPLE_FIELDS] = {LIST_SAMPLE_NEAR, BODY + SENSES + 5 * GROUND},
    [KERNEL_PREPARE_BODIES] = {LIST_SOLVER_BODIES,
                               STANDING + BODY + MASS + WHOLE_MOVER + 2 * OWED + CLAIMS},
    [KERNEL_FIELD_MANIFOLDS] = {LIST_SOLVER_HOVER, BODY + SENSES},
    [KERNEL_BOX_TERRAIN_MANIFOLDS] = {LIST_HULLS, BODY + BOX + KEYS + SPOTS},
    [KERNEL_PREPARE_CONTACTS] = {LIST_TOUCHING,
                                 PAIR + 2 * (SPOTS + MOVER + 2 * OWED + CLAIMS) + CACHED},
    [KERNEL_WARM_START_JOINTS] = {OVER_JOINTS, JOINT + 2 * (MOVER + OWED)},
    [KERNEL_COLOUR_PAIRS] = {OVER_ROUNDS, ENDS + 2 * CLAIMS},
    [KERNEL_SORT_BY_COLOUR] = {LIST_TOUCHING, 4 * sizeof(uint32_t)},
    [KERNEL_HOVER_ENGINES] = {LIST_SOLVER_HOVER, MOVER + SENSES + 2 * OWED},
    [KERNEL_TERRAIN_VEHICLES] = {LIST_TERRAIN_VEHICLES, WHOLE_MOVER + 2 * VELOCITIES + INTENT +
                                                            VEHICLE + 2 * WHEELS + 4 * GROUND},
    [KERNEL_SUPPORTED_VEHICLES] = {LIST_SUPPORTED_VEHICLES, WHOLE_MOVER + INTENT + VEHICLE +
                                                                FOOTINGS + 2 * (WHEELS + OWED) +
                                                                4 * GROUND},
    [KERNEL_INTEGRATE_VELOCITIES] = {LIST_INTEGRATED, WHOLE_MOVER + 2 * VELOCITIES},
    [KERNEL_SOLVE_JOINTS_SMALL] = {OVER_JOINTS, JOINT + 2 * (MOVER + VELOCITIES)},
    [KERNEL_SOLVE_CONTACTS] = {LIST_TOUCHING,
                               PAIR + SPOTS + IMPULSES + 2 * (MOVER + 2 * VELOCITIES)},
    [KERNEL_INTEGRATE_POSITIONS] = {LIST_SOLVER_BODIES, 2 * MOVER},
    [KERNEL_CACHE_STORE] = {LIST_TOUCHING, PAIR + SPOTS + CACHED},
    [KERNEL_FINALIZE_BODIES] = {LIST_SOLVER_BODIES, STANDING + MOVER + 2 * BODY},
    [KERNEL_LONE_VEHICLE_NEAR] = {LIST_LONE_NEAR, LONE_CAR + KEYS},
    [KERNEL_LONE_VEHICLE_CLEAR] = {LIST_LONE_CLEAR, LONE_CAR},
    [KERNEL_LONE_HOVER_FAR] = {LIST_LONE_HOVER_FAR, 2 * (BODY + VEHICLE) + GROUND},
    [KERNEL_LONE_HOVER_NEAR] = {LIST_LONE_HOVER_NEAR, 2 * (BODY + VEHICLE) + SENSES},
    [KERNEL_PACK_BODIES] = {OVER_BODIES, BODY + BOX + sizeof(PackedBody)},
};

// How often a kernel of the solve goes over its items in each substep.
static const uint32_t per_substep[KERNEL_COUNT] = {
    [KERNEL_WARM_START_JOINTS] = 1,    [KERNEL_HOVER_ENGINES] = 1,
    [KERNEL_TERRAIN_VEHICLES] = 1,     [KERNEL_SUPPORTED_VEHICLES] = 1,
    [KERNEL_INTEGRATE_VELOCITIES] = 1, [KERNEL_SOLVE_JOINTS_SMALL] = 2,
    [KERNEL_SOLVE_CONTACTS] = 2,       [KERNEL_INTEGRATE_POSITIONS] = 1};

static uint32_t count_items(const Stage *stage, const Counters *counters, uint32_t list) {
  uint32_t count = 0;
  switch (list) {
  case OVER_BODIES:
    return stage->count;
  case OVER_NEIGHBOURS:
    return counters->pools[POOL_NEIGHBOURS].count;
  case OVER_JOINTS:
    return stage->sim->joint_indices.end;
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
  return pass == PASS_READBACK ? (Traffic){stage->count, 0, count * sizeof(PackedBody)}
                               : (Traffic){0};
}

Traffic traffic_of(const Stage *stage, const Counters *counters, Pass pass, Kernel kernel) {
  if (kernel == KERNEL_COUNT) {
    return traffic_of_copies(stage, pass);
  }
  uint32_t items = rules[kernel].bytes > 0 ? count_items(stage, counters, rules[kernel].list) : 0;
  uint32_t runs = pass == PASS_SOLVE ? per_substep[kernel] * stage->sim->substeps : 0;
  return (Traffic){items, (double)items * rules[kernel].bytes * fmax(runs, 1), 0};
}
