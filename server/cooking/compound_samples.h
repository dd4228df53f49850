// Chooses the points of a compound at which solid fields are sampled.
#ifndef JOUNCE_SERVER_COOKING_COMPOUND_SAMPLES_H
#define JOUNCE_SERVER_COOKING_COMPOUND_SAMPLES_H

#include "shaders/physics/collision/placed_shape.h"

// Takes, from the children's own samples, the outermost in many directions and then those that are
// farthest from the rest. `chosen` has room for COOKED_MAX_SAMPLES. Returns how many there are.
uint32_t compound_samples_choose(const PlacedShape *children, uint32_t count,
                                 CompoundSample *chosen);

#endif
