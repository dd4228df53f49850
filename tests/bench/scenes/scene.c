// What the scenes share.
#include "tests/bench/scenes/scene.h"
#include "server/sim/joint.h"
#include "server/sim/tick/tick.h"

static Heightmap ground_layout(uint32_t side) {
  Heightmap shape = {.columns = side, .rows = side, .cell_size = 1};
  for (size_t i = 0; i < MATERIAL_COUNT; i++) {
    shape.frictions[i] = 1;
  }
  return shape;
}

uint32_t bench_terrain_mib(uint32_t side) {
  Heightmap shape = ground_layout(side);
  return (heightmap_pool_words(&shape) >> 18U) + 1;
}

double bench_flat_height(double x, double z) { return 0 * x * z; }

double bench_rolling_height(double x, double z) {
  return 6 * sin(x / 37) * cos(z / 43) + 1.5 * sin(x / 7.3) * sin(z / 9.1);
}

Collider *bench_load_shape(BenchSim *bench, const CookDesc *desc, Status *status) {
  CookedMesh *shape = shape_cooker_cook_now(&bench->cooker, desc, status);
  if (shape == NULL) {
    return NULL;
  }
  Collider *collider = collider_acquire(bench->sim, shape, status);
  shape_cooker_release(shape);
  Progress progress = collider != NULL ? PROGRESS_AGAIN : PROGRESS_FAILED;
  while (progress == PROGRESS_AGAIN) {
    progress = collider_upload(bench->sim, collider, status);
  }
  if (progress == PROGRESS_FAILED) {
    collider_release(bench->sim, collider);
    return NULL;
  }
  return collider;
}

bool bench_create_world(BenchSim *bench, uint32_t side, double (*height)(double x, double z),
                        Status *status) {
  if (!heightmap_check_size(side, side, status)) {
    return status_fail(status, STATUS_TOO_LARGE, "",
                       "so many bodies need over %d m of ground a side", HEIGHTMAP_MAX_SIDE);
  }
  Bytes samples = {0};
  Bytes no_materials = {0};
  float *sample = (float *)bytes_extend(&samples, sizeof *sample * side * side);
  for (uint32_t z = 0; z < side; z++) {
    for (uint32_t x = 0; x < side; x++) {
      *sample++ = (float)height(x, z);
    }
  }
  Heightmap shape = ground_layout(side);
  TerrainBuild build;
  terrain_build_init(&build, &shape, &samples, &no_materials);
  if (terrain_build_finish(bench->sim, &build, status)) {
    WorldDef def = world_def_defaults("bench", build.terrain, (Point){0});
    def.sleeps = false;
    def.detail_distance = bench->detail_distance;
    bench->world = world_create(bench->sim, &def, status);
  }
  terrain_build_deinit(bench->sim, &build);
  bytes_free(&samples);
  return bench->world != NULL;
}

void bench_add_joint(BenchSim *bench, BenchJoint joint) {
  JointDef def = {.command = {.flags = JOINT_COMMAND_HAS_ANCHOR,
                              .settings = {JOINT_BALL, .break_force = JOINT_UNLIMITED,
                                           .break_torque = JOINT_UNLIMITED},
                              .anchors = {position_of_point(joint.anchor)},
                              .axis = v3(0, 0, 1)},
                  .bodies = {bench->ids[joint.bodies[0]],
                             joint.bodies[1] != BENCH_NO_BODY ? bench->ids[joint.bodies[1]] : 0}};
  joint_add(bench->sim, bench->world, &def);
  array_push(&bench->joints, joint);
}

void bench_compute_controls(const BenchScene *scene, BenchSim *bench) {
  if (scene->compute_controls != NULL) {
    scene->compute_controls(bench, (double)bench->world->tick / bench->sim->config.tick_rate);
  }
}

bool bench_tick(const BenchScene *scene, BenchSim *bench, bool wants_frame, Frame **frame,
                Status *status) {
  for (uint32_t index = 0; index < bench->world_count; index++) {
    World *world = bench->sim->worlds[index];
    size_t first = (size_t)index * scene->bodies_per_world;
    if (bench->controls != NULL) {
      body_set_many_controls(bench->sim, world, bench->ids + first, bench->controls + first,
                             scene->bodies_per_world > 0 ? scene->driven_per_world : bench->count);
    }
    world->due = true;
    world->wanted = wants_frame;
  }
  return sim_tick(bench->sim, frame, status);
}
