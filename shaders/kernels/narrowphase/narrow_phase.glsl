// How the narrow phase's kernels write a pair's manifold points and hand its bodies to the solver.
#include "shaders/physics/collision/contact_candidate.h"
#include "shaders/kernels/common/swept_box.glsl"

const ContactCandidate NO_CONTACT = ContactCandidate(false, vec3(0), vec3(0, 1, 0), 0, 0);

void pair_set_point(uint pair, uint number, vec3 point, vec3 normal, float separation) {
  PAIR_POINT(pair, number).anchor_a = point;
  PAIR_POINT(pair, number).clearance = separation;
  PAIR_POINT(pair, number).normal = normal;
}

void join_solver(uint slot) {
  if (slot != SLOT_TERRAIN && slot_controller(slot) != CONTROLLER_NONE) {
    atomicOr(tick_states[slot].flags, TICK_IN_SOLVER);
  }
}

void pair_finish(uint pair, uint count) {
  pairs[pair].point_count = count;
  if (count > 0) {
    join_solver(pairs[pair].a);
    join_solver(pairs[pair].b);
  }
}

// How far a third body may push one of two towards the other.
float pair_push_distance(uint a, uint b) {
  return uintBitsToFloat(max(tick_states[a].push_distance, tick_states[b].push_distance));
}

// How near two convex shapes must come on their straight paths to get a manifold.
float convex_margin(uint pair, SweptBox a, SweptBox b) {
  return world_margin(tick_states[pairs[pair].a].world) + a.angular_reach + b.angular_reach +
         max(pair_push_distance(pairs[pair].a, pairs[pair].b), shared_translation(a, b));
}
