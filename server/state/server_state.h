// The state that requests run against. Everything here belongs
// to the simulation thread, unless its comment says otherwise.
#ifndef JOUNCE_SERVER_STATE_SERVER_STATE_H
#define JOUNCE_SERVER_STATE_SERVER_STATE_H

#include "server/log/wal.h"
#include "server/session/batch_scheduler.h"
#include "server/session/event_bus.h"
#include "server/session/fair_share.h"
#include "server/session/roster.h"
#include "server/session/session.h"
#include "server/sim/assets/shape_cooker.h"
#include "server/sim/world.h"
#include "server/state/change_log_state.h"
#include "server/state/recordings.h"
#include "server/state/server_stats.h"

#define MAX_STEP_TICKS 1000000
#define MAX_QUERY_POINTS 16384
#define MAX_REQUESTED_LOOKS 256
// The limit for all connections together. It fits two terrains of the largest size, with material
// maps.
#define MAX_UPLOAD_BYTES (640ULL << 20U)

typedef struct ShapeJob ShapeJob;
typedef struct Checkpointer Checkpointer;

typedef struct ServerState {
  Sim *sim;
  uint32_t max_connections;
  uint64_t upload_bytes;
  bool steps_due; // a Step request has marked a paused world as due
  ShapeJob *jobs;
  Seats seats;
  Roster *rosters; // indexed by world index, as is level_lists
  LevelList *level_lists;
  Bytes owned_bodies_scratch; // a player's own bodies that fog would hide; valid for one request
  FairShare fair_share;
  EventBus event_bus;
  ChangeLog change_log;
  Wal *wal; // NULL without --state-dir. The pointer does not change while other threads run
  Recorder recorder;
  Checkpointer *checkpointer;         // NULL without --state-dir and --record-dir
  char build_id[ASSET_ID_DIGITS + 1]; // empty until server_compute_build_id
  Queue pending_messages;             // ThreadMessages, until server_flush_messages
  BatchScheduler batch_scheduler;
  Session *driving_sessions;
  FieldFunctions functions;
  ShapeCooker cooker; // any thread
  ServerStats stats;  // any thread
  Mailbox outbox;     // any thread
  // Tells the I/O thread that the outbox has messages. It is set before a client can cause one.
  void (*wake)(void *user);
  void *wake_user;
} ServerState;

// Fills in `build_id`, unless it is already set.
bool server_compute_build_id(ServerState *server, Status *status);

ResultSettings server_result_settings(const ServerState *server);

#endif
