// Recreates terrains, meshes and levels from their content in a checkpoint, a log or a recording.
#ifndef JOUNCE_API_REPLAY_ASSETS_H
#define JOUNCE_API_REPLAY_ASSETS_H

#include "api/host.h"

// A zeroed ReplayAssets is empty.
typedef struct AssetShelf {
  Bytes content; // the pieces so far of the asset being read
  Bytes shapes; // pointers to CookedMesh, each with a reference
  Bytes terrains; // pointers to Asset, each with a reference. They use no device memory
} AssetShelf;

// Appends a piece. The last piece completes the asset, which is then kept.
bool asset_shelf_add(AssetShelf *assets, Host *host, const Pb(AssetPiece) * piece, Status *status);
// If a terrain with that id is kept here and is not on the device, creates it for `session` to
// hold.
bool asset_shelf_make_terrain(AssetShelf *assets, Host *host, Session *session, const char *id,
                              Status *status);
// Replaces the kept assets with exactly those that the server's worlds use.
void asset_shelf_restock(AssetShelf *assets, Host *host);
void asset_shelf_free(AssetShelf *assets);

#endif
