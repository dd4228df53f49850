#version 460
// Reads the pairs of ROUTINE_CAPSULES. Writes their manifold points: one for each end of either
// capsule that is near the other, and one where their cores cross. An invocation handles one pair.
#define KERNEL_SHAPES SHAPE_SET(SHAPE_CAPSULE)
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/physics/shapes/pair_table.h"
#include "shaders/kernels/narrowphase/probe.glsl"

#define ROUND_MANIFOLD_POINTS MANIFOLD_POINTS
#include "shaders/kernels/narrowphase/round_manifold.glsl"

layout(local_size_x = LIST_GROUP) in;

// Cores are parallel if the sine of their angle is less. Their ends then find every contact.
#define PARALLEL_SINE 1e-3f

float half_core(ShapeInstance capsule) { return capsule.swept.extent.y - capsule.radius; }

// How far along each core, from its middle, the two lines are nearest. `apart` leads from b's
// middle to a's.
vec2 nearest_along(vec3 apart, vec3 along_a, vec3 along_b) {
  vec3 across = cross(along_a, along_b);
  return vec2(dot(cross(along_b, apart), across), dot(cross(along_a, apart), across)) /
         max(dot(across, across), 1e-12);
}

bool is_on_both_cores(vec2 along, ShapeInstance a, ShapeInstance b) {
  return all(lessThanEqual(abs(along), vec2(half_core(a), half_core(b))));
}

// The two sides part along one normal wherever they slide, so their approach needs no march.
ContactCandidate collide_sides(ShapeInstance a, ShapeInstance b, float margin) {
  vec3 along_a = a.swept.axes[1];
  vec3 along_b = b.swept.axes[1];
  vec3 apart = a.swept.center - b.swept.center;
  vec3 across = cross(along_a, along_b);
  vec3 normal = v3_unit(dot(across, apart) < 0 ? -across : across);
  vec2 start = nearest_along(apart, along_a, along_b);
  vec3 travel = relative_travel(
      a.swept, b.swept, a.swept.center + along_a * clamp(start.x, -half_core(a), half_core(a)));
  float gap = dot(normal, apart) - a.radius - b.radius;
  float rate = dot(normal, travel);
  // As in probe_march, it ends once the sides are well inside each other.
  float time = rate < 0 ? clamp((gap + 2 * PROBE_GRAZE) / -rate, 0, 1) : 0;
  vec2 along = nearest_along(apart + travel * time, along_a, along_b);
  if (!is_on_both_cores(along, a, b)) {
    time = 0;
    along = start;
  }
  bool cross_each_other = length(across) > PARALLEL_SINE && is_on_both_cores(along, a, b);
  ProbeApproach approach =
      ProbeApproach(DistanceSample(gap + rate * time, normal), a.swept.center + along_a * along.x,
                    time, cross_each_other);
  return approach_to_contact(approach, normal, travel, a.radius, margin);
}

ContactCandidate collide_end(ShapeInstance own, ShapeInstance other, uint end, float margin,
                             bool is_a) {
  ShapeCorner corner = capsule_shape_corner(geometry_of(own), end);
  CollisionProbe probe = point_probe(own.swept.center + own.swept.axes * corner.point, own.radius,
                                     own.swept.axes * corner.normal, corner.cone);
  return probe_collide(probe_on_body(probe, own.swept), other,
                       relative_travel(own.swept, other.swept, probe.point), margin, ANY_DEPTH,
                       is_a);
}

// The ends follow their own tangents, so only how far their arcs bend counts. A hit at one end
// throws the other end forward.
float capsule_margin(uint pair, SweptBox a, SweptBox b) {
  a.angular_reach *= 0.5 * length(a.rotation);
  b.angular_reach *= 0.5 * length(b.rotation);
  return convex_margin(pair, a, b) + 0.25 * distance(a.translation, b.translation);
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    if (pairs[pair].b >= SLOT_FIELDS || pair_routine(body_properties[pairs[pair].a].shape_type,
                                                     body_properties[pairs[pair].b].shape_type)
                                                .routine != ROUTINE_CAPSULES) {
      continue;
    }
    ShapeInstance a = pair_instance(pair, 0);
    ShapeInstance b = pair_instance(pair, 1);
    float margin = capsule_margin(pair, a.swept, b.swept);
    round_contact_count = 0;
    round_manifold_add(collide_sides(a, b, margin), a.radius);
    KEEP_LOOP for (uint end = 0; end < 2; end++) {
      round_manifold_add(collide_end(a, b, end, margin, true), a.radius);
      round_manifold_add(collide_end(b, a, end, margin, false), a.radius);
    }
    round_manifold_write(pair);
  }
}
