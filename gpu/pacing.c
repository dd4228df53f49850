#include "gpu/pacing.h"

// The last two are in what one workgroup is left to take.
enum { HOLD_TICKS = 8, CROWD_COLOURS = 12, CROWD_ROUNDS = 16, URGENT = 4, FILLING = 16 };

// Eight invocations take this many pairs in at most 512 turns, each of about 100 rounds of loops.
enum { NARROW_MOST_MANIFOLDS = 4096 };

// Returns the urgent ones.
static uint64_t learn(uint8_t *ticks, const Listing *listings, uint32_t count, uint32_t narrow) {
  uint64_t urgent = 0;
  for (uint32_t i = 0; i < count; i++) {
    // What follows a long list may fill up within one tick.
    uint32_t expected = i > 0 ? listings[i - 1].count / FILLING : 0;
    expected = listings[i].count > expected ? listings[i].count : expected;
    ticks[i] = expected > narrow ? HOLD_TICKS : ticks[i] - (ticks[i] > 0);
    urgent |= (uint64_t)(expected > URGENT * narrow) << i;
  }
  return urgent;
}

static uint64_t held(const uint8_t *ticks, uint32_t count) {
  uint64_t wide = 0;
  for (uint32_t i = 0; i < count; i++) {
    wide |= (uint64_t)(ticks[i] > 0) << i;
  }
  return wide;
}

static void update_wide(Pacing *pacing) {
  pacing->wide =
      (Turns){held(pacing->colour_ticks, COLOUR_COUNT), held(pacing->round_ticks, COLOUR_ROUNDS)};
  if (pacing->all_ticks > 0) {
    pacing->wide = pacing->urgent =
        (Turns){(1ULL << COLOUR_COUNT) - 1, (1ULL << COLOUR_ROUNDS) - 1};
  }
}

void pacing_learn(Pacing *pacing, const Counters *counters, const uint32_t *constants) {
  uint32_t two_groups = 2 * constants[SIZE_COLOUR];
  pacing->urgent.colours =
      learn(pacing->colour_ticks, counters->coloured, COLOUR_COUNT, LIST_GROUP);
  pacing->urgent.rounds = learn(pacing->round_ticks, counters->rounds, COLOUR_ROUNDS,
                                two_groups > LIST_GROUP ? two_groups : LIST_GROUP);
  // Falling bodies may all land at once.
  if (counters->lists[LIST_MOVERS].count > FILLING * LIST_GROUP) {
    pacing->colour_ticks[0] = pacing->round_ticks[0] = HOLD_TICKS;
  }
  bool is_large = constants[CONSTANT_CAPS_LOOPS] != 0 &&
                  counters->pools[POOL_MANIFOLDS].count > NARROW_MOST_MANIFOLDS;
  pacing->all_ticks = is_large ? HOLD_TICKS : pacing->all_ticks - (pacing->all_ticks > 0);
  update_wide(pacing);
}

uint32_t pacing_most_manifolds(const Pacing *pacing, const uint32_t *constants) {
  return constants[CONSTANT_CAPS_LOOPS] != 0 && pacing->all_ticks == 0 ? NARROW_MOST_MANIFOLDS
                                                                       : UINT32_MAX;
}

void pacing_expect_crowd(Pacing *pacing) {
  memset(pacing->colour_ticks, HOLD_TICKS, CROWD_COLOURS);
  memset(pacing->round_ticks, HOLD_TICKS, CROWD_ROUNDS);
  update_wide(pacing);
  pacing->urgent = pacing->wide;
}

bool pacing_tolerates(const Pacing *pacing, Turns wide) {
  return (pacing->urgent.colours & ~wide.colours) == 0 &&
         (pacing->urgent.rounds & ~wide.rounds) == 0;
}
