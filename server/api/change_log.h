// Turns every change to the server into one sequence of records. Each record goes to the
// write-ahead log and to its world's recording; with neither, no record is made. replayer.h applies
// the records again. Simulation thread only.
//
// Consequences of a record, such as events, contacts and expired controls, are not recorded. Ticks
// and inputs are buffered by the change_log_note_* functions, and flushed ahead of the next other
// record.
#ifndef JOUNCE_API_CHANGE_LOG_H
#define JOUNCE_API_CHANGE_LOG_H

#include "api/unsynced_ids.h"

typedef struct Host Host;
typedef struct Call Call;
typedef struct WorldChanges WorldChanges;

typedef struct ChangeLog {
  uint64_t id; // of the write-ahead log; its checkpoints store the same id
  uint64_t sequence; // of the last record
  uint64_t barrier; // the last sequence number that replies and events must wait for
  // Set during a replay, which makes no records. A handler then skips checks that depend on the
  // time or the load, since the request has already passed them.
  bool is_replaying;
  bool needs_sync;
  bool has_moved; // a world has ticked or had an event since the last flush
  bool is_in_request; // changes buffered now are flushed after that request's record
  WorldChanges *worlds; // by world index
  Bytes noted_places; // indices of the worlds that have buffered changes
  UnsyncedIds unsynced;
  Bytes record; // scratch, as are the columns
  Bytes columns[3];
} ChangeLog;

void change_log_init(ChangeLog *log, uint32_t max_worlds);
void change_log_deinit(ChangeLog *log, uint32_t max_worlds);

// Call these around each turn of a request that is logged verbatim.
void change_log_open_call(Host *host, Call *call);
void change_log_close_call(Host *host, Call *call, Progress progress);

// Logs a change that no logged request stands for. Call it before the change affects `world`, which
// may be NULL. Replies wait until the record is synced.
void change_log_add(Host *host, const World *world, Pb(Change) * change);
// Call after a scheduled batch has run. Call change_log_flush before the batch runs.
void change_log_add_batch(Host *host, const World *world, Pb(BatchResult) * result);
void change_log_add_hash(Host *host, const World *world, uint64_t hash);

// For a vehicle whose controls were set other than by a request.
void change_log_note_controls(Host *host, const World *world, uint64_t body);
// For a vehicle that a connection starts to drive, and for one that is no longer driven.
void change_log_note_driver(Host *host, const World *world, uint64_t body);
void change_log_note_release(Host *host, const World *world, uint64_t body);
// For a body that a tick has removed. A replay on another build might not remove it.
void change_log_note_loss(Host *host, const World *world, uint64_t body);
void change_log_note_event(Host *host);
// Call these just before and just after a tick of any worlds.
void change_log_open_tick(Host *host);
void change_log_close_tick(Host *host);
// Turns all buffered changes into records.
void change_log_flush(Host *host);

// The functions below need a write-ahead log.

// Starts the log's next segment. Buffered changes must have been flushed.
void change_log_begin_segment(Host *host, bool is_restart);
// Submits the records for syncing if `needs_sync` is set or the interval has passed. If
// `needs_sync` was set, it also advances the barrier.
void change_log_commit(Host *host);

#endif
