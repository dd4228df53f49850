// Drives the voxelizer over one mesh. docs/internals/algorithms.md has the method.
#include "server/sim/assets/voxelized_mesh.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "server/cooking/clusters.h"
#include "server/cooking/particles.h"
#include "server/cooking/skeleton.h"

// Limits on the lines and voxels that the kernels visit: in one submission, and for one mesh. A
// million ordinary triangles need under a fiftieth of max_visits.
static const double slice_visits = 1e7;
static const double max_visits = 2e10;
// In voxels. A flat mesh still needs bounds to divide by.
static const float least_span = 1e-4f;
// The mean thickness in voxels below which a mesh encloses nothing. In an open mesh, so little
// volume is only what the inside vote found in its creases.
static const double least_closed_thickness = 1e-4;
static const double least_open_thickness = 0.25;

typedef struct Voxelization {
  Voxelizer *voxelizer;
  CookDesc *desc;
  CookProgress *progress;
  CookedMesh *cooked;
  VoxelGrid grid;
  Vec3 mesh_low;
  float scale; // voxels in one of the mesh's units
  // The density of the lines that integrate the mass. It is 0 along their own axis.
  float lines_per_voxel[3];
} Voxelization;

static void lay_out_grid(Voxelization *voxelization, const MeshMeasures *survey) {
  uint32_t resolution = voxelization->desc->resolution;
  Vec3 extent = v3_sub(survey->high, survey->low);
  voxelization->scale = (float)resolution / v3_max_component(extent);
  voxelization->mesh_low = survey->low;
  VoxelGrid *grid = &voxelization->grid;
  grid->span = v3_max(v3_scale(extent, voxelization->scale), v3_all(least_span));
  int32_t sides[3];
  for (uint32_t axis = 0; axis < 3; axis++) {
    sides[axis] =
        min_int((int32_t)ceilf(grid->span.raw[axis]), (int32_t)resolution) + 2 * VOXEL_PADDING;
    grid->low.raw[axis] = ((float)(sides[axis] - 1) - grid->span.raw[axis]) / 2;
    voxelization->lines_per_voxel[axis] = MASS_LINES_ACROSS / grid->span.raw[axis];
    // The mass lines run along the axis that meets the most surface, so that thin parts are
    // measured along them.
    if (survey->projected_areas[axis] > survey->projected_areas[grid->mass_axis]) {
      grid->mass_axis = axis;
    }
  }
  voxelization->lines_per_voxel[grid->mass_axis] = 0;
  grid->size = (Int3){sides[0], sides[1], sides[2]};
  grid->area = (float)(survey->area * voxelization->scale * voxelization->scale);
  grid->block_side = ((int32_t)resolution + 2 * VOXEL_PADDING + BLOCKS_ACROSS - 1) / BLOCKS_ACROSS;

  CookedMesh *cooked = voxelization->cooked;
  cooked->voxel_size = 1.0 / voxelization->scale;
  cooked->grid_size = grid->size;
  cooked->measures.low =
      point_add_scaled(voxelization->desc->offset, point_of_vector(survey->low), 1);
  cooked->measures.high =
      point_add_scaled(voxelization->desc->offset, point_of_vector(survey->high), 1);
  cooked->grid_origin =
      point_add_scaled(cooked->measures.low, point_of_vector(grid->low), -cooked->voxel_size);
}

// Transforms a triangle into grid coordinates, and returns about how many visits it will take.
static double triangle_to_grid(const Voxelization *voxelization, uint32_t number,
                               VoxelTriangle *triangle) {
  const Mesh *mesh = &voxelization->desc->mesh;
  const VoxelGrid *grid = &voxelization->grid;
  const uint32_t *indices = mesh->triangles[number];
  float mass_lines = 1;
  float band[3];
  // An axis at a time, in scalars: this is most of the host's work on a mesh.
  for (int axis = 0; axis < 3; axis++) {
    float at[3];
    for (int i = 0; i < 3; i++) {
      float inside = (mesh->vertices[indices[i]].raw[axis] - voxelization->mesh_low.raw[axis]) *
                     voxelization->scale;
      // The bounds leave out triangles that have no area, so those need clamping.
      at[i] = clamp_float(inside, 0, grid->span.raw[axis]);
      triangle->corners[i].raw[axis] = grid->low.raw[axis] + at[i];
    }
    float size =
        max_float(at[0], max_float(at[1], at[2])) - min_float(at[0], min_float(at[1], at[2]));
    mass_lines *= size * voxelization->lines_per_voxel[axis] + 1;
    band[axis] = size + 4;
  }
  return mass_lines + 4 * (band[0] * band[1] + band[1] * band[2] + band[2] * band[0]);
}

