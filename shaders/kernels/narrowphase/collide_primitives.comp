#version 460
// Reads pairs of two boxes, or of a sphere and a box, sphere or capsule. Writes their manifold
// points. An invocation handles one pair.
#define KERNEL_SHAPES ROUNDED_BOX_SHAPES
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/narrowphase/box_box.glsl"
#include "shaders/physics/shapes/pair_table.h"
#include "shaders/kernels/narrowphase/probe.glsl"

#include "shaders/kernels/narrowphase/convex_center_guard.glsl"

layout(local_size_x = LIST_GROUP) in;

uint collide_sphere(uint pair, ShapeInstance a, ShapeInstance b, float margin) {
  bool is_a = a.shape_type == SHAPE_SPHERE;
  ShapeInstance sphere = is_a ? a : b;
  ShapeInstance other = is_a ? b : a;
  vec3 center = sphere.swept.center;
  ContactCandidate contact =
      probe_collide(point_probe(center, sphere.radius, vec3(0, 1, 0), ANY_DIRECTION), other,
                    relative_travel(sphere.swept, other.swept, center), margin, ANY_DEPTH, is_a);
  pair_set_point(pair, 0, contact.point, contact.normal, contact.separation);
  return uint(contact.valid);
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    uint slot_a = pairs[pair].a;
    uint slot_b = pairs[pair].b;
    if (slot_b >= SLOT_FIELDS) {
      continue;
    }
    PairRoutine routine =
        pair_routine(body_properties[slot_a].shape_type, body_properties[slot_b].shape_type);
    if (routine.list != PAIR_LIST_ANALYTIC || routine.routine == ROUTINE_CAPSULES) {
      continue;
    }
    Position origin = bodies[slot_a].position;
    ShapeInstance a = shape_instance_of(slot_a, origin);
    ShapeInstance b = shape_instance_of(slot_b, origin);
    float margin = convex_margin(pair, a.swept, b.swept);
    uint count;
    if (routine.routine == ROUTINE_BOXES) {
      count =
          guard_convex_center(pair, collide_boxes(pair, a.swept, b.swept, margin), a, b,
                              relative_travel(a.swept, b.swept, a.swept.center) * HULL_LOOKAHEAD);
    } else {
      count = collide_sphere(pair, a, b, margin);
    }
    pair_finish(pair, count);
  }
}
