#include "server/replay/recovery.h"

#include <inttypes.h>

#include "common/crypto/secret.h"
#include "platform/clock.h"
#include "platform/file.h"
#include "platform/log.h"
#include "server/changes/change_log.h"
#include "server/changes/driving.h"
#include "server/checkpoint/checkpoint_file.h"
#include "server/checkpoint/checkpointer.h"
#include "server/dispatch/due_batches.h"

static double seconds_since(uint64_t start_ns) {
  return (double)(clock_now_ns() - start_ns) / NS_PER_SECOND;
}

static bool load_functions(ServerState *server, const StateFolder *folder, Status *status) {
  bool ok = true;
  bool has_header = false;
  for (size_t i = state_folder_segment_count(folder); ok && !has_header && i-- > 0;) {
    Bytes path =
        file_resolve_path(folder->path, segment_name(state_folder_segment(folder, i)).text);
    ok = log_replay_load_functions(server, (const char *)path.data, &has_header, status);
    bytes_free(&path);
  }
  return ok;
}

static bool restore_verified(Replayer *replayer, const char *path, const Bytes *file,
                             Recovery *recovery, Status *status) {
  ServerState *server = replayer->server;
  CheckpointPosition *position = &recovery->checkpoint;
  uint64_t start_ns = clock_now_ns();
  if (!checkpoint_restore(replayer, file->data, file->size, position, status)) {
    return false;
  }
  recovery->checkpoint_bytes = file->size;
  server->change_log.id = position->log_id;
  server->change_log.sequence = position->sequence;
  log_info("restored %u worlds and %u bodies in %.2f s from %s, which is %.0f s old",
           server->sim->world_count, server->sim->body_count, seconds_since(start_ns), path,
           fmax((double)time(NULL) - position->unix_seconds, 0));
  return true;
}

// A damaged checkpoint is logged and reported in `*is_damaged`, and changes nothing.
static bool restore_file(Replayer *replayer, const char *path, Recovery *recovery, bool *is_damaged,
                         Status *status) {
  Bytes file = {0};
  bool is_read = file_read(path, SIZE_MAX / 2, &file, status);
  bool is_intact = is_read && checkpoint_verify(file.data, file.size, status);
  bool ok = is_intact && restore_verified(replayer, path, &file, recovery, status);
  *is_damaged = is_read && !is_intact && status->code == STATUS_MALFORMED;
  if (*is_damaged) {
    log_error("%s is damaged: %s", path, status->message);
  } else if (is_read && !ok) {
    status_fail(status, status->code, "", "cannot restore %s, which is left as it is: %s%s%s", path,
                status->field, status->field[0] ? ": " : "", status->message);
  }
  bytes_free(&file);
  return ok;
}

// A log that starts at sequence number 1 needs no checkpoint.
static bool restore_newest(Replayer *replayer, const StateFolder *folder, Recovery *recovery,
                           Status *status) {
  for (uint64_t number = 0;
       (number = state_folder_checkpoint_number(folder, recovery->damaged_count)) != 0;) {
    Bytes path = file_resolve_path(folder->path, checkpoint_name(number).text);
    bool is_damaged = false;
    bool ok = restore_file(replayer, (const char *)path.data, recovery, &is_damaged, status);
    bytes_free(&path);
    if (!is_damaged) {
      return ok;
    }
    recovery->damaged_count++;
  }
  return recovery->damaged_count == 0 ||
         (state_folder_segment_count(folder) > 0 && state_folder_segment(folder, 0) == 1) ||
         status_fail(status, STATUS_MALFORMED, "",
                     "every checkpoint in %s is damaged; put a backup there, or move them and the "
                     "log away to start afresh",
                     folder->path);
}

static void report_replay(const Replayer *replayer, const Recovery *recovery) {
  const Sim *sim = replayer->server->sim;
  log_info("replayed %" PRIu64 " records of the log in %.2f s, to %u worlds and %u bodies",
           recovery->records, recovery->seconds, sim->world_count, sim->body_count);
  if (replayer->difference != NULL) {
    log_warning("the %s differs from the log's, so bodies may have moved otherwise: %" PRIu64
                " requests were refused, and %" PRIu64 " ids are missing or changed",
                replayer->difference, replayer->refusals, replayer->changed_ids);
  }
}

