// A copy of the bodies, the joints and the contact cache, for checkpoints. The device captures it
// in its own memory, which is quick, and it then crosses the bus in slices between ticks. To
// restore, the host writes its side and that replaces the store's.
#ifndef JOUNCE_GPU_CHECKPOINT_STAGING_H
#define JOUNCE_GPU_CHECKPOINT_STAGING_H

#include "gpu/gpu.h"

typedef struct CheckpointStaging CheckpointStaging;

// Holds all that a slot keeps from tick to tick, along with much that it does not keep.
typedef struct SlotState {
  BodyHeader header;
  BodyState body;
  BodyProperties properties;
  PackedControls controls; // Captured but not restored.
  Vehicle vehicle;
  BodyTickState tick_state;
  BodyExtras extras;
  FieldSamples field_samples;
  Wheel wheels[MAX_WHEELS];
  CachedContact contacts[MAX_CONTACTS]; // Only Vehicle.contact_count of them are valid.
} SlotState;

// How many slots and joints are copied, from the first.
typedef struct CheckpointExtent {
  uint32_t slots;
  uint32_t joints;
} CheckpointExtent;

// These belong to the thread that calls gpu_run. The first two fail for lack of memory, and the
// others if the device is lost.
CheckpointStaging *checkpoint_staging_create(Gpu *gpu, Status *status);
// Call it before each checkpoint_staging_capture, since the cache grows.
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
Joint *checkpoint_staging_joint(const CheckpointStaging *staging, uint32_t index);
// The valid entries of the cache whose first body is in a slot, in the order of their keys.
const CacheEntry *checkpoint_staging_read_cache(CheckpointStaging *staging, uint32_t slot,
                                                uint32_t *count);
// The entry's stamp must be that of its first body's slot.
void checkpoint_staging_write_cache(CheckpointStaging *staging, const CacheEntry *entry);

#endif
