// Where a player looks, and how far. docs/access.md has the rules.
#ifndef JOUNCE_API_PLAYER_VIEW_H
#define JOUNCE_API_PLAYER_VIEW_H

#include "api/host.h"

// Refuses a subscription's centre that the player may not choose.
bool player_view_permit(Host *host, Call *call, const World *world, const StreamSettings *settings);
// Notes what a subscription asks for, with 0 for no wish. Returns the range that it gets for now.
float player_view_subscribe(Host *host, Seat *seat, const World *world, float range,
                            uint64_t follow);

// Right after a tick: gives its frame the vantage of each player who watches.
void player_views_aim(Host *host, Frame *frame);

// What a session may know of the scene. The view is NULL for all but players, who alone have
// limits.
typedef struct SceneAccess {
  SceneView *view;
  Ball ball;
  Fog fog;
  const LevelList *levels;
} SceneAccess;

// It lasts until the next request or tick.
bool player_view_scene(Host *host, Call *call, const World *world, SceneAccess *access);

#endif
