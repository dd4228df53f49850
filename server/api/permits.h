// What a player may do within the requests that its role may make. For logic each check passes.
// A refusal is left in the call.
#ifndef JOUNCE_API_PERMITS_H
#define JOUNCE_API_PERMITS_H

#include "api/session.h"

#define FORBID(field, ...) status_fail(&call->status, STATUS_FORBIDDEN, field, __VA_ARGS__)

// Refuses a request that names a world other than the token's.
bool permit_world(Call *call);
// The same refusal, for a request that names its world in another way.
bool permit_only_own(Call *call, bool is_own);
static inline bool session_sees(const Session *session, uint32_t world) {
  return session->grant.world == 0 || session->grant.world == world;
}

// Refuses a body that does not exist, or is not the player's. A player is not told which, unless it
// has held the body.
bool permit_body(Call *call, const World *world, uint64_t body);
// For one that has passed that.
bool permit_removal(Call *call, uint64_t body);

// `filter` is the request's.
bool permit_spawn(Call *call, const World *world, const Solid *solid,
                  const Pb(CollisionFilter) * filter);
// `bytes` are all that the connection would have uploaded.
bool permit_upload(Call *call, uint64_t bytes);
// Counts the mesh, if it passes.
bool permit_mesh(Call *call, const Mesh *mesh);

#endif
