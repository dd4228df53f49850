#include "server/log/wal.h"

#include <stdlib.h>

#include "platform/clock.h"
#include "platform/log.h"

// A crash can cost a running world this much time, plus the duration of one sync.
static const uint64_t submit_interval_ns = 200 * NS_PER_MS;
// A disk that takes this long for one sync, or for the checkpoint that repairs the log, has failed.
enum { DISK_TIMEOUT_SECONDS = 30, MAX_HELD_BACK_BYTES = 256 << 20 };

Wal *wal_create(const char *folder, uint64_t sequence) {
  Wal *wal = memory_zeroed(1, sizeof *wal);
  wal_writer_init(&wal->writer, folder);
  wal_writer_advance(&wal->writer, sequence);
  wal->group = wal_writer_take_group(&wal->writer);
  wal->epoch = 1;
  wal->submitted = sequence;
  return wal;
}

bool wal_start(Wal *wal, Status *status) {
  wal->progress_ns = clock_now_ns();
  wal_submit(wal);
  return wal_writer_start(&wal->writer, status);
}

void wal_destroy(Wal *wal) {
  if (wal == NULL) {
    return;
  }
  wal_submit(wal);
  wal_writer_deinit(&wal->writer);
  record_buffer_free(&wal->group->buffer);
  free(wal->group);
  asset_set_free(&wal->assets);
  free(wal);
}

void wal_begin_segment(Wal *wal, uint64_t first_sequence, const Bytes *uses) {
  wal_submit(wal);
  if (wal->stage == WAL_BROKEN) {
    wal->stage = WAL_REBUILDING;
    wal->epoch++;
  }
  wal->group->new_segment = first_sequence;
  wal->segment_bytes = 0;
  asset_set_free(&wal->assets);
  for (size_t i = 0; i < asset_uses_count(uses); i++) {
    asset_set_add(&wal->assets, asset_use_at(uses, i).asset);
  }
}

void wal_append(Wal *wal, const Bytes *record, uint64_t sequence, const Bytes *uses) {
  if (wal->stage == WAL_BROKEN) {
    return;
  }
  if (uses != NULL) {
    wal->segment_bytes += record_buffer_add_assets(&wal->group->buffer, uses, &wal->assets);
  }
  bytes_append(&wal->group->buffer.records, record->data, record->size);
  wal->group->last_sequence = sequence;
  wal->segment_bytes += record->size;
}

void wal_submit(Wal *wal) {
  wal->submitted_ns = clock_now_ns();
  if (wal->stage == WAL_REBUILDING || record_buffer_is_empty(&wal->group->buffer)) {
    return;
  }
  // An idle writer's time starts now, however long the simulation thread has been busy.
  if (wal->stage == WAL_HEALTHY && wal_synced(wal) >= wal->submitted) {
    wal->progress_ns = wal->submitted_ns;
  }
  wal->submitted = wal->group->last_sequence;
  wal->group->epoch = wal->epoch;
  wal_writer_submit(&wal->writer, wal->group);
  wal->group = wal_writer_take_group(&wal->writer);
}

bool wal_is_due(const Wal *wal) { return clock_now_ns() - wal->submitted_ns >= submit_interval_ns; }

void wal_mark_broken(Wal *wal) {
  wal->failures += wal->stage == WAL_HEALTHY || wal->stage == WAL_RESUMING;
  wal->stage = WAL_BROKEN;
  wal->progress_ns = clock_now_ns();
  wal->group->new_segment = 0;
  record_buffer_free(&wal->group->buffer);
}

void wal_mark_failing(Wal *wal) {
  if (!atomic_exchange(&wal->is_failing, true)) {
    log_error("the log cannot be written, so requests that change anything are refused until a "
              "checkpoint can be");
    wal_writer_wake(&wal->writer);
  }
}

void wal_update(Wal *wal) {
  uint64_t now_ns = clock_now_ns();
  uint64_t synced = wal_synced(wal);
  bool is_writing = wal->stage == WAL_HEALTHY || wal->stage == WAL_RESUMING;
  if (is_writing && atomic_load(&wal->writer.progress.failed_epoch) == wal->epoch) {
    wal_mark_broken(wal);
    return;
  }
  if (wal->stage == WAL_RESUMING && synced > wal->seen_synced) {
    wal->stage = WAL_HEALTHY;
    atomic_store(&wal->is_failing, false);
    log_info("the log is being written again, behind a new checkpoint");
  }
  if (is_writing && (synced > wal->seen_synced || synced >= wal->submitted)) {
    wal->seen_synced = synced;
    wal->progress_ns = now_ns;
  }
  bool hangs = now_ns - wal->progress_ns > DISK_TIMEOUT_SECONDS * NS_PER_SECOND;
  if (hangs && is_writing) {
    log_error("the log has not been synced for %d s", DISK_TIMEOUT_SECONDS);
  }
  if ((hangs && is_writing) ||
      (wal->stage == WAL_REBUILDING && wal->group->buffer.records.size > MAX_HELD_BACK_BYTES)) {
    wal_mark_broken(wal);
  }
  if (hangs) {
    wal_mark_failing(wal);
  }
}

void wal_note_checkpoint(Wal *wal, uint64_t sequence, bool is_written) {
  if (is_written) {
    wal_writer_advance(&wal->writer, sequence);
  }
  if (wal->stage != WAL_REBUILDING) {
    return;
  }
  if (is_written) {
    wal->stage = WAL_RESUMING;
    wal->seen_synced = sequence;
    wal->progress_ns = clock_now_ns();
    wal_submit(wal);
  } else {
    wal_mark_broken(wal);
    wal_mark_failing(wal);
  }
}
