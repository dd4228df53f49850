#include "server/replay/restore/restore.h"

#include "platform/log.h"
#include "server/changes/presence.h"
#include "server/changes/recorder.h"
#include "server/changes/saved_seat.h"
#include "server/dispatch/dispatch.h"
#include "server/protocol/field_functions.h"
#include "server/protocol/validate.h"
#include "server/replay/restore/entries.h"
#include "server/requests/handlers.h"
#include "server/sim/lifecycle.h"

typedef struct RestoreState {
  Restorer restorer;
  bool has_header;
  bool keeps_caches;
  CheckpointPosition position;
} RestoreState;

bool restore_check_tick_rate(const ServerState *server, uint32_t tick_rate, Status *status) {
  return tick_rate == server->sim->config.tick_rate ||
         status_fail(status, STATUS_WRONG_STATE, "tick_rate",
                     "its lifetimes and schedules count %u ticks a second, not %u (--tick-rate)",
                     tick_rate, server->sim->config.tick_rate);
}

static bool restore_header(RestoreState *state, const Pb(CheckpointHeader) * header,
                           Status *status) {
  ServerState *server = state->restorer.server;
  if (!restore_check_tick_rate(server, header->tick_rate, status)) {
    return false;
  }
  bool is_same_build = strcmp(header->build, server->build_id) == 0;
  state->has_header = true;
  state->keeps_caches = is_same_build && header->substeps == server->sim->substeps;
  state->position = (CheckpointPosition){header->taken, header->log, header->sequence};
  if (!header->has_log) {
    // Release 0.1.0 kept no log. The log that follows such a checkpoint takes the checkpoint's time
    // as its id. It does not start at 1, which would mean that it needs no checkpoint.
    memcpy(&state->position.log_id, &header->taken, sizeof header->taken);
    state->position.sequence = 1;
  }
  server->seats.last_number = header->last_seat;
  state->restorer.last_world_id = header->last_world;
  if (!state->keeps_caches) {
    log_info("the checkpoint is from %s (jounced %s), so its solver caches are dropped",
             is_same_build ? "another --max-step" : "another build", header->server_version);
  }
  return status_check_range(status, "taken", header->taken, 0, 1e12) &&
         status_check_range(status, "last_world", header->last_world, 0, UINT32_MAX - 1.0) &&
         status_check_range(status, "sequence", (double)header->sequence, 0, SAVED_MAX_COUNT) &&
         status_check_range(status, "last_seat", (double)header->last_seat, 0, SAVED_MAX_COUNT) &&
         field_functions_restore(&server->functions, server->sim->gpu, header->functions,
                                 header->n_functions, status);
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
    return replay_assets_add_piece(&restorer->replayer->assets, restorer->server, entry->asset,
                                   status);
  case PB(SAVED__KIND_WORLD):
    restore_end_world(restorer);
    return restore_world(restorer, entry->world, status);
  case PB(SAVED__KIND_SEAT):
    restore_end_world(restorer);
    return restore_seat(restorer, entry->seat, status);
  case PB(SAVED__KIND_USED_TOKENS):
    return seats_read_tokens(&restorer->server->seats, entry->used_tokens, status);
  case PB(SAVED__KIND_MESSAGE):
    return restore_message(restorer, entry->message, status);
  default:
    return restore_into_world(restorer, entry, status);
  }
}

// Events are not validated, since they are only passed on, and may be of kinds that this build does
// not know.
static bool restore_entry(RestoreState *state, const Pb(Saved) * entry, Status *status) {
  if (entry->kind_case != PB(SAVED__KIND_EVENTS) &&
      !validate_all_but_numbers(&entry->base, status)) {
    return false;
  }
  const ProtobufCFieldDescriptor *kind =
      protobuf_c_message_descriptor_get_field(entry->base.descriptor, entry->kind_case);
  if (kind == NULL) {
    return status_fail(status, STATUS_MALFORMED, "", "it has no kind");
  }
  return restore_kind(state, entry, status) || status_nest(status, "%s", kind->name);
}

static bool restore_part(RestoreState *state, CheckpointPart part, const uint8_t *content,
                         size_t size, Status *status) {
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

static bool restore_parts(RestoreState *state, CheckpointReader reader, Status *status) {
  size_t counts[CHECKPOINT_CACHE + 1] = {0};
  while (reader.next != reader.end) {
    CheckpointPart part = CHECKPOINT_ENTRY;
    const uint8_t *content = NULL;
    size_t size = 0;
    if (!checkpoint_reader_next(&reader, &part, &content, &size, status) ||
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
  Sim *sim = restorer->server->sim;
  for (size_t i = 0; i < restorer->relay_messages.size / sizeof(void *); i++) {
    relay_message_release(((RelayMessage **)restorer->relay_messages.data)[i]);
  }
  bytes_free(&restorer->relay_messages);
  bytes_free(&restorer->props);
  colliders_release(sim, &restorer->colliders);
  server_end_session(restorer->server, &restorer->session);
}

bool checkpoint_restore(Replayer *replayer, const uint8_t *file, size_t size,
                        CheckpointPosition *position, Status *status) {
  ServerState *server = replayer->server;
  Sim *sim = server->sim;
  GpuResult unused;
  if (!sim_open_checkpoint_staging(sim, status) ||
      !sim_submit(sim, (GpuWork){0}, &unused, status) ||
      !checkpoint_staging_reserve(sim->checkpoint_staging, status)) {
    return false;
  }
  checkpoint_staging_clear(sim->checkpoint_staging);
  RestoreState state = {.restorer = {.server = server, .replayer = replayer}};
  bool ok = restore_parts(&state, checkpoint_reader_open(file, size), status) &&
            sim_restore_checkpoint(sim, status);
  release_all(&state.restorer);
  if (!ok) {
    checkpoint_clear_server(server);
    return false;
  }
  sim->last_world_id = state.restorer.last_world_id;
  *position = state.position;
  return true;
}

void restore_retire_journals(ServerState *server) {
  for (uint32_t world_index = 0; world_index < server->sim->world_end; world_index++) {
    journal_retire_id(&server->event_bus.worlds[world_index].journal);
  }
}

void restore_disconnect_seats(ServerState *server) {
  for (Seat *seat = server->seats.first, *next = NULL; seat != NULL; seat = next) {
    next = seat->next;
    seat->relay_history.is_restored = true;
    seat->relay_history.restored_number = seat->relay_history.last_number;
    if (seat->grace_ends_ns == 0) { // the seat was connected, so it has no grace period running
      presence_disconnect(server, seat);
    }
  }
}

void checkpoint_clear_server(ServerState *server) {
  Sim *sim = server->sim;
  while (server->seats.first != NULL) {
    seats_remove(&server->seats, server->seats.first);
  }
  hash_map_free(&server->seats.used_tokens);
  recorder_forget_expected(server);
  for (uint32_t world_index = 0; world_index < sim->world_end; world_index++) {
    if (sim->worlds[world_index] != NULL) {
      batch_scheduler_clear_world(&server->batch_scheduler, server->sim, sim->worlds[world_index]);
      server->batch_scheduler.queues[world_index].last_number = 0;
      journal_free(&server->event_bus.worlds[world_index].journal);
    }
  }
  sim_clear(sim);
  sim->last_world_id = 0;
}
