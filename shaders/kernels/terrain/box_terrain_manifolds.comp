#version 460
// Reads the gathered terrain feature keys of boxes that go through the many-body solver. Writes the
// manifold points of their pairs with the terrain. An invocation handles one box.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"
#include "shaders/physics/solver/hull_manifold.h"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_HULLS) {
    uint slot = list_item(LIST_HULLS, at);
    if (!slot_has_flag(slot, TICK_IN_SOLVER)) {
      continue;
    }
    invocation_scratch.count = 0;
    KEEP_LOOP for (uint i = 0; i < HULL_QUARTERS; i++) {
      manifold_offer(OWN_SCRATCH, i, gathered[slot][i]);
    }
    uint world = tick_states[slot].world;
    BodyState body = bodies[slot];
    SweptHull hull = hull_sweep(body_properties[slot].hull, body, worlds[world].gravity,
                                parameters.tick_seconds);
    Ground ground = ground_around(worlds[world].terrain, body.position);
    float cover = manifold_check_buried(OWN_SCRATCH, hull, ground);
    uint pair = tick_states[slot].terrain_pair;
    KEEP_LOOP for (uint i = 0; i < invocation_scratch.count; i++) {
      TerrainContact contact = manifold_touch(OWN_SCRATCH, i, hull, ground, cover);
      pair_set_point(pair, i, contact.point, contact.normal, contact.separation);
    }
    pairs[pair].point_count = invocation_scratch.count;
  }
}
