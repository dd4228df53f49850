#include <criterion/criterion.h>

#include <math.h>

#include "server/sim/tick/joint_schedule.h"
#include "shaders/physics/records/joints.h"
#include "tests/support/random.h"

enum { MAX_JOINTS = 40, MAX_BLOCKS = 2 * MAX_JOINTS, MAX_ENTRIES = MAX_BLOCKS * MAX_BLOCKS };

// A system with the sparsity of an island's, in which each block is one number.
typedef struct BlockSystem {
  uint32_t size;
  double matrix[MAX_BLOCKS][MAX_BLOCKS];
  double right[MAX_BLOCKS];
  double solution[MAX_BLOCKS];
  double factor[MAX_ENTRIES];
  double forward[MAX_ENTRIES]; // as FactorEntry.vector
} BlockSystem;

static bool has_block(const JointEdge *edges, uint32_t block) {
  return block % 2 == 0 || edges[block / 2].has_angular_rows;
}

// J * transpose(J) plus a compliance, for a random Jacobian with one column for each body.
static void draw_system(BlockSystem *system, const JointEdge *edges, uint32_t count,
                        Random *random) {
  double jacobian[MAX_BLOCKS][MAX_JOINTS + 1] = {0};
  system->size = 2 * count;
  for (uint32_t block = 0; block < system->size; block++) {
    for (int side = 0; side < 2 && has_block(edges, block); side++) {
      uint32_t body = edges[block / 2].bodies[side];
      if (body != JOINT_EDGE_FIXED_END) {
        jacobian[block][body] = random_between(random, 0.5f, 1) * (side == 0 ? 1.0 : -1.0);
      }
    }
    system->right[block] = has_block(edges, block) ? random_between(random, -1, 1) : 0;
    for (uint32_t other = 0; other <= block; other++) {
      double sum = other == block ? 0.1 : 0;
      for (uint32_t body = 0; body <= count; body++) {
        sum += jacobian[block][body] * jacobian[other][body];
      }
      system->matrix[block][other] = system->matrix[other][block] = sum;
    }
  }
}

static uint32_t low_half(uint32_t word) { return word & 0xffffU; }

static uint32_t high_half(uint32_t word) { return word >> 16U; }

static const uint32_t *entry_words(const uint32_t *schedule, uint32_t entry) {
  return schedule + SCHEDULE_HEADER_WORDS + schedule[0] + 1 + (size_t)SCHEDULE_ENTRY_WORDS * entry;
}

// The device takes a level's entries in parallel, so an update may use only those of earlier
// levels.
static void factor_level(BlockSystem *system, const uint32_t *schedule, uint32_t level) {
  const uint32_t *starts = schedule + SCHEDULE_HEADER_WORDS + level;
  for (uint32_t entry = low_half(starts[0]); entry < low_half(starts[1]); entry++) {
    const uint32_t *words = entry_words(schedule, entry);
    double value = system->matrix[low_half(words[0])][high_half(words[0])];
    double right = system->right[low_half(words[0])];
    for (uint32_t at = words[2]; at < entry_words(schedule, entry + 1)[2]; at++) {
      cr_assert_lt(low_half(schedule[at]), low_half(starts[0]));
      cr_assert_lt(high_half(schedule[at]), low_half(starts[0]));
      value -= system->factor[low_half(schedule[at])] * system->factor[high_half(schedule[at])];
      right -= system->forward[low_half(schedule[at])];
    }
    if (entry < high_half(starts[0])) {
      system->factor[entry] = sqrt(value);
      system->forward[entry] = right / system->factor[entry];
    } else {
      system->factor[entry] = value / system->factor[words[1]];
      system->forward[entry] = system->factor[entry] * system->forward[words[1]];
    }
  }
}

// A level's results are stored together, so a column that needed another of its level would be
// wrong.
static void substitute_level(BlockSystem *system, const uint32_t *schedule, uint32_t level) {
  uint32_t starts = schedule[SCHEDULE_HEADER_WORDS + level];
  double known[MAX_BLOCKS];
  memcpy(known, system->solution, sizeof known);
  for (uint32_t entry = low_half(starts); entry < high_half(starts); entry++) {
    const uint32_t *words = entry_words(schedule, entry);
    double value = system->forward[entry];
    for (uint32_t i = 0; i < high_half(words[1]); i++) {
      uint32_t other = low_half(words[1]) + i;
      value -= system->factor[other] * known[low_half(entry_words(schedule, other)[0])];
    }
    system->solution[low_half(words[0])] = value / system->factor[entry];
  }
}

