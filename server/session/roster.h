// The settings and fog rules that logic has set for the players of one world, whether or not they
// have seats.
#ifndef JOUNCE_SERVER_SESSION_ROSTER_H
#define JOUNCE_SERVER_SESSION_ROSTER_H

#include "server/replication/fog.h"
#include "server/sim/world.h"

#define ROSTER_MAX_PLAYERS 65536
#define ROSTER_MAX_RULES (1U << 22U)

typedef enum ViewCenter { CENTER_OWN, CENTER_BODY, CENTER_POINT } ViewCenter;

// The view that logic has assigned to a player. A zeroed one assigns nothing.
typedef struct AssignedView {
  ViewCenter center;
  uint64_t body;
  Point point;
  float range; // 0 to use the token's range
} AssignedView;

// Settings that are zeroed, except for the name, set nothing.
typedef struct PlayerSettings {
  char name[MAX_NAME_BYTES + 1]; // empty for the defaults of all players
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

// A zeroed roster is empty.
typedef struct Roster {
  uint64_t version;
  Bytes players;          // PlayerSettings
  HashMap player_indices; // from audience to index in `players`; the defaults use the empty name's

  Bytes rules;   // FogRule; some may be for bodies that no longer exist
  HashMap hides; // from fog_key to whether the rule hides, as Fog reads it
  uint64_t rules_version;
  uint32_t sweep_at; // the count of rules at which those of removed bodies are next dropped

  // A copy of `hides` for each frame of the readback ring, for the thread that holds the frame. A
  // frame may outlast its world, so the copies do too.
  HashMap hides_copies[GPU_RING_SLOTS];
  uint64_t copy_versions[GPU_RING_SLOTS];
} Roster;

uint64_t audience_of_player(const char *name);
// Returns AUDIENCE_EVERYONE for an empty name.
uint64_t audience_of_team(const char *name);

// Call when the roster's world is destroyed.
void roster_clear(Roster *roster, const Sim *sim);
void roster_deinit(Roster *roster);

// Returns NULL if the player has no settings.
const PlayerSettings *roster_find(const Roster *roster, uint64_t player);
// Replaces the settings that have the same name. Empty settings are not stored.
void roster_put(Roster *roster, const PlayerSettings *settings);

// Each returns the player's own setting, or else the default for all players.
AssignedView roster_view(const Roster *roster, uint64_t player);
const PlayerSettings *roster_team(const Roster *roster, uint64_t player); // NULL for none
// The default is the middle of the terrain, or the origin.
Point roster_spawn_point(const Roster *roster, const World *world, uint64_t player);

// Whether `rules` more rules fit, once the rules for removed bodies are dropped.
bool roster_has_room(Roster *roster, const World *world, uint64_t rules);
bool roster_has_rule(const Roster *roster, FogRule rule);
void roster_set_rule(Roster *roster, FogRule rule, bool hides);
// Returns the player's fog, with no owned bodies exempted. With a NULL `frame` it is valid until
// the roster next changes. Otherwise it is valid for as long as the frame is held.
Fog roster_fog(Roster *roster, uint64_t player, const Frame *frame);

#endif
