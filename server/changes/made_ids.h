// The ids that a request has created, as the log records them.
#ifndef JOUNCE_SERVER_CHANGES_MADE_IDS_H
#define JOUNCE_SERVER_CHANGES_MADE_IDS_H

#include "server/log/record.h"
#include "server/session/call.h"

// Returns the ids that a finished call created, read from its reply. The lists are in `arena`.
Pb(Made) made_ids_from_call(const Call *call, Arena *arena);
Pb(Made) made_ids_from_batch(const Pb(BatchResult) * result);

#endif
