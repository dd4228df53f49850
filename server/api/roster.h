// What logic has set for the players of one world, whether or not they have seats.
#ifndef JOUNCE_API_ROSTER_H
#define JOUNCE_API_ROSTER_H

#include "sim/world.h"
#include "stream/fog.h"

#define ROSTER_MAX_PLAYERS 65536
#define ROSTER_MAX_RULES (1U << 22U)

typedef enum ViewCenter { CENTER_OWN, CENTER_BODY, CENTER_POINT } ViewCenter;

// Zeros are none.
typedef struct AssignedView {
  ViewCenter center;
  uint64_t body;
  Point point;
  float range; // 0 for the token's
} AssignedView;

// Zeros, but for the name, are none.
typedef struct PlayerSettings {
  char name[MAX_NAME_BYTES + 1]; // empty for those of all players
  char team[MAX_NAME_BYTES + 1];
  uint64_t team_audience;
  AssignedView view;
  bool has_spawn_point;
  Point spawn_point;
} PlayerSettings;

typedef struct FogRule {
  uint64_t body;
  uint64_t audience;
} FogRule;

// Zeros are an empty one.
typedef struct Roster {
  uint64_t version;
  Bytes players;       // PlayerSettings
  Table player_places; // by audience; those of all players have that of the empty name

  Bytes rules; // FogRule, for bodies that may be gone
  Table hides; // as Fog has it
  uint64_t rules_version;
  uint32_t sweep_at; // the count of rules at which those of gone bodies are next dropped

  // Of `hides`, for whoever holds a frame. They outlast the world, since a frame may.
  Table copies[GPU_RING_SLOTS];
  uint64_t copy_versions[GPU_RING_SLOTS];
} Roster;

uint64_t audience_of_player(const char *name);
// AUDIENCE_EVERYONE for an empty name.
uint64_t audience_of_team(const char *name);

// For when its world ends.
void roster_clear(Roster *roster, const Sim *sim);
void roster_deinit(Roster *roster);

// NULL if there are none.
const PlayerSettings *roster_find(const Roster *roster, uint64_t player);
// Replaces those of the same name. Empty ones take no room.
void roster_put(Roster *roster, const PlayerSettings *settings);

// Each gives the player's own setting, or else that of all players.
AssignedView roster_view(const Roster *roster, uint64_t player);
const PlayerSettings *roster_team(const Roster *roster, uint64_t player); // NULL for none
// The default is the middle of the terrain, or the origin.
Point roster_spawn_point(const Roster *roster, const World *world, uint64_t player);

// Whether so many more rules fit, once those of gone bodies are dropped.
bool roster_has_room(Roster *roster, const World *world, uint64_t rules);
bool roster_has_rule(const Roster *roster, FogRule rule);
void roster_set_rule(Roster *roster, FogRule rule, bool hides);
// With nothing owned. It lasts until the next change, or for as long as `frame` is held.
Fog roster_fog(Roster *roster, uint64_t player, const Frame *frame);

#endif