static bool check_not_cancelled(const Voxelization *voxelization, Status *status) {
  return !atomic_load(&voxelization->progress->cancelled) ||
         status_fail(status, STATUS_CANCELLED, "", "the voxelization was cancelled");
}

static bool check_visit_limit(const Voxelization *voxelization, Status *status) {
  uint32_t count = voxelization->desc->mesh.triangle_count;
  // No triangle takes more than this, so most meshes need no counting.
  double most = MASS_LINES_ACROSS * MASS_LINES_ACROSS + 12.0 * VOXEL_MAX_SIDE * VOXEL_MAX_SIDE;
  double visits = 0;
  for (uint32_t i = 0; count * most > max_visits && i < count; i++) {
    VoxelTriangle unused;
    visits += triangle_to_grid(voxelization, i, &unused);
  }
  return visits <= max_visits ||
         status_fail(status, STATUS_TOO_LARGE, "triangles",
                     "too many are large: they cover %.2g lines and voxels, over the limit of %.2g",
                     visits, max_visits);
}

// Feeds every triangle to the voxelizer, while the progress rises to `percent`.
static bool sweep(const Voxelization *voxelization, VoxelSweep kind, uint32_t percent,
                  Status *status) {
  VoxelTriangle *slice = voxelizer_tables(voxelization->voxelizer)->triangles;
  uint32_t total = voxelization->desc->mesh.triangle_count;
  uint32_t start_percent = atomic_load(&voxelization->progress->percent);
  bool ok = voxelizer_begin(voxelization->voxelizer, &voxelization->grid, kind, status);
  for (uint32_t done = 0; ok && done < total;) {
    uint32_t count = 0;
    for (double visits = 0; done < total && count < VOXELIZER_SLICE && visits < slice_visits;) {
      visits += triangle_to_grid(voxelization, done++, &slice[count++]);
    }
    ok = voxelizer_add(voxelization->voxelizer, count, status) &&
         check_not_cancelled(voxelization, status);
    atomic_store(&voxelization->progress->percent,
                 start_percent + (percent - start_percent) * done / total);
  }
  return ok && (kind == SWEEP_SHELL || voxelizer_sort(voxelization->voxelizer, status));
}

// Converts moments over the unit cube to mass properties. `volume` is what a zeroth moment of 1
// means.
static void read_moments(const Voxelization *voxelization, double volume) {
  const uint64_t *sums = voxelizer_tables(voxelization->voxelizer)->totals->moments;
  CookedMesh *cooked = voxelization->cooked;
  double means[MOMENT_COUNT];
  for (int i = 0; i < MOMENT_COUNT; i++) {
    means[i] = (double)(int64_t)sums[i] / fmax((double)sums[0], 1);
  }
  cooked->measures.volume = volume * (double)sums[0] / MOMENT_ONE;
  cooked->measures.mass = cooked->measures.volume;
  Vec3 span = voxelization->grid.span;
  Vec3 mean = v3((float)means[1], (float)means[2], (float)means[3]);
  cooked->measures.center_of_mass = cooked_mesh_point(
      cooked, v3_add(voxelization->grid.low, v3_mul(v3_add(mean, v3_all(0.5f)), span)));

  const int second[3][3] = {{4, 7, 9}, {7, 5, 8}, {9, 8, 6}};
  double covariance[3][3];
  double trace = 0;
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      covariance[i][j] = (means[second[i][j]] - means[1 + i] * means[1 + j]) * span.raw[i] *
                         span.raw[j] * cooked->voxel_size * cooked->voxel_size;
    }
    trace += covariance[i][i];
  }
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      cooked->measures.inertia[i][j] =
          cooked->measures.volume * ((i == j ? trace : 0) - covariance[i][j]);
    }
  }
}

static size_t voxel_count(const CookedMesh *cooked) {
  return (size_t)cooked->grid_size.x * (size_t)cooked->grid_size.y * (size_t)cooked->grid_size.z;
}

