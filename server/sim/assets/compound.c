#include "server/sim/assets/compound.h"

#include <assert.h>
#include <stdlib.h>

#include "common/defs/materials.h"
#include "common/defs/space_values.h"
#include "common/geometry/bvh.h"
#include "server/cooking/compound_samples.h"
#include "server/cooking/hull_words.h"
#include "server/cooking/surface_mesh.h"
#include "server/sim/assets/shape_class.h"

static_assert(sizeof(CompoundChild) == CHILD_QUADS * sizeof(ShapeQuad), "it is read in quads");
static_assert(sizeof(CompoundSample) == SAMPLE_QUADS * sizeof(ShapeQuad), "it is read in quads");

// The last use of a hull. Children that have it at the same scale share its words.
typedef struct HullUse {
  ShapeMeasures measures;
  double scale; // 0 before the first
  uint32_t first_word;
  uint32_t sides;
} HullUse;

typedef struct CompoundBuilder {
  const Pb(CompoundContent) * content;
  CookedMesh *cooked;
  uint32_t count;
  CompoundChild *children;
  Point *centers; // of the children's bounds, until the compound's own are known
  HullUse *uses;
  Bytes hull_words;
} CompoundBuilder;

bool child_read(const Pb(Child) * message, Motion *pose, Material *material, Status *status) {
  return read_motion(message->position, message->orientation, NULL, NULL, pose, status) &&
         status_check_range(status, "scale", message->scale, 1e-9, 1e9) &&
         status_check_range(status, "density", message->density, 1e-3, 1e6) &&
         MATERIAL_READ(message, material, status);
}

static bool use_hull(CompoundBuilder *builder, uint32_t number, double scale, Status *status) {
  HullUse *use = &builder->uses[number];
  const Pb(Child) *message = builder->content->hulls[number];
  if (use->scale == scale) {
    return true;
  }
  if (message->n_points % 3 != 0) {
    return status_fail(status, STATUS_INVALID, "points", "%zu numbers are not whole points of 3",
                       message->n_points);
  }
  ConvexHull hull;
  if (!convex_hull_find((const Point *)message->points, message->n_points / 3,
                        CONVEX_HULL_MAX_VERTICES, &hull, status)) {
    return false;
  }
  *use = (HullUse){shape_measures_scaled(hull.measures, scale), scale,
                   .first_word = (uint32_t)(builder->hull_words.size / sizeof(uint32_t))};
  use->sides = hull_words_append(&hull, scale, &builder->hull_words);
  builder->cooked->hull_error = fmax(builder->cooked->hull_error, hull.error * scale);
  return true;
}

static bool read_shape(CompoundBuilder *builder, uint32_t index, ShapeMeasures *measures,
                       Status *status) {
  const Pb(Child) *message = builder->content->children[index];
  CompoundChild *child = &builder->children[index];
  uint32_t hull = builder->content->hull_numbers[index];
  if (hull == 0) {
    ShapeExtent extent;
    if (!analytic_shape_read(message->shape, &child->shape_type, &extent, status)) {
      return status_nest(status, "shape");
    }
    *measures =
        shape_measures_scaled(analytic_shape_measure(child->shape_type, extent), message->scale);
  } else if (status_check_range(status, "hull", hull, 1, (double)builder->content->n_hulls) &&
             use_hull(builder, hull - 1, message->scale, status)) {
    const HullUse *use = &builder->uses[hull - 1];
    *measures = use->measures;
    child->shape_type = SHAPE_CONVEX_HULL;
    child->first_word = use->first_word;
    child->sides = use->sides;
  } else {
    return false;
  }
  child->extent = vector_of_point(shape_measures_extent(measures));
  // As for a mesh, the limits on metres apply once a body has scaled the compound.
  return status_check_range(status, "size", 2 * (double)v3_max_component(child->extent), 1e-9,
                            MESH_MAX_COORDINATE);
}

// A shape's own geometry. A hull's words are counted from `pool`.
static ShapeGeometry geometry_in(const void *pool, uint32_t shape_type, Vec3 extent, SdfRef grid) {
  grid.voxel_size = 1;
  ShapeGeometry geometry = shape_geometry(shape_type, extent, 0, grid);
  geometry.pool = pool;
  return geometry;
}

// The child, about its own centre.
static PlacedShape place_child(const CompoundBuilder *builder, uint32_t index) {
  CompoundChild child = builder->children[index];
  ShapeGeometry whole =
      geometry_in(builder->hull_words.data, SHAPE_COMPOUND, v3_all(0), (SdfRef){0});
  return (PlacedShape){compound_child_geometry(whole, child), quat_axes(child.orientation),
                       v3_all(0)};
}

// From the child's centre.
static void child_bounds(const CompoundBuilder *builder, uint32_t index, Vec3 *low, Vec3 *high) {
  PlacedShape shape = place_child(builder, index);
  for (int axis = 0; axis < 3; axis++) {
    Vec3 direction = v3_all(0);
    direction.raw[axis] = 1;
    high->raw[axis] = placed_core_support(shape, direction).raw[axis] + shape.geometry.radius;
    low->raw[axis] =
        placed_core_support(shape, v3_negate(direction)).raw[axis] - shape.geometry.radius;
  }
}

