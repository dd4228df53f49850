// The pools of all kinds of controller, and the hooks of a body's kind as kernels call them.
#ifndef JOUNCE_SHADERS_KERNELS_CONTROLLERS_CONTROLLER_STORE_GLSL
#define JOUNCE_SHADERS_KERNELS_CONTROLLERS_CONTROLLER_STORE_GLSL

#include "shaders/physics/controllers/controller.h"
#include "shaders/kernels/solver/impulse_accumulator.glsl"

EACH_GENERIC_KIND(DECLARE_POOL)

// A body's controller, and where its model and its records are.
struct Controlled {
  uint slot;
  uint controller;
  uint model;
  uint entry;
};

// Where `controller` is a constant, the code of all other kinds is compiled out.
Controlled controlled_body(uint slot, uint controller) {
  uint ref = body_headers[slot].controller_ref;
  return Controlled(slot, controller, ref_model(ref), ref_entry(ref, slot));
}

#define LOAD_CONTROLS(NAME, name, State)                                                           \
  UNROLL for (uint i = 0; i < NAME##_CONTROL_WORDS; i++) {                                         \
    controls.words[i] = name##_controls[body.entry * NAME##_CONTROL_WORDS + i];                    \
  }

PackedControls packed_controls_load(Controlled body) {
  uint controller = body.controller;
  PackedControls controls = packed_controls_neutral();
  FOR_KIND(LOAD_CONTROLS)
  return controls;
}

Controls controls_load(Controlled body) {
  return controls_unpack(body.controller, packed_controls_load(body));
}

HoverSamples hover_samples_load(Controlled body, Axes axes, bool is_distant) {
  HoverSamples samples;
  samples.center = hover_samples[body.entry].center;
  samples.engines[0] = hover_samples[body.entry].engines[0];
  if (is_distant) {
    samples = hover_samples_from_center(samples.engines[0], samples.center, body.model, axes);
  } else {
    UNROLL for (uint i = 1; i < ENGINES; i++) {
      samples.engines[i] = hover_samples[body.entry].engines[i];
    }
    samples.clearance = least_engine_clearance(samples);
  }
  return samples;
}

// Leaves `samples` for the caller to fill.
ControllerInput controller_input_without_samples(Controlled body, Axes start, bool is_distant) {
  ControllerInput sensed;
  sensed.controls = controls_load(body);
  sensed.gravity = worlds[tick_states[body.slot].world].gravity;
  sensed.tick_seconds = parameters.tick_seconds;
  sensed.start = start;
  sensed.is_distant = is_distant;
  return sensed;
}

ControllerInput controller_input(Controlled body) {
  ControllerInput sensed = controller_input_without_samples(
      body, quat_axes(bodies[body.slot].orientation), slot_has_flag(body.slot, TICK_DISTANT));
  if (controller_has(body.controller, CONTROLLER_HAS_ENGINES)) {
    sensed.samples = hover_samples_load(body, sensed.start, sensed.is_distant);
  }
  return sensed;
}

// Applies the push of kernels/controllers/hover_avoidance.comp.
void apply_avoidance(Controlled body, inout RigidBody chassis) {
  if (controller_has(body.controller, CONTROLLER_HAS_ENGINES) &&
      slot_has_flag(body.slot, TICK_PAIRED)) {
    chassis.velocity += accumulator_read(solver_bodies_cold[body.slot].wheel_accumulator, 0);
  }
}

// In these, the kind is a constant within its case.
#define BEGIN_TICK(NAME, name, State)                                                              \
  body.controller = CONTROLLER_##NAME;                                                             \
  State state = name##_states[body.entry];                                                         \
  name##_begin_tick(state, chassis, body.model, controller_input(body));                           \
  name##_states[body.entry] = state;                                                               \
  apply_avoidance(body, chassis);
#define ACCELERATE(NAME, name, State)                                                              \
  body.controller = CONTROLLER_##NAME;                                                             \
  name##_accelerate(name##_states[body.entry], chassis, body.model, controller_input(body),        \
                    elapsed, seconds);
#define RESTART(NAME, name, State)                                                                 \
  name##_states[body.entry] = name##_restart(name##_states[body.entry], is_spawn);
#define FIND_ACTIVITY(NAME, name, State)                                                           \
  activity = name##_activity(name##_states[body.entry], body.model);
#define STORE_HULL_CONTACTS(NAME, name, State) name##_states[body.entry].hull_contacts = count;

void controller_begin_tick(Controlled body, inout RigidBody chassis) {
  uint controller = body.controller;
  FOR_GENERIC_KIND(BEGIN_TICK)
}

void controller_accelerate(Controlled body, inout RigidBody chassis, float elapsed, float seconds) {
  uint controller = body.controller;
  FOR_GENERIC_KIND(ACCELERATE)
}

void controller_restart(Controlled body, bool is_spawn) {
  uint controller = body.controller;
  FOR_KIND(RESTART)
}

uint controller_activity(Controlled body) {
  uint controller = body.controller;
  uint activity = 0;
  FOR_KIND(FIND_ACTIVITY)
  return activity;
}

void controller_store_hull_contacts(Controlled body, uint count) {
  uint controller = body.controller;
  FOR_KIND(STORE_HULL_CONTACTS)
}

#endif
