#version 460
// Reads a tick's bodies and pairs. Adds up each world's workload. `first` and `count` are the
// stepped pages. There are few invocations, each with many slots and pairs. An invocation keeps its
// sums for as long as its items are of one world, so a large world takes few atomics.
#include "shaders/store.glsl"

#include "shaders/list.glsl"

layout(local_size_x = LIST_GROUP) in;

#define PARTICLES_PER_TEST 16u

uint summed_world = 0;
uvec4 sums = uvec4(0);

void flush_sums() {
  if (sums != uvec4(0)) {
    atomicAdd(tallies[summed_world].pairs, sums.x);
    atomicAdd(tallies[summed_world].tests, sums.y);
    atomicAdd(tallies[summed_world].spots, sums.z);
    atomicAdd(tallies[summed_world].awake, sums.w);
  }
  sums = uvec4(0);
}

void add_workload(uint world, uvec4 amounts) {
  if (world != summed_world) {
    flush_sums();
    summed_world = world;
  }
  sums += amounts;
}

// A workgroup shares out a mesh's particles, or a level's triangles, and a box takes one
// invocation.
uint narrow_phase_cost(uint slot) {
  uint shape_type = slot < SLOT_FIELDS ? solids[slot].form : FORM_BOX;
  return shape_type == FORM_MESH ? solids[slot].grid.cluster_size * TEAM_SIZE / PARTICLES_PER_TEST
                           : (shape_type == FORM_LEVEL ? TEAM_SIZE : 0);
}

void main() {
  if (counters.overflowed != 0) {
    return;
  }
  FOR_SHARE(at, parameters.count * PAGE_SLOTS) {
    Page page = pages[parameters.first + at / PAGE_SLOTS];
    uint slot = page.first_slot + at % PAGE_SLOTS;
    uint flags = standings[slot].flags;
    if (tags[slot].generation != 0 && solids[slot].role != ROLE_STATIC &&
        (flags & IS_ASLEEP) == 0) {
      add_workload(page.world, uvec4(0, (flags & IS_NEAR_GROUND) != 0, 0, 1));
    }
  }
  FOR_LISTED(at, LIST_PAIRS) {
    Pair pair = pairs[list_item(LIST_PAIRS, at)];
    add_workload(standings[pair.a].world, uvec4(1, 1 + narrow_phase_cost(pair.a) + narrow_phase_cost(pair.b), pair.count, 0));
  }
  flush_sums();
}
