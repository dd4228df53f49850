#include "sim/pool.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static uint32_t end_of(Lease run) { return run.first_word + run.words; }

// The gap in front of a run, or with `run_count` the one at the end. It may be empty.
static Lease gap_before(const Pool *pool, uint32_t run) {
  uint32_t first = run > 0 ? end_of(pool->runs[run - 1]) : 0;
  return (Lease){first, (run < pool->run_count ? pool->runs[run].first_word : pool->words) - first};
}

static void insert_run(Pool *pool, uint32_t at, Lease run) {
  if (pool->run_count == pool->run_room) {
    pool->run_room = 2 * pool->run_room + 4;
    pool->runs = memory_resize(pool->runs, pool->run_room, sizeof run);
  }
  memmove(pool->runs + at + 1, pool->runs + at, (pool->run_count++ - at) * sizeof run);
  pool->runs[at] = run;
}

static void remove_run(Pool *pool, uint32_t at) {
  memmove(pool->runs + at, pool->runs + at + 1, (--pool->run_count - at) * sizeof *pool->runs);
  if (pool->run_count == 0) {
    free(pool->runs);
    pool->runs = NULL;
    pool->run_room = 0;
  }
}

// Takes the start of the gap in front of run `at`.
static void fill_gap(Pool *pool, uint32_t at, uint32_t words) {
  pool->words_used += words;
  if (at == 0) {
    insert_run(pool, at++, (Lease){0, words});
  } else {
    pool->runs[at - 1].words += words;
  }
  if (at < pool->run_count && gap_before(pool, at).words == 0) {
    pool->runs[at - 1].words += pool->runs[at].words;
    remove_run(pool, at);
  }
}

bool pool_reserve(Pool *pool, Lease *lease, uint32_t words) {
  uint32_t at = 0;
  while (gap_before(pool, at).words < words) {
    if (at++ == pool->run_count) {
      return false;
    }
  }
  *lease = (Lease){gap_before(pool, at).first_word, words};
  if (words > 0) {
    fill_gap(pool, at, words);
  }
  return true;
}

static int compare_word_to_run(const void *key, const void *member) {
  uint32_t word = *(const uint32_t *)key;
  const Lease *run = member;
  return (word >= end_of(*run)) - (word < run->first_word);
}

void pool_release(Pool *pool, Lease *lease) {
  if (lease->words == 0) {
    return;
  }
  Lease *run =
      bsearch(&lease->first_word, pool->runs, pool->run_count, sizeof *run, compare_word_to_run);
  uint32_t at = (uint32_t)(run - pool->runs);
  Lease rest = {end_of(*lease), end_of(*run) - end_of(*lease)};
  run->words = lease->first_word - run->first_word;
  pool->words_used -= lease->words;
  *lease = (Lease){0};
  if (rest.words > 0) {
    insert_run(pool, at + 1, rest);
  }
  if (pool->runs[at].words == 0) {
    remove_run(pool, at);
  }
}

// Of all stretches of the pool whose gaps add up to `words`, finds the one whose runs have the
// fewest words, and returns its first run. With `run_count`, one gap is enough.
static uint32_t find_run_to_slide(const Pool *pool, uint32_t words) {
  uint32_t best = pool->run_count;
  uint32_t least_moved = UINT32_MAX;
  uint32_t vacant = 0;
  for (uint32_t first = 0, last = 0; last <= pool->run_count; last++) {
    Lease gap = gap_before(pool, last);
    vacant += gap.words;
    while (first < last && vacant - gap_before(pool, first).words >= words) {
      vacant -= gap_before(pool, first++).words;
    }
    uint32_t moved = end_of(gap) - gap_before(pool, first).first_word - vacant;
    if (vacant >= words && moved < least_moved) {
      least_moved = moved;
      best = moved > 0 ? first : pool->run_count;
    }
  }
  return best;
}

// Slides down those leases of a run that start within its first `budget` words.
static Move slide_run(Pool *pool, uint32_t at, uint32_t budget, Lease *const *leases,
                      uint32_t lease_count) {
  Lease run = pool->runs[at];
  Move move = {run.first_word, gap_before(pool, at).first_word, 0};
  Move starts = {move.from, move.to, run.words < budget ? run.words : budget};
  for (uint32_t i = 0; i < lease_count; i++) {
    uint32_t first_word = move_address(starts, leases[i]->first_word);
    if (first_word != leases[i]->first_word) {
      leases[i]->first_word = first_word;
      move.words += leases[i]->words;
    }
  }
  assert(move.words >= starts.words);
  pool_release(pool, &(Lease){move.from, move.words});
  fill_gap(pool, at, move.words);
  return move;
}

Relocation pool_compact(Pool *pool, uint32_t words, uint32_t budget, Lease *const *leases,
                        uint32_t lease_count) {
  assert(words <= pool_free_words(pool));
  Relocation relocation = {0};
  for (uint32_t moved = 0; moved < budget && relocation.count < RELOCATION_MAX_MOVES;) {
    uint32_t run = find_run_to_slide(pool, words);
    if (run == pool->run_count) {
      break;
    }
    Move move = slide_run(pool, run, budget - moved, leases, lease_count);
    relocation.moves[relocation.count++] = move;
    moved += move.words;
  }
  return relocation;
}

uint32_t relocation_address(const Relocation *relocation, uint32_t word) {
  for (uint32_t i = 0; i < relocation->count; i++) {
    word = move_address(relocation->moves[i], word);
  }
  return word;
}
