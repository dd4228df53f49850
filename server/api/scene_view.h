// The part of a world's scene that a player may know: the fields, static levels and edited tiles
// near its view. A player has a version of the scene of its own, which also changes when that part
// does.
#ifndef JOUNCE_API_SCENE_VIEW_H
#define JOUNCE_API_SCENE_VIEW_H

#include "sim/field.h"
#include "stream/fog.h"

// The replies whose versions a player can give as `since`, before it gets all again.
#define SCENE_VIEW_HISTORY 8

// A negative radius holds nothing, and an infinite one all.
typedef struct Ball {
  Point center;
  double radius;
} Ball;

// What a client that has a version of the scene knows.
typedef struct KnownScene {
  uint32_t version;
  uint32_t world_version;
  uint64_t level_digest;
  Ball ball;
} KnownScene;

// Zeros are a new one.
typedef struct SceneView {
  uint32_t offset; // from the world's version to the player's
  Ball ball;
  uint64_t digest;       // of what was in it at the last review,
  uint64_t level_digest; // and of the levels among that
  uint64_t reviewed_roster;
  uint64_t checked_tick; // at which it last looked for moving fields
  KnownScene told[SCENE_VIEW_HISTORY];
} SceneView;

typedef struct PlacedLevel {
  uint64_t id;
  Body body;
  Solid solid;
} PlacedLevel;

// A world's static levels, as the device last gave them. Zeros are a new one.
typedef struct LevelList {
  uint32_t world;
  uint32_t version;
  Bytes levels;
} LevelList;

// Reads them again if any has changed. It fails only if the device is lost.
bool level_list_update(LevelList *list, Sim *sim, const World *world, Status *status);

bool ball_has_tile(Ball ball, const World *world, uint32_t tile);
bool ball_has_field(Ball ball, const World *world, const FieldEntry *entry);
bool ball_has_level(Ball ball, const PlacedLevel *level);

// The ball for a view of that centre and range, with room for it to move between two reviews.
Ball scene_view_ball(Point center, float range);
bool scene_view_is_stale(SceneView *view, const World *world, Ball ball, uint64_t roster_version);
// Moves on to `ball`, and to a new version if other things are in it.
void scene_view_review(SceneView *view, const World *world, const LevelList *levels, Ball ball,
                       const Fog *fog, uint64_t roster_version);

// Notes that a reply tells the scene as it is. Returns what a client knows that has the version
// `since`, which is of version 0 if that is too old.
KnownScene scene_view_tell(SceneView *view, const World *world, uint32_t since);
// Has the player ask for all of its scene again.
void scene_view_forget(SceneView *view);

#endif
