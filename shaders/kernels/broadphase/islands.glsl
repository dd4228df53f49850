// Islands: sets of moving bodies that the broad phase connects, which sleep and wake as one.
//
// Islands are found anew in each tick, by lock-free union-find. A parent link only ever leads to a
// slot of the same island with a lower priority, so reading a stale link does no harm. Priorities
// are hashed, which keeps the paths short in whatever order bodies join.
#include "shaders/kernels/common/hashing.glsl"

uint island_priority(uint slot) { return slot * 0x9e3779b1u; }

uint island_root(uint slot) {
  KEEP_LOOP for (uint next = tick_states[slot].island; next != slot;) {
    uint grandparent = tick_states[next].island;
    if (grandparent != next) {
      tick_states[slot].island = grandparent;
    }
    slot = next;
    next = grandparent;
  }
  return slot;
}

void islands_union(uint one, uint other) {
  KEEP_LOOP while (one != other) {
    one = island_root(one);
    other = island_root(other);
    uint high = island_priority(one) > island_priority(other) ? one : other;
    other = high == one ? other : one;
    uint previous = atomicCompSwap(tick_states[high].island, high, other);
    one = previous == high ? other : previous;
  }
}

// What a body adds to each neighbour's neighbour_hash. A kinematic body's term changes for as long
// as the body moves, which keeps its neighbours awake.
uint neighbour_hash_term(uint slot) {
  uint64_t name = uint64_t(tick_states[slot].cache_id) + 1;
  if (is_moving_kinematic(slot)) {
    uvec3 bits = floatBitsToUint(bodies[slot].position.offset) +
                 3 * floatBitsToUint(bodies[slot].orientation.v);
    name += uint64_t(bits.x + 5 * bits.y + 7 * bits.z | 1u) << 32;
  }
  return uint(mix_bits(name));
}
