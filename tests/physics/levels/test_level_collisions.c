// Bodies and vehicles on the triangles of levels.
#include "tests/physics/support/cases.h"

static const char *const models[] = {"car", "hover"};

// Boxes side by side with flush tops, of sizes that leave no vertex shared.
static SceneMesh blocks(int count) {
  SceneMesh mesh = {0};
  for (int i = 0; i < count; i++) {
    mesh = scene_mesh_join(mesh, scene_mesh_box(vec(8 + i / 7.0, 1, 2), vec(4, -0.5, 1 + 2 * i)));
  }
  return mesh;
}

SCENE_TEST(levels, a_body_rests_on_the_true_surface) {
  const SceneShape *floors[] = {scene_level(floor_mesh(8, 8, 0.1)),
                                scene_level(floor_mesh(8, 8, 4))};
  SceneBody bodies[2 * SHAPE_KINDS];
  for (int i = 0; i < LENGTH(bodies); i++) {
    int kind = i % SHAPE_KINDS;
    SceneWorld *world = scene_world();
    scene_prop(world, floors[i / SHAPE_KINDS], VEC_ZERO);
    bodies[i] = scene_prop(world, shape_of_kind(kind, 1), vec(4, 1, 4),
                           .orientation = resting_orientation(kind));
  }
  scene_step(60);
  for (int i = 0; i < LENGTH(bodies); i++) {
    SceneState state = scene_state(bodies[i]);
    ASSERT_VEC_NEAR(state.position, vec(4, 0.5, 4), 0.005);
    ASSERT_LT(state.speed, 0.005);
  }
}

SCENE_TEST(levels, nothing_snags_on_the_inner_edges_or_seams_of_a_flat_floor) {
  const SceneShape *floors[] = {scene_level(floor_mesh(8, 48, 0.5)), scene_level(blocks(24))};
  const double speeds[] = {2, 30};
  SceneBody bodies[2 * SHAPE_KINDS][2];
  for (int i = 0; i < LENGTH(bodies); i++) {
    int kind = i % SHAPE_KINDS;
    SceneWorld *world = scene_world();
    scene_prop(world, floors[i / SHAPE_KINDS], VEC_ZERO, .friction = GIVEN(0));
    for (int j = 0; j < 2; j++) {
      bodies[i][j] =
          scene_prop(world, shape_of_kind(kind, 1), vec(2 + 4 * j, 0.5, 2),
                     .orientation = resting_orientation(kind), .velocity = {0, 0, speeds[j]});
    }
  }
  for (int round = 0; round < 16; round++) {
    scene_step(5);
    for (int i = 0; i < LENGTH(bodies); i++) {
      const SceneState *states = scene_states(bodies[i], 2);
      for (int j = 0; j < 2; j++) {
        ASSERT_VEC_NEAR(states[j].velocity, vec(0, 0, speeds[j]), 0.03);
        ASSERT_NEAR(states[j].position.y, 0.5, 0.005);
      }
    }
  }
}

SCENE_TEST(levels, a_hard_landing_does_not_catch_on_the_buried_faces_between_blocks) {
  const SceneShape *level = scene_level(blocks(12));
  const SceneShape *shapes[] = {scene_cube(1), scene_sphere(0.5), NULL};
  const Vec velocity = {0, -12, 30};
  SceneBody bodies[LENGTH(shapes)][16];
  for (int k = 0; k < LENGTH(shapes); k++) {
    SceneWorld *world = scene_world();
    scene_prop(world, level, VEC_ZERO, .friction = GIVEN(0));
    for (int i = 0; i < 16; i++) {
      double z = 3 + i / 8.0;
      bodies[k][i] =
          shapes[k] == NULL
              ? scene_car(world, vec(4, 1.5, z), .velocity = velocity, APART)
              : scene_prop(world, shapes[k], vec(4, 1.25, z), .velocity = velocity, APART);
    }
  }
  scene_step(20);
  for (int i = 0; i < LENGTH(shapes) * 16; i++) {
    ASSERT_NEAR(scene_state(bodies[i / 16][i % 16]).velocity.z, 30, 0.3);
  }
}

