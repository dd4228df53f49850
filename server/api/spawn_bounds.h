// Limits on where, how fast, how often and how much a player may spawn. docs/access.md has the
// rules.
#ifndef JOUNCE_API_SPAWN_BOUNDS_H
#define JOUNCE_API_SPAWN_BOUNDS_H

#include "api/host.h"

// The body must have passed permission_check_spawn, and its position must be final. A refusal is
// left in call->status.
bool spawn_bounds_permit(Host *host, Call *call, const World *world, const BodyDef *def,
                         const Motion *motion);

#endif
