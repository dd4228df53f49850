// Stands in for the checkpoint staging, and checks all that a checkpoint puts into the store.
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
  CheckpointStaging *staging = memory_zeroed(1, sizeof *staging);
  *staging = (CheckpointStaging){gpu, memory_resize(NULL, slot_count(gpu), sizeof(SlotState)),
                                 .joints = memory_zeroed(gpu->config.joints, sizeof(Joint))};
  return staging;
}

void checkpoint_staging_destroy(CheckpointStaging *staging) {
  if (staging != NULL) {
    free(staging->slots);
    free(staging->joints);
  }
  free(staging);
}

bool checkpoint_staging_reserve(CheckpointStaging *staging, Status *status) {
  (void)staging, (void)status;
  return true;
}

bool checkpoint_staging_capture(CheckpointStaging *staging, CheckpointExtent extent,
                                Status *status) {
  (void)status;
  const Gpu *gpu = staging->gpu;
  memcpy(staging->joints, gpu->joints, extent.joints * sizeof(Joint));
  for (uint32_t i = 0; i < extent.slots; i++) {
    staging->slots[i] = gpu->slots[i];
    load_controls(gpu, i, &staging->slots[i]);
  }
  return true;
}

bool checkpoint_staging_fetch(CheckpointStaging *staging, bool *is_complete, Status *status) {
  (void)staging, (void)status;
  return *is_complete = true;
}

void checkpoint_staging_clear(CheckpointStaging *staging) {
  for (size_t i = 0; i < slot_count(staging->gpu); i++) {
    staging->slots[i].header = (BodyHeader){0};
  }
}

bool checkpoint_staging_restore(CheckpointStaging *staging, CheckpointExtent extent,
                                Status *status) {
  (void)status;
  Gpu *gpu = staging->gpu;
  for (uint32_t i = 0; i < extent.slots; i++) {
    gpu->slots[i] = staging->slots[i];
    check_slot(gpu, &gpu->slots[i]);
  }
  for (uint32_t i = 0; i < extent.joints; i++) {
    gpu->joints[i] = staging->joints[i];
    check_joint(gpu, &gpu->joints[i].settings);
  }
  return true;
}

void checkpoint_staging_read_slot(const CheckpointStaging *staging, uint32_t slot,
                                  SlotState *state) {
  *state = staging->slots[slot];
}

void checkpoint_staging_write_slot(CheckpointStaging *staging, uint32_t slot,
                                   const SlotState *state) {
  staging->slots[slot] = *state;
}

Joint *checkpoint_staging_joint(const CheckpointStaging *staging, uint32_t index) {
  return &staging->joints[index];
}

// Every other slot presses on the terrain.
const CacheEntry *checkpoint_staging_read_cache(CheckpointStaging *staging, uint32_t slot,
                                                uint32_t *count) {
  staging->cached = (CacheEntry){cache_key(slot, SLOT_TERRAIN, 0), .count = 1};
  *count = slot % 2;
  return &staging->cached;
}

void checkpoint_staging_write_cache(CheckpointStaging *staging, const CacheEntry *entry) {
  require(cache_key_slot(entry->key) < slot_count(staging->gpu) && entry->count <= MANIFOLD_POINTS);
}
