#include "api/batches.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/host.h"
#include "base/clock.h"

enum { WORLD_MAX_WAITING = 4096 };
// Of memory, as decoded.
static const uint64_t world_max_bytes = 64ULL << 20U;
static const uint64_t max_bytes = 512ULL << 20U;

void batches_init(Batches *batches, uint32_t worlds) {
  *batches = (Batches){memory_zeroed(worlds, sizeof(Agenda)), 0, memory_zeroed(1, sizeof(Session))};
}

void colliders_release(Sim *sim, Bytes *colliders) {
  for (size_t i = 0; i < colliders->size / sizeof(Collider *); i++) {
    collider_release(sim, ((Collider **)colliders->data)[i]);
  }
  bytes_free(colliders);
}

// The I/O thread has a use for the first call's request, so the one that waits gets a copy.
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
  Agenda *agenda = &host->batches.agendas[world->place];
  if (agenda->count == WORLD_MAX_WAITING || agenda->bytes + call->arena.used > world_max_bytes ||
      host->batches.bytes + call->arena.used > max_bytes) {
    return status_fail(&call->status, STATUS_FULL, "tick",
                       "the limit is %d waiting batches or %" PRIu64 " MiB in a world, and %" PRIu64
                       " MiB in all",
                       WORLD_MAX_WAITING, world_max_bytes >> 20U, max_bytes >> 20U);
  }
  Waiting **link = &agenda->first;
  while (*link != NULL && (*link)->call->request->batch->tick <= call->request->batch->tick) {
    link = &(*link)->next;
  }
  Waiting *waiting = memory_zeroed(1, sizeof *waiting);
  *number = ++agenda->last_number;
  Asset *packed = asset_create();
  *waiting = (Waiting){*link, *number, copy_call(host, call, &packed->parts[0]), packed};
  *link = waiting;
  agenda->count++;
  agenda->bytes += waiting->call->arena.used;
  host->batches.bytes += waiting->call->arena.used;
  return true;
}

static void drop_first(Host *host, Agenda *agenda) {
  Waiting *waiting = agenda->first;
  agenda->first = waiting->next;
  agenda->count--;
  agenda->bytes -= waiting->call->arena.used;
  host->batches.bytes -= waiting->call->arena.used;
  colliders_release(host->sim, &waiting->call->colliders);
  call_destroy(waiting->call);
  asset_release(waiting->packed);
  free(waiting);
}

// Its meshes are on the device, so it takes one turn. The result's lists lie in `arena`.
static Pb(BatchResult) run(Host *host, Call *call, Arena *arena) {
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
  Agenda *agenda = &host->batches.agendas[world->place];
  result->tick = world->tick;
  result->number = agenda->first->number;
  change_log_add_batch(host, world, result);
  EVENT(event, BATCH, batch, result);
  host_announce(host, world, &event);
  drop_first(host, agenda);
}

void batches_run_due(Host *host) {
  for (uint32_t place = 0; host->batches.bytes > 0 && place < host->sim->world_end; place++) {
    Agenda *agenda = &host->batches.agendas[place];
    const World *world = host->sim->worlds[place];
    while (agenda->first != NULL && agenda->first->call->request->batch->tick <= world->tick) {
      Arena arena = {.limit = SIZE_MAX};
      change_log_flush(host);
      Pb(BatchResult) result = run(host, agenda->first->call, &arena);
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
    *result = run(host, first->call, arena);
    *status = first->call->status;
  }
  finish_first(host, world, result);
  return result->error == logged->error;
}

void batches_clear_world(Host *host, const World *world) {
  Agenda *agenda = &host->batches.agendas[world->place];
  while (agenda->first != NULL) {
    drop_first(host, agenda);
  }
}

void batches_deinit(Host *host) {
  for (uint32_t place = 0; place < host->sim->world_end; place++) {
    if (host->sim->worlds[place] != NULL) {
      batches_clear_world(host, host->sim->worlds[place]);
    }
  }
  free(host->batches.agendas);
  free(host->batches.session);
}
