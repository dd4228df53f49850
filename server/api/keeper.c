#include "api/keeper.h"

#include <stdlib.h>

#include "api/recovery.h"
#include "api/save.h"
#include "base/clock.h"
#include "base/log.h"

// A segment that is larger than both this and the last checkpoint triggers a checkpoint, whatever
// the interval.
enum { MAX_SEGMENT_BYTES = 256 << 20 };
// The delay between attempts to repair a broken log or to free disk space for it.
static const uint64_t retry_ns = 2 * NS_PER_SECOND;

typedef enum CheckpointStage { STAGE_IDLE, STAGE_FETCHING, STAGE_WRITING } CheckpointStage;

struct Keeper {
  Host *host;
  Recovery recovery;
  uint64_t interval_ns;
  uint64_t started_ns; // of the last attempt
  uint64_t retry_due_ns;
  bool is_requested;
  bool has_capture;
  CheckpointStage stage;
  Outcome last_result;
  CheckpointVitals vitals;

  // During STAGE_WRITING, the members below belong to the writer thread.
  StateFolder *folder;
  Capture capture;
  bool is_checkpoint; // false if the capture is only for recordings
  bool is_short_of_room;
  Outcome pending;
  pthread_t writer;
  atomic_bool is_written;
};

static void publish_stats(Keeper *keeper) {
  vitals_record_checkpoints(&keeper->host->vitals, &keeper->vitals);
}

static bool prepare_capture(Keeper *keeper, Status *status) {
  if (!sim_open_vault(keeper->host->sim, status)) {
    return false;
  }
  if (!keeper->has_capture) {
    capture_init(&keeper->capture, keeper->host->sim);
  }
  keeper->has_capture = true;
  return true;
}

// Few recordings start from a state, so without a folder the capture is allocated on first use.
Keeper *keeper_create(Host *host, StateFolder *folder, Status *status) {
  Keeper *keeper = memory_zeroed(1, sizeof *keeper);
  *keeper = (Keeper){.host = host, .folder = folder, .vitals.is_enabled = folder != NULL};
  if (!host_name_build(host, status) ||
      (folder != NULL && !prepare_capture(keeper, status))) {
    free(keeper);
    return NULL;
  }
  publish_stats(keeper);
  return keeper;
}

void keeper_destroy(Keeper *keeper) {
  if (keeper == NULL) {
    return;
  }
  Host *host = keeper->host;
  if (keeper->stage == STAGE_WRITING) {
    pthread_join(keeper->writer, NULL);
  }
  if (keeper->stage != STAGE_IDLE) {
    recorder_close_capture(host, keeper->stage == STAGE_WRITING ? NULL : "the daemon has stopped");
  }
  change_log_flush(host);
  wal_destroy(host->wal);
  host->wal = NULL;
  capture_deinit(&keeper->capture);
  free(keeper);
}

// ---- Starting

bool keeper_restore(Keeper *keeper, Status *status) {
  if (keeper == NULL || keeper->folder == NULL) {
    return true;
  }
  Recovery *recovery = &keeper->recovery;
  if (!recovery_run(keeper->host, keeper->folder, recovery, status)) {
    return false;
  }
  keeper->folder->covered_sequence = recovery->checkpoint.sequence;
  keeper->vitals.damaged = recovery->damaged;
  keeper->vitals.last_unix_seconds = recovery->checkpoint.unix_seconds;
  keeper->vitals.last_bytes = recovery->checkpoint_bytes;
  keeper->vitals.replayed_records = recovery->records;
  keeper->vitals.replay_seconds = recovery->seconds;
  publish_stats(keeper);
  return true;
}

bool keeper_begin(Keeper *keeper, uint32_t interval_seconds, Status *status) {
  Host *host = keeper->host;
  const Recovery *recovery = &keeper->recovery;
  keeper->interval_ns = interval_seconds * NS_PER_SECOND;
  keeper->started_ns = clock_now_ns();
  for (Seat *seat = host->seats.first; seat != NULL; seat = seat->next) {
    seat->ends_ns = keeper->started_ns + host->seats.config.grace_seconds * NS_PER_SECOND;
  }
  if (host->wal == NULL) {
    return true;
  }
  // The replayed records may have reached only the page cache. New records depend on them, so they
  // are synced first.
  if (recovery->last_segment != 0 &&
      !state_folder_cut_segment(keeper->folder, recovery->last_segment, recovery->last.whole_bytes,
                                status)) {
    return false;
  }
  // Without a checkpoint now, a daemon that keeps crashing would have more to replay each time.
  keeper->is_requested = recovery->records > 0;
  recorder_resume(host, recovery->last_segment != 0, recovery->is_exact);
  return wal_start(host->wal, status);
}

// ---- Taking a checkpoint

static bool write_checkpoint(void *user, int descriptor) {
  Keeper *keeper = user;
  Sink writer = sink_open(descriptor);
  checkpoint_save(&writer, &keeper->capture, 0);
  bool ok = sink_close(&writer);
  keeper->pending.bytes = writer.size;
  return ok;
}

static void *writer_main(void *user) {
  Keeper *keeper = user;
  recorder_save_states(&keeper->host->recorder, &keeper->capture);
  if (keeper->is_checkpoint) {
    Outcome *result = &keeper->pending;
    NewCheckpoint checkpoint = {write_checkpoint, keeper, keeper->capture.sequence,
                                keeper->is_short_of_room};
    state_folder_add(keeper->folder, &checkpoint, &result->file, &result->status);
    result->seconds = (double)(clock_now_ns() - keeper->started_ns) / NS_PER_SECOND;
  }
  capture_clear(&keeper->capture);
  atomic_store(&keeper->is_written, true);
  return NULL;
}

