// The write-ahead log as the simulation thread sees it: it gathers records into groups for the
// writer, and decides what a failing disk means for requests.
//
// A failed write or sync leaves a gap, so the log is broken until a checkpoint has covered it.
// Meanwhile requests that change anything wait, as do the replies that were not synced. If that
// checkpoint is written, nobody notices. If it is not, the log is failing: all those are refused
// until a later one is.
#ifndef JOUNCE_API_WAL_H
#define JOUNCE_API_WAL_H

#include "api/wal_writer.h"

typedef enum WalStage {
  WAL_SOUND,
  WAL_BROKEN,     // records are dropped
  WAL_REBUILDING, // they are kept back, behind a checkpoint that is being written
  WAL_RESUMING,   // it has been, and the first of them is not synced yet
} WalStage;

typedef struct Wal {
  WalWriter writer;
  WalGroup *group; // that is being filled
  AssetSet assets; // that a replay of this segment has by now
  WalStage stage;
  atomic_bool is_failing;    // any thread
  _Atomic uint64_t failures; // any thread
  _Atomic uint64_t tick_ns;  // any thread: what it has added to ticks
  uint64_t epoch;
  uint64_t segment_bytes;
  uint64_t submitted; // a sequence number
  uint64_t submitted_ns;
  uint64_t seen_synced;
  uint64_t progress_ns; // when it was last seen to move on, or to have nothing to do
} Wal;

// All up to `sequence` is on the disk already. No file is touched until wal_start.
Wal *wal_create(const char *folder, uint64_t sequence);
bool wal_start(Wal *wal, Status *status);
// If it was started, it writes and syncs what it has. Accepts NULL.
void wal_destroy(Wal *wal);

// The next record starts a file. `uses` are the assets that the worlds have at this point. A log
// that is broken must be about to get a checkpoint of this point.
void wal_begin_segment(Wal *wal, uint64_t first_sequence, const Bytes *uses);
// `record` is one whole record. `uses` are the assets that it names, or NULL.
void wal_append(Wal *wal, const Bytes *record, uint64_t sequence, const Bytes *uses);
// Has what was appended written and synced.
void wal_submit(Wal *wal);
// Whether it is time for that, though no reply is waiting.
bool wal_is_due(const Wal *wal);

// After each tick: notices that the writer has failed, hangs, or has resumed.
void wal_tend(Wal *wal);
// For a fault that someone else has found.
void wal_break(Wal *wal);
// For when no checkpoint is going to mend a broken log soon.
void wal_give_up(Wal *wal);
// For the outcome of each checkpoint, which covers all up to `sequence`.
void wal_note_checkpoint(Wal *wal, uint64_t sequence, bool is_written);

// These are for any thread. The last two accept NULL.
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
