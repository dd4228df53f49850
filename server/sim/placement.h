// Where on a world's terrain a body can be put.
#ifndef JOUNCE_SIM_PLACEMENT_H
#define JOUNCE_SIM_PLACEMENT_H

#include "sim/body.h"

// Tilts `motion` to the slope and sets its height, so that the vehicle stands on its springs or its
// cushion.
bool placement_stand(const World *world, const VehicleModel *model, Motion *motion, Status *status);

// Sets the height of `motion`, so that a prop's box just touches the terrain.
bool placement_rest(const World *world, const Solid *solid, Motion *motion, Status *status);

// How far a point is under the terrain. Negative above it, or off it.
double placement_depth(const World *world, Point point);
// On the middle of the terrain, or else the origin.
Point placement_middle(const World *world);

// Refuses a place outside the bounds, and a hull that spans more cells than a tick can search.
// `field` names what gave the hull.
bool placement_check(const World *world, const Solid *solid, const char *field, Point position,
                     Status *status);

#endif
