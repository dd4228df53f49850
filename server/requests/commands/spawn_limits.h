// Limits on where, how fast, how often and how much a player may spawn.
// docs/build-a-game/players.md has the rules.
#ifndef JOUNCE_SERVER_REQUESTS_COMMANDS_SPAWN_LIMITS_H
#define JOUNCE_SERVER_REQUESTS_COMMANDS_SPAWN_LIMITS_H

#include "server/state/server_state.h"

// The body must have passed permission_check_spawn, and its position must be final. A refusal is
// left in call->status. Each check counts against the player's `spawn_rate`.
bool permission_check_spawn_limits(ServerState *server, Call *call, const World *world,
                                   const BodyDef *def, const Motion *motion);

#endif
