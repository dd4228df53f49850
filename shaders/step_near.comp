#version 460
// Reads controls, models, terrain, footings and the gathered keys. Advances by one tick the
// vehicles that touch no other body, but whose hulls may touch the terrain or whose wheels find it
// rough, and lists those that it removes. An invocation takes one through all substeps.
#include "shaders/store.glsl"

#include "shaders/list.glsl"
#include "shaders/step.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_LONE_NEAR) { step_slot(list_item(LIST_LONE_NEAR, at), true); }
}
