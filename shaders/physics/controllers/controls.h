// What a driver asks for: axes and buttons. A kind of controller has a table that says which of
// them it takes, and packs just those, so that the controls of a car cross the bus in eight bytes.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_CONTROLS_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_CONTROLS_H

#include "shaders/physics/math/prelude.h"

#define BUTTON_TURBO 1u
#define BUTTON_JUMP 2u
#define BUTTON_SELF_RIGHT 4u
#define NAMED_BUTTONS (BUTTON_TURBO | BUTTON_JUMP | BUTTON_SELF_RIGHT)
// Each of these acts in one tick only, even if newer controls arrive before that tick.
#define PRESS_BUTTONS (BUTTON_JUMP | BUTTON_SELF_RIGHT)

// Each axis with its least value, and each named button. An axis goes up to 1. The names are those
// of the fields of the schema's Controls.
// clang-format off
#define EACH_AXIS(AXIS) \
  AXIS(throttle, -1) AXIS(steer, -1) AXIS(brake, 0) AXIS(handbrake, 0) AXIS(strafe, -1)
#define EACH_NAMED_BUTTON(BUTTON) \
  BUTTON(turbo, BUTTON_TURBO) BUTTON(jump, BUTTON_JUMP) BUTTON(self_right, BUTTON_SELF_RIGHT)
// clang-format on

#define AXIS_MEMBER(axis, low) float axis;
STRUCT(Controls) {
  EACH_AXIS(AXIS_MEMBER)
  uint32_t buttons;
};

// A kind uses as many of the words as it needs, and the rest are zero. All six hold 32 buttons and
// ten axes of 16 bits: those above, pitch, roll, yaw and a move vector.
#define MAX_CONTROL_WORDS 6u
STRUCT(PackedControls) { uint32_t words[MAX_CONTROL_WORDS]; };

#define AXIS_NEUTRAL(axis, low) 0.0f,
SHARED Controls controls_neutral(void) {
  Controls neutral = {EACH_AXIS(AXIS_NEUTRAL) 0u};
  return neutral;
}

SHARED PackedControls packed_controls_neutral(void) {
  PackedControls neutral = {{0u, 0u, 0u, 0u, 0u, 0u}};
  return neutral;
}

// The steps from 0 to 1 of an axis of at most 16 bits.
SHARED uint32_t axis_steps(uint32_t bits, bool is_signed) {
  return (1u << (is_signed ? bits - 1u : bits)) - 1u;
}

// Rounds to a whole number of steps, in two's complement.
SHARED uint32_t axis_pack(float value, uint32_t bits, bool is_signed) {
  return TO_UINT(TO_INT(value * TO_FLOAT(axis_steps(bits, is_signed)) + 65536.5f)) &
         axis_steps(bits, false);
}

// Ignores the word's higher bits.
SHARED float axis_unpack(uint32_t word, uint32_t bits, bool is_signed) {
  uint32_t sign_bit = is_signed ? 1u << (bits - 1u) : 0u;
  return TO_FLOAT(TO_INT((word & axis_steps(bits, false)) ^ sign_bit) - TO_INT(sign_bit)) /
         TO_FLOAT(axis_steps(bits, is_signed));
}

#endif
