#version 460
// Reads wheeled vehicles and terrain. Where the terrain is rough under a wheel, casts the tread at
// the terrain and keeps the highest wheel contact. An invocation handles one wheel, or two wheels
// of a vehicle that has many.
#include "shaders/store.glsl"

#include "shaders/collide/footing.glsl"
#include "shaders/collide/terrain_footing.h"
#include "shaders/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void cast_at_terrain(uint slot, uint first_wheel) {
  uint model = tags[slot].model;
  Body body = bodies[slot];
  Ground ground = ground_around(worlds[standings[slot].world].terrain, body.position);
  uint count = slot_is(slot, IS_ASLEEP) ? 0 : models[model].wheel_count;
  KEEP_LOOP for (uint i = first_wheel; i < count; i += ROUGH_LANES) {
    WheelModel wheel = models[model].wheels[i];
    footing_offer(
        slot, i,
        footing_on_terrain(ground, wheel, tread_of(slot, i), body, parameters.tick_seconds),
        IS_ON_ROUGH_TERRAIN);
  }
}

void main() {
  FOR_SHARE(at, counters.lists[LIST_ROUGH].count * ROUGH_LANES) {
    cast_at_terrain(list_item(LIST_ROUGH, at / ROUGH_LANES), at % ROUGH_LANES);
  }
}
