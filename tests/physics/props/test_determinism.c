// A world's results do not depend on what else the server is doing.
#include "tests/support/scene.h"

enum { HASHES = 6, TICKS_PER_HASH = 15 };

// Every kind of body, thrown together, and a car that ploughs through them.
static SceneWorld *create_junkyard(void) {
  SceneWorld *world = scene_world(.terrain = scene_hills(64), .sleeps = true);
  const SceneShape *shapes[] = {scene_box(1, 0.5, 0.8), scene_sphere(0.4), scene_capsule(0.2, 1.2),
                                scene_voxelize(scene_mesh_torus(0.4, 0.15, 48), 24)};
  scene_prop(world, scene_box(6, 0.3, 6), vec(30, 0, 30), .on_ground = true, .mass = 300);
  SceneRandom random = {2};
  for (int i = 0; i < 48; i++) {
    int layer = i / 16;
    scene_prop(world, shapes[i % 7 % 4],
               vec_add_scaled(vec(28, 3, 28), vec(i % 4, layer, i / 4 % 4), 1.3),
               .orientation = draw_rotation(&random), .mass = 20, .restitution = 0.3 * (i % 2));
  }
  scene_control(scene_car(world, vec(30, 0, 18), .velocity = {0, 0, 12}, .on_ground = true),
                .throttle = 1);
  return world;
}

// Boxes inside each other, each with dozens of pairs.
static SceneWorld *create_crowd(void) {
  SceneWorld *world = scene_world(.terrain = scene_hills(64), .sleeps = true);
  SceneRandom random = {1};
  for (int i = 0; i < 60; i++) {
    scene_prop(world, scene_cube(1), draw_in_box(&random, vec(30, 2, 30), vec(31.5, 3.5, 31.5)));
  }
  return world;
}

SCENE_TEST_AT_ORIGIN(props, hashes_repeat_beside_voxelizations_and_a_crowded_neighbour) {
  SceneWorld *alone = create_junkyard();
  uint64_t hashes[HASHES];
  for (int i = 0; i < HASHES; i++) {
    scene_step(TICKS_PER_HASH);
    hashes[i] = scene_world_hash(alone);
    for (int earlier = 0; earlier < i; earlier++) {
      ASSERT(hashes[earlier] != hashes[i]);
    }
  }

  SceneWorld *worlds[] = {create_crowd(), create_junkyard(), create_junkyard()};
  for (int i = 0; i < HASHES; i++) {
    scene_start_voxelizing(scene_mesh_torus(1, 0.2 + i / 1000.0, 16), 16);
    scene_step_worlds(worlds, LENGTH(worlds), TICKS_PER_HASH);
    scene_release_shape(scene_await_shape());
    ASSERT(scene_world_hash(worlds[1]) == hashes[i]);
    ASSERT(scene_world_hash(worlds[2]) == hashes[i]);
  }
  for (int i = 0; i < LENGTH(worlds); i++) {
    ASSERT(scene_world_info(worlds[i])->dropped_pairs == 0);
  }
}
