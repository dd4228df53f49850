// A contact point between two bodies, a and b, as the narrow phase finds it before manifold
// reduction.
#ifndef JOUNCE_SHADERS_COLLIDE_FINDING_H
#define JOUNCE_SHADERS_COLLIDE_FINDING_H

#include "shaders/prelude.h"

STRUCT(Finding) {
  bool valid;
  Vec3 point; // on a, in its pose at the start of the tick
  Vec3 normal; // from b to a
  float separation;
  float closest; // the least separation during the tick, if nothing stops the bodies
};

#endif
