#include "common/geometry/bvh.h"

#include <cglm/vec4.h>
#include <stdlib.h>

// Past MAX_SAH_DEPTH a node is only halved, so that no mesh can make the BVH much deeper.
enum { BINS = 16, MAX_SAH_DEPTH = BVH_MAX_DEPTH - 24 };

// An AABB with an unused fourth lane, so that cglm merges two of them in two SIMD instructions,
// where glm_aabb_merge goes lane by lane.
typedef struct BvhBounds {
  vec4 low;
  vec4 high;
} BvhBounds;

typedef struct BvhPrimitive {
  BvhBounds bounds;
  uint32_t index;
} BvhPrimitive;

typedef struct BvhBuilder {
  BvhPrimitive *primitives;
  uint32_t total;
  Bytes *nodes;
  CookProgress *progress;
} BvhBuilder;

// Maps primitives to bins by their centroids, which are kept doubled.
typedef struct BvhBinning {
  float start[3];
  float bins_per_unit[3];
  uint32_t bins;
} BvhBinning;

typedef struct BvhBin {
  BvhBounds bounds;
  uint32_t count;
} BvhBin;

typedef struct BvhSplit {
  float cost;
  int axis;
  uint32_t bin; // the first bin on the far side; 0 if there is no split
} BvhSplit;

static const BvhBounds empty_bounds = {{INFINITY, INFINITY, INFINITY},
                                       {-INFINITY, -INFINITY, -INFINITY}};

static inline void grow(BvhBounds *bounds, BvhBounds other) {
  glm_vec4_minv(bounds->low, other.low, bounds->low);
  glm_vec4_maxv(bounds->high, other.high, bounds->high);
}

static inline float bin_cost(const BvhBin *bin) {
  float x = bin->bounds.high[0] - bin->bounds.low[0];
  float y = bin->bounds.high[1] - bin->bounds.low[1];
  float z = bin->bounds.high[2] - bin->bounds.low[2];
  return (x * y + y * z + z * x) * (float)bin->count;
}

static inline uint32_t bin_of(const BvhBinning *binning, const BvhPrimitive *primitive, int axis) {
  float centroid = primitive->bounds.low[axis] + primitive->bounds.high[axis];
  return (uint32_t)((centroid - binning->start[axis]) * binning->bins_per_unit[axis]);
}

static BvhBinning make_binning(const BvhPrimitive *primitives, uint32_t count) {
  BvhBounds centroids = empty_bounds;
  for (uint32_t i = 0; i < count; i++) {
    BvhBounds centroid = primitives[i].bounds;
    glm_vec4_add(centroid.low, centroid.high, centroid.low);
    glm_vec4_copy(centroid.low, centroid.high);
    grow(&centroids, centroid);
  }
  BvhBinning binning = {.bins = count < BINS ? count : BINS};
  for (int axis = 0; axis < 3; axis++) {
    float span = centroids.high[axis] - centroids.low[axis];
    binning.start[axis] = centroids.low[axis];
    binning.bins_per_unit[axis] = 0.999f * (float)binning.bins / max_float(span, 1e-30f);
  }
  return binning;
}

static void try_axis(const BvhBin *bins, uint32_t count, int axis, BvhSplit *best) {
  float far_costs[BINS] = {0};
  BvhBin far = {empty_bounds, 0};
  for (uint32_t i = count; i-- > 1;) {
    grow(&far.bounds, bins[i].bounds);
    far.count += bins[i].count;
    far_costs[i] = far.count > 0 ? bin_cost(&far) : INFINITY;
  }
  // The first bin is never empty.
  BvhBin near = {empty_bounds, 0};
  for (uint32_t i = 1; i < count; i++) {
    grow(&near.bounds, bins[i - 1].bounds);
    near.count += bins[i - 1].count;
    float cost = bin_cost(&near) + far_costs[i];
    if (cost < best->cost) {
      *best = (BvhSplit){cost, axis, i};
    }
  }
}

