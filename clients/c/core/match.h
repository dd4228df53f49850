// The world that a client has joined: finding it, its view, the driven vehicle, and its snapshots.
#ifndef JOUNCE_CLIENTS_C_CORE_MATCH_H
#define JOUNCE_CLIENTS_C_CORE_MATCH_H

#include "clients/c/core/prediction.h"
#include "clients/c/core/replication/input_stamper.h"
#include "clients/c/core/replication/mirror.h"
#include "clients/c/core/scene/scene_sync.h"

// The world, view and vehicle that the game has asked for. Each is requested from the server when
// it is marked as due, such as after a reconnection.
typedef struct DesiredState {
  bool has_joined; // whether the game has ever joined a world
  bool has_world;
  char *world; // NULL for the token's
  JounceView view;
  uint64_t vehicle;
  bool world_is_due, view_is_due, vehicle_is_due;
} DesiredState;

typedef struct Match {
  // These three are kept from one world to the next.
  ClientContext *context;
  DesiredState desired;
  InputStamper stamper;

  JounceWorld world; // an id of 0 means that there is no match
  char *name;
  bool is_live; // the current connection has joined it

  uint32_t subscription;
  bool is_lossy;
  uint32_t unacknowledged;
  WorldMirror mirror;
  ArrivalEstimate arrivals;
  SlewedClock render_clock;
  double turbo; // of the driven vehicle

  SceneSync scene;
  Prediction prediction;
} Match;

// The match keeps the context. It must not move, since its requests point to it.
void match_init(Match *match, ClientContext *context);
void match_deinit(Match *match);

// Requests the world, view and vehicle if they are due, and any data that the match lacks. Returns
// false if an asset that has arrived breaks the protocol.
bool match_send_requests(Match *match, Status *status);
// Advances the clock that stamps inputs and the clock that bodies are drawn at.
void match_advance_clocks(Match *match);
// Call it when the connection ends. The game can still draw the match, until another replaces it.
void match_interrupt(Match *match);

// Whether a snapshot is of the match's subscription, and newer than any that it has taken.
bool match_wants_snapshot(const Match *match, const Pb(Snapshot) * snapshot);
// The match must want the snapshot.
bool match_take_snapshot(Match *match, const Pb(Snapshot) * snapshot, Status *status);
void match_take_event(Match *match, const Pb(Event) * event);

// The tick at which the driven vehicle is drawn.
double match_predicted_tick(const Match *match);
// False for a body that is not being predicted.
bool match_predicted_pose(Match *match, uint64_t body, PredictedPose *pose);

#endif
