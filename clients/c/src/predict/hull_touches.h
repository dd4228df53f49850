// Contacts of a vehicle's hull with levels and fields. A mesh hull is treated as its bounding box.
#ifndef JOUNCE_PREDICT_HULL_TOUCHES_H
#define JOUNCE_PREDICT_HULL_TOUCHES_H

#include "predict/surroundings.h"
#include "predict/touches.h"
#include "shaders/field/hover.h"

// Tests the hull's corners against the levels' faces, and the levels' ridges against the hull's
// faces.
void hull_touch_levels(Touches *solver, Body body, const Surroundings *around);
// Adds a wheeled vehicle's contacts with solid fields.
void hull_touch_fields(Touches *solver, Body body, const Surroundings *around);
// Adds the contacts of a hover car's skids with the surfaces that its engines have sampled.
void hull_touch_skids(Touches *solver, const Felt *samples);

#endif
