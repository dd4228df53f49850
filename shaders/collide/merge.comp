#version 460
// Reads the bins of the pairs that were split into parts. Reduces them and writes the pairs'
// manifold points. The workgroup of a pair's first part handles the pair.
#include "shaders/store.glsl"

#include "shaders/collide/narrow.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/probe.glsl"
#include "shaders/collide/team.glsl"

#include "shaders/collide/split.glsl"

void main() {
  if (group_part() >= part_count()) {
    return;
  }
  Part part = part_read(group_part());
  if ((part.kind != PART_OF_TERRAIN && part.kind != PART_OF_LEVEL) || part.number != 0) {
    return;
  }
  uint slot = pairs[part.subject].a;
  team_begin(slot, pairs[part.subject].b);
  barrier();
  KEEP_LOOP for (uint bin = lane(); bin < BIN_COUNT; bin += TEAM_SIZE) {
    team_offer(bin_finding(part, bin));
  }
  team_finish(part, true, figure_of(slot, bodies[slot].position).swept);
}
