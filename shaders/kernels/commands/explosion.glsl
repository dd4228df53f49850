// What explosions do to a body.
#include "shaders/kernels/common/swept_box.glsl"

#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/kernels/commands/body_impulse.glsl"

// The point that an explosion at `source` pushes towards, in the model's axes. `gap` is the signed
// distance from the hull to the explosion.
//
// From afar that is the nearest point of the hull. The direction to that point would swing wildly
// for an explosion on the surface, so the hull is shrunk as the explosion nears it: the target
// stays at least `half_thickness` from any explosion outside. As the explosion goes inside, the
// target moves to the centre of mass.
vec3 explosion_target(Box hull, float radius, vec3 source, float gap, float half_thickness) {
  vec3 core = hull.extent - max(half_thickness - max(gap, 0), radius);
  vec3 nearest = hull.center + clamp(source - hull.center, -core, core);
  return nearest * clamp(1 + gap / half_thickness, 0, 1);
}

void explosion_apply(uint slot, Explosion explosion) {
  BodyState body = bodies[slot];
  vec3 source = position_difference(explosion.position, body.position);
  if (explosion.impulse == 0 && explosion.speed == 0) {
    if (length(source.xz) < explosion.radius + box_radius(body_properties[slot].reach)) {
      body_wake(slot);
    }
    return;
  }
  Box hull = body_properties[slot].hull;
  mat3 axes = matrix_of(body.orientation);
  vec3 local = source * axes;
  float gap = rounded_box_distance(hull.extent - body_properties[slot].radius,
                                   body_properties[slot].radius, local - hull.center)
                  .distance;
  float strength = 1 - max(gap, 0) / explosion.radius;
  if (strength > 0 && (explosion.layers & body_properties[slot].filter_bits) != 0) {
    float half_thickness = -v3_max_component(-hull.extent);
    vec3 target =
        axes * explosion_target(hull, body_properties[slot].radius, local, gap, half_thickness);
    // A unit vector, except for an explosion inside the body: pushes from all sides cancel at its
    // middle.
    vec3 direction = (target - source) / max(distance(target, source), half_thickness);
    vec3 impulse =
        direction * strength * (explosion.impulse + explosion.speed * body_properties[slot].mass);
    body_apply_impulse(slot, impulse, cross(target, impulse));
    body_wake(slot);
  }
}

// Tests only the horizontal distance, since an explosion that only wakes reaches any height. The
// margin is for rounding.
bool explosion_may_reach(uint explosion, uint world, Position center, float radius) {
  vec3 apart = position_difference(command_queue.explosions[explosion].position, center);
  return command_queue.explosions[explosion].world == world &&
         length(apart.xz) <= 1.01 * (command_queue.explosions[explosion].radius + radius);
}

// Applies the staged explosions from `first` to before `end` to a slot's body. Most are far off,
// and an inner loop skips those, since lavapipe pays for both sides of a branch.
void explosions_apply(uint slot, uint first, uint end) {
  if (first == end || body_headers[slot].generation == 0 || !slot_is_dynamic(slot)) {
    return;
  }
  uint world = tick_states[slot].world;
  Position center = bodies[slot].position;
  float radius =
      max(box_radius(body_properties[slot].reach), box_radius(body_properties[slot].hull));
  KEEP_LOOP for (uint i = first; i < end; i++) {
    KEEP_LOOP while (i < end && !explosion_may_reach(min(i, end - 1), world, center, radius)) {
      i++;
    }
    if (i < end) {
      explosion_apply(slot, command_queue.explosions[i]);
    }
  }
}
