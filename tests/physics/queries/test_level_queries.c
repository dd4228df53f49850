// Casts, ground queries and overlaps on levels, against brute force, and their limit of steps.
#include <stdlib.h>

#include "tests/physics/queries/queries.h"

typedef struct LevelPose {
  Vec axis;
  double degrees;
  double scale;
} LevelPose;

enum { PLAIN, ROTATED, TILTED, POSES };
static const LevelPose poses[POSES] = {
    [PLAIN] = {{0, 1, 0}, 0, 1}, [ROTATED] = {{0, 1, 0}, 37, 2.3}, [TILTED] = {{1, 2, 3}, 25, 0.6}};

static SceneMesh dunes(int samples) {
  SceneRandom random = {14};
  SceneTerrain *terrain = scene_terrain(1.3 * (samples - 1), 1.3 * (samples - 1), 1.3);
  SCENE_SET_HEIGHTS(terrain, draw_between(&random, -0.8, 0.8));
  return scene_mesh_transform(terrain_mesh(terrain), 1, vec(-9, 0, -9));
}

static SceneMesh steps(void) {
  SceneMesh mesh = {0};
  for (int i = 1; i < 9; i++) {
    mesh = scene_mesh_join(mesh, scene_mesh_box(vec(0.3, 0.2 * i, 2), vec(0.3 * i, 0.1 * i, 0)));
  }
  return mesh;
}

// Returns the level's triangles where they then are.
static ConvexPieces spawn_level(SceneWorld *world, SceneMesh mesh, LevelPose pose) {
  Rotation rotation = rotation_about(pose.axis, pose.degrees);
  SceneBody body =
      scene_prop(world, scene_level(mesh), VEC_ZERO, .orientation = rotation, .scale = pose.scale);
  SceneMesh posed = scene_mesh_transform(mesh, pose.scale, VEC_ZERO);
  for (int i = 0; i < posed.vertex_count; i++) {
    posed.vertices[i] = vec_rotate(rotation, posed.vertices[i]);
  }
  return convex_triangles(body.id, posed);
}

static int compare_points(const void *first, const void *second) {
  Vec apart = vec_sub(*(const Vec *)first, *(const Vec *)second);
  double order = apart.x != 0 ? apart.x : apart.y != 0 ? apart.y : apart.z;
  return (order > 0) - (order < 0);
}

// Each vertex and the middle of each edge, once.
static Vec *vertices_and_edges(ConvexPieces triangles, int *count) {
  int all = 6 * triangles.count;
  Vec *points = SCENE_NEW(Vec, all);
  for (int i = 0; i < all; i++) {
    const Vec *corners = triangles.items[i / 6].corners;
    points[i] = vec_scale(vec_add(corners[i % 3], corners[(i + i % 2) % 3]), 0.5);
  }
  qsort(points, (size_t)all, sizeof *points, compare_points);
  *count = 1;
  for (int i = 1; i < all; i++) {
    if (compare_points(&points[i], &points[*count - 1]) != 0) {
      points[(*count)++] = points[i];
    }
  }
  return points;
}

// A ray down at `point` must stop there, or higher up on a triangle that it crosses or grazes.
static void check_stop(ConvexPieces triangles, Vec point, double height) {
  ASSERT_GT(height, point.y - MM);
  bool is_explained = height <= point.y + MM;
  Vec stop = vec(point.x, height, point.z);
  for (int i = 0; i < triangles.count && !is_explained; i++) {
    is_explained = convex_first_touch(&triangles.items[i], MM, stop, VEC_DOWN, 0) == 0;
  }
  ASSERT(is_explained);
}

static void check_rays_down(SceneMesh mesh) {
  for (int pose = 0; pose < POSES; pose++) {
    SceneWorld *world = scene_world();
    ConvexPieces triangles = spawn_level(world, mesh, poses[pose]);
    int count = 0;
    Vec *points = vertices_and_edges(triangles, &count);

    // From close by, a ray can stop early only on another part of the level.
    TestRay *rays = SCENE_NEW(TestRay, count);
    double top = -INFINITY;
    for (int i = 0; i < count; i++) {
      rays[i] = (TestRay){vec_add(points[i], vec(0, 0.05, 0)), VEC_DOWN, 1, 0};
      top = fmax(top, points[i].y + 10);
    }
    const HitRow *hits = cast_many(world, rays, count, 0);
    for (int i = 0; i < count; i++) {
      ASSERT_LT(hits[i].distance, 0.05 + MM);
      ASSERT(hits[i].body == triangles.items[0].body);
    }

    Vec *from_above = SCENE_NEW(Vec, count);
    int chosen = 0;
    for (int i = 0; i < count; i += 1 + count / (10 * query_count()), chosen++) {
      points[chosen] = points[i];
      from_above[chosen] = vec(points[i].x, INFINITY, points[i].z);
      rays[chosen] = (TestRay){{points[i].x, top, points[i].z}, VEC_DOWN, 1e4, 0};
    }
    const GroundRow *ground = find_ground(world, from_above, chosen);
    hits = cast_many(world, rays, chosen, 0);
    for (int i = 0; i < chosen; i++) {
      check_stop(triangles, points[i], ground[i].height);
      check_stop(triangles, points[i], top - hits[i].distance);
    }
  }
}

