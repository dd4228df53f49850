// Lists of the terrains, meshes and levels that a request or a world needs, so that a log segment
// or a recording stores each asset once. A list of uses is a Bytes of AssetUse.
#ifndef JOUNCE_SERVER_LOG_ASSET_USES_H
#define JOUNCE_SERVER_LOG_ASSET_USES_H

#include <stdbool.h>

#include "common/base/hash_map.h"
#include "server/sim/assets/asset.h"

typedef struct AssetUse {
  Asset *asset; // the list holds a reference
  bool is_terrain;
} AssetUse;

static inline size_t asset_uses_count(const Bytes *uses) { return uses->size / sizeof(AssetUse); }

static inline AssetUse asset_use_at(const Bytes *uses, size_t i) {
  return ((const AssetUse *)uses->data)[i];
}

// Does nothing if the asset is already listed.
void asset_uses_add(Bytes *uses, Asset *asset, bool is_terrain);
void asset_uses_free(Bytes *uses);

// A set of asset ids, which holds no references. A zeroed AssetSet is empty.
typedef struct AssetSet {
  HashMap indices; // id prefix to index in `ids`
  Bytes ids;
} AssetSet;

// Returns whether the asset's id was new to the set.
bool asset_set_add(AssetSet *set, const Asset *asset);
void asset_set_free(AssetSet *set);

#endif
