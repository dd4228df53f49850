// Does again what records of the change log say, for recovery and for a replay alike. It runs the
// same handlers that ran the first time. For use where the service's thread does not run.
#ifndef JOUNCE_API_REPLAYER_H
#define JOUNCE_API_REPLAYER_H

#include "api/aliases.h"
#include "api/replay_assets.h"

typedef struct ReplayedWorld {
  Aliases aliases;
  Table driven; // the vehicles that connections were driving, by their ids here
} ReplayedWorld;

typedef struct Replayer {
  Host *host;
  Session session;
  AssetShelf assets;
  ReplayedWorld *worlds; // by place
  Bytes asset_uses;      // of the last record
  uint32_t only_world;   // the id of a recording's, once it exists; 0 for a log
  // What keeps results from being the recorded ones, or NULL. Bodies then drift, so a request may
  // find its body gone. It is counted and skipped, unless it lacks room that it `had_more_room`
  // for.
  const char *difference;
  bool had_more_room;
  uint64_t requests;
  uint64_t refusals;
  uint64_t changed_ids; // of things that have not been made, or have other ids
} Replayer;

// From the first until the second, the host makes no record.
Replayer *replayer_create(Host *host);
void replayer_destroy(Replayer *replayer);

// The world that a record belongs to. NULL if there is none.
World *replayer_world(const Replayer *replayer, const Pb(Record) * record);
// Steps that world up to the record's tick, and applies the record, which it may write to. Headers,
// hashes, and the marks that belong to a file are the caller's to read: those it only steps to.
bool replayer_apply(Replayer *replayer, Pb(Record) * record, Status *status);
// For where the daemon had been restarted: from then on its clients named things by the ids here.
void replayer_forget_aliases(Replayer *replayer);

#endif
