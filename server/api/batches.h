// Batches that wait for their tick. batch_requests.c runs them.
#ifndef JOUNCE_API_BATCHES_H
#define JOUNCE_API_BATCHES_H

#include "api/call.h"

typedef struct Host Host;

typedef struct Waiting {
  struct Waiting *next;
  uint64_t number;
  Call *call;    // has the request, its memory and its holds
  Asset *packed; // held: that request, for checkpoints
} Waiting;

// Those of one world.
typedef struct Agenda {
  Waiting *first; // by tick, and then in the order in which they came
  uint32_t count;
  uint64_t bytes;
  uint64_t last_number;
} Agenda;

typedef struct Batches {
  Agenda *agendas; // by the world's place
  uint64_t bytes;
  Session *session; // that runs them
} Batches;

void batches_init(Batches *batches, uint32_t worlds);
void batches_deinit(Host *host);

// Keeps the call's batch, with its holds on meshes, and gives its number.
bool batches_keep(Host *host, Call *call, const World *world, uint64_t *number);
// After a tick: runs those whose tick has come, and announces their outcomes.
void batches_run_due(Host *host);
// In place of that, while a log is replayed: ends the world's first as `logged` says. It runs only
// if it did then, and fails if it is now refused. The lists of `result` lie in `arena`.
bool batches_replay(Host *host, const World *world, const Pb(BatchResult) * logged, Arena *arena,
                    Pb(BatchResult) * result, Status *status);
void batches_clear_world(Host *host, const World *world);

// Lets go of a list of colliders.
void colliders_release(Sim *sim, Bytes *colliders);

#endif
