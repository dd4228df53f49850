// Keeps a host's state: recovers it, starts its log, and takes the checkpoints that bound that log.
// It also takes the states that recordings start from. Either is captured between two ticks,
// fetched from the device after the next few, and encoded by a thread of its own. All of these
// belong to the simulation thread.
#ifndef JOUNCE_API_KEEPER_H
#define JOUNCE_API_KEEPER_H

#include "api/host.h"
#include "api/state_folder.h"

// Of an attempt at a checkpoint. They are counted from 1.
typedef struct Outcome {
  uint64_t attempt;
  Status status;
  StateFileName file;
  uint64_t bytes;
  double seconds;
  uint32_t worlds;
  uint32_t bodies;
} Outcome;

// The folder must outlast it. With NULL it serves recordings alone.
Keeper *keeper_create(Host *host, StateFolder *folder, Status *status);
// Waits for a file that is being written, and for the log, which it takes from the host. Accepts
// NULL.
void keeper_destroy(Keeper *keeper);

// Recovers what the folder holds, if anything, into a host with no world. Accepts NULL.
bool keeper_restore(Keeper *keeper, Status *status);
// Just before serving: starts the log and the recordings, the restored seats' grace periods, and
// the interval, unless it is 0.
bool keeper_begin(Keeper *keeper, uint32_t interval_seconds, Status *status);

// After each tick: does the next part of the work. Returns whether an attempt has ended.
bool keeper_tend(Keeper *keeper);
// Returns the attempt that will hold all that has happened so far.
uint64_t keeper_ask(Keeper *keeper);
// That of the last to end.
const Outcome *keeper_outcome(const Keeper *keeper);

// Takes one whole, with every event, once the ticks have stopped.
bool keeper_take_last(Keeper *keeper, Status *status);

#endif
