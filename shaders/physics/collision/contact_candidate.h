// A contact point between two bodies, a and b, as the narrow phase finds it before manifold
// reduction.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_CONTACT_CANDIDATE_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_CONTACT_CANDIDATE_H

#include "shaders/physics/math/prelude.h"

STRUCT(ContactCandidate) {
  bool valid;
  Vec3 point;  // on a, in its pose at the start of the tick
  Vec3 normal; // from b to a
  float separation;
  float min_separation; // the least separation during the tick, if nothing stops the bodies
};

#endif
