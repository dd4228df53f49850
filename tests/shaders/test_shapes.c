// The contracts of shape.h and pair_table.h. Each test of the operations runs on every analytic row
// of the table, so a new shape is tested with no change here.
#include <criterion/criterion.h>

#include "server/sim/assets/shape_class.h"
#include "shaders/physics/shapes/pair_table.h"
#include "shaders/physics/shapes/shape.h"
#include "tests/support/random.h"

enum { DIRECTIONS = 500, CELLS = 60 };
static const float tolerance = 1e-5f;
static const double dimensions[SHAPE_MAX_DIMENSIONS] = {0.4, 1.5, 0.9, 0.7};

#define FOR_ANALYTIC_TYPES(type)                                                                   \
  for (uint32_t type = 0; (type) < SHAPE_TYPE_COUNT; (type)++)                                     \
    if (shape_class_of(type) != NULL)

static ShapeExtent extent_of(uint32_t type) { return shape_class_of(type)->extent(dimensions); }

static Vec3 half_size_of(uint32_t type) {
  ShapeExtent extent = extent_of(type);
  return v3((float)extent.x, (float)extent.y, (float)extent.z);
}

static ShapeGeometry example_of(uint32_t type) {
  Vec3 half = half_size_of(type);
  return shape_geometry(type, half, shape_has(type, TRAIT_ROUND) ? half.x : 0, (SdfRef){0});
}

static float distance_to(ShapeGeometry shape, Vec3 point) {
  return shape_local_distance(shape, point, ANY_SHAPE).distance;
}

Test(shapes, a_point_beyond_the_support_is_that_far_from_the_shape) {
  Random random = random_seeded(1);
  FOR_ANALYTIC_TYPES(type) {
    ShapeGeometry shape = example_of(type);
    for (int i = 0; i < DIRECTIONS; i++) {
      Vec3 direction = v3_unit(random_vector(&random, 1));
      Vec3 point = v3_add_scaled(shape_support(shape, direction, ANY_SHAPE), direction, 0.5f);
      DistanceSample reading = shape_local_distance(shape, point, ANY_SHAPE);
      cr_assert_float_eq(reading.distance, 0.5f, tolerance, "type %u", type);
      cr_assert_float_eq(v3_dot(reading.normal, direction), 1, tolerance, "type %u", type);
    }
  }
}

Test(shapes, the_hull_is_the_tightest_box) {
  FOR_ANALYTIC_TYPES(type) {
    for (int axis = 0; axis < 6; axis++) {
      Vec3 direction = v3_all(0);
      direction.raw[axis / 2] = axis % 2 == 0 ? 1 : -1;
      float reach = v3_dot(shape_support(example_of(type), direction, ANY_SHAPE), direction);
      cr_assert_float_eq(reach, half_size_of(type).raw[axis / 2], tolerance, "type %u", type);
    }
  }
}

Test(shapes, probes_corners_and_samples_lie_one_radius_under_the_surface) {
  FOR_ANALYTIC_TYPES(type) {
    ShapeGeometry shape = example_of(type);
    ShapeCounts counts = shape_counts(shape, ANY_SHAPE);
    cr_assert(counts.probes > 0 && counts.corners > 0 && counts.samples > 0);
    cr_assert_leq(counts.samples,
                  shape_has(type, TRAIT_ROUND) ? ROUND_MAX_SAMPLES : CONVEX_MAX_SAMPLES);
    for (uint32_t i = 0; i < counts.probes; i++) {
      ShapeProbe probe = shape_probe(shape, i, ANY_SHAPE);
      // A cylinder's core has its radius only to the side.
      Vec3 aside = v3(shape.radius > 0 ? 0 : probe.radius, 0, 0);
      cr_assert_float_eq(distance_to(shape, v3_add(probe.point, aside)), -shape.radius, tolerance);
      cr_assert_float_eq(distance_to(shape, v3_add(v3_add(probe.point, probe.span), aside)),
                         -shape.radius, tolerance);
      cr_assert_float_eq(v3_length(probe.normal), 1, tolerance);
      cr_assert_lt(probe.piece, probe.pieces);
    }
    for (uint32_t i = 0; i < counts.corners; i++) {
      ShapeCorner corner = shape_corner(shape, i, ANY_SHAPE);
      cr_assert_float_eq(distance_to(shape, corner.point), -shape.radius, tolerance);
      cr_assert_gt(distance_to(shape, v3_add(corner.point, corner.normal)), 0);
      cr_assert_lt(distance_to(shape, corner.inner), 0);
    }
    for (uint32_t i = 0; i < counts.samples; i++) {
      ShapeSample found = shape_sample(shape, i, ANY_SHAPE);
      Vec3 point = v3_add(found.point, rim_offset(found.rim, v3(1, 0, 0)));
      cr_assert_float_eq(distance_to(shape, point), -shape.radius, tolerance);
    }
  }
}

// The midpoint rule over the cells of the hull that are inside the shape.
static ShapeMass integrate_mass(uint32_t type) {
  ShapeGeometry shape = example_of(type);
  Vec3 half = half_size_of(type);
  Vec3 cell = v3_scale(half, 2.0f / CELLS);
  double volume = cell.x * cell.y * cell.z;
  ShapeMass mass = {0};
  for (int i = 0; i < CELLS * CELLS * CELLS; i++) {
    const int index[] = {i % CELLS, i / CELLS % CELLS, i / CELLS / CELLS};
    Vec3 middle = v3_add(v3((float)index[0], (float)index[1], (float)index[2]), v3_all(0.5f));
    Vec3 point = v3_sub(v3_mul(middle, cell), half);
    if (distance_to(shape, point) < 0) {
      mass.volume += volume;
      for (int axis = 0; axis < 3; axis++) {
        mass.moments[axis] += volume * (v3_dot(point, point) - point.raw[axis] * point.raw[axis]);
      }
    }
  }
  return mass;
}

