#version 460
// crossings.glsl, for a body or a trigger that is a cylinder, a convex hull or a compound. The body
// is swept forwards as it was turned at the start, and backwards as it is turned at the end. If its
// turning alone takes it across, the crossing is at the tick's end or start.
#define KERNEL_SHAPES CONVEX_OR_COMPOUND
#include "shaders/kernels/triggers/crossings.glsl"

#include "shaders/physics/collision/shape_sweep.h"

// A mesh or a level counts as its hull.
PlacedShape body_at(vec4 orientation, vec3 position) {
  Axes axes = quat_axes(Quat(orientation.xyz, orientation.w));
  Box hull = body_properties[slot].hull;
  uint shape_type = body_properties[slot].shape_type;
  return PlacedShape(shape_geometry(shape_is_in(shape_type, KERNEL_SHAPES) ? shape_type : SHAPE_BOX,
                                    hull.extent, body_properties[slot].radius,
                                    body_properties[slot].sdf),
                     axes, position + axes_to_world(axes, hull.center));
}

Passage find_passage(Trigger trigger, vec3 center, bool inside) {
  PlacedShape volume =
      PlacedShape(shape_geometry(trigger.shape_type, trigger.extent, trigger.radius, trigger.grid),
                  quat_axes(trigger.orientation), center);
  float path = length(moved);
  vec3 direction = path > 0 ? moved / path : vec3(0, 1, 0);
  // The share of the way at which each sweep touches, or over 1.
  vec2 touches;
  KEEP_LOOP for (uint end = 0; end < 2; end++) {
    PlacedShape body = body_at(end == 0 ? first_orientation : last_orientation, moved * float(end));
    float slack = inside || (end == 1 && touches.x <= 1) ? LEAVING_GAP : 0;
    float reached =
        shape_sweep(body, volume, end == 0 ? direction : -direction, path, slack).distance;
    float share = reached < SWEEP_MISSED ? min(reached / max(path, 1e-9), 1) : 2;
    touches = vec2(end == 0 ? share : touches.x, share);
  }
  Passage passage = Passage(touches.x == 0, -1, -1);
  bool touched = touches.x <= 1 || touches.y == 0;
  passage.enters = touched && !passage.starts_inside ? min(touches.x, 1) : -1;
  passage.leaves = touched && touches.y > 0 ? max(1 - touches.y, max(passage.enters, 0)) : -1;
  return passage;
}
