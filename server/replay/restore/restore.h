// Restores a checkpoint's bytes into a server. Use it before the simulation thread starts.
#ifndef JOUNCE_SERVER_REPLAY_RESTORE_RESTORE_H
#define JOUNCE_SERVER_REPLAY_RESTORE_RESTORE_H

#include "server/replay/replayer.h"

// A checkpoint's time, and its position in the write-ahead log.
typedef struct CheckpointPosition {
  double unix_seconds;
  uint64_t log_id;
  uint64_t sequence; // of the last record that the checkpoint covers
} CheckpointPosition;

// Starts a replay from a checkpoint. The replayer's server must have no world. `file` is a whole
// file. checkpoint_verify checks its preamble and checksum; everything else is validated here. Its
// solver caches are used only if this build wrote it. Its assets are added to the replayer's, which
// must already include any that the file lacks. A failure clears the server.
bool checkpoint_restore(Replayer *replayer, const uint8_t *file, size_t size,
                        CheckpointPosition *position, Status *status);

// Undoes a restore: removes every world and seat without sending events. Field functions stay.
void checkpoint_clear_server(ServerState *server);

// Refuses any tick rate but the server's.
bool restore_check_tick_rate(const ServerState *server, uint32_t tick_rate, Status *status);

// Call these two after the log has been replayed. restore_retire_journals gives each journal a new
// id, since a backup may lack events that clients have seen. restore_disconnect_seats disconnects
// the seats that were connected.
void restore_retire_journals(ServerState *server);
void restore_disconnect_seats(ServerState *server);

#endif