SCENE_TEST(levels, long_debris_does_not_whip_through_a_floor) {
  const SceneShape *level = scene_level(floor_mesh(120, 120, 60));
  const SceneShape *shapes[] = {scene_capsule(0.05, 2), scene_box(2, 0.05, 0.3)};
  const double speeds[] = {20, 50, 80};
  const int cases = LENGTH(shapes) * LENGTH(speeds);
  int count = quick_or_full(32, 256);
  SceneBody *bodies = SCENE_NEW(SceneBody, cases * count);
  for (int c = 0; c < cases; c++) {
    SceneWorld *world = scene_world();
    scene_prop(world, level, vec(-60, 0, -60));
    SceneRandom random = {3};
    for (int i = 0; i < count; i++) {
      double height = draw_between(&random, 3, 4);
      bodies[c * count + i] =
          scene_prop(world, shapes[c % 2], vec(0, height, 0), .orientation = draw_rotation(&random),
                     .velocity = {0, -speeds[c / 2], 0}, APART);
    }
  }
  scene_step(20);
  const SceneState *states = scene_states(bodies, cases * count);
  for (int i = 0; i < cases * count; i++) {
    ASSERT_GT(states[i].position.y, 0);
  }
}

SCENE_TEST(levels, a_body_that_is_jointed_to_a_level_still_stands_on_it) {
  SceneWorld *world = scene_world();
  SceneBody level = scene_prop(world, scene_level(floor_mesh(80, 80, 40)), VEC_ZERO);
  SceneBody car = scene_car(world, vec(8, CAR_RIDE_HEIGHT, 8));
  SceneBody brick = scene_prop(world, scene_cube(1), vec(4, 2, 4), .mass = 10);
  scene_joint(car, level, "distance: {min_length: 0}, other_anchor: %s",
              scene_yaml_at(world, VEC_ZERO));
  SceneJoint weld = scene_joint(level, brick, "fixed: {}, break_torque: 1");
  scene_step(30);
  ASSERT_NEAR(scene_state(car).position.y, CAR_RIDE_HEIGHT, 0.01);
  ASSERT_RELATIVE(scene_joint_state(weld)->force->y, -10 * GRAVITY, 0.01);
}

SCENE_TEST(levels, a_box_slides_down_a_rotated_level_as_the_formula_says) {
  SceneWorld *world = scene_world();
  Rotation tilt = rotation_about(VEC_X, 30);
  scene_prop(world, scene_level(floor_mesh(16, 16, 1)), VEC_ZERO, .orientation = tilt, .scale = 0.5,
             .friction = GIVEN(0.3));
  SceneBody box = scene_prop(world, scene_cube(1), vec_rotate(tilt, vec(4, 0.5, 1)),
                             .orientation = tilt, .friction = GIVEN(0.3));
  scene_step(60);
  ASSERT_RELATIVE(scene_state(box).speed, GRAVITY * (sin(M_PI / 6) - 0.3 * cos(M_PI / 6)), 0.01);
}

SCENE_TEST(levels, a_wall_with_no_thickness_stops_a_fast_body_from_either_side) {
  const SceneShape *wall = scene_level(floor_mesh(16, 16, 1));
  const double sides[] = {1, -1};
  SceneBody bodies[SHAPE_KINDS * 8];
  for (int kind = 0; kind < SHAPE_KINDS; kind++) {
    SceneWorld *world = scene_world(.name = kind_name(kind), .weightless = true);
    scene_prop(world, wall, vec(0, 16, 0), .orientation = rotation_about(VEC_X, 90));
    const SceneShape *shape = shape_of_kind(kind, 0.3);
    SceneRandom random = {3};
    for (int i = 0; i < 8; i++) {
      bodies[8 * kind + i] = scene_prop(world, shape, vec(4 + i, 8, sides[i % 2] * (3 + i / 3.0)),
                                        .orientation = draw_rotation(&random),
                                        .velocity = {0, 0, -sides[i % 2] * 150}, APART);
    }
  }
  for (int tick = 1; tick <= 8; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(bodies, LENGTH(bodies));
    for (int i = 0; i < LENGTH(bodies); i++) {
      ASSERT_GT(states[i].position.z * sides[i % 2], tick < 8 ? 0 : 0.145);
    }
  }
}

