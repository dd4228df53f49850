// Drives the voxelizer over one mesh. docs/meshes.md has the method.
#include "sim/shape.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/clusters.h"
#include "geometry/level.h"
#include "geometry/particles.h"
#include "geometry/skeleton.h"

// Lines and voxels that the kernels visit: in one submission, and for one mesh. A million ordinary
// triangles take under a fiftieth of the second.
static const double slice_visits = 1e7;
static const double max_visits = 2e10;
// In voxels. A flat mesh still needs bounds to divide by.
static const float least_span = 1e-4f;
// A mean thickness in voxels, below which a mesh encloses nothing. In an open one, so little is
// only what the vote found in its creases.
static const double least_closed_thickness = 1e-4;
static const double least_open_thickness = 0.25;

typedef struct Making {
  Voxelizer *voxelizer;
  Recipe *recipe;
  Watch *watch;
  Shape *shape;
  VoxelGrid grid;
  Vec3 mesh_low;
  float scale;              // voxels in one of the mesh's units
  float lines_per_voxel[3]; // of the weighing lines; 0 along them
} Making;

static Point point_add(Point a, Vec3 b, double scale) {
  return (Point){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

Point shape_point(const Shape *shape, Vec3 in_voxels) {
  return point_add(shape->grid_origin, in_voxels, shape->voxel_size);
}

static void lay_out_grid(Making *making, const MeshSurvey *survey) {
  uint32_t resolution = making->recipe->resolution;
  Vec3 extent = v3_sub(survey->high, survey->low);
  making->scale = (float)resolution / v3_largest(extent);
  making->mesh_low = survey->low;
  VoxelGrid *grid = &making->grid;
  grid->span = v3_max(v3_scale(extent, making->scale), v3_all(least_span));
  int32_t sides[3];
  for (uint32_t axis = 0; axis < 3; axis++) {
    sides[axis] =
        min_int((int32_t)ceilf(grid->span.raw[axis]), (int32_t)resolution) + 2 * VOXEL_PADDING;
    grid->low.raw[axis] = ((float)(sides[axis] - 1) - grid->span.raw[axis]) / 2;
    making->lines_per_voxel[axis] = MASS_LINES_ACROSS / grid->span.raw[axis];
    // The weighing lines meet the most surface, so that thin parts are measured along them.
    if (survey->shadows[axis] > survey->shadows[grid->mass_axis]) {
      grid->mass_axis = axis;
    }
  }
  making->lines_per_voxel[grid->mass_axis] = 0;
  grid->size = (Int3){sides[0], sides[1], sides[2]};
  grid->area = (float)(survey->area * making->scale * making->scale);
  grid->block_side = ((int32_t)resolution + 2 * VOXEL_PADDING + BLOCKS_ACROSS - 1) / BLOCKS_ACROSS;

  Shape *shape = making->shape;
  shape->voxel_size = 1.0 / making->scale;
  shape->grid_size = grid->size;
  shape->low = point_add(making->recipe->offset, survey->low, 1);
  shape->high = point_add(making->recipe->offset, survey->high, 1);
  shape->grid_origin = point_add(shape->low, grid->low, -shape->voxel_size);
}

// Puts a triangle on the grid, and returns about how many visits it will take.
static double place_triangle(const Making *making, uint32_t number, Triangle *triangle) {
  const Mesh *mesh = &making->recipe->mesh;
  const VoxelGrid *grid = &making->grid;
  const uint32_t *indices = mesh->triangles[number];
  float mass_lines = 1;
  float band[3];
  // An axis at a time, in scalars: this is most of the host's work on a mesh.
  for (int axis = 0; axis < 3; axis++) {
    float at[3];
    for (int i = 0; i < 3; i++) {
      float inside =
          (mesh->vertices[indices[i]].raw[axis] - making->mesh_low.raw[axis]) * making->scale;
      // The bounds leave out triangles that have no area.
      at[i] = clamp_float(inside, 0, grid->span.raw[axis]);
      triangle->corners[i].raw[axis] = grid->low.raw[axis] + at[i];
    }
    float size =
        max_float(at[0], max_float(at[1], at[2])) - min_float(at[0], min_float(at[1], at[2]));
    mass_lines *= size * making->lines_per_voxel[axis] + 1;
    band[axis] = size + 4;
  }
  return mass_lines + 4 * (band[0] * band[1] + band[1] * band[2] + band[2] * band[0]);
}

static bool check_wanted(const Making *making, Status *status) {
  return !atomic_load(&making->watch->cancelled) ||
         status_fail(status, STATUS_CANCELLED, "", "the voxelization was cancelled");
}

static bool check_effort(const Making *making, Status *status) {
  uint32_t count = making->recipe->mesh.triangle_count;
  // No triangle takes more than this, so most meshes need no counting.
  double most = MASS_LINES_ACROSS * MASS_LINES_ACROSS + 12.0 * VOXEL_MAX_SIDE * VOXEL_MAX_SIDE;
  double visits = 0;
  for (uint32_t i = 0; count * most > max_visits && i < count; i++) {
    Triangle unused;
    visits += place_triangle(making, i, &unused);
  }
  return visits <= max_visits ||
         status_fail(status, STATUS_TOO_LARGE, "triangles",
                     "too many are large: they cover %.2g lines and voxels, over the limit of %.2g",
                     visits, max_visits);
}

// Feeds every triangle to the voxelizer, while the progress rises to `percent`.
static bool sweep(const Making *making, Sweep kind, uint32_t percent, Status *status) {
  Triangle *slice = voxelizer_tables(making->voxelizer)->triangles;
  uint32_t total = making->recipe->mesh.triangle_count;
  uint32_t start_percent = atomic_load(&making->watch->percent);
  bool ok = voxelizer_begin(making->voxelizer, &making->grid, kind, status);
  for (uint32_t done = 0; ok && done < total;) {
    uint32_t count = 0;
    for (double visits = 0; done < total && count < VOXELIZER_SLICE && visits < slice_visits;) {
      visits += place_triangle(making, done++, &slice[count++]);
    }
    ok = voxelizer_add(making->voxelizer, count, status) && check_wanted(making, status);
    atomic_store(&making->watch->percent, start_percent + (percent - start_percent) * done / total);
  }
  return ok && (kind == SWEEP_SHELL || voxelizer_sort(making->voxelizer, status));
}

// From moments over the unit cube to mass properties. `volume` is what a zeroth moment of 1 means.
static void read_moments(const Making *making, double volume) {
  const uint64_t *sums = voxelizer_tables(making->voxelizer)->totals->moments;
  Shape *shape = making->shape;
  double means[MOMENT_COUNT];
  for (int i = 0; i < MOMENT_COUNT; i++) {
    means[i] = (double)(int64_t)sums[i] / fmax((double)sums[0], 1);
  }
  shape->volume = volume * (double)sums[0] / MOMENT_ONE;
  Vec3 span = making->grid.span;
  Vec3 mean = v3((float)means[1], (float)means[2], (float)means[3]);
  shape->center_of_mass =
      shape_point(shape, v3_add(making->grid.low, v3_mul(v3_add(mean, v3_all(0.5f)), span)));

  const int second[3][3] = {{4, 7, 9}, {7, 5, 8}, {9, 8, 6}};
  double spread[3][3];
  double trace = 0;
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      spread[i][j] = (means[second[i][j]] - means[1 + i] * means[1 + j]) * span.raw[i] *
                     span.raw[j] * shape->voxel_size * shape->voxel_size;
    }
    trace += spread[i][i];
  }
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      shape->inertia[i][j] = shape->volume * ((i == j ? trace : 0) - spread[i][j]);
    }
  }
}

