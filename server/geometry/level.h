// Bakes a mesh into the words of shaders/level/layout.h. docs/levels.md has the method.
#ifndef JOUNCE_GEOMETRY_LEVEL_H
#define JOUNCE_GEOMETRY_LEVEL_H

#include "geometry/mesh.h"
#include "geometry/watch.h"
#include "shaders/level/layout.h"

typedef struct BakedLevel {
  Bytes words; // the caller frees them
  uint32_t node_count;
  uint32_t triangle_count;
  Point center; // a round number near the middle of its bounds
} BakedLevel;

// `offset` is added to every vertex. Equal meshes give equal words.
bool level_bake(const Mesh *mesh, Point offset, Watch *watch, BakedLevel *level, Status *status);

// The BVH. The first node is the root.
static inline LevelNode *level_nodes(const BakedLevel *level) {
  return (LevelNode *)level->words.data;
}

static inline LevelTriangle *level_triangles(const BakedLevel *level) {
  return (LevelTriangle *)(level_nodes(level) + level->node_count);
}

#endif
