// Makes the Level of a body in the store.
#include "shaders/physics/levels/level.h"

Level level_around(uint slot, Position origin) {
  return level_seen_from(bodies[slot].position, bodies[slot].orientation, body_properties[slot].sdf,
                         origin);
}
