// Turns every change to the server into one sequence of records. Each record goes to the
// write-ahead log and to its world's recording; with neither, no record is made.
// server/replay/replayer.h applies the records again. Simulation thread only.
//
// Consequences of a record, such as events, contacts and expired controls, are not recorded. Ticks
// and inputs are buffered by the change_log_note_* functions, and flushed ahead of the next other
// record.
#ifndef JOUNCE_SERVER_CHANGES_CHANGE_LOG_H
#define JOUNCE_SERVER_CHANGES_CHANGE_LOG_H

#include "server/state/server_state.h"

// Call these around each turn of a request that is logged verbatim.
void change_log_begin_call(ServerState *server, Call *call);
void change_log_end_call(ServerState *server, Call *call, Progress progress);

// Logs a change that no logged request stands for. Call it before the change affects `world`, which
// may be NULL. Replies wait until the record is synced.
void change_log_add(ServerState *server, const World *world, Pb(Change) * change);
// Call after a scheduled batch has run. Call change_log_flush before the batch runs.
void change_log_add_batch(ServerState *server, const World *world, Pb(BatchResult) * result);
// Logs the name of the world's recording, which is empty if it has ended.
void change_log_add_recording_name(ServerState *server, const World *world, const char *name);
// Call once a recording's file is created. Does nothing for a world that is not recorded.
void change_log_add_recording(ServerState *server, const World *world);
void change_log_add_hash(ServerState *server, const World *world, uint64_t hash);

// For a vehicle whose controls were set other than by a request.
void change_log_note_controls(ServerState *server, const World *world, uint64_t body);
// For a vehicle that a connection starts to drive, and for one that is no longer driven.
void change_log_note_driver(ServerState *server, const World *world, uint64_t body);
void change_log_note_release(ServerState *server, const World *world, uint64_t body);
// For a body that a tick has removed. A replay on another build might not remove it.
void change_log_note_loss(ServerState *server, const World *world, uint64_t body);
void change_log_note_event(ServerState *server);
// Call these just before and just after a tick of any worlds.
void change_log_begin_tick(ServerState *server);
void change_log_end_tick(ServerState *server);
// Turns all buffered changes into records.
void change_log_flush(ServerState *server);

// The functions below need a write-ahead log.

// Starts the log's next segment. Buffered changes must have been flushed.
void change_log_begin_segment(ServerState *server, bool is_restart);
// Submits the records for syncing if `needs_sync` is set or the interval has passed. If
// `needs_sync` was set, it also advances the barrier.
void change_log_commit(ServerState *server);

#endif
