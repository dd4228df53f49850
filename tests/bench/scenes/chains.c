// Chains of twenty links on ball joints, which fall from level and swing.
#include "server/sim/joint.h"
#include "tests/bench/scenes/scene.h"

enum { LINKS = 20, PITCH = 22, ROW_CHAINS = 200, HEIGHT = 12 };
static const double link_length = 0.5;

static void size(uint32_t count, SimConfig *config) {
  config->max_bodies = config->max_joints = count;
  config->terrain_mib = 1;
}

static bool build(BenchSim *bench, Status *status) {
  BodyDef link = {
      .properties = body_properties_of_shape(
          (ShapeDef){.shape_type = SHAPE_BOX, .extent = {link_length / 2, 0.05, 0.05}}, 1)};
  bool ok = bench_create_world(bench, 2, bench_flat_height, status) &&
            joint_check_room(bench->sim, bench->world, bench->count, status);
  for (uint32_t i = 0; ok && i < bench->count; i++) {
    uint32_t row = i / LINKS / ROW_CHAINS;
    Point start = {PITCH * row + i % LINKS * link_length, HEIGHT, i / LINKS % ROW_CHAINS};
    Motion motion = {.position = {start.x + link_length / 2, start.y, start.z}, .orientation.w = 1};
    ok = body_spawn(bench->sim, bench->world, &link, &motion, &bench->ids[i], status);
    if (ok) {
      bench_add_joint(bench,
                      (BenchJoint){{i, i % LINKS > 0 ? i - 1 : BENCH_NO_BODY}, .anchor = start});
    }
  }
  return ok;
}

const BenchScene scene_chains = {"chains", 60, size, build, .error = ERROR_STRETCH};
