#version 460
// Reads controls, models and terrain. Advances by one tick the lone vehicles whose hulls touch
// nothing, and reports those that it removes. An invocation takes one vehicle through all substeps.
#include "shaders/store.glsl"

#include "shaders/list.glsl"
#include "shaders/step.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_LONE_CLEAR) { step_slot(list_item(LIST_LONE_CLEAR, at), false); }
}
