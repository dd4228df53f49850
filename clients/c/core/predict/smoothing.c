#include "clients/c/core/predict/smoothing.h"

#include <cglm/quat.h>

// Metres. A car that glided back from further away would be seen to pass through things.
static const double max_offset = 5;

float rotation_angle(Quat rotation) {
  versor shorter = {rotation.v.x, rotation.v.y, rotation.v.z, fabsf(rotation.w)};
  return glm_quat_angle(shorter);
}

Quat rotation_fraction(Quat rotation, float fraction) {
  versor part;
  glm_quatv(part, copysignf(fraction * rotation_angle(rotation), rotation.w), rotation.v.raw);
  return quat_of(v3(part[0], part[1], part[2]), part[3]);
}

void smoothing_clear(Smoothing *smoothing) {
  *smoothing = (Smoothing){.seconds = smoothing->seconds, .rotation.w = 1};
}

void smoothing_absorb(Smoothing *smoothing, const Motion *before, const Motion *after) {
  Motion drawn = smoothing_apply(smoothing, *before);
  smoothing->offset = point_sub(drawn.position, after->position);
  smoothing->rotation =
      quat_unit(quat_multiply(drawn.orientation, quat_inverse(after->orientation)));
  if (!(smoothing->seconds > 0) || point_length(smoothing->offset) > max_offset) {
    smoothing_clear(smoothing);
  }
}

void smoothing_fade(Smoothing *smoothing, double seconds) {
  double kept = smoothing->seconds > 0 ? exp(-seconds / smoothing->seconds) : 0;
  smoothing->offset = point_scaled(smoothing->offset, kept);
  smoothing->rotation = rotation_fraction(smoothing->rotation, (float)kept);
}

Motion smoothing_apply(const Smoothing *smoothing, Motion motion) {
  motion.position = point_add_scaled(motion.position, smoothing->offset, 1);
  motion.orientation = quat_multiply(smoothing->rotation, motion.orientation);
  return motion;
}
