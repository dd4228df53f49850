// Persists the server's state: recovers it, starts the write-ahead log, and takes the checkpoints
// that keep the log short. It also saves the states that recordings start from. A state is captured
// between two ticks, fetched from the device over the next few, and encoded on a writer thread.
// Simulation thread only.
#ifndef JOUNCE_API_KEEPER_H
#define JOUNCE_API_KEEPER_H

#include "api/host.h"
#include "api/state_folder.h"

// The result of one attempt at a checkpoint. Attempts are numbered from 1.
typedef struct Outcome {
  uint64_t attempt;
  Status status;
  StateFileName file;
  uint64_t bytes;
  double seconds;
  uint32_t worlds;
  uint32_t bodies;
} Outcome;

// `folder` must outlive the checkpointer. If it is NULL, only recordings' states are saved.
Keeper *keeper_create(Host *host, StateFolder *folder, Status *status);
// Waits for any file being written, then flushes and destroys the server's write-ahead log. Accepts
// NULL.
void keeper_destroy(Keeper *keeper);

// Recovers the folder's state, if any, into a server that has no world. Accepts NULL.
bool keeper_restore(Keeper *keeper, Status *status);
// Call just before serving. Starts the log, the recordings and the grace periods of restored seats.
// An interval of 0 disables periodic checkpoints.
bool keeper_begin(Keeper *keeper, uint32_t interval_seconds, Status *status);

// Call after each tick, to advance the work. Returns whether an attempt has just ended.
bool keeper_tend(Keeper *keeper);
// Requests a checkpoint. Returns the number of the attempt that will cover everything so far.
uint64_t keeper_ask(Keeper *keeper);
// The result of the last attempt that ended.
const Outcome *keeper_outcome(const Keeper *keeper);

// Takes a checkpoint with all events, and blocks until it is written. Ticks must have stopped.
bool keeper_take_last(Keeper *keeper, Status *status);

#endif
