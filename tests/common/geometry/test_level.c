#include <criterion/criterion.h>

#include "common/geometry/bvh.h"
#include "common/geometry/level.h"
#include "tests/support/random.h"

// Radians. A direction has 12 bits an axis, and a cone near a right angle has steps of a degree.
static const float direction_error = 0.002f;
static const float cone_error = 0.04f;

// Triangles that share no vertices, each wound at random, and all turned by one rotation.
typedef struct TriangleSoup {
  Random random;
  Quat turn;
  Bytes vertices;
  Bytes triangles;
} TriangleSoup;

typedef struct BakedRidge {
  Vec3 middle; // `middle` and `direction` are in the soup's axes from before it was turned
  Vec3 direction;
  float cone;
  bool is_vertex;
} BakedRidge;

typedef struct BakedRidges {
  BakedRidge all[512];
  uint32_t count;
  uint32_t vertices;
} BakedRidges;

// Seed 0 is not turned.
static TriangleSoup soup_seeded(unsigned short seed) {
  TriangleSoup soup = {.random = random_seeded(seed), .turn = quat_of(v3_all(0), 1)};
  soup.turn = seed > 0 ? random_rotation(&soup.random) : soup.turn;
  return soup;
}

static void add_triangle(TriangleSoup *soup, Vec3 a, Vec3 b, Vec3 c) {
  uint32_t first = (uint32_t)(soup->vertices.size / sizeof(Vec3));
  uint32_t flip = random_between(&soup->random, 0, 1) < 0.5f;
  const Vec3 corners[] = {quat_rotate(soup->turn, a), quat_rotate(soup->turn, b),
                          quat_rotate(soup->turn, c)};
  const uint32_t indices[] = {first, first + 1 + flip, first + 2 - flip};
  bytes_append(&soup->vertices, corners, sizeof corners);
  bytes_append(&soup->triangles, indices, sizeof indices);
}

static void add_quad(TriangleSoup *soup, Vec3 corner, Vec3 u, Vec3 v) {
  Vec3 far = v3_add(corner, v3_add(u, v));
  add_triangle(soup, corner, v3_add(corner, u), far);
  add_triangle(soup, corner, far, v3_add(corner, v));
}

static void add_box(TriangleSoup *soup, Vec3 low, Vec3 size) {
  const Vec3 sides[] = {v3(size.x, 0, 0), v3(0, size.y, 0), v3(0, 0, size.z)};
  for (int i = 0; i < 3; i++) {
    add_quad(soup, low, sides[(i + 1) % 3], sides[(i + 2) % 3]);
    add_quad(soup, v3_add(low, sides[i]), sides[(i + 1) % 3], sides[(i + 2) % 3]);
  }
}

static void add_floor(TriangleSoup *soup, float x, float z, int cells, float cell_size) {
  for (int row = 0; row < cells; row++) {
    for (int column = 0; column < cells; column++) {
      add_quad(soup, v3(x + (float)column * cell_size, 0, z + (float)row * cell_size),
               v3(cell_size, 0, 0), v3(0, 0, cell_size));
    }
  }
}

// Frees the soup's arrays.
static BakedLevel bake(TriangleSoup *soup) {
  Mesh mesh = mesh_of_bytes(&soup->vertices, &soup->triangles);
  CookProgress progress = {0};
  BakedLevel level;
  BakedLevel again;
  Status status;
  cr_assert(level_bake(&mesh, (Point){0}, &progress, &level, &status), "%s", status.message);
  cr_assert(level_bake(&mesh, (Point){0}, &progress, &again, &status));
  cr_assert_eq(level.words.size, again.words.size);
  cr_assert_eq(memcmp(level.words.data, again.words.data, level.words.size), 0);
  baked_level_free(&again);
  bytes_free(&soup->vertices);
  bytes_free(&soup->triangles);
  return level;
}