static size_t voxel_count(const Shape *shape) {
  return (size_t)shape->grid_size.x * (size_t)shape->grid_size.y * (size_t)shape->grid_size.z;
}

static bool read_surface(const Making *making, Status *status) {
  const VoxelTables *tables = voxelizer_tables(making->voxelizer);
  Shape *shape = making->shape;
  uint32_t budget = making->recipe->particle_budget;
  shape->particles = memory_zeroed(budget, sizeof *shape->particles);
  Vec3 tips[PARTICLE_TIPS] = {0};
  particles_find_tips(&making->recipe->mesh, making->mesh_low, making->scale, tips);
  for (Vec3 *tip = tips; tip < tips + PARTICLE_TIPS; tip++) {
    *tip = v3_add(making->grid.low, v3_min(v3_max(*tip, v3_all(0)), making->grid.span));
  }
  shape->particle_count =
      particles_choose(tables->candidates, VOXELIZER_BLOCKS, tips, budget, shape->particles);
  if (shape->particle_count == 0) {
    return status_fail(status, STATUS_INVALID, "triangles",
                       "they are too small for the mesh's size");
  }
  uint32_t bone_count = SHAPE_CLUSTERS * clusters_size(shape->particle_count);
  shape->word_count = clusters_words(shape->particle_count) + (uint32_t)voxel_count(shape) +
                      bone_count * BONE_WORDS;
  shape->words = memory_resize(NULL, shape->word_count, sizeof *shape->words);
  shape->distances = shape->words + clusters_words(shape->particle_count);
  memcpy(shape->distances, tables->distances, voxel_count(shape) * sizeof *shape->distances);
  DistanceGrid grid = {shape->grid_size, shape->distances};
  Vec3 *ordered = memory_resize(NULL, bone_count, sizeof *ordered);
  clusters_write(grid, shape->particles, shape->particle_count, making->grid.area, shape->words,
                 ordered);
  skeleton_write(grid, ordered, bone_count, (Bone *)(shape->distances + voxel_count(shape)));
  free(ordered);
  return true;
}

