// The world that a client has joined: finding it, its view, the driven vehicle, and its snapshots.
#ifndef JOUNCE_MATCH_H
#define JOUNCE_MATCH_H

#include "driver.h"
#include "fields.h"
#include "ground.h"
#include "looks.h"
#include "mirror.h"
#include "prediction.h"

typedef struct Match {
  JounceWorld world; // an id of 0 means that there is no match
  char *name;
  bool is_live; // the current connection has joined it
  uint32_t era; // changes with each match, so that replies to an earlier one are dropped

  uint32_t subscription;
  bool is_lossy;
  uint32_t unacknowledged;
  Mirror mirror;
  Arrivals arrivals;
  Hand drawn;
  double turbo; // of the driven vehicle

  bool has_scene, scene_is_asked;
  uint32_t scene_version, latest_scene_version;
  uint64_t scene_tick;
  bool needs_review; // an asset has arrived, or another may be wanted
  double swept_at;
  Looks looks;
  Ground ground;
  Fields fields;
  Prediction prediction;
} Match;

// Frees the match, and leaves an empty one of the next epoch.
void match_free(Match *match);

// Requests the world, view and vehicle if they are due, and any data that the match lacks.
void match_ask(JounceClient *client);
// Advances the clock that stamps inputs and the clock that bodies are drawn at.
void match_keep_time(JounceClient *client);

bool match_take_snapshot(JounceClient *client, const Pb(Snapshot) * snapshot, Status *status);
void match_take_event(JounceClient *client, const Pb(Event) * event);

#endif
