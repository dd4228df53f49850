// Reads what a spawn request says of its body. A refusal is left in call->status.
#ifndef JOUNCE_SERVER_REQUESTS_COMMANDS_SPAWN_DESC_H
#define JOUNCE_SERVER_REQUESTS_COMMANDS_SPAWN_DESC_H

#include "server/protocol/controls.h"
#include "server/state/server_state.h"

// A spawn request that has been read and checked, except for the body's final position.
typedef struct SpawnDesc {
  BodyDef def;
  Motion motion;
  bool on_ground;
  Controls controls;
} SpawnDesc;

// PROGRESS_AGAIN means that the prop's mesh is still on its way to the device.
Progress spawn_read_prop(ServerState *server, Call *call, const World *world,
                         const Pb(SpawnProp) * request, SpawnDesc *spawn);
bool spawn_read_vehicle(Call *call, const World *world, const Pb(SpawnVehicle) * request,
                        SpawnDesc *spawn);

#endif
