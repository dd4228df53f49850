// Runs the scheduled batches whose tick has come. Simulation thread only.
#ifndef JOUNCE_SERVER_DISPATCH_DUE_BATCHES_H
#define JOUNCE_SERVER_DISPATCH_DUE_BATCHES_H

#include "server/state/server_state.h"

// Call after a tick. Runs the batches whose tick has come, and publishes their results as events.
void due_batches_run(ServerState *server);
// Replaces due_batches_run while a log is replayed. Finishes the world's first batch as
// `logged` says: the batch runs only if it succeeded originally, and this fails if it is now
// refused. The lists in `result` are allocated from `arena`.
bool due_batches_replay_first(ServerState *server, const World *world,
                              const Pb(BatchResult) * logged, Arena *arena,
                              Pb(BatchResult) * result, Status *status);

#endif
