#include "server/import/mesh_file.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stdlib.h>
#include <string.h>

#include "platform/file.h"
#include "server/import/gltf/scene.h"
#include "server/import/normalize/mesh_normalize.h"

static const size_t max_file_bytes = 1U << 30U;

static void append_mesh(const struct aiMesh *mesh, double scale, Bytes *vertices,
                        Bytes *triangles) {
  uint32_t first = (uint32_t)(vertices->size / (3 * sizeof(float)));
  for (unsigned i = 0; i < mesh->mNumVertices; i++) {
    struct aiVector3D position = mesh->mVertices[i];
    const float vertex[] = {(float)(position.x * scale), (float)(position.y * scale),
                            (float)(position.z * scale)};
    bytes_append(vertices, vertex, sizeof vertex);
  }
  for (unsigned i = 0; i < mesh->mNumFaces; i++) {
    const unsigned *corners = mesh->mFaces[i].mIndices;
    // Faces with fewer indices are points and lines.
    if (mesh->mFaces[i].mNumIndices == 3) {
      const uint32_t triangle[] = {first + corners[0], first + corners[1], first + corners[2]};
      bytes_append(triangles, triangle, sizeof triangle);
    }
  }
}

static bool has_polygon(const struct aiScene *scene) {
  for (unsigned i = 0; i < scene->mNumMeshes; i++) {
    for (unsigned face = 0; face < scene->mMeshes[i]->mNumFaces; face++) {
      if (scene->mMeshes[i]->mFaces[face].mNumIndices > 3) {
        return true;
      }
    }
  }
  return false;
}

// These formats have no transforms, so the scene's meshes are all there is.
static bool import_with_assimp(const Bytes *normalized, const char *suffix, double scale,
                               Bytes *vertices, Bytes *triangles, MeshGroups *groups,
                               Status *status) {
  if (normalized->size > UINT32_MAX) {
    return status_fail(status, STATUS_TOO_LARGE, "", "it has too many vertices or faces");
  }
  const struct aiScene *scene =
      aiImportFileFromMemory((const char *)normalized->data, (unsigned)normalized->size,
                             aiProcess_ValidateDataStructure, suffix);
  // assimp's triangulation asserts that there is a polygon, and a file may have only a face with no
  // corners.
  if (scene != NULL && has_polygon(scene)) {
    scene = aiApplyPostProcessing(scene, aiProcess_Triangulate);
  }
  if (scene == NULL) {
    return status_fail(status, STATUS_INVALID, "", "%s", aiGetErrorString());
  }
  for (unsigned i = 0; i < scene->mNumMeshes; i++) {
    size_t before = triangles->size;
    append_mesh(scene->mMeshes[i], scale, vertices, triangles);
    if (groups != NULL) {
      // A normalized OBJ file names its objects by their groups' numbers.
      size_t group = groups->count > 1 ? strtoul(scene->mMeshes[i]->mName.data, NULL, 10) : 0;
      groups->items[group].triangle_count +=
          (uint32_t)((triangles->size - before) / sizeof(uint32_t[3]));
    }
  }
  aiReleaseImport(scene);
  return true;
}

static bool normalize(const char *suffix, const Bytes *file, Bytes *normalized, MeshGroups *groups,
                      Status *status) {
  if (strcasecmp(suffix, "obj") == 0) {
    return mesh_normalize_obj(file, normalized, groups, status);
  }
  if (groups != NULL) {
    array_push(groups, (MeshGroup){0});
  }
  if (strcasecmp(suffix, "stl") == 0) {
    return mesh_normalize_stl(file, normalized, status);
  }
  return strcasecmp(suffix, "ply") == 0
             ? mesh_normalize_ply(file, normalized, status)
             : status_fail(status, STATUS_INVALID, "",
                           "its name must end in .obj, .stl, .ply, .gltf or .glb");
}

static bool read_content(const char *path, const Bytes *file, double scale, Bytes *vertices,
                         Bytes *triangles, MeshGroups *groups, Status *status) {
  const char *dot = strrchr(path, '.');
  const char *suffix = dot != NULL ? dot + 1 : "";
  if (strcasecmp(suffix, "gltf") == 0 || strcasecmp(suffix, "glb") == 0) {
    return gltf_scene_read(path, file, scale, vertices, triangles, groups, status);
  }
  Bytes normalized = {0};
  bool ok = normalize(suffix, file, &normalized, groups, status) &&
            (normalized.size == 0 ||
             import_with_assimp(&normalized, suffix, scale, vertices, triangles, groups, status));
  bytes_free(&normalized);
  return ok;
}

bool mesh_file_read(const char *path, double scale, Bytes *vertices, Bytes *triangles,
                    MeshGroups *groups, Status *status) {
  Bytes file = {0};
  if (!file_read(path, max_file_bytes, &file, status)) {
    return false;
  }
  bool ok = read_content(path, &file, scale, vertices, triangles, groups, status);
  bytes_free(&file);
  if (!ok) {
    return status_fail(status, status->code, "", "%s: cannot read it as a mesh: %s", path,
                       status->message);
  }
  return triangles->size > 0 ||
         status_fail(status, STATUS_INVALID, "", "%s: it has no faces", path);
}
