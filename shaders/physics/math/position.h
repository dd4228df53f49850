// Arithmetic on positions, which are whole metres plus a small remainder.
#ifndef JOUNCE_SHADERS_PHYSICS_MATH_POSITION_H
#define JOUNCE_SHADERS_PHYSICS_MATH_POSITION_H

#include "shaders/physics/records/layout.h"

SHARED Position position_move(Position from, Vec3 by) {
  Vec3 offset = v3_add(from.offset, by);
  Vec3 whole = v3(floorf(offset.x + 0.5f), floorf(offset.y + 0.5f), floorf(offset.z + 0.5f));
  from.cell.x += TO_INT(whole.x);
  from.cell.y += TO_INT(whole.y);
  from.cell.z += TO_INT(whole.z);
  from.offset = v3_sub(offset, whole);
  return from;
}

SHARED Vec3 position_whole_metres(Position to, Position from) {
  return v3(TO_FLOAT(to.cell.x - from.cell.x), TO_FLOAT(to.cell.y - from.cell.y),
            TO_FLOAT(to.cell.z - from.cell.z));
}

SHARED Vec3 position_difference(Position to, Position from) {
  return v3_add(position_whole_metres(to, from), v3_sub(to.offset, from.offset));
}

// Where the model's own origin is, which is what clients see.
SHARED Position body_origin(BodyState body, Vec3 origin) {
  return position_move(body.position, quat_rotate(body.orientation, origin));
}

#endif
