// A square net of spheres that hangs from its static top row, after Box3D's joint grid. Each sphere
// has a ball joint halfway to each neighbour, so 10,000 spheres make one island of 19,701 joints.
// Box3D counts 19,800, since it also joins the static spheres to each other, which Jounce refuses.
// A count between two squares leaves the last row short.
#include "server/sim/joint.h"
#include "tests/bench/scenes/scene.h"

// The clearance, in metres, leaves a net that stretches room above the ground.
enum { CLEARANCE = 100 };
static const double radius = 0.4;

static uint32_t spheres_across(uint32_t count) { return (uint32_t)ceil(sqrt(count)); }

static uint32_t joint_count(uint32_t count) {
  uint32_t across = spheres_across(count);
  uint32_t rows = (count + across - 1) / across;
  // Each moving sphere is joined to the one above it, and all but the first of a row to the left.
  return (count - across) + (count - across - (rows - 1));
}

static void size(uint32_t count, SimConfig *config) {
  config->max_bodies = count;
  config->max_joints = joint_count(count) + 1;
  config->terrain_mib = 1;
}

static bool build(BenchSim *bench, Status *status) {
  BodyDef sphere = {
      .properties = body_properties_of_shape(
          (ShapeDef){.shape_type = SHAPE_SPHERE, .extent = {radius, radius, radius}}, 1)};
  uint32_t across = spheres_across(bench->count);
  bool ok = bench_create_world(bench, 2, bench_flat_height, status) &&
            joint_check_room(bench->sim, bench->world, joint_count(bench->count), status);
  for (uint32_t i = 0; ok && i < bench->count; i++) {
    uint32_t row = i / across;
    uint32_t column = i % across;
    Point center = {column, CLEARANCE + across - row, 0};
    Motion motion = {.position = center, .orientation.w = 1};
    sphere.properties.body_type = row == 0 ? BODY_STATIC : BODY_DYNAMIC;
    ok = body_spawn(bench->sim, bench->world, &sphere, &motion, &bench->ids[i], status);
    if (ok && row > 0) {
      bench_add_joint(bench,
                      (BenchJoint){{i, i - across}, .anchor = {center.x, center.y + 0.5, 0}});
    }
    if (ok && row > 0 && column > 0) {
      bench_add_joint(bench, (BenchJoint){{i, i - 1}, .anchor = {center.x - 0.5, center.y, 0}});
    }
  }
  return ok;
}

const BenchScene scene_net = {"net", 120, size, build, .error = ERROR_STRETCH};
