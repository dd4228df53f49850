// A copy of the store's SAVED and SLOT_STATE buffers and of the contact cache, for checkpoints. The
// device captures it in its own memory, which is quick, and it then crosses the bus in slices
// between ticks. To restore, the host writes its side and that replaces the store's. A MIRRORED
// buffer is captured but not restored, since the host's table is its source.
#ifndef JOUNCE_GPU_CHECKPOINT_STAGING_H
#define JOUNCE_GPU_CHECKPOINT_STAGING_H

#include "gpu/gpu.h"

typedef struct CheckpointStaging CheckpointStaging;

// IF_SLOT_STATE_ and a row's lifetime make a macro that keeps its arguments only for a SLOT_STATE.
#define IF_SLOT_STATE_SCRATCH ROW_IGNORED
#define IF_SLOT_STATE_REBUILT ROW_IGNORED
#define IF_SLOT_STATE_LASTING ROW_IGNORED
#define IF_SLOT_STATE_SAVED ROW_IGNORED
#define IF_SLOT_STATE_SLOT_STATE(member) ROW_KEPT
#define MEMBER_OF_SLOT_STATE(member) member

// clang-format off
#define DIMENSION_OF_EACH(capacity)
#define DIMENSION_OF_RUNS(capacity, n) [n]
#define DIMENSION_OF_ROWS(capacity, n) [n]
#define ROW_SLOT_MEMBER(row, Record, declarator, count, lifetime, residence, host_name, access) \
  IF_SLOT_STATE_##lifetime(Record MEMBER_OF_##lifetime DIMENSION_OF_##count;)
// clang-format on

// A slot's records from each SLOT_STATE row of shaders/physics/records/buffers.h. They hold all
// that it keeps from tick to tick, along with much that it does not keep. Of the pools' records,
// only those of the body's own kind of controller have content.
typedef struct SlotState {
  EACH_BUFFER(ROW_SLOT_MEMBER, ROW_IGNORED)
} SlotState;

// How many slots and joints are copied, from the first. Other capacities are copied whole.
typedef struct CheckpointExtent {
  uint32_t slots;
  uint32_t joints;
} CheckpointExtent;

// These belong to the thread that calls gpu_run. The first two fail for lack of memory, and the
// others if the device is lost.
CheckpointStaging *checkpoint_staging_create(Gpu *gpu, Status *status);
// Catches up with the store's growth, and keeps what the host has written. Call it before each
// checkpoint_staging_capture, and after gpu_reserve before the new entries are written.
bool checkpoint_staging_reserve(CheckpointStaging *staging, Status *status);
// Accepts NULL.
void checkpoint_staging_destroy(CheckpointStaging *staging);

bool checkpoint_staging_capture(CheckpointStaging *staging, CheckpointExtent extent,
                                Status *status);
// Brings the next slice of the capture to the host, in under a millisecond of a GPU's time.
bool checkpoint_staging_fetch(CheckpointStaging *staging, bool *is_complete, Status *status);

// Empties the host's slots and cache, for them to be written.
void checkpoint_staging_clear(CheckpointStaging *staging);
// Replaces the store's slots, joints and cache by the host's. It also fails if the cache does not
// fit.
bool checkpoint_staging_restore(CheckpointStaging *staging, CheckpointExtent extent,
                                Status *status);

// These access the host's side. Any one thread may use them while none of the above runs.
void checkpoint_staging_read_slot(const CheckpointStaging *staging, uint32_t slot,
                                  SlotState *state);
void checkpoint_staging_write_slot(CheckpointStaging *staging, uint32_t slot,
                                   const SlotState *state);
// The controls of a body that has a controller.
#define COPY_SLOT_CONTROLS(NAME, name, State)                                                      \
  memcpy(controls.words, state->name##_controls, sizeof state->name##_controls);
static inline Controls slot_state_controls(const SlotState *state) {
  uint32_t controller = state->properties.controller;
  PackedControls controls = {0};
  FOR_KIND(COPY_SLOT_CONTROLS)
  return controls_unpack(controller, controls);
}
// An entry of one row of a SAVED buffer.
void *checkpoint_staging_entry(const CheckpointStaging *staging, BufferId buffer, uint32_t row,
                               uint32_t index);
Joint *checkpoint_staging_joint(const CheckpointStaging *staging, uint32_t index);
// The valid entries of the cache whose first body is in a slot, in the order of their keys.
const CacheEntry *checkpoint_staging_read_cache(CheckpointStaging *staging, uint32_t slot,
                                                uint32_t *count);
// The entry's stamp must be that of its first body's slot.
void checkpoint_staging_write_cache(CheckpointStaging *staging, const CacheEntry *entry);

#endif
