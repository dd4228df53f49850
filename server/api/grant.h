// What a connection may do. Zeros allow everything, as a server with no key does.
#ifndef JOUNCE_API_GRANT_H
#define JOUNCE_API_GRANT_H

#include "sim/world.h"

// Each may make the requests of those after it. On the wire, Role counts from 1.
typedef enum Access { ACCESS_LOGIC, ACCESS_PLAYER, ACCESS_SPECTATOR } Access;

#define DEFAULT_BUDGET_BITS 256000
#define DEFAULT_SNAPSHOT_RATE 30
#define DEFAULT_VIEW_RANGE 150.0f
#define LEAST_BUDGET_BITS 32000

// The numbers do not apply to logic.
typedef struct Grant {
  Access access;
  char player[MAX_NAME_BYTES + 1];
  char world_name[MAX_NAME_BYTES + 1];
  uint32_t world; // 0 for all
  uint32_t world_place;

  double budget; // bits a second
  double asset_budget;
  double range;
  double free_view; // 1 if a player may choose the centre
  double vehicles;  // at one time
  double props;
  double prop_size;
  double prop_mass;
  double particles; // of its props together
  double spawn_range;
  double drop_range;
  double spawn_speed;
  double spawn_overlap;
  double spawn_rate;
  double meshes; // for as long as the seat lasts
  double triangles;
} Grant;

static inline const char *access_name(Access access) {
  return (const char *[]){"logic", "player", "spectator"}[access];
}

#endif
