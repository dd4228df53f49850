// Keeps the batches that are scheduled for a later tick, and runs them when that tick comes.
#ifndef JOUNCE_API_BATCHES_H
#define JOUNCE_API_BATCHES_H

#include "api/call.h"

typedef struct Host Host;

typedef struct Waiting {
  struct Waiting *next;
  uint64_t number;
  Call *call; // owns the request, its memory and its collider references
  Asset *packed; // a reference to the packed request, for checkpoints
} Waiting;

// The scheduled batches of one world.
typedef struct Agenda {
  Waiting *first; // sorted by tick, and then by order of arrival
  uint32_t count;
  uint64_t bytes;
  uint64_t last_number;
} Agenda;

typedef struct Batches {
  Agenda *agendas; // indexed by world index
  uint64_t bytes;
  Session *session; // the internal session that scheduled batches run in
} Batches;

void batches_init(Batches *scheduler, uint32_t max_worlds);
void batches_deinit(Host *host);

// Schedules the call's batch and takes over its mesh references. Sets `number` to the batch's
// number.
bool batches_keep(Host *host, Call *call, const World *world, uint64_t *number);
// Call after a tick. Runs the batches whose tick has come, and publishes their results as events.
void batches_run_due(Host *host);
// Replaces batch_scheduler_run_due while a log is replayed. Finishes the world's first batch as
// `logged` says: the batch runs only if it succeeded originally, and this fails if it is now
// refused. The lists in `result` are allocated from `arena`.
bool batches_replay(Host *host, const World *world, const Pb(BatchResult) * logged, Arena *arena,
                    Pb(BatchResult) * result, Status *status);
void batches_clear_world(Host *host, const World *world);

// Releases each collider of a list, and frees the list.
void colliders_release(Sim *sim, Bytes *colliders);

#endif
