#version 460
// Reads the gathered terrain feature keys of boxes that go through the many-body solver. Writes the
// manifold points of their pairs with the terrain. An invocation handles one box.
#include "shaders/store.glsl"

#include "shaders/collide/narrow.glsl"
#include "shaders/list.glsl"
#include "shaders/manifold.h"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_LISTED(at, LIST_HULLS) {
    uint slot = list_item(LIST_HULLS, at);
    if (!slot_is(slot, IS_JOINED)) {
      continue;
    }
    invocation_work.count = 0;
    KEEP_LOOP for (uint i = 0; i < HULL_QUARTERS; i++) {
      manifold_offer(OWN_WORK, i, gathered[slot][i]);
    }
    uint world = standings[slot].world;
    Body body = bodies[slot];
    Hull hull = hull_sweep(solids[slot].hull, body, worlds[world].gravity, parameters.tick_seconds);
    Ground ground = ground_around(worlds[world].terrain, body.position);
    float cover = manifold_check_cover(OWN_WORK, hull, ground);
    uint pair = standings[slot].terrain_pair;
    KEEP_LOOP for (uint i = 0; i < invocation_work.count; i++) {
      Touch contact = manifold_touch(OWN_WORK, i, hull, ground, cover);
      pair_put(pair, i, contact.point, contact.normal, contact.separation);
    }
    pairs[pair].count = invocation_work.count;
  }
}
