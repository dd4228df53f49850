// A mirrored body at any time: interpolated between two of its states, or extrapolated past the
// last.
#ifndef JOUNCE_INTERPOLATION_H
#define JOUNCE_INTERPOLATION_H

#include "geometry/point.h"
#include "jounce.h"
#include "mirror.h"

// How long a body with no later state is extrapolated.
#define COAST_SECONDS 0.5

typedef struct WheelPose {
  double compression; // as a fraction of the travel
  double slip;        // m/s of the rim, less the vehicle's own forward speed
} WheelPose;

typedef struct Figure {
  JounceBody body;
  WheelPose wheels[MAX_WHEELS];
} Figure;

void interpolate_latest(const Mirror *mirror, const MirrorBody *body, Figure *result);
// Before its first state a body stays at that state. A teleport is not interpolated.
void interpolate_at(const Mirror *mirror, const MirrorBody *body, double tick, Figure *result);

// Rotates `q` by a rotation vector in world axes, of any length.
JounceQuat rotation_turn(JounceQuat q, Point turn);

static inline JounceVec3 public_point(Point point) {
  return (JounceVec3){point.x, point.y, point.z};
}

static inline Point point_of_public(JounceVec3 vector) {
  return (Point){vector.x, vector.y, vector.z};
}

// NULL gives the zero vector.
static inline JounceVec3 public_vector(const Pb(Vec3) * vector) {
  return vector != NULL ? (JounceVec3){vector->x, vector->y, vector->z} : (JounceVec3){0};
}

#endif
