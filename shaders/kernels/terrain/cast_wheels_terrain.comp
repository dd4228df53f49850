#version 460
// Reads wheeled vehicles and terrain. Where the terrain is rough under a wheel, casts the tread at
// the terrain and keeps the highest wheel contact. An invocation handles one wheel, or two wheels
// of a vehicle that has many.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/physics/terrain/terrain_wheel_cast.h"
#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void cast_at_terrain(uint slot, uint first_wheel) {
  uint model = slot_model(slot);
  BodyState body = bodies[slot];
  Ground ground = ground_around(worlds[tick_states[slot].world].terrain, body.position);
  uint count = slot_has_flag(slot, TICK_ASLEEP) ? 0 : models[model].wheel_count;
  KEEP_LOOP for (uint i = first_wheel; i < count; i += ROUGH_LANES) {
    WheelModel wheel = models[model].wheels[i];
    wheel_contact_add(
        slot, i,
        wheel_cast_terrain(ground, wheel, tread_of(slot, i), body, parameters.tick_seconds),
        TICK_ON_ROUGH_TERRAIN);
  }
}

void main() {
  FOR_GRID_STRIDE(at, counters.lists[LIST_ROUGH].count * ROUGH_LANES) {
    cast_at_terrain(list_item(LIST_ROUGH, at / ROUGH_LANES), at % ROUGH_LANES);
  }
}
