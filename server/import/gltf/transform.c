#include "server/import/gltf/transform.h"

GltfTransform gltf_transform_identity(void) {
  return (GltfTransform){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
}

GltfTransform gltf_transform_compose(const double translation[3], const double rotation[4],
                                     const double scale[3]) {
  const double *q = rotation;
  double square = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
  double twice = square > 0 ? 2 / square : 0;
  GltfTransform result = gltf_transform_identity();
  for (int i = 0; i < 3; i++) {
    int j = (i + 1) % 3;
    int k = (i + 2) % 3;
    result.columns[i][i] = scale[i] * (1 - twice * (q[j] * q[j] + q[k] * q[k]));
    result.columns[i][j] = scale[i] * twice * (q[i] * q[j] + q[k] * q[3]);
    result.columns[i][k] = scale[i] * twice * (q[i] * q[k] - q[j] * q[3]);
    result.columns[3][i] = translation[i];
  }
  return result;
}

GltfTransform gltf_transform_multiply(const GltfTransform *outer, const GltfTransform *inner) {
  GltfTransform product = {0};
  for (int column = 0; column < 4; column++) {
    for (int row = 0; row < 4; row++) {
      for (int i = 0; i < 4; i++) {
        product.columns[column][row] += outer->columns[i][row] * inner->columns[column][i];
      }
    }
  }
  return product;
}

void gltf_transform_point(const GltfTransform *transform, const double point[3], double moved[3]) {
  const double(*c)[4] = transform->columns;
  for (int row = 0; row < 3; row++) {
    moved[row] = c[0][row] * point[0] + c[1][row] * point[1] + c[2][row] * point[2] + c[3][row];
  }
}

bool gltf_transform_mirrors(const GltfTransform *transform) {
  const double(*c)[4] = transform->columns;
  double determinant = 0;
  for (int i = 0; i < 3; i++) {
    int j = (i + 1) % 3;
    int k = (i + 2) % 3;
    determinant += c[0][i] * (c[1][j] * c[2][k] - c[1][k] * c[2][j]);
  }
  return determinant < 0;
}
