// The order of elimination is Liu's multiple minimum degree: each level takes as many blocks of
// about the least degree as do not touch each other. On a chain that is cyclic reduction.
#include "server/sim/tick/joint_schedule.h"

#include "shaders/physics/records/joints.h"

// Past these an island is swept. A welded beam takes 25 updates for each joint, and a net or a
// wall far more. The limits also keep the numbers of blocks and entries within 16 bits.
enum { MAX_JOINTS = 2048, MAX_LEVELS = 64, MAX_UPDATES = 32768, MAX_UPDATES_PER_JOINT = 64 };

typedef struct FactorColumn {
  uint32_t block;
  uint32_t first_row; // in Elimination.rows: the blocks of its entries off the diagonal
  uint32_t row_count;
  uint32_t diagonal; // the numbers of its entries
  uint32_t first_entry;
} FactorColumn;

typedef struct Elimination {
  uint32_t block_end;
  uint32_t set_words;
  uint64_t *neighbours; // for each block, a set of the blocks that remain
  uint32_t *degrees;
  uint32_t *free_level; // the first level that each block may be eliminated in
  uint32_t *column_of;  // by block
  ARRAY(uint32_t) remaining;
  ARRAY(FactorColumn) columns;
  ARRAY(uint32_t) rows;
  uint32_t level_ends[MAX_LEVELS]; // in `columns`
  uint32_t level_count;
  uint32_t update_count;
} Elimination;

static const uint32_t ELIMINATED = UINT32_MAX; // as a free level

static uint64_t *set_word(const Elimination *graph, uint32_t block, uint32_t other) {
  return &graph->neighbours[(size_t)block * graph->set_words + other / 64];
}

static void connect_all(Elimination *graph, const uint32_t *blocks, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t j = 0; j < count; j++) {
      uint64_t *word = set_word(graph, blocks[i], blocks[j]);
      uint64_t bit = i != j ? 1ULL << blocks[j] % 64 : 0;
      graph->degrees[blocks[i]] += (bit & ~*word) != 0;
      *word |= bit;
    }
  }
}

// Two blocks are neighbours if their joints share a body that can move.
static void connect_bodies(Elimination *graph, const JointEdge *edges, uint32_t count) {
  // Each body has a linked list of its joints' ends, which are numbered from 1.
  uint32_t *first_end = memory_zeroed(count + 1, sizeof *first_end);
  uint32_t *next_end = memory_zeroed(2 * (size_t)count + 1, sizeof *next_end);
  for (uint32_t end = 0; end < 2 * count; end++) {
    uint32_t body = edges[end / 2].bodies[end % 2];
    if (body != JOINT_EDGE_FIXED_END) {
      next_end[end + 1] = first_end[body];
      first_end[body] = end + 1;
    }
    if (end % 2 == 0 || edges[end / 2].has_angular_rows) {
      array_push(&graph->remaining, end);
    }
  }
  ARRAY(uint32_t) blocks = {0};
  for (uint32_t body = 0; body <= count; body++) {
    blocks.count = 0;
    for (uint32_t end = first_end[body]; end != 0; end = next_end[end]) {
      uint32_t joint = (end - 1) / 2;
      for (uint32_t part = 0; part <= edges[joint].has_angular_rows; part++) {
        array_push(&blocks, 2 * joint + part);
      }
    }
    connect_all(graph, blocks.items, (uint32_t)blocks.count);
  }
  array_free(&blocks);
  free(next_end);
  free(first_end);
}

static void eliminate(Elimination *graph, uint32_t block) {
  FactorColumn column = {block, (uint32_t)graph->rows.count, .row_count = graph->degrees[block]};
  array_reserve(&graph->rows, column.row_count);
  for (uint32_t word = 0; word < graph->set_words; word++) {
    for (uint64_t left = *set_word(graph, block, 64 * word); left != 0; left &= left - 1) {
      uint32_t other = 64 * word + (uint32_t)__builtin_ctzll(left);
      array_push(&graph->rows, other);
      *set_word(graph, other, block) &= ~(1ULL << block % 64);
      graph->degrees[other]--;
      graph->free_level[other] = graph->level_count + 1;
    }
  }
  connect_all(graph, graph->rows.items + column.first_row, column.row_count);
  graph->free_level[block] = ELIMINATED;
  graph->column_of[block] = (uint32_t)graph->columns.count;
  graph->update_count += column.row_count * (column.row_count + 1) / 2;
  array_push(&graph->columns, column);
}

static void eliminate_level(Elimination *graph) {
  uint32_t *blocks = graph->remaining.items;
  uint32_t least = UINT32_MAX;
  for (size_t i = 0; i < graph->remaining.count; i++) {
    least = graph->degrees[blocks[i]] < least ? graph->degrees[blocks[i]] : least;
  }
  for (uint32_t degree = least; degree <= least + least / 2 + 1; degree++) {
    size_t kept = 0;
    for (size_t i = 0; i < graph->remaining.count; i++) {
      if (graph->degrees[blocks[i]] == degree &&
          graph->free_level[blocks[i]] <= graph->level_count) {
        eliminate(graph, blocks[i]);
      } else {
        blocks[kept++] = blocks[i];
      }
    }
    graph->remaining.count = kept;
  }
  graph->level_ends[graph->level_count++] = (uint32_t)graph->columns.count;
}

