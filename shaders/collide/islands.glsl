// Islands: sets of moving bodies that are each other's neighbours, which sleep and wake as one.
// They are found anew in each tick, by union-find without locks. A link only ever leads to a lower
// slot of the same island, so reading a stale one does no harm.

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
    uint high = max(one, other);
    other = min(one, other);
    uint held = atomicCompSwap(standings[high].island, high, other);
    one = held == high ? other : held;
  }
}
