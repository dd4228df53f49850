#include "server/session/batch_scheduler.h"

#include <inttypes.h>
#include <stdlib.h>

enum { WORLD_MAX_SCHEDULED_BATCHES = 4096 };
// These limits count the memory of the decoded requests.
static const uint64_t world_max_bytes = 64ULL << 20U;
static const uint64_t max_bytes = 512ULL << 20U;

void batch_scheduler_init(BatchScheduler *scheduler, uint32_t max_worlds) {
  *scheduler = (BatchScheduler){memory_zeroed(max_worlds, sizeof(BatchQueue)), 0,
                                memory_zeroed(1, sizeof(Session))};
}

void colliders_release(Sim *sim, Bytes *colliders) {
  for (size_t i = 0; i < colliders->size / sizeof(Collider *); i++) {
    collider_release(sim, ((Collider **)colliders->data)[i]);
  }
  bytes_free(colliders);
}

// The I/O thread still needs the original call's request, so the scheduled call gets a copy.
static Call *copy_call(const BatchScheduler *scheduler, Call *call, Bytes *packed) {
  jounce__v1__request__pack(
      call->request, bytes_extend(packed, jounce__v1__request__get_packed_size(call->request)));
  Call *copy = call_create(scheduler->session);
  copy->arena.limit = SIZE_MAX;
  ProtobufCAllocator allocator = arena_allocator(&copy->arena);
  copy->request = jounce__v1__request__unpack(&allocator, packed->size, packed->data);
  return copy;
}

bool batch_scheduler_add(BatchScheduler *scheduler, Call *call, const World *world,
                         Bytes *colliders, uint64_t *number) {
  BatchQueue *queue = &scheduler->queues[world->index];
  if (queue->count == WORLD_MAX_SCHEDULED_BATCHES ||
      queue->bytes + call->arena.used > world_max_bytes ||
      scheduler->bytes + call->arena.used > max_bytes) {
    return status_fail(&call->status, STATUS_FULL, "tick",
                       "the limit is %d waiting batches or %" PRIu64 " MiB in a world, and %" PRIu64
                       " MiB in all",
                       WORLD_MAX_SCHEDULED_BATCHES, world_max_bytes >> 20U, max_bytes >> 20U);
  }
  ScheduledBatch **link = &queue->first;
  while (*link != NULL && (*link)->call->request->batch->tick <= call->request->batch->tick) {
    link = &(*link)->next;
  }
  ScheduledBatch *scheduled = memory_zeroed(1, sizeof *scheduled);
  *number = ++queue->last_number;
  Asset *packed = asset_create();
  *scheduled = (ScheduledBatch){*link, *number, copy_call(scheduler, call, &packed->parts[0]),
                                packed, *colliders};
  *colliders = (Bytes){0};
  *link = scheduled;
  queue->count++;
  queue->bytes += scheduled->call->arena.used;
  scheduler->bytes += scheduled->call->arena.used;
  return true;
}

void batch_scheduler_drop_first(BatchScheduler *scheduler, Sim *sim, const World *world) {
  BatchQueue *queue = &scheduler->queues[world->index];
  ScheduledBatch *scheduled = queue->first;
  queue->first = scheduled->next;
  queue->count--;
  queue->bytes -= scheduled->call->arena.used;
  scheduler->bytes -= scheduled->call->arena.used;
  colliders_release(sim, &scheduled->colliders);
  call_destroy(scheduled->call);
  asset_release(scheduled->packed);
  free(scheduled);
}

void batch_scheduler_clear_world(BatchScheduler *scheduler, Sim *sim, const World *world) {
  BatchQueue *queue = &scheduler->queues[world->index];
  while (queue->first != NULL) {
    batch_scheduler_drop_first(scheduler, sim, world);
  }
}

void batch_scheduler_deinit(BatchScheduler *scheduler, Sim *sim) {
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    if (sim->worlds[world_index] != NULL) {
      batch_scheduler_clear_world(scheduler, sim, sim->worlds[world_index]);
    }
  }
  free(scheduler->queues);
  free(scheduler->session);
}
