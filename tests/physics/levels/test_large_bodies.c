// Bodies that are near far more triangles or cells than one workgroup can search.
#include "tests/physics/support/cases.h"

static void step_briefly(void) { scene_step(quick_or_full(12, 30)); }

// After step_briefly, a body in free fall would be moving at 2 m/s or more.
static void assert_stopped_at(SceneBody body, double height) {
  SceneState state = scene_state(body);
  ASSERT_NEAR(state.position.y, height, 0.005);
  ASSERT_LT(fabs(state.velocity.y), 0.05 * GRAVITY * 12 * TICK);
}

// Its peaks reach height 0, and its pits are 2 cm deep.
static const SceneShape *rough_level(double width, double length, double cell_size) {
  SceneRandom random = {1};
  SceneMesh mesh = floor_mesh(width, length, cell_size);
  SET_MESH_HEIGHTS(mesh, draw_between(&random, -0.02, 0));
  return scene_level(mesh);
}

SCENE_TEST(levels, a_large_box_rests_on_the_peaks_of_a_rough_level) {
  const Vec sizes[] = {{6, 6, 6}, {40, 2, 40}, {12.2, 2.6, 2.4}};
  const double cell_sizes[] = {0.05, 1, 0.05};
  SceneBody boxes[LENGTH(sizes)];
  for (int i = 0; i < LENGTH(sizes); i++) {
    SceneWorld *world = scene_world();
    double width = sizes[i].x + 8 * cell_sizes[i];
    double length = sizes[i].z + 8 * cell_sizes[i];
    scene_prop(world, rough_level(width, length, cell_sizes[i]), vec(-width / 2, 0, -length / 2));
    boxes[i] = scene_prop(world, scene_box(sizes[i].x, sizes[i].y, sizes[i].z),
                          vec(0, sizes[i].y / 2 + 0.01, 0));
  }
  step_briefly();
  for (int i = 0; i < LENGTH(sizes); i++) {
    assert_stopped_at(boxes[i], sizes[i].y / 2);
  }
}

static void rest_large_bodies_on_a_fine_floor(bool is_level, double size) {
  const double cell_size = 0.05;
  SceneBody bodies[SHAPE_KINDS];
  for (int kind = 0; kind < SHAPE_KINDS; kind++) {
    double width = kind == KIND_CAPSULE ? 2 * size + 1 : size + 1;
    SceneWorld *world =
        scene_world(.name = kind_name(kind),
                    .terrain = is_level ? NULL : scene_terrain(width, size + 1, cell_size));
    if (is_level) {
      scene_prop(world, scene_level(floor_mesh(width, size + 1, cell_size)), VEC_ZERO);
    }
    bodies[kind] = scene_prop(world, shape_of_kind(kind, size),
                              vec(width / 2, size / 2 + 0.01, size / 2 + 0.5),
                              .orientation = resting_orientation(kind));
  }
  step_briefly();
  for (int kind = 0; kind < SHAPE_KINDS; kind++) {
    assert_stopped_at(bodies[kind], size / 2);
  }
}

SCENE_TEST(levels, a_large_body_rests_on_a_fine_level) {
  rest_large_bodies_on_a_fine_floor(true, quick_or_full(3, 8));
}

SCENE_TEST(levels, a_large_body_rests_on_fine_terrain) {
  rest_large_bodies_on_a_fine_floor(false, 8);
}

SCENE_TEST_EACH_GATHERER(levels, a_slab_of_150_metres_rests_on_flat_terrain) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(160, 160, 1));
  SceneBody slab = scene_prop(world, scene_box(150, 2, 150), vec(80, 1.01, 80));
  step_briefly();
  assert_stopped_at(slab, 1);
}

// Ground 10 m a side and 2 to 4 cm below height 0, with three peaks of one sample about its middle.
static SceneTerrain *three_peaks(int seed) {
  SceneRandom random = {(uint64_t)seed};
  SceneTerrain *terrain = scene_terrain(10, 10, 0.1);
  SCENE_SET_HEIGHTS(terrain, draw_between(&random, -0.04, -0.02));
  double first_angle = draw_between(&random, 0, 2 * M_PI);
  for (int i = 0; i < 3; i++) {
    double angle = first_angle + i * 2 * M_PI / 3;
    double radius = draw_between(&random, 20, 40);
    long row = lround(50 + radius * cos(angle));
    terrain->heights[row * terrain->columns + lround(50 + radius * sin(angle))] = 0;
  }
  return terrain;
}

SCENE_TEST(levels, three_peaks_anywhere_among_many_cells_hold_a_slab) {
  const SceneShape *shapes[] = {scene_box(9, 1, 9), scene_voxelized_box(9, 1, 9, 64)};
  SceneBody slabs[4 * 4];
  int count = 0;
  for (int seed = 0; seed < quick_or_full(1, 4); seed++) {
    const SceneTerrain *terrain = three_peaks(seed);
    SceneMesh mesh = floor_mesh(10, 10, 0.1);
    SET_MESH_HEIGHTS(mesh, terrain->heights[vertex - mesh.vertices]);
    const SceneShape *level = scene_level(mesh);
    for (int i = 0; i < 4; i++) {
      bool is_level = i < 2;
      SceneWorld *world = scene_world(.terrain = is_level ? NULL : terrain);
      if (is_level) {
        scene_prop(world, level, VEC_ZERO);
      }
      slabs[count++] = scene_prop(world, shapes[i % 2], vec(5, 0.51, 5));
    }
  }
  step_briefly();
  for (int i = 0; i < count; i++) {
    assert_stopped_at(slabs[i], 0.5);
    ASSERT_ROTATION_NEAR(scene_state(slabs[i]).orientation, ROTATION_IDENTITY, 0.001);
  }
}