static BakedRidges bake_ridges(TriangleSoup *soup) {
  BakedLevel level = bake(soup);
  Quat back = quat_of(v3_scale(soup->turn.v, -1), soup->turn.w);
  BakedRidges ridges = {0};
  for (uint32_t i = 0; i < level.triangle_count * RIDGES_PER_TRIANGLE; i++) {
    const LevelTriangle *triangle = &level_triangles(&level)[i / RIDGES_PER_TRIANGLE];
    uint32_t slot = i % RIDGES_PER_TRIANGLE;
    uint32_t word = triangle->ridges[slot];
    Vec3 twice = v3_add(triangle->corners[slot % 3], triangle->corners[(slot + (slot < 3)) % 3]);
    Vec3 middle = v3_add(v3_scale(twice, 0.5f), vector_of_point(level.center));
    if (word != 0) {
      cr_assert_lt(ridges.count, COUNT_OF(ridges.all));
      ridges.all[ridges.count++] =
          (BakedRidge){quat_rotate(back, middle), quat_rotate(back, ridge_direction(word)),
                       ridge_cone(word), slot >= 3};
      ridges.vertices += slot >= 3;
    }
  }
  baked_level_free(&level);
  return ridges;
}

static void expect_ridge(BakedRidge ridge, Vec3 direction, float cone) {
  cr_assert_lt(v3_length(v3_sub(ridge.direction, v3_unit(direction))), direction_error);
  cr_assert(ridge.cone >= cone - 1e-6f && ridge.cone < cone + cone_error, "%g is not %g",
            ridge.cone, cone);
}

static bool contains(const LevelNode *node, Vec3 point) {
  return v3_max_component(v3_max(v3_sub(node->low, point), v3_sub(point, node->high))) <= 0;
}

static void check_bvh(const BakedLevel *level) {
  const LevelNode *nodes = level_nodes(level);
  uint32_t path[BVH_MAX_DEPTH + 1];
  uint32_t depth = 0;
  uint32_t seen = 0;
  cr_assert_eq(nodes[0].skip, level->node_count);
  for (uint32_t at = 0; at < level->node_count; at++) {
    while (depth > 0 && nodes[path[depth - 1]].skip <= at) {
      depth--;
    }
    cr_assert_leq(depth, BVH_MAX_DEPTH);
    path[depth++] = at;
    uint32_t count = nodes[at].content & NODE_COUNT_MASK;
    cr_assert(count <= NODE_MAX_TRIANGLES && (count > 0) == (nodes[at].skip == at + 1));
    cr_assert_eq(nodes[at].content >> NODE_FIRST_SHIFT, seen);
    bool is_valid = true;
    for (uint32_t i = 0; i < count * RIDGES_PER_TRIANGLE * depth; i++) {
      const LevelTriangle *triangle =
          &level_triangles(level)[seen + i / RIDGES_PER_TRIANGLE % count];
      const LevelNode *above = &nodes[path[i / RIDGES_PER_TRIANGLE / count]];
      is_valid &= contains(above, triangle->corners[i % 3]) &&
                  (triangle->ridges[i % RIDGES_PER_TRIANGLE] == 0 ||
                   (above->content & NODE_HAS_RIDGES) != 0);
    }
    cr_assert(is_valid);
    seen += count;
  }
  cr_assert_eq(seen, level->triangle_count);
}

Test(level, every_triangle_is_in_one_leaf_inside_the_boxes_above_it) {
  for (unsigned short seed = 0; seed < 8; seed++) {
    TriangleSoup soup = soup_seeded(0);
    Random random = random_seeded(seed);
    uint32_t count = 1 + 20U * seed * seed;
    for (uint32_t i = 0; i < count; i++) {
      // Its first corner's height tells it from the rest.
      Vec3 at = v3(random_between(&random, -99, 99), (float)i, random_between(&random, -99, 99));
      Vec3 up = v3_add(at, v3(0, 9, 0));
      add_triangle(&soup, at, v3_add(up, random_vector(&random, 8)), up);
    }
    BakedLevel level = bake(&soup);
    check_bvh(&level);
    cr_assert_eq(level.triangle_count, count);
    bool found[1000] = {0};
    for (uint32_t i = 0; i < count; i++) {
      const Vec3 *corners = level_triangles(&level)[i].corners;
      double height = level.center.y + fminf(corners[0].y, fminf(corners[1].y, corners[2].y));
      cr_assert(height == round(height) && !found[(int)height]);
      found[(int)height] = true;
    }
    baked_level_free(&level);
  }
}