static SceneMesh spike(Vec tip) {
  const Vec corners[] = {{0, 0, 0}, {0.3, -1, 0}, {-0.2, -1, 0.3}, {-0.2, -1, -0.3}};
  const uint32_t faces[3][3] = {{0, 1, 2}, {0, 2, 3}, {0, 3, 1}};
  SceneMesh mesh = scene_mesh_allocate(4, 3);
  memcpy(mesh.vertices, corners, sizeof corners);
  memcpy(mesh.triangles, faces, sizeof faces);
  return scene_mesh_transform(mesh, 1, tip);
}

SCENE_TEST(levels, ridges_and_peaks_hold_a_face) {
  const Vec tips[] = {{5.4, 0, -0.4}, {6.6, 0, -0.4}, {6, 0, 0.7}};
  SceneMesh mesh = scene_mesh_join(scene_mesh_box(vec(0.05, 1, 6), vec(-0.5, -0.5, 0)),
                                   scene_mesh_box(vec(0.05, 1, 6), vec(0.5, -0.5, 0)));
  for (int i = 0; i < LENGTH(tips); i++) {
    mesh = scene_mesh_join(mesh, spike(tips[i]));
  }
  SceneBody slabs[2][2];
  for (int k = 0; k < 2; k++) {
    SceneWorld *world = scene_world();
    scene_prop(world, scene_level(mesh), VEC_ZERO);
    for (int i = 0; i < 2; i++) {
      slabs[k][i] =
          scene_prop(world, shape_of_kind(k ? KIND_MESH : KIND_BOX, 2), vec(6 * i, 1.3, 0));
    }
  }
  scene_step(90);
  for (int i = 0; i < 4; i++) {
    ASSERT_VEC_NEAR(scene_state(slabs[i / 2][i % 2]).position, vec(6 * (i % 2), 1, 0), 0.01);
  }
}

SCENE_TEST(levels, a_car_drives_on_a_level_as_on_terrain) {
  SceneWorld *worlds[] = {scene_world(.terrain = scene_terrain(64, 64, 1)), scene_world()};
  scene_prop(worlds[1], scene_level(floor_mesh(64, 64, 1)), VEC_ZERO, .friction = GIVEN(1));
  SceneBody cars[2];
  for (int i = 0; i < 2; i++) {
    cars[i] = scene_car(worlds[i], vec(40, CAR_RIDE_HEIGHT, 10));
    scene_control(cars[i], .throttle = 1, .steer = 0.3);
  }
  scene_step(180);
  const SceneState *ends = scene_states(cars, 2);
  ASSERT_VEC_NEAR(ends[1].position, ends[0].position, 0.05);
  ASSERT_VEC_NEAR(ends[1].velocity, ends[0].velocity, 0.05);
}

static void cross_a_bridge(const char *model, double ride_height) {
  SceneWorld *world = scene_world(.name = model, .terrain = scene_terrain(48, 128, 1));
  SceneMesh deck = floor_mesh(8, 100, 1);
  SET_MESH_HEIGHTS(deck, clamped(z * 0.15, 0, 4.5));
  scene_prop(world, scene_level(deck), vec(20, 0, 16), .friction = GIVEN(1));
  SceneBody above = scene_vehicle(world, model, vec(24, 0, 10), .on_ground = true);
  SceneBody under = scene_vehicle(world, model, vec(14, 0, 70), .on_ground = true,
                                  .orientation = rotation_about(VEC_Y, 90));
  double rest = scene_state(under).position.y;
  ASSERT_NEAR(rest, ride_height, 0.4);
  scene_control(above, .throttle = 0.7);
  scene_control(under, .throttle = 0.3);
  for (int tick = 20; scene_state(above).position.z < 75; tick += 20) {
    ASSERT_LT(tick, 900);
    scene_step(20);
    Vec position = scene_state(under).position;
    ASSERT_NEAR(position.y, rest, 0.05);
    if (position.x > 32) {
      scene_control(under, .brake = 1);
    }
  }
  ASSERT_GT(scene_state(under).position.x, 28);
  ASSERT_NEAR(scene_state(above).position.y, 4.5 + rest, 0.1);
  ASSERT_GT(scene_uprightness(scene_state(above)), 0.99);
}