static void assert_solves(const uint32_t *schedule, const JointEdge *edges, uint32_t count,
                          Random *random) {
  BlockSystem *system = memory_zeroed(1, sizeof *system);
  draw_system(system, edges, count, random);
  for (uint32_t level = 0; level < schedule[0]; level++) {
    factor_level(system, schedule, level);
  }
  for (uint32_t level = schedule[0]; level-- > 0;) {
    substitute_level(system, schedule, level);
  }
  for (uint32_t row = 0; row < system->size; row++) {
    double sum = 0;
    for (uint32_t column = 0; column < system->size; column++) {
      sum += system->matrix[row][column] * system->solution[column];
    }
    cr_assert(fabs(sum - system->right[row]) < 1e-9, "row %u gives %g for %g", row, sum,
              system->right[row]);
  }
  free(system);
}

// A tree, and then up to three joints that close loops or hold a body to the world.
static uint32_t draw_island(JointEdge *edges, Random *random) {
  enum { MAX_EXTRA = 3, NEAR_BODIES = 4 };
  uint32_t bodies = 2 + random_below(random, MAX_JOINTS - MAX_EXTRA);
  uint32_t count = bodies - 1 + random_below(random, MAX_EXTRA + 1);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t body = i + 1 < bodies ? i + 1 : random_below(random, bodies);
    uint32_t other = i + 1 < bodies
                         ? i - random_below(random, i < NEAR_BODIES ? i + 1 : NEAR_BODIES)
                         : random_below(random, 2 * (size_t)bodies);
    edges[i] = (JointEdge){{body, other < bodies && other != body ? other : JOINT_EDGE_FIXED_END},
                           random_below(random, 2) == 0};
  }
  return count;
}

Test(joint_schedule, following_it_solves_the_system_of_a_random_island) {
  Random random = random_seeded(1);
  ScheduleWords words = {0};
  for (int i = 0; i < 200; i++) {
    JointEdge edges[MAX_JOINTS];
    uint32_t count = draw_island(edges, &random);
    size_t start = words.count;
    cr_assert(joint_schedule_append(&words, edges, count), "island %d of %u joints", i, count);
    cr_assert_eq(joint_schedule_length(words.items + start), words.count - start);
    assert_solves(words.items + start, edges, count, &random);
  }
  array_free(&words);
}

// Appends the schedule of a grid that hangs from the world by its top row. One column is a chain.
static bool append_grid(ScheduleWords *words, uint32_t columns, uint32_t rows, bool is_welded) {
  ARRAY(JointEdge) edges = {0};
  for (uint32_t body = 0; body < columns * rows; body++) {
    uint32_t above = body >= columns ? body - columns : JOINT_EDGE_FIXED_END;
    array_push(&edges, ((JointEdge){{body, above}, is_welded}));
    if (body % columns > 0) {
      array_push(&edges, ((JointEdge){{body, body - 1}, is_welded}));
    }
  }
  bool is_sparse = joint_schedule_append(words, edges.items, (uint32_t)edges.count);
  array_free(&edges);
  return is_sparse;
}

// Cyclic reduction halves a chain in each level. A weld has two blocks, which take a level each.
Test(joint_schedule, the_levels_of_a_chain_grow_with_the_logarithm_of_its_length) {
  for (uint32_t doublings = 0; doublings <= 10; doublings++) {
    for (uint32_t blocks = 1; blocks <= 2; blocks++) {
      ScheduleWords words = {0};
      cr_assert(append_grid(&words, 1, 1U << doublings, blocks == 2));
      cr_assert_leq(words.items[0], blocks * (doublings + 1));
      array_free(&words);
    }
  }
}

Test(joint_schedule, a_dense_or_very_large_island_gets_none) {
  ScheduleWords words = {0};
  cr_assert(append_grid(&words, 1, 2048, false));
  size_t count = words.count;
  cr_assert_not(append_grid(&words, 1, 2049, false));
  cr_assert_not(append_grid(&words, 20, 20, false));
  cr_assert_not(append_grid(&words, 10, 10, true));
  cr_assert_eq(words.count, count);
  array_free(&words);
}
