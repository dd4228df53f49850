#version 460
// Graph colouring of the touching pairs. Reads the claims of one round. Gives the winners a colour,
// and enters the other pairs in the next round. An invocation handles one pair.
//
// Pairs of one colour share no dynamic body, so the solver can run them in parallel, without
// atomics, and still converge as Gauss-Seidel does. The method is Jones and Plassmann's:
//
// 1. prepare_contacts.comp enters every pair in round 0. To enter, a pair writes its claim, a
//    unique priority, to each of its dynamic bodies with an atomic maximum.
// 2. A pair that holds the claims of both bodies wins, and takes the lowest colour that neither
//    has.
// 3. The other pairs enter the next round. Claims grow with the round, so none needs clearing.
// 4. sort_by_colour.comp lists the pairs colour by colour, those of each refined island apart.
//
// Invariants:
// - Claims come from the bodies' indices in their world, never from slots or list order. So the
//   colours depend on the world alone, and are the same however the rounds are shared out.
// - A body has at most one winner in a round, so its mask of colours needs no atomic.
// - A pair with only one dynamic body has a lower priority, and takes a colour above all that the
//   body has. So the ground and static bodies are solved after the pairs that press on them.
// - A pair goes to COLOUR_OVERFLOW if the colours or the rounds run out, or if both its bodies are
//   dynamic and one touches more than COLOUR_MAX_DEGREE dynamic bodies.
// - So does a stray, which needs more colours than either of its bodies has pairs. Few strays share
//   a body, and each further colour would delay every sweep. A refined island keeps those colours.
#define SHARED_ACROSS_BARRIER coherent
#include "shaders/kernels/common/store.glsl"

#include "shaders/physics/records/constants.h"
#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/solver/colour_claims.glsl"
#include "shaders/kernels/common/subgroup.glsl"
#include "shaders/kernels/solver/waiting.glsl"

layout(local_size_x_id = SIZE_COLOUR) in;
layout(constant_id = SIZE_CONTACTS) const uint contact_group = LIST_GROUP;

// In place of a colour: the pair goes on to the next round, or the invocation has no pair.
#define UNCOLOURED COLOUR_COUNT

// Returns the pair's index within its colour. The invocations of a subgroup that take one colour
// share an atomic, and get consecutive indices. This needs uniform control flow.
uint reserve_in_colour(uint colour) {
  uvec4 takers = subgroup_match(colour, findMSB(UNCOLOURED) + 1);
  uint before = subgroupBallotExclusiveBitCount(takers);
  uint count = subgroupBallotBitCount(takers);
  uint first = 0;
  if (before == 0 && colour != UNCOLOURED) {
    LIST_RESERVE(counters.coloured[colour], contact_group, first, count)
  }
  return subgroupShuffle(first, subgroupBallotFindLSB(takers)) + before;
}

void assign_colour(uint pair_index, ContactPair pair, uint colour, uint at) {
  uint refined = colouring_bodies[pair.a].refined;
  if (refined != 0) {
    at = atomicAdd(refined_islands[refined - 1].colour_counts[colour], 1);
    atomicOr(refined_islands[refined - 1].colours, 1u << colour);
  } else if (at == 0) {
    atomicOr(counters.colours, 1u << colour);
  }
  lists[list_start(LIST_PAIR_COLOURS) + pair_index] = at * COLOUR_COUNT + colour;
  uint b = pair_has_flag(pair, PAIR_B_DYNAMIC) ? pair.b : pair.a;
  if (colour == COLOUR_OVERFLOW) {
    atomicAdd(solver_bodies[pair.a].overflow_pairs, 1);
    atomicAdd(solver_bodies[b].overflow_pairs, uint(b != pair.a));
  } else {
    colouring_bodies[pair.a].colours |= 1u << colour;
    colouring_bodies[b].colours |= 1u << colour;
  }
}

// Returns the colour that the pair is to take, or UNCOLOURED if it has entered the next round.
uint try_to_colour(uint pair_index, ContactPair pair, uint round) {
  uint b = pair_has_flag(pair, PAIR_B_DYNAMIC) ? pair.b : pair.a;
  uint64_t claim = colour_claim(pair, round);
  bool wins = colouring_bodies[pair.a].claims[round % 2] == claim &&
              colouring_bodies[b].claims[round % 2] == claim;
  bool is_dynamic = pair_has_flag(pair, PAIR_B_DYNAMIC);
  uint degree = max(colouring_bodies[pair.a].degree_or_mark, colouring_bodies[b].degree_or_mark);
  bool overflows = round + 1 == COLOUR_ROUNDS || (is_dynamic && degree > COLOUR_MAX_DEGREE);
  if (wins || overflows) {
    uint taken = colouring_bodies[pair.a].colours | colouring_bodies[b].colours;
    uint colour = is_dynamic ? findLSB(~taken) : findMSB(taken) + 1;
    bool is_stray = is_dynamic && colour >= max(degree, COLOUR_LEAST_STRAY) &&
                    colouring_bodies[pair.a].refined == 0;
    return overflows || is_stray ? COLOUR_OVERFLOW : colour;
  }
  colour_enter_round(pair_index, pair, round + 1);
  return UNCOLOURED;
}

// `at` may be past the round's `count`. This needs uniform control flow.
void colour_listed_pair(uint round, uint at, uint count) {
  uint pair_index = 0;
  ContactPair pair;
  uint colour = UNCOLOURED;
  bool is_refined = false;
  if (at < count) {
    pair_index = lists[uncoloured_start(round) + at];
    pair = pairs[pair_index];
    colour = try_to_colour(pair_index, pair, round);
    is_refined = colouring_bodies[pair.a].refined != 0;
  }
  uint index_in_colour = reserve_in_colour(is_refined ? UNCOLOURED : colour);
  if (colour != UNCOLOURED) {
    assign_colour(pair_index, pair, colour, index_in_colour);
  }
}

// Many workgroups share one round, or one workgroup takes several in turn.
void colour_some_rounds() {
  uint end = parameters.first + parameters.count;
  KEEP_LOOP for (uint round = parameters.first; round < end && counters.rounds[round].count > 0;
                 round++) {
    uint count = counters.rounds[round].count;
    FOR_GRID_STRIDE_UNIFORM(at, count) { colour_listed_pair(round, at, count); }
    groupMemoryBarrier();
    barrier();
  }
}

// Many workgroups share all the rounds; see waiting.glsl. Rounds only get shorter, so a workgroup
// that draws no batch of a round is not needed any more.
void colour_all_rounds() {
  uint batches = 0;
  KEEP_LOOP for (uint round = 0; round < COLOUR_ROUNDS; round++) {
    uint batch;
    DRAW_BATCH(batch, counters.round_batches[0][round])
    if (round > 0) {
      KEEP_LOOP while (POLL(counters.round_batches[1][round - 1]) < batches) {}
      memoryBarrierBuffer();
    }
    uint count = counters.rounds[round].count;
    batches = (count + gl_WorkGroupSize.x - 1) / gl_WorkGroupSize.x;
    if (batch >= batches) {
      return;
    }
    KEEP_LOOP while (batch < batches) {
      colour_listed_pair(round, batch * gl_WorkGroupSize.x + gl_LocalInvocationID.x, count);
      memoryBarrierBuffer();
      barrier();
      if (gl_LocalInvocationID.x == 0) {
        atomicAdd(counters.round_batches[1][round], 1);
      }
      DRAW_BATCH(batch, counters.round_batches[0][round])
    }
  }
}

void main() {
  if (device_may_wait != 0) {
    colour_all_rounds();
  } else {
    colour_some_rounds();
  }
}
