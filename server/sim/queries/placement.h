// Where on a world's terrain a body can be put.
#ifndef JOUNCE_SERVER_SIM_QUERIES_PLACEMENT_H
#define JOUNCE_SERVER_SIM_QUERIES_PLACEMENT_H

#include "server/sim/body.h"

// Tilts `motion` to the slope and sets its height, so that the vehicle stands on its springs or its
// cushion.
bool placement_stand_vehicle(const World *world, const VehicleModel *model, Motion *motion,
                             Status *status);

// Sets the height of `motion`, so that a prop's box just touches the terrain.
bool placement_rest_prop(const World *world, const BodyProperties *properties, Motion *motion,
                         Status *status);

// How far a point is under the terrain. Negative if it is above the terrain or off it.
double placement_depth(const World *world, Point point);
// The middle of the terrain's surface, or the origin if there is no terrain.
Point placement_middle(const World *world);

// Refuses a position outside the bounds, and a hull that spans more terrain cells than a tick can
// search. `field` names the request field that gave the hull.
bool placement_check(const World *world, const BodyProperties *properties, const char *field,
                     Point position, Status *status);

#endif
