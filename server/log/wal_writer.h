// The thread that writes and syncs the log's segments, with group commit: everything submitted
// during one sync shares the next. One other thread calls these functions, of which only
// wal_writer_deinit waits for the disk.
#ifndef JOUNCE_SERVER_LOG_WAL_WRITER_H
#define JOUNCE_SERVER_LOG_WAL_WRITER_H

#include "platform/mailbox.h"
#include "server/log/record_file.h"

typedef struct WalGroup {
  QueueLink link;
  RecordBuffer buffer;
  uint64_t new_segment; // the first record's sequence number if the group starts a segment, or 0
  uint64_t last_sequence;
  // Starts at 1. Once a group has failed, the rest of its epoch is dropped, since it would follow a
  // gap.
  uint64_t epoch;
} WalGroup;

// Any thread may read these.
typedef struct WalProgress {
  _Atomic uint64_t synced; // everything up to this sequence number is on disk
  _Atomic uint64_t failed_epoch;
  atomic_bool is_full; // the writer is using its reserve, and cannot allocate more
  _Atomic uint64_t bytes;
  _Atomic uint64_t syncs;
  _Atomic uint64_t sync_ns;
} WalProgress;

typedef struct WalWriter {
  WalProgress progress;
  const char *folder;
  Mailbox groups;
  Mailbox spares; // written groups, for reuse with their memory
  Queue taken_spares;
  atomic_bool should_stop;
  bool is_running;
  pthread_t thread;

  pthread_mutex_t wake_lock;
  void (*wake)(void *user);
  void *wake_user;

  // The members below belong to the writer thread.
  RecordFile file;
  Bytes path;
  Bytes partial_path;
  uint64_t epoch;
  uint64_t written; // the last sequence number written
  uint64_t reserved_bytes;
  bool is_new_file; // the segment has not been synced, and so still has its temporary name
  bool is_dirty;
  RecordBuffer sync_mark;
} WalWriter;

// The writer queues groups from now on, and writes them once it is started. A crash leaves either
// all or none of the groups queued before the start.
void wal_writer_init(WalWriter *writer, const char *folder);
bool wal_writer_start(WalWriter *writer, Status *status);
// Finishes the queued groups, if the writer was started.
void wal_writer_deinit(WalWriter *writer);

// `wake` is called, from any thread, when `synced` has advanced. Setting NULL stops all calls.
void wal_writer_set_wake(WalWriter *writer, void (*wake)(void *user), void *user);
void wal_writer_wake(WalWriter *writer);

// Returns an empty group, to be passed to wal_writer_submit.
WalGroup *wal_writer_take_group(WalWriter *writer);
void wal_writer_submit(WalWriter *writer, WalGroup *group);
// Advances `synced`, as when a checkpoint has saved everything up to `sequence`. Any thread.
void wal_writer_advance(WalWriter *writer, uint64_t sequence);

#endif
