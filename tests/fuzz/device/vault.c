// Stands in for the vault, and checks all that a checkpoint puts into the store.
#include <stdlib.h>

#include "tests/fuzz/device/store.h"

struct Vault {
  Gpu *gpu;
  SlotState *slots;
  Joint *joints;
  CacheEntry cached;
};

Vault *vault_create(Gpu *gpu, Status *status) {
  (void)status;
  Vault *vault = memory_zeroed(1, sizeof *vault);
  *vault = (Vault){gpu, memory_resize(NULL, slot_count(gpu), sizeof(SlotState)),
                   .joints = memory_zeroed(gpu->config.joints, sizeof(Joint))};
  return vault;
}

void vault_destroy(Vault *vault) {
  if (vault != NULL) {
    free(vault->slots);
    free(vault->joints);
  }
  free(vault);
}

bool vault_reserve(Vault *vault, Status *status) {
  (void)vault, (void)status;
  return true;
}

bool vault_take(Vault *vault, VaultExtent extent, Status *status) {
  (void)status;
  const Gpu *gpu = vault->gpu;
  memcpy(vault->joints, gpu->joints, extent.joints * sizeof(Joint));
  for (uint32_t i = 0; i < extent.slots; i++) {
    vault->slots[i] = gpu->slots[i];
    vault->slots[i].controls = gpu->tables.controls[i];
  }
  return true;
}

bool vault_fetch(Vault *vault, bool *is_whole, Status *status) {
  (void)vault, (void)status;
  return *is_whole = true;
}

void vault_clear(Vault *vault) {
  for (size_t i = 0; i < slot_count(vault->gpu); i++) {
    vault->slots[i].tag = (Tag){0};
  }
}

bool vault_put_back(Vault *vault, VaultExtent extent, Status *status) {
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

void vault_read_slot(const Vault *vault, uint32_t slot, SlotState *state) {
  *state = vault->slots[slot];
}

void vault_write_slot(Vault *vault, uint32_t slot, const SlotState *state) {
  vault->slots[slot] = *state;
}

Joint *vault_joint(const Vault *vault, uint32_t place) { return &vault->joints[place]; }

// Every other slot presses on the terrain.
const CacheEntry *vault_read_cache(Vault *vault, uint32_t slot, uint32_t *count) {
  vault->cached = (CacheEntry){cache_key(slot, SLOT_TERRAIN, 0), .count = 1};
  *count = slot % 2;
  return &vault->cached;
}

void vault_write_cache(Vault *vault, const CacheEntry *entry) {
  require(cache_key_slot(entry->key) < slot_count(vault->gpu) && entry->count <= MANIFOLD_SPOTS);
}
