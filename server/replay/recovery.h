// Crash recovery from --state-dir: restores the newest undamaged checkpoint, then replays the log
// from there. It fails rather than lose the contents of an intact file. Use it before the
// simulation thread starts.
#ifndef JOUNCE_SERVER_REPLAY_RECOVERY_H
#define JOUNCE_SERVER_REPLAY_RECOVERY_H

#include "server/log/state_folder.h"
#include "server/replay/log_replay.h"
#include "server/replay/restore/restore.h"

typedef struct Recovery {
  CheckpointPosition checkpoint; // zeros if there was none
  uint64_t checkpoint_bytes;
  uint64_t damaged_count; // damaged checkpoints that were skipped
  uint64_t records;       // records replayed
  double seconds;         // time spent replaying
  uint64_t last_segment;  // the last replayed segment's first sequence number; 0 for none
  ReplayedSegment last;
  bool is_exact; // the replay reproduced the original worlds
} Recovery;

// The server must have no world. On success, unless the folder is read-only, the server has a
// write-ahead log that is yet to be started, and damaged checkpoints have been renamed. A failure
// changes no file.
bool recovery_run(ServerState *server, StateFolder *folder, Recovery *recovery, Status *status);

// Recovers from the folder of the server's checkpointer, if it has one, and gives it the result.
bool recovery_restore_server(ServerState *server, Status *status);

// Call once the log has been replayed. Releases the vehicles and seats of the previous run's
// connections, and destroys the replayer.
void recovery_restart(Replayer *replayer, Wal *wal);

#endif
