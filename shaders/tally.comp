#version 460
// Reads a tick's bodies and pairs. Adds up what each world gave the device to do. `first` and
// `count` are the stepped pages. There are few invocations, and each keeps its sums for as long as
// its items are of one world, so a large world's tally takes few atomics.
#include "shaders/store.glsl"

#include "shaders/list.glsl"

layout(local_size_x = LIST_GROUP) in;

#define PARTICLES_PER_TEST 16u

uint tallied_world = 0;
uvec4 sums = uvec4(0);

void flush() {
  if (sums != uvec4(0)) {
    atomicAdd(tallies[tallied_world].pairs, sums.x);
    atomicAdd(tallies[tallied_world].tests, sums.y);
    atomicAdd(tallies[tallied_world].spots, sums.z);
    atomicAdd(tallies[tallied_world].awake, sums.w);
  }
  sums = uvec4(0);
}

void add(uint world, uvec4 amounts) {
  if (world != tallied_world) {
    flush();
    tallied_world = world;
  }
  sums += amounts;
}

// A team shares out a mesh's particles, or a level's triangles, and a box takes one invocation.
uint tests_of(uint slot) {
  uint form = slot < SLOT_FIELDS ? solids[slot].form : FORM_BOX;
  return form == FORM_MESH ? solids[slot].grid.cluster_size * TEAM_SIZE / PARTICLES_PER_TEST
                           : (form == FORM_LEVEL ? TEAM_SIZE : 0);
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
      add(page.world, uvec4(0, (flags & IS_NEAR_GROUND) != 0, 0, 1));
    }
  }
  FOR_LISTED(at, LIST_PAIRS) {
    Pair pair = pairs[list_item(LIST_PAIRS, at)];
    add(standings[pair.a].world, uvec4(1, 1 + tests_of(pair.a) + tests_of(pair.b), pair.count, 0));
  }
  flush();
}
