// Decides the centre and the range of each player's view (interest management).
// docs/build-a-game/players.md has the rules.
#ifndef JOUNCE_SERVER_STATE_PLAYER_VIEW_H
#define JOUNCE_SERVER_STATE_PLAYER_VIEW_H

#include "server/state/server_state.h"

// Refuses a subscription whose centre the player may not choose.
bool player_view_check_center(ServerState *server, Call *call, const World *world,
                              const SubscriptionSettings *settings);
// Stores the range and the followed body that a subscription requests; 0 means no preference.
// Returns the range that is granted for now.
float player_view_subscribe(ServerState *server, Seat *seat, const World *world, float range,
                            uint64_t follow);

// Call right after a tick. Adds a PlayerVisibility to the tick's frame for each subscribed player.
void player_views_update(ServerState *server, Frame *frame);

// The part of the scene that a session may know. Only players are limited, so `view` is NULL for
// other roles.
typedef struct SceneAccess {
  SceneView *view;
  ViewSphere sphere;
  Fog fog;
  const LevelList *levels;
} SceneAccess;

// `access` is valid until the next request or tick.
bool player_view_get_scene_access(ServerState *server, Call *call, const World *world,
                                  SceneAccess *access);

#endif
