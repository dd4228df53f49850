// Loads a world's fields, and a hover car's samples and state, from the store.
#include "shaders/field/hover.h"
#include "shaders/solve/owed.glsl"

Fields fields_of(uint world) { return Fields(worlds[world].fields, worlds[world].terrain); }

bool hover_is_alone(uint slot) { return !slot_is(slot, IS_JOINED | IS_NEAR_GROUND); }

Felt felt_of(uint slot, Axes axes, bool far) {
  Felt samples;
  samples.center = senses[slot].center;
  samples.engines[0] = senses[slot].engines[0];
  EngineSense first = samples.engines[0];
  [[unroll]] for (uint i = 0; i < ENGINES; i++) {
    if (far) {
      samples.engines[i] = engine_from_center(first, tags[slot].model, axes, i);
    } else if (i > 0) {
      samples.engines[i] = senses[slot].engines[i];
    }
  }
  return samples;
}

// Runs hover_begin on a slot, and applies the push of field/shy.comp. Returns the turbo's thrust.
float begin_hover(uint slot, inout Rigid chassis, CenterSense center, Controls controls) {
  Hover hover = senses[slot].hover;
  Vehicle vehicle = vehicles[slot];
  float boost = hover_begin(hover, vehicle, chassis, tags[slot].model, center, controls.turbo,
                            parameters.tick_seconds);
  senses[slot].hover = hover;
  vehicles[slot].turbo_used = vehicle.turbo_used;
  if (slot_is(slot, IS_PAIRED)) {
    chassis.velocity += owed_part(dealings[slot].by_wheels, 0);
  }
  return boost;
}
