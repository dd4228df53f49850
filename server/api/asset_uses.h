// Which terrains, meshes and levels a request or a world needs, so that a file of records can have
// each of them once. A list of uses is a Bytes of AssetUse.
#ifndef JOUNCE_API_ASSET_USES_H
#define JOUNCE_API_ASSET_USES_H

#include "base/schema.h"
#include "sim/world.h"

typedef struct Host Host;

typedef struct AssetUse {
  Asset *asset; // held by its list
  bool is_terrain;
} AssetUse;

static inline size_t asset_uses_count(const Bytes *uses) { return uses->size / sizeof(AssetUse); }

static inline AssetUse asset_use_at(const Bytes *uses, size_t i) {
  return ((const AssetUse *)uses->data)[i];
}

// Each adds those that exist and that the list lacks. They are for the simulation thread.
void asset_uses_add_request(Bytes *uses, Host *host, const Pb(Request) * request);
void asset_uses_add_world(Bytes *uses, const Host *host, const World *world);
void asset_uses_add_all(Bytes *uses, const Host *host);
void asset_uses_free(Bytes *uses);

// Ids, without their assets. Zeros are an empty one.
typedef struct AssetSet {
  Table places; // by the start of the id
  Bytes ids;
} AssetSet;

// Returns whether it is new.
bool asset_set_add(AssetSet *set, const Asset *asset);
void asset_set_free(AssetSet *set);

#endif
