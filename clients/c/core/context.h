// What every part of a client works with: its settings, the time, the queues that lead to the game
// and to the server, and what the server has said of itself. A context outlasts connections and
// matches, and knows nothing of the parts that use it.
#ifndef JOUNCE_CLIENTS_C_CORE_CONTEXT_H
#define JOUNCE_CLIENTS_C_CORE_CONTEXT_H

#include "clients/c/core/event_queue.h"
#include "clients/c/core/lane_endpoint.h"
#include "clients/c/core/replication/timing.h"
#include "clients/c/core/requests.h"
#include "clients/c/core/scene/asset_store.h"
#include "clients/c/core/settings.h"
#include "common/base/array.h"
#include "common/base/token_bucket.h"

// Who the client is to the server.
typedef struct Identity {
  char *token; // NULL once it has been used
  char *ticket;
  char *player;
  char *world_name; // of the token's world
  uint32_t world;
  uint32_t role;
  ARRAY(uint64_t) owned; // the bodies that the seat had at the welcome
  uint64_t relayed;      // the number of the last relayed message received
} Identity;

typedef struct ClientContext {
  ClientSettings settings;
  double now; // seconds on any monotonic clock; whoever drives the client sets it
  EventQueue events;
  RequestQueue requests;
  LaneEndpoint lane;
  AssetStore assets;

  uint32_t tick_rate, substeps, max_bodies; // from the welcome
  Identity identity;
  ServerClock clock;
  double ping_due;

  // Background requests are the fetches that the library makes by itself.
  TokenBucket background_budget;
  double background_resume_at;
} ClientContext;

void context_deinit(ClientContext *context);

// Tells the game of an error that does not end the connection.
void context_report_error(ClientContext *context, const Status *error);

// Whether the library may make another background request, and still leave most of the server's
// rate limit to the game.
bool context_may_send_background(ClientContext *context);
// Pauses background requests after a refusal, and tells the game if the refusal is unexpected.
void context_fail_background(ClientContext *context, const Reply *reply);

// Keeps an asset and has it fetched, unless JOUNCE_NO_ASSETS is set. Sets `*complete` to the asset
// if it has all arrived, and otherwise to NULL. Returns false if the id is malformed.
bool context_want_asset(ClientContext *context, const char *id, StoredAsset **complete,
                        Status *status);

#endif
