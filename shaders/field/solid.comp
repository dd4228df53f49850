#version 460
// Reads the solid fields, and one of the lists of solid_cull.comp. Writes where they touch each
// prop or wheeled vehicle. An invocation handles one point of a body.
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

// All casts of field/solid_wheels.comp have finished by now.
void finish_wheel_contact(uint slot, uint wheel) {
  Fields fields = fields_of(standings[slot].world);
  Candidates candidates = tread_candidates(fields, tread_of(slot, wheel), bodies[slot]);
  dealings[slot].footings[wheel] =
      footing_name_field(fields, candidates, dealings[slot].footings[wheel]);
}

void main() {
  uint list = parameters.first;
  uint count = counters.solid_lists[list].count;
  uint lanes = solid_list_lanes(list);
  uint group = gl_WorkGroupID.y * MAX_GROUPS + gl_WorkGroupID.x;
  uint at = group * (SOLID_GROUP / lanes) + gl_LocalInvocationID.x / lanes;
  uint slot = SOLID_LIST_ITEM(list, min(at, count - 1));
  touch_fields(slot, at < count, lanes);

  uint wheel = gl_LocalInvocationID.x % lanes;
  if (at < count && solids[slot].role == ROLE_WHEELED &&
      wheel < models[tags[slot].model].wheel_count) {
    finish_wheel_contact(slot, wheel);
  }
}
