// A mirrored body at any time: interpolated between two of its states, or extrapolated past the
// last. The math is in double precision, as the public structs are, and cglm has only floats.
#ifndef JOUNCE_CLIENTS_C_CORE_REPLICATION_INTERPOLATION_H
#define JOUNCE_CLIENTS_C_CORE_REPLICATION_INTERPOLATION_H

#include "clients/c/core/replication/mirror.h"
#include "common/geometry/point.h"
#include "jounce.h"

// How long a body with no later state is extrapolated.
#define EXTRAPOLATION_SECONDS 0.5

typedef struct WheelPose {
  double compression; // as a fraction of the travel
  double slip;        // m/s of the rim, less the vehicle's own forward speed
} WheelPose;

typedef struct InterpolatedBody {
  JounceBody body;
  WheelPose wheels[MAX_WHEELS];
} InterpolatedBody;

void interpolate_latest(const WorldMirror *mirror, const MirrorBody *body,
                        InterpolatedBody *result);
// Before its first state a body stays at that state. A teleport is not interpolated.
void interpolate_at(const WorldMirror *mirror, const MirrorBody *body, double tick,
                    InterpolatedBody *result);

// Rotates `q` by a rotation vector in world axes, of any length.
JounceQuat quat_turn_by_vector(JounceQuat q, Point turn);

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
