// The state that requests run against, and the dispatcher that runs them. Everything here belongs
// to the simulation thread, unless its comment says otherwise.
#ifndef JOUNCE_API_HOST_H
#define JOUNCE_API_HOST_H

#include "api/batches.h"
#include "api/change_log.h"
#include "api/fair_share.h"
#include "api/news.h"
#include "api/recorder.h"
#include "api/roster.h"
#include "api/session.h"
#include "api/vitals.h"
#include "api/wal.h"
#include "sim/workshop.h"
#include "sim/world.h"

#define MAX_STEP_TICKS 1000000
#define MAX_QUERY_POINTS 16384
#define MAX_ASKED_LOOKS 256
#define MAX_FUNCTIONS 32
// The limit for all connections together. It fits two terrains of the largest size, with material
// maps.
#define MAX_UPLOAD_BYTES (640ULL << 20U)

typedef struct Job Job;
typedef struct Keeper Keeper;

// How a kind of request is written to the change log.
typedef enum Logging {
  // The request only reads, or changes only state that ends with its connection.
  UNLOGGED = 1,
  // The request itself is the record, and recovery and replays run its handler again for the same
  // seat. So the handler must depend on nothing but the request, the seat and the worlds.
  LOGGED,
  // Running the handler again would not repeat the change, so the handler logs the outcome.
  LOGS_OUTCOME,
} Logging;

typedef struct Host {
  Sim *sim;
  uint32_t max_connections;
  uint64_t upload_bytes;
  bool steps_due; // a Step request has marked a paused world as due
  Job *jobs;
  Seats seats;
  Roster *rosters; // indexed by world index, as is level_lists
  LevelList *level_lists;
  Bytes owned_in_fog; // a player's own bodies that fog would hide; valid for one request
  FairShare fair_share;
  News news;
  ChangeLog change_log;
  Wal *wal; // NULL without --state-dir. The pointer does not change while other threads run
  Recorder recorder;
  Keeper *keeper; // NULL without --state-dir and --record-dir
  char build[ASSET_ID_DIGITS + 1]; // empty until server_compute_build_id
  Queue unsent; // ThreadMessages, until server_flush_messages
  Batches batches;
  Session *drivers;
  // the names of the operator's GLSL field functions
  char functions[MAX_FUNCTIONS][MAX_NAME_BYTES + 1];
  Bytes function_sources[MAX_FUNCTIONS]; // each is followed by a NUL
  uint32_t function_count;
  Workshop workshop; // any thread
  Vitals vitals;     // any thread
  Mailbox outbox;    // any thread
  // Tells the I/O thread that the outbox has messages. It is set before a client can cause one.
  void (*wake)(void *user);
  void *wake_user;
} Host;

// Gives a call one turn. PROGRESS_AGAIN means that the call needs another turn, after a tick if
// `steps_due` is set. Otherwise the reply is packed, and call->status tells whether the request was
// refused.
Progress host_serve(Host *host, Call *call);

// Runs all turns of a request at once and discards the reply. Use it only where no tick is waiting.
bool host_serve_now(Host *host, Session *session, Pb(Request) * request, Status *status);

// Any thread may call this.
Logging host_logging(const Pb(Request) * request);

// Fills in `build_id`, unless it is already set.
bool host_name_build(Host *host, Status *status);

// Runs only the request's handler, with no role check and no logging. A batch uses this for its
// commands.
Progress host_handle(Host *host, Call *call);

// Call just before a tick, once the due worlds are marked. Applies each driver's input, and asks
// the device for the DrivenBodyState of each driven vehicle.
void host_steer(Host *host);

// Sets a vehicle's controls outside of any request, and logs the change.
void host_steer_body(Host *host, World *world, uint64_t body, Steering controls);

// Sends clients the progress and the outcomes of their shape jobs.
void host_follow_jobs(Host *host);

// Releases everything that a session holds.
void host_end_session(Host *host, Session *session);

// Sends a message to the I/O thread, behind every event so far. With a write-ahead log, a message
// for a session is held until server_flush_messages.
void host_post(Host *host, Note *message);
// Call between requests. Asks for a sync of the log and sends the held messages, each marked with
// the log record that it must wait for.
void host_send(Host *host);

// Stamps an event with its world, tick and number, adds it to the world's journal, and sends it to
// the followers and subscribers that should get it. A `world_destroyed` event frees the journal.
void host_announce(Host *host, const World *world, Pb(Event) * event);

#endif
