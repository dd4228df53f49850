// The state of the change log, which server/changes/change_log.h writes.
#ifndef JOUNCE_SERVER_STATE_CHANGE_LOG_STATE_H
#define JOUNCE_SERVER_STATE_CHANGE_LOG_STATE_H

#include "server/log/unsynced_ids.h"

typedef struct WorldChanges {
  // The values in the last Clocks record.
  uint32_t world;
  uint64_t tick;
  uint64_t last_event;
  // Lists of body ids, buffered until the next flush.
  Bytes steered;
  Bytes driven;
  Bytes released;
  Bytes lost;
} WorldChanges;

typedef struct ChangeLog {
  uint64_t id;       // of the write-ahead log; its checkpoints store the same id
  uint64_t sequence; // of the last record
  uint64_t barrier;  // the last sequence number that replies and events must wait for
  // Set during a replay, which makes no records. A handler then skips checks that depend on the
  // time or the load, since the request has already passed them.
  bool is_replaying;
  bool needs_sync;
  bool clocks_changed;  // a world has ticked or had an event since the last flush
  bool is_in_request;   // changes buffered now are flushed after that request's record
  WorldChanges *worlds; // by world index
  Bytes pending_worlds; // indices of the worlds that have buffered changes
  UnsyncedIds unsynced;
  Bytes record; // scratch, as are the columns
  Bytes columns[3];
} ChangeLog;

void change_log_init(ChangeLog *log, uint32_t max_worlds);
void change_log_deinit(ChangeLog *log, uint32_t max_worlds);

#endif
