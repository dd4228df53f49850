// The fastest bodies over the finest terrain, at the slowest tick: 1,000 cells in one tick.
#include "tests/physics/support/cases.h"

enum { SPEED = 500, TICK_RATE = 10, WALL_Z = 60 };

static void shoot_at_a_wall_of_one_cell(void) {
  const double cell_size = 0.05;
  const double sweep = (double)SPEED / TICK_RATE;
  SceneTerrain *terrain = scene_terrain(2, 120, cell_size);
  SCENE_SET_HEIGHTS(terrain, fabs(z - WALL_Z) < cell_size / 2 ? 8 : 0);
  int count = quick_or_full(3, 24) + 1;
  SceneBody *bodies = SCENE_NEW(SceneBody, SHAPE_KINDS * count);
  for (int kind = 0; kind < SHAPE_KINDS; kind++) {
    SceneWorld *world =
        scene_world(.name = kind_name(kind), .terrain = terrain, .weightless = true);
    const SceneShape *shape = shape_of_kind(kind, 0.2);
    SceneRandom random = {4};
    for (int i = 0; i < count; i++) {
      double gap = i == 0 ? 0.99 * sweep : draw_between(&random, 1, sweep);
      bodies[kind * count + i] = scene_prop(world, shape, vec(1, 2, WALL_Z - gap),
                                            .velocity = {0, 0, SPEED}, .meets = GIVEN(0));
    }
  }
  scene_step(1);
  for (int i = 0; i < SHAPE_KINDS * count; i++) {
    ASSERT_LT(scene_state(bodies[i]).position.z, WALL_Z);
  }
}

SCENE_TEST(levels, a_wall_of_one_cell_stops_a_body_anywhere_along_its_sweep,
           .tick_rate = TICK_RATE) {
  shoot_at_a_wall_of_one_cell();
}

SCENE_TEST(levels, a_wall_of_one_cell_stops_a_body_anywhere_along_its_sweep_by_raster,
           .tick_rate = TICK_RATE, .raster = true) {
  shoot_at_a_wall_of_one_cell();
}
