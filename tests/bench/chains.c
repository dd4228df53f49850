// Chains of twenty links on ball joints, which fall from level and swing.
#include "server/sim/joint.h"
#include "tests/bench/scene.h"

enum { LINKS = 20, PITCH = 22, ROW_CHAINS = 200, HEIGHT = 12 };
static const double link_length = 0.5;

static void size(uint32_t count, SimConfig *config) {
  config->max_bodies = config->max_joints = count;
  config->terrain_mib = 1;
}

static bool build(Stage *stage, Status *status) {
  BodyDef link = {
      .properties = body_properties_of_shape(
          (ShapeDef){.shape_type = SHAPE_BOX, .extent = {link_length / 2, 0.05, 0.05}}, 1)};
  bool ok = stage_create_world(stage, 2, stage_flat, status) &&
            joint_check_room(stage->sim, stage->world, stage->count, status);
  for (uint32_t i = 0; ok && i < stage->count; i++) {
    uint32_t row = i / LINKS / ROW_CHAINS;
    Point start = {PITCH * row + i % LINKS * link_length, HEIGHT, i / LINKS % ROW_CHAINS};
    Motion motion = {.position = {start.x + link_length / 2, start.y, start.z}, .orientation.w = 1};
    ok = body_spawn(stage->sim, stage->world, &link, &motion, &stage->ids[i], status);
    JointDef joint = {.command = {.flags = JOINT_COMMAND_HAS_ANCHOR,
                                  .settings = {JOINT_BALL, .break_force = JOINT_UNLIMITED,
                                               .break_torque = JOINT_UNLIMITED},
                                  .anchors = {position_of_point(start)},
                                  .axis = v3(0, 0, 1)},
                      .bodies = {stage->ids[i], i % LINKS > 0 ? stage->ids[i - 1] : 0}};
    if (ok) {
      joint_add(stage->sim, stage->world, &joint);
    }
  }
  return ok;
}

const Scene scene_chains = {"chains", 60, size, build, .think = NULL};
