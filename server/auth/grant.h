// What a connection may do. A zeroed Grant allows everything, as on a server with no key.
#ifndef JOUNCE_SERVER_AUTH_GRANT_H
#define JOUNCE_SERVER_AUTH_GRANT_H

#include "server/sim/world.h"

// Each role may also make the requests of the roles after it. On the wire, Role counts from 1.
typedef enum AccessRole { ACCESS_LOGIC, ACCESS_PLAYER, ACCESS_SPECTATOR } AccessRole;

#define DEFAULT_BUDGET_BITS 256000
#define DEFAULT_SNAPSHOT_RATE 30
#define DEFAULT_VIEW_RANGE 150.0f
#define MIN_BUDGET_BITS 32000

// The numeric limits do not apply to logic. docs/build-a-game/players.md describes them.
typedef struct Grant {
  AccessRole access;
  char player[MAX_NAME_BYTES + 1];
  char world_name[MAX_NAME_BYTES + 1];
  uint32_t world; // 0 for all worlds
  uint32_t world_index;

  double budget; // bits a second
  double asset_budget;
  double range;
  double free_view; // 1 if the player may choose its view's centre
  double vehicles;  // how many at one time, as for `props`
  double props;
  double prop_size;
  double prop_mass;
  double particles; // the total for the player's props
  double spawn_range;
  double drop_range;
  double spawn_speed;
  double spawn_overlap;
  double spawn_rate;
  double meshes; // how many over the life of the seat
  double triangles;
} Grant;

static inline const char *access_name(AccessRole access) {
  return (const char *[]){"logic", "player", "spectator"}[access];
}

#endif
