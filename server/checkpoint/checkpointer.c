#include "server/checkpoint/checkpointer.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "platform/log.h"
#include "server/changes/change_log.h"
#include "server/changes/recorder.h"
#include "server/checkpoint/save.h"

// A segment that is larger than both this and the last checkpoint triggers a checkpoint, whatever
// the interval.
enum { MAX_SEGMENT_BYTES = 256 << 20 };
// The delay between attempts to repair a broken log or to free disk space for it.
static const uint64_t retry_ns = 2 * NS_PER_SECOND;

typedef enum CheckpointStage { STAGE_IDLE, STAGE_FETCHING, STAGE_WRITING } CheckpointStage;

struct Checkpointer {
  ServerState *server;
  RecoveredState recovered;
  uint64_t interval_ns;
  uint64_t started_ns; // of the last attempt
  uint64_t retry_due_ns;
  bool is_requested;
  bool has_capture;
  CheckpointStage stage;
  CheckpointResult last_result;
  CheckpointStats stats;

  // During STAGE_WRITING, the members below belong to the writer thread.
  StateFolder *folder;
  Capture capture;
  bool is_checkpoint; // false if the capture is only for recordings
  bool is_disk_full;
  CheckpointResult pending;
  pthread_t writer;
  atomic_bool is_written;
};

static void publish_stats(Checkpointer *checkpointer) {
  server_stats_record_checkpoints(&checkpointer->server->stats, &checkpointer->stats);
}

static bool prepare_capture(Checkpointer *checkpointer, Status *status) {
  if (!sim_open_checkpoint_staging(checkpointer->server->sim, status)) {
    return false;
  }
  if (!checkpointer->has_capture) {
    capture_init(&checkpointer->capture, checkpointer->server->sim);
  }
  checkpointer->has_capture = true;
  return true;
}

// Few recordings start from a state, so without a folder the capture is allocated on first use.
Checkpointer *checkpointer_create(ServerState *server, StateFolder *folder, Status *status) {
  Checkpointer *checkpointer = memory_zeroed(1, sizeof *checkpointer);
  *checkpointer =
      (Checkpointer){.server = server, .folder = folder, .stats.is_enabled = folder != NULL};
  if (!server_compute_build_id(server, status) ||
      (folder != NULL && !prepare_capture(checkpointer, status))) {
    free(checkpointer);
    return NULL;
  }
  publish_stats(checkpointer);
  return checkpointer;
}

void checkpointer_destroy(Checkpointer *checkpointer) {
  if (checkpointer == NULL) {
    return;
  }
  ServerState *server = checkpointer->server;
  if (checkpointer->stage == STAGE_WRITING) {
    pthread_join(checkpointer->writer, NULL);
  }
  if (checkpointer->stage != STAGE_IDLE) {
    recorder_end_capture(server,
                         checkpointer->stage == STAGE_WRITING ? NULL : "the daemon has stopped");
  }
  change_log_flush(server);
  wal_destroy(server->wal);
  server->wal = NULL;
  capture_deinit(&checkpointer->capture);
  free(checkpointer);
}

// ---- Starting

StateFolder *checkpointer_folder(const Checkpointer *checkpointer) {
  return checkpointer != NULL ? checkpointer->folder : NULL;
}

void checkpointer_set_recovered(Checkpointer *checkpointer, const RecoveredState *recovered) {
  checkpointer->recovered = *recovered;
  checkpointer->folder->covered_sequence = recovered->checkpoint_sequence;
  checkpointer->stats.damaged = recovered->damaged_count;
  checkpointer->stats.last_unix_seconds = recovered->checkpoint_unix_seconds;
  checkpointer->stats.last_bytes = recovered->checkpoint_bytes;
  checkpointer->stats.replayed_records = recovered->records;
  checkpointer->stats.replay_seconds = recovered->seconds;
  publish_stats(checkpointer);
}

