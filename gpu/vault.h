// A still copy of the bodies, the joints and the contact cache. The device makes it in its own
// memory, which is quick, and it then crosses the bus in slices between ticks. The other way, it
// fills the store.
#ifndef JOUNCE_GPU_VAULT_H
#define JOUNCE_GPU_VAULT_H

#include "gpu/gpu.h"

typedef struct Vault Vault;

// All that a slot keeps from tick to tick, among much that it does not.
typedef struct SlotState {
  Tag tag;
  Body body;
  Solid solid;
  PackedControls controls; // only read
  Vehicle vehicle;
  Standing standing;
  Extra extra;
  Senses senses;
  Wheel wheels[MAX_WHEELS];
  CachedContact contacts[MAX_CONTACTS]; // as many as the vehicle counts
} SlotState;

// The first so many of each.
typedef struct VaultExtent {
  uint32_t slots;
  uint32_t joints;
} VaultExtent;

// These belong to the thread that calls gpu_run. The first two fail for lack of memory, and the
// others if the device is lost.
Vault *vault_create(Gpu *gpu, Status *status);
// Comes before each vault_take, since the cache grows.
bool vault_reserve(Vault *vault, Status *status);
// Accepts NULL.
void vault_destroy(Vault *vault);

bool vault_take(Vault *vault, VaultExtent extent, Status *status);
// Brings the next slice of what was taken to the host, in under a millisecond of a GPU's time.
bool vault_fetch(Vault *vault, bool *is_whole, Status *status);

// Empties the host's slots and cache, for them to be written.
void vault_clear(Vault *vault);
// Replaces the store's slots, joints and cache by the host's. It also fails if the cache does not
// fit.
bool vault_put_back(Vault *vault, VaultExtent extent, Status *status);

// The host's side. Any one thread may use it while none of the above runs.
void vault_read_slot(const Vault *vault, uint32_t slot, SlotState *state);
void vault_write_slot(Vault *vault, uint32_t slot, const SlotState *state);
Joint *vault_joint(const Vault *vault, uint32_t place);
// The valid entries of the cache whose first body is in a slot, in the order of their keys.
const CacheEntry *vault_read_cache(Vault *vault, uint32_t slot, uint32_t *count);
// Its stamp must be that of its slot.
void vault_write_cache(Vault *vault, const CacheEntry *entry);

#endif
