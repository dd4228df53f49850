// Recreates terrains, meshes and levels from their content in a checkpoint, a log or a recording.
#ifndef JOUNCE_SERVER_REPLAY_REPLAY_ASSETS_H
#define JOUNCE_SERVER_REPLAY_REPLAY_ASSETS_H

#include "server/state/server_state.h"

// A zeroed ReplayAssets is empty.
typedef struct ReplayAssets {
  Bytes content;  // the pieces so far of the asset being read
  Bytes meshes;   // pointers to CookedMesh, each with a reference
  Bytes terrains; // pointers to Asset, each with a reference. They use no device memory
} ReplayAssets;

// Appends a piece. The last piece completes the asset, which is then kept.
bool replay_assets_add_piece(ReplayAssets *assets, ServerState *server,
                             const Pb(AssetPiece) * piece, Status *status);
// If a terrain with that id is kept here and is not on the device, creates it for `session` to
// hold.
bool replay_assets_create_terrain(ReplayAssets *assets, ServerState *server, Session *session,
                                  const char *id, Status *status);
// Replaces the kept assets with exactly those that the server's worlds use.
void replay_assets_reset(ReplayAssets *assets, ServerState *server);
void replay_assets_free(ReplayAssets *assets);

#endif
