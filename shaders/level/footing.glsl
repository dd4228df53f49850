// Casts one wheel or hover engine at a level and keeps the highest wheel contact. For an engine it
// also finds the level's walls nearby.
#include "shaders/collide/footing.glsl"
#include "shaders/level/walls.h"

void cast_engine(uint slot, uint other, Level level, uint number) {
  Body body = bodies[slot];
  mat3 axes = matrix_of(body.orientation);
  FootingRay ray = engine_ray(tags[slot].model, number);
  uint64_t key =
      engine_on_level(level, standings[other].index, ray, axes, engine_lead(slot, other));
  footing_offer(slot, number, footing_keys_of(key, true), 0);
  if (number < ENGINES) {
    vec3 arm = position_difference(body.position, bodies[other].position) + axes * ray.start;
    WallKeys walls = engine_find_walls(
        level, ray, key, axes, bodies[other].velocity + cross(bodies[other].angular_velocity, arm));
    UNROLL for (uint i = 0; i < WALLS_EACH; i++) {
      atomicMin(dealings[slot].first_footings[WALLS_EACH * number + i], walls.keys[i]);
    }
  }
}

void cast_wheel(uint slot, uint other, Level level, uint number) {
  Tread tread = tread_of(slot, number);
  vec3 travel = lead_past_body(slot, models[tags[slot].model].wheels[number], other);
  footing_offer(slot, number,
                wheel_on_level(level, standings[other].index, tread,
                               quat_axes(bodies[slot].orientation), travel),
                IS_JOINED | IS_ON_BODY);
}

void cast_ray(uint slot, uint other, Level level, uint number) {
  if (solids[slot].role == ROLE_HOVER) {
    cast_engine(slot, other, level, number);
  } else {
    cast_wheel(slot, other, level, number);
  }
}
