// Turns the rows of a table of buffers into ArrayDefs; see shaders/physics/records/buffers.h. The
// user defines the CAPACITY_ names of its rows, CAPACITY_ONE among them.
#ifndef JOUNCE_GPU_ARRAY_ROWS_H
#define JOUNCE_GPU_ARRAY_ROWS_H

#include "gpu/vulkan/buffer_table.h"

// The capacity, the rows, and the records in an entry. `sizeof` of a record follows.
#define COUNT_FIXED(n) CAPACITY_ONE, 1, (n)
#define COUNT_EACH(capacity) CAPACITY_##capacity, 1, 1
#define COUNT_RUNS(capacity, n) CAPACITY_##capacity, 1, (n)
#define COUNT_ROWS(capacity, n) CAPACITY_##capacity, (n), 1

#define RESIDENCE_DEVICE .memory = MEMORY_DEVICE
#define RESIDENCE_MIRRORED .memory = MEMORY_DEVICE, .has_mirror = true
#define RESIDENCE_HOST .memory = MEMORY_HOST
#define RESIDENCE_HOST_UNINITIALIZED .memory = MEMORY_HOST_UNINITIALIZED
#define RESIDENCE_UPLOAD .memory = MEMORY_UPLOAD

#define IS_KEPT_SCRATCH false
#define IS_KEPT_REBUILT false
#define IS_KEPT_LASTING true
#define IS_KEPT_SAVED true
#define IS_KEPT_SLOT_STATE(member) true

// clang-format off
#define ROW_ARRAY(row, Record, declarator, count, lifetime, residence, host_name, access) \
  {BUFFER_##row, COUNT_##count * (uint32_t)sizeof(Record), RESIDENCE_##residence, \
   .is_lasting = IS_KEPT_##lifetime},
#define ROW_ALIAS_ARRAY(row, Record, declarator, count, owner, access) \
  {BUFFER_##owner, COUNT_##count * (uint32_t)sizeof(Record), .is_lasting = false},
// clang-format on

#endif