SCENE_TEST(queries, rays_down_at_the_edges_and_vertices_of_a_level_hit_it) {
  check_rays_down(dunes(15));
  check_rays_down(steps());
}

SCENE_TEST(queries, rays_down_at_the_edges_and_vertices_of_real_levels_hit_them) {
  check_rays_down(scene_mesh_read(scene_data_path("meshes/level_map.obj")));
  check_rays_down(scene_mesh_read(scene_data_path("meshes/stairs.obj")));
}

SCENE_TEST(queries, casts_and_overlaps_agree_with_brute_force_on_a_level) {
  const SceneMesh meshes[] = {dunes(15), steps()};
  int count = query_count();
  for (int m = 0; m < LENGTH(meshes); m++) {
    SceneWorld *world = scene_world();
    ConvexPieces triangles = spawn_level(world, meshes[m], poses[TILTED]);
    SceneRandom random = {15};
    TestRay *rays = SCENE_NEW(TestRay, count);
    Vec *targets = SCENE_NEW(Vec, count);
    for (int i = 0; i < count; i++) {
      targets[i] = vec_add(triangles.items[i % triangles.count].center, draw_vec(&random, 0.7));
      rays[i] = ray_towards(vec_add_scaled(targets[i], draw_direction(&random), 3), targets[i], 6);
    }
    check_casts(world, triangles, rays, count, 0, MM);
    check_casts(world, triangles, rays, count, 0.05, MM);
    check_casts(world, triangles, rays, count, 0.5, MM);
    check_overlaps(world, triangles, targets, count, 0.4, MM);
  }
}

static void assert_over_step_limit(const Pb(ServerMessage) * reply, const char *ray) {
  ASSERT(reply->kind_case == PB(SERVER_MESSAGE__KIND_ERROR));
  ASSERT(strstr(reply->error->message, ray) != NULL);
  ASSERT(strstr(reply->error->message, " 32768 steps") != NULL);
}

SCENE_TEST_AT_ORIGIN(queries, a_cast_that_would_take_too_long_is_refused) {
  SceneWorld *world = scene_world();
  scene_prop(world, scene_level(dunes(160)), VEC_ZERO, .scale = 0.01);
  ASSERT(isfinite(sphere_cast(world, vec(1, 50, 1), VEC_DOWN, 99, 0.05).distance));
  const TestRay rays[] = {{{99, 50, 1}, VEC_DOWN, 99, 0}, {{1, 50, 1}, VEC_DOWN, 99, 0}};
  assert_over_step_limit(scene_try_send(world, &cast_request(world, rays, 2, 30)->base),
                         "rays[1]: ");
}

// A trench keeps the cast among the bounds of every cell, all the way to a wall.
SCENE_TEST(queries, a_cast_that_skims_thousands_of_cells_is_right_or_on_a_level_refused) {
  const double length = 400;
  SceneTerrain *trench = scene_terrain(0.2, length, 0.05);
  SCENE_SET_HEIGHTS(trench, fabs(x - 0.1) < 0.025 && z < length - 1.025 ? 0 : 0.1);
  SceneWorld *worlds[] = {scene_world(.terrain = trench), scene_world()};
  scene_prop(worlds[1], scene_level(terrain_mesh(trench)), VEC_ZERO);
  for (int c = 0; c < 4; c++) {
    bool is_level = c >= 2;
    const SceneWorld *world = worlds[is_level];
    double radius = c % 2 * 0.02;
    // The wall rises by 2 in 1, and the cast is 8 cm up it.
    double wall = length - 1.05 + 0.04 - radius * hypot(1, 2) / 2;
    SceneRandom random = {3};
    for (int i = 0; i < 5; i++) {
      double start = i == 0 ? wall - 20 : i == 1 ? 0 : draw_between(&random, 0, wall);
      TestRay ray = {{0.1, 0.08, start}, VEC_Z, 500, 0};
      const Pb(ServerMessage) *reply =
          scene_try_send(world, &cast_request(world, &ray, 1, radius)->base);
      if (is_level && wall - start > 21 && reply->kind_case == PB(SERVER_MESSAGE__KIND_ERROR)) {
        assert_over_step_limit(reply, "rays[0]: ");
      } else {
        ASSERT_NEAR(hits_of(reply)->distance, wall - start, 0.02);
      }
    }
  }
}
