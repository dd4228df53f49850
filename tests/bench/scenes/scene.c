// What the scenes share.
#include "tests/bench/scenes/scene.h"
#include "platform/clock.h"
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

bool bench_add_level(BenchSim *bench, uint32_t first, uint32_t cells, Status *status) {
  Bytes vertices = {0};
  Bytes triangles = {0};
  for (uint32_t z = 0; z <= cells; z++) {
    for (uint32_t x = 0; x <= cells; x++) {
      Vec3 vertex = vector_of_point(
          (Point){first + x, bench_rolling_height(first + x, first + z), first + z});
      uint32_t at = z * (cells + 1) + x;
      const uint32_t corners[] = {at, at + cells + 1, at + cells + 2, at, at + cells + 2, at + 1};
      bytes_append(&vertices, &vertex, sizeof vertex);
      bytes_append(&triangles, corners, x < cells && z < cells ? sizeof corners : 0);
    }
  }
  uint64_t start_ns = clock_now_ns();
  BodyDef def = {.collider = bench_load_shape(
                     bench, &(CookDesc){.mesh = mesh_of_bytes(&vertices, &triangles)}, status)};
  double seconds = (double)(clock_now_ns() - start_ns) / NS_PER_SECOND;
  bytes_free(&vertices);
  bytes_free(&triangles);
  bool ok = def.collider != NULL;
  if (ok) {
    printf("level   %u triangles loaded in %.2f s\n", 2 * cells * cells, seconds);
    def.properties = body_properties_of_shape(shape_def_of_mesh(def.collider->mesh), 1);
    def.properties.body_type = BODY_STATIC;
    def.properties.friction = 1;
    uint64_t id = 0;
    ok = body_spawn(bench->sim, bench->world, &def,
                    &(Motion){.position.y = bench->lift, .orientation.w = 1}, &id, status);
  }
  collider_release(bench->sim, def.collider);
  return ok;
}

void bench_add_joint(BenchSim *bench, BenchJoint joint) {
  JointDef def = joint_def_of_kind(JOINT_BALL);
  def.command.flags = JOINT_COMMAND_HAS_ANCHOR;
  def.command.anchors[0] = position_of_point(joint.anchor);
  def.bodies[0] = bench->ids[joint.bodies[0]];
  def.bodies[1] = joint.bodies[1] != BENCH_NO_BODY ? bench->ids[joint.bodies[1]] : 0;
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
