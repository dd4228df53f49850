#version 460
// crossings.glsl, for a body and a trigger that are both taken for rounded boxes.
#define KERNEL_SHAPES BASIC_SHAPES
#include "shaders/kernels/triggers/crossings.glsl"

#include "shaders/kernels/common/rounded_box.glsl"

#define BISECTION_STEPS 18
#define TERNARY_SEARCH_STEPS 28

RoundedBox trigger_box; // relative to where the body started

float gap_at(float time) {
  vec4 orientation = normalize(mix(first_orientation, last_orientation, time));
  mat3 axes = matrix_of(Quat(orientation.xyz, orientation.w));
  Box hull = body_properties[slot].hull;
  float radius = body_properties[slot].radius;
  return rounded_box_separation(
      RoundedBox(axes, moved * time + axes * hull.center, hull.extent - radius, radius),
      trigger_box);
}

// Returns a time at which the body touches the trigger, or -1. A ternary search works, since the
// gap falls and then rises.
float find_touch() {
  vec2 ends = vec2(0, 1);
  float found = -1;
  KEEP_LOOP for (int left = TERNARY_SEARCH_STEPS; left > 0 && found < 0; left--) {
    vec2 times = mix(ends.xx, ends.yy, vec2(1, 2) / 3);
    vec2 gaps = vec2(gap_at(times.x), gap_at(times.y));
    found = gaps.x <= 0 ? times.x : (gaps.y <= 0 ? times.y : -1);
    ends = gaps.x < gaps.y ? vec2(ends.x, times.y) : vec2(times.x, ends.y);
  }
  return found;
}

// Bisects for the time at which the gap is `gap`. It is at most that at `inside`, and more at
// `outside`.
float find_border(float inside, float outside, float gap) {
  KEEP_LOOP for (int left = BISECTION_STEPS; left > 0; left--) {
    float middle = 0.5 * (inside + outside);
    bool is_in = gap_at(middle) <= gap;
    inside = is_in ? middle : inside;
    outside = is_in ? outside : middle;
  }
  return 0.5 * (inside + outside);
}

Passage find_passage(Trigger trigger, vec3 center, bool inside) {
  trigger_box = RoundedBox(matrix_of(trigger.orientation), center, trigger.extent - trigger.radius,
                           trigger.radius);
  // The farthest that any point of the body moves.
  float path = length(moved) + 4 * distance(first_orientation, last_orientation) *
                                   box_radius(body_properties[slot].hull);
  float first = gap_at(0);
  float last = gap_at(1);
  Passage passage = Passage(first <= (inside ? LEAVING_GAP : 0), -1, -1);
  float touch = passage.starts_inside ? 0 : (last <= 0 ? 1 : -1);
  if (touch < 0 && first + last < path) {
    touch = find_touch();
  }
  if (touch > 0) {
    passage.enters = find_border(touch, 0, 0);
  }
  if (touch >= 0 && last > LEAVING_GAP) {
    passage.leaves = find_border(touch, 1, LEAVING_GAP);
  }
  return passage;
}
