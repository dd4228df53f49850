// All kinds of controller, and what is made from their tables for any kind.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_CONTROLLER_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_CONTROLLER_H

#include "shaders/physics/controllers/hover.h"
#include "shaders/physics/controllers/wheeled.h"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names of types and members
#define STATE_MEMBER(NAME, name, State) State name;

#define PACK_SIGNED(axis, first, bits) \
  result.words[(first) / 32u] |= axis_pack(controls.axis, bits, true) << (first) % 32u;
#define PACK_UNSIGNED(axis, first, bits) \
  result.words[(first) / 32u] |= axis_pack(controls.axis, bits, false) << (first) % 32u;
#define PACK_BUTTONS(mask, first) \
  result.words[(first) / 32u] |= (controls.buttons & (mask)) << (first) % 32u;
#define PACK_CONTROLS(NAME, name, State) \
  NAME##_CONTROL_PARTS(PACK_SIGNED, PACK_UNSIGNED, PACK_BUTTONS)

#define UNPACK_SIGNED(axis, first, bits) \
  result.axis = axis_unpack(controls.words[(first) / 32u] >> (first) % 32u, bits, true);
#define UNPACK_UNSIGNED(axis, first, bits) \
  result.axis = axis_unpack(controls.words[(first) / 32u] >> (first) % 32u, bits, false);
#define UNPACK_BUTTONS(mask, first) \
  result.buttons |= controls.words[(first) / 32u] >> (first) % 32u & (mask);
#define UNPACK_CONTROLS(NAME, name, State) \
  NAME##_CONTROL_PARTS(UNPACK_SIGNED, UNPACK_UNSIGNED, UNPACK_BUTTONS)

#define COUNT_CONTROL_WORDS(NAME, name, State) count = NAME##_CONTROL_WORDS;
#define CHOOSE_LONE_LIST(NAME, name, State) list = name##_lone_list(tick_flags, is_box);
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// All that changes as a vehicle is stepped. Of the kinds' states, only its own has content.
STRUCT(VehicleState) {
  BodyState body;
  EACH_KIND(STATE_MEMBER)
  // These two only with CONTROLLER_HAS_WHEELS.
  Wheel wheels[MAX_WHEELS];
  CachedContact contacts[MAX_CONTACTS];
};

// All the state of one slot, read back for the host. A prop has only the `body` of `state`.
STRUCT(BodyReadback) {
  uint64_t gathered[HULL_QUARTERS];
  BodyProperties properties;
  SleepState sleep;
  uint32_t slot; // the host sets it
  uint32_t padding;
  VehicleState state;
};

SHARED uint32_t controller_control_words(uint32_t controller) {
  uint32_t count = 0u;
  FOR_KIND(COUNT_CONTROL_WORDS)
  return count;
}

// Leaves out the axes and buttons that the kind does not take.
SHARED PackedControls controls_pack(uint32_t controller, Controls controls) {
  PackedControls result = packed_controls_neutral();
  FOR_KIND(PACK_CONTROLS)
  return result;
}

// The result packs to the same bits again.
SHARED Controls controls_unpack(uint32_t controller, PackedControls controls) {
  Controls result = controls_neutral();
  FOR_KIND(UNPACK_CONTROLS)
  return result;
}

SHARED uint32_t controller_lone_list(uint32_t controller, uint32_t tick_flags, bool is_box) {
  uint32_t list = LIST_NONE;
  FOR_KIND(CHOOSE_LONE_LIST)
  return list;
}

#endif
