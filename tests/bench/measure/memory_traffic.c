#include "tests/bench/measure/memory_traffic.h"

#include <stddef.h>

// Counts of items that are not among the lists of Counters.
enum { OVER_BODIES = LIST_COUNT, OVER_NEIGHBOURS, OVER_JOINTS, OVER_ROUNDS };

// Sizes of the parts of records that kernels use. Models, worlds and shapes are shared by many
// items and stay in the cache. A car has four wheels, and a touching pair one full manifold.
enum {
  BODY = sizeof(BodyState),
  BOX = sizeof(Box),
  AABB = sizeof(SweptAabb),
  CELL = sizeof(GridCell),
  TICK_STATE = sizeof(BodyTickState) - sizeof(SleepState),
  MASS = offsetof(BodyProperties, friction) - offsetof(BodyProperties, mass),
  VEHICLE = sizeof(WheeledState),
  WHEELS = 4 * sizeof(Wheel),
  WHEEL_CONTACTS = 4 * sizeof(uint64_t),
  GROUND = 4 * sizeof(float), // one cell's corners
  KEYS = HULL_QUARTERS * sizeof(uint64_t),
  SOLVER_STATE = offsetof(SolverBody, linear_damping),
  SOLVER_BODY = sizeof(SolverBody),
  VELOCITIES = 2 * sizeof(Vec3),
  ACTUATION = sizeof(Actuation),
  ACCUMULATOR = sizeof(ImpulseAccumulator),
  COLOURING = sizeof(ColouringBody),
  PAIR_BODIES = offsetof(ContactPair, pressed),
  PAIR = offsetof(ContactPair, impact),
  MANIFOLD = sizeof(Manifold),
  IMPULSES = MANIFOLD_POINTS * sizeof(PointImpulse),
  CACHED = sizeof(CacheEntry),
  SAMPLES = sizeof(HoverSamples),
  JOINT = sizeof(Joint),
  PAIR_SHAPES = PAIR_BODIES + 2 * (BODY + BOX),
  LONE_CAR = 2 * (BODY + VEHICLE + WHEELS) + 4 * GROUND,
};

static const struct {
  uint32_t list;
  uint32_t bytes; // for each item
} rules[KERNEL_COUNT] = {
    [KERNEL_UPDATE_AABBS] = {OVER_BODIES,
                             BODY + 2 * BOX + AABB + 2 * CELL + TICK_STATE + 4 * GROUND},
    [KERNEL_LINK_JOINTS] = {OVER_JOINTS, JOINT},
    [KERNEL_FIND_PAIRS] = {OVER_BODIES, BODY + BOX + AABB + CELL + 2 * TICK_STATE},
    [KERNEL_SLEEP_TIMERS] = {OVER_BODIES, BODY + BOX + TICK_STATE + 2 * sizeof(SleepState)},
    [KERNEL_ALLOCATE_TERRAIN_PAIRS] = {OVER_BODIES, 2 * TICK_STATE},
    [KERNEL_ALLOCATE_PAIRS] = {OVER_NEIGHBOURS,
                               (int)sizeof(uint32_t[NEIGHBOUR_WORDS]) + 2 * BOX + PAIR_BODIES},
    [KERNEL_GATHER] = {LIST_HULLS, BODY + BOX + 2 * KEYS + 8 * GROUND},
    [KERNEL_COLLIDE_SDF] = {LIST_PROBED, PAIR_SHAPES + MANIFOLD},
    [KERNEL_COLLIDE_TERRAIN] = {LIST_TERRAIN_PROBED,
                                PAIR_BODIES + BODY + BOX + MANIFOLD + 4 * GROUND},
    [KERNEL_LEVEL_MIDPHASE] = {LIST_LEVELS, PAIR_SHAPES + WHEEL_CONTACTS},
    [KERNEL_COLLIDE_CAPSULES] = {LIST_PAIRS, PAIR_SHAPES + MANIFOLD},
    [KERNEL_COLLIDE_ROUND_LEVEL] = {LIST_LEVELS, PAIR_SHAPES + MANIFOLD},
    [KERNEL_COLLIDE_LEVEL] = {LIST_LEVELS_NEAR, PAIR_SHAPES + MANIFOLD},
    [KERNEL_CAST_WHEELS_TERRAIN] = {LIST_ROUGH, BODY + 4 * GROUND},
    [KERNEL_CAST_WHEELS_BODIES] = {LIST_WHEEL_PAIRS, PAIR_SHAPES},
    [KERNEL_HOVER_AVOIDANCE] = {LIST_PAIRS, PAIR_SHAPES},
    [KERNEL_COLLIDE_PRIMITIVES] = {LIST_PAIRS, PAIR_SHAPES + MANIFOLD},
    [KERNEL_SAMPLE_FIELDS] = {LIST_SAMPLE_NEAR, BODY + SAMPLES + 5 * GROUND},
    [KERNEL_PREPARE_BODIES] = {LIST_SOLVER_BODIES, TICK_STATE + BODY + MASS + SOLVER_BODY +
                                                       2 * ACCUMULATOR + COLOURING},
    [KERNEL_FIELD_MANIFOLDS] = {LIST_CONTROLLED, BODY + SAMPLES},
    [KERNEL_BOX_TERRAIN_MANIFOLDS] = {LIST_HULLS, BODY + BOX + KEYS + MANIFOLD},
    [KERNEL_PREPARE_CONTACTS] = {LIST_TOUCHING,
                                 PAIR +
                                     2 * (MANIFOLD + SOLVER_STATE + 2 * ACCUMULATOR + COLOURING) +
                                     CACHED},
    [KERNEL_WARM_START_JOINTS] = {OVER_JOINTS, JOINT + 2 * (SOLVER_STATE + ACCUMULATOR)},
    [KERNEL_COLOUR_PAIRS] = {OVER_ROUNDS, PAIR_BODIES + 2 * COLOURING},
    [KERNEL_SORT_BY_COLOUR] = {LIST_TOUCHING, 4 * sizeof(uint32_t)},
    [KERNEL_APPLY_CONTROLLERS] = {LIST_CONTROLLED, SOLVER_STATE + SAMPLES + 2 * ACCUMULATOR},
    [KERNEL_TERRAIN_VEHICLES] = {LIST_TERRAIN_VEHICLES, SOLVER_BODY + 2 * VELOCITIES + ACTUATION +
                                                            VEHICLE + 2 * WHEELS + 4 * GROUND},
    [KERNEL_SUPPORTED_VEHICLES] = {LIST_SUPPORTED_VEHICLES,
                                   SOLVER_BODY + ACTUATION + VEHICLE + WHEEL_CONTACTS +
                                       2 * (WHEELS + ACCUMULATOR) + 4 * GROUND},
    [KERNEL_INTEGRATE_VELOCITIES] = {LIST_INTEGRATED, SOLVER_BODY + 2 * VELOCITIES},
    [KERNEL_SWEEP_SKELETONS] = {OVER_JOINTS, JOINT + 2 * (SOLVER_STATE + VELOCITIES)},
    [KERNEL_SOLVE_JOINT_ISLANDS] = {OVER_JOINTS, JOINT + 2 * (SOLVER_STATE + VELOCITIES)},
    [KERNEL_SOLVE_SMALL_ISLANDS] = {OVER_JOINTS, JOINT + 2 * (SOLVER_STATE + VELOCITIES)},
    [KERNEL_SOLVE_CONTACTS] = {LIST_TOUCHING,
                               PAIR + MANIFOLD + IMPULSES + 2 * (SOLVER_STATE + 2 * VELOCITIES)},
    [KERNEL_INTEGRATE_POSITIONS] = {LIST_SOLVER_BODIES, 2 * SOLVER_STATE},
    [KERNEL_CACHE_STORE] = {LIST_TOUCHING, PAIR + MANIFOLD + CACHED},
    [KERNEL_FINALIZE_BODIES] = {LIST_SOLVER_BODIES, TICK_STATE + SOLVER_STATE + 2 * BODY},
    [KERNEL_LONE_VEHICLE_NEAR] = {LIST_LONE_NEAR, LONE_CAR + KEYS},
    [KERNEL_LONE_VEHICLE_CLEAR] = {LIST_LONE_CLEAR, LONE_CAR},
    [KERNEL_LONE_HOVER_FAR] = {LIST_LONE_HOVER_FAR, 2 * (BODY + sizeof(HoverState)) + GROUND},
    [KERNEL_LONE_HOVER_NEAR] = {LIST_LONE_HOVER_NEAR, 2 * (BODY + sizeof(HoverState)) + SAMPLES},
    [KERNEL_PACK_BODIES] = {OVER_BODIES, BODY + BOX + sizeof(PackedBody)},
};