Test(level, the_bvh_stays_shallow_over_triangles_of_all_sizes_in_one_place) {
  TriangleSoup soup = soup_seeded(0);
  for (int i = 0; i < 1200; i++) {
    float size = powf(2, 28 - (float)(i % 600) / 8);
    float side = i < 600 ? size : -size;
    add_triangle(&soup, v3(side, 0, 0), v3(0, side, 0), v3(0, 0, side));
  }
  BakedLevel level = bake(&soup);
  cr_assert_eq(level.triangle_count, 1200);
  check_bvh(&level);
  baked_level_free(&level);
}

Test(level, a_cube_has_twelve_edges_and_eight_corners_however_it_is_exported) {
  for (unsigned short seed = 0; seed < 20; seed++) {
    TriangleSoup soup = soup_seeded(seed);
    for (int copy = 0; copy <= seed % 2; copy++) {
      add_box(&soup, v3_all(-1), v3_all(2));
      add_triangle(&soup, v3_all(1), v3_all(1), v3_all(-1));
    }
    BakedRidges ridges = bake_ridges(&soup);
    cr_assert(ridges.count == 20 && ridges.vertices == 8);
    for (uint32_t i = 0; i < ridges.count; i++) {
      BakedRidge ridge = ridges.all[i];
      expect_ridge(ridge, ridge.middle, ridge.is_vertex ? acosf(1 / sqrtf(3)) : GLM_PI_4f);
    }
  }
}

// The ridges are those of a floor from -reach to reach.
static void expect_only_a_rim(BakedRidges ridges, float reach, uint32_t edges) {
  cr_assert_eq(ridges.vertices, 4);
  cr_assert_eq(ridges.count, edges + 4);
  for (uint32_t i = 0; i < ridges.count; i++) {
    Vec3 at = v3_scale(ridges.all[i].middle, 1.001f / reach);
    expect_ridge(ridges.all[i], v3(truncf(at.x), 0, truncf(at.z)), GLM_PI_2f);
  }
}

Test(level, a_flat_grid_has_only_its_rim) {
  for (unsigned short seed = 0; seed < 10; seed++) {
    TriangleSoup soup = soup_seeded(seed);
    add_floor(&soup, -6, -6, 12, 1);
    expect_only_a_rim(bake_ridges(&soup), 6, 48);
  }
}

Test(level, t_junctions_in_a_floor_are_no_ridges) {
  for (unsigned short seed = 0; seed < 10; seed++) {
    TriangleSoup soup = soup_seeded(seed);
    add_floor(&soup, -6, -6, 1, 6);
    add_floor(&soup, 0, -6, 2, 3);
    add_floor(&soup, -6, 0, 3, 2);
    add_floor(&soup, 0, 0, 6, 1);
    expect_only_a_rim(bake_ridges(&soup), 6, 2 * (1 + 2 + 3 + 6));
  }
}

Test(level, a_box_has_no_ridges_where_it_stands_on_a_floor) {
  for (unsigned short seed = 0; seed < 10; seed++) {
    TriangleSoup soup = soup_seeded(seed);
    add_floor(&soup, -9, -9, 1, 18);
    add_box(&soup, v3(-1, 0, -2), v3(2, 1, 3));
    BakedRidges ridges = bake_ridges(&soup);
    cr_assert(ridges.count == 8 + 12 && ridges.vertices == 4 + 4);
  }
}