bool checkpointer_start(Checkpointer *checkpointer, uint32_t interval_seconds, Status *status) {
  ServerState *server = checkpointer->server;
  const RecoveredState *recovered = &checkpointer->recovered;
  checkpointer->interval_ns = interval_seconds * NS_PER_SECOND;
  checkpointer->started_ns = clock_now_ns();
  for (Seat *seat = server->seats.first; seat != NULL; seat = seat->next) {
    seat->grace_ends_ns =
        checkpointer->started_ns + server->seats.config.grace_seconds * NS_PER_SECOND;
  }
  if (server->wal == NULL) {
    return true;
  }
  // The replayed records may have reached only the page cache. New records depend on them, so they
  // are synced first.
  if (recovered->last_segment != 0 &&
      !state_folder_truncate_segment(checkpointer->folder, recovered->last_segment,
                                     recovered->last_segment_bytes, status)) {
    return false;
  }
  // Without a checkpoint now, a daemon that keeps crashing would have more to replay each time.
  checkpointer->is_requested = recovered->records > 0;
  recorder_resume(server, recovered->last_segment != 0, recovered->is_exact);
  return wal_start(server->wal, status);
}

// ---- Taking a checkpoint

static bool write_checkpoint(void *user, int descriptor) {
  Checkpointer *checkpointer = user;
  CheckpointWriter writer = checkpoint_writer_open(descriptor);
  checkpoint_save(&writer, &checkpointer->capture, 0);
  bool ok = checkpoint_writer_close(&writer);
  checkpointer->pending.bytes = writer.size;
  return ok;
}

static void encode_world(const void *capture, uint32_t world, Bytes *state) {
  CheckpointWriter writer = checkpoint_writer_open(-1);
  writer.memory = state;
  checkpoint_save(&writer, capture, world);
  checkpoint_writer_close(&writer);
}

static void *writer_main(void *user) {
  Checkpointer *checkpointer = user;
  recorder_save_states(&checkpointer->server->recorder, encode_world, &checkpointer->capture);
  if (checkpointer->is_checkpoint) {
    CheckpointResult *result = &checkpointer->pending;
    NewCheckpoint checkpoint = {write_checkpoint, checkpointer, checkpointer->capture.sequence,
                                checkpointer->is_disk_full};
    state_folder_add_checkpoint(checkpointer->folder, &checkpoint, &result->file, &result->status);
    result->seconds = (double)(clock_now_ns() - checkpointer->started_ns) / NS_PER_SECOND;
  }
  capture_clear(&checkpointer->capture);
  atomic_store(&checkpointer->is_written, true);
  return NULL;
}

// The log starts a new segment at each checkpoint but the final one, which no record follows.
static bool start_capture(Checkpointer *checkpointer, bool is_checkpoint, bool is_final) {
  ServerState *server = checkpointer->server;
  checkpointer->stage = STAGE_FETCHING;
  checkpointer->is_checkpoint = is_checkpoint;
  checkpointer->pending =
      (CheckpointResult){.attempt = checkpointer->pending.attempt + is_checkpoint,
                         .worlds = server->sim->world_count,
                         .bodies = server->sim->body_count};
  change_log_flush(server);
  if (!is_final) {
    recorder_begin_capture(server);
  }
  if (is_checkpoint) {
    checkpointer->is_requested = false;
    checkpointer->started_ns = clock_now_ns();
    checkpointer->is_disk_full =
        server->wal != NULL && atomic_load(&server->wal->writer.progress.is_full);
    recorder_sync(server);
  }
  bool ok = prepare_capture(checkpointer, &checkpointer->pending.status) &&
            capture_take(&checkpointer->capture, server, is_final, &checkpointer->pending.status);
  if (is_checkpoint && !is_final && server->wal != NULL) {
    change_log_begin_segment(server, false);
  }
  return ok;
}

// Returns whether the capture was a checkpoint attempt, which is checkpointer_update's result.
static bool end_capture(Checkpointer *checkpointer) {
  const CheckpointResult *result = &checkpointer->pending;
  bool ok = result->status.code == STATUS_OK;
  CheckpointStats *stats = &checkpointer->stats;
  recorder_end_capture(checkpointer->server,
                       checkpointer->stage == STAGE_WRITING ? NULL : result->status.message);
  capture_clear(&checkpointer->capture);
  checkpointer->stage = STAGE_IDLE;
  if (!checkpointer->is_checkpoint) {
    return false;
  }
  checkpointer->last_result = *result;
  if (ok) {
    stats->written++;
    stats->last_unix_seconds = checkpointer->capture.unix_seconds;
    stats->last_seconds = result->seconds;
    stats->last_bytes = result->bytes;
  } else {
    stats->failures++;
    log_error("a checkpoint has failed, and the earlier ones stand: %s", result->status.message);
  }
  publish_stats(checkpointer);
  if (checkpointer->server->wal != NULL) {
    wal_note_checkpoint(checkpointer->server->wal, checkpointer->capture.sequence, ok);
  }
  return true;
}

