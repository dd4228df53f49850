// The ids that have been given out by records that are not on the disk yet. A crash would give them
// out again, so no client may see one. Replies and events wait for the sync; snapshots do not, and
// leave those bodies out. All of it belongs to the simulation thread.
#ifndef JOUNCE_API_UNSYNCED_IDS_H
#define JOUNCE_API_UNSYNCED_IDS_H

#include "api/record.h"
#include "sim/world.h"

// Zeros are none.
typedef struct UnsyncedIds {
  Bytes entries; // in the order of their records
} UnsyncedIds;

// `made` is NULL for the world's own id.
void unsynced_ids_add(UnsyncedIds *ids, const World *world, const Pb(Made) * made,
                      uint64_t sequence);
// Forgets those up to `synced`, and has their worlds sent anew.
void unsynced_ids_settle(UnsyncedIds *ids, Sim *sim, uint64_t synced);
// Empties their bodies' slots in a frame that no other thread has yet.
void unsynced_ids_hide(const UnsyncedIds *ids, Frame *frame);
// Whether the reply to a request that only reads might have one of them.
bool unsynced_ids_may_show(const UnsyncedIds *ids, const Pb(Request) * request);
void unsynced_ids_free(UnsyncedIds *ids);

#endif
