// Lists the terrains, meshes and levels that a request or a world needs, so that a log segment or a
// recording stores each asset once. A list of uses is a Bytes of AssetUse.
#ifndef JOUNCE_SERVER_LOG_ASSET_USES_H
#define JOUNCE_SERVER_LOG_ASSET_USES_H

#include "common/wire/schema.h"
#include "server/sim/world.h"

typedef struct ServerState ServerState;

typedef struct AssetUse {
  Asset *asset; // the list holds a reference
  bool is_terrain;
} AssetUse;

static inline size_t asset_uses_count(const Bytes *uses) { return uses->size / sizeof(AssetUse); }

static inline AssetUse asset_use_at(const Bytes *uses, size_t i) {
  return ((const AssetUse *)uses->data)[i];
}

// Each of these adds the assets that exist and are not yet listed. Simulation thread only.
void asset_uses_add_request(Bytes *uses, ServerState *server, const Pb(Request) * request);
void asset_uses_add_world(Bytes *uses, const ServerState *server, const World *world);
void asset_uses_add_all(Bytes *uses, const ServerState *server);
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
