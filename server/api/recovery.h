// Brings a host back from --state-dir: the newest checkpoint that is not damaged, and then the log
// from there on. It fails rather than lose what a whole file holds. For use before the service's
// thread starts.
#ifndef JOUNCE_API_RECOVERY_H
#define JOUNCE_API_RECOVERY_H

#include "api/log_replay.h"
#include "api/restore.h"
#include "api/state_folder.h"

typedef struct Recovery {
  CheckpointPlace checkpoint; // zeros if there was none
  uint64_t checkpoint_bytes;
  uint64_t damaged;      // the checkpoints that were passed over
  uint64_t records;      // that were replayed
  double seconds;        // that those took
  uint64_t last_segment; // its first sequence number; 0 if none was replayed
  ReplayedSegment last;
  bool is_exact; // the log has led to the same worlds as the first time
} Recovery;

// The host must have no world. Unless the folder is read-only the host then has a write-ahead log,
// yet to be started, and damaged checkpoints have been renamed. A failure changes no file.
bool recovery_run(Host *host, StateFolder *folder, Recovery *recovery, Status *status);

// For once the log has been replayed: ends what ended with the last run's connections. It destroys
// the replayer.
void recovery_restart(Replayer *replayer, Wal *wal);

#endif
