// Keeps a match's scene, looks, terrain and fields up to date, and fetches the assets that they
// name.
#ifndef JOUNCE_CLIENTS_C_CORE_SCENE_SCENE_SYNC_H
#define JOUNCE_CLIENTS_C_CORE_SCENE_SCENE_SYNC_H

#include "common/base/status.h"
#include "common/wire/schema.h"
#include "jounce.h"

void scene_sync_send_requests(JounceClient *client);
bool scene_sync_take_chunk(JounceClient *client, const Pb(AssetChunk) * chunk, Status *status);

// Keeps an asset and has it fetched, unless JOUNCE_NO_ASSETS is set. Sets `*complete` to the asset
// if it has all arrived, and otherwise to NULL. Returns false if the id is malformed.
struct StoredAsset;
bool scene_sync_want_asset(JounceClient *client, const char *id, struct StoredAsset **complete,
                           Status *status);

#endif
