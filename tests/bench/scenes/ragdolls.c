// Built-in ragdolls that fall 20 m onto a level in groups of three, after Box3D's rain. The timed
// ticks are the two seconds from their landing on.
#include "server/sim/ragdoll_model.h"
#include "tests/bench/scenes/scene.h"

enum { GROUP = 3, GROUP_PITCH = 6, MARGIN = 16, DROP = 20, LIFT = 50 };
static const double shoulder_pitch = 0.75;

static uint32_t groups_across(uint32_t count) {
  return (uint32_t)ceil(sqrt(count / (double)GROUP));
}

static uint32_t ground_side(uint32_t count) {
  return GROUP_PITCH * (groups_across(count) - 1) + 2 * MARGIN + 2;
}

static void size(uint32_t count, SimConfig *config) {
  uint32_t side = ground_side(count);
  config->max_bodies = count * RAGDOLL_MODEL_PARTS + 1;
  config->max_joints = count * (RAGDOLL_MODEL_PARTS - 1);
  config->terrain_mib = bench_terrain_mib(side);
  config->shape_mib = side * side / 2048 + 1;
}

// A group stands shoulder to shoulder, and each group leans another way.
static Motion start_of(uint32_t number, uint32_t count) {
  uint32_t group = number / GROUP;
  uint32_t row = group / groups_across(count);
  Point middle = {MARGIN + GROUP_PITCH * (group % groups_across(count)), 0,
                  MARGIN + GROUP_PITCH * row};
  middle.y = LIFT + DROP + bench_rolling_height(middle.x, middle.z);
  Quat lean = quat_unit(quat_of(
      v3(0.6f * sinf((float)group), sinf(2.3f * (float)group), 0.4f * cosf(1.7f * (float)group)),
      1));
  Point aside = point_rotate(lean, (Point){shoulder_pitch, 0, 0});
  return (Motion){.position = point_add_scaled(middle, aside, number % GROUP - 1.0),
                  .orientation = lean};
}

static void add_ragdoll(BenchSim *bench, const Ragdoll *ragdoll, uint32_t number) {
  uint32_t first = number * RAGDOLL_MODEL_PARTS;
  Motion start = start_of(number, bench->count / RAGDOLL_MODEL_PARTS);
  Motion motions[RAGDOLL_MODEL_PARTS];
  uint32_t joint_ids[RAGDOLL_MODEL_PARTS];
  ragdoll_place(ragdoll, &start, NULL, motions);
  ragdoll_spawn(bench->sim, bench->world, ragdoll, motions, bench->ids + first, joint_ids);
  for (uint32_t i = 1; i < RAGDOLL_MODEL_PARTS; i++) {
    const RagdollPart *part = &ragdoll->parts[i];
    Point anchor =
        point_add_scaled(start.position, point_rotate(start.orientation, part->anchor), 1);
    array_push(
        &bench->joints,
        (BenchJoint){{first + i, first + part->parent}, anchor, &part->joint, start.orientation});
  }
}

static bool build(BenchSim *bench, Status *status) {
  uint32_t count = bench->count / RAGDOLL_MODEL_PARTS;
  uint32_t side = ground_side(count);
  bench->lift = LIFT;
  bench->kept = memory_zeroed(RAGDOLL_MODEL_PARTS, sizeof(RagdollPart));
  Ragdoll ragdoll = ragdoll_model(1, RAGDOLL_MODEL_MASS, bench->kept);
  bool ok = bench_create_world(bench, side, bench_rolling_height, status) &&
            joint_check_room(bench->sim, bench->world, bench->count - count, status);
  for (uint32_t number = 0; ok && number < count; number++) {
    add_ragdoll(bench, &ragdoll, number);
  }
  return ok && bench_add_level(bench, 0, side - 1, status);
}

const BenchScene scene_ragdolls = {
    "ragdolls", 120, size, build, .error = ERROR_STRETCH, .bodies_per_item = RAGDOLL_MODEL_PARTS};
