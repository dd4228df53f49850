// A cache of the looks of the bodies in view, fetched from the server as they are needed.
#ifndef JOUNCE_LOOKS_H
#define JOUNCE_LOOKS_H

#include "asset_store.h"
#include "base/table.h"
#include "jounce.h"

#define LOOK_NAME_BYTES 128

typedef enum LookStage { LOOK_WANTED, LOOK_ASKED, LOOK_DESCRIBED, LOOK_READY } LookStage;

typedef struct WheelMount {
  JounceVec3 hub; // at full compression
  double radius, travel, steer, width;
} WheelMount;

typedef struct KnownLook {
  uint32_t number;
  LookStage stage;
  double used_at;
  JounceLook look; // without its texts
  char mesh[ASSET_DIGITS + 1];
  StoredAsset *asset; // the mesh's asset, which look_cache_refresh keeps from eviction
  char model[LOOK_NAME_BYTES + 1];
  uint32_t wheel_count;
  WheelMount wheels[JOUNCE_MAX_WHEELS];
} KnownLook;

// A zeroed cache is empty.
typedef struct Looks {
  Bytes all;
  Table places; // indices into `all`, by the look's number plus 1
  uint32_t wanted_count, asked_count;
} Looks;

void looks_free(Looks *looks);
// Returns NULL if no body has had the look lately.
const KnownLook *looks_find(const Looks *looks, uint32_t number);
void looks_want(Looks *looks, uint32_t number, double now);

void looks_ask(JounceClient *client);
bool looks_review(JounceClient *client, Status *status);
// Evicts the looks that no body in view has had since `before`.
void looks_sweep(JounceClient *client, double before);

// Reads a complete asset as a mesh, which then points into the asset.
bool mesh_of_asset(StoredAsset *asset, JounceMesh *mesh, Status *status);

#endif