// How often a kernel of the solve goes over its items in each substep.
static const uint32_t per_substep[KERNEL_COUNT] = {
    [KERNEL_WARM_START_JOINTS] = 1,    [KERNEL_APPLY_CONTROLLERS] = 1,
    [KERNEL_TERRAIN_VEHICLES] = 1,     [KERNEL_SUPPORTED_VEHICLES] = 1,
    [KERNEL_INTEGRATE_VELOCITIES] = 1, [KERNEL_SOLVE_JOINT_ISLANDS] = 2,
    [KERNEL_SOLVE_SMALL_ISLANDS] = 2,  [KERNEL_SWEEP_SKELETONS] = 2,
    [KERNEL_SOLVE_CONTACTS] = 2,       [KERNEL_INTEGRATE_POSITIONS] = 1};

static uint32_t count_items(const BenchSim *bench, const Counters *counters, uint32_t list) {
  uint32_t count = 0;
  switch (list) {
  case OVER_BODIES:
    return bench->count;
  case OVER_NEIGHBOURS:
    return counters->pools[POOL_NEIGHBOURS].count;
  case OVER_JOINTS:
    return bench->sim->joint_indices.end;
  case OVER_ROUNDS:
    for (size_t round = 0; round < COLOUR_ROUNDS; round++) {
      count += counters->rounds[round].count;
    }
    return count;
  default:
    return counters->lists[list].count;
  }
}

static MemoryTraffic traffic_of_copies(const BenchSim *bench, Pass pass) {
  double count = bench->count;
  if (pass == PASS_UPLOAD) {
    return (MemoryTraffic){bench->count, 2 * count * CELL,
                           bench->controls != NULL ? count * sizeof(uint32_t[WHEELED_CONTROL_WORDS])
                                                   : 0};
  }
  return pass == PASS_READBACK ? (MemoryTraffic){bench->count, 0, count * sizeof(PackedBody)}
                               : (MemoryTraffic){0};
}

MemoryTraffic memory_traffic_of(const BenchSim *bench, const Counters *counters, Pass pass,
                                Kernel kernel) {
  if (kernel == KERNEL_COUNT) {
    return traffic_of_copies(bench, pass);
  }
  uint32_t items = rules[kernel].bytes > 0 ? count_items(bench, counters, rules[kernel].list) : 0;
  uint32_t runs = pass == PASS_SOLVE ? per_substep[kernel] * bench->sim->substeps : 0;
  return (MemoryTraffic){items, (double)items * rules[kernel].bytes * fmax(runs, 1), 0};
}
