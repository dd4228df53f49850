// Keeps each body's pairs in the order of their colours, where one dispatch solves all colours; see
// by_colour.glsl. A pair leaves a mark with its bodies, which their next pairs wait for.
#include "shaders/kernels/solver/waiting.glsl"

// Counts the batches that have been drawn. The colouring has no more use for this word.
#define DRAWN_BATCHES lists[list_start(LIST_UNCOLOURED)]

uint pair_colour;

// `first` counts the tick's dispatches. The high bit tells a mark from a degree.
uint colour_mark(uint colour) { return 0x80000000u | parameters.first * COLOUR_COUNT + colour; }

uvec2 pair_dynamic_slots(ContactPair pair) {
  return uvec2(pair.a, pair_has_flag(pair, PAIR_B_DYNAMIC) ? pair.b : pair.a);
}

// The colours of each body's pairs that come before this one.
uvec2 earlier_colours(ContactPair pair) {
  uvec2 slots = pair_dynamic_slots(pair);
  return uvec2(colouring_bodies[slots.x].colours, colouring_bodies[slots.y].colours) &
         (1u << pair_colour) - 1;
}

// Returns when the bodies' velocities may be read.
void wait_for_earlier_pairs(ContactPair pair, uvec2 earlier) {
  uvec2 slots = pair_dynamic_slots(pair);
  uvec2 wanted = uvec2(colour_mark(findMSB(earlier.x)), colour_mark(findMSB(earlier.y)));
  KEEP_LOOP while (earlier != uvec2(0)) {
    uvec2 marks = uvec2(POLL(colouring_bodies[slots.x].degree_or_mark),
                        POLL(colouring_bodies[slots.y].degree_or_mark));
    earlier *= uvec2(notEqual(marks, wanted));
  }
  memoryBarrierBuffer();
}

void release_later_pairs(ContactPair pair) {
  uvec2 slots = pair_dynamic_slots(pair);
  if (pair_colour != COLOUR_OVERFLOW) {
    memoryBarrierBuffer();
    atomicExchange(colouring_bodies[slots.x].degree_or_mark, colour_mark(pair_colour));
    if (slots.y != slots.x) {
      atomicExchange(colouring_bodies[slots.y].degree_or_mark, colour_mark(pair_colour));
    }
  }
}
