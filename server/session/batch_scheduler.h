// Keeps the batches that are scheduled for a later tick.
#ifndef JOUNCE_SERVER_SESSION_BATCH_SCHEDULER_H
#define JOUNCE_SERVER_SESSION_BATCH_SCHEDULER_H

#include "server/session/session.h"

typedef struct ScheduledBatch {
  struct ScheduledBatch *next;
  uint64_t number;
  Call *call;      // owns the request and its memory
  Asset *packed;   // a reference to the packed request, for checkpoints
  Bytes colliders; // pointers, each with a reference, so that the batch runs in one turn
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
void batch_scheduler_deinit(BatchScheduler *scheduler, Sim *sim);

// Schedules the call's batch and takes over the references in `colliders`. Sets `number` to the
// batch's number.
bool batch_scheduler_add(BatchScheduler *scheduler, Call *call, const World *world,
                         Bytes *colliders, uint64_t *number);
// Frees the world's first batch.
void batch_scheduler_drop_first(BatchScheduler *scheduler, Sim *sim, const World *world);
void batch_scheduler_clear_world(BatchScheduler *scheduler, Sim *sim, const World *world);

// Releases each collider of a list, and frees the list.
void colliders_release(Sim *sim, Bytes *colliders);

#endif
