// Maps recorded ids to live ids. An id depends on what was created and removed before, so a replay
// whose physics drifts allocates different ids than its recording did.
#ifndef JOUNCE_SERVER_REPLAY_ID_REMAP_H
#define JOUNCE_SERVER_REPLAY_ID_REMAP_H

#include "common/base/hash_map.h"
#include "server/log/record.h"

typedef enum IdKind { ID_BODY, ID_JOINT, ID_TRIGGER, ID_FIELD, ID_KIND_COUNT } IdKind;

// A zeroed IdRemap is empty.
typedef struct IdRemap {
  HashMap indices[ID_KIND_COUNT]; // recorded id to index in `live_ids`, only for ids that differ
  Bytes live_ids;                 // a uint64 each
} IdRemap;

// A recorded id with no live counterpart maps to an id that nothing has.
void id_remap_add(IdRemap *remap, const Pb(Made) * recorded, const Pb(Made) * live);
// Rewrites every recorded id in a request to its live id.
void id_remap_apply(const IdRemap *remap, Pb(Request) * request);
uint64_t id_remap_find_body(const IdRemap *remap, uint64_t recorded);
void id_remap_free(IdRemap *remap);

#endif
