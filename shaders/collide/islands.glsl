// Islands: sets of moving bodies that are each other's neighbours, which sleep and wake as one.
// They are found anew in each tick, by union-find without locks. A link only ever leads to a slot
// of the same island that has a lower priority, so reading a stale one does no harm. Priorities are
// scrambled, which keeps the paths short in whatever order bodies join.
#include "shaders/hashing.glsl"

uint island_priority(uint slot) { return slot * 0x9e3779b1u; }

uint island_root(uint slot) {
  KEEP_LOOP for (uint next = standings[slot].island; next != slot;) {
    uint beyond = standings[next].island;
    if (beyond != next) {
      standings[slot].island = beyond;
    }
    slot = next;
    next = beyond;
  }
  return slot;
}

void islands_join(uint one, uint other) {
  KEEP_LOOP while (one != other) {
    one = island_root(one);
    other = island_root(other);
    uint high = island_priority(one) > island_priority(other) ? one : other;
    other = high == one ? other : one;
    uint held = atomicCompSwap(standings[high].island, high, other);
    one = held == high ? other : held;
  }
}

// What a body adds to a neighbour's company. A kinematic one's changes for as long as it moves.
uint company_of(uint slot) {
  uint64_t name = uint64_t(standings[slot].name) + 1;
  if (drifts(slot)) {
    uvec3 bits = floatBitsToUint(bodies[slot].position.offset) +
                 3 * floatBitsToUint(bodies[slot].orientation.v);
    name += uint64_t(bits.x + 5 * bits.y + 7 * bits.z | 1u) << 32;
  }
  return uint(mix_bits(name));
}
