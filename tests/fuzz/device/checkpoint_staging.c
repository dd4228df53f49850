// Stands in for the vault, and checks all that a checkpoint puts into the store.
#include <stdlib.h>

#include "tests/fuzz/device/store.h"

struct CheckpointStaging {
  Gpu *gpu;
  SlotState *slots;
  Joint *joints;
  CacheEntry cached;
};

CheckpointStaging *checkpoint_staging_create(Gpu *gpu, Status *status) {
  (void)status;
  CheckpointStaging *vault = memory_zeroed(1, sizeof *vault);
  *vault = (CheckpointStaging){gpu, memory_resize(NULL, slot_count(gpu), sizeof(SlotState)),
                               .joints = memory_zeroed(gpu->config.joints, sizeof(Joint))};
  return vault;
}

void checkpoint_staging_destroy(CheckpointStaging *vault) {
  if (vault != NULL) {
    free(vault->slots);
    free(vault->joints);
  }
  free(vault);
}

bool checkpoint_staging_reserve(CheckpointStaging *vault, Status *status) {
  (void)vault, (void)status;
  return true;
}

bool checkpoint_staging_capture(CheckpointStaging *vault, CheckpointExtent extent, Status *status) {
  (void)status;
  const Gpu *gpu = vault->gpu;
  memcpy(vault->joints, gpu->joints, extent.joints * sizeof(Joint));
  for (uint32_t i = 0; i < extent.slots; i++) {
    vault->slots[i] = gpu->slots[i];
    vault->slots[i].controls = gpu->tables.controls[i];
  }
  return true;
}

bool checkpoint_staging_fetch(CheckpointStaging *vault, bool *is_whole, Status *status) {
  (void)vault, (void)status;
  return *is_whole = true;
}

void checkpoint_staging_clear(CheckpointStaging *vault) {
  for (size_t i = 0; i < slot_count(vault->gpu); i++) {
    vault->slots[i].header = (BodyHeader){0};
  }
}

bool checkpoint_staging_restore(CheckpointStaging *vault, CheckpointExtent extent, Status *status) {
  (void)status;
  Gpu *gpu = vault->gpu;
  for (uint32_t i = 0; i < extent.slots; i++) {
    gpu->slots[i] = vault->slots[i];
    check_slot(gpu, &gpu->slots[i]);
  }
  for (uint32_t i = 0; i < extent.joints; i++) {
    gpu->joints[i] = vault->joints[i];
    check_joint(gpu, &gpu->joints[i].settings);
  }
  return true;
}

void checkpoint_staging_read_slot(const CheckpointStaging *vault, uint32_t slot, SlotState *state) {
  *state = vault->slots[slot];
}

void checkpoint_staging_write_slot(CheckpointStaging *vault, uint32_t slot,
                                   const SlotState *state) {
  vault->slots[slot] = *state;
}

Joint *checkpoint_staging_joint(const CheckpointStaging *vault, uint32_t place) {
  return &vault->joints[place];
}

// Every other slot presses on the terrain.
const CacheEntry *checkpoint_staging_read_cache(CheckpointStaging *vault, uint32_t slot,
                                                uint32_t *count) {
  vault->cached = (CacheEntry){cache_key(slot, SLOT_TERRAIN, 0), .count = 1};
  *count = slot % 2;
  return &vault->cached;
}

void checkpoint_staging_write_cache(CheckpointStaging *vault, const CacheEntry *entry) {
  require(cache_key_slot(entry->key) < slot_count(vault->gpu) && entry->count <= MANIFOLD_POINTS);
}
