#include "server/replay/replayer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "platform/log.h"
#include "server/changes/made_ids.h"
#include "server/changes/presence.h"
#include "server/changes/used_assets.h"
#include "server/dispatch/dispatch.h"
#include "server/dispatch/due_batches.h"
#include "server/dispatch/routes.h"
#include "server/protocol/controls.h"
#include "server/replay/logged_ids.h"
#include "server/requests/handlers.h"
#include "server/sim/tick/tick.h"

enum { MAX_LOGGED_REFUSALS = 10 };

Replayer *replayer_create(ServerState *server) {
  Replayer *replayer = memory_zeroed(1, sizeof *replayer);
  replayer->server = server;
  replayer->worlds = memory_zeroed(server->sim->config.max_worlds, sizeof(ReplayedWorld));
  server->change_log.is_replaying = true;
  return replayer;
}

static void clear_world(ReplayedWorld *world) {
  id_remap_free(&world->id_remap);
  hash_map_free(&world->driven);
}

void replayer_destroy(Replayer *replayer) {
  ServerState *server = replayer->server;
  server_end_session(server, &replayer->session);
  for (uint32_t world_index = 0; world_index < server->sim->config.max_worlds; world_index++) {
    clear_world(&replayer->worlds[world_index]);
  }
  replay_assets_free(&replayer->assets);
  asset_uses_free(&replayer->asset_uses);
  free(replayer->worlds);
  free(replayer);
  server->change_log.is_replaying = false;
}

void replayer_clear_id_remaps(Replayer *replayer) {
  for (uint32_t world_index = 0; world_index < replayer->server->sim->world_end; world_index++) {
    id_remap_free(&replayer->worlds[world_index].id_remap);
  }
}

World *replayer_world(const Replayer *replayer, const Pb(Record) * record) {
  return world_find(replayer->server->sim,
                    replayer->only_world != 0 ? replayer->only_world : record->world);
}

// Describes the refusal in `status`, and returns whether the replay can continue.
static bool tolerate_refusal(Replayer *replayer, const Pb(Record) * record, const char *what,
                             Status *status) {
  status_fail(status, status->code, "", "at tick %" PRIu64 " a %s is refused: %s%s%s", record->tick,
              what, status->field, status->field[0] ? ": " : "", status->message);
  if (replayer->difference == NULL || status->code == STATUS_UNAVAILABLE ||
      (status->code == STATUS_FULL && replayer->had_larger_capacity)) {
    return false;
  }
  if (replayer->refusals++ < MAX_LOGGED_REFUSALS) {
    log_warning("%s", status->message);
  }
  return true;
}

// ---- Ticks

// Marks the world as due for the next tick if it has not reached `tick`.
static bool mark_if_behind(World *world, uint64_t tick, bool *has_due, Status *status) {
  if (world == NULL) {
    return true;
  }
  world->due = world->tick < tick;
  *has_due = *has_due || world->due;
  return world->tick <= tick || status_fail(status, STATUS_MALFORMED, "", "its ticks go backwards");
}

static bool tick_marked_worlds(ServerState *server, Status *status) {
  Frame *none = NULL;
  if (!sim_tick(server->sim, &none, status)) {
    return false;
  }
  presence_expire_controls(server);
  return true;
}

// The worlds that are behind are ticked together, as they were the first time.
static bool step_to(ServerState *server, const uint32_t *worlds, const uint64_t *ticks,
                    size_t count, Status *status) {
  for (bool has_due = true; has_due;) {
    has_due = false;
    for (size_t i = 0; i < count; i++) {
      if (!mark_if_behind(world_find(server->sim, worlds[i]), ticks[i], &has_due, status)) {
        return false;
      }
    }
    if (has_due && !tick_marked_worlds(server, status)) {
      return false;
    }
  }
  return true;
}

// If physics has drifted, a world has had more or fewer events than were logged. The journal then
// skips to the event number that clients have seen, and drops its events.
static bool apply_clocks(Replayer *replayer, const Pb(Clocks) * clocks, Status *status) {
  ServerState *server = replayer->server;
  if (clocks->n_ticks != clocks->n_worlds || clocks->n_events != clocks->n_worlds) {
    return status_fail(status, STATUS_MALFORMED, "", "the lists of its clocks differ in length");
  }
  if (!step_to(server, clocks->worlds, clocks->ticks, clocks->n_worlds, status)) {
    return false;
  }
  for (size_t i = 0; i < clocks->n_worlds; i++) {
    const World *world = world_find(server->sim, clocks->worlds[i]);
    EventJournal *journal = world != NULL ? &server->event_bus.worlds[world->index].journal : NULL;
    if (!status_check_range(status, "events", (double)clocks->events[i], 0, 0x1p61)) {
      return false;
    }
    if (journal != NULL && journal->last_number != clocks->events[i]) {
      journal_skip_to(journal, clocks->events[i]);
      replayer->difference = replayer->difference != NULL ? replayer->difference : "result";
    }
  }
  return true;
}

