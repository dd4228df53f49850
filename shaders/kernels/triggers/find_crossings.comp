#version 460
// Reads where each body began and ended the tick, and its world's triggers. Reports when it entered
// or left one. An invocation handles one slot and one group of triggers. The kernel can run twice
// for a tick, since only store_occupancy.comp stores what it finds.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/common/lost_bodies.glsl"

#include "shaders/kernels/common/rounded_box.glsl"

// m. A body has left only this far out, so that one parked on the border reports nothing.
#define LEAVING_GAP 0.005f
#define BISECTION_STEPS 18
#define TERNARY_SEARCH_STEPS 28

uint slot;
RoundedBox trigger_box; // relative to where the body started
vec3 moved;             // the body's displacement in the tick
vec4 first_orientation;
vec4 last_orientation;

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

void report_crossing(Trigger trigger, uint kind, float fraction) {
  uint at;
  LIST_RESERVE(counters.crossings, LIST_GROUP, at, 1)
  if (at < MAX_CROSSINGS) {
    report_header.crossings[at] = Crossing(tick_states[slot].world, kind, tick_states[slot].index,
                                           trigger.id, fraction, slot, trigger.number, 0);
  }
}

// `path` is the farthest that any point of the body moves.
void sweep_trigger(Trigger trigger, bool inside, bool is_known, float path) {
  float first = gap_at(0);
  float last = gap_at(1);
  bool starts_inside = first <= (inside ? LEAVING_GAP : 0);
  if (starts_inside != inside && is_known) {
    report_crossing(trigger, starts_inside ? REPORT_ENTERED : REPORT_LEFT, 0);
  } else if (starts_inside != inside) {
    atomicOr(extras[slot].inside[trigger.number / 32], 1u << trigger.number % 32);
  }
  float touch = starts_inside ? 0 : (last <= 0 ? 1 : -1);
  if (touch < 0 && first + last < path) {
    touch = find_touch();
  }
  if (touch > 0) {
    report_crossing(trigger, REPORT_ENTERED, find_border(touch, 0, 0));
  }
  if (touch >= 0 && last > LEAVING_GAP) {
    report_crossing(trigger, REPORT_LEFT, find_border(touch, 1, LEAVING_GAP));
  }
}

void main() {
  Page page = pages[page_number()];
  slot = page_slot(page);
  uint group = gl_WorkGroupID.y;
  uint next = worlds[page.world].first_triggers[group];
  if (next == TRIGGER_NONE || counters.overflowed != 0 || !slot_has_flag(slot, TICK_LIVE) ||
      !body_is_finite(bodies[slot]) || slot_thawed_type(slot) == BODY_STATIC) {
    return;
  }
  Position start = extras[slot].start;
  Quat start_orientation = extras[slot].start_orientation;
  BodyState body = bodies[slot];
  moved = position_difference(body.position, start);
  first_orientation = vec4(start_orientation.v, start_orientation.w);
  last_orientation = vec4(body.orientation.v, body.orientation.w);
  float size = box_radius(body_properties[slot].hull);
  float path = length(moved) + 4 * distance(first_orientation, last_orientation) * size;
  bool is_listed =
      worlds[page.world].has_unlisted_triggers == 0 || extras[slot].unlisted_triggers == 0;

  uint word = group * TRIGGER_GROUP_SIZE / 32;
  // The bits that are left at the end belong to triggers that are gone, and are cleared.
  uint bits = extras[slot].inside[word] & (1u << TRIGGER_GROUP_SIZE) - 1
                                              << group * TRIGGER_GROUP_SIZE % 32;
  KEEP_LOOP for (; next != TRIGGER_NONE; next = triggers[next].next) {
    Trigger trigger = triggers[next];
    uint bit = trigger.id <= worlds[page.world].last_swept_trigger ? 1u << trigger.number % 32 : 0;
    bool inside = (bits & bit) != 0;
    bits &= ~bit;
    vec3 center = position_difference(trigger.position, start);
    bool is_candidate =
        (trigger.layers & body_properties[slot].filter_bits) != 0 &&
        length(center) < length(trigger.extent) + size + length(moved) + LEAVING_GAP;
    if (is_candidate) {
      trigger_box = RoundedBox(matrix_of(trigger.orientation), center,
                               trigger.extent - trigger.radius, trigger.radius);
      sweep_trigger(trigger, inside, inside || is_listed || bit == 0, path);
    } else if (inside) {
      report_crossing(trigger, REPORT_LEFT, 0);
    }
  }
  if (bits != 0) {
    atomicAnd(extras[slot].inside[word], ~bits);
  }
}