// The log starts a new segment at each checkpoint but the final one, which no record follows.
static bool start_capture(Keeper *keeper, bool is_checkpoint, bool is_final) {
  Host *host = keeper->host;
  keeper->stage = STAGE_FETCHING;
  keeper->is_checkpoint = is_checkpoint;
  keeper->pending = (Outcome){.attempt = keeper->pending.attempt + is_checkpoint,
                              .worlds = host->sim->world_count,
                              .bodies = host->sim->body_count};
  change_log_flush(host);
  if (!is_final) {
    recorder_open_capture(host);
  }
  if (is_checkpoint) {
    keeper->is_requested = false;
    keeper->started_ns = clock_now_ns();
    keeper->is_short_of_room =
        host->wal != NULL && atomic_load(&host->wal->writer.progress.is_full);
    recorder_sync(host);
  }
  bool ok = prepare_capture(keeper, &keeper->pending.status) &&
            capture_take(&keeper->capture, host, is_final, &keeper->pending.status);
  if (is_checkpoint && !is_final && host->wal != NULL) {
    change_log_begin_segment(host, false);
  }
  return ok;
}

// Returns whether the capture was a checkpoint attempt, which is checkpointer_update's result.
static bool end_capture(Keeper *keeper) {
  const Outcome *result = &keeper->pending;
  bool ok = result->status.code == STATUS_OK;
  CheckpointVitals *stats = &keeper->vitals;
  recorder_close_capture(keeper->host,
                         keeper->stage == STAGE_WRITING ? NULL : result->status.message);
  capture_clear(&keeper->capture);
  keeper->stage = STAGE_IDLE;
  if (!keeper->is_checkpoint) {
    return false;
  }
  keeper->last_result = *result;
  if (ok) {
    stats->written++;
    stats->last_unix_seconds = keeper->capture.unix_seconds;
    stats->last_seconds = result->seconds;
    stats->last_bytes = result->bytes;
  } else {
    stats->failures++;
    log_error("a checkpoint has failed, and the earlier ones stand: %s", result->status.message);
  }
  publish_stats(keeper);
  if (keeper->host->wal != NULL) {
    wal_note_checkpoint(keeper->host->wal, keeper->capture.sequence, ok);
  }
  return true;
}

static bool start_writer(Keeper *keeper) {
  atomic_store(&keeper->is_written, false);
  int error = pthread_create(&keeper->writer, NULL, writer_main, keeper);
  keeper->stage = error == 0 ? STAGE_WRITING : keeper->stage;
  return error == 0 || status_fail(&keeper->pending.status, STATUS_UNAVAILABLE, "",
                                   "cannot start a thread: %s", strerror(error));
}

// Whether the log needs a checkpoint now: to repair a gap, to free disk space, or to stay short.
static bool log_needs_checkpoint(Keeper *keeper, Wal *wal, uint64_t now_ns) {
  bool is_broken = wal->stage == WAL_BROKEN;
  if (!is_broken && !atomic_load(&wal->writer.progress.is_full)) {
    return wal->segment_bytes > MAX_SEGMENT_BYTES &&
           wal->segment_bytes > keeper->vitals.last_bytes;
  }
  if (now_ns >= keeper->retry_due_ns) {
    keeper->retry_due_ns = now_ns + retry_ns;
    return true;
  }
  if (is_broken) {
    wal_give_up(wal);
  }
  return false;
}

static bool is_checkpoint_due(Keeper *keeper) {
  Wal *wal = keeper->host->wal;
  uint64_t now_ns = clock_now_ns();
  return keeper->folder != NULL &&
         ((wal != NULL && log_needs_checkpoint(keeper, wal, now_ns)) || keeper->is_requested ||
          (keeper->interval_ns > 0 && now_ns - keeper->started_ns >= keeper->interval_ns));
}

bool keeper_tend(Keeper *keeper) {
  if (keeper->stage == STAGE_IDLE) {
    bool is_due = is_checkpoint_due(keeper);
    return (is_due || keeper->host->recorder.asked_count > 0) &&
           !start_capture(keeper, is_due, false) && end_capture(keeper);
  }
  if (keeper->stage == STAGE_FETCHING) {
    bool is_fetched = false;
    bool ok = sim_fetch_vault(keeper->host->sim, &is_fetched, &keeper->pending.status) &&
              (!is_fetched || start_writer(keeper));
    return !ok && end_capture(keeper);
  }
  if (!atomic_load(&keeper->is_written)) {
    return false;
  }
  pthread_join(keeper->writer, NULL);
  return end_capture(keeper);
}

uint64_t keeper_ask(Keeper *keeper) {
  keeper->is_requested = true;
  return keeper->pending.attempt + 1;
}

const Outcome *keeper_outcome(const Keeper *keeper) { return &keeper->last_result; }

static void finish_capture(Keeper *keeper) {
  while (keeper->stage == STAGE_FETCHING) {
    keeper_tend(keeper);
  }
  if (keeper->stage == STAGE_WRITING) {
    pthread_join(keeper->writer, NULL);
    end_capture(keeper);
  }
}

bool keeper_take_last(Keeper *keeper, Status *status) {
  finish_capture(keeper);
  if (keeper->folder == NULL) {
    return true;
  }
  if (!start_capture(keeper, true, true)) {
    end_capture(keeper);
  }
  finish_capture(keeper);
  const Outcome *result = &keeper->last_result;
  if (result->status.code != STATUS_OK) {
    return status_fail(status, result->status.code, "",
                       "the last checkpoint has failed, and the earlier ones stand: %s",
                       result->status.message);
  }
  log_info("saved %u worlds and %u bodies to %s/%s", result->worlds, result->bodies,
           keeper->folder->path, result->file.text);
  return true;
}
