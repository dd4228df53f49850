// Tracks the ids allocated by records that are not yet synced. After a crash those ids would be
// allocated again, so no client may see one. Replies and events wait for the sync. Snapshots do not
// wait, and leave those bodies out. Simulation thread only.
#ifndef JOUNCE_SERVER_LOG_UNSYNCED_IDS_H
#define JOUNCE_SERVER_LOG_UNSYNCED_IDS_H

#include "server/log/record.h"
#include "server/sim/world.h"

// A zeroed UnsyncedIds is empty.
typedef struct UnsyncedIds {
  Bytes entries; // in the order of their records
} UnsyncedIds;

// Pass NULL for `made` to add the world's own id.
void unsynced_ids_add(UnsyncedIds *ids, const World *world, const Pb(Made) * made,
                      uint64_t sequence);
// Drops the ids of records up to `synced`, and bumps their worlds' versions so that they are sent
// again.
void unsynced_ids_drop_synced(UnsyncedIds *ids, Sim *sim, uint64_t synced);
// Blanks the unsynced bodies in a frame, which no other thread may have yet.
void unsynced_ids_hide(const UnsyncedIds *ids, Frame *frame);
// Whether the reply to a read-only request might contain an unsynced id.
bool unsynced_ids_may_show(const UnsyncedIds *ids, const Pb(Request) * request);
void unsynced_ids_free(UnsyncedIds *ids);

#endif