// Numbers the entries, and writes the levels' words. Returns how many entries there are.
static uint32_t number_entries(Elimination *graph, uint32_t *level_words) {
  uint32_t entry = 0;
  for (uint32_t level = 0, first = 0; level < graph->level_count; level++) {
    uint32_t end = graph->level_ends[level];
    uint32_t diagonal = entry;
    entry += end - first;
    level_words[level] = diagonal | entry << 16U;
    for (; first < end; first++) {
      FactorColumn *column = &graph->columns.items[first];
      column->diagonal = diagonal++;
      column->first_entry = entry;
      entry += column->row_count;
    }
  }
  level_words[graph->level_count] = entry;
  return entry;
}

static uint32_t find_entry(const Elimination *graph, uint32_t row, uint32_t column_block) {
  const FactorColumn *column = &graph->columns.items[graph->column_of[column_block]];
  uint32_t at = 0;
  while (at < column->row_count && graph->rows.items[column->first_row + at] != row) {
    at++;
  }
  return row == column_block ? column->diagonal : column->first_entry + at;
}

typedef struct FactorUpdate {
  uint32_t entry;
  uint32_t word;
} FactorUpdate;

// Fills in each entry's first two words, and lists the updates in the order of their columns.
static void list_updates(const Elimination *graph, uint32_t *entries, FactorUpdate *update) {
  for (size_t c = 0; c < graph->columns.count; c++) {
    FactorColumn column = graph->columns.items[c];
    const uint32_t *rows = graph->rows.items + column.first_row;
    uint32_t *diagonal = entries + (size_t)SCHEDULE_ENTRY_WORDS * column.diagonal;
    diagonal[0] = column.block | column.block << 16U;
    diagonal[1] = column.first_entry | column.row_count << 16U;
    for (uint32_t i = 0; i < column.row_count; i++) {
      uint32_t *entry = entries + (size_t)SCHEDULE_ENTRY_WORDS * (column.first_entry + i);
      entry[0] = rows[i] | column.block << 16U;
      entry[1] = column.diagonal;
      for (uint32_t j = 0; j < column.row_count; j++) {
        if (graph->column_of[rows[j]] <= graph->column_of[rows[i]]) {
          *update++ = (FactorUpdate){find_entry(graph, rows[i], rows[j]),
                                     (column.first_entry + i) | (column.first_entry + j) << 16U};
        }
      }
    }
  }
}

static size_t first_entry_word(uint32_t levels) { return SCHEDULE_HEADER_WORDS + levels + 1; }

static void write_schedule(ScheduleWords *words, Elimination *graph) {
  size_t entry_count = graph->columns.count + graph->rows.count;
  size_t first_update =
      first_entry_word(graph->level_count) + SCHEDULE_ENTRY_WORDS * (entry_count + 1);
  size_t length = first_update + graph->update_count;
  array_reserve(words, length);
  uint32_t *schedule = memset(words->items + words->count, 0, length * sizeof *schedule);
  words->count += length;
  schedule[0] = graph->level_count;
  schedule[1] = number_entries(graph, schedule + SCHEDULE_HEADER_WORDS);
  uint32_t *entries = schedule + first_entry_word(graph->level_count);
  FactorUpdate *updates = memory_zeroed(graph->update_count + 1, sizeof *updates);
  list_updates(graph, entries, updates);

  // A counting sort by entry. Each entry's third word goes from the end of its run to the start.
  uint32_t *runs = entries + 2;
  for (uint32_t i = 0; i < graph->update_count; i++) {
    runs[(size_t)SCHEDULE_ENTRY_WORDS * updates[i].entry]++;
  }
  for (size_t entry = 0, end = first_update; entry <= entry_count; entry++) {
    end += runs[SCHEDULE_ENTRY_WORDS * entry];
    runs[SCHEDULE_ENTRY_WORDS * entry] = (uint32_t)end;
  }
  for (uint32_t i = graph->update_count; i-- > 0;) {
    schedule[--runs[(size_t)SCHEDULE_ENTRY_WORDS * updates[i].entry]] = updates[i].word;
  }
  free(updates);
}

bool joint_schedule_append(ScheduleWords *words, const JointEdge *edges, uint32_t count) {
  if (count > MAX_JOINTS) {
    return false;
  }
  uint32_t block_end = 2 * count;
  Elimination graph = {block_end, .set_words = block_end / 64 + 1};
  graph.neighbours = memory_zeroed((size_t)block_end * graph.set_words, sizeof(uint64_t));
  graph.degrees = memory_zeroed(3 * (size_t)block_end, sizeof(uint32_t));
  graph.free_level = graph.degrees + block_end;
  graph.column_of = graph.free_level + block_end;
  connect_bodies(&graph, edges, count);
  uint32_t max_updates = MAX_UPDATES_PER_JOINT * count;
  max_updates = max_updates < MAX_UPDATES ? max_updates : MAX_UPDATES;
  while (graph.remaining.count > 0 && graph.level_count < MAX_LEVELS &&
         graph.update_count <= max_updates) {
    eliminate_level(&graph);
  }
  bool is_sparse = graph.remaining.count == 0 && graph.update_count <= max_updates;
  if (is_sparse) {
    write_schedule(words, &graph);
  }
  array_free(&graph.rows);
  array_free(&graph.columns);
  array_free(&graph.remaining);
  free(graph.degrees);
  free(graph.neighbours);
  return is_sparse;
}

uint32_t joint_schedule_length(const uint32_t *schedule) {
  return schedule[first_entry_word(schedule[0]) + (size_t)SCHEDULE_ENTRY_WORDS * schedule[1] + 2];
}

uint32_t joint_schedule_work(const uint32_t *schedule) {
  enum { WORDS_PER_WORK = 32, WORK_PER_LEVEL = 4 };
  return joint_schedule_length(schedule) / WORDS_PER_WORK + WORK_PER_LEVEL * schedule[0];
}
