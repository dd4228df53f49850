// What the file of a kind of controller defines. NAME, name and State are from its row of
// records/controller_table.h. The kernels and the predictor run the same hooks.
//
// Tables:
//   NAME_DESCRIPTION     what a body of the kind is, for messages
//   NAME_STATE_FIELDS    see records/state_fields.h. The state has a member `hull_contacts`.
//   NAME_CONTROL_WORDS   how many words its controls pack into
//   NAME_CONTROL_PARTS(SIGNED, UNSIGNED, BUTTONS)
//       SIGNED(axis, first bit, bits) and UNSIGNED(axis, first bit, bits) take an axis, and
//       BUTTONS(mask, first bit) takes buttons. No part may cross from one word to the next.
//   NAME_KERNELS(KERNEL)
//       KERNEL(phase, kernel, list, condition) runs a kernel of its own over a list; see
//       gpu/tick/controller_passes.h.
//   NAME_HULL_SIZE and NAME_PARAMETERS(PARAMETER), for a PLAIN model
//       PARAMETER(CONSTANT, index, field, low, high) is a float field of the model's message.
//
// Hooks of every kind:
//   State name_restart(State state, bool is_spawn)
//       The state after a teleport, or after a spawn, for which `state` has no content.
//   uint32_t name_activity(State state, ModelRef model)
//       A hash that changes for as long as the body must stay awake though it does not move.
//   uint32_t name_lone_list(uint32_t tick_flags, bool is_box)
//       The list of its own kernel that steps it in this tick, or LIST_NONE for the many-body
//       solver.
//   float name_turbo_left(State state)
//       0 to 1, for a client to show.
//
// Hooks of a GENERIC kind:
//   void name_begin_tick(INOUT(State) state, INOUT(RigidBody) chassis, ModelRef model,
//                        ControllerInput sensed)
//       Comes before the substeps. What it leaves for them goes in SCRATCH members of the state.
//   void name_accelerate(State state, INOUT(RigidBody) chassis, ModelRef model,
//                        ControllerInput sensed, float elapsed, float seconds)
//       Applies one substep of gravity and of the controller's forces.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_HOOKS_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_HOOKS_H

#include "shaders/physics/controllers/controls.h"
#include "shaders/physics/records/counters.h"
#include "shaders/physics/records/fields.h"
#include "shaders/physics/records/pairs.h"
#include "shaders/physics/solver/rigid_body.h"

// What a controller knows in one tick, besides its state.
STRUCT(ControllerInput) {
  Controls controls;
  Vec3 gravity;
  float tick_seconds;
  Axes start;           // the body's axes at the start of the tick
  bool is_distant;      // it has the lower level of detail
  HoverSamples samples; // only with CONTROLLER_HAS_ENGINES
};

// NAME_PARAMETERS(PARAMETER_CONSTANT) defines the constants that PARAMETER_OF takes.
#ifdef VULKAN
#define PARAMETER_CONSTANT(CONSTANT, index, field, low, high) const uint CONSTANT = index;
#else
#define PARAMETER_CONSTANT(CONSTANT, index, field, low, high) enum { CONSTANT = (index) };
#endif
#define PARAMETER_OF(model, CONSTANT) MODEL(model).parameters[CONSTANT]

#endif
