// The host's view of the buffers that shaders/physics/records/buffers.h declares.
#ifndef JOUNCE_GPU_TABLES_H
#define JOUNCE_GPU_TABLES_H

#include "shaders/physics/controllers/controller.h"
#include "shaders/physics/records/buffers.h"
#include "shaders/physics/records/commands.h"
#include "shaders/physics/records/fields.h"
#include "shaders/physics/records/islands.h"
#include "shaders/physics/records/pairs.h"
#include "shaders/physics/records/pools.h"

#define GPU_STAGING_WORDS (1U << 18U)
#define GPU_MAX_FIELDS 32768

// The pages that the pool of each kind of controller starts with.
#define GPU_FIRST_POOL_PAGES 4U

#define KIND_CAPACITY(NAME, name, State) CAPACITY_##NAME,

// What the counts of the buffers go by.
typedef enum Capacity {
  CAPACITY_ONE,
  // These start as store_initial_capacities sets them, which is 0 if it does not.
  CAPACITY_SLOTS,
  CAPACITY_PAGES,
  CAPACITY_WORLDS,
  CAPACITY_MODELS,
  CAPACITY_JOINTS,
  CAPACITY_FIELDS,
  CAPACITY_READBACKS,
  CAPACITY_TERRAIN_WORDS,
  CAPACITY_SHAPE_WORDS,
  CAPACITY_STAGING_WORDS,
  CAPACITY_SCHEDULE_WORDS,
  CAPACITY_CACHE,      // The entries of the contact cache's table.
  CAPACITY_CACHE_LIST, // The entries of the list that the cache is rebuilt from.
  // The entries of the pool of each kind of controller.
  EACH_KIND(KIND_CAPACITY)
  // One for each pool of shaders/physics/records/pools.h.
  CAPACITY_FIRST_POOL,
  // The store derives these from the others.
  CAPACITY_CELLS = CAPACITY_FIRST_POOL + POOL_COUNT,
  CAPACITY_LIST_WORDS,
  CAPACITY_REPORTS,
  CAPACITY_QUERY_RECORDS,
  CAPACITY_EXCHANGE_WORDS,
  CAPACITY_COUNT
} Capacity;

#define CAPACITY_POOL(name) (CAPACITY_FIRST_POOL + POOL_##name)

static inline Capacity controller_capacity(uint32_t controller) {
  return (Capacity)(CAPACITY_CACHE_LIST + controller);
}

#define ROW_IGNORED(...)
#define ROW_ID(row, ...) BUFFER_##row,
#define ROW_ALIAS_ID(row, Record, declarator, count, owner, access) BUFFER_##row = BUFFER_##owner,

// A row's number, which is also its binding in GLSL. An alias has the number of its owner.
typedef enum BufferId {
  EACH_BUFFER(ROW_ID, ROW_IGNORED) BUFFER_COUNT,
  EACH_BUFFER(ROW_IGNORED, ROW_ALIAS_ID)
} BufferId;

// IF_NAMED_ and a row's host name make a macro that keeps its arguments only if the row has a
// member of GpuTables, and IF_TABLE_ one that keeps them only for a TABLE.
#define ROW_KEPT(...) __VA_ARGS__
#define IF_NAMED_NONE ROW_IGNORED
#define IF_NAMED_VIEW(member) ROW_KEPT
#define IF_NAMED_TABLE(member) ROW_KEPT
#define IF_TABLE_NONE ROW_IGNORED
#define IF_TABLE_VIEW(member) ROW_IGNORED
#define IF_TABLE_TABLE(member) ROW_KEPT
#define MEMBER_OF_VIEW(member) member
#define MEMBER_OF_TABLE(member) member

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): Record is a type
#define ROW_HOST_POINTER(row, Record, declarator, count, lifetime, residence, host_name, access) \
  IF_NAMED_##host_name(Record *MEMBER_OF_##host_name;)
#define ROW_TABLE_ID(row, Record, declarator, count, lifetime, residence, host_name, access) \
  IF_TABLE_##host_name(GPU_TABLE_##row,)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

// Host memory that the device reads or writes. After writing to a TABLE, call gpu_mark_dirty. A
// pointer changes when the capacity of its buffer grows.
typedef struct GpuTables {
  EACH_BUFFER(ROW_HOST_POINTER, ROW_IGNORED)
} GpuTables;

typedef enum GpuTable { EACH_BUFFER(ROW_TABLE_ID, ROW_IGNORED) GPU_TABLE_COUNT } GpuTable;

// The packed controls of one kind's pool: `entry_words` for each entry.
typedef struct ControlsTable {
  uint32_t *words;
  uint32_t entry_words;
  GpuTable table;
} ControlsTable;

#define FIND_CONTROLS_TABLE(NAME, name, State)                                                     \
  found =                                                                                          \
      (ControlsTable){tables->name##_controls, NAME##_CONTROL_WORDS, GPU_TABLE_##NAME##_CONTROLS};

static inline ControlsTable gpu_controls_table(const GpuTables *tables, uint32_t controller) {
  ControlsTable found = {0};
  FOR_KIND(FIND_CONTROLS_TABLE)
  return found;
}

#endif
