#include "server/cooking/sdf_grid.h"

Vec3 sdf_grid_center(SdfGrid grid) {
  return v3_scale(v3((float)grid.size.x - 1, (float)grid.size.y - 1, (float)grid.size.z - 1), 0.5f);
}

float sdf_grid_sample(SdfGrid grid, Vec3 point) {
  const int32_t sides[] = {grid.size.x, grid.size.y, grid.size.z};
  int32_t voxel[3];
  float part[3];
  for (int axis = 0; axis < 3; axis++) {
    float at = clamp_float(point.raw[axis], 0, (float)(sides[axis] - 1));
    voxel[axis] = min_int((int32_t)at, sides[axis] - 2);
    part[axis] = at - (float)voxel[axis];
  }
  const float *first =
      grid.distances + ((size_t)voxel[2] * sides[1] + voxel[1]) * sides[0] + voxel[0];
  float rows[4];
  for (size_t row = 0; row < 4; row++) {
    const float *at = first + (row / 2 * sides[1] + row % 2) * sides[0];
    rows[row] = glm_lerp(at[0], at[1], part[0]);
  }
  return glm_lerp(glm_lerp(rows[0], rows[1], part[1]), glm_lerp(rows[2], rows[3], part[1]),
                  part[2]);
}

Vec3 sdf_grid_gradient(SdfGrid grid, Vec3 point) {
  const float reach = 0.75f;
  Vec3 last = v3_scale(sdf_grid_center(grid), 2);
  point = v3_min(v3_max(point, v3_all(reach)), v3_sub(last, v3_all(reach)));
  Vec3 slope;
  for (int axis = 0; axis < 3; axis++) {
    Vec3 step = v3_all(0);
    step.raw[axis] = reach;
    slope.raw[axis] =
        (sdf_grid_sample(grid, v3_add(point, step)) - sdf_grid_sample(grid, v3_sub(point, step))) /
        (2 * reach);
  }
  return slope;
}
