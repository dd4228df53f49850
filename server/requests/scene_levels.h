// The static levels of a scene, for clients to predict with.
#ifndef JOUNCE_SERVER_REQUESTS_SCENE_LEVELS_H
#define JOUNCE_SERVER_REQUESTS_SCENE_LEVELS_H

#include "server/state/player_view.h"

// Lists all the levels that `access` allows. The messages are valid as long as both the arena and
// the world are.
void scene_levels_write(const World *world, const SceneAccess *access, Arena *arena,
                        Pb(Scene) * scene);

#endif
