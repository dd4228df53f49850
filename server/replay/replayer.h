// Applies change log records again, for both crash recovery and --replay. It runs the same handlers
// that ran the first time. The simulation thread must not be running.
#ifndef JOUNCE_SERVER_REPLAY_REPLAYER_H
#define JOUNCE_SERVER_REPLAY_REPLAYER_H

#include "server/replay/id_remap.h"
#include "server/replay/replay_assets.h"

typedef struct ReplayedWorld {
  IdRemap id_remap;
  HashMap driven; // live ids of the vehicles that connections were driving
} ReplayedWorld;

typedef struct Replayer {
  ServerState *server;
  Session session;
  ReplayAssets assets;
  ReplayedWorld *worlds; // by world index
  Bytes asset_uses;      // of the last record
  uint32_t only_world;   // the id of a recording's world, once it exists; 0 for a log
  // Names what keeps results from matching the recorded ones, or is NULL. With a difference, bodies
  // drift, so a request may find its body gone. A refused request is then counted and skipped,
  // unless it fails for lack of capacity and `had_larger_capacity` is set.
  const char *difference;
  bool had_larger_capacity;
  uint64_t requests;
  uint64_t refusals;
  uint64_t changed_ids; // recorded ids whose object was not created, or has another id
} Replayer;

// While a replayer exists, the server logs no records.
Replayer *replayer_create(ServerState *server);
void replayer_destroy(Replayer *replayer);

// The world that a record belongs to, or NULL.
World *replayer_world(const Replayer *replayer, const Pb(Record) * record);
// Steps the record's world up to the record's tick, and applies the record, which may be modified.
// For headers, hashes and file marks it only steps; the caller interprets those.
bool replayer_apply(Replayer *replayer, Pb(Record) * record, Status *status);
// Call where the log shows a restart. From then on, clients used the live ids.
void replayer_clear_id_remaps(Replayer *replayer);

#endif
