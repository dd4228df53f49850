#version 460
// Reads the claims of one round. Gives their winners a colour, and enters the others in the next.
// Many workgroups share one round, or one takes several; the colours come out the same.
#define RELAYED coherent
#include "shaders/store.glsl"

#include "shaders/constants.h"
#include "shaders/list.glsl"
#include "shaders/solve/claims.glsl"

layout(local_size_x = LIST_GROUP) in;

void take_colour(uint number, Pair pair, uint colour) {
  uint at;
  LISTING_GROW(counters.coloured[colour], LIST_GROUP, at)
  pairs[number].colour = colour;
  pairs[number].place = at;
  if (at == 0) {
    atomicOr(counters.colours, 1u << colour);
  }
  uint b = pair.b_moves != 0 ? pair.b : pair.a;
  if (colour == COLOUR_NONE) {
    atomicAdd(movers[pair.a].crowd, 1);
    atomicAdd(movers[b].crowd, pair.b_moves);
  } else {
    movers[pair.a].colours |= 1u << colour;
    movers[b].colours |= 1u << colour;
  }
}

void contest(uint number, uint round) {
  Pair pair = pairs[number];
  uint b = pair.b_moves != 0 ? pair.b : pair.a;
  uint64_t claim = claim_of(pair, round);
  bool wins = movers[pair.a].claims[round % 2] == claim && movers[b].claims[round % 2] == claim;
  bool hopeless =
      round + 1 == COLOUR_ROUNDS ||
      (pair.b_moves != 0 && max(movers[pair.a].degree, movers[b].degree) > COLOUR_MAX_DEGREE);
  if (wins || hopeless) {
    uint taken = movers[pair.a].colours | movers[b].colours;
    uint colour = pair.b_moves != 0 ? findLSB(~taken) : findMSB(taken) + 1;
    take_colour(number, pair, hopeless ? COLOUR_NONE : colour);
  } else {
    enter_round(number, pair, round + 1);
  }
}

void main() {
  uint end = parameters.first + parameters.count;
  KEEP_LOOP for (uint round = parameters.first; round < end && counters.rounds[round].count > 0;
                 round++) {
    FOR_SHARE(at, counters.rounds[round].count) {
      contest(lists[uncoloured_start(round) + at], round);
    }
    memoryBarrierBuffer();
    barrier();
  }
}
