// Bodies on terrain that craters and patches have changed.
#include "tests/physics/support/cases.h"

// Contacts may overlap by 5 mm.
static const double resting = 0.006;

static const Pb(Scene) * scene_of(const SceneWorld *world) {
  return scene_request(world, "get_scene", "since: 0")->scene;
}

SCENE_TEST(levels, a_ball_rests_in_a_crater_across_four_tiles_and_not_in_the_next_world) {
  SceneWorld *edited = scene_world(.terrain = scene_terrain(128, 128, 1));
  SceneWorld *other = scene_world(.terrain = scene_terrain(128, 128, 1));
  dig_crater(edited, 64, 64, 12, 2);
  const Pb(Scene) *scene = scene_of(edited);
  unsigned tiles_seen = 0;
  for (size_t i = 0; i < scene->n_tiles; i++) {
    const Pb(SceneTile) *tile = scene->tiles[i];
    ASSERT((tile->first_column | 64) == 64 && (tile->first_row | 64) == 64);
    tiles_seen |= 1U << (tile->first_column / 64 + tile->first_row / 32);
  }
  ASSERT(scene->n_tiles == 4 && tiles_seen == 0xf);
  ASSERT(scene_of(other)->n_tiles == 0);

  // The steepest of the facets around the lowest sample falls along both axes.
  double slope = sqrt(2) * (2 - 2 * squared(1 - 1 / squared(12)));
  const double heights[] = {-2 + 0.5 * hypot(1, slope), 0.5};
  SceneBody balls[] = {scene_prop(edited, scene_sphere(0.5), vec(64, 0.5, 64)),
                       scene_prop(other, scene_sphere(0.5), vec(64, 0.5, 64))};
  scene_step(120);
  for (int i = 0; i < 2; i++) {
    Vec position = scene_state(balls[i]).position;
    ASSERT_VEC_NEAR(position, vec(64, heights[i], 64), 0.03);
    ASSERT_NEAR(position.y, heights[i], resting);
  }
}

SCENE_TEST(levels, a_box_lands_on_ground_raised_above_the_former_highest_point) {
  SceneTerrain *ice = scene_terrain(128, 128, 1);
  size_t samples = (size_t)ice->columns * (size_t)ice->rows;
  ice->material_map = memset(SCENE_NEW(uint8_t, samples), 1, samples);
  ice->material = 1;
  ice->material_friction = 0;
  SceneWorld *world = scene_world(.terrain = ice);
  dig_crater(world, 9, 9, 3, 1);
  level_patch(world, 56, 56, 17, 17, 7);
  SceneBody box = scene_prop(world, scene_cube(1), vec(63, 8, 63), .velocity = {2, 0, 2});
  scene_step(60);
  ASSERT_VEC_NEAR(scene_state(box).position, vec(65, 7.5, 65), resting);
}

SCENE_TEST(levels, bodies_asleep_fall_into_a_new_crater_or_patch) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(128, 128, 1), .sleeps = true);
  const double xs[] = {20, 64, 110};
  SceneBody boxes[3];
  for (int i = 0; i < 3; i++) {
    boxes[i] = scene_prop(world, scene_cube(1), vec(xs[i], 0.5, 64));
  }
  scene_step(90);
  const SceneState *states = scene_states(boxes, 3);
  ASSERT(states[0].asleep && states[1].asleep && states[2].asleep);
  dig_crater(world, 64, 64, 20, 2);
  level_patch(world, 100, 63, 12, 20, -1);
  scene_step(1);
  states = scene_states(boxes, 3);
  ASSERT(states[0].asleep && !states[1].asleep && !states[2].asleep);
  scene_step(90);
  // The lowest corners of the box in the crater rest half way to the next samples.
  double bottom = -2 * (1 + squared(1 - 1 / squared(20))) / 2;
  const double heights[] = {0.5, bottom + 0.5, -0.5};
  for (int i = 0; i < 3; i++) {
    ASSERT_NEAR(scene_state(boxes[i]).position.y, heights[i], 2 * resting);
  }
}
