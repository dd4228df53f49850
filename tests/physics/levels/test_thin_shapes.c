// Thin, long, hollow and concave shapes, which must meet a level as they do any other floor.
#include "tests/physics/support/cases.h"

typedef enum ThinMesh { BOARD, CARD, STREET_LIGHT, MOTORCYCLE, TABLE, BOWL, THIN_MESHES } ThinMesh;
typedef enum FloorKind { ON_TERRAIN, ON_BOX, ON_LEVEL, ON_FINE_LEVEL, FLOOR_KINDS } FloorKind;

static SceneMesh table(double top_thickness, double leg_width) {
  SceneMesh mesh = scene_mesh_box(vec(1.2, top_thickness, 0.8), vec(0, 0.7, 0));
  for (int i = 0; i < 4; i++) {
    Vec center = vec(i < 2 ? -0.55 : 0.55, 0.35, i % 2 == 0 ? -0.35 : 0.35);
    mesh = scene_mesh_join(mesh, scene_mesh_box(vec(leg_width, 0.7, leg_width), center));
  }
  return mesh;
}

static SceneMesh wheel(double z) {
  SceneMesh mesh = scene_mesh_torus(0.25, 0.06, 16);
  for (int i = 0; i < mesh.vertex_count; i++) {
    Vec flat = mesh.vertices[i];
    mesh.vertices[i] = vec(flat.y, flat.z + 0.31, flat.x + z);
  }
  return mesh;
}

static SceneMesh thin_mesh(int which) {
  switch (which) {
  case BOARD:
    return scene_mesh_box(vec(1.2, 0.08, 1.2), VEC_ZERO);
  case CARD:
    return floor_mesh(1, 0.6, 0.2);
  case STREET_LIGHT:
    return scene_mesh_join(scene_mesh_box(vec(0.1, 6, 0.1), vec(0, 3, 0)),
                           scene_mesh_box(vec(1.5, 0.06, 0.06), vec(0.75, 6, 0)));
  case MOTORCYCLE:
    return scene_mesh_join(scene_mesh_join(wheel(-0.75), wheel(0.75)),
                           scene_mesh_join(scene_mesh_box(vec(0.25, 0.3, 1.5), vec(0, 0.65, 0)),
                                           scene_mesh_box(vec(0.7, 0.04, 0.04), vec(0, 0.8, 0.6))));
  case TABLE:
    return table(0.03, 0.04);
  default:
    return scene_mesh_bowl(0.5, 0.02);
  }
}

// The height of a rotated mesh's lowest vertex, relative to the mesh's origin.
static double lowest_offset(SceneMesh mesh, Rotation orientation) {
  Vec up = vec_unrotate(orientation, VEC_Y);
  double lowest = INFINITY;
  for (int i = 0; i < mesh.vertex_count; i++) {
    lowest = fmin(lowest, vec_dot(mesh.vertices[i], up));
  }
  return lowest;
}

static double lowest_point(SceneMesh mesh, SceneState state) {
  return state.position.y + lowest_offset(mesh, state.orientation);
}

static SceneMesh particles_of(const Pb(Voxels) * voxels) {
  SceneMesh points = scene_mesh_allocate((int)(voxels->particles.len / sizeof(Vec)), 0);
  memcpy(points.vertices, voxels->particles.data, voxels->particles.len);
  return points;
}

// The floor is at height 0, and reaches 8 m each way from the world's origin.
static SceneWorld *world_with_floor(int kind) {
  SceneWorld *world = scene_world(.terrain = kind == ON_TERRAIN ? scene_terrain(16, 16, 4) : NULL);
  world->origin = vec_add(world->origin, vec(8, 0, 8));
  if (kind == ON_BOX) {
    scene_prop(world, scene_box(16, 1, 16), vec(0, -0.5, 0), .is_static = true);
  } else if (kind != ON_TERRAIN) {
    SceneMesh mesh = floor_mesh(16, 16, kind == ON_FINE_LEVEL ? 0.25 : 8);
    scene_prop(world, scene_level(mesh), vec(-8, 0, -8));
  }
  return world;
}

