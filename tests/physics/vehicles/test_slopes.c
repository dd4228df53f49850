// A braked car on a slope holds or slides, as friction says.
#include "tests/physics/vehicles/vehicles.h"

static const double slope_degrees = 15;
static const float ice = 0.1f;

static SceneTerrain *create_slope(float friction) {
  SceneTerrain *terrain = scene_terrain(128, 128, 1);
  SCENE_SET_HEIGHTS(terrain, z * tan(to_radians(slope_degrees)));
  terrain->friction = friction;
  return terrain;
}

static SceneBody park(SceneWorld *world, double x, double z, double facing_degrees) {
  SceneBody car = stand_car(world, x, z, .orientation = rotation_about(VEC_Y, facing_degrees));
  scene_control(car, .brake = 1);
  return car;
}

static double speed_after_two_seconds_on_ice(void) {
  double angle = to_radians(slope_degrees);
  return GRAVITY * (sin(angle) - ice * cos(angle)) * 2;
}

SCENE_TEST(vehicles, a_braked_car_holds_on_a_slope_whichever_way_it_faces) {
  SceneWorld *world = scene_world(.terrain = create_slope(1));
  const double facings[] = {0, 90, 180, 270, 40};
  SceneBody cars[LENGTH(facings)];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = park(world, 20 * i + 20, 64, facings[i]);
  }
  scene_step(120);
  const SceneState *settled = scene_states(cars, LENGTH(cars));
  scene_step(60 * (scene_is_full_run() ? 60 : 10));
  for (int i = 0; i < LENGTH(cars); i++) {
    ASSERT_LT(vec_distance(scene_state(cars[i]).position, settled[i].position), 0.01);
    ASSERT_NEAR(settled[i].position.z, 64, 0.1);
  }
}

SCENE_TEST(vehicles, a_braked_car_slides_down_an_icy_slope) {
  SceneBody cars[3];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = park(scene_world(.terrain = create_slope(ice)), 64, 100, 90 * i);
  }
  scene_step(120);
  for (int i = 0; i < LENGTH(cars); i++) {
    ASSERT_RELATIVE(scene_state(cars[i]).speed, speed_after_two_seconds_on_ice(), 0.03);
  }
}

SCENE_TEST(vehicles, friction_comes_from_the_material_under_each_wheel) {
  SceneTerrain *terrain = create_slope(1);
  terrain->material = 200;
  terrain->material_friction = ice;
  terrain->material_map = SCENE_NEW(uint8_t, terrain->columns * terrain->rows);
  for (int i = 0; i < terrain->columns * terrain->rows; i++) {
    terrain->material_map[i] = i % terrain->columns >= 70 ? terrain->material : 0;
  }
  SceneWorld *world = scene_world(.terrain = terrain);
  // The wheels stand 0.8 m to each side, and the materials meet at x = 69.5.
  SceneBody held = park(world, 68.65, 100, 0);
  SceneBody sliding = park(world, 70.35, 100, 0);
  scene_step(120);
  ASSERT_LT(scene_state(held).speed, 0.01);
  ASSERT_RELATIVE(scene_state(sliding).speed, speed_after_two_seconds_on_ice(), 0.03);
}