SCENE_TEST(levels, a_hard_landing_on_fine_blocks_does_not_catch_on_their_buried_faces) {
  SceneMesh blocks = {0};
  for (int i = -6; i <= 6; i++) {
    SceneMesh row = {0};
    for (int j = 0; j < 24; j++) {
      Vec size = vec(0.2 + (i + j + 6) % 3 / 70.0, 0.5, 0.25);
      row = scene_mesh_join(row, scene_mesh_box(size, vec(i / 5.0, -0.25, j / 4.0)));
    }
    blocks = scene_mesh_join(blocks, row);
  }
  const SceneShape *level = scene_level(blocks);
  const int kinds[] = {KIND_BOX, KIND_SPHERE, KIND_MESH};
  SceneBody bodies[LENGTH(kinds)][8];
  for (int k = 0; k < LENGTH(kinds); k++) {
    SceneWorld *world = scene_world(.name = kind_name(kinds[k]));
    scene_prop(world, level, VEC_ZERO, .friction = GIVEN(0));
    const SceneShape *shape = shape_of_kind(kinds[k], 1);
    for (int i = 0; i < 8; i++) {
      bodies[k][i] =
          scene_prop(world, shape, vec(0, 0.8, 1 + i / 30.0), .velocity = {0, -12, 30}, APART);
    }
  }
  scene_step(5);
  for (int i = 0; i < LENGTH(kinds) * 8; i++) {
    ASSERT_NEAR(scene_state(bodies[i / 8][i % 8]).velocity.z, 30, 0.3);
  }
}

SCENE_TEST(levels, a_mesh_with_the_most_particles_rests_on_a_fine_level) {
  SceneWorld *world = scene_world();
  scene_prop(world, scene_level(floor_mesh(2, 2, 0.05)), vec(-1, 0, -1));
  const SceneShape *cube = voxelize_with_particles(scene_mesh_box(vec(1, 1, 1), VEC_ZERO), 4096);
  SceneBody body = scene_prop(world, cube, vec(0, 0.51, 0));
  step_briefly();
  assert_stopped_at(body, 0.5);
}

// Two bodies that land on both terrain and a level, each of which is too fine for one workgroup.
static SceneWorld *world_with_split_pairs(void) {
  SceneRandom random = {2};
  SceneTerrain *terrain = scene_terrain(4, 4, 0.05);
  SCENE_SET_HEIGHTS(terrain, draw_between(&random, -0.02, 0));
  SceneWorld *world = scene_world(.terrain = terrain);
  scene_prop(world, rough_level(4, 4, 0.1), VEC_ZERO);
  for (int i = 0; i < 2; i++) {
    scene_prop(world, shape_of_kind(i == 0 ? KIND_BOX : KIND_MESH, 1.5), vec(2, 1.3, 2),
               .orientation = draw_rotation(&random), .velocity = {1, -5, 0}, APART);
  }
  return world;
}

SCENE_TEST(levels, a_pair_that_is_split_among_workgroups_depends_on_its_own_world_alone) {
  SceneWorld *alone = world_with_split_pairs();
  scene_step(6);
  SceneWorld *neighbours[] = {world_with_split_pairs(), world_with_split_pairs()};
  for (int i = 0; i < 3; i++) {
    scene_step_world(neighbours[0], 1);
    scene_step_world(neighbours[1], 1);
    scene_step_worlds(neighbours, 2, 1);
  }
  ASSERT(scene_world_hash(neighbours[0]) == scene_world_hash(alone));
  ASSERT(scene_world_hash(neighbours[1]) == scene_world_hash(alone));
}

// A fan 1 cm over the floor's diagonal.
static SceneMesh slivers(void) {
  enum { COUNT = 40000 };
  SceneMesh mesh = scene_mesh_allocate(COUNT + 1, COUNT - 1);
  for (uint32_t i = 0; i < COUNT; i++) {
    double along = 0.5 * i / (COUNT - 1);
    mesh.vertices[i] = vec(along - 10, 0.01, -10 - along);
  }
  mesh.vertices[COUNT] = vec(10, 0.01, 10);
  for (uint32_t i = 0; i + 1 < COUNT; i++) {
    memcpy(mesh.triangles[i], (uint32_t[]){i, i + 1, COUNT}, sizeof *mesh.triangles);
  }
  return mesh;
}

// A vehicle stands on each side of the fan, where it must be as high as with no fan.
SCENE_TEST(levels, a_vehicle_stands_over_thousands_of_slivers_whose_boxes_all_overlap) {
  SceneMesh plain = scene_mesh_transform(floor_mesh(20, 20, 10), 1, vec(-10, 0, -10));
  const SceneShape *levels[] = {scene_level(plain), scene_level(scene_mesh_join(slivers(), plain))};
  SceneBody vehicles[2][2][2];
  for (int hovers = 0; hovers < 2; hovers++) {
    for (int level = 0; level < 2; level++) {
      SceneWorld *world = scene_world();
      scene_prop(world, levels[level], VEC_ZERO);
      for (int side = 0; side < 2; side++) {
        double x = side == 0 ? -5 : 5;
        vehicles[hovers][side][level] = scene_vehicle(world, hovers ? "hover" : "car",
                                                      vec(x, hovers ? 1.5 : CAR_RIDE_HEIGHT, -x));
      }
    }
  }
  step_briefly();
  for (int i = 0; i < 4; i++) {
    const SceneBody *twins = vehicles[i / 2][i % 2];
    ASSERT_NEAR(scene_state(twins[1]).position.y, scene_state(twins[0]).position.y, 0.001);
  }
}
