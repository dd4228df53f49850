// Which object and material each triangle of a mesh file belongs to.
#ifndef JOUNCE_SERVER_IMPORT_MESH_GROUPS_H
#define JOUNCE_SERVER_IMPORT_MESH_GROUPS_H

#include "common/base/array.h"

// A run of triangles. Runs follow each other with no gap.
typedef struct MeshGroup {
  uint32_t triangle_count;
  size_t object;
  char material[256]; // empty for none; a longer name is cut
} MeshGroup;

typedef ARRAY(MeshGroup) MeshGroups;

#endif
