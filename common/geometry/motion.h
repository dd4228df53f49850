// A pose with its velocities, and its extrapolation at constant velocity.
#ifndef JOUNCE_COMMON_GEOMETRY_MOTION_H
#define JOUNCE_COMMON_GEOMETRY_MOTION_H

#include "common/geometry/point.h"

// Metres. An extrapolated position is clamped to this, which is out of every world's reach.
#define MAX_EXTRAPOLATED_COORDINATE (100 * MAX_COORDINATE)

// A body as clients see it: the position of the model's origin, and the velocity of its centre of
// mass.
typedef struct Motion {
  Point position;
  Quat orientation;
  Vec3 velocity;
  Vec3 angular_velocity;
} Motion;

bool motion_is_moving(const Motion *motion);
// The velocities stay constant, and the rotation is about `position`. The angle grows without
// bound, so it is a double, which glm_quatv cannot take.
Motion motion_extrapolate(Motion motion, double seconds);

#endif
