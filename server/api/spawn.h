// Code shared by the requests that spawn bodies. A refusal is left in call->status.
#ifndef JOUNCE_API_SPAWN_H
#define JOUNCE_API_SPAWN_H

#include "api/controls.h"
#include "api/host.h"

// Limits for one request, chosen so that it takes at most a few milliseconds.
#define MAX_SPAWN_ROWS 2048
#define MAX_CONTROL_ROWS 16384

// A spawn request that has been read and checked, except for the body's final position.
typedef struct Spawn {
  BodyDef def;
  Motion motion;
  bool on_ground;
  Steering steering;
} Spawn;

// Defined beside the handlers for props and for vehicles.
Progress spawn_read_prop(Host *host, Call *call, const World *world, const Pb(SpawnProp) * request,
                         Spawn *spawn);
bool spawn_read_vehicle(Call *call, const World *world, const Pb(SpawnVehicle) * request,
                        Spawn *spawn);

bool check_lifetime(double seconds, Status *status);
bool check_threshold(float threshold, Status *status);
// Checks the lifetime, tag and contact threshold, which both props and vehicles have.
bool spawn_check_extras(Call *call, const BodyDef *def);

// Puts the body on the ground if the request asks for that, and checks the resulting position.
bool spawn_place(const Host *host, Call *call, const World *world, const Spawn *spawn,
                 Motion *motion);
// Spawns all of the bodies or none. `tags` may be NULL.
bool spawn_all(Host *host, Call *call, World *world, const Spawn *spawn, const Motion *motions,
               const uint64_t *tags, uint32_t count, uint64_t *ids);
// Resolves the position, checks a player's spawn limits, spawns the body and replies.
Progress spawn_one(Host *host, Call *call, World *world, Spawn *spawn);

#endif