Test(level, a_bridge_leaves_a_gap_in_the_ridge_of_the_side_that_it_meets) {
  for (unsigned short seed = 0; seed < 40; seed++) {
    TriangleSoup soup = soup_seeded(seed);
    float left = random_between(&soup.random, -4, -1);
    float right = random_between(&soup.random, 1, 4);
    add_box(&soup, v3(-5, -3, -8), v3(10, 3, 8));
    if (seed % 2 == 0) {
      add_quad(&soup, v3(left, 0, 0), v3(right - left, 0, 0), v3(0, 0, 8));
    } else {
      add_box(&soup, v3(left, -1, -(float)(seed % 4 == 1)), v3(right - left, 1, 8));
    }
    BakedRidges ridges = bake_ridges(&soup);
    uint32_t along = 0;
    for (uint32_t i = 0; i < ridges.count; i++) {
      BakedRidge ridge = ridges.all[i];
      float x = ridge.middle.x;
      if (!ridge.is_vertex && hypotf(ridge.middle.y, ridge.middle.z) < 1e-3f) {
        cr_assert_float_eq(x, x < 0 ? (left - 5) / 2 : (right + 5) / 2, 1e-4);
        expect_ridge(ridge, v3(0, 1, 1), GLM_PI_4f);
        along++;
      }
    }
    cr_assert_eq(along, 2);
    // A bridge that reaches into the box has two corners that stick out inside it.
    cr_assert_eq(ridges.vertices, 8 + (seed % 2 == 0 ? 2 : seed % 4 == 1 ? 6 : 4));
  }
}

static Vec3 rounded(Vec3 v) { return v3(roundf(v.x), roundf(v.y), roundf(v.z)); }

// Whether a point is in the open, outside all the boxes.
static bool is_free(const LevelNode *boxes, int count, Vec3 point) {
  for (int i = 0; i < count; i++) {
    if (contains(&boxes[i], point)) {
      return false;
    }
  }
  return true;
}

Test(level, a_floor_of_overlapping_slabs_has_ridges_only_along_its_outline) {
  for (unsigned short seed = 0; seed < 100; seed++) {
    TriangleSoup soup = soup_seeded(seed);
    LevelNode slabs[6];
    for (int i = 0; i < 6; i++) {
      Vec3 low = rounded(random_vector(&soup.random, 4));
      Vec3 size = rounded(v3_add(random_vector(&soup.random, 3), v3_all(5)));
      low.y = -size.y;
      slabs[i] = (LevelNode){.low = low, .high = v3_add(low, size)};
      add_box(&soup, low, size);
    }
    BakedRidges ridges = bake_ridges(&soup);
    for (uint32_t i = 0; i < ridges.count; i++) {
      BakedRidge ridge = ridges.all[i];
      Vec3 beside =
          v3_add(ridge.middle, v3(0.1f * ridge.direction.x, -0.1f, 0.1f * ridge.direction.z));
      cr_assert(ridge.middle.y < -1e-3f || is_free(slabs, 6, beside), "seed %d", seed);
    }
  }
}

Test(level, a_fold_is_a_ridge_on_its_outer_side) {
  for (unsigned short seed = 0; seed < 40; seed++) {
    TriangleSoup soup = soup_seeded(seed);
    float half = random_between(&soup.random, 0.002f, 1.5f);
    add_quad(&soup, v3(0, 0, -1), v3(0, 0, 2), v3(cosf(half), -sinf(half), 0));
    add_quad(&soup, v3(0, 0, -1), v3(0, 0, 2), v3(-cosf(half), -sinf(half), 0));
    BakedRidges ridges = bake_ridges(&soup);
    uint32_t folds = 0;
    for (uint32_t i = 0; i < ridges.count; i++) {
      if (v3_length(ridges.all[i].middle) < 1e-3f) {
        expect_ridge(ridges.all[i], v3(0, 1, 0), half);
        folds++;
      }
    }
    cr_assert_eq(folds, 1);
  }
}

Test(level, a_cancelled_bake_says_so) {
  TriangleSoup soup = soup_seeded(0);
  add_floor(&soup, 0, 0, 4, 1);
  Mesh mesh = mesh_of_bytes(&soup.vertices, &soup.triangles);
  CookProgress progress = {.cancelled = true};
  BakedLevel level;
  Status status;
  cr_assert_not(level_bake(&mesh, (Point){0}, &progress, &level, &status));
  cr_assert_eq(status.code, STATUS_CANCELLED);
  bytes_free(&soup.vertices);
  bytes_free(&soup.triangles);
}
