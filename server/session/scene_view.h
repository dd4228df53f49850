// The part of a world's scene that a player may know: the fields, static levels and edited tiles
// near its view. Each player has its own scene version, which also changes when something enters or
// leaves that part.
#ifndef JOUNCE_SERVER_SESSION_SCENE_VIEW_H
#define JOUNCE_SERVER_SESSION_SCENE_VIEW_H

#include "server/replication/fog.h"
#include "server/sim/field.h"

// How many earlier replies' versions a player can pass as `since`. An older version gets the whole
// scene.
#define SCENE_VIEW_HISTORY 8

// A negative radius contains nothing, and an infinite radius contains everything.
typedef struct ViewSphere {
  Point center;
  double radius;
} ViewSphere;

// What a client knows if it has a given version of the scene.
typedef struct KnownScene {
  uint32_t version;
  uint32_t world_version;
  uint64_t level_digest;
  ViewSphere sphere;
} KnownScene;

// A zeroed view is a new one.
typedef struct SceneView {
  uint32_t version_offset; // the player's scene version minus the world's
  ViewSphere sphere;
  uint64_t digest;       // a hash of what the sphere contained at the last update
  uint64_t level_digest; // the same for the levels alone
  uint64_t roster_version;
  uint64_t fields_checked_tick; // when the view last checked for moving fields
  KnownScene history[SCENE_VIEW_HISTORY];
} SceneView;

typedef struct PlacedLevel {
  uint64_t id;
  BodyState body;
  BodyProperties properties;
} PlacedLevel;

// A world's static levels, as last read back from the device. A zeroed list is a new one.
typedef struct LevelList {
  uint32_t world;
  uint32_t version;
  Bytes levels;
} LevelList;

// Reads the levels back again if any has changed. Fails only if the device is lost.
bool level_list_update(LevelList *list, Sim *sim, const World *world, Status *status);

bool view_sphere_has_tile(ViewSphere sphere, const World *world, uint32_t tile);
bool view_sphere_has_field(ViewSphere sphere, const World *world, const FieldEntry *entry);
bool view_sphere_has_level(ViewSphere sphere, const PlacedLevel *level);

// Returns the sphere for a view with that centre and range, with a margin for the view to move
// between two updates.
ViewSphere scene_view_make_sphere(Point center, float range);
bool scene_view_is_stale(SceneView *view, const World *world, ViewSphere sphere,
                         uint64_t roster_version);
// Moves the view to `sphere`, and advances its version if the sphere's contents have changed.
void scene_view_update(SceneView *view, const World *world, const LevelList *levels,
                       ViewSphere sphere, const Fog *fog, uint64_t roster_version);

// Records that a reply describes the current scene. Returns what a client with version `since`
// knows. The result has version 0 if `since` is too old.
KnownScene scene_view_record_reply(SceneView *view, const World *world, uint32_t since);
// Makes the player ask for its whole scene again.
void scene_view_invalidate(SceneView *view);

#endif
