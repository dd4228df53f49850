// Casts and overlaps on props and vehicles, against formulas and brute force.
#include "tests/physics/queries/queries.h"

// Props of each exact shape and cars, some of them inside each other.
static ConvexPieces spawn_crowd(SceneWorld *world, int count, double span) {
  SceneRandom random = {2};
  ExactShape shapes[30];
  for (int i = 0; i < LENGTH(shapes); i++) {
    shapes[i] = draw_exact_shape(&random, i, 1.5);
  }
  ConvexPieces pieces = {count, SCENE_NEW(ConvexPiece, count)};
  for (int i = 0; i < count; i++) {
    Vec position = draw_vec(&random, span);
    Rotation rotation = draw_rotation(&random);
    bool is_car = i % 11 == 0;
    ExactShape exact = is_car ? (ExactShape){NULL, CAR_HALF_SIZE, 0} : shapes[i % LENGTH(shapes)];
    SceneBody body = is_car ? scene_car(world, position, .orientation = rotation)
                            : scene_prop(world, exact.shape, position, .orientation = rotation,
                                         .is_static = i % 2 == 0);
    pieces.items[i] = convex_box(body.id, position, rotation, exact.half_size, exact.radius);
  }
  return pieces;
}

SCENE_TEST(queries, casts_and_overlaps_agree_with_brute_force_in_a_crowd) {
  const int crowd_sizes[] = {1, 40, quick_or_full(1100, 2100)};
  int count = query_count();
  for (int c = 0; c < LENGTH(crowd_sizes); c++) {
    SceneWorld *world = scene_world();
    double span = 2.2 * cbrt(crowd_sizes[c]);
    ConvexPieces pieces = spawn_crowd(world, crowd_sizes[c], span);
    SceneRandom random = {4};
    TestRay *rays = SCENE_NEW(TestRay, count);
    Vec *positions = SCENE_NEW(Vec, count);
    for (int i = 0; i < count; i++) {
      Vec target = vec_add(pieces.items[i % pieces.count].center, draw_vec(&random, 1.5));
      rays[i] = ray_towards(draw_vec(&random, span + 2), target, 2 * span);
      positions[i] = vec_add(target, draw_vec(&random, 2));
    }
    check_casts(world, pieces, rays, count, 0, MM);
    check_casts(world, pieces, rays, count, 0.01, MM);
    check_casts(world, pieces, rays, count, 0.6, MM);
    check_overlaps(world, pieces, positions, count, 1.5, MM);
  }
}

// The humanoid is made of boxes, each with eight vertices from its lowest corner to its highest.
static ConvexPieces limbs_of(SceneMesh humanoid, SceneBody body, Rotation rotation) {
  ConvexPieces limbs = {humanoid.vertex_count / 8, SCENE_NEW(ConvexPiece, humanoid.vertex_count)};
  const Vec *corners = humanoid.vertices;
  for (int i = 0; i < limbs.count; i++, corners += 8) {
    Vec half_size = vec_scale(vec_sub(corners[7], corners[0]), 0.5);
    Vec center = vec_rotate(rotation, vec_add(corners[0], half_size));
    limbs.items[i] = convex_box(body.id, center, rotation, half_size, 0);
  }
  return limbs;
}

SCENE_TEST(queries, a_mesh_is_met_by_its_shape_and_not_by_its_box) {
  SceneWorld *world = scene_world();
  SceneRandom random = {9};
  const SceneShape *shape = scene_voxelize(scene_mesh_humanoid(), 64);
  double voxel_size = voxels_of(shape)->voxel_size;
  Rotation rotation = draw_rotation(&random);
  SceneBody body = scene_prop(world, shape, VEC_ZERO, .orientation = rotation);
  ConvexPieces limbs = limbs_of(scene_mesh_humanoid(), body, rotation);
  int count = query_count();
  TestRay *rays = SCENE_NEW(TestRay, count);
  Vec *targets = SCENE_NEW(Vec, count);
  for (int i = 0; i < count; i++) {
    targets[i] = vec_rotate(rotation, draw_in_box(&random, vec(-0.5, 0, -0.3), vec(0.9, 1.8, 0.7)));
    if (i % 8 == 0) { // the limbs are thin, so most other rays miss them
      targets[i] = vec_add(limbs.items[i / 8 % limbs.count].center, draw_vec(&random, 0.05));
    }
    rays[i] = ray_towards(vec_add_scaled(targets[i], draw_direction(&random), 4), targets[i], 9);
  }
  const double radii[] = {0, 0.03, 0.3, 2};
  for (int i = 0; i < LENGTH(radii); i++) {
    check_casts(world, limbs, rays, count, radii[i], voxel_size);
  }
  check_overlaps(world, limbs, targets, count, 0.35, voxel_size);
  HitRow inside = raycast(world, limbs.items[2].center, VEC_X, 1);
  ASSERT(inside.distance == 0 && inside.body == body.id);
}

