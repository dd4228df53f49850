// The triangles of one glTF primitive, as its morph targets and its skin pose it at rest.
#ifndef JOUNCE_SERVER_IMPORT_GLTF_PRIMITIVE_H
#define JOUNCE_SERVER_IMPORT_GLTF_PRIMITIVE_H

#include "common/base/array.h"
#include "server/import/gltf/accessor.h"
#include "server/import/gltf/transform.h"

typedef struct GltfPose {
  const json_t *morph_weights; // may be NULL
  const GltfTransform *joints; // from the mesh's space to the scene's
  size_t joint_count;          // 0 with no skin
} GltfPose;

typedef struct GltfPrimitive {
  GltfArray positions;
  ARRAY(uint32_t) indices; // three for each triangle; none for points and lines
  bool is_skinned;         // its positions are then in the scene's space already
} GltfPrimitive;

// Call gltf_primitive_deinit after a failure too.
bool gltf_primitive_init(GltfPrimitive *primitive, GltfDocument *document, const json_t *json,
                         const GltfPose *pose, Status *status);
void gltf_primitive_deinit(GltfPrimitive *primitive);

#endif
