// How the narrow phase's kernels write a pair's manifold points and hand its bodies to the solver.
#include "shaders/collide/finding.h"
#include "shaders/collide/swept.glsl"

const Finding NO_FINDING = Finding(false, vec3(0), vec3(0, 1, 0), 0, 0);

void pair_put(uint pair, uint number, vec3 point, vec3 normal, float separation) {
  SPOT(pair, number).anchor_a = point;
  SPOT(pair, number).clearance = separation;
  SPOT(pair, number).normal = normal;
}

void join_solver(uint slot) {
  if (slot != SLOT_TERRAIN && solids[slot].role >= ROLE_WHEELED) {
    atomicOr(standings[slot].flags, IS_JOINED);
  }
}

void pair_close(uint pair, uint count) {
  pairs[pair].count = count;
  if (count > 0) {
    join_solver(pairs[pair].a);
    join_solver(pairs[pair].b);
  }
}

// How far a third body may push one of two towards the other.
float pair_shove(uint a, uint b) {
  return uintBitsToFloat(max(standings[a].shove, standings[b].shove));
}
