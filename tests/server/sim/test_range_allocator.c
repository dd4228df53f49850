#include <criterion/criterion.h>

#include <string.h>

#include "server/sim/assets/range_allocator.h"
#include "tests/support/random.h"

enum { WORDS = 300, LEASES = 60 };

// Counts the places for leases of one size, word by word, and gives the first.
static uint32_t count_places(const bool *taken, uint32_t words, uint32_t *first) {
  uint32_t count = 0;
  for (uint32_t at = 0, vacant = 0; at < WORDS; at++) {
    vacant = taken[at] ? 0 : vacant + 1;
    if (vacant == words) {
      *first = count++ == 0 ? at + 1 - words : *first;
      vacant = 0;
    }
  }
  return count;
}

Test(pool, each_lease_takes_the_first_gap_that_fits) {
  RangeAllocator pool = {.words = WORDS};
  Allocation leases[LEASES] = {0};
  bool taken[WORDS] = {0};
  Random random = random_seeded(1);
  for (int step = 0; step < 3000; step++) {
    Allocation *lease = &leases[nrand48(random.state) % LEASES];
    memset(taken + lease->first_word, false, lease->words);
    range_allocator_release(&pool, lease);
    uint32_t words = 1 + (uint32_t)nrand48(random.state) % 12;
    uint32_t first = 0;
    uint32_t places = count_places(taken, words, &first);
    cr_assert_eq(range_allocator_reserve(&pool, lease, words), places > 0);
    cr_assert_eq(lease->first_word, first);
    memset(taken + first, true, lease->words);
  }
  for (int i = 0; i < LEASES; i++) {
    range_allocator_release(&pool, &leases[i]);
  }
  cr_assert(pool.words_used == 0 && pool.runs == NULL);
}

// The fewest taken words in any stretch that has so many vacant ones, by trying all stretches.
static uint32_t count_least_to_move(const uint32_t *owners, uint32_t words) {
  uint32_t least = UINT32_MAX;
  for (uint32_t first = 0; first < WORDS; first++) {
    uint32_t taken = 0;
    uint32_t vacant = 0;
    for (uint32_t at = first; at < WORDS && vacant < words; at++) {
      *(owners[at] != 0 ? &taken : &vacant) += 1;
    }
    least = vacant == words && taken < least ? taken : least;
  }
  return least;
}

// Carries the moves out on `owners`, and returns how many words they have.
static uint32_t apply_moves(uint32_t *owners, const Relocation *relocation) {
  uint32_t moved = 0;
  for (const PoolMove *move = relocation->moves; move < relocation->moves + relocation->count;
       move++) {
    for (uint32_t i = 0; i < move->words; i++, moved++) {
      cr_assert(owners[move->to + i] == 0 && owners[move->from + i] != 0);
      owners[move->to + i] = owners[move->from + i];
      owners[move->from + i] = 0;
    }
  }
  return moved;
}

Test(pool, all_that_is_free_can_be_reserved_by_moving_the_least_in_bounded_slices) {
  enum { BUDGET = 10, LARGEST = 24 };
  RangeAllocator pool = {.words = WORDS};
  Allocation leases[LEASES] = {0};
  Allocation *all[LEASES];
  uint32_t owners[WORDS] = {0}; // a lease's number plus 1
  for (int i = 0; i < LEASES; i++) {
    all[i] = &leases[i];
  }
  Random random = random_seeded(2);
  uint32_t sliced = 0;
  for (int step = 0; step < 1500; step++) {
    uint32_t number = (uint32_t)nrand48(random.state) % LEASES;
    Allocation *lease = &leases[number];
    memset(owners + lease->first_word, 0, lease->words * sizeof *owners);
    range_allocator_release(&pool, lease);
    uint32_t words = 1 + (uint32_t)nrand48(random.state) % (step % 3 == 0 ? LARGEST : 4);
    uint32_t least = count_least_to_move(owners, words);
    cr_assert_eq(words <= range_allocator_free_words(&pool), least != UINT32_MAX);
    uint32_t moved = 0;
    while (least != UINT32_MAX && !range_allocator_reserve(&pool, lease, words)) {
      Relocation relocation = range_allocator_compact(&pool, words, BUDGET, all, LEASES);
      uint32_t slice = apply_moves(owners, &relocation);
      cr_assert(slice > 0 && slice < BUDGET + LARGEST);
      sliced += moved > 0;
      moved += slice;
    }
    cr_assert_eq(moved, least != UINT32_MAX ? least : 0);
    for (uint32_t i = 0; i < lease->words; i++) {
      cr_assert_eq(owners[lease->first_word + i], 0);
      owners[lease->first_word + i] = number + 1;
    }
    for (uint32_t i = 0; i < LEASES; i++) {
      uint32_t end = leases[i].first_word + leases[i].words;
      cr_assert(end == 0 || (owners[leases[i].first_word] == i + 1 && owners[end - 1] == i + 1));
    }
  }
  cr_assert_gt(sliced, 50);
  for (int i = 0; i < LEASES; i++) {
    range_allocator_release(&pool, &leases[i]);
  }
}
