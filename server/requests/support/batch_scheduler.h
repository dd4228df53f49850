// Keeps the batches that are scheduled for a later tick, and runs them when that tick comes.
#ifndef JOUNCE_SERVER_REQUESTS_SUPPORT_BATCH_SCHEDULER_H
#define JOUNCE_SERVER_REQUESTS_SUPPORT_BATCH_SCHEDULER_H

#include "server/session/call.h"

typedef struct ServerState ServerState;

typedef struct ScheduledBatch {
  struct ScheduledBatch *next;
  uint64_t number;
  Call *call;    // owns the request, its memory and its collider references
  Asset *packed; // a reference to the packed request, for checkpoints
} ScheduledBatch;

// The scheduled batches of one world.
typedef struct BatchQueue {
  ScheduledBatch *first; // sorted by tick, and then by order of arrival
  uint32_t count;
  uint64_t bytes;
  uint64_t last_number;
} BatchQueue;

typedef struct BatchScheduler {
  BatchQueue *queues; // indexed by world index
  uint64_t bytes;
  Session *session; // the internal session that scheduled batches run in
} BatchScheduler;

void batch_scheduler_init(BatchScheduler *scheduler, uint32_t max_worlds);
void batch_scheduler_deinit(ServerState *server);

// Schedules the call's batch and takes over its mesh references. Sets `number` to the batch's
// number.
bool batch_scheduler_add(ServerState *server, Call *call, const World *world, uint64_t *number);
// Call after a tick. Runs the batches whose tick has come, and publishes their results as events.
void batch_scheduler_run_due(ServerState *server);
// Replaces batch_scheduler_run_due while a log is replayed. Finishes the world's first batch as
// `logged` says: the batch runs only if it succeeded originally, and this fails if it is now
// refused. The lists in `result` are allocated from `arena`.
bool batch_scheduler_replay(ServerState *server, const World *world, const Pb(BatchResult) * logged,
                            Arena *arena, Pb(BatchResult) * result, Status *status);
void batch_scheduler_clear_world(ServerState *server, const World *world);

// Releases each collider of a list, and frees the list.
void colliders_release(Sim *sim, Bytes *colliders);

#endif
