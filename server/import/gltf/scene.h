// Flattens the default scene of a glTF or GLB file into triangles.
//
// assimp is not used for this. It reads quantized positions as floats, ignores instancing, leaves a
// mirrored mesh inside out, and takes a transform within 0.01 of the identity for none.
#ifndef JOUNCE_SERVER_IMPORT_GLTF_SCENE_H
#define JOUNCE_SERVER_IMPORT_GLTF_SCENE_H

#include "common/base/memory.h"
#include "common/base/status.h"
#include "server/import/mesh_groups.h"

// As mesh_file_read. `file` is the content of `path`. External buffers are resolved from that
// path's folder.
bool gltf_scene_read(const char *path, const Bytes *file, double scale, Bytes *vertices,
                     Bytes *triangles, MeshGroups *groups, Status *status);

#endif
