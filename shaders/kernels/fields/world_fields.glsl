// Loads a world's fields, and a hover car's samples and state, from the store.
#include "shaders/physics/controllers/hover.h"
#include "shaders/kernels/solver/impulse_accumulator.glsl"

Fields world_fields(uint world) { return Fields(worlds[world].fields, worlds[world].terrain); }

bool hover_is_alone(uint slot) { return !slot_has_flag(slot, TICK_IN_SOLVER | TICK_NEAR_GROUND); }

HoverSamples hover_samples_load(uint slot, Axes axes, bool far) {
  HoverSamples samples;
  samples.center = field_samples[slot].center;
  samples.engines[0] = field_samples[slot].engines[0];
  EngineSample first = samples.engines[0];
  [[unroll]] for (uint i = 0; i < ENGINES; i++) {
    if (far) {
      samples.engines[i] = engine_from_center(first, body_headers[slot].model, axes, i);
    } else if (i > 0) {
      samples.engines[i] = field_samples[slot].engines[i];
    }
  }
  return samples;
}

// Runs hover_begin on a slot, and applies the push of kernels/controllers/hover_avoidance.comp.
// Returns the turbo's thrust.
float hover_begin_slot(uint slot, inout RigidBody chassis, CenterSample center, Controls controls) {
  HoverState hover = field_samples[slot].hover;
  Vehicle vehicle = vehicles[slot];
  float boost = hover_begin(hover, vehicle, chassis, body_headers[slot].model, center,
                            controls.turbo, parameters.tick_seconds);
  field_samples[slot].hover = hover;
  vehicles[slot].turbo_used = vehicle.turbo_used;
  if (slot_has_flag(slot, TICK_PAIRED)) {
    chassis.velocity += accumulator_read(solver_bodies_cold[slot].wheel_accumulator, 0);
  }
  return boost;
}
