// A copy of the bodies, the joints and the contact cache, for checkpoints. The device captures it
// in its own memory, which is quick, and it then crosses the bus in slices between ticks. To
// restore, the host writes its side and that replaces the store's.
#ifndef JOUNCE_GPU_VAULT_H
#define JOUNCE_GPU_VAULT_H

#include "gpu/gpu.h"

typedef struct Vault Vault;

// Holds all that a slot keeps from tick to tick, along with much that it does not keep.
typedef struct SlotState {
  Tag tag;
  Body body;
  Solid solid;
  PackedControls controls; // Captured but not restored.
  Vehicle vehicle;
  Standing standing;
  Extra extra;
  Senses senses;
  Wheel wheels[MAX_WHEELS];
  CachedContact contacts[MAX_CONTACTS]; // Only Vehicle.contact_count of them are valid.
} SlotState;

// How many slots and joints are copied, from the first.
typedef struct VaultExtent {
  uint32_t slots;
  uint32_t joints;
} VaultExtent;

// These belong to the thread that calls gpu_run. The first two fail for lack of memory, and the
// others if the device is lost.
Vault *vault_create(Gpu *gpu, Status *status);
// Call it before each checkpoint_staging_capture, since the cache grows.
bool vault_reserve(Vault *staging, Status *status);
// Accepts NULL.
void vault_destroy(Vault *staging);

bool vault_take(Vault *staging, VaultExtent extent, Status *status);
// Brings the next slice of the capture to the host, in under a millisecond of a GPU's time.
bool vault_fetch(Vault *staging, bool *is_complete, Status *status);

// Empties the host's slots and cache, for them to be written.
void vault_clear(Vault *staging);
// Replaces the store's slots, joints and cache by the host's. It also fails if the cache does not
// fit.
bool vault_put_back(Vault *staging, VaultExtent extent, Status *status);

// These access the host's side. Any one thread may use them while none of the above runs.
void vault_read_slot(const Vault *staging, uint32_t slot, SlotState *state);
void vault_write_slot(Vault *staging, uint32_t slot, const SlotState *state);
Joint *vault_joint(const Vault *staging, uint32_t index);
// The valid entries of the cache whose first body is in a slot, in the order of their keys.
const CacheEntry *vault_read_cache(Vault *staging, uint32_t slot, uint32_t *count);
// The entry's stamp must be that of its first body's slot.
void vault_write_cache(Vault *staging, const CacheEntry *entry);

#endif
