// A level's walls repel a hover car as a field's do.
#include "tests/physics/support/fields.h"

typedef struct WallBlock {
  Vec size;
  Vec center;
} WallBlock;

static const WallBlock floor_block = {{200, 1, 200}, {0, -0.5, 0}};
enum { AHEAD, BESIDE };
static const WallBlock walls[] = {
    [AHEAD] = {{200, 8, 1}, {0, 4, 12.5}}, [BESIDE] = {{1, 8, 200}, {3, 4, 0}}};

static SceneMesh mesh_of(WallBlock block) { return scene_mesh_box(block.size, block.center); }

static SceneBody start_car(SceneWorld *world, Vec velocity, double heading_degrees) {
  SceneBody car = scene_vehicle(world, "hover", vec(0, HOVER_RIDE_HEIGHT, 0), .velocity = velocity,
                                .orientation = rotation_about(VEC_Y, heading_degrees));
  scene_control(car, .throttle = 0.2);
  return car;
}

static SceneWorld *world_of_fields(const WallBlock *blocks, int count) {
  SceneWorld *world = scene_world();
  add_field(world, "floor: {}");
  for (int i = 0; i < count; i++) {
    add_field_at(world, blocks[i].center, "box: %s, gravity: 0", scene_yaml_vec(blocks[i].size));
  }
  return world;
}

// With `is_joined` the floor and the blocks are one level, and otherwise one each.
static SceneWorld *world_of_levels(const WallBlock *blocks, int count, bool is_joined) {
  SceneWorld *world = scene_world();
  SceneMesh mesh = mesh_of(floor_block);
  for (int i = 0; i < count; i++) {
    if (!is_joined) {
      scene_prop(world, scene_level(mesh), VEC_ZERO);
      mesh = (SceneMesh){0};
    }
    mesh = scene_mesh_join(mesh, mesh_of(blocks[i]));
  }
  scene_prop(world, scene_level(mesh), VEC_ZERO);
  return world;
}

SCENE_TEST(fields, a_hover_car_takes_the_path_among_levels_that_fields_would_give_it) {
  const Vec velocity = {3, 0, 12};
  SceneBody cars[3][3];
  for (int i = 0; i < 3; i++) {
    // The wall ahead, the wall beside, and then both.
    const WallBlock *blocks = &walls[i % 2];
    int count = i < 2 ? 1 : 2;
    cars[i][0] = start_car(world_of_fields(blocks, count), velocity, 10);
    cars[i][1] = start_car(world_of_levels(blocks, count, true), velocity, 10);
    cars[i][2] = start_car(world_of_levels(blocks, count, false), velocity, 10);
  }
  for (int round = 0; round < 12; round++) {
    scene_step(10);
    for (int i = 0; i < 3; i++) {
      const SceneState *states = scene_states(cars[i], 3);
      ASSERT_VEC_NEAR(states[1].position, states[0].position, 0.05);
      ASSERT_VEC_NEAR(states[2].position, states[0].position, 0.05);
    }
  }
}

SCENE_TEST(fields, a_wall_of_many_triangles_in_two_levels_pushes_once) {
  SceneWorld *world = world_of_levels(NULL, 0, true);
  const SceneShape *half = scene_level(floor_mesh(6, 6, 0.05));
  scene_prop(world, half, vec(-6.2, 0, 4), .orientation = rotation_about(VEC_X, -90));
  scene_prop(world, half, vec(-0.2, 0, 4), .orientation = rotation_about(VEC_X, -90));
  scene_request(world, "define_vehicle",
                "name: probe, hover: {engines: "
                "[[0.9, 0, 1.9], [0.9, 0, -1.9], [-0.9, 0, 1.9], [-0.9, 0, -1.9]]}");
  SceneBody car = scene_vehicle(world, "probe", vec(0, HOVER_RIDE_HEIGHT, 0.5));
  scene_control(car, .throttle = 0.2);
  scene_step(150);
  // The two front engines balance the thrust: pull / 2 * (2 * ride height / clearance - 1)^2.
  double clearance = 2 * HOVER_RIDE_HEIGHT / (1 + sqrt(0.2 * 25 / (9.81 / 2)));
  ASSERT_VEC_NEAR(scene_state(car).position, vec(0, HOVER_RIDE_HEIGHT, 4 - 1.9 - clearance), 0.02);
}

SCENE_TEST(fields, a_moving_wall_pushes_a_hover_car_ahead_of_it) {
  SceneWorld *world = world_of_levels(NULL, 0, true);
  scene_prop(world, scene_level(mesh_of(walls[AHEAD])), VEC_ZERO, .is_kinematic = true,
             .velocity = {0, 0, -10});
  SceneBody car = start_car(world, VEC_ZERO, 0);
  for (int round = 0; round < 12; round++) {
    scene_step(10);
    ASSERT_NEAR(scene_state(car).position.y, HOVER_RIDE_HEIGHT, 0.1);
  }
  double wall = 12 - 10 * 2;
  double nose = scene_state(car).position.z + 2;
  ASSERT_LT(nose, wall - 0.5);
}

SCENE_TEST(fields, the_buried_sides_of_floor_tiles_are_no_walls) {
  SceneWorld *tiled = scene_world();
  const SceneShape *tile = scene_level(scene_mesh_box(vec(10, 1, 4), VEC_ZERO));
  for (int z = -2; z < 6; z++) {
    scene_prop(tiled, tile, vec(0, -0.5, 4 * z));
  }
  SceneBody on_tiles = start_car(tiled, VEC_ZERO, 0);
  SceneBody on_field = start_car(world_of_fields(NULL, 0), VEC_ZERO, 0);
  for (int round = 0; round < 12; round++) {
    scene_step(10);
    ASSERT_VEC_NEAR(scene_state(on_tiles).position, scene_state(on_field).position, 0.005);
  }
}