SCENE_TEST(levels, a_thin_mesh_rests_with_its_lowest_point_on_the_floor) {
  SceneWorld *worlds[FLOOR_KINDS];
  const SceneShape *shapes[THIN_MESHES];
  SceneBody bodies[THIN_MESHES][FLOOR_KINDS];
  for (int kind = 0; kind < FLOOR_KINDS; kind++) {
    worlds[kind] = world_with_floor(kind);
  }
  for (int i = 0; i < THIN_MESHES; i++) {
    SceneMesh mesh = thin_mesh(i);
    shapes[i] = scene_voxelize(mesh, 64);
    Rotation lying = i == STREET_LIGHT ? rotation_about(VEC_X, 90)
                     : i == MOTORCYCLE ? rotation_about(VEC_Z, 90)
                                       : ROTATION_IDENTITY;
    Vec position = vec(0.3, 0.05 - lowest_offset(mesh, lying), -2.7);
    for (int kind = 0; kind < FLOOR_KINDS; kind++) {
      bodies[i][kind] =
          scene_prop(worlds[kind], shapes[i], position, .orientation = lying, .mass = 20, APART);
    }
  }
  scene_step(quick_or_full(45, 180));
  for (int i = 0; i < THIN_MESHES; i++) {
    const Pb(Voxels) *voxels = voxels_of(shapes[i]);
    for (int kind = 0; kind < FLOOR_KINDS; kind++) {
      SceneState state = scene_state(bodies[i][kind]);
      ASSERT_NEAR(lowest_point(particles_of(voxels), state), 0, 0.005);
      // A curved surface bulges between its particles.
      ASSERT_GT(lowest_point(thin_mesh(i), state), -voxels->voxel_size / 4);
    }
  }
}

SCENE_TEST(levels, a_mesh_that_starts_sunk_comes_out_on_the_side_of_its_centre) {
  const int meshes[] = {TABLE, BOWL, MOTORCYCLE, BOARD};
  const double depths[] = {0.3, 0.15, 0.35, 0.03};
  SceneWorld *worlds[] = {world_with_floor(ON_LEVEL), world_with_floor(ON_FINE_LEVEL)};
  SceneBody bodies[LENGTH(meshes)][2];
  double voxel_sizes[LENGTH(meshes)];
  for (int i = 0; i < LENGTH(meshes); i++) {
    SceneMesh mesh = thin_mesh(meshes[i]);
    const SceneShape *shape = scene_voxelize(mesh, 64);
    voxel_sizes[i] = vec_largest(vec_sub(shape->bounds_max, shape->bounds_min)) / 64;
    Vec position = vec(0, -depths[i] - lowest_offset(mesh, ROTATION_IDENTITY), 0);
    bodies[i][0] = scene_prop(worlds[0], shape, position, APART);
    bodies[i][1] = scene_prop(worlds[1], shape, position, APART);
  }
  scene_step(45);
  for (int i = 0; i < LENGTH(meshes); i++) {
    for (int j = 0; j < 2; j++) {
      ASSERT_GT(lowest_point(thin_mesh(meshes[i]), scene_state(bodies[i][j])), -voxel_sizes[i] / 2);
    }
  }
}

// Returns `count` bodies of each thin mesh in turn.
static SceneBody *throw_thin_meshes(double speed, int count) {
  SceneWorld *world = scene_world(.name = scene_format("%g m/s", speed));
  scene_prop(world, scene_level(floor_mesh(400, 400, 200)), vec(-200, 0, -200));
  SceneBody *bodies = SCENE_NEW(SceneBody, THIN_MESHES * count);
  for (int which = 0; which < THIN_MESHES; which++) {
    const SceneShape *shape = scene_voxelize(thin_mesh(which), 64);
    SceneRandom random = {(uint64_t)speed};
    for (int i = 0; i < count; i++) {
      double height = draw_between(&random, 6.5, 8) - (speed < 10);
      bodies[which * count + i] =
          scene_prop(world, shape, vec(0, height, 0), .velocity = {0, -speed, 0},
                     .orientation = i == 0 ? ROTATION_IDENTITY : draw_rotation(&random), APART);
    }
  }
  return bodies;
}

static void assert_above_the_floor(const SceneBody *bodies, int count) {
  for (int which = 0; which < THIN_MESHES; which++) {
    SceneMesh mesh = thin_mesh(which);
    for (int i = 0; i < count; i++) {
      ASSERT_GT(lowest_point(mesh, scene_state(bodies[which * count + i])), -0.02);
    }
  }
}

