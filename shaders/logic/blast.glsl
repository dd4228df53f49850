// What explosions do to a body.
#include "shaders/collide/swept.glsl"

#include "shaders/collide/distance.glsl"
#include "shaders/logic/strike.glsl"

// The point that a blast at `source` pushes towards, in the model's axes. `gap` is the signed
// distance from the hull to the blast.
//
// From afar that is the nearest point of the hull. The way to that point would swing wildly for a
// blast on the surface, so the hull is shrunk as the blast nears it: the target stays at least
// `half_thickness` from any blast outside. As the blast goes in, it moves to the centre of mass.
vec3 blast_target(Box hull, float radius, vec3 source, float gap, float half_thickness) {
  vec3 core = hull.extent - max(half_thickness - max(gap, 0), radius);
  vec3 nearest = hull.center + clamp(source - hull.center, -core, core);
  return nearest * clamp(1 + gap / half_thickness, 0, 1);
}

void feel_blast(uint slot, Blast blast) {
  Body body = bodies[slot];
  vec3 source = position_difference(blast.position, body.position);
  if (blast.impulse == 0 && blast.speed == 0) {
    if (length(source.xz) < blast.radius + box_radius(solids[slot].reach)) {
      wake(slot);
    }
    return;
  }
  Box hull = solids[slot].hull;
  mat3 axes = matrix_of(body.orientation);
  vec3 local = source * axes;
  float gap =
      read_rounded_box(hull.extent - solids[slot].radius, solids[slot].radius, local - hull.center)
          .distance;
  float strength = 1 - max(gap, 0) / blast.radius;
  if (strength > 0 && (blast.layers & solids[slot].filter_bits) != 0) {
    float half_thickness = -v3_largest(-hull.extent);
    vec3 target = axes * blast_target(hull, solids[slot].radius, local, gap, half_thickness);
    // A unit vector, but for a blast inside the body. Pushes from all sides cancel at its middle.
    vec3 way = (target - source) / max(distance(target, source), half_thickness);
    vec3 impulse = way * strength * (blast.impulse + blast.speed * solids[slot].mass);
    strike(slot, impulse, cross(target, impulse));
    wake(slot);
  }
}

// One that only wakes reaches any height. The margin is for rounding.
bool may_reach(uint blast, uint world, Position center, float radius) {
  vec3 apart = position_difference(orders.blasts[blast].position, center);
  return orders.blasts[blast].world == world &&
         length(apart.xz) <= 1.01 * (orders.blasts[blast].radius + radius);
}

// Has a slot's body feel the staged blasts from `first` to before `end`. Most are far off, and a
// loop of their own passes over those, since lavapipe pays for both sides of a branch.
void feel_blasts(uint slot, uint first, uint end) {
  if (first == end || tags[slot].generation == 0 || solids[slot].role == ROLE_STATIC) {
    return;
  }
  uint world = standings[slot].world;
  Position center = bodies[slot].position;
  float radius = max(box_radius(solids[slot].reach), box_radius(solids[slot].hull));
  KEEP_LOOP for (uint i = first; i < end; i++) {
    KEEP_LOOP while (i < end && !may_reach(min(i, end - 1), world, center, radius)) { i++; }
    if (i < end) {
      feel_blast(slot, orders.blasts[i]);
    }
  }
}
