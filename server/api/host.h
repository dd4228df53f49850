// What requests are carried out against. All of it belongs to the simulation thread, except where
// a member says otherwise.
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
// Of all connections together: two terrains of the largest size, with material maps.
#define MAX_UPLOAD_BYTES (640ULL << 20U)

typedef struct Job Job;
typedef struct Keeper Keeper;

// How the log keeps a kind of request.
typedef enum Logging {
  // It only reads, or changes only what ends with its connection.
  UNLOGGED = 1,
  // The request is the record, and recovery and replays run its handler again, for the same seat.
  // So
  // it must depend on nothing but the request, the seat and the worlds.
  LOGGED,
  // It changes something that cannot be done again in that way, and logs what came of it.
  LOGS_OUTCOME,
} Logging;

typedef struct Host {
  Sim *sim;
  uint32_t max_connections;
  uint64_t upload_bytes;
  bool steps_due; // a Step has marked a world
  Job *jobs;
  Seats seats;
  Roster *rosters; // these two are by a world's place
  LevelList *level_lists;
  Bytes owned_in_fog; // for one request at a time
  FairShare fair_share;
  News news;
  ChangeLog change_log;
  Wal *wal; // NULL with no --state-dir. It stays as it is while other threads run
  Recorder recorder;
  Keeper *keeper;                  // NULL with neither that nor --record-dir
  char build[ASSET_ID_DIGITS + 1]; // empty until host_name_build
  Queue unsent;                    // notes, until host_send
  Batches batches;
  Session *drivers;
  char functions[MAX_FUNCTIONS][MAX_NAME_BYTES + 1]; // the names of the operator's
  Bytes function_sources[MAX_FUNCTIONS];             // each has a NUL behind it
  uint32_t function_count;
  Workshop workshop; // any thread
  Vitals vitals;     // any thread
  Mailbox outbox;    // any thread
  // Tells the I/O thread that the outbox has notes. It is set before any client can cause one.
  void (*wake)(void *user);
  void *wake_user;
} Host;

// Gives a call one turn. On PROGRESS_AGAIN it needs another, after a tick if `steps_due` is set.
// Otherwise its reply is packed, and its status tells whether it was refused.
Progress host_serve(Host *host, Call *call);

// All the turns of a request at once, with no reply: for where no tick is waiting.
bool host_serve_now(Host *host, Session *session, Pb(Request) * request, Status *status);

// From any thread.
Logging host_logging(const Pb(Request) * request);

// Fills in `build`, unless that has been done.
bool host_name_build(Host *host, Status *status);

// Runs the handler alone, for a command of a batch.
Progress host_handle(Host *host, Call *call);

// Just before a tick, with the worlds marked: applies the drivers' inputs, and orders their
// cockpits.
void host_steer(Host *host);

// Sets a vehicle's controls where no request does, and logs that.
void host_steer_body(Host *host, World *world, uint64_t body, Steering steering);

// Reports the progress and the outcomes of jobs.
void host_follow_jobs(Host *host);

// Lets go of everything that a session holds.
void host_end_session(Host *host, Session *session);

// Hands a note to the I/O thread, behind every event so far. With a write-ahead log, one for a
// session stays until host_send.
void host_post(Host *host, Note *note);
// Between requests: has the log synced, and sends those notes, marked with what they must wait for.
void host_send(Host *host);

// Gives an event its world, tick and number, keeps it in the world's journal, and sends it to
// whoever is due it. `world_destroyed` frees the journal.
void host_announce(Host *host, const World *world, Pb(Event) * event);

#endif
