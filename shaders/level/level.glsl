// Makes the Level of a body in the store.
#include "shaders/level/level.h"

Level level_around(uint slot, Position origin) {
  return level_seen_from(bodies[slot].position, bodies[slot].orientation, solids[slot].grid, origin);
}