SCENE_TEST(levels, one_car_climbs_onto_a_bridge_while_another_passes_under) {
  cross_a_bridge("car", CAR_RIDE_HEIGHT);
}

SCENE_TEST(levels, one_hover_car_climbs_onto_a_bridge_while_another_passes_under) {
  cross_a_bridge("hover", 1.5);
}

SCENE_TEST(levels, a_tunnel_keeps_a_swerving_vehicle_inside) {
  const SceneShape *tunnel = scene_level(scene_mesh_box(vec(8, 4, 200), vec(0, 2, 90)));
  SceneBody vehicles[2];
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = scene_world(.name = models[i]);
    scene_prop(world, tunnel, VEC_ZERO, .friction = GIVEN(1));
    vehicles[i] = scene_vehicle(world, models[i], vec(0, 1.2, 0), .velocity = {12, 6, 40});
    scene_control(vehicles[i], .throttle = 1, .steer = -0.2);
  }
  for (int round = 0; round < 40; round++) {
    scene_step(3);
    for (int i = 0; i < 2; i++) {
      Vec position = scene_state(vehicles[i]).position;
      ASSERT_LT(fabs(position.x), 3.55);
      ASSERT_GT(position.y, 0.45);
      ASSERT_LT(position.y, 3.55);
    }
  }
  ASSERT_GT(scene_state(vehicles[0]).position.z, 30);
  ASSERT_GT(scene_state(vehicles[1]).position.z, 30);
}

// Twice the signed area of a triangle, seen from above.
static double plan_area(Vec a, Vec b, Vec c) {
  return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

// The height of the mesh straight below a point, by brute force.
static double height_below(SceneMesh mesh, Vec point) {
  double highest = -INFINITY;
  for (int i = 0; i < mesh.triangle_count; i++) {
    Vec a = mesh.vertices[mesh.triangles[i][0]];
    Vec b = mesh.vertices[mesh.triangles[i][1]];
    Vec c = mesh.vertices[mesh.triangles[i][2]];
    Vec areas = vec(plan_area(b, c, point), plan_area(c, a, point), plan_area(a, b, point));
    double total = areas.x + areas.y + areas.z;
    if (fabs(total) > 1e-9 && areas.x * total >= 0 && areas.y * total >= 0 &&
        areas.z * total >= 0) {
      double height = vec_dot(areas, vec(a.y, b.y, c.y)) / total;
      highest = height <= point.y ? fmax(highest, height) : highest;
    }
  }
  return highest;
}

static void drop_bodies_on(const char *file) {
  SceneMesh mesh = scene_mesh_read(scene_data_path(file));
  const SceneShape *level = scene_level(mesh);
  SceneWorld *world = scene_world();
  scene_prop(world, level, VEC_ZERO, .friction = GIVEN(1));
  int count = quick_or_full(24, 200);
  SceneBody *bodies = SCENE_NEW(SceneBody, count);
  SceneRandom random = {5};
  for (int i = 0; i < count; i++) {
    Vec start = draw_in_box(&random, level->bounds_min, level->bounds_max);
    start.y = level->bounds_max.y + 1;
    bodies[i] = scene_prop(world, shape_of_kind(i % SHAPE_KINDS, 0.4), start,
                           .orientation = draw_rotation(&random), APART);
  }
  const SceneState *before = scene_states(bodies, count);
  bool *has_landed = SCENE_NEW(bool, count);
  int landed = 0;
  for (int tick = 0; tick < quick_or_full(120, 240); tick++) {
    scene_step(1);
    const SceneState *now = scene_states(bodies, count);
    for (int i = 0; i < count; i++) {
      Vec position = now[i].position;
      double ground = height_below(mesh, vec(position.x, before[i].position.y, position.z));
      ASSERT_GT(position.y - ground, 0.17);
      if (position.y - ground < 0.45 && !has_landed[i]) {
        has_landed[i] = true;
        landed++;
      }
    }
    before = now;
  }
  ASSERT_GT(landed, 0.4 * count);
}

SCENE_TEST(levels, what_is_dropped_on_a_real_map_never_passes_through_it) {
  drop_bodies_on("meshes/level_map.obj");
}

SCENE_TEST(levels, what_is_dropped_on_real_stairs_never_passes_through_them) {
  drop_bodies_on("meshes/stairs.obj");
}
