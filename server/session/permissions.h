// What a player may do within the requests that its role may make. Every check passes for logic. A
// refusal is left in call->status.
#ifndef JOUNCE_SERVER_SESSION_PERMISSIONS_H
#define JOUNCE_SERVER_SESSION_PERMISSIONS_H

#include "server/session/session.h"

#define FORBID(field, ...) status_fail(&call->status, STATUS_FORBIDDEN, field, __VA_ARGS__)

// Refuses a request that names a world other than the token's.
bool permission_check_world(Call *call);
// Makes the same refusal unless `is_own`, for a request that has no `world` id.
bool permission_check_own_world(Call *call, bool is_own);
static inline bool session_may_see_world(const Session *session, uint32_t world) {
  return session->grant.world == 0 || session->grant.world == world;
}

// Refuses a body that does not exist or is not the player's. The error does not tell a player which
// of the two it is, unless the player has owned the body.
bool permission_check_body(Call *call, const World *world, uint64_t body);
// The body must have passed permission_check_body.
bool permission_check_removal(Call *call, uint64_t body);

// `filter` is the request's collision filter, or NULL.
bool permission_check_spawn(Call *call, const World *world, const BodyProperties *properties,
                            const Pb(CollisionFilter) * filter);
// `bytes` is the total size that the connection's uploads would have.
bool permission_check_upload(Call *call, uint64_t bytes);
// Counts the mesh against the seat's quota if it passes.
bool permission_check_mesh(Call *call, const Mesh *mesh);

#endif
