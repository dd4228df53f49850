#include "server/cooking/skeleton.h"

#include <stdlib.h>

#include "common/base/memory.h"

_Static_assert(sizeof(Bone) == BONE_WORDS * sizeof(uint32_t), "bones are packed");

// In voxels. The grid pads thin parts, so a point that is deeper than its particle by less than
// this may lie outside the true surface.
static const float min_depth = 0.3f;
static const float min_stride = 0.125f;

// Descends the SDF until the opposite surface is as near. In a thin part the particle does not
// move.
static Vec3 find_medial_point(SdfGrid grid, Vec3 particle) {
  float surface = sdf_grid_sample(grid, particle);
  Vec3 point = particle;
  float depth = 0;
  for (;;) {
    Vec3 gradient = sdf_grid_gradient(grid, point);
    float stride = max_float(0.125f * depth, min_stride);
    Vec3 next = v3_add_scaled(point, v3_unit(gradient), -stride);
    float next_depth = surface - sdf_grid_sample(grid, next);
    if (v3_length(gradient) < MEDIAL_GRADIENT || !(next_depth > depth + MEDIAL_GRADIENT * stride)) {
      return depth < min_depth ? particle : point;
    }
    point = next;
    depth = next_depth;
  }
}

static bool stays_inside(SdfGrid grid, Vec3 from, Vec3 to) {
  int steps = (int)(2 * v3_length(v3_sub(to, from))) + 2;
  for (int i = 1; i < steps; i++) {
    if (sdf_grid_sample(grid, v3_mix(from, to, (float)i / (float)steps)) > 0) {
      return false;
    }
  }
  return true;
}

// Prim's method: the node that is nearest to the tree joins it next.
static void choose_parents(Bone *bones, uint32_t count) {
  const float joined = -1;
  float *squares = memory_resize(NULL, count, sizeof *squares);
  for (uint32_t i = 0; i < count; i++) {
    squares[i] = INFINITY;
  }
  for (uint32_t next = 0; next < count;) {
    Vec3 node = bones[next].node;
    squares[next] = joined;
    next = count;
    for (uint32_t i = 0; i < count; i++) {
      Vec3 apart = v3_sub(bones[i].node, node);
      if (v3_dot(apart, apart) < squares[i]) {
        squares[i] = v3_dot(apart, apart);
        bones[i].parent = node;
      }
      next = squares[i] != joined && (next == count || squares[i] < squares[next]) ? i : next;
    }
  }
  free(squares);
}

void skeleton_write(SdfGrid grid, const Vec3 *particles, uint32_t count, Bone *bones) {
  for (uint32_t i = 0; i < count; i++) {
    bones[i].node = bones[i].parent = find_medial_point(grid, particles[i]);
  }
  choose_parents(bones, count);
  Vec3 middle = sdf_grid_center(grid);
  for (Bone *bone = bones; bone < bones + count; bone++) {
    Vec3 parent = stays_inside(grid, bone->node, bone->parent) ? bone->parent : bone->node;
    *bone = (Bone){v3_sub(bone->node, middle), v3_sub(parent, middle)};
  }
}