// ---- Requests

static void add_remapped_ids(Replayer *replayer, IdRemap *remap, const Pb(Made) * recorded,
                             const Pb(Made) * live) {
  size_t before = remap->live_ids.size;
  id_remap_add(remap, recorded, live);
  replayer->changed_ids += (remap->live_ids.size - before) / sizeof(uint64_t);
}

static bool create_world(Replayer *replayer, const Pb(Record) * record, Status *status) {
  ServerState *server = replayer->server;
  Pb(CreateWorld) *create = record->request->create_world;
  if (record->has_world) {
    if (!status_check_range(status, "world", record->world, server->sim->last_world_id + 1.0,
                            UINT32_MAX - 1.0)) {
      return false;
    }
    server->sim->last_world_id = record->world - 1;
  }
  create->record = false;
  bool ok = replay_assets_create_terrain(&replayer->assets, server, &replayer->session,
                                         create->terrain, status) &&
            server_serve_request_now(server, &replayer->session, record->request, status);
  session_drop_terrains(server, &replayer->session);
  if (ok) {
    clear_world(&replayer->worlds[world_by_name(server->sim, create->name, status)->index]);
  }
  return ok;
}

static bool assume_seat(Replayer *replayer, const Pb(Record) * record, Status *status) {
  Session *session = &replayer->session;
  session->seat = record->has_seat ? seats_find(&replayer->server->seats, record->seat) : NULL;
  session->grant = session->seat != NULL ? session->seat->grant : (Grant){0};
  return !record->has_seat || session->seat != NULL ||
         status_fail(status, STATUS_NOT_FOUND, "seat", "there is none with that number");
}

// No client holds ids from a recording's replay, so remapping them is enough.
static bool must_keep_ids(const Replayer *replayer) {
  return replayer->difference != NULL && replayer->only_world == 0;
}

// `world` is NULL if the request names none, or if it destroys its world.
static bool replay_request(Replayer *replayer, const Pb(Record) * record, World *world,
                           Status *status) {
  IdRemap *remap = world != NULL ? &replayer->worlds[world->index].id_remap : &(IdRemap){0};
  id_remap_apply(remap, record->request);
  Call *call = call_create(&replayer->session);
  call->request = record->request;
  bool keeps_ids = world != NULL && record->made != NULL && must_keep_ids(replayer);
  Bytes blocked = keeps_ids ? logged_ids_reserve(world, record->made) : (Bytes){0};
  Progress progress =
      assume_seat(replayer, record, &call->status) ? PROGRESS_AGAIN : PROGRESS_FAILED;
  while (progress == PROGRESS_AGAIN) {
    progress = server_serve_call(replayer->server, call);
  }
  if (keeps_ids) {
    logged_ids_commit(world, record->made, &blocked);
  }
  replayer->session.seat = NULL;
  replayer->session.grant = (Grant){0};
  if (record->made != NULL && world != NULL) {
    call->arena.limit = SIZE_MAX;
    Pb(Made) live = made_ids_from_call(call, &call->arena);
    add_remapped_ids(replayer, remap, record->made, &live);
  }
  *status = call->status;
  call_destroy(call);
  return progress == PROGRESS_DONE;
}

static bool apply_request(Replayer *replayer, const Pb(Record) * record, World *world,
                          Status *status) {
  Pb(Request) *request = record->request;
  if (request->kind_case == PB(REQUEST__KIND__NOT_SET) ||
      request_route(request)->log_mode != LOG_MODE_REQUEST) {
    return status_fail(status, STATUS_MALFORMED, "", "it has a request that changes no world");
  }
  if (request->kind_case == PB(REQUEST__KIND_CREATE_WORLD)) {
    return create_world(replayer, record, status) || status_nest(status, "create_world");
  }
  if (world != NULL && request_world(request) != NULL) {
    *request_world(request) = world->id;
  }
  replayer->requests++;
  asset_uses_add_request(&replayer->asset_uses, replayer->server, request);
  bool destroys = request->kind_case == PB(REQUEST__KIND_DESTROY_WORLD);
  return replay_request(replayer, record, destroys ? NULL : world, status) ||
         tolerate_refusal(replayer, record, request_kind(request)->name, status);
}

// ---- Inputs, batches and other changes

static bool apply_row(Replayer *replayer, World *world, ControlRow row, Status *status) {
  uint64_t body = id_remap_find_body(&replayer->worlds[world->index].id_remap, row.body);
  Pb(Controls) controls = controls_of_row(&row);
  if (!controls_check(&controls, status)) {
    return false;
  }
  if (!body_check(world, body, status) || !body_record_is_vehicle(body_record(world, body))) {
    return replayer->difference != NULL ||
           status_fail(status, STATUS_NOT_FOUND, "", "an input finds no vehicle %" PRIu64, body);
  }
  body_set_controls(replayer->server->sim, world, body, controls_read(&controls));
  return true;
}

