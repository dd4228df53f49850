#include "common/geometry/motion.h"

bool motion_is_moving(const Motion *motion) {
  return v3_length(motion->velocity) > 0 || v3_length(motion->angular_velocity) > 0;
}

Motion motion_extrapolate(Motion motion, double seconds) {
  double angle = point_length(point_of_vector(motion.angular_velocity)) * seconds;
  Quat turn = quat_of(v3_scale(v3_unit(motion.angular_velocity), (float)sin(angle / 2)),
                      (float)cos(angle / 2));
  motion.orientation = quat_unit(quat_multiply(turn, motion.orientation));
  Point moved = point_add_scaled(motion.position, point_of_vector(motion.velocity), seconds);
  const double limit = MAX_EXTRAPOLATED_COORDINATE;
  motion.position =
      (Point){clamp_double(moved.x, -limit, limit), clamp_double(moved.y, -limit, limit),
              clamp_double(moved.z, -limit, limit)};
  return motion;
}
