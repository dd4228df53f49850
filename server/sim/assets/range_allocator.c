#include "server/sim/assets/range_allocator.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

static uint32_t end_of(Allocation run) { return run.first_word + run.words; }

// The gap in front of a run, or for `run_count` the gap at the end. It may be empty.
static Allocation gap_before(const RangeAllocator *allocator, uint32_t run) {
  uint32_t first = run > 0 ? end_of(allocator->runs[run - 1]) : 0;
  return (Allocation){
      first,
      (run < allocator->run_count ? allocator->runs[run].first_word : allocator->words) - first};
}

static void insert_run(RangeAllocator *allocator, uint32_t run_index, Allocation run) {
  if (allocator->run_count == allocator->run_capacity) {
    allocator->run_capacity = 2 * allocator->run_capacity + 4;
    allocator->runs = memory_resize(allocator->runs, allocator->run_capacity, sizeof run);
  }
  memmove(allocator->runs + run_index + 1, allocator->runs + run_index,
          (allocator->run_count++ - run_index) * sizeof run);
  allocator->runs[run_index] = run;
}

static void remove_run(RangeAllocator *allocator, uint32_t run_index) {
  memmove(allocator->runs + run_index, allocator->runs + run_index + 1,
          (--allocator->run_count - run_index) * sizeof *allocator->runs);
  if (allocator->run_count == 0) {
    free(allocator->runs);
    allocator->runs = NULL;
    allocator->run_capacity = 0;
  }
}

// Allocates the start of the gap in front of a run.
static void fill_gap(RangeAllocator *allocator, uint32_t run_index, uint32_t words) {
  allocator->words_used += words;
  if (run_index == 0) {
    insert_run(allocator, run_index++, (Allocation){0, words});
  } else {
    allocator->runs[run_index - 1].words += words;
  }
  if (run_index < allocator->run_count && gap_before(allocator, run_index).words == 0) {
    allocator->runs[run_index - 1].words += allocator->runs[run_index].words;
    remove_run(allocator, run_index);
  }
}

bool range_allocator_reserve(RangeAllocator *allocator, Allocation *allocation, uint32_t words) {
  uint32_t run_index = 0;
  while (gap_before(allocator, run_index).words < words) {
    if (run_index++ == allocator->run_count) {
      return false;
    }
  }
  *allocation = (Allocation){gap_before(allocator, run_index).first_word, words};
  if (words > 0) {
    fill_gap(allocator, run_index, words);
  }
  return true;
}

static int compare_word_to_run(const void *key, const void *member) {
  uint32_t word = *(const uint32_t *)key;
  const Allocation *run = member;
  return (word >= end_of(*run)) - (word < run->first_word);
}

void range_allocator_release(RangeAllocator *allocator, Allocation *allocation) {
  if (allocation->words == 0) {
    return;
  }
  Allocation *run = bsearch(&allocation->first_word, allocator->runs, allocator->run_count,
                            sizeof *run, compare_word_to_run);
  uint32_t run_index = (uint32_t)(run - allocator->runs);
  Allocation rest = {end_of(*allocation), end_of(*run) - end_of(*allocation)};
  run->words = allocation->first_word - run->first_word;
  allocator->words_used -= allocation->words;
  *allocation = (Allocation){0};
  if (rest.words > 0) {
    insert_run(allocator, run_index + 1, rest);
  }
  if (allocator->runs[run_index].words == 0) {
    remove_run(allocator, run_index);
  }
}

// Of all stretches of the buffer whose gaps add up to `words`, finds the one whose runs have the
// fewest words, and returns its first run. Returns `run_count` if one gap is already large enough.
static uint32_t find_run_to_slide(const RangeAllocator *allocator, uint32_t words) {
  uint32_t best = allocator->run_count;
  uint32_t least_moved = UINT32_MAX;
  uint32_t vacant = 0;
  for (uint32_t first = 0, last = 0; last <= allocator->run_count; last++) {
    Allocation gap = gap_before(allocator, last);
    vacant += gap.words;
    while (first < last && vacant - gap_before(allocator, first).words >= words) {
      vacant -= gap_before(allocator, first++).words;
    }
    uint32_t moved = end_of(gap) - gap_before(allocator, first).first_word - vacant;
    if (vacant >= words && moved < least_moved) {
      least_moved = moved;
      best = moved > 0 ? first : allocator->run_count;
    }
  }
  return best;
}

// Slides down the allocations of a run that start within its first `budget` words.
static PoolMove slide_run(RangeAllocator *allocator, uint32_t run_index, uint32_t budget,
                          Allocation *const *allocations, uint32_t allocation_count) {
  Allocation run = allocator->runs[run_index];
  PoolMove move = {run.first_word, gap_before(allocator, run_index).first_word, 0};
  PoolMove starts = {move.from, move.to, run.words < budget ? run.words : budget};
  for (uint32_t i = 0; i < allocation_count; i++) {
    uint32_t first_word = move_address(starts, allocations[i]->first_word);
    if (first_word != allocations[i]->first_word) {
      allocations[i]->first_word = first_word;
      move.words += allocations[i]->words;
    }
  }
  assert(move.words >= starts.words);
  range_allocator_release(allocator, &(Allocation){move.from, move.words});
  fill_gap(allocator, run_index, move.words);
  return move;
}

Relocation range_allocator_compact(RangeAllocator *allocator, uint32_t words, uint32_t budget,
                                   Allocation *const *allocations, uint32_t allocation_count) {
  assert(words <= range_allocator_free_words(allocator));
  Relocation relocation = {0};
  for (uint32_t moved = 0; moved < budget && relocation.count < RELOCATION_MAX_MOVES;) {
    uint32_t run = find_run_to_slide(allocator, words);
    if (run == allocator->run_count) {
      break;
    }
    PoolMove move = slide_run(allocator, run, budget - moved, allocations, allocation_count);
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