static bool replay_log(Replayer *replayer, const StateFolder *folder, Recovery *recovery,
                       Status *status) {
  uint64_t start_ns = clock_now_ns();
  for (size_t i = 0; i < state_folder_segment_count(folder); i++) {
    uint64_t first = state_folder_segment(folder, i);
    if (first <= recovery->checkpoint.sequence) {
      continue;
    }
    Bytes path = file_resolve_path(folder->path, segment_name(first).text);
    bool ok = log_replay_segment(replayer, (const char *)path.data, &recovery->last, status);
    if (ok && recovery->last.torn_bytes > 0) {
      log_warning("%s ends in %" PRIu64 " bytes that were never synced, and are cut off",
                  (const char *)path.data, recovery->last.torn_bytes);
    }
    bytes_free(&path);
    if (!ok) {
      return false;
    }
    recovery->last_segment = first;
    recovery->records += recovery->last.records;
  }
  recovery->seconds = seconds_since(start_ns);
  if (recovery->records > 0) {
    report_replay(replayer, recovery);
  }
  return true;
}

static void release_vehicles(ServerState *server, World *world, const HashMap *driven) {
  for (uint32_t i = 0; i < driven->capacity; i++) {
    uint64_t body = driven->entries[i].key;
    Status ignored;
    if (body != 0 && body_check(world, body, &ignored) &&
        body_record_is_vehicle(body_record(world, body))) {
      server_set_controls(server, world, body, (Controls){0});
      change_log_note_release(server, world, body);
    }
  }
}

// All of this is logged, so the next recovery passes through the same restart.
void recovery_restart(Replayer *replayer, Wal *wal) {
  ServerState *server = replayer->server;
  server->change_log.is_replaying = false;
  server->wal = wal;
  restore_retire_journals(server);
  if (wal != NULL) {
    change_log_begin_segment(server, true);
  }
  due_batches_run(server);
  for (uint32_t world_index = 0; world_index < server->sim->world_end; world_index++) {
    if (server->sim->worlds[world_index] != NULL) {
      release_vehicles(server, server->sim->worlds[world_index],
                       &replayer->worlds[world_index].driven);
    }
  }
  restore_disconnect_seats(server);
  replayer_destroy(replayer);
}

bool recovery_run(ServerState *server, StateFolder *folder, Recovery *recovery, Status *status) {
  ChangeLog *log = &server->change_log;
  Replayer *replayer = replayer_create(server);
  *recovery = (Recovery){0};
  if (!load_functions(server, folder, status) ||
      !restore_newest(replayer, folder, recovery, status) ||
      !replay_log(replayer, folder, recovery, status)) {
    replayer_destroy(replayer);
    return false;
  }
  if (recovery->damaged_count > 0) {
    log_error(
        recovery->last_segment != 0
            ? "the log has taken the place of the damaged checkpoints"
            : "the worlds have gone back to an earlier checkpoint, and all since then is lost");
  }
  for (uint64_t i = 0; i < recovery->damaged_count; i++) {
    state_folder_quarantine_newest(folder);
  }
  if (log->sequence == 0) {
    secret_fill(&log->id, sizeof log->id);
  }
  recovery->is_exact = replayer->difference == NULL;
  recovery_restart(replayer, folder->is_read_only ? NULL : wal_create(folder->path, log->sequence));
  return true;
}

bool recovery_restore_server(ServerState *server, Status *status) {
  StateFolder *folder = checkpointer_folder(server->checkpointer);
  Recovery recovery = {0};
  if (folder == NULL) {
    return true;
  }
  if (!recovery_run(server, folder, &recovery, status)) {
    return false;
  }
  RecoveredState recovered = {.checkpoint_sequence = recovery.checkpoint.sequence,
                              .checkpoint_unix_seconds = recovery.checkpoint.unix_seconds,
                              .checkpoint_bytes = recovery.checkpoint_bytes,
                              .damaged_count = recovery.damaged_count,
                              .records = recovery.records,
                              .seconds = recovery.seconds,
                              .last_segment = recovery.last_segment,
                              .last_segment_bytes = recovery.last.intact_bytes,
                              .is_exact = recovery.is_exact};
  checkpointer_set_recovered(server->checkpointer, &recovered);
  return true;
}