static bool read_surface(const Voxelization *voxelization, Status *status) {
  const VoxelTables *tables = voxelizer_tables(voxelization->voxelizer);
  CookedMesh *cooked = voxelization->cooked;
  uint32_t budget = voxelization->desc->particle_budget;
  cooked->particles = memory_zeroed(budget, sizeof *cooked->particles);
  Vec3 tips[PARTICLE_TIPS] = {0};
  particles_find_tips(&voxelization->desc->mesh, voxelization->mesh_low, voxelization->scale, tips);
  for (Vec3 *tip = tips; tip < tips + PARTICLE_TIPS; tip++) {
    *tip = v3_add(voxelization->grid.low, v3_min(v3_max(*tip, v3_all(0)), voxelization->grid.span));
  }
  cooked->particle_count =
      particles_choose(tables->candidates, VOXELIZER_BLOCKS, tips, budget, cooked->particles);
  if (cooked->particle_count == 0) {
    return status_fail(status, STATUS_INVALID, "triangles",
                       "they are too small for the mesh's size");
  }
  Int3 size = cooked->grid_size;
  cooked->grid = (SdfRef){.cluster_size = clusters_size(cooked->particle_count),
                          .sides = (uint32_t)(size.x | size.y << 8 | size.z << 16)};
  uint32_t bone_count = SHAPE_CLUSTERS * clusters_size(cooked->particle_count);
  cooked->word_count = clusters_words(cooked->particle_count) + (uint32_t)voxel_count(cooked) +
                       bone_count * BONE_WORDS;
  cooked->words = memory_resize(NULL, cooked->word_count, sizeof *cooked->words);
  cooked->sdf = cooked->words + clusters_words(cooked->particle_count);
  memcpy(cooked->sdf, tables->sdf, voxel_count(cooked) * sizeof *cooked->sdf);
  SdfGrid grid = {cooked->grid_size, cooked->sdf};
  Vec3 *ordered = memory_resize(NULL, bone_count, sizeof *ordered);
  clusters_write(grid, cooked->particles, cooked->particle_count, voxelization->grid.area,
                 cooked->words, ordered);
  skeleton_write(grid, ordered, bone_count, (Bone *)(cooked->sdf + voxel_count(cooked)));
  free(ordered);
  return true;
}

static bool voxelize(Voxelization *voxelization, Status *status) {
  const VoxelTotals *totals = voxelizer_tables(voxelization->voxelizer)->totals;
  if (!check_visit_limit(voxelization, status) || !sweep(voxelization, SWEEP_ALL, 60, status)) {
    return false;
  }
  // Only a mesh whose winding is inconsistent pays for finding each face's neighbours.
  if (totals->unbalanced_lines > 0 && mesh_unify_winding(&voxelization->desc->mesh) &&
      !sweep(voxelization, SWEEP_CROSSINGS, 80, status)) {
    return false;
  }
  if (!voxelizer_fill(voxelization->voxelizer, status) ||
      !check_not_cancelled(voxelization, status) || !read_surface(voxelization, status)) {
    return false;
  }
  CookedMesh *cooked = voxelization->cooked;
  Vec3 span = voxelization->grid.span;
  double voxel_volume = pow(cooked->voxel_size, 3);
  read_moments(voxelization, (double)span.x * span.y * span.z * voxel_volume);
  double skin_volume = voxelization->grid.area * voxel_volume;
  cooked->closed = totals->holes == 0;
  cooked->shell = 2 * cooked->measures.volume / skin_volume <
                  (cooked->closed ? least_closed_thickness : least_open_thickness);
  if (cooked->shell) {
    if (!sweep(voxelization, SWEEP_SHELL, 95, status)) {
      return false;
    }
    read_moments(voxelization, skin_volume);
  }
  return true;
}

bool cook_desc_check(const CookDesc *desc, Status *status) {
  return status_check_range(status, "resolution", desc->resolution, COOK_MIN_RESOLUTION,
                            VOXEL_MAX_RESOLUTION) &&
         status_check_range(status, "particles", desc->particle_budget, COOK_MIN_PARTICLES,
                            COOK_MAX_PARTICLES);
}

CookedMesh *voxelized_mesh_cook(Voxelizer *voxelizer, CookDesc *desc, CookProgress *progress,
                                Status *status) {
  MeshMeasures survey;
  Voxelization voxelization = {.voxelizer = voxelizer, .desc = desc, .progress = progress};
  if (!check_not_cancelled(&voxelization, status) || !mesh_measure(&desc->mesh, &survey, status)) {
    return NULL;
  }
  voxelization.cooked = cooked_mesh_create(SHAPE_MESH);
  lay_out_grid(&voxelization, &survey);
  if (!voxelize(&voxelization, status)) {
    cooked_mesh_destroy(voxelization.cooked);
    return NULL;
  }
  return voxelization.cooked;
}
