#version 460
// Reads controls, models and field samples. Advances by one tick the near hover cars that touch no
// body and no terrain, and reports those that it removes. An invocation takes one car through all
// substeps.
#include "shaders/store.glsl"

#include "shaders/field/glide.glsl"
#include "shaders/list.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_GLIDE_NEAR) {
    uint slot = list_item(LIST_GLIDE_NEAR, at);
    Body body = bodies[slot];
    glide(slot, body, felt_of(slot, quat_axes(body.orientation), false), parameters.substeps);
  }
}
