// Fast bodies against thin ones: nothing tunnels, and a near miss stays a miss.
#include "tests/physics/vehicles/vehicles.h"

enum { BULLET_KINDS = 5 };

static void create_bullets(const SceneShape *shapes[BULLET_KINDS]) {
  shapes[0] = scene_cube(0.2);
  shapes[1] = scene_sphere(0.1);
  shapes[2] = scene_capsule(0.05, 0.2);
  shapes[3] = scene_voxelized_box(0.2, 0.2, 0.2, 64);
  shapes[4] = scene_voxelize(scene_mesh_torus(0.07, 0.03, 48), 64);
}

typedef enum ThinWallKind { WALL_BOX, WALL_MESH, WALL_TERRAIN, WALL_KINDS } ThinWallKind;

// The wall is just past x = 20, and in layer 2.
static SceneWorld *world_with_wall(int kind) {
  if (kind == WALL_TERRAIN) {
    SceneTerrain *terrain = scene_terrain(32, 32, 0.25);
    SCENE_SET_HEIGHTS(terrain, x == 20.25 ? 10 : 0);
    return scene_world(.terrain = terrain);
  }
  SceneWorld *world = scene_world();
  scene_prop(world, kind == WALL_BOX ? scene_box(0.1, 8, 8) : scene_voxelized_box(0.1, 8, 8, 64),
             vec(20.15, 5, 16), .is_static = true, .layers = GIVEN(2));
  return world;
}

// At 150 m/s towards the wall, from any phase of a tick. Odd shots come at a slant.
static SceneBody shoot(SceneWorld *world, const SceneShape *shape, int shot, double spin,
                       SceneRandom *random) {
  double slant = draw_between(random, -0.5, 0.5) * (shot % 2);
  double start = 19.7 - 2.5 * draw_between(random, 0, 2);
  double height = draw_between(random, 4, 6);
  Rotation orientation = shot > 0 ? draw_rotation(random) : ROTATION_IDENTITY;
  return scene_prop(world, shape, vec(start, height, 16 - tan(slant) * (20 - start)),
                    .orientation = orientation, .velocity = {150 * cos(slant), 0, 150 * sin(slant)},
                    .angular_velocity = draw_vec(random, spin), .meets = GIVEN(2));
}

SCENE_TEST(vehicles, a_small_fast_body_stops_at_a_thin_wall) {
  const SceneShape *shapes[BULLET_KINDS];
  create_bullets(shapes);
  int shots = scene_is_full_run() ? 20 : 8;
  SceneBody *bullets = SCENE_NEW(SceneBody, WALL_KINDS * 2 * BULLET_KINDS * shots);
  int count = 0;
  for (int kind = 0; kind < WALL_KINDS; kind++) {
    SceneWorld *world = world_with_wall(kind);
    for (int spin = 0; spin <= 30; spin += 30) {
      SceneRandom random = {3};
      for (int i = 0; i < BULLET_KINDS * shots; i++) {
        bullets[count++] = shoot(world, shapes[i / shots], i % shots, spin, &random);
      }
    }
  }
  for (int tick = 0; tick < 4; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(bullets, count);
    for (int i = 0; i < count; i++) {
      ASSERT_LT(states[i].position.x, 20.15);
    }
  }
  for (int i = 0; i < count; i++) {
    ASSERT_LT(scene_state(bullets[i]).velocity.x, 3);
  }
}

SCENE_TEST_AT_ORIGIN(vehicles, a_fast_body_that_just_misses_is_not_turned_aside) {
  const SceneShape *shapes[BULLET_KINDS];
  create_bullets(shapes);
  SceneWorld *world = scene_world(.weightless = true);
  const SceneShape *posts[] = {scene_cube(1), scene_sphere(0.5), scene_voxelized_box(1, 1, 1, 64)};
  const double starts[] = {-1, -1.9, -2.7};
  SceneBody bullets[LENGTH(posts) * BULLET_KINDS * LENGTH(starts)];
  for (int post = 0, count = 0; post < LENGTH(posts); post++) {
    scene_prop(world, posts[post], vec(0, 0, 10 * post), .is_static = true, .layers = GIVEN(2));
    for (int i = 0; i < BULLET_KINDS * 3; i++) {
      bullets[count++] = scene_prop(world, shapes[i / 3], vec(starts[i % 3], 0.61, 10 * post),
                                    .velocity = {150, 0, 0}, .meets = GIVEN(2));
    }
  }
  scene_step(4);
  for (int i = 0; i < LENGTH(bullets); i++) {
    ASSERT_VEC_NEAR(scene_state(bullets[i]).velocity, vec(150, 0, 0), 0.01);
  }
}

SCENE_TEST(vehicles, cars_meeting_head_on_do_not_pass_through) {
  enum { LANES = 9, TICKS = 5 };
  SceneMesh hull = scene_mesh_join(scene_mesh_box(vec(1.8, 0.6, 4), vec(0, -0.2, 0)),
                                   scene_mesh_box(vec(1.5, 0.6, 1.8), vec(0, 0.2, -0.3)));
  const char *const models[] = {"car", "mesh"};
  SceneBody pairs[LENGTH(models) * LANES][2];
  for (int model = 0, count = 0; model < LENGTH(models); model++) {
    SceneWorld *world = flat_world(128, 64, 1);
    scene_define_vehicle(world, "mesh", "hull: {mesh: '%s'}",
                         scene_voxelize(hull, 64)->message->mesh);
    for (int i = 0; i < LANES; i++, count++) {
      pairs[count][0] = scene_vehicle(world, models[model], vec(10 + 12 * i, 0, 25),
                                      .on_ground = true, .velocity = {0, 0, 80});
      pairs[count][1] = scene_vehicle(world, models[model], vec(10 + 12.1 * i, 0, 33 + 0.3 * i),
                                      .on_ground = true, .orientation = rotation_about(VEC_Y, 180),
                                      .velocity = {0, 0, -80});
    }
  }
  for (int tick = 1; tick <= TICKS; tick++) {
    scene_step(1);
    for (int i = 0; i < LENGTH(pairs); i++) {
      const SceneState *states = scene_states(pairs[i], 2);
      ASSERT_GT(states[1].position.z - states[0].position.z, 3.3);
      if (tick == TICKS) {
        ASSERT_LT(fabs(states[0].velocity.z + states[1].velocity.z), 1);
        ASSERT_LT(states[0].velocity.z, 40);
      }
    }
  }
}
