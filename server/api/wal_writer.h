// The thread that writes and syncs the log's segments. Whatever is submitted during one sync shares
// the next. One other thread calls these, and none of them waits for the disk but
// wal_writer_deinit.
#ifndef JOUNCE_API_WAL_WRITER_H
#define JOUNCE_API_WAL_WRITER_H

#include "api/record_file.h"
#include "base/queue.h"

typedef struct WalGroup {
  Link link;
  RecordBuffer buffer;
  uint64_t new_segment; // the sequence number of its first record if it begins one, or else 0
  uint64_t last_sequence;
  // From 1. Once a group has failed, the rest of its epoch is dropped, since it would follow a gap.
  uint64_t epoch;
} WalGroup;

// Any thread may read these.
typedef struct WalProgress {
  _Atomic uint64_t synced; // the sequence number up to which all is on the disk
  _Atomic uint64_t failed_epoch;
  atomic_bool is_full; // it is writing into its reserve, and cannot get more
  _Atomic uint64_t bytes;
  _Atomic uint64_t syncs;
  _Atomic uint64_t sync_ns;
} WalProgress;

typedef struct WalWriter {
  WalProgress progress;
  const char *folder;
  Mailbox groups;
  Mailbox spares; // groups that have been written, with their memory
  Queue taken_spares;
  atomic_bool stops;
  bool is_running;
  pthread_t thread;

  pthread_mutex_t wake_lock;
  void (*wake)(void *user);
  void *wake_user;

  // The thread's own.
  RecordFile file;
  Bytes path;
  Bytes partial_path;
  uint64_t epoch;
  uint64_t written; // a sequence number
  uint64_t reserved_bytes;
  bool is_new_file; // it has not been synced, and so lacks its name
  bool is_dirty;
  RecordBuffer mark;
} WalWriter;

// It takes groups from now on, and writes them once it is started. A crash leaves all of those or
// none.
void wal_writer_init(WalWriter *writer, const char *folder);
bool wal_writer_start(WalWriter *writer, Status *status);
// If it was started, it finishes what it has been given.
void wal_writer_deinit(WalWriter *writer);

// `wake` is called from any thread when `synced` has moved on. After NULL it is not called again.
void wal_writer_set_wake(WalWriter *writer, void (*wake)(void *user), void *user);
void wal_writer_wake(WalWriter *writer);

// Gives an empty group, for wal_writer_submit to take.
WalGroup *wal_writer_take_group(WalWriter *writer);
void wal_writer_submit(WalWriter *writer, WalGroup *group);
// For when something else has saved all up to `sequence`. From any thread.
void wal_writer_advance(WalWriter *writer, uint64_t sequence);

#endif
