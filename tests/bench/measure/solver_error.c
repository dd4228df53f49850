#include "tests/bench/measure/solver_error.h"

#include <stdlib.h>

static const double cube_edge = 1;

BenchPose *solver_error_read_poses(const BenchSim *bench, Status *status) {
  BenchPose *poses = memory_zeroed(bench->count, sizeof *poses);
  for (uint32_t first = 0; first < bench->count; first += SIM_MAX_READBACKS) {
    uint32_t count = (uint32_t)min_int((int32_t)(bench->count - first), SIM_MAX_READBACKS);
    const BodyReadback *readbacks =
        body_read_back(bench->sim, bench->world, bench->ids + first, count, status);
    if (readbacks == NULL) {
      free(poses);
      return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
      const BodyState *body = &readbacks[i].state.body;
      poses[first + i] = (BenchPose){point_of_position(body->position), body->orientation};
    }
  }
  return poses;
}

// Where one side's anchor of a joint has been carried to.
static Point moved_anchor(const BenchJoint *joint, int side, const BenchPose *start,
                          const BenchPose *end) {
  uint32_t body = joint->bodies[side];
  if (body == BENCH_NO_BODY) {
    return joint->anchor;
  }
  Quat turn = quat_multiply(end[body].orientation, quat_inverse(start[body].orientation));
  Point arm = point_rotate(turn, point_sub(joint->anchor, start[body].center));
  return point_add_scaled(end[body].center, arm, 1);
}

SolverError solver_error_measure(ErrorKind kind, const BenchSim *bench, const BenchPose *start,
                                 const BenchPose *end) {
  SolverError error = {.kind = kind};
  for (uint32_t i = 0; kind == ERROR_SAG && i < bench->count; i++) {
    Point moved = point_sub(end[i].center, start[i].center);
    error.metres = fmax(error.metres, -moved.y);
    error.fallen += hypot(moved.x, moved.z) > cube_edge / 2 || -moved.y > cube_edge;
  }
  for (size_t i = 0; kind == ERROR_STRETCH && i < bench->joints.count; i++) {
    const BenchJoint *joint = &bench->joints.items[i];
    Point gap = point_sub(moved_anchor(joint, 0, start, end), moved_anchor(joint, 1, start, end));
    error.metres = fmax(error.metres, point_length(gap));
  }
  return error;
}

static const char *name_of(ErrorKind kind) { return kind == ERROR_SAG ? "sag" : "stretch"; }

void solver_error_end_line(const SolverError *error) {
  if (error->kind != ERROR_NONE) {
    printf(", %s %.2f mm", name_of(error->kind), error->metres * 1000);
  }
  if (error->fallen > 0) {
    printf(", %u cubes have fallen", error->fallen);
  }
  putchar('\n');
}

void solver_error_print_json(const SolverError *error, const char *prefix) {
  if (error->kind != ERROR_NONE) {
    printf(", \"%s%s_mm\": %.3f", prefix, name_of(error->kind), error->metres * 1000);
  }
  if (error->kind == ERROR_SAG) {
    printf(", \"%sfallen\": %u", prefix, error->fallen);
  }
}
