#include "server/changes/change_log.h"

#include "server/changes/made_ids.h"
#include "server/changes/used_assets.h"
#include "server/log/record_header.h"
#include "server/protocol/controls.h"

static bool is_logged(const ServerState *server, const World *world) {
  return !server->change_log.is_replaying &&
         (server->wal != NULL || (world != NULL && recorder_has(&server->recorder, world)));
}

// If `call` is not NULL, `record` has no kind, and the call's request becomes its content.
static void append_record(ServerState *server, const World *world, Pb(Record) * record,
                          const Call *call) {
  ChangeLog *log = &server->change_log;
  record->has_sequence = true;
  record->sequence = ++log->sequence;
  if (world != NULL) {
    record->has_tick = record->has_world = true;
    record->tick = world->tick;
    record->world = world->id;
  }
  log->record.size = 0;
  if (call != NULL) {
    record_append_request(&log->record, record, &call->packed_request);
  } else {
    record_append(&log->record, record);
  }
  const Bytes *uses = call != NULL ? &call->asset_uses : NULL;
  if (server->wal != NULL) {
    wal_append(server->wal, &log->record, log->sequence, uses);
  }
  if (world != NULL) {
    recorder_append(&server->recorder, world, &log->record, log->sequence, uses);
  }
}

static void flush_clocks(ServerState *server) {
  ChangeLog *log = &server->change_log;
  Bytes *columns = log->columns;
  columns[0].size = columns[1].size = columns[2].size = 0;
  for (uint32_t world_index = 0; world_index < server->sim->world_end; world_index++) {
    const World *world = server->sim->worlds[world_index];
    WorldChanges *changes = &log->worlds[world_index];
    uint64_t last_event = server->event_bus.worlds[world_index].journal.last_number;
    if (world != NULL && (changes->world != world->id || changes->tick != world->tick ||
                          changes->last_event != last_event)) {
      *(uint32_t *)bytes_extend(&columns[0], sizeof(uint32_t)) = changes->world = world->id;
      *(uint64_t *)bytes_extend(&columns[1], sizeof(uint64_t)) = changes->tick = world->tick;
      *(uint64_t *)bytes_extend(&columns[2], sizeof(uint64_t)) = changes->last_event = last_event;
    }
  }
  Pb(Clocks) clocks = PB(CLOCKS__INIT);
  clocks.n_worlds = clocks.n_ticks = clocks.n_events = columns[0].size / sizeof(uint32_t);
  clocks.worlds = (uint32_t *)columns[0].data;
  clocks.ticks = (uint64_t *)columns[1].data;
  clocks.events = (uint64_t *)columns[2].data;
  if (clocks.n_worlds > 0) {
    RECORD(record, CLOCKS, clocks, &clocks);
    append_record(server, NULL, &record, NULL);
  }
}

// The rows hold the current controls, so they are right even if a request has set some since.
static void flush_inputs(ServerState *server, const World *world, const WorldChanges *changes) {
  Bytes *rows = &server->change_log.columns[0];
  size_t count = changes->steered.size / sizeof(uint64_t);
  rows->size = 0;
  ControlRow *row = (ControlRow *)bytes_extend(rows, count * sizeof *row);
  for (size_t i = 0; i < count; i++) {
    uint64_t body = ((const uint64_t *)changes->steered.data)[i];
    if (body_is_alive(world, body)) {
      *row++ = controls_write_row(body, body_controls(server->sim, world, body));
    }
  }
  Pb(Inputs) inputs = PB(INPUTS__INIT);
  inputs.rows = (ProtobufCBinaryData){(size_t)((uint8_t *)row - rows->data), rows->data};
  inputs.has_rows = inputs.rows.len > 0;
  inputs.driven = (uint64_t *)changes->driven.data;
  inputs.n_driven = changes->driven.size / sizeof(uint64_t);
  inputs.released = (uint64_t *)changes->released.data;
  inputs.n_released = changes->released.size / sizeof(uint64_t);
  RECORD(record, INPUTS, inputs, &inputs);
  append_record(server, world, &record, NULL);
}

