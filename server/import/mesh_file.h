// Reads the triangles of a mesh file that an operator names: OBJ, STL, PLY, glTF or GLB.
#ifndef JOUNCE_SERVER_IMPORT_MESH_FILE_H
#define JOUNCE_SERVER_IMPORT_MESH_FILE_H

#include "common/base/memory.h"
#include "common/base/status.h"
#include "server/import/mesh_groups.h"

// Applies node transforms and `scale`, and cuts polygons into triangles. Appends three floats for
// each vertex, and three uint32 indices for each triangle. `groups` may be NULL. The
// caller frees all three after a failure too.
bool mesh_file_read(const char *path, double scale, Bytes *vertices, Bytes *triangles,
                    MeshGroups *groups, Status *status);

#endif
