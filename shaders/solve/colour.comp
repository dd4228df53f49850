#version 460
// Reads the claims of one round. Gives their winners a colour, and enters the others in the next.
// Many workgroups share one round, or one takes several; the colours come out the same.
#define RELAYED coherent
#include "shaders/store.glsl"

#include "shaders/constants.h"
#include "shaders/list.glsl"
#include "shaders/solve/claims.glsl"
#include "shaders/subgroup.glsl"

layout(local_size_x_id = SIZE_COLOUR) in;
layout(constant_id = SIZE_CONTACTS) const uint contact_group = LIST_GROUP;

// In place of a colour: the pair goes on to the next round, or the invocation has no pair.
#define UNCOLOURED COLOUR_COUNT

// The invocations of a subgroup that take one colour share an atomic, and get places side by side.
// This needs uniform control flow.
uint take_place(uint colour) {
  uvec4 takers = subgroup_match(colour, findMSB(UNCOLOURED) + 1);
  uint before = subgroupBallotExclusiveBitCount(takers);
  uint count = subgroupBallotBitCount(takers);
  uint first = 0;
  if (before == 0 && colour != UNCOLOURED) {
    LISTING_GROW(counters.coloured[colour], contact_group, first, count)
  }
  return subgroupShuffle(first, subgroupBallotFindLSB(takers)) + before;
}

void take_colour(uint number, Pair pair, uint colour, uint at) {
  lists[list_start(LIST_PLACES) + number] = at * COLOUR_COUNT + colour;
  if (at == 0) {
    atomicOr(counters.colours, 1u << colour);
  }
  uint b = pair_is(pair, PAIR_B_MOVES) ? pair.b : pair.a;
  if (colour == COLOUR_NONE) {
    atomicAdd(movers[pair.a].crowd, 1);
    atomicAdd(movers[b].crowd, uint(b != pair.a));
  } else {
    contenders[pair.a].colours |= 1u << colour;
    contenders[b].colours |= 1u << colour;
  }
}

// Returns the colour that the pair is to take.
uint contest(uint number, Pair pair, uint round) {
  uint b = pair_is(pair, PAIR_B_MOVES) ? pair.b : pair.a;
  uint64_t claim = claim_of(pair, round);
  bool wins =
      contenders[pair.a].claims[round % 2] == claim && contenders[b].claims[round % 2] == claim;
  bool hopeless = round + 1 == COLOUR_ROUNDS ||
                  (pair_is(pair, PAIR_B_MOVES) &&
                   max(contenders[pair.a].degree, contenders[b].degree) > COLOUR_MAX_DEGREE);
  if (wins || hopeless) {
    uint taken = contenders[pair.a].colours | contenders[b].colours;
    uint colour = pair_is(pair, PAIR_B_MOVES) ? findLSB(~taken) : findMSB(taken) + 1;
    return hopeless ? COLOUR_NONE : colour;
  }
  enter_round(number, pair, round + 1, claim + CLAIM_PER_ROUND);
  return UNCOLOURED;
}

void main() {
  uint end = parameters.first + parameters.count;
  KEEP_LOOP for (uint round = parameters.first; round < end && counters.rounds[round].count > 0;
                 round++) {
    uint count = counters.rounds[round].count;
    FOR_SHARE_UNIFORMLY(at, count) {
      uint number = 0;
      Pair pair;
      uint colour = UNCOLOURED;
      if (at < count) {
        number = lists[uncoloured_start(round) + at];
        pair = pairs[number];
        colour = contest(number, pair, round);
      }
      uint place = take_place(colour);
      if (colour != UNCOLOURED) {
        take_colour(number, pair, colour, place);
      }
    }
    groupMemoryBarrier();
    barrier();
  }
}
