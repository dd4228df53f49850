// Finds the terrains, meshes and levels that a request or a world needs.
#ifndef JOUNCE_SERVER_CHANGES_USED_ASSETS_H
#define JOUNCE_SERVER_CHANGES_USED_ASSETS_H

#include "server/log/asset_uses.h"
#include "server/state/server_state.h"

// Each of these adds the assets that exist and are not yet listed. Simulation thread only.
void asset_uses_add_request(Bytes *uses, ServerState *server, const Pb(Request) * request);
void asset_uses_add_world(Bytes *uses, const ServerState *server, const World *world);
void asset_uses_add_all(Bytes *uses, const ServerState *server);

#endif