static bool voxelize(Making *making, Status *status) {
  const VoxelTotals *totals = voxelizer_tables(making->voxelizer)->totals;
  if (!check_effort(making, status) || !sweep(making, SWEEP_ALL, 60, status)) {
    return false;
  }
  // Only a mesh that shows a fault pays for finding its neighbours.
  if (totals->unbalanced_lines > 0 && mesh_agree_faces(&making->recipe->mesh) &&
      !sweep(making, SWEEP_CROSSINGS, 80, status)) {
    return false;
  }
  if (!voxelizer_fill(making->voxelizer, status) || !check_wanted(making, status) ||
      !read_surface(making, status)) {
    return false;
  }
  Shape *shape = making->shape;
  Vec3 span = making->grid.span;
  double voxel_volume = pow(shape->voxel_size, 3);
  read_moments(making, (double)span.x * span.y * span.z * voxel_volume);
  double skin_volume = making->grid.area * voxel_volume;
  shape->closed = totals->holes == 0;
  shape->shell = 2 * shape->volume / skin_volume <
                 (shape->closed ? least_closed_thickness : least_open_thickness);
  if (shape->shell) {
    if (!sweep(making, SWEEP_SHELL, 95, status)) {
      return false;
    }
    read_moments(making, skin_volume);
  }
  return true;
}

bool recipe_check(const Recipe *recipe, Status *status) {
  return status_check_range(status, "resolution", recipe->resolution, SHAPE_MIN_RESOLUTION,
                            VOXEL_MAX_RESOLUTION) &&
         status_check_range(status, "particles", recipe->particle_budget, SHAPE_MIN_PARTICLES,
                            SHAPE_MAX_PARTICLES);
}

Shape *shape_create(Voxelizer *voxelizer, Recipe *recipe, Watch *watch, Status *status) {
  MeshSurvey survey;
  Making making = {.voxelizer = voxelizer, .recipe = recipe, .watch = watch};
  if (!check_wanted(&making, status) || !mesh_survey(&recipe->mesh, &survey, status)) {
    return NULL;
  }
  making.shape = memory_zeroed(1, sizeof *making.shape);
  lay_out_grid(&making, &survey);
  if (!voxelize(&making, status)) {
    shape_destroy(making.shape);
    return NULL;
  }
  return making.shape;
}

Shape *shape_create_level(const Recipe *recipe, Watch *watch, Status *status) {
  BakedLevel level;
  if (!level_bake(&recipe->mesh, recipe->offset, watch, &level, status)) {
    return NULL;
  }
  Shape *shape = memory_zeroed(1, sizeof *shape);
  shape->node_count = level.node_count;
  shape->center_of_mass = level.center;
  shape->low = point_add(level.center, level_nodes(&level)->low, 1);
  shape->high = point_add(level.center, level_nodes(&level)->high, 1);
  shape->voxel_size = 1;
  shape->word_count = (uint32_t)(level.words.size / sizeof *shape->words);
  shape->words = memory_resize(level.words.data, shape->word_count, sizeof *shape->words);
  return shape;
}

void shape_destroy(Shape *shape) {
  asset_release(shape->asset);
  free(shape->words);
  free(shape->particles);
  free(shape);
}

size_t shape_bytes(const Shape *shape) {
  return sizeof *shape + asset_size(shape->asset) + shape->word_count * sizeof *shape->words +
         shape->particle_count * sizeof *shape->particles;
}