Test(shapes, mass_properties_are_the_integrals_over_the_inside) {
  FOR_ANALYTIC_TYPES(type) {
    ShapeMass expected = integrate_mass(type);
    ShapeMass mass = shape_class_of(type)->mass(extent_of(type));
    cr_assert_float_eq(mass.volume / expected.volume, 1, 0.01, "type %u", type);
    for (int axis = 0; axis < 3; axis++) {
      cr_assert_float_eq(mass.moments[axis] / expected.moments[axis], 1, 0.01, "type %u", type);
    }
  }
}

Test(shapes, an_extent_gives_back_its_dimensions) {
  FOR_ANALYTIC_TYPES(type) {
    const ShapeClass *shape_class = shape_class_of(type);
    cr_assert(shape_class->fits(extent_of(type)));
    cr_assert_not(shape_class->fits((ShapeExtent){0}));
    double found[SHAPE_MAX_DIMENSIONS] = {0};
    shape_class->dimensions(extent_of(type), found);
    for (int i = 0; i < SHAPE_MAX_DIMENSIONS; i++) {
      cr_assert(found[i] == dimensions[i] || (i > 0 && found[i] == 0), "type %u", type);
    }
  }
  cr_assert_null(shape_class_of(SHAPE_MESH));
  cr_assert_null(shape_class_of(UINT32_MAX));
}

Test(shapes, an_sdf_of_a_plane_is_interpolated_exactly) {
  enum { COLUMNS = 3, ROWS = 4, LAYERS = 5, FIRST = SHAPE_CLUSTERS * CLUSTER_WORDS };
  const Vec3 normal = v3(2 / 7.0f, 3 / 7.0f, -6 / 7.0f);
  uint32_t pool[FIRST + COLUMNS * ROWS * LAYERS] = {0};
  for (int i = 0; i < COLUMNS * ROWS * LAYERS; i++) {
    const int index[] = {i % COLUMNS, i / COLUMNS % ROWS, i / COLUMNS / ROWS};
    float distance =
        v3_dot(normal, v3((float)index[0] - 1, (float)index[1] - 1.5f, (float)index[2] - 2));
    memcpy(&pool[FIRST + i], &distance, sizeof distance);
  }
  SdfRef grid = {.sides = COLUMNS | ROWS << 8 | LAYERS << 16, .voxel_size = 0.25f};
  ShapeGeometry mesh = shape_geometry(SHAPE_MESH, v3_all(1), 0, grid);
  mesh.pool = pool;
  Random random = random_seeded(2);
  for (int i = 0; i < DIRECTIONS; i++) {
    Vec3 point = random_vector(&random, grid.voxel_size);
    DistanceSample reading = shape_local_distance(mesh, point, ANY_SHAPE);
    cr_assert_float_eq(reading.distance, v3_dot(normal, point), tolerance);
    cr_assert_float_eq(v3_dot(reading.normal, normal), 1, tolerance);
  }
}

static void assert_pair(uint32_t one, uint32_t other, PairRoutine expected) {
  const PairRoutine found[] = {pair_routine(one, other), pair_routine(other, one)};
  cr_assert_arr_eq(&found[0], &expected, sizeof expected, "types %u and %u", one, other);
  cr_assert_arr_eq(&found[1], &expected, sizeof expected, "types %u and %u", other, one);
}

Test(shapes, each_pair_has_its_routine_in_either_order) {
  const PairRoutine sphere = {ROUTINE_SPHERE, PAIR_LIST_ANALYTIC, 1};
  const PairRoutine probes = {ROUTINE_PROBES, PAIR_LIST_PROBED, 1};
  assert_pair(SHAPE_BOX, SHAPE_BOX, (PairRoutine){ROUTINE_BOXES, PAIR_LIST_ANALYTIC, 1});
  assert_pair(SHAPE_CAPSULE, SHAPE_BOX, probes);
  assert_pair(SHAPE_CAPSULE, SHAPE_CAPSULE, (PairRoutine){ROUTINE_CAPSULES, PAIR_LIST_ANALYTIC, 1});
  const uint32_t without_a_row = SHAPE_TYPE_COUNT;
  for (uint32_t type = 0; type <= without_a_row; type++) {
    assert_pair(type, SHAPE_COMPOUND, (PairRoutine){ROUTINE_CHILDREN, PAIR_LIST_COMPOUNDS, 2});
    if (shape_has(type, TRAIT_CHILDREN)) {
      continue;
    }
    assert_pair(type, SHAPE_LEVEL, (PairRoutine){ROUTINE_LEVEL, PAIR_LIST_LEVELS, 2});
    if (!shape_has(type, TRAIT_TRIANGLES)) {
      assert_pair(type, SHAPE_MESH, (PairRoutine){ROUTINE_PROBES, PAIR_LIST_PROBED, 2});
    }
    if (shape_has(type, TRAIT_ROUNDED_BOX)) {
      assert_pair(type, SHAPE_SPHERE, sphere);
    }
    const uint32_t general[] = {SHAPE_CYLINDER, SHAPE_CONVEX_HULL, without_a_row};
    for (size_t i = 0; i < 3 && shape_has(type, TRAIT_CONVEX); i++) {
      assert_pair(type, general[i], (PairRoutine){ROUTINE_CONVEX, PAIR_LIST_CONVEX, 1});
    }
  }
}
