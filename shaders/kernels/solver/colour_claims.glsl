// The claims with which pairs compete for their bodies in the graph colouring; see
// colour_pairs.comp.

layout(constant_id = SIZE_COLOUR) const uint colour_group = LIST_GROUP;

// A hash that is the same for a set of pairs which share no body: every second one of those whose
// indices are equally far apart. A stack that was built in order has few such sets, and each wins
// as a whole, so it takes few rounds and colours. Any other pile gets as good as random numbers.
// With the same hash in every round, it would take half as many rounds again.
uint colour_hash(uint first, uint second, uint round) {
  uint stride = max(max(first, second) - min(first, second), 1);
  uint mixed = (2 * stride + min(first, second) / stride % 2) * 0x9e3779b1u ^ round * 0x85ebca6bu;
  return (mixed ^ mixed >> 15) * 0x9e3779b1u;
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
  uint mixed = colour_hash(first, second, round);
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
