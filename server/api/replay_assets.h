// Makes terrains, meshes and levels again from their content in a checkpoint, a log or a recording.
#ifndef JOUNCE_API_REPLAY_ASSETS_H
#define JOUNCE_API_REPLAY_ASSETS_H

#include "api/host.h"

// Zeros are an empty one.
typedef struct AssetShelf {
  Bytes content;  // of the asset at hand, so far
  Bytes shapes;   // pointers, held
  Bytes terrains; // pointers to their assets, held. They take no room on the device
} AssetShelf;

// With its last piece an asset goes on the shelf.
bool asset_shelf_add(AssetShelf *shelf, Host *host, const Pb(AssetPiece) * piece, Status *status);
// If the shelf has a terrain with that id, and the device has not, makes it for the session to
// hold.
bool asset_shelf_make_terrain(AssetShelf *shelf, Host *host, Session *session, const char *id,
                              Status *status);
// Leaves on it exactly what the host's worlds use.
void asset_shelf_restock(AssetShelf *shelf, Host *host);
void asset_shelf_free(AssetShelf *shelf);

#endif
