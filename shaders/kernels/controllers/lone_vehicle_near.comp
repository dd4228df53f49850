#version 460
// Reads controls, models, terrain, wheel contacts and the gathered keys. Advances by one tick the
// lone vehicles whose hulls may touch the terrain or whose wheels are on rough terrain, and reports
// those that it removes. An invocation takes one vehicle through all substeps.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/controllers/lone_vehicle.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_LONE_NEAR) { lone_vehicle_step(list_item(LIST_LONE_NEAR, at), true); }
}
