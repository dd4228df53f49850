// Reads where each body began and ended the tick, and its world's triggers. Reports when it entered
// or left one. An invocation handles one slot and one group of triggers. The kernel can run twice
// for a tick, since only store_occupancy.comp stores what it finds.
#include "shaders/kernels/common/page.glsl"

#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/common/lost_bodies.glsl"

#include "shaders/kernels/common/shape_distance.glsl"

// m. A body has left only this far out, so that one parked on the border reports nothing.
#define LEAVING_GAP 0.005f

uint slot;
vec3 moved; // the body's displacement in the tick
vec4 first_orientation;
vec4 last_orientation;

// The times are fractions of the tick, or negative for never.
struct Passage {
  bool starts_inside;
  float enters;
  float leaves;
};

// The kernel defines this. `center` is the trigger's, from where the body started.
Passage find_passage(Trigger trigger, vec3 center, bool inside);

void report_crossing(Trigger trigger, uint kind, float fraction) {
  uint at;
  LIST_RESERVE(counters.crossings, LIST_GROUP, at, 1)
  if (at < MAX_CROSSINGS) {
    report_header.crossings[at] = Crossing(tick_states[slot].world, kind, tick_states[slot].index,
                                           trigger.id, fraction, slot, trigger.number, 0);
  }
}

void report_passage(Trigger trigger, Passage passage, bool inside, bool is_known) {
  if (passage.starts_inside != inside && is_known) {
    report_crossing(trigger, passage.starts_inside ? REPORT_ENTERED : REPORT_LEFT, 0);
  } else if (passage.starts_inside != inside) {
    atomicOr(extras[slot].inside[trigger.number / 32], 1u << trigger.number % 32);
  }
  if (passage.enters >= 0) {
    report_crossing(trigger, REPORT_ENTERED, passage.enters);
  }
  if (passage.leaves >= 0) {
    report_crossing(trigger, REPORT_LEFT, passage.leaves);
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
  bool is_extended = shape_has(body_properties[slot].shape_type, TRAIT_EXTENDED);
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
    if ((is_extended || shape_has(trigger.shape_type, TRAIT_EXTENDED)) != KERNEL_IS_EXTENDED) {
      continue;
    }
    if (is_candidate) {
      report_passage(trigger, find_passage(trigger, center, inside), inside,
                     inside || is_listed || bit == 0);
    } else if (inside) {
      report_crossing(trigger, REPORT_LEFT, 0);
    }
  }
  if (bits != 0 && !KERNEL_IS_EXTENDED) {
    atomicAnd(extras[slot].inside[word], ~bits);
  }
}
