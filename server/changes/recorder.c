#include "server/changes/recorder.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "platform/log.h"
#include "server/changes/change_log.h"
#include "server/changes/used_assets.h"
#include "server/log/record_header.h"
#include "server/sim/queries/state_hash.h"

enum {
  // Inputs cannot wait for the disk as requests do, so with this backlog the recordings fail.
  MAX_WAITING_BYTES = 1 << 30,
  DISK_TIMEOUT_SECONDS = 30,
  // How far a recording can be ahead of the log after a crash, with a margin.
  AHEAD_SECONDS = 5,
};
// Records go to the writer once the oldest has waited this long.
static const uint64_t handover_ns = 200 * NS_PER_MS;
// Each hash takes a submission. Hashes that exceed this budget wait for the next tick.
static const uint64_t hash_budget_ns = NS_PER_MS;

static Recording *add_recording(ServerState *server, const World *world, RecordingStage stage) {
  Recorder *recorder = &server->recorder;
  Recording *recording = memory_zeroed(1, sizeof *recording);
  *recording = (Recording){.stage = stage,
                           .world = world->id,
                           .world_index = world->index,
                           .hash_tick = world->tick + server->sim->config.tick_rate};
  recorder->recordings[world->index] = recording;
  recorder->count++;
  recorder->requested_count += stage == RECORDING_STAGE_REQUESTED;
  if (stage == RECORDING_STAGE_CAPTURED || stage == RECORDING_STAGE_EXPECTED) {
    queue_push(&recorder->held, &recording->link);
  }
  return recording;
}

static void destroy_recording(ServerState *server, Recording *recording) {
  recorder_hand_over(&server->recorder, recording);
  if (recording->file != NULL) {
    recording_writer_close(&server->recorder.writer, recording->file);
  }
  record_buffer_free(&recording->buffer);
  record_buffer_free(&recording->state);
  asset_set_free(&recording->assets);
  free(recording);
}

// Detaches a recording from its world, and destroys it unless it is held.
static void remove_recording(ServerState *server, Recording *recording) {
  Recorder *recorder = &server->recorder;
  recorder->recordings[recording->world_index] = NULL;
  recorder->count--;
  recorder->requested_count -= recording->stage == RECORDING_STAGE_REQUESTED;
  recording->has_ended = true;
  if (recording->stage == RECORDING_STAGE_REQUESTED || recording->stage == RECORDING_STAGE_OPEN) {
    destroy_recording(server, recording);
  }
}

// Opens a recording that has been taken off the held list, or destroys it if it has ended.
static void release_held(ServerState *server, Recording *recording) {
  recording->stage = RECORDING_STAGE_OPEN;
  if (recording->has_ended) {
    destroy_recording(server, recording);
  } else {
    recorder_hand_over(&server->recorder, recording);
  }
}

// Appends a record that belongs to this file alone, and so has no sequence number.
static void add_unsequenced(Recording *recording, const World *world, Pb(Record) * record) {
  record->has_tick = true;
  record->tick = world->tick;
  record_append(&recording->buffer.records, record);
}

static void add_end(Recording *recording, const World *world) {
  Pb(Done) done = PB(DONE__INIT);
  RECORD(record, END, end, &done);
  add_unsequenced(recording, world, &record);
}

static Recording *create_file(ServerState *server, const World *world, RecordingStage stage) {
  RecordingWriter *writer = &server->recorder.writer;
  Recording *recording = add_recording(server, world, stage);
  recording->name = recording_name_make(world->name);
  recording->file = recording_writer_open(writer, recording->name, NULL);
  log_info("world \"%s\" is being recorded as %s", world->name, recording->name.text);
  RecordHeaderStorage storage;
  RECORD(record, HEADER, header, record_header_write(server_result_settings(server), &storage));
  add_unsequenced(recording, world, &record);
  Bytes uses = {0};
  asset_uses_add_world(&uses, server, world);
  record_buffer_add_assets(&recording->buffer, &uses, &recording->assets);
  asset_uses_free(&uses);
  recording_writer_write(writer, recording->file, &recording->buffer);
  return recording;
}

bool recorder_start(ServerState *server, const char *folder, Status *status) {
  if (!server_compute_build_id(server, status) ||
      !recording_writer_start(&server->recorder.writer, folder, status)) {
    return false;
  }
  server->recorder.folder = folder;
  return true;
}

// These ends are not logged, so a restart resumes the same files.
void recorder_deinit(ServerState *server) {
  Recorder *recorder = &server->recorder;
  recorder_forget_expected(server);
  for (uint32_t world_index = 0; world_index < server->sim->world_end; world_index++) {
    Recording *recording = recorder->recordings[world_index];
    if (recording == NULL) {
      continue;
    }
    const World *world = server->sim->worlds[world_index];
    Status ignored;
    RECORD(record, HASH, hash, 0);
    if (recording->stage == RECORDING_STAGE_OPEN &&
        world_hash(server->sim, world, &record.hash, &ignored)) {
      add_unsequenced(recording, world, &record);
    }
    add_end(recording, world);
    remove_recording(server, recording);
  }
  if (recorder->folder != NULL) {
    recording_writer_stop(&recorder->writer);
  }
  free(recorder->recordings);
}

