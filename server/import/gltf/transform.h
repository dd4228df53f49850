// Affine transforms in double precision, which cglm does not have.
#ifndef JOUNCE_SERVER_IMPORT_GLTF_TRANSFORM_H
#define JOUNCE_SERVER_IMPORT_GLTF_TRANSFORM_H

#include <stdbool.h>

// Laid out as a glTF matrix: three axes, then the translation.
typedef struct GltfTransform {
  double columns[4][4];
} GltfTransform;

GltfTransform gltf_transform_identity(void);

// The rotation is a quaternion (x, y, z, w), whose length may be off by its quantization.
GltfTransform gltf_transform_compose(const double translation[3], const double rotation[4],
                                     const double scale[3]);

// The transform that applies `inner` first.
GltfTransform gltf_transform_multiply(const GltfTransform *outer, const GltfTransform *inner);

void gltf_transform_point(const GltfTransform *transform, const double point[3], double moved[3]);

// Whether the determinant is negative, so that the transform reverses the winding of triangles.
bool gltf_transform_mirrors(const GltfTransform *transform);

#endif
