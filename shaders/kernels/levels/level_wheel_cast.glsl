// Casts one wheel or hover engine at a level and keeps the highest wheel contact. For an engine it
// also finds the level's walls nearby.
#include "shaders/kernels/common/wheel_contact_store.glsl"
#include "shaders/physics/levels/hover_walls.h"

void cast_engine(uint slot, uint other, Level level, uint number) {
  BodyState body = bodies[slot];
  mat3 axes = matrix_of(body.orientation);
  SuspensionRay ray = engine_ray(slot_model(slot), number);
  uint64_t key = engine_cast_level(level, tick_states[other].index, ray, axes,
                                   engine_travel_past_body(slot, other));
  engine_contact_add(slot, number, key);
  if (number < ENGINES) {
    vec3 arm = position_difference(body.position, bodies[other].position) + axes * ray.start;
    WallKeys walls = engine_find_walls(
        level, ray, key, axes, bodies[other].velocity + cross(bodies[other].angular_velocity, arm));
    UNROLL for (uint i = 0; i < WALLS_PER_ENGINE; i++) {
      atomicMin(engine_keys[slot_entry(slot)].walls[WALLS_PER_ENGINE * number + i], walls.keys[i]);
    }
  }
}

void cast_wheel(uint slot, uint other, Level level, uint number) {
  Tread tread = tread_of(slot, number);
  vec3 travel = wheel_travel_past_body(slot, models[slot_model(slot)].wheels[number], other);
  wheel_contact_add(slot, number,
                    wheel_cast_level(level, tick_states[other].index, tread,
                                     quat_axes(bodies[slot].orientation), travel),
                    TICK_IN_SOLVER | TICK_ON_BODY);
}

void cast_ray(uint slot, uint other, Level level, uint number) {
  if (slot_has_trait(slot, CONTROLLER_HAS_ENGINES)) {
    cast_engine(slot, other, level, number);
  } else {
    cast_wheel(slot, other, level, number);
  }
}