static bool apply_inputs(Replayer *replayer, World *world, const Pb(Inputs) * inputs,
                         Status *status) {
  for (size_t at = 0; at + sizeof(ControlRow) <= inputs->rows.len; at += sizeof(ControlRow)) {
    ControlRow row;
    memcpy(&row, inputs->rows.data + at, sizeof row);
    if (!apply_row(replayer, world, row, status)) {
      return false;
    }
  }
  ReplayedWorld *replayed = &replayer->worlds[world->index];
  for (size_t i = 0; i < inputs->n_released + inputs->n_driven; i++) {
    bool is_driven = i >= inputs->n_released;
    uint64_t body =
        id_remap_find_body(&replayed->id_remap, is_driven ? inputs->driven[i - inputs->n_released]
                                                          : inputs->released[i]);
    if (body != 0 && is_driven) {
      hash_map_put(&replayed->driven, body, 0);
    } else if (body != 0) {
      hash_map_remove(&replayed->driven, body);
    }
  }
  return true;
}

static bool apply_batch(Replayer *replayer, const Pb(Record) * record, World *world,
                        Status *status) {
  const Pb(BatchResult) *logged = record->change->batch;
  Arena arena = {.limit = SIZE_MAX};
  Pb(BatchResult) result;
  Pb(Made) recorded = made_ids_from_batch(logged);
  Bytes blocked = must_keep_ids(replayer) ? logged_ids_reserve(world, &recorded) : (Bytes){0};
  bool ok = due_batches_replay_first(replayer->server, world, logged, &arena, &result, status);
  if (must_keep_ids(replayer)) {
    logged_ids_commit(world, &recorded, &blocked);
  }
  Pb(Made) live = made_ids_from_batch(&result);
  add_remapped_ids(replayer, &replayer->worlds[world->index].id_remap, &recorded, &live);
  arena_deinit(&arena);
  return ok || tolerate_refusal(replayer, record, "batch", status);
}

static void remove_survivors(Replayer *replayer, World *world, const Pb(BodiesRemoved) * lost) {
  for (size_t i = 0; replayer->difference != NULL && i < lost->n_bodies; i++) {
    uint64_t body = id_remap_find_body(&replayer->worlds[world->index].id_remap, lost->bodies[i]);
    Status ignored;
    if (body_check(world, body, &ignored)) {
      body_remove(replayer->server->sim, world, body);
    }
  }
}

static bool apply_to_world(Replayer *replayer, const Pb(Record) * record, World *world,
                           Status *status) {
  if (world == NULL) {
    return status_fail(status, STATUS_MALFORMED, "", "a record belongs to no world");
  }
  if (record->kind_case == PB(RECORD__KIND_INPUTS)) {
    return apply_inputs(replayer, world, record->inputs, status);
  }
  if (record->change->kind_case == PB(CHANGE__KIND_LOST)) {
    remove_survivors(replayer, world, record->change->lost);
  }
  if (record->change->kind_case == PB(CHANGE__KIND_JOURNAL)) {
    replayer->server->event_bus.worlds[world->index].journal.id = record->change->journal;
  }
  return record->change->kind_case != PB(CHANGE__KIND_BATCH) ||
         apply_batch(replayer, record, world, status);
}

bool replayer_apply(Replayer *replayer, Pb(Record) * record, Status *status) {
  ServerState *server = replayer->server;
  World *world = replayer_world(replayer, record);
  asset_uses_free(&replayer->asset_uses);
  if (world != NULL && record->has_tick && !step_to(server, &world->id, &record->tick, 1, status)) {
    return false;
  }
  switch (record->kind_case) {
  case PB(RECORD__KIND_ASSET):
    return replay_assets_add_piece(&replayer->assets, server, record->asset, status) ||
           status_nest(status, "asset");
  case PB(RECORD__KIND_REQUEST):
    return apply_request(replayer, record, world, status);
  case PB(RECORD__KIND_CLOCKS):
    return apply_clocks(replayer, record->clocks, status);
  case PB(RECORD__KIND_INPUTS):
    return apply_to_world(replayer, record, world, status);
  case PB(RECORD__KIND_CHANGE):
    return record->change->kind_case == PB(CHANGE__KIND_SEAT)
               ? presence_replay(server, record->change->seat, status) ||
                     status_nest(status, "seat")
               : apply_to_world(replayer, record, world, status);
  case PB(RECORD__KIND__NOT_SET):
    return status_fail(status, STATUS_MALFORMED, "", "a record has no kind");
  default:
    return true;
  }
}