bool recorder_check(const ServerState *server, bool wants_record, Status *status) {
  return !wants_record || server->recorder.folder != NULL ||
         status_fail(status, STATUS_WRONG_STATE, "record",
                     "this server was started without --record-dir");
}

void recorder_begin(ServerState *server, const World *world) {
  if (!server->recorder.is_dry_run) {
    create_file(server, world, RECORDING_STAGE_OPEN);
  }
}

void recorder_request(ServerState *server, const World *world) {
  if (recorder_find(&server->recorder, world) == NULL) {
    add_recording(server, world, RECORDING_STAGE_REQUESTED);
  }
}

static void add_hash(ServerState *server, Recording *recording, const World *world) {
  uint64_t hash = 0;
  Status ignored;
  if (world_hash(server->sim, world, &hash, &ignored)) {
    change_log_add_hash(server, world, hash);
  }
  recording->hash_tick = world->tick + server->sim->config.tick_rate;
}

void recorder_end(ServerState *server, const World *world) {
  Recording *recording = recorder_find(&server->recorder, world);
  if (recording == NULL || server->change_log.is_replaying) {
    recorder_expect_end(server, world);
    return;
  }
  if (recording->stage != RECORDING_STAGE_REQUESTED) {
    add_hash(server, recording, world);
    add_end(recording, world);
  }
  remove_recording(server, recording);
  change_log_add_recording_name(server, world, "");
}

static bool has_disk_stopped(Recorder *recorder, uint64_t now_ns) {
  size_t waiting = atomic_load(&recorder->writer.waiting_bytes);
  uint64_t done_ns = atomic_load(&recorder->writer.done_ns);
  recorder->kept_up_ns = waiting <= RECORDER_BEHIND_BYTES ? now_ns : recorder->kept_up_ns;
  uint64_t since_ns = done_ns > recorder->kept_up_ns ? done_ns : recorder->kept_up_ns;
  return waiting > MAX_WAITING_BYTES || now_ns > since_ns + DISK_TIMEOUT_SECONDS * NS_PER_SECOND;
}

static void update_file(ServerState *server, Recording *recording, const World *world,
                        uint64_t now_ns) {
  RecordingFileState state = atomic_load(&recording->file->state);
  if (state == RECORDING_OK) {
    if (now_ns >= recording->handed_over_ns + handover_ns) {
      recorder_hand_over(&server->recorder, recording);
    }
    return;
  }
  remove_recording(server, recording);
  if (state == RECORDING_NOT_RESUMED) {
    recorder_request(server, world);
  } else {
    change_log_add_recording_name(server, world, "");
  }
}

void recorder_update(ServerState *server) {
  Recorder *recorder = &server->recorder;
  const Sim *sim = server->sim;
  if (recorder->count == 0) {
    return;
  }
  uint64_t start_ns = clock_now_ns();
  bool has_stopped = has_disk_stopped(recorder, start_ns);
  uint32_t first = recorder->next_world_index;
  for (uint32_t i = 0; i < sim->world_end; i++) {
    uint32_t world_index = (first + i) % sim->world_end;
    Recording *recording = recorder->recordings[world_index];
    if (recording == NULL || recording->stage == RECORDING_STAGE_REQUESTED) {
      continue;
    }
    const World *world = sim->worlds[world_index];
    if (world->tick >= recording->hash_tick && clock_now_ns() - start_ns < hash_budget_ns) {
      add_hash(server, recording, world);
      recorder->next_world_index = world_index + 1;
    }
    if (has_stopped) {
      recording_file_fail(recording->file, "the disk takes too little of what is waiting");
    }
    if (recording->stage == RECORDING_STAGE_OPEN) {
      update_file(server, recording, world, start_ns);
    }
  }
}

void recorder_sync(ServerState *server) {
  for (uint32_t world_index = 0; server->recorder.count > 0 && world_index < server->sim->world_end;
       world_index++) {
    Recording *recording = server->recorder.recordings[world_index];
    if (recording != NULL && recording->stage == RECORDING_STAGE_OPEN) {
      recorder_hand_over(&server->recorder, recording);
      recording_writer_sync(&server->recorder.writer, recording->file);
    }
  }
}

// ---- Starting from a state

