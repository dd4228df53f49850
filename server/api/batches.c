#include "api/batches.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/host.h"
#include "base/clock.h"

enum { WORLD_MAX_SCHEDULED_BATCHES = 4096 };
// These limits count the memory of the decoded requests.
static const uint64_t world_max_bytes = 64ULL << 20U;
static const uint64_t max_bytes = 512ULL << 20U;

void batches_init(Batches *scheduler, uint32_t max_worlds) {
  *scheduler = (Batches){memory_zeroed(max_worlds, sizeof(Agenda)), 0, memory_zeroed(1, sizeof(Session))};
}

void colliders_release(Sim *sim, Bytes *colliders) {
  for (size_t i = 0; i < colliders->size / sizeof(Collider *); i++) {
    collider_release(sim, ((Collider **)colliders->data)[i]);
  }
  bytes_free(colliders);
}

// The I/O thread still needs the original call's request, so the scheduled call gets a copy.
static Call *copy_call(Host *host, Call *call, Bytes *packed) {
  jounce__v1__request__pack(
      call->request, bytes_extend(packed, jounce__v1__request__get_packed_size(call->request)));
  Call *copy = call_create(host->batches.session);
  copy->arena.limit = SIZE_MAX;
  ProtobufCAllocator allocator = arena_allocator(&copy->arena);
  copy->request = jounce__v1__request__unpack(&allocator, packed->size, packed->data);
  copy->colliders = call->colliders;
  call->colliders = (Bytes){0};
  return copy;
}

bool batches_keep(Host *host, Call *call, const World *world, uint64_t *number) {
  Agenda *queue = &host->batches.agendas[world->place];
  if (queue->count == WORLD_MAX_SCHEDULED_BATCHES || queue->bytes + call->arena.used > world_max_bytes ||
      host->batches.bytes + call->arena.used > max_bytes) {
    return status_fail(&call->status, STATUS_FULL, "tick",
                       "the limit is %d waiting batches or %" PRIu64 " MiB in a world, and %" PRIu64
                       " MiB in all",
                       WORLD_MAX_SCHEDULED_BATCHES, world_max_bytes >> 20U, max_bytes >> 20U);
  }
  Waiting **link = &queue->first;
  while (*link != NULL && (*link)->call->request->batch->tick <= call->request->batch->tick) {
    link = &(*link)->next;
  }
  Waiting *scheduled = memory_zeroed(1, sizeof *scheduled);
  *number = ++queue->last_number;
  Asset *packed = asset_create();
  *scheduled = (Waiting){*link, *number, copy_call(host, call, &packed->parts[0]), packed};
  *link = scheduled;
  queue->count++;
  queue->bytes += scheduled->call->arena.used;
  host->batches.bytes += scheduled->call->arena.used;
  return true;
}

static void drop_first(Host *host, Agenda *queue) {
  Waiting *scheduled = queue->first;
  queue->first = scheduled->next;
  queue->count--;
  queue->bytes -= scheduled->call->arena.used;
  host->batches.bytes -= scheduled->call->arena.used;
  colliders_release(host->sim, &scheduled->call->colliders);
  call_destroy(scheduled->call);
  asset_release(scheduled->packed);
  free(scheduled);
}

// The batch's meshes are already on the device, so it takes one turn. The result's lists are
// allocated from `arena`.
static Pb(BatchResult) run_batch(Host *host, Call *call, Arena *arena) {
  uint64_t start_ns = clock_now_ns();
  host_serve(host, call);
  fair_share_charge(&host->fair_share, host->sim, call, start_ns);
  ProtobufCAllocator allocator = arena_allocator(arena);
  const Bytes *packed = &call->note.message;
  Pb(ServerMessage) *reply =
      jounce__v1__server_message__unpack(&allocator, packed->size, packed->data);
  Pb(BatchResult) refusal = PB(BATCH_RESULT__INIT);
  refusal.error = reply->error;
  return reply->kind_case == PB(SERVER_MESSAGE__KIND_ERROR) ? refusal : *reply->batch;
}

static void finish_first(Host *host, const World *world, Pb(BatchResult) * result) {
  Agenda *queue = &host->batches.agendas[world->place];
  result->tick = world->tick;
  result->number = queue->first->number;
  change_log_add_batch(host, world, result);
  EVENT(event, BATCH, batch, result);
  host_announce(host, world, &event);
  drop_first(host, queue);
}

void batches_run_due(Host *host) {
  for (uint32_t world_index = 0; host->batches.bytes > 0 && world_index < host->sim->world_end; world_index++) {
    Agenda *queue = &host->batches.agendas[world_index];
    const World *world = host->sim->worlds[world_index];
    while (queue->first != NULL && queue->first->call->request->batch->tick <= world->tick) {
      Arena arena = {.limit = SIZE_MAX};
      change_log_flush(host);
      Pb(BatchResult) result = run_batch(host, queue->first->call, &arena);
      finish_first(host, world, &result);
      arena_deinit(&arena);
    }
  }
}

bool batches_replay(Host *host, const World *world, const Pb(BatchResult) * logged, Arena *arena,
                    Pb(BatchResult) * result, Status *status) {
  const Waiting *first = host->batches.agendas[world->place].first;
  *result = (Pb(BatchResult))PB(BATCH_RESULT__INIT);
  if (first == NULL || first->number != logged->number) {
    return status_fail(status, STATUS_NOT_FOUND, "number", "batch %" PRIu64 " is not due",
                       logged->number);
  }
  result->error = logged->error;
  if (logged->error == NULL) {
    *result = run_batch(host, first->call, arena);
    *status = first->call->status;
  }
  finish_first(host, world, result);
  return result->error == logged->error;
}

void batches_clear_world(Host *host, const World *world) {
  Agenda *queue = &host->batches.agendas[world->place];
  while (queue->first != NULL) {
    drop_first(host, queue);
  }
}

void batches_deinit(Host *host) {
  for (uint32_t world_index = 0; world_index < host->sim->world_end; world_index++) {
    if (host->sim->worlds[world_index] != NULL) {
      batches_clear_world(host, host->sim->worlds[world_index]);
    }
  }
  free(host->batches.agendas);
  free(host->batches.session);
}
