// What the bodies in view look like.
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
  JounceLook look; // but for its texts
  char mesh[ASSET_DIGITS + 1];
  StoredAsset *asset; // of that, which each review keeps
  char model[LOOK_NAME_BYTES + 1];
  uint32_t wheel_count;
  WheelMount wheels[JOUNCE_MAX_WHEELS];
} KnownLook;

// Zeros are none.
typedef struct Looks {
  Bytes all;
  Table places; // by the number plus 1
  uint32_t wanted_count, asked_count;
} Looks;

void looks_free(Looks *looks);
// NULL if no body has had it lately.
const KnownLook *looks_find(const Looks *looks, uint32_t number);
void looks_want(Looks *looks, uint32_t number, double now);

void looks_ask(JounceClient *client);
bool looks_review(JounceClient *client, Status *status);
// Forgets those that no body in view has had since a time.
void looks_sweep(JounceClient *client, double before);

// Reads a whole asset, to which the result then points.
bool mesh_of_asset(StoredAsset *asset, JounceMesh *mesh, Status *status);

#endif
