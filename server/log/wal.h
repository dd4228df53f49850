// The simulation thread's side of the write-ahead log (WAL). It gathers records for the writer's
// group commit, and decides what a failing disk means for requests.
//
// A failed write or sync leaves a gap, so the log is broken until a checkpoint covers the gap.
// Meanwhile, requests that change anything wait, as do unsynced replies. If that checkpoint is
// written, clients see no error. If it is not, the log is failing: those requests and replies are
// refused until a later checkpoint succeeds.
#ifndef JOUNCE_SERVER_LOG_WAL_H
#define JOUNCE_SERVER_LOG_WAL_H

#include "server/log/wal_writer.h"

typedef enum WalStage {
  WAL_HEALTHY,
  WAL_BROKEN,     // records are dropped
  WAL_REBUILDING, // records are held back while a checkpoint is written
  WAL_RESUMING,   // the checkpoint is written, and the first held record is not yet synced
} WalStage;

typedef struct Wal {
  WalWriter writer;
  WalGroup *group; // the group being filled
  AssetSet assets; // the assets that a replay of this segment would have by now
  WalStage stage;
  atomic_bool is_failing;    // any thread
  _Atomic uint64_t failures; // any thread
  _Atomic uint64_t tick_ns;  // any thread: the time that logging has added to ticks
  uint64_t epoch;
  uint64_t segment_bytes;
  uint64_t submitted; // the last sequence number given to the writer
  uint64_t submitted_ns;
  uint64_t seen_synced;
  uint64_t progress_ns; // when the writer was last seen to advance, or to be idle
} Wal;

// Everything up to `sequence` is already on disk. No file is touched until wal_start.
Wal *wal_create(const char *folder, uint64_t sequence);
bool wal_start(Wal *wal, Status *status);
// Writes and syncs the remaining records, if the log was started. Accepts NULL.
void wal_destroy(Wal *wal);

// The next record starts a new segment. `uses` lists the assets that the worlds have at this point.
// If the log is broken, a checkpoint of this point must follow.
void wal_begin_segment(Wal *wal, uint64_t first_sequence, const Bytes *uses);
// `record` is one packed record. `uses` lists the assets that it names, or is NULL.
void wal_append(Wal *wal, const Bytes *record, uint64_t sequence, const Bytes *uses);
// Passes the appended records to the writer, to be written and synced.
void wal_submit(Wal *wal);
// Whether the periodic submit is due, even though no reply is waiting.
bool wal_is_due(const Wal *wal);

// Call after each tick. Detects that the writer has failed, hung or resumed.
void wal_update(Wal *wal);
// Enters WAL_BROKEN, for a fault that the caller has found.
void wal_mark_broken(Wal *wal);
// Starts refusing requests. Call it when no checkpoint will repair a broken log soon.
void wal_mark_failing(Wal *wal);
// Reports the result of a checkpoint that covers everything up to `sequence`.
void wal_note_checkpoint(Wal *wal, uint64_t sequence, bool is_written);

// These may be called from any thread. The last two accept NULL.
static inline uint64_t wal_synced(const Wal *wal) {
  return atomic_load(&wal->writer.progress.synced);
}

static inline bool wal_is_failing(const Wal *wal) {
  return wal != NULL && atomic_load(&wal->is_failing);
}

static inline bool wal_refuses(const Wal *wal) {
  return wal_is_failing(wal) || (wal != NULL && atomic_load(&wal->writer.progress.is_full));
}

#endif
