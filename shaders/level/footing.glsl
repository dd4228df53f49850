// Lowers the footing of one wheel or hover engine by where it meets a level.
#include "shaders/collide/footing.glsl"
#include "shaders/level/footing.h"

void cast_ray(uint slot, uint other, Level level, uint number) {
  Body body = bodies[slot];
  uint64_t key = footing_on_level(level, standings[other].index, footing_ray(slot, number),
                                  matrix_of(body.orientation),
                                  footing_lead(body.velocity, bodies[other].velocity));
  if (key != FOOTING_NONE) {
    atomicMin(dealings[slot].footings[number], key);
    if (solids[slot].role == ROLE_WHEELED) {
      join_solver(slot);
    }
  }
}