SCENE_TEST(queries, the_hole_of_a_ring_is_empty) {
  SceneWorld *world = scene_world();
  const Vec center = {20, 0, 0};
  SceneBody ring = scene_prop(world, scene_voxelize(scene_mesh_torus(1, 0.3, 48), 64), center);
  HitRow hit = raycast(world, center, VEC_X, 5);
  ASSERT_NEAR(hit.distance, 0.7, 0.02);
  ASSERT_VEC_NEAR(vec_of_floats(hit.normal), vec(-1, 0, 0), 0.15);
  ASSERT(overlap(world, scene_sphere(0.65), center)->n_bodies == 0);
  const Pb(Overlaps) *found = overlap(world, scene_sphere(0.75), center);
  ASSERT(found->n_bodies == 1 && found->bodies[0] == ring.id);
}

SCENE_TEST(queries, a_small_body_is_hit_from_kilometres_away) {
  SceneWorld *world = scene_world();
  SceneBody pebble = scene_prop(world, scene_sphere(0.01), vec(3000, 4000, 0));
  const Vec direction = {3, 4, 0};
  HitRow hit = raycast(world, VEC_ZERO, direction, 1e30);
  ASSERT(hit.body == pebble.id);
  ASSERT_NEAR(hit.distance, 4999.99, MM);
  ASSERT(isinf(raycast(world, vec(0, 0, 0.011), direction, 1e30).distance));
  const double extreme_lengths[] = {0x1p-149, 0x1p125};
  for (int i = 0; i < LENGTH(extreme_lengths); i++) {
    HitRow same = raycast(world, VEC_ZERO, vec_scale(direction, extreme_lengths[i]), 1e4);
    ASSERT(same.body == hit.body && same.distance == hit.distance);
    ASSERT_VEC_NEAR(vec_of_floats(same.normal), vec_of_floats(hit.normal), 0);
  }
}

SCENE_TEST(queries, ties_go_to_the_terrain_and_then_to_the_lowest_id) {
  SceneWorld *world = scene_world(.terrain = scene_terrain(64, 64, 1));
  const SceneShape *cube = scene_cube(2);
  const Vec on_ground = {5, 0, 5};
  const Vec above = {5, 9, 5};
  SceneBody bodies[70];
  for (int i = 0; i < LENGTH(bodies); i++) {
    bodies[i] = scene_prop(world, cube, on_ground, .is_static = true);
  }
  scene_remove(bodies[0]);
  scene_prop(world, cube, on_ground, .is_static = true); // the lowest index, but a higher id
  ASSERT(raycast(world, above, VEC_DOWN, 8).body == bodies[1].id);
  ASSERT(isinf(raycast(world, above, VEC_DOWN, 7.99).distance));
  const TestRay ignoring[] = {{above, VEC_DOWN, 8, bodies[1].id},
                              {above, VEC_DOWN, 8, bodies[0].id}};
  const HitRow *hits = cast_many(world, ignoring, 2, 0);
  ASSERT(hits[0].body == bodies[2].id);
  ASSERT(hits[1].body == bodies[1].id);

  HitRow tie = raycast(world, on_ground, VEC_DOWN, 0);
  ASSERT(tie.distance == 0 && tie.body == 0);
  Pb(Cast) *without_terrain = cast_request(world, &(TestRay){on_ground, VEC_X, 5, 0}, 1, 0);
  without_terrain->has_terrain = true;
  without_terrain->terrain = false;
  HitRow inside = *hits_of(scene_send(world, &without_terrain->base));
  ASSERT(inside.distance == 0 && inside.body == bodies[1].id);
  ASSERT_VEC_NEAR(vec_of_floats(inside.normal), vec(-1, 0, 0), 0);
}

