#include "server/requests/support/batch_scheduler.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/base/clock.h"
#include "server/session/server_state.h"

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
static Call *copy_call(ServerState *server, Call *call, Bytes *packed) {
  jounce__v1__request__pack(
      call->request, bytes_extend(packed, jounce__v1__request__get_packed_size(call->request)));
  Call *copy = call_create(server->batch_scheduler.session);
  copy->arena.limit = SIZE_MAX;
  ProtobufCAllocator allocator = arena_allocator(&copy->arena);
  copy->request = jounce__v1__request__unpack(&allocator, packed->size, packed->data);
  copy->colliders = call->colliders;
  call->colliders = (Bytes){0};
  return copy;
}

bool batch_scheduler_add(ServerState *server, Call *call, const World *world, uint64_t *number) {
  BatchQueue *queue = &server->batch_scheduler.queues[world->index];
  if (queue->count == WORLD_MAX_SCHEDULED_BATCHES ||
      queue->bytes + call->arena.used > world_max_bytes ||
      server->batch_scheduler.bytes + call->arena.used > max_bytes) {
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
  *scheduled = (ScheduledBatch){*link, *number, copy_call(server, call, &packed->parts[0]), packed};
  *link = scheduled;
  queue->count++;
  queue->bytes += scheduled->call->arena.used;
  server->batch_scheduler.bytes += scheduled->call->arena.used;
  return true;
}

static void drop_first(ServerState *server, BatchQueue *queue) {
  ScheduledBatch *scheduled = queue->first;
  queue->first = scheduled->next;
  queue->count--;
  queue->bytes -= scheduled->call->arena.used;
  server->batch_scheduler.bytes -= scheduled->call->arena.used;
  colliders_release(server->sim, &scheduled->call->colliders);
  call_destroy(scheduled->call);
  asset_release(scheduled->packed);
  free(scheduled);
}

// The batch's meshes are already on the device, so it takes one turn. The result's lists are
// allocated from `arena`.
static Pb(BatchResult) run_batch(ServerState *server, Call *call, Arena *arena) {
  uint64_t start_ns = clock_now_ns();
  server_serve_call(server, call);
  fair_share_charge(&server->fair_share, server->sim, call, start_ns);
  ProtobufCAllocator allocator = arena_allocator(arena);
  const Bytes *packed = &call->thread_message.packed;
  Pb(ServerMessage) *reply =
      jounce__v1__server_message__unpack(&allocator, packed->size, packed->data);
  Pb(BatchResult) refusal = PB(BATCH_RESULT__INIT);
  refusal.error = reply->error;
  return reply->kind_case == PB(SERVER_MESSAGE__KIND_ERROR) ? refusal : *reply->batch;
}

static void finish_first(ServerState *server, const World *world, Pb(BatchResult) * result) {
  BatchQueue *queue = &server->batch_scheduler.queues[world->index];
  result->tick = world->tick;
  result->number = queue->first->number;
  change_log_add_batch(server, world, result);
  EVENT(event, BATCH, batch, result);
  server_publish_event(server, world, &event);
  drop_first(server, queue);
}

void batch_scheduler_run_due(ServerState *server) {
  for (uint32_t world_index = 0;
       server->batch_scheduler.bytes > 0 && world_index < server->sim->world_end; world_index++) {
    BatchQueue *queue = &server->batch_scheduler.queues[world_index];
    const World *world = server->sim->worlds[world_index];
    while (queue->first != NULL && queue->first->call->request->batch->tick <= world->tick) {
      Arena arena = {.limit = SIZE_MAX};
      change_log_flush(server);
      Pb(BatchResult) result = run_batch(server, queue->first->call, &arena);
      finish_first(server, world, &result);
      arena_deinit(&arena);
    }
  }
}

bool batch_scheduler_replay(ServerState *server, const World *world, const Pb(BatchResult) * logged,
                            Arena *arena, Pb(BatchResult) * result, Status *status) {
  const ScheduledBatch *first = server->batch_scheduler.queues[world->index].first;
  *result = (Pb(BatchResult))PB(BATCH_RESULT__INIT);
  if (first == NULL || first->number != logged->number) {
    return status_fail(status, STATUS_NOT_FOUND, "number", "batch %" PRIu64 " is not due",
                       logged->number);
  }
  result->error = logged->error;
  if (logged->error == NULL) {
    *result = run_batch(server, first->call, arena);
    *status = first->call->status;
  }
  finish_first(server, world, result);
  return result->error == logged->error;
}

void batch_scheduler_clear_world(ServerState *server, const World *world) {
  BatchQueue *queue = &server->batch_scheduler.queues[world->index];
  while (queue->first != NULL) {
    drop_first(server, queue);
  }
}

void batch_scheduler_deinit(ServerState *server) {
  for (uint32_t world_index = 0; world_index < server->sim->world_end; world_index++) {
    if (server->sim->worlds[world_index] != NULL) {
      batch_scheduler_clear_world(server, server->sim->worlds[world_index]);
    }
  }
  free(server->batch_scheduler.queues);
  free(server->batch_scheduler.session);
}
