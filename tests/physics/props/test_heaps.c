// Concave props in heaps. Overlaps are measured with the shapes' own formulas, at points that have
// nothing to do with the server's particles.
#include "tests/support/scene.h"

enum { RING, BOWL, ELL, HEAP_SHAPES, RANDOM_POINTS = 6000 };

typedef struct HeapShape {
  const SceneShape *shape;
  const Vec *points; // on its surface
  int point_count;
} HeapShape;

static double bar_distance(Vec point, Vec center, Vec half_size) {
  return vec_largest(vec_sub(vec_abs(vec_sub(point, center)), half_size));
}

// Negative inside the shape.
static double signed_distance(int shape, Vec p) {
  switch (shape) {
  case RING:
    return sqrt(squared(sqrt(p.x * p.x + p.z * p.z) - 0.37) + p.y * p.y) - 0.13;
  case BOWL:
    return fmax(fabs(vec_length(p) - 0.46) - 0.04, p.y);
  default:
    return fmin(bar_distance(p, vec(0.325, 0, 0), vec(0.5, 0.175, 0.175)),
                bar_distance(p, vec(0, 0.325, 0), vec(0.175, 0.5, 0.175)));
  }
}

static double triangle_area(SceneMesh mesh, int triangle) {
  const uint32_t *corners = mesh.triangles[triangle];
  Vec first = mesh.vertices[corners[0]];
  return vec_length(vec_cross(vec_sub(mesh.vertices[corners[1]], first),
                              vec_sub(mesh.vertices[corners[2]], first))) /
         2;
}

// Edges go deepest, so the power crowds the points towards the triangle's edges and corners.
static Vec draw_on_triangle(SceneRandom *random, SceneMesh mesh, int triangle) {
  Vec sum = VEC_ZERO;
  double total = 0;
  for (int corner = 0; corner < 3; corner++) {
    double weight = pow(draw_between(random, 0, 1), 1 / 0.3);
    sum = vec_add_scaled(sum, mesh.vertices[mesh.triangles[triangle][corner]], weight);
    total += weight;
  }
  return vec_scale(sum, 1 / total);
}

// Its points are every vertex, and others that are spread by area.
static HeapShape create_shape(SceneMesh mesh) {
  Vec *points = SCENE_NEW(Vec, mesh.vertex_count + RANDOM_POINTS);
  int count = 0;
  for (; count < mesh.vertex_count; count++) {
    points[count] = mesh.vertices[count];
  }
  double area = 0;
  for (int i = 0; i < mesh.triangle_count; i++) {
    area += triangle_area(mesh, i);
  }
  SceneRandom random = {0};
  double covered = 0;
  for (int i = 0; i < mesh.triangle_count; i++) {
    covered += triangle_area(mesh, i);
    while (count < mesh.vertex_count + lround(RANDOM_POINTS * covered / area)) {
      points[count++] = draw_on_triangle(&random, mesh, i);
    }
  }
  return (HeapShape){scene_voxelize(mesh, 64), points, count};
}

static const HeapShape *create_shapes(void) {
  HeapShape *shapes = SCENE_NEW(HeapShape, HEAP_SHAPES);
  shapes[RING] = create_shape(scene_mesh_torus(0.37, 0.13, 48));
  shapes[BOWL] = create_shape(scene_mesh_bowl(0.5, 0.08));
  shapes[ELL] = create_shape(scene_mesh_l_shape(1, 0.35));
  return shapes;
}

// How deep `shape` at `state` is inside the shape of kind `other_kind` at `other`.
static double depth_in_prop(const HeapShape *shape, SceneState state, int other_kind,
                            SceneState other) {
  Rotation back = {-other.orientation.x, -other.orientation.y, -other.orientation.z,
                   other.orientation.w};
  Rotation relative = rotation_then(state.orientation, back);
  Vec shift = scene_point_in(other, state.position);
  double depth = -INFINITY;
  for (int i = 0; i < shape->point_count; i++) {
    Vec point = vec_add(shift, vec_rotate(relative, shape->points[i]));
    depth = fmax(depth, -signed_distance(other_kind, point));
  }
  return depth;
}

