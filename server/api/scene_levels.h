// The static levels of a scene, for clients to predict with.
#ifndef JOUNCE_API_SCENE_LEVELS_H
#define JOUNCE_API_SCENE_LEVELS_H

#include "api/player_view.h"

// Lists all that the access allows. What it writes lasts as long as the arena and the world.
void scene_levels_write(const World *world, const SceneAccess *access, Arena *arena,
                        Pb(Scene) * scene);

#endif
