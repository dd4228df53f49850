// The claims with which pairs compete for their bodies in the graph colouring; see
// colour_pairs.comp.

layout(constant_id = SIZE_COLOUR) const uint colour_group = LIST_GROUP;

// What the priority of a pair of dynamic bodies is hashed from, besides the round. In a column or a
// row that was built in order, every second pair gets the same key. Those share no body, and win a
// round together, so it takes only two colours. Ordering a whole wall like that would line up the
// sweep's errors, and a tall one would sway until it fell.
uint colour_key(uint first, uint second) {
  return max(first, second) - min(first, second) == 1 ? min(first, second) % 2
                                                      : first * 0xc2b2ae35u ^ second;
}

// A pair's priority in a round. From the high bits down: the round, whether both bodies are
// dynamic, a hash of the two bodies' indices, and the indices themselves, which break ties.
uint64_t colour_claim(ContactPair pair, uint round) {
  uint first = colouring_bodies[pair.a].index;
  uint second = pair.b & (1u << ID_INDEX_BITS) - 1;
  if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
    second = colouring_bodies[pair.b].index;
  } else if (pair.b < SLOT_FIELDS) {
    second = tick_states[pair.b].index;
  }
  // With the same hash in every round, a heap would take half as many rounds again.
  uvec2 keys = pair_has_flag(pair, PAIR_B_DYNAMIC) ? uvec2(colour_key(first, second), round)
                                                   : uvec2(first, second);
  uint mixed = keys.x * 0x9e3779b1u ^ keys.y * 0x85ebca6bu;
  mixed = (mixed ^ mixed >> 15) * 0x9e3779b1u;
  return uint64_t((round + 1) << 10 | uint(pair_has_flag(pair, PAIR_B_DYNAMIC)) << 9 | mixed >> 23)
             << 48 |
         uint64_t(first) << ID_INDEX_BITS | second;
}

uint uncoloured_start(uint round) { return list_start(LIST_UNCOLOURED + round % 2); }

void colour_enter_round(uint pair_index, ContactPair pair, uint round) {
  uint64_t claim = colour_claim(pair, round);
  atomicMax(colouring_bodies[pair.a].claims[round % 2], claim);
  if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
    atomicMax(colouring_bodies[pair.b].claims[round % 2], claim);
  }
  uint at;
  LIST_RESERVE(counters.rounds[round], colour_group, at, 1)
  lists[uncoloured_start(round) + at] = pair_index;
}