SCENE_TEST(queries, a_vehicle_is_met_by_its_hull_of_either_kind) {
  SceneWorld *world = scene_world();
  const SceneShape *ring = scene_voxelize(scene_mesh_torus(1, 0.3, 48), 64);
  scene_define_vehicle(world, "ring", "hull: {mesh: '%s'}", ring->message->mesh);
  SceneBody car = scene_vehicle(world, "ring", VEC_ZERO);
  SceneBody hover = scene_vehicle(world, "hover", vec(9, 0, 0));
  ASSERT(raycast(world, vec(0, 1, 0), VEC_DOWN, 2).body == 0);
  HitRow on_ring = raycast(world, vec(1, 1, 0), VEC_DOWN, 2);
  ASSERT(on_ring.body == car.id);
  ASSERT_NEAR(on_ring.distance, 0.7, voxels_of(ring)->voxel_size);
  ASSERT(raycast(world, vec(9, 1, 0), VEC_DOWN, 2).body == hover.id);
}

// Where a ray finds the centre of a ball of radius 1 on the Y axis. An overlap must agree with it.
static double ball_height(const SceneWorld *world) {
  HitRow hit = raycast(world, vec(0, 100, 0), VEC_DOWN, 1000);
  ASSERT(overlap(world, scene_box(1, 999, 1), VEC_ZERO)->n_bodies == (isinf(hit.distance) ? 0 : 1));
  return 100.0 - hit.distance - 1;
}

SCENE_TEST_AT_ORIGIN(queries, queries_see_their_own_world_as_it_is_now) {
  SceneWorld *mine = scene_world();
  SceneWorld *other = scene_world();
  ASSERT(ball_height(mine) == -INFINITY);
  scene_prop(other, scene_sphere(1), vec(0, 50, 0));
  SceneBody ball = scene_prop(mine, scene_sphere(1), vec(0, 10, 0));
  ASSERT_NEAR(ball_height(mine), 10, MM);
  ASSERT_NEAR(ball_height(other), 50, MM);
  ASSERT_NEAR(ball_height(mine), 10, MM);
  teleport(ball, vec(0, 30, 0));
  ASSERT_NEAR(ball_height(mine), 30, MM);
  scene_step_world(mine, 60);
  double found = ball_height(mine);
  ASSERT_NEAR(found, scene_state(ball).position.y, MM);
  scene_remove(ball);
  ASSERT(ball_height(mine) == -INFINITY);
}

static uint64_t hash_after_a_pile_falls(bool with_queries) {
  SceneWorld *world = scene_world(.terrain = scene_hills(32), .sleeps = true);
  SceneRandom random = {12};
  const SceneShape *cube = scene_cube(1);
  for (int i = 0; i < 40; i++) {
    scene_prop(world, cube, draw_in_box(&random, vec(12, 4, 12), vec(20, 9, 20)));
  }
  scene_control(scene_car(world, vec(6, 0, 6), .on_ground = true), .throttle = 1);
  TestRay rays[99];
  for (int i = 0; i < LENGTH(rays); i++) {
    Vec origin = draw_in_box(&random, VEC_ZERO, vec(20, 20, 20));
    rays[i] = (TestRay){origin, draw_direction(&random), 50, 0};
  }
  for (int round = 0; round < 10; round++) {
    scene_step_world(world, 4);
    if (with_queries) {
      const HitRow *hits = cast_many(world, rays, LENGTH(rays), 0.3);
      double nearest = INFINITY;
      for (int i = 0; i < LENGTH(rays); i++) {
        nearest = fmin(nearest, hits[i].distance);
      }
      ASSERT(isfinite(nearest));
      ASSERT(overlap(world, scene_sphere(99), vec(16, 0, 16))->n_bodies == 41);
      ASSERT(isfinite(ground_height(world, 3, 3)));
    }
  }
  return scene_world_hash(world);
}

SCENE_TEST_AT_ORIGIN(queries, queries_change_no_tick) {
  uint64_t undisturbed = hash_after_a_pile_falls(false);
  ASSERT(hash_after_a_pile_falls(true) == undisturbed);
}
