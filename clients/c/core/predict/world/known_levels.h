// A world's static levels, and their meshes baked as the server bakes them.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_KNOWN_LEVELS_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_KNOWN_LEVELS_H

#include "clients/c/core/predict/surroundings.h"
#include "clients/c/core/predict/world/needed_asset.h"
#include "common/base/array.h"
#include "common/geometry/level.h"
#include "common/geometry/motion.h"

typedef struct KnownMesh {
  NeededAsset asset;
  NeededAsset materials; // with an empty id, and loaded, if it has none
  BakedLevel baked;
  uint32_t triangle_count;
  Bytes content; // of `materials`, until the mesh has come too
} KnownMesh;

typedef struct KnownLevel {
  uint32_t mesh; // an index into KnownLevels.meshes
  Motion motion;
  StaticLevel placed; // without the members that come from the baked mesh
} KnownLevel;

// A zeroed one has no levels.
typedef struct KnownLevels {
  KnownLevel *all;
  uint32_t count;
  KnownMesh *meshes;
  uint32_t mesh_count;
  ARRAY(StaticLevel) near;
} KnownLevels;

void known_levels_deinit(KnownLevels *levels);

// Keeps the baked meshes that are still in use.
bool known_levels_take_scene(KnownLevels *levels, const Pb(Scene) * scene, Status *status);
bool known_levels_take_asset(KnownLevels *levels, const char *id, ContentReader content,
                             Status *status);

// Lists in `near` the levels within `radius` of a position that collide with a body of this filter.
// Taking a scene or an asset invalidates the list.
void known_levels_gather(KnownLevels *levels, Point position, double radius, uint32_t filter_bits);

// NULL gives the default filter.
uint32_t filter_bits_of(const Pb(CollisionFilter) * filter);

#endif
