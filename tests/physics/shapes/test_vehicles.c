// Vehicles on the new shapes, and with them as their hulls.
#include "tests/physics/shapes/solids.h"

SCENE_TEST(shapes, a_car_drives_on_hulls_cylinders_and_compounds_as_on_a_box) {
  const GroundKind grounds[] = {GROUND_BOX, GROUND_HULL, GROUND_CYLINDER, GROUND_COMPOUND};
  SceneBody cars[4];
  for (int i = 0; i < 4; i++) {
    cars[i] = scene_car(world_with_ground(grounds[i], 0.5, VEC_ZERO), vec(10, CAR_RIDE_HEIGHT, 4));
    scene_control(cars[i], .throttle = 1, .steer = 0.1);
  }
  scene_step(120);
  SceneState on_box = scene_state(cars[0]);
  ASSERT_GT(on_box.speed, 8);
  for (int i = 1; i < 4; i++) {
    SceneState state = scene_state(cars[i]);
    ASSERT_VEC_NEAR(state.position, on_box.position, 0.02);
    ASSERT_VEC_NEAR(state.velocity, on_box.velocity, 0.02);
  }
}

// The deck sails on and turns, and the car drives along it as it does on firm ground.
SCENE_TEST(shapes, a_car_drives_on_a_moving_deck_of_any_shape) {
  const Vec size = {12, 1, 60};
  const Vec middle = {0, -0.5, 20};
  const SceneChild halves[] = {{scene_box(12, 1, 30), .position = {0, -0.5, 5}},
                               {hull_box(vec(12, 1, 30), VEC_ZERO), .position = {0, -0.5, 35}}};
  const SceneShape *decks[] = {scene_level(scene_mesh_box(size, middle)), hull_box(size, middle),
                               scene_compound(halves, 2)};
  const Vec sailing = {6, 0.5, -3};
  SceneWorld *firm = scene_world(.name = "firm");
  scene_floor(firm, 200);
  SceneBody cars[4];
  SceneBody ships[3];
  for (int i = 0; i < 4; i++) {
    SceneWorld *world = i < 3 ? scene_world() : firm;
    if (i < 3) {
      ships[i] = scene_prop(world, decks[i], VEC_ZERO, .is_kinematic = true, .velocity = sailing,
                            .friction = GIVEN(1));
    }
    scene_define_vehicle(world, "sleek", "drag: 0");
    cars[i] = scene_vehicle(world, "sleek", vec(0, CAR_RIDE_HEIGHT, 0),
                            .velocity = i < 3 ? sailing : VEC_ZERO);
    scene_control(cars[i], .throttle = 1);
  }
  scene_step(180);
  Vec expected = scene_state(cars[3]).position;
  ASSERT_GT(expected.z, 22);
  for (int i = 0; i < 3; i++) {
    ASSERT_VEC_NEAR(scene_point_in(scene_state(ships[i]), scene_state(cars[i]).position), expected,
                    0.1);
  }
}

// A wall stops the vehicle where its shape, and not the box around that, meets the wall.
SCENE_TEST(shapes, a_vehicle_collides_by_the_shape_of_its_hull) {
  const Vec wedge[] = {{-0.9, -0.3, -2}, {0.9, -0.3, -2}, {-0.9, 0.7, -2},
                       {0.9, 0.7, -2},   {-0.9, -0.3, 2}, {0.9, -0.3, 2}};
  const SceneChild cabin[] = {{scene_box(1.8, 0.4, 4), .position = {0, -0.1, 0}},
                              {scene_box(1.6, 0.6, 2), .position = {0, 0.4, -1}}};
  const struct {
    const char *hull;
    double reach; // of its part that is over 0.45 m above its origin
  } cases[] = {{scene_format("mesh: '%s'", scene_hull(wedge, 6)->message->mesh), -1},
               {scene_format("shape: {mesh: '%s'}", scene_compound(cabin, 2)->message->mesh), 0},
               {"shape: {cylinder: {radius: 1.5, height: 1}}, center: [0, 0.2, 0]", 1.5}};
  SceneBody cars[3];
  for (int i = 0; i < 3; i++) {
    SceneWorld *world = world_with_ground(GROUND_TERRAIN, 0, VEC_ZERO);
    scene_define_vehicle(
        world, "odd",
        "hull: {%s}, wheels: [{position: [0.8, -0.25, 1.3]}, {position: [-0.8, -0.25, 1.3]},"
        " {position: [0.8, -0.25, -1.3]}, {position: [-0.8, -0.25, -1.3]}], center_of_mass: [0, "
        "-0.3, 0]",
        cases[i].hull);
    scene_prop(world, scene_box(8, 2, 2), vec(12, CAR_RIDE_HEIGHT + 1.45, 13), .is_static = true);
    cars[i] = scene_vehicle(world, "odd", vec(12, CAR_RIDE_HEIGHT, 10 - cases[i].reach),
                            .velocity = {0, 0, 1});
    scene_control(cars[i], .throttle = 0.02);
  }
  scene_step(180);
  for (int i = 0; i < 3; i++) {
    SceneState state = scene_state(cars[i]);
    ASSERT_LT(state.speed, 0.3);
    // The wedge also presses itself down, and so gets a little further.
    ASSERT_NEAR(state.position.z, 12 - cases[i].reach, i == 0 ? 0.3 : 0.02);
  }
}
