#include "server/dispatch/due_batches.h"

#include "platform/clock.h"
#include "server/changes/change_log.h"
#include "server/changes/outbox.h"
#include "server/dispatch/dispatch.h"
#include <inttypes.h>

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
  batch_scheduler_drop_first(&server->batch_scheduler, server->sim, world);
}

void due_batches_run(ServerState *server) {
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

bool due_batches_replay_first(ServerState *server, const World *world,
                              const Pb(BatchResult) * logged, Arena *arena,
                              Pb(BatchResult) * result, Status *status) {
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
