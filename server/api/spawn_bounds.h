// Where, how fast, how often and how much a player may spawn. docs/access.md has the rules.
#ifndef JOUNCE_API_SPAWN_BOUNDS_H
#define JOUNCE_API_SPAWN_BOUNDS_H

#include "api/host.h"

// For a body that has passed permit_spawn, and whose place is final. A refusal is left in the call.
bool spawn_bounds_permit(Host *host, Call *call, const World *world, const BodyDef *def,
                         const Motion *motion);

#endif
