// Bakes a mesh into the words of shaders/physics/records/level_layout.h.
// docs/internals/algorithms.md has the method.
#ifndef JOUNCE_COMMON_GEOMETRY_LEVEL_H
#define JOUNCE_COMMON_GEOMETRY_LEVEL_H

#include "common/geometry/cook_progress.h"
#include "common/geometry/mesh.h"
#include "shaders/physics/records/convex_layout.h"
#include "shaders/physics/records/level_layout.h"

typedef struct BakedLevel {
  Bytes words;
  uint32_t node_count;
  uint32_t triangle_count;
  uint32_t *sources; // for each triangle, the one of the mesh that it comes from
  uint32_t source_count;
  uint32_t material_word; // where its materials start, or 0
  Point center;           // a round number near the middle of its bounds
} BakedLevel;

// `offset` is added to every vertex. Equal meshes give equal words.
bool level_bake(const Mesh *mesh, Point offset, CookProgress *watch, BakedLevel *level,
                Status *status);

// `table` has LEVEL_MATERIALS entries, and `materials` one for each triangle of the mesh.
void baked_level_add_materials(BakedLevel *level, const Material *table, const uint8_t *materials);
void baked_level_free(BakedLevel *level);

// The BVH. The first node is the root.
static inline LevelNode *level_nodes(const BakedLevel *level) {
  return (LevelNode *)level->words.data;
}

static inline LevelTriangle *level_triangles(const BakedLevel *level) {
  return (LevelTriangle *)(level_nodes(level) + level->node_count);
}

#endif