// The props take the shapes in turn, and lie in a square pit about (8, 8).
static void assert_no_deep_overlap(const HeapShape *shapes, const SceneBody *props, int count,
                                   double pit_width) {
  const SceneState *states = scene_states(props, count);
  for (int i = 0; i < count; i++) {
    const HeapShape *shape = &shapes[i % HEAP_SHAPES];
    double depth_in_pit = -INFINITY;
    for (int k = 0; k < shape->point_count; k++) {
      Vec point = scene_point_of(states[i], shape->points[k]);
      double in_wall = fmax(fabs(point.x - 8), fabs(point.z - 8)) - pit_width / 2;
      depth_in_pit = fmax(depth_in_pit, fmax(-point.y, in_wall));
    }
    ASSERT_LT(depth_in_pit, 0.03);
    for (int j = 0; j < count; j++) {
      if (j != i && vec_distance(states[i].position, states[j].position) < 1.8) {
        ASSERT_LT(depth_in_prop(shape, states[i], j % HEAP_SHAPES, states[j]), 0.03);
      }
    }
  }
}

// Builds the pit, and spawns props in layers over it.
static SceneBody *pour(SceneWorld *world, const HeapShape *shapes, int count, double width) {
  for (int side = -1; side <= 1; side += 2) {
    double at = 8 + side * (width + 1) / 2;
    scene_prop(world, scene_box(width + 2, 40, 1), vec(8, 19, at), .is_static = true);
    scene_prop(world, scene_box(1, 40, width + 2), vec(at, 19, 8), .is_static = true);
  }
  SceneBody *props = SCENE_NEW(SceneBody, count);
  SceneRandom random = {7};
  int across = (int)lround(width / 1.5);
  for (int i = 0; i < count; i++) {
    const SceneShape *shape = shapes[i % HEAP_SHAPES].shape;
    int layer = i / (across * across);
    Vec cell = vec(i % across + 0.5, layer + 0.5, i / across % across + 0.5);
    Vec center = vec_add_scaled(vec(8 - width / 2, 0, 8 - width / 2), cell, 1.5);
    Rotation orientation = draw_rotation(&random);
    Vec offset =
        vec_rotate(orientation, vec_scale(vec_add(shape->bounds_min, shape->bounds_max), 0.5));
    props[i] = scene_prop(world, shape, vec_sub(center, offset), .orientation = orientation);
  }
  return props;
}

static double furthest_move_in_a_second(const SceneBody *props, int count) {
  const SceneState *before = scene_states(props, count);
  scene_step(60);
  const SceneState *after = scene_states(props, count);
  double furthest = 0;
  for (int i = 0; i < count; i++) {
    furthest = fmax(furthest, vec_distance(after[i].position, before[i].position));
  }
  return furthest;
}

SCENE_TEST_AT_ORIGIN(props, a_heap_of_concave_props_comes_to_rest_and_none_sinks) {
  int count = scene_is_full_run() ? 500 : 40;
  double width = scene_is_full_run() ? 7.5 : 3;
  SceneWorld *world = scene_world(.terrain = scene_terrain(16, 16, 1));
  const HeapShape *shapes = create_shapes();
  const SceneBody *props = pour(world, shapes, count, width);
  scene_step(300);
  // The last ring to roll or bowl to rock takes its time, with nothing but contact to slow it.
  double moved = INFINITY;
  for (int second = 0; second < 40 && moved >= 0.005; second++) {
    moved = furthest_move_in_a_second(props, count);
  }
  ASSERT_LT(moved, 0.005);
  assert_no_deep_overlap(shapes, props, count, width);
  ASSERT(scene_world_info(world)->dropped_pairs == 0);
}

SCENE_TEST_AT_ORIGIN(props, props_that_start_inside_each_other_come_apart) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(16, 16, 1));
  const HeapShape *shapes = create_shapes();
  const Vec positions[] = {[RING] = {8, 0.13, 6}, [BOWL] = {8, 0.5, 8}, [ELL] = {7.8, 0.3, 8}};
  SceneBody props[HEAP_SHAPES];
  for (int i = 0; i < HEAP_SHAPES; i++) {
    props[i] = scene_prop(world, shapes[i].shape, positions[i]);
  }
  scene_step(180);
  assert_no_deep_overlap(shapes, props, HEAP_SHAPES, 16);
}