static BvhSplit find_split(const BvhPrimitive *primitives, uint32_t count,
                           const BvhBinning *binning) {
  BvhBin bins[3][BINS];
  for (uint32_t i = 0; i < binning->bins; i++) {
    bins[0][i] = bins[1][i] = bins[2][i] = (BvhBin){empty_bounds, 0};
  }
  for (uint32_t i = 0; i < count; i++) {
    for (int axis = 0; axis < 3; axis++) {
      BvhBin *bin = &bins[axis][bin_of(binning, &primitives[i], axis)];
      grow(&bin->bounds, primitives[i].bounds);
      bin->count++;
    }
  }
  BvhSplit best = {.cost = INFINITY};
  for (int axis = 0; axis < 3; axis++) {
    try_axis(bins[axis], binning->bins, axis, &best);
  }
  return best;
}

// Returns how many primitives are on the near side.
static uint32_t partition(BvhPrimitive *primitives, uint32_t count) {
  BvhBinning binning = make_binning(primitives, count);
  BvhSplit split = find_split(primitives, count, &binning);
  if (split.bin == 0) {
    return count / 2;
  }
  uint32_t near = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (bin_of(&binning, &primitives[i], split.axis) < split.bin) {
      BvhPrimitive primitive = primitives[i];
      primitives[i] = primitives[near];
      primitives[near++] = primitive;
    }
  }
  return near;
}

static uint32_t node_count(const BvhBuilder *builder) {
  return (uint32_t)(builder->nodes->size / sizeof(LevelNode));
}

// NOLINTNEXTLINE(misc-no-recursion): BVH_MAX_DEPTH bounds it
static BvhBounds add_node(BvhBuilder *builder, uint32_t first, uint32_t count, uint32_t depth) {
  uint32_t index = node_count(builder);
  bytes_extend(builder->nodes, sizeof(LevelNode));
  BvhPrimitive *primitives = builder->primitives + first;
  BvhBounds bounds = empty_bounds;
  if (count <= NODE_MAX_TRIANGLES) {
    for (uint32_t i = 0; i < count; i++) {
      grow(&bounds, primitives[i].bounds);
    }
  } else if (cook_progress_report(builder->progress,
                                  (double)BVH_END_PERCENT * first / builder->total)) {
    uint32_t near = depth < MAX_SAH_DEPTH ? partition(primitives, count) : count / 2;
    bounds = add_node(builder, first, near, depth + 1);
    BvhBounds far = add_node(builder, first + near, count - near, depth + 1);
    grow(&bounds, far);
  }
  ((LevelNode *)builder->nodes->data)[index] =
      (LevelNode){v3(bounds.low[0], bounds.low[1], bounds.low[2]),
                  v3(bounds.high[0], bounds.high[1], bounds.high[2]), node_count(builder),
                  first << NODE_FIRST_SHIFT | (count <= NODE_MAX_TRIANGLES ? count : 0)};
  return bounds;
}

uint32_t *bvh_build(BvhItemBounds *bounds_of, const void *items, uint32_t count, Bytes *nodes,
                    CookProgress *progress) {
  BvhBuilder builder = {memory_zeroed(count, sizeof(BvhPrimitive)), count, nodes, progress};
  for (uint32_t i = 0; i < count; i++) {
    Vec3 low;
    Vec3 high;
    bounds_of(items, i, &low, &high);
    builder.primitives[i] = (BvhPrimitive){{{low.x, low.y, low.z}, {high.x, high.y, high.z}}, i};
  }
  add_node(&builder, 0, count, 0);
  uint32_t *order =
      cook_progress_report(progress, BVH_END_PERCENT) ? memory_zeroed(count, sizeof *order) : NULL;
  for (uint32_t i = 0; order != NULL && i < count; i++) {
    order[i] = builder.primitives[i].index;
  }
  free(builder.primitives);
  return order;
}