static void flush_losses(ServerState *server, const World *world, const WorldChanges *changes) {
  Pb(BodiesRemoved) lost = PB(BODIES_REMOVED__INIT);
  lost.bodies = (uint64_t *)changes->lost.data;
  lost.n_bodies = changes->lost.size / sizeof(uint64_t);
  CHANGE(change, LOST, lost, &lost);
  RECORD(record, CHANGE, change, &change);
  append_record(server, world, &record, NULL);
}

static bool has_inputs(const WorldChanges *changes) {
  return changes->steered.size + changes->driven.size + changes->released.size > 0;
}

void change_log_flush(ServerState *server) {
  ChangeLog *log = &server->change_log;
  if (log->is_in_request || log->is_replaying) {
    return;
  }
  if (log->clocks_changed && server->wal != NULL) {
    flush_clocks(server);
  }
  log->clocks_changed = false;
  for (size_t i = 0; i < log->pending_worlds.size / sizeof(uint32_t); i++) {
    uint32_t world_index = ((const uint32_t *)log->pending_worlds.data)[i];
    WorldChanges *changes = &log->worlds[world_index];
    const World *world = server->sim->worlds[world_index];
    if (world != NULL && changes->lost.size > 0) {
      flush_losses(server, world, changes);
    }
    if (world != NULL && has_inputs(changes)) {
      flush_inputs(server, world, changes);
    }
    changes->steered.size = changes->driven.size = changes->released.size = changes->lost.size = 0;
  }
  log->pending_worlds.size = 0;
}

static void buffer_body(ServerState *server, const World *world, Bytes *list, uint64_t body) {
  ChangeLog *log = &server->change_log;
  const WorldChanges *changes = &log->worlds[world->index];
  if (!is_logged(server, world)) {
    return;
  }
  if (!has_inputs(changes) && changes->lost.size == 0) {
    bytes_append(&log->pending_worlds, &world->index, sizeof world->index);
  }
  *(uint64_t *)bytes_extend(list, sizeof body) = body;
}

void change_log_note_controls(ServerState *server, const World *world, uint64_t body) {
  buffer_body(server, world, &server->change_log.worlds[world->index].steered, body);
}

void change_log_note_driver(ServerState *server, const World *world, uint64_t body) {
  buffer_body(server, world, &server->change_log.worlds[world->index].driven, body);
}

void change_log_note_release(ServerState *server, const World *world, uint64_t body) {
  buffer_body(server, world, &server->change_log.worlds[world->index].released, body);
}

void change_log_note_loss(ServerState *server, const World *world, uint64_t body) {
  buffer_body(server, world, &server->change_log.worlds[world->index].lost, body);
}

void change_log_note_event(ServerState *server) { server->change_log.clocks_changed = true; }

// Ticks with no input between them share one record.
void change_log_begin_tick(ServerState *server) {
  if (server->change_log.pending_worlds.size > 0) {
    change_log_flush(server);
  }
  if (server->wal != NULL) {
    unsynced_ids_drop_synced(&server->change_log.unsynced, server->sim, wal_synced(server->wal));
  }
}

void change_log_end_tick(ServerState *server) { server->change_log.clocks_changed = true; }

// Returns NULL if the request names no world, or one that does not exist.
static const World *find_request_world(const ServerState *server, const Pb(Request) * request) {
  Status absent;
  if (request->kind_case == PB(REQUEST__KIND_CREATE_WORLD)) {
    return world_by_name(server->sim, request->create_world->name, &absent);
  }
  const uint32_t *id = request_world(request);
  return id != NULL ? world_find(server->sim, *id) : NULL;
}

void change_log_begin_call(ServerState *server, Call *call) {
  ChangeLog *log = &server->change_log;
  if (log->is_replaying || (server->wal == NULL && server->recorder.folder == NULL)) {
    return;
  }
  change_log_flush(server);
  log->is_in_request = true;
  if (call->turns == 0) {
    Pb(Request) without_id = *call->request;
    without_id.id = 0;
    jounce__v1__request__pack(
        &without_id,
        bytes_extend(&call->packed_request, jounce__v1__request__get_packed_size(&without_id)));
  }
  asset_uses_add_request(&call->asset_uses, server, call->request);
}

