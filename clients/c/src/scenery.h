// Keeps a match's scene, looks, terrain and fields up to date, and fetches the assets that they
// name.
#ifndef JOUNCE_SCENERY_H
#define JOUNCE_SCENERY_H

#include "base/schema.h"
#include "base/status.h"
#include "jounce.h"

void scenery_ask(JounceClient *client);
bool scenery_take_chunk(JounceClient *client, const Pb(AssetChunk) * chunk, Status *status);

// Keeps an asset and has it fetched, unless JOUNCE_NO_ASSETS is set. Sets `*complete` to the asset
// if it has all arrived, and otherwise to NULL. Returns false if the id is malformed.
struct StoredAsset;
bool scenery_want(JounceClient *client, const char *id, struct StoredAsset **complete, Status *status);

#endif
