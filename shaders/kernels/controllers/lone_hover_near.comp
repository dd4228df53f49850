#version 460
// Reads controls, models and field samples. Advances by one tick the near hover cars that touch no
// body and no terrain, and reports those that it removes. An invocation takes one car through all
// substeps.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/controllers/lone_hover.glsl"
#include "shaders/kernels/common/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_LONE_HOVER_NEAR) {
    uint slot = list_item(LIST_LONE_HOVER_NEAR, at);
    BodyState body = bodies[slot];
    Controlled car = controlled_body(slot, CONTROLLER_HOVER);
    Axes axes = quat_axes(body.orientation);
    ControllerInput sensed = controller_input_without_samples(car, axes, false);
    sensed.samples = hover_samples_load(car, axes, false);
    lone_hover_step(car, body, sensed, parameters.substeps);
  }
}
