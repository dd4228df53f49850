#include "api/restore.h"

#include "api/function_entry.h"
#include "api/handlers.h"
#include "api/presence.h"
#include "api/saved.h"
#include "api/saved_seats.h"
#include "api/screen.h"
#include "base/log.h"

typedef struct RestoreState {
  Restorer restorer;
  bool has_header;
  bool keeps_caches;
  CheckpointPlace position;
} RestoreState;

bool restore_by_request(Restorer *restorer, Pb(Request__KindCase) kind, ProtobufCMessage *content,
                        Status *status) {
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = kind;
  *(ProtobufCMessage **)schema_member(&request.base, request_kind(&request)->offset) = content;
  *request_world(&request) = restorer->world->id;
  return screen_message(content, status) &&
         host_serve_now(restorer->host, &restorer->session, &request, status);
}

Collider *restore_collider(Restorer *restorer, const char *id, Status *status) {
  Sim *sim = restorer->host->sim;
  Shape *cooked = workshop_hold(&restorer->host->workshop, id);
  if (cooked == NULL) {
    status_fail(status, STATUS_NOT_FOUND, "mesh", "the file has none with id \"%.100s\"", id);
    return NULL;
  }
  Collider *collider = collider_hold(sim, cooked, status);
  workshop_release(cooked);
  if (collider == NULL) {
    return NULL;
  }
  bytes_append(&restorer->colliders, &collider, sizeof(void *));
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = collider_upload(sim, collider, status);
  }
  return progress == PROGRESS_DONE ? collider : NULL;
}

bool restore_check_id(uint32_t id, uint32_t before, uint32_t last, Status *status) {
  return status_check_range(status, "id", id, before + 1.0, last);
}

bool restore_check_tick_rate(const Host *host, uint32_t tick_rate, Status *status) {
  return tick_rate == host->sim->config.tick_rate ||
         status_fail(status, STATUS_WRONG_STATE, "tick_rate",
                     "its lifetimes and schedules count %u ticks a second, not %u (--tick-rate)",
                     tick_rate, host->sim->config.tick_rate);
}

static bool restore_header(RestoreState *state, const Pb(CheckpointHeader) * header, Status *status) {
  Host *host = state->restorer.host;
  if (!restore_check_tick_rate(host, header->tick_rate, status)) {
    return false;
  }
  bool is_same_build = strcmp(header->build, host->build) == 0;
  state->has_header = true;
  state->keeps_caches = is_same_build && header->substeps == host->sim->substeps;
  state->position = (CheckpointPlace){header->taken, header->log, header->sequence};
  if (!header->has_log) {
    // Release 0.1.0 kept no log. The log that follows such a checkpoint takes the checkpoint's time
    // as its id. It does not start at 1, which would mean that it needs no checkpoint.
    memcpy(&state->position.log_id, &header->taken, sizeof header->taken);
    state->position.sequence = 1;
  }
  host->seats.last_number = header->last_seat;
  state->restorer.last_world_id = header->last_world;
  if (!state->keeps_caches) {
    log_info("the checkpoint is from %s (jounced %s), so its solver caches are dropped",
             is_same_build ? "another --max-step" : "another build", header->server_version);
  }
  return status_check_range(status, "taken", header->taken, 0, 1e12) &&
         status_check_range(status, "last_world", header->last_world, 0, UINT32_MAX - 1.0) &&
         status_check_range(status, "sequence", (double)header->sequence, 0, SAVED_MOST_COUNT) &&
         status_check_range(status, "last_seat", (double)header->last_seat, 0, SAVED_MOST_COUNT) &&
         function_entries_restore(host, header->functions, header->n_functions, status);
}

static bool restore_into_world(Restorer *restorer, const Pb(Saved) * entry, Status *status) {
  if (restorer->world == NULL) {
    return status_fail(status, STATUS_MALFORMED, "", "it belongs to no world");
  }
  switch (entry->kind_case) {
  case PB(SAVED__KIND_MODEL):
    return restore_model(restorer, entry->model, status);
  case PB(SAVED__KIND_TILE):
    return restore_tile(restorer, entry->tile, status);
  case PB(SAVED__KIND_FIELD):
    return restore_field(restorer, entry->field, status);
  case PB(SAVED__KIND_TRIGGER):
    return restore_trigger(restorer, entry->trigger, status);
  case PB(SAVED__KIND_PROP):
    return restore_prop(restorer, entry->prop, status);
  case PB(SAVED__KIND_BODY):
    return restore_body(restorer, entry->body, status);
  case PB(SAVED__KIND_JOINT):
    return restore_joint(restorer, entry->joint, status);
  case PB(SAVED__KIND_PLAYER):
    return restore_player(restorer, entry->player, status);
  case PB(SAVED__KIND_FOG):
    return restore_fog(restorer, entry->fog, status);
  case PB(SAVED__KIND_BATCH):
    return restore_batch(restorer, entry->batch, status);
  default:
    return restore_events(restorer, entry->events, status);
  }
}