SCENE_TEST(levels, a_thin_mesh_that_is_thrown_at_a_floor_stays_above_it) {
  int count = quick_or_full(4, 64);
  const SceneBody *slow = throw_thin_meshes(5, count);
  const SceneBody *fast = throw_thin_meshes(20, count);
  const SceneBody *fastest = throw_thin_meshes(80, count);
  int fast_ticks = quick_or_full(40, 90);
  scene_step(fast_ticks);
  assert_above_the_floor(fast, count);
  assert_above_the_floor(fastest, count);
  if (fast_ticks < 90) {
    scene_step_world(slow->world, 90 - fast_ticks);
  }
  assert_above_the_floor(slow, count);
}

// In these throws the first hit sets the body spinning by about a radian a tick, and the second
// reverses the spin.
SCENE_TEST(levels, a_body_whose_spin_a_hit_reverses_does_not_turn_through_the_floor) {
  const struct {
    ThinMesh mesh;
    double speed;
    double height;
    Rotation orientation;
  } throws[] = {
      {MOTORCYCLE, 80, 1.2473681, {0.25988818, -0.84921941, -0.33018692, 0.31978294}},
      {MOTORCYCLE, 80, 1.4933730, {0.53125612, 0.33541928, 0.47142234, 0.61888756}},
      {MOTORCYCLE, 80, 1.6867737, {-0.55015270, -0.33133360, -0.55754596, -0.52601574}},
      {MOTORCYCLE, 150, 3.0329444, {-0.35390032, 0.58470578, -0.58740177, 0.43339691}},
      {MOTORCYCLE, 400, 5.6384774, {-0.55015270, -0.33133360, -0.55754596, -0.52601574}},
      {CARD, 40, 0.8566841, {-0.41329594, -0.32733537, -0.78613780, 0.32252966}},
      {CARD, 80, 0.8629351, {0.12431244, 0.75477545, 0.52764299, -0.36939587}},
      {STREET_LIGHT, 150, 2.2578757, {-0.60441802, -0.56424735, -0.00480736, -0.56238837}},
      {STREET_LIGHT, 400, 4.1166456, {0.76519481, -0.40250816, -0.25191106, 0.43474694}},
  };
  SceneWorld *world = scene_world();
  scene_prop(world, scene_level(floor_mesh(400, 400, 200)), vec(-200, 0, -200));
  const SceneShape *shapes[THIN_MESHES] = {0};
  SceneBody bodies[LENGTH(throws)];
  for (int i = 0; i < LENGTH(throws); i++) {
    ThinMesh mesh = throws[i].mesh;
    shapes[mesh] = shapes[mesh] ? shapes[mesh] : scene_voxelize(thin_mesh(mesh), 64);
    bodies[i] = scene_prop(world, shapes[mesh], vec(0, throws[i].height, 0),
                           .orientation = throws[i].orientation,
                           .velocity = {0, -throws[i].speed, 0}, APART);
  }
  SceneBody plank =
      scene_prop(world, scene_box(2, 0.05, 0.3), vec(0, 1.2037862, 0), .velocity = {0, -400, 0},
                 .orientation = {-0.25544202, 0.81763979, -0.13450163, -0.49812032}, APART);
  scene_step(30);
  for (int i = 0; i < LENGTH(throws); i++) {
    ASSERT_GT(lowest_point(thin_mesh(throws[i].mesh), scene_state(bodies[i])), -0.02);
  }
  ASSERT_GT(scene_state(plank).position.y, 0);
}

SCENE_TEST(levels, a_ring_that_is_thrown_over_a_post_is_not_stopped_by_its_top) {
  SceneWorld *world = scene_world(.weightless = true);
  SceneMesh post = scene_mesh_box(vec(0.2, 1, 0.2), vec(0, 0.5, 0));
  SceneMesh floor = scene_mesh_box(vec(8, 1, 8), vec(0, -0.5, 0));
  scene_prop(world, scene_level(scene_mesh_join(post, floor)), VEC_ZERO);
  const double tube_radius = 0.06;
  SceneBody ring =
      scene_prop(world, scene_voxelize(scene_mesh_torus(0.5, tube_radius, 16), 64), vec(0, 1.2, 0),
                 .orientation = rotation_about(VEC_X, 5), .velocity = {0, -80, 0});
  scene_step(1);
  ASSERT_LT(scene_state(ring).position.y, 2 * tube_radius);
}

