#version 460
// Reads fields, controls and models. Does the work of field/sense.comp and field/glide.comp for the
// distant hover cars that touch no body and no terrain. An invocation takes one car through all
// substeps. Its samples stay in registers, since storing them costs more than computing them.
#include "shaders/store.glsl"

#include "shaders/field/glide.glsl"
#include "shaders/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  uint substeps = distant_substeps(parameters.tick_seconds, parameters.substeps);
  FOR_LISTED(at, LIST_GLIDE_FAR) {
    uint slot = list_item(LIST_GLIDE_FAR, at);
    uint model = tags[slot].model;
    Body body = bodies[slot];
    Feel sum =
        hover_feel(fields_of(standings[slot].world), model, body, ENGINES, parameters.tick_seconds);
    senses[slot].engines[0].nearest[0].clearance = sum.sense.nearest[0].clearance;
    Felt samples;
    samples.center = feel_center(sum);
    Axes axes = quat_axes(body.orientation);
    [[unroll]] for (uint i = 0; i < ENGINES; i++) {
      samples.engines[i] = engine_from_center(sum.sense, model, axes, i);
    }
    glide(slot, body, samples, substeps);
  }
}