static bool restore_kind(RestoreState *state, const Pb(Saved) * entry, Status *status) {
  Restorer *restorer = &state->restorer;
  if (state->has_header == (entry->kind_case == PB(SAVED__KIND_HEADER))) {
    return status_fail(status, STATUS_MALFORMED, "", "a header comes first, and once");
  }
  switch (entry->kind_case) {
  case PB(SAVED__KIND_HEADER):
    return restore_header(state, entry->header, status);
  case PB(SAVED__KIND_ASSET):
    return asset_shelf_add(&restorer->replayer->assets, restorer->host, entry->asset, status);
  case PB(SAVED__KIND_WORLD):
    restore_end_world(restorer);
    return restore_world(restorer, entry->world, status);
  case PB(SAVED__KIND_SEAT):
    restore_end_world(restorer);
    return restore_seat(restorer, entry->seat, status);
  case PB(SAVED__KIND_USED_TOKENS):
    return seats_read_tokens(&restorer->host->seats, entry->used_tokens, status);
  case PB(SAVED__KIND_MESSAGE):
    return restore_message(restorer, entry->message, status);
  default:
    return restore_into_world(restorer, entry, status);
  }
}

// Events are not validated, since they are only passed on, and may be of kinds that this build does
// not know.
static bool restore_entry(RestoreState *state, const Pb(Saved) * entry, Status *status) {
  if (entry->kind_case != PB(SAVED__KIND_EVENTS) && !screen_all_but_numbers(&entry->base, status)) {
    return false;
  }
  const ProtobufCFieldDescriptor *kind =
      protobuf_c_message_descriptor_get_field(entry->base.descriptor, entry->kind_case);
  if (kind == NULL) {
    return status_fail(status, STATUS_MALFORMED, "", "it has no kind");
  }
  return restore_kind(state, entry, status) || status_nest(status, "%s", kind->name);
}

static bool restore_part(RestoreState *state, CheckpointPart part, const uint8_t *content, size_t size,
                         Status *status) {
  bool is_cache = part == CHECKPOINT_CACHE;
  if (is_cache) {
    restore_end_world(&state->restorer);
  }
  if (is_cache && !state->keeps_caches) {
    return true;
  }
  Arena arena = {.limit = arena_limit_to_unpack(size)};
  ProtobufCAllocator allocator = arena_allocator(&arena);
  const ProtobufCMessageDescriptor *type =
      is_cache ? &jounce__v1__saved_cache__descriptor : &jounce__v1__saved__descriptor;
  const void *message = protobuf_c_message_unpack(type, &allocator, size, content);
  bool ok = false;
  if (message == NULL) {
    status_fail(status, STATUS_MALFORMED, "", "it is not a %s", type->name);
  } else {
    ok = is_cache ? restore_cache(&state->restorer, message, status)
                  : restore_entry(state, message, status);
  }
  arena_deinit(&arena);
  return ok;
}

static bool restore_parts(RestoreState *state, Source reader, Status *status) {
  size_t counts[CHECKPOINT_CACHE + 1] = {0};
  while (reader.next != reader.end) {
    CheckpointPart part = CHECKPOINT_ENTRY;
    const uint8_t *content = NULL;
    size_t size = 0;
    if (!source_take(&reader, &part, &content, &size, status) ||
        !restore_part(state, part, content, size, status)) {
      return status_nest(status, "%s[%zu]", part == CHECKPOINT_CACHE ? "caches" : "entries",
                         counts[part]);
    }
    counts[part]++;
  }
  restore_end_world(&state->restorer);
  return state->has_header || status_fail(status, STATUS_MALFORMED, "", "it has no header");
}

static void release_all(Restorer *restorer) {
  Sim *sim = restorer->host->sim;
  for (size_t i = 0; i < restorer->letters.size / sizeof(void *); i++) {
    letter_release(((Letter **)restorer->letters.data)[i]);
  }
  bytes_free(&restorer->letters);
  bytes_free(&restorer->props);
  colliders_release(sim, &restorer->colliders);
  host_end_session(restorer->host, &restorer->session);
}

bool checkpoint_restore(Replayer *replayer, const uint8_t *file, size_t size,
                        CheckpointPlace *position, Status *status) {
  Host *host = replayer->host;
  Sim *sim = host->sim;
  GpuResult unused;
  if (!sim_open_vault(sim, status) || !sim_submit(sim, (GpuWork){0}, &unused, status)) {
    return false;
  }
  vault_clear(sim->vault);
  RestoreState state = {.restorer = {.host = host, .replayer = replayer}};
  bool ok = restore_parts(&state, source_open(file, size), status) &&
            sim_put_back_from_vault(sim, status);
  release_all(&state.restorer);
  if (!ok) {
    checkpoint_clear_host(host);
    return false;
  }
  sim->last_world_id = state.restorer.last_world_id;
  *position = state.position;
  return true;
}

void restore_retire_journals(Host *host) {
  for (uint32_t world_index = 0; world_index < host->sim->world_end; world_index++) {
    journal_retire_id(&host->news.bulletins[world_index].journal);
  }
}

void restore_absences(Host *host) {
  for (Seat *seat = host->seats.first, *next = NULL; seat != NULL; seat = next) {
    next = seat->next;
    seat->letters.is_restored = true;
    seat->letters.restored_number = seat->letters.last_number;
    if (seat->ends_ns == 0) { // the seat was connected, so it has no grace period running
      presence_depart(host, seat);
    }
  }
}

void checkpoint_clear_host(Host *host) {
  Sim *sim = host->sim;
  while (host->seats.first != NULL) {
    seats_remove(&host->seats, host->seats.first);
  }
  table_free(&host->seats.used_tokens);
  recorder_forget_expected(host);
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    if (sim->worlds[world_index] != NULL) {
      batches_clear_world(host, sim->worlds[world_index]);
      host->batches.agendas[world_index].last_number = 0;
      journal_free(&host->news.bulletins[world_index].journal);
    }
  }
  sim_clear(sim);
  sim->last_world_id = 0;
}
