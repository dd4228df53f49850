#version 460
// Reads fields, controls and models. Does the work of kernels/fields/sample_fields.comp and
// lone_hover_near.comp for the distant hover cars that touch no body and no terrain. An invocation
// takes one car through all substeps. Its samples stay in registers, since storing them costs more
// than computing them.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/controllers/lone_hover.glsl"
#include "shaders/kernels/fields/world_fields.glsl"
#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  uint substeps = distant_substeps(parameters.tick_seconds, parameters.substeps);
  FOR_LISTED(at, LIST_LONE_HOVER_FAR) {
    uint slot = list_item(LIST_LONE_HOVER_FAR, at);
    Controlled car = controlled_body(slot, CONTROLLER_HOVER);
    BodyState body = bodies[slot];
    FieldSum sum = hover_sample_fields(world_fields(tick_states[slot].world), car.model, body,
                                       ENGINES, parameters.tick_seconds);
    Axes axes = quat_axes(body.orientation);
    ControllerInput sensed = controller_input_without_samples(car, axes, true);
    sensed.samples =
        hover_samples_from_center(sum.surfaces, field_sum_center(sum), car.model, axes);
    lone_hover_step(car, body, sensed, substeps);
  }
}