SCENE_TEST(levels, a_sheet_that_slaps_down_on_bumps_stays_on_them) {
  SceneRandom random = {1};
  SceneMesh bumps = floor_mesh(30, 30, 0.2);
  SET_MESH_HEIGHTS(bumps, draw_between(&random, -0.02, 0));
  const SceneShape *level = scene_level(bumps);
  SceneMesh card = scene_mesh_transform(thin_mesh(CARD), 1, vec(-0.5, 0, -0.3));
  const SceneShape *shapes[] = {scene_box(1, 0.004, 0.6), scene_voxelize(card, 64)};
  const double speeds[] = {quick_or_full(6, 0), 20};
  int cases = 2 * quick_or_full(1, 2);
  int count = quick_or_full(8, 64);
  SceneBody *bodies = SCENE_NEW(SceneBody, cases * count);
  for (int c = 0; c < cases; c++) {
    SceneWorld *world = scene_world();
    scene_prop(world, level, vec(-15, 0, -15));
    random = (SceneRandom){1};
    for (int i = 0; i < count; i++) {
      Rotation orientation = draw_rotation(&random);
      bodies[c * count + i] =
          scene_prop(world, shapes[c % 2], vec(0, 0.1 - lowest_offset(card, orientation), 0),
                     .orientation = orientation, .velocity = {0, -speeds[c / 2], 0}, APART);
    }
  }
  scene_step(quick_or_full(70, 180));
  for (int i = 0; i < cases * count; i++) {
    ASSERT_GT(scene_state(bodies[i]).position.y, -0.02);
  }
}

SCENE_TEST(levels, a_mesh_with_no_thickness_lies_on_ridges) {
  SceneWorld *world = scene_world();
  SceneMesh rails = scene_mesh_join(scene_mesh_box(vec(0.02, 1, 2), vec(0.23, -0.5, 0)),
                                    scene_mesh_box(vec(0.02, 1, 2), vec(0.77, -0.5, 0)));
  scene_prop(world, scene_level(rails), VEC_ZERO);
  SceneBody card =
      scene_prop(world, voxelize_with_particles(thin_mesh(CARD), 8), vec(0, 0.05, 0), .mass = 1);
  scene_step(30);
  const double voxel_size = 1.0 / 64;
  ASSERT_GT(scene_state(card).position.y, 0);
  ASSERT_LT(scene_state(card).position.y, voxel_size);
}

SCENE_TEST(levels, a_hollow_mesh_hangs_on_a_post_with_its_centre_under_the_top) {
  SceneWorld *world = scene_world();
  scene_prop(world, scene_level(scene_mesh_box(vec(0.5, 2, 0.4), vec(0, -1, 0))), VEC_ZERO);
  const double tops[] = {0.03, 0.12};
  SceneBody tables[2];
  for (int i = 0; i < 2; i++) {
    tables[i] = scene_prop(world, scene_voxelize(table(tops[i], 0.1), 64),
                           vec(0, tops[i] / 2 - 0.65, 0), APART);
  }
  scene_step(45);
  const double voxel_size = 1.2 / 64;
  for (int i = 0; i < 2; i++) {
    ASSERT_VEC_NEAR(scene_state(tables[i]).position, vec(0, tops[i] / 2 - 0.7, 0), voxel_size / 2);
  }
}

SCENE_TEST(levels, a_sheet_is_not_pressed_through_the_floor_by_a_load) {
  const SceneShape *shapes[] = {scene_box(1, 0.004, 1), scene_voxelized_box(1, 0.004, 1, 64)};
  SceneBody plates[4];
  SceneBody loads[4];
  for (int i = 0; i < 4; i++) {
    SceneWorld *world = world_with_floor(i < 2 ? ON_TERRAIN : ON_LEVEL);
    plates[i] = scene_prop(world, shapes[i % 2], vec(0, 0.002, 0), .mass = 1);
    loads[i] = scene_prop(world, scene_cube(0.6), vec(0, 0.8, 0), .mass = 300);
  }
  scene_step(45);
  for (int i = 0; i < 4; i++) {
    scene_remove(loads[i]);
  }
  scene_step(30);
  for (int i = 0; i < 4; i++) {
    ASSERT_NEAR(scene_state(plates[i]).position.y, 0.002, 0.005);
  }
}