static void add_with_ids(ServerState *server, const World *world, Pb(Record) * record,
                         const Call *call, const Pb(Made) * made) {
  ChangeLog *log = &server->change_log;
  append_record(server, world, record, call);
  log->needs_sync = true;
  if (server->wal != NULL && world != NULL) {
    unsynced_ids_add(&log->unsynced, world, made, log->sequence);
  }
}

static void add_call(ServerState *server, const World *world, const Call *call) {
  bool creates = call->request->kind_case == PB(REQUEST__KIND_CREATE_WORLD);
  Arena arena = {.limit = SIZE_MAX};
  Pb(Made) made = made_ids_from_call(call, &arena);
  Pb(Record) record = PB(RECORD__INIT);
  record.made = jounce__v1__made__get_packed_size(&made) > 0 ? &made : NULL;
  record.has_seat = call->session->grant.access != ACCESS_LOGIC;
  record.seat = record.has_seat ? call->session->seat->number : 0;
  add_with_ids(server, world, &record, call, creates ? NULL : &made);
  arena_deinit(&arena);
  if (creates) {
    change_log_add_recording(server, world);
  }
}

void change_log_end_call(ServerState *server, Call *call, Progress progress) {
  ChangeLog *log = &server->change_log;
  if (!log->is_in_request) {
    return;
  }
  const World *world = find_request_world(server, call->request);
  if (progress == PROGRESS_DONE && is_logged(server, world)) {
    add_call(server, world, call);
  }
  log->is_in_request = false;
}

void change_log_add(ServerState *server, const World *world, Pb(Change) * change) {
  if (is_logged(server, world)) {
    change_log_flush(server);
    RECORD(record, CHANGE, change, change);
    append_record(server, world, &record, NULL);
    server->change_log.needs_sync = true;
  }
}

void change_log_add_batch(ServerState *server, const World *world, Pb(BatchResult) * result) {
  if (is_logged(server, world)) {
    CHANGE(change, BATCH, batch, result);
    RECORD(record, CHANGE, change, &change);
    Pb(Made) made = made_ids_from_batch(result);
    add_with_ids(server, world, &record, NULL, &made);
  }
}

void change_log_add_recording_name(ServerState *server, const World *world, const char *name) {
  CHANGE(change, RECORDING, recording, (char *)name);
  change_log_add(server, world, &change);
}

void change_log_add_recording(ServerState *server, const World *world) {
  if (recorder_has(&server->recorder, world)) {
    change_log_add_recording_name(server, world, recorder_file_name(&server->recorder, world));
    recorder_hand_over(&server->recorder, recorder_find(&server->recorder, world));
  }
}

void change_log_add_hash(ServerState *server, const World *world, uint64_t hash) {
  change_log_flush(server);
  RECORD(record, HASH, hash, hash);
  append_record(server, world, &record, NULL);
}

void change_log_begin_segment(ServerState *server, bool is_restart) {
  ChangeLog *log = &server->change_log;
  Bytes uses = {0};
  asset_uses_add_all(&uses, server);
  wal_begin_segment(server->wal, log->sequence + 1, &uses);
  asset_uses_free(&uses);
  RecordHeaderStorage report;
  Pb(RecordingHeader) *header = record_header_write(server_result_settings(server), &report);
  header->has_log = header->has_restarted = true;
  header->log = log->id;
  header->restarted = is_restart;
  RECORD(record, HEADER, header, header);
  append_record(server, NULL, &record, NULL);
  wal_submit(server->wal);
}

void change_log_commit(ServerState *server) {
  ChangeLog *log = &server->change_log;
  if (log->needs_sync || wal_is_due(server->wal)) {
    change_log_flush(server);
    wal_submit(server->wal);
  }
  log->barrier = log->needs_sync ? log->sequence : log->barrier;
  log->needs_sync = false;
}