static bool start_writer(Checkpointer *checkpointer) {
  atomic_store(&checkpointer->is_written, false);
  int error = pthread_create(&checkpointer->writer, NULL, writer_main, checkpointer);
  checkpointer->stage = error == 0 ? STAGE_WRITING : checkpointer->stage;
  return error == 0 || status_fail(&checkpointer->pending.status, STATUS_UNAVAILABLE, "",
                                   "cannot start a thread: %s", strerror(error));
}

// Whether the log needs a checkpoint now: to repair a gap, to free disk space, or to stay short.
static bool log_needs_checkpoint(Checkpointer *checkpointer, Wal *wal, uint64_t now_ns) {
  bool is_broken = wal->stage == WAL_BROKEN;
  if (!is_broken && !atomic_load(&wal->writer.progress.is_full)) {
    return wal->segment_bytes > MAX_SEGMENT_BYTES &&
           wal->segment_bytes > checkpointer->stats.last_bytes;
  }
  if (now_ns >= checkpointer->retry_due_ns) {
    checkpointer->retry_due_ns = now_ns + retry_ns;
    return true;
  }
  if (is_broken) {
    wal_mark_failing(wal);
  }
  return false;
}

static bool is_checkpoint_due(Checkpointer *checkpointer) {
  Wal *wal = checkpointer->server->wal;
  uint64_t now_ns = clock_now_ns();
  return checkpointer->folder != NULL &&
         ((wal != NULL && log_needs_checkpoint(checkpointer, wal, now_ns)) ||
          checkpointer->is_requested ||
          (checkpointer->interval_ns > 0 &&
           now_ns - checkpointer->started_ns >= checkpointer->interval_ns));
}

bool checkpointer_update(Checkpointer *checkpointer) {
  if (checkpointer->stage == STAGE_IDLE) {
    bool is_due = is_checkpoint_due(checkpointer);
    return (is_due || checkpointer->server->recorder.requested_count > 0) &&
           !start_capture(checkpointer, is_due, false) && end_capture(checkpointer);
  }
  if (checkpointer->stage == STAGE_FETCHING) {
    bool is_fetched = false;
    bool ok = sim_fetch_checkpoint(checkpointer->server->sim, &is_fetched,
                                   &checkpointer->pending.status) &&
              (!is_fetched || start_writer(checkpointer));
    return !ok && end_capture(checkpointer);
  }
  if (!atomic_load(&checkpointer->is_written)) {
    return false;
  }
  pthread_join(checkpointer->writer, NULL);
  return end_capture(checkpointer);
}

uint64_t checkpointer_request(Checkpointer *checkpointer) {
  checkpointer->is_requested = true;
  return checkpointer->pending.attempt + 1;
}

const CheckpointResult *checkpointer_last_result(const Checkpointer *checkpointer) {
  return &checkpointer->last_result;
}

static void finish_capture(Checkpointer *checkpointer) {
  while (checkpointer->stage == STAGE_FETCHING) {
    checkpointer_update(checkpointer);
  }
  if (checkpointer->stage == STAGE_WRITING) {
    pthread_join(checkpointer->writer, NULL);
    end_capture(checkpointer);
  }
}

bool checkpointer_take_final(Checkpointer *checkpointer, Status *status) {
  finish_capture(checkpointer);
  if (checkpointer->folder == NULL) {
    return true;
  }
  if (!start_capture(checkpointer, true, true)) {
    end_capture(checkpointer);
  }
  finish_capture(checkpointer);
  const CheckpointResult *result = &checkpointer->last_result;
  if (result->status.code != STATUS_OK) {
    return status_fail(status, result->status.code, "",
                       "the last checkpoint has failed, and the earlier ones stand: %s",
                       result->status.message);
  }
  log_info("saved %u worlds and %u bodies to %s/%s", result->worlds, result->bodies,
           checkpointer->folder->path, result->file.text);
  return true;
}
