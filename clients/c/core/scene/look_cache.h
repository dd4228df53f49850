// A cache of the looks of the bodies in view, fetched from the server as they are needed.
#ifndef JOUNCE_CLIENTS_C_CORE_SCENE_LOOK_CACHE_H
#define JOUNCE_CLIENTS_C_CORE_SCENE_LOOK_CACHE_H

#include "clients/c/core/context.h"
#include "clients/c/core/replication/mirror.h"
#include "common/base/array.h"
#include "common/base/hash_map.h"

#define LOOK_NAME_BYTES 128
#define LOOK_CACHE_BATCH_LOOKS 256

typedef enum LookStage { LOOK_WANTED, LOOK_REQUESTED, LOOK_DESCRIBED, LOOK_READY } LookStage;

typedef struct WheelMount {
  JounceVec3 hub; // at full compression
  double radius, travel, steer, width;
} WheelMount;

typedef struct CachedLook {
  uint32_t number;
  LookStage stage;
  double used_at;
  JounceLook look; // without its texts
  char mesh[ASSET_DIGITS + 1];
  StoredAsset *asset; // the mesh's asset, which look_cache_refresh keeps from eviction
  char model[LOOK_NAME_BYTES + 1];
  uint32_t wheel_count;
  WheelMount wheels[JOUNCE_MAX_WHEELS];
} CachedLook;

// A zeroed cache is empty.
typedef struct LookCache {
  ARRAY(CachedLook) all;
  HashMap indices; // indices into `all`, by the look's number plus 1
  uint32_t wanted_count, requested_count;
} LookCache;

void look_cache_free(LookCache *looks);
// Returns NULL if no body has had the look lately.
const CachedLook *look_cache_find(const LookCache *looks, uint32_t number);
void look_cache_want(LookCache *looks, uint32_t number, double now);

// Looks are fetched one batch at a time.
static inline bool look_cache_has_batch(const LookCache *looks) {
  return looks->wanted_count > 0 && looks->requested_count == 0;
}
// Marks the next batch as requested, and lists its looks. Returns how many there are.
uint32_t look_cache_begin_batch(LookCache *looks, uint32_t numbers[LOOK_CACHE_BATCH_LOOKS]);
// `reply` is NULL if the batch was refused.
bool look_cache_end_batch(LookCache *looks, const Pb(Looks) * reply, Status *status);

// Wants the looks' meshes, and tells the game of each look that has become ready.
bool look_cache_refresh(LookCache *looks, ClientContext *context, Status *status);
// Evicts the looks that no body of the mirror has had since `before`.
void look_cache_evict(LookCache *looks, const WorldMirror *mirror, double now, double before);

// Reads a complete asset as a mesh, which then points into the asset.
bool mesh_of_asset(StoredAsset *asset, JounceMesh *mesh, Status *status);

#endif
