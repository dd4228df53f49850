// The state that requests run against, and the dispatcher that runs them. Everything here belongs
// to the simulation thread, unless its comment says otherwise.
#ifndef JOUNCE_SERVER_SESSION_SERVER_STATE_H
#define JOUNCE_SERVER_SESSION_SERVER_STATE_H

#include "server/events/event_bus.h"
#include "server/log/change_log.h"
#include "server/log/wal.h"
#include "server/loop/fair_share.h"
#include "server/ops/server_stats.h"
#include "server/replay/recorder.h"
#include "server/requests/support/batch_scheduler.h"
#include "server/session/roster.h"
#include "server/session/session.h"
#include "server/sim/assets/shape_cooker.h"
#include "server/sim/world.h"

#define MAX_STEP_TICKS 1000000
#define MAX_QUERY_POINTS 16384
#define MAX_REQUESTED_LOOKS 256
#define MAX_FUNCTIONS 32
// The limit for all connections together. It fits two terrains of the largest size, with material
// maps.
#define MAX_UPLOAD_BYTES (640ULL << 20U)

typedef struct ShapeJob ShapeJob;
typedef struct Checkpointer Checkpointer;

// How a kind of request is written to the change log.
typedef enum LogMode {
  // The request only reads, or changes only state that ends with its connection.
  LOG_MODE_NONE = 1,
  // The request itself is the record, and recovery and replays run its handler again for the same
  // seat. So the handler must depend on nothing but the request, the seat and the worlds.
  LOG_MODE_REQUEST,
  // Running the handler again would not repeat the change, so the handler logs the outcome.
  LOG_MODE_OUTCOME,
} LogMode;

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
  // the names of the operator's GLSL field functions
  char functions[MAX_FUNCTIONS][MAX_NAME_BYTES + 1];
  Bytes function_sources[MAX_FUNCTIONS]; // each is followed by a NUL
  uint32_t function_count;
  ShapeCooker cooker; // any thread
  ServerStats stats;  // any thread
  Mailbox outbox;     // any thread
  // Tells the I/O thread that the outbox has messages. It is set before a client can cause one.
  void (*wake)(void *user);
  void *wake_user;
} ServerState;

// Gives a call one turn. PROGRESS_AGAIN means that the call needs another turn, after a tick if
// `steps_due` is set. Otherwise the reply is packed, and call->status tells whether the request was
// refused.
Progress server_serve_call(ServerState *server, Call *call);

// Runs all turns of a request at once and discards the reply. Use it only where no tick is waiting.
bool server_serve_request_now(ServerState *server, Session *session, Pb(Request) * request,
                              Status *status);

// Any thread may call this.
LogMode request_log_mode(const Pb(Request) * request);

// Fills in `build_id`, unless it is already set.
bool server_compute_build_id(ServerState *server, Status *status);

// Runs only the request's handler, with no role check and no logging. A batch uses this for its
// commands.
Progress server_run_handler(ServerState *server, Call *call);

// Call just before a tick, once the due worlds are marked. Applies each driver's input, and asks
// the device for the DrivenBodyState of each driven vehicle.
void server_apply_inputs(ServerState *server);

// Sets a vehicle's controls outside of any request, and logs the change.
void server_set_controls(ServerState *server, World *world, uint64_t body,
                         QuantizedControls controls);

// Sends clients the progress and the outcomes of their shape jobs.
void server_poll_jobs(ServerState *server);

// Releases everything that a session holds.
void server_end_session(ServerState *server, Session *session);

// Sends a message to the I/O thread, behind every event so far. With a write-ahead log, a message
// for a session is held until server_flush_messages.
void server_post_message(ServerState *server, ThreadMessage *message);
// Call between requests. Asks for a sync of the log and sends the held messages, each marked with
// the log record that it must wait for.
void server_flush_messages(ServerState *server);

// Stamps an event with its world, tick and number, adds it to the world's journal, and sends it to
// the followers and subscribers that should get it. A `world_destroyed` event frees the journal.
void server_publish_event(ServerState *server, const World *world, Pb(Event) * event);

#endif
