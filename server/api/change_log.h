// Turns all that changes the server into one sequence of records. Each goes to the write-ahead log,
// and to its world's recording; where there is neither, none is made. replayer.h does them again.
// All of it belongs to the simulation thread.
//
// What follows from a record is not one itself: events, contacts, controls that lapse. Ticks and
// inputs are only noted, and become records ahead of the next other one.
#ifndef JOUNCE_API_CHANGE_LOG_H
#define JOUNCE_API_CHANGE_LOG_H

#include "api/unsynced_ids.h"

typedef struct Host Host;
typedef struct Call Call;
typedef struct WorldChanges WorldChanges;

typedef struct ChangeLog {
  uint64_t id;       // of the write-ahead log, which its checkpoints have too
  uint64_t sequence; // of the last record
  uint64_t barrier;  // the last that replies and events must wait for
  // Records are being done again, and none is made. A handler then skips whatever check depends on
  // the time or on the load, since the request has passed it once.
  bool is_replaying;
  bool needs_sync;
  bool has_moved;       // a world has ticked, or has had an event
  bool is_in_request;   // what is noted now comes behind that request's record
  WorldChanges *worlds; // by place
  Bytes noted_places;   // of those that have bodies noted
  UnsyncedIds unsynced;
  Bytes record; // these are scratch
  Bytes columns[3];
} ChangeLog;

void change_log_init(ChangeLog *log, uint32_t max_worlds);
void change_log_deinit(ChangeLog *log, uint32_t max_worlds);

// Around each turn of a request that the log holds as it is.
void change_log_open_call(Host *host, Call *call);
void change_log_close_call(Host *host, Call *call, Progress progress);

// For what no such request stands for. Call it ahead of whatever the change does to its world,
// which may be NULL. Replies wait for it.
void change_log_add(Host *host, const World *world, Pb(Change) * change);
// Once a batch that waited has had its turn; change_log_flush must come before that.
void change_log_add_batch(Host *host, const World *world, Pb(BatchResult) * result);
void change_log_add_hash(Host *host, const World *world, uint64_t hash);

// For a vehicle whose controls have been set by no request.
void change_log_note_controls(Host *host, const World *world, uint64_t body);
// For one that a connection begins to drive, and one that none drives any more.
void change_log_note_driver(Host *host, const World *world, uint64_t body);
void change_log_note_release(Host *host, const World *world, uint64_t body);
// For a body that a tick has removed, as another build's might not.
void change_log_note_loss(Host *host, const World *world, uint64_t body);
void change_log_note_event(Host *host);
// Just before a tick of any worlds, and just after.
void change_log_open_tick(Host *host);
void change_log_close_tick(Host *host);
// Makes records of all that has been noted.
void change_log_flush(Host *host);

// The rest need a write-ahead log.

// Starts its next file. Whatever has been noted must have been flushed.
void change_log_begin_segment(Host *host, bool is_restart);
// Has the records synced, if `needs_sync` is set or it is time, and moves the barrier.
void change_log_commit(Host *host);

#endif
