// Error smoothing: the decaying offset that past corrections leave. It is added only to the drawn
// pose, so the prediction itself takes each correction at once.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_SMOOTHING_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_SMOOTHING_H

#include "common/geometry/motion.h"

typedef struct Smoothing {
  float seconds; // the time in which the offset decays to 1/e
  Point offset;
  Quat rotation;
} Smoothing;

void smoothing_clear(Smoothing *smoothing);
// Call it when the prediction for the drawn time has changed. Keeps the drawn pose where it was,
// unless that is too far from the new one.
void smoothing_absorb(Smoothing *smoothing, const Motion *before, const Motion *after);
void smoothing_fade(Smoothing *smoothing, double seconds);
Motion smoothing_apply(const Smoothing *smoothing, Motion motion);

// Both take the shorter way round.
float rotation_angle(Quat rotation);
// A slerp from no rotation, for a fraction of 0 or more. It does not use glm_quat_slerp, which
// works from a dot product, and so in single precision takes any turn of less than about half a
// milliradian for none.
Quat rotation_fraction(Quat rotation, float fraction);

#endif
