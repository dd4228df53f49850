#include "geometry/mesh_file.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <string.h>

#include "base/file.h"

static const size_t max_file_bytes = 1U << 30U;

static void append_mesh(const struct aiMesh *mesh, double scale, Bytes *vertices,
                        Bytes *triangles) {
  uint32_t first = (uint32_t)(vertices->size / (3 * sizeof(float)));
  for (unsigned i = 0; i < mesh->mNumVertices; i++) {
    struct aiVector3D given = mesh->mVertices[i];
    const float vertex[] = {(float)(given.x * scale), (float)(given.y * scale),
                            (float)(given.z * scale)};
    bytes_append(vertices, vertex, sizeof vertex);
  }
  for (unsigned i = 0; i < mesh->mNumFaces; i++) {
    const unsigned *corners = mesh->mFaces[i].mIndices;
    // The others are points and lines.
    if (mesh->mFaces[i].mNumIndices == 3) {
      const uint32_t triangle[] = {first + corners[0], first + corners[1], first + corners[2]};
      bytes_append(triangles, triangle, sizeof triangle);
    }
  }
}

// assimp would take a byte-order mark for part of an OBJ's first line, and lose that vertex.
static const struct aiScene *import(const char *path, const Bytes *file) {
  const unsigned steps =
      aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices;
  const char *suffix = strrchr(path, '.');
  return file->size > 3 && memcmp(file->data, "\xef\xbb\xbf", 3) == 0 && suffix != NULL &&
                 strcasecmp(suffix, ".gltf") != 0
             ? aiImportFileFromMemory((const char *)file->data + 3, (unsigned)file->size - 3, steps,
                                      suffix + 1)
             : aiImportFile(path, steps);
}

bool mesh_file_read(const char *path, double scale, Bytes *vertices, Bytes *triangles,
                    Status *status) {
  Bytes file = {0};
  if (!file_read(path, max_file_bytes, &file, status)) {
    return false;
  }
  const struct aiScene *scene = import(path, &file);
  bytes_free(&file);
  if (scene == NULL) {
    return status_fail(status, STATUS_INVALID, "", "%s: cannot read it as a mesh: %s", path,
                       aiGetErrorString());
  }
  for (unsigned i = 0; i < scene->mNumMeshes; i++) {
    append_mesh(scene->mMeshes[i], scale, vertices, triangles);
  }
  aiReleaseImport(scene);
  return triangles->size > 0 ||
         status_fail(status, STATUS_INVALID, "", "%s: it has no faces", path);
}
