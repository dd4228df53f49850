// Casts one wheel or hover engine at a level and keeps the highest wheel contact. For an engine it
// also finds the level's walls nearby.
#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/physics/levels/hover_walls.h"

void cast_engine(uint slot, uint other, Level level, uint number) {
  BodyState body = bodies[slot];
  mat3 axes = matrix_of(body.orientation);
  SuspensionRay ray = engine_ray(body_headers[slot].model, number);
  uint64_t key = engine_cast_level(level, tick_states[other].index, ray, axes,
                                   engine_travel_past_body(slot, other));
  wheel_contact_add(slot, number, wheel_contact_keys_of(key, true), 0);
  if (number < ENGINES) {
    vec3 arm = position_difference(body.position, bodies[other].position) + axes * ray.start;
    WallKeys walls = engine_find_walls(
        level, ray, key, axes, bodies[other].velocity + cross(bodies[other].angular_velocity, arm));
    UNROLL for (uint i = 0; i < WALLS_PER_ENGINE; i++) {
      atomicMin(solver_bodies_cold[slot].first_wheel_contacts[WALLS_PER_ENGINE * number + i],
                walls.keys[i]);
    }
  }
}

void cast_wheel(uint slot, uint other, Level level, uint number) {
  Tread tread = tread_of(slot, number);
  vec3 travel =
      wheel_travel_past_body(slot, models[body_headers[slot].model].wheels[number], other);
  wheel_contact_add(slot, number,
                    wheel_cast_level(level, tick_states[other].index, tread,
                                     quat_axes(bodies[slot].orientation), travel),
                    TICK_IN_SOLVER | TICK_ON_BODY);
}

void cast_ray(uint slot, uint other, Level level, uint number) {
  if (body_properties[slot].role == ROLE_HOVER) {
    cast_engine(slot, other, level, number);
  } else {
    cast_wheel(slot, other, level, number);
  }
}
