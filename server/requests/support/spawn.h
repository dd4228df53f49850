// Code shared by the requests that spawn bodies. A refusal is left in call->status.
#ifndef JOUNCE_SERVER_REQUESTS_SUPPORT_SPAWN_H
#define JOUNCE_SERVER_REQUESTS_SUPPORT_SPAWN_H

#include "server/protocol/controls.h"
#include "server/state/server_state.h"

// Limits for one request, chosen so that it takes at most a few milliseconds.
#define MAX_SPAWN_ROWS 2048
#define MAX_CONTROL_ROWS 16384

// A spawn request that has been read and checked, except for the body's final position.
typedef struct SpawnDesc {
  BodyDef def;
  Motion motion;
  bool on_ground;
  QuantizedControls controls;
} SpawnDesc;

// Defined beside the handlers for props and for vehicles.
Progress spawn_read_prop(ServerState *server, Call *call, const World *world,
                         const Pb(SpawnProp) * request, SpawnDesc *spawn);
bool spawn_read_vehicle(Call *call, const World *world, const Pb(SpawnVehicle) * request,
                        SpawnDesc *spawn);

bool check_lifetime(double seconds, Status *status);
bool check_threshold(float threshold, Status *status);
// Checks the lifetime, tag and contact threshold, which both props and vehicles have.
bool spawn_check_extras(Call *call, const BodyDef *def);

// Puts the body on the ground if the request asks for that, and checks the resulting position.
bool spawn_resolve_position(const ServerState *server, Call *call, const World *world,
                            const SpawnDesc *spawn, Motion *motion);
// Spawns all of the bodies or none. `tags` may be NULL.
bool spawn_all(ServerState *server, Call *call, World *world, const SpawnDesc *spawn,
               const Motion *motions, const uint64_t *tags, uint32_t count, uint64_t *ids);
// Resolves the position, checks a player's spawn limits, spawns the body and replies.
Progress spawn_one(ServerState *server, Call *call, World *world, SpawnDesc *spawn);

#endif
