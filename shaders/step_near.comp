#version 460
// Reads controls, models, terrain, wheel contacts and the gathered keys. Advances by one tick the
// lone vehicles whose hulls may touch the terrain or whose wheels are on rough terrain, and reports
// those that it removes. An invocation takes one vehicle through all substeps.
#include "shaders/store.glsl"

#include "shaders/list.glsl"
#include "shaders/step.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_LONE_NEAR) { step_slot(list_item(LIST_LONE_NEAR, at), true); }
}
