// Persists the server's state: starts the write-ahead log, and takes the checkpoints
// that keep the log short. It also saves the states that recordings start from. A state is captured
// between two ticks, fetched from the device over the next few, and encoded on a writer thread.
// Simulation thread only.
#ifndef JOUNCE_SERVER_CHECKPOINT_CHECKPOINTER_H
#define JOUNCE_SERVER_CHECKPOINT_CHECKPOINTER_H

#include "server/log/state_folder.h"
#include "server/state/server_state.h"

// The result of one attempt at a checkpoint. Attempts are numbered from 1.
typedef struct CheckpointResult {
  uint64_t attempt;
  Status status;
  StateFileName file;
  uint64_t bytes;
  double seconds;
  uint32_t worlds;
  uint32_t bodies;
} CheckpointResult;

// `folder` must outlive the checkpointer. If it is NULL, only recordings' states are saved.
Checkpointer *checkpointer_create(ServerState *server, StateFolder *folder, Status *status);
// Waits for any file being written, then flushes and destroys the server's write-ahead log. Accepts
// NULL.
void checkpointer_destroy(Checkpointer *checkpointer);

// What recovery found in the folder. It is zeroed if there was nothing.
typedef struct RecoveredState {
  uint64_t checkpoint_sequence; // of the last record that the checkpoint covers
  double checkpoint_unix_seconds;
  uint64_t checkpoint_bytes;
  uint64_t damaged_count;      // damaged checkpoints that were skipped
  uint64_t records;            // records replayed
  double seconds;              // time spent replaying
  uint64_t last_segment;       // the last replayed segment's first sequence number; 0 for none
  uint64_t last_segment_bytes; // how much of that segment is intact
  bool is_exact;               // the replay reproduced the original worlds
} RecoveredState;

// Returns NULL if there is no checkpointer, or if it has no folder.
StateFolder *checkpointer_folder(const Checkpointer *checkpointer);
// Call once the folder's state has been recovered into the server.
void checkpointer_set_recovered(Checkpointer *checkpointer, const RecoveredState *recovered);
// Call just before serving. Starts the log, the recordings and the grace periods of restored seats.
// An interval of 0 disables periodic checkpoints.
bool checkpointer_start(Checkpointer *checkpointer, uint32_t interval_seconds, Status *status);

// Call after each tick, to advance the work. Returns whether an attempt has just ended.
bool checkpointer_update(Checkpointer *checkpointer);
// Requests a checkpoint. Returns the number of the attempt that will cover everything so far.
uint64_t checkpointer_request(Checkpointer *checkpointer);
// The result of the last attempt that ended.
const CheckpointResult *checkpointer_last_result(const Checkpointer *checkpointer);

// Takes a checkpoint with all events, and blocks until it is written. Ticks must have stopped.
bool checkpointer_take_final(Checkpointer *checkpointer, Status *status);

#endif
