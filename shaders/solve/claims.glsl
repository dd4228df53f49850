// Colouring, after Jones and Plassmann: in each round every uncoloured pair claims its bodies, and
// one that holds both takes a colour that neither has. Claims come from ids, so the colours depend
// on the world alone. Pairs with something fixed go last, and so have the last word in a substep.

uint64_t claim_of(Pair pair, uint round) {
  uint first = standings[pair.a].index;
  uint second =
      pair.b >= SLOT_FIELDS ? pair.b & (1u << ID_INDEX_BITS) - 1 : standings[pair.b].index;
  uint mixed = first * 0x9e3779b1u ^ second * 0x85ebca6bu;
  mixed = (mixed ^ mixed >> 15) * 0x9e3779b1u;
  return uint64_t((round + 1) << 10 | pair.b_moves << 9 | mixed >> 23) << 48 |
         uint64_t(first) << ID_INDEX_BITS | second;
}

uint uncoloured_start(uint round) { return list_start(LIST_UNCOLOURED + round % 2); }

void enter_round(uint number, Pair pair, uint round) {
  uint64_t claim = claim_of(pair, round);
  atomicMax(movers[pair.a].claims[round % 2], claim);
  if (pair.b_moves != 0) {
    atomicMax(movers[pair.b].claims[round % 2], claim);
  }
  uint at;
  LISTING_GROW(counters.rounds[round], LIST_GROUP, at)
  lists[uncoloured_start(round) + at] = number;
}
