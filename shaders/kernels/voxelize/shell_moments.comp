#version 460
// Reads triangles. Adds the moments of their surface, as a share of the whole area, to the totals.
// It is for meshes that enclose nothing. An invocation handles SHELL_TRIANGLES_PER_INVOCATION
// triangles.
#include "shaders/kernels/voxelize/voxel_grid.glsl"

#include "shaders/kernels/voxelize/moments.glsl"

void main() {
  uint first = gl_GlobalInvocationID.x * SHELL_TRIANGLES_PER_INVOCATION;
  for (uint i = first; i < min(first + SHELL_TRIANGLES_PER_INVOCATION, parameters.count); i++) {
    vec3 a = triangles[i].corners[0];
    float area = 0.5 * length(cross(triangles[i].corners[1] - a, triangles[i].corners[2] - a));
    // The middles of its edges give a triangle's moments exactly.
    KEEP_LOOP for (int edge = 0; edge < 3; edge++) {
      vec3 middle = 0.5 * (triangles[i].corners[edge] + triangles[i].corners[(edge + 1) % 3]);
      moments_add_point(in_unit_cube(middle), area / (3 * parameters.grid.area));
    }
  }
  moments_submit();
}