static bool add_child(CompoundBuilder *builder, uint32_t index, Status *status) {
  const Pb(Child) *message = builder->content->children[index];
  CompoundChild *child = &builder->children[index];
  CookedMesh *cooked = builder->cooked;
  Motion pose;
  ShapeMeasures own = {0};
  if (!child_read(message, &pose, &child->material, status) ||
      !read_shape(builder, index, &own, status)) {
    return false;
  }
  child->number = index;
  child->orientation = pose.orientation;
  builder->centers[index] = point_add_scaled(
      pose.position, point_rotate(pose.orientation, shape_measures_middle(&own)), 1);
  Vec3 low;
  Vec3 high;
  child_bounds(builder, index, &low, &high);
  ShapeMeasures *sum = &cooked->measures;
  sum->low =
      point_min(sum->low, point_add_scaled(builder->centers[index], point_of_vector(low), 1));
  sum->high =
      point_max(sum->high, point_add_scaled(builder->centers[index], point_of_vector(high), 1));
  shape_measures_add(sum, &own, pose.orientation, pose.position,
                     message->density / DEFAULT_DENSITY);
  cooked->part_restitution = fmaxf(cooked->part_restitution, child->material.restitution);
  cooked->labels[index] = (ChildLabel){message->tag, builder->content->numbers[index]};
  cooked->given_children = builder->content->numbers[index] + 1;
  return true;
}

static void bounds_in_compound(const void *items, uint32_t index, Vec3 *low, Vec3 *high) {
  const CompoundBuilder *builder = items;
  child_bounds(builder, index, low, high);
  *low = v3_add(*low, builder->children[index].center);
  *high = v3_add(*high, builder->children[index].center);
}

static bool write_words(CompoundBuilder *builder, CookProgress *progress, Status *status) {
  CookedMesh *cooked = builder->cooked;
  PlacedShape *placed = memory_resize(NULL, builder->count, sizeof *placed);
  for (uint32_t i = 0; i < builder->count; i++) {
    builder->children[i].center =
        vector_of_point(point_sub(builder->centers[i], shape_measures_middle(&cooked->measures)));
    placed[i] = placed_moved(place_child(builder, i), builder->children[i].center);
  }
  CompoundSample samples[COOKED_MAX_SAMPLES];
  uint32_t sample_count = compound_samples_choose(placed, builder->count, samples);
  free(placed);
  Bytes words = {0};
  uint32_t *order = bvh_build(bounds_in_compound, builder, builder->count, &words, progress);
  if (order == NULL) {
    bytes_free(&words);
    return status_fail(status, STATUS_CANCELLED, "", "the compound was cancelled");
  }
  cooked->grid = (SdfRef){.cluster_size = (uint32_t)(words.size / sizeof(LevelNode)),
                          .sides = builder->count | sample_count << 16U};
  size_t hulls_start =
      words.size + builder->count * sizeof(CompoundChild) + sample_count * sizeof *samples;
  for (uint32_t i = 0; i < builder->count; i++) {
    CompoundChild child = builder->children[order[i]];
    child.first_word +=
        child.shape_type == SHAPE_CONVEX_HULL ? (uint32_t)(hulls_start / sizeof(uint32_t)) : 0;
    bytes_append(&words, &child, sizeof child);
  }
  free(order);
  bytes_append(&words, samples, sample_count * sizeof *samples);
  bytes_append(&words, builder->hull_words.data, builder->hull_words.size);
  cooked_mesh_take_words(cooked, &words);
  return true;
}

static bool build(CompoundBuilder *builder, CookProgress *progress, Status *status) {
  for (uint32_t i = 0; i < builder->count; i++) {
    if (!add_child(builder, i, status)) {
      return status_nest(status, "children[%u]", builder->content->numbers[i]);
    }
  }
  return write_words(builder, progress, status);
}

CookedMesh *compound_cook(const Pb(CompoundContent) * content, CookProgress *progress,
                          Status *status) {
  size_t count = content->n_children;
  if (count < 1 || count > COMPOUND_MAX_CHILDREN || content->n_numbers != count ||
      content->n_hull_numbers != count || content->n_hulls > count) {
    status_fail(status, STATUS_MALFORMED, "children",
                "the lists of a compound do not fit each other");
    return NULL;
  }
  CompoundBuilder builder = {content,
                             cooked_mesh_create(SHAPE_COMPOUND),
                             (uint32_t)count,
                             memory_zeroed(count, sizeof(CompoundChild)),
                             memory_zeroed(count, sizeof(Point)),
                             .uses = memory_zeroed(count, sizeof(HullUse))};
  CookedMesh *cooked = builder.cooked;
  cooked->labels = memory_zeroed(count, sizeof *cooked->labels);
  cooked->measures.low = (Point){INFINITY, INFINITY, INFINITY};
  cooked->measures.high = point_scaled(cooked->measures.low, -1);
  bool ok = build(&builder, progress, status);
  free(builder.children);
  free(builder.centers);
  free(builder.uses);
  bytes_free(&builder.hull_words);
  if (!ok) {
    cooked_mesh_destroy(cooked);
    return NULL;
  }
  cooked_mesh_add_surface(cooked);
  return cooked;
}

void cooked_mesh_add_surface(CookedMesh *cooked) {
  PlacedShape whole = {geometry_in(cooked->words, cooked->shape_type,
                                   vector_of_point(shape_measures_extent(&cooked->measures)),
                                   cooked->grid),
                       quat_axes(quat_of(v3_all(0), 1)), v3_all(0)};
  SurfaceMesh surface = {0};
  for (uint32_t i = 0; i < (placed_is_compound(whole) ? compound_child_count(cooked->grid) : 1);
       i++) {
    surface_mesh_add(&surface, placed_child(whole, i));
  }
  cooked->surface =
      cook_desc_to_asset(&(CookDesc){mesh_of_bytes(&surface.vertices, &surface.triangles),
                                     .offset = shape_measures_middle(&cooked->measures)});
  bytes_free(&surface.vertices);
  bytes_free(&surface.triangles);
}
