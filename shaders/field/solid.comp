#version 460
// Reads the solid fields, and one of the lists of solid_cull.comp. Writes where they touch each
// prop or wheeled vehicle, or where its wheels stand on them. An invocation handles one point of a
// body, or one cast of a wheel. The list of wheels is dispatched first.
#include "shaders/store.glsl"

#include "shaders/collide/swept.glsl"
#include "shaders/field/world.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/distance.glsl"
#include "shaders/collide/footing.glsl"
#include "shaders/field/footing.h"
#include "shaders/field/solid.h"
#include "shaders/field/solid_lists.glsl"

layout(local_size_x = SOLID_GROUP) in;

#include "shaders/field/solid_points.glsl"
#include "shaders/field/solid_wheels.glsl"

void main() {
  uint list = parameters.first;
  uint count = counters.solid_lists[list].count;
  if (list == SOLID_LIST_WHEELS) {
    cast_listed_wheels(count);
    return;
  }
  uint lanes = solid_list_lanes(list);
  uint group = gl_WorkGroupID.y * MAX_GROUPS + gl_WorkGroupID.x;
  uint at = group * (SOLID_GROUP / lanes) + gl_LocalInvocationID.x / lanes;
  uint slot = SOLID_LIST_ITEM(list, min(at, count - 1));
  touch_fields(slot, at < count, lanes);

  uint wheel = gl_LocalInvocationID.x % lanes;
  if (at < count && solids[slot].role == ROLE_WHEELED &&
      wheel < models[tags[slot].model].wheel_count) {
    finish_footing(slot, wheel);
  }
}
