// Maps recorded ids to live ids. An id depends on what was created and removed before, so a replay
// whose physics drifts allocates different ids than its recording did.
#ifndef JOUNCE_API_ALIASES_H
#define JOUNCE_API_ALIASES_H

#include "api/call.h"
#include "api/record.h"
#include "base/table.h"

typedef enum IdKind { ID_BODY, ID_JOINT, ID_TRIGGER, ID_FIELD, ID_KIND_COUNT } IdKind;

// A zeroed IdRemap is empty.
typedef struct Aliases {
  Table places[ID_KIND_COUNT]; // recorded id to index in `live_ids`, only for ids that differ
  Bytes live;                  // a uint64 each
} Aliases;

// Returns the ids that a finished call created, read from its reply. The lists are in `arena`.
Pb(Made) made_by(const Call *call, Arena *arena);
Pb(Made) made_by_batch(const Pb(BatchResult) * result);

// A recorded id with no live counterpart maps to an id that nothing has.
void aliases_add(Aliases *remap, const Pb(Made) * recorded, const Pb(Made) * live);
// Rewrites every recorded id in a request to its live id.
void aliases_apply(const Aliases *remap, ProtobufCMessage *message);
uint64_t aliases_find_body(const Aliases *remap, uint64_t recorded);
void aliases_free(Aliases *remap);

#endif
