// Ids depend on what has come and gone before, so a replay that drifts gives out other ids than its
// recording did. These lead from the recorded ones to the live ones.
#ifndef JOUNCE_API_ALIASES_H
#define JOUNCE_API_ALIASES_H

#include "api/call.h"
#include "api/record.h"
#include "base/table.h"

typedef enum IdKind { ID_BODY, ID_JOINT, ID_TRIGGER, ID_FIELD, ID_KIND_COUNT } IdKind;

// Zeros are none.
typedef struct Aliases {
  Table places[ID_KIND_COUNT]; // in `live`, by the recorded ids that differ
  Bytes live;                  // a uint64 each
} Aliases;

// What a call that has ended has made, by its reply. The lists lie in `arena`.
Pb(Made) made_by(const Call *call, Arena *arena);
Pb(Made) made_by_batch(const Pb(BatchResult) * result);

// What was recorded and has not been made gets an id that nothing has.
void aliases_add(Aliases *aliases, const Pb(Made) * recorded, const Pb(Made) * live);
// Rewrites every id that a request names.
void aliases_apply(const Aliases *aliases, ProtobufCMessage *message);
uint64_t aliases_find_body(const Aliases *aliases, uint64_t recorded);
void aliases_free(Aliases *aliases);

#endif
