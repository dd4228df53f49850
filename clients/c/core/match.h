// The world that a client has joined: finding it, its view, the driven vehicle, and its snapshots.
#ifndef JOUNCE_CLIENTS_C_CORE_MATCH_H
#define JOUNCE_CLIENTS_C_CORE_MATCH_H

#include "clients/c/core/predict/prediction.h"
#include "clients/c/core/replication/input_stamper.h"
#include "clients/c/core/replication/mirror.h"
#include "clients/c/core/scene/field_cache.h"
#include "clients/c/core/scene/look_cache.h"
#include "clients/c/core/scene/terrain_cache.h"

typedef struct Match {
  JounceWorld world; // an id of 0 means that there is no match
  char *name;
  bool is_live;   // the current connection has joined it
  uint32_t epoch; // changes with each match, so that replies to an earlier one are dropped

  uint32_t subscription;
  bool is_lossy;
  uint32_t unacknowledged;
  WorldMirror mirror;
  ArrivalEstimate arrivals;
  SlewedClock render_clock;
  double turbo; // of the driven vehicle

  bool has_scene, scene_is_requested;
  uint32_t scene_version, latest_scene_version;
  uint64_t scene_tick;
  bool needs_refresh; // an asset has arrived, or another may be wanted
  double evicted_at;
  LookCache looks;
  TerrainCache terrain;
  FieldCache fields;
  Prediction prediction;
} Match;

// Frees the match, and leaves an empty one of the next epoch.
void match_free(Match *match);

// Requests the world, view and vehicle if they are due, and any data that the match lacks.
void match_send_requests(JounceClient *client);
// Advances the clock that stamps inputs and the clock that bodies are drawn at.
void match_advance_clocks(JounceClient *client);

bool match_take_snapshot(JounceClient *client, const Pb(Snapshot) * snapshot, Status *status);
void match_take_event(JounceClient *client, const Pb(Event) * event);

#endif
