#include "geometry/mesh_file.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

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

bool mesh_file_read(const char *path, double scale, Bytes *vertices, Bytes *triangles,
                    Status *status) {
  const struct aiScene *scene =
      aiImportFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate |
                             aiProcess_PreTransformVertices);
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