void recorder_begin_capture(ServerState *server) {
  Recorder *recorder = &server->recorder;
  for (uint32_t world_index = 0; recorder->requested_count > 0; world_index++) {
    Recording *requested = recorder->recordings[world_index];
    if (requested != NULL && requested->stage == RECORDING_STAGE_REQUESTED) {
      const World *world = server->sim->worlds[world_index];
      remove_recording(server, requested);
      create_file(server, world, RECORDING_STAGE_CAPTURED);
      change_log_add_recording(server, world);
    }
  }
}

void recorder_save_states(const Recorder *recorder, StateEncoder *encode, const void *user) {
  for (QueueLink *link = recorder->held.first; link != NULL; link = link->next) {
    Recording *recording = (Recording *)link;
    Bytes state = {0};
    encode(user, recording->world, &state);
    CHANGE(change, STATE, state, ((ProtobufCBinaryData){state.size, state.data}));
    RECORD(record, CHANGE, change, &change);
    record_append(&recording->state.records, &record);
    bytes_free(&state);
  }
}

void recorder_end_capture(ServerState *server, const char *failure) {
  for (Recording *recording = NULL; (recording = queue_pop(&server->recorder.held)) != NULL;) {
    if (failure != NULL) {
      recording_file_fail(recording->file, failure);
    }
    recording_writer_write(&server->recorder.writer, recording->file, &recording->state);
    bool has_world = !recording->has_ended;
    release_held(server, recording);
    if (has_world) {
      update_file(server, recording, server->sim->worlds[recording->world_index], 0);
    }
  }
}

// ---- Resuming after a restart

static void set_last_tick(const ServerState *server, Recording *recording, const World *world) {
  recording->point.last_tick =
      world->tick + (uint64_t)AHEAD_SECONDS * server->sim->config.tick_rate;
}

void recorder_expect_end(ServerState *server, const World *world) {
  Recording *recording = recorder_find(&server->recorder, world);
  if (recording != NULL) {
    set_last_tick(server, recording, world);
    add_end(recording, world);
    remove_recording(server, recording);
  }
}

bool recorder_expect(ServerState *server, const World *world, const char *name, uint64_t sequence,
                     Status *status) {
  RecordingName checked = {0};
  if (name[0] != '\0' && !recording_name_read(name, &checked, status)) {
    return false;
  }
  Recording *earlier = recorder_find(&server->recorder, world);
  // The earlier recording could not be resumed at that restart, so its file is left alone.
  if (earlier != NULL) {
    earlier->name = (RecordingName){0};
    remove_recording(server, earlier);
  }
  Recording *recording = add_recording(
      server, world, name[0] != '\0' ? RECORDING_STAGE_EXPECTED : RECORDING_STAGE_REQUESTED);
  recording->name = checked;
  recording->sequence = recording->point.sequence = sequence;
  return true;
}

void recorder_forget_expected(ServerState *server) {
  Recorder *recorder = &server->recorder;
  for (uint32_t world_index = 0; world_index < server->sim->world_end; world_index++) {
    Recording *recording = recorder->recordings[world_index];
    if (recording != NULL && recording->stage != RECORDING_STAGE_OPEN) {
      remove_recording(server, recording);
    }
  }
  for (Recording *recording = NULL; (recording = queue_pop(&recorder->held)) != NULL;) {
    destroy_recording(server, recording);
  }
}

// Abandons the files that cannot be resumed. Their worlds get new files if there is a folder.
static void abandon_expected(ServerState *server) {
  for (uint32_t world_index = 0; world_index < server->sim->world_end; world_index++) {
    Recording *recording = server->recorder.recordings[world_index];
    if (recording == NULL || recording->stage == RECORDING_STAGE_OPEN) {
      continue;
    }
    const World *world = server->sim->worlds[world_index];
    recording->name = (RecordingName){0};
    remove_recording(server, recording);
    if (server->recorder.folder != NULL) {
      recorder_request(server, world);
    } else {
      log_warning("world \"%s\" goes on without a recording, since there is no --record-dir",
                  world->name);
      change_log_add_recording_name(server, world, "");
    }
  }
}

void recorder_resume(ServerState *server, bool has_log, bool is_exact) {
  Recorder *recorder = &server->recorder;
  bool can_resume = is_exact && recorder->folder != NULL;
  if (!can_resume) {
    abandon_expected(server);
  }
  for (Recording *recording = NULL; (recording = queue_pop(&recorder->held)) != NULL;) {
    if (!can_resume || recording->name.text[0] == '\0') {
      destroy_recording(server, recording);
      continue;
    }
    if (!recording->has_ended) {
      const World *world = server->sim->worlds[recording->world_index];
      set_last_tick(server, recording, world);
      recording->hash_tick = world->tick; // so that a replay checks the restart
    }
    recording->point.settings = server_result_settings(server);
    recording->point.may_truncate = has_log;
    recording->file = recording_writer_open(&recorder->writer, recording->name, &recording->point);
    release_held(server, recording);
  }
}
