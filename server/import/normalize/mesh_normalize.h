// Rewrites OBJ, STL and PLY files in the plainest form of their format. assimp skips, with no
// error, a line that is indented, a number that it does not know, and the missing end of a file.
#ifndef JOUNCE_SERVER_IMPORT_NORMALIZE_MESH_NORMALIZE_H
#define JOUNCE_SERVER_IMPORT_NORMALIZE_MESH_NORMALIZE_H

#include "common/base/memory.h"
#include "common/base/status.h"
#include "server/import/mesh_groups.h"

// Each fills `normalized`, which must be empty, and leaves it empty if the file has no faces. The
// caller frees it after a failure too. Unless `groups` is NULL, an OBJ file gets an object for each
// group, which is named by its number. The groups' triangles are left to be counted.
bool mesh_normalize_obj(const Bytes *file, Bytes *normalized, MeshGroups *groups, Status *status);
bool mesh_normalize_stl(const Bytes *file, Bytes *normalized, Status *status);
bool mesh_normalize_ply(const Bytes *file, Bytes *normalized, Status *status);

#endif
