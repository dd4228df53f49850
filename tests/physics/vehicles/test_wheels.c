// A wheel's width and radius, against every kind of ground and against debris.
#include "tests/physics/vehicles/vehicles.h"

// The built-in car's wheels, as docs/build-a-game/vehicles.md gives them.
static const double radius = CAR_WHEEL_RADIUS;
static const double width = 0.2;
static const double crown = 0.07;
static const Vec hubs[] = {
    {0.8, -0.25, 1.35}, {-0.8, -0.25, 1.35}, {0.8, -0.25, -1.35}, {-0.8, -0.25, -1.35}};
enum { FRONT_LEFT, FRONT_RIGHT, REAR_LEFT, REAR_RIGHT };

static const double fine_cell = 0.05;

typedef enum BlockKind {
  BLOCK_BOX,
  BLOCK_LEVEL,
  BLOCK_FIELD,
  BLOCK_MESH,
  BLOCK_TERRAIN,
  BLOCK_KINDS
} BlockKind;

typedef struct GroundBlock {
  Vec low;
  Vec high;
} GroundBlock;

// How true the edges of a kind are. A mesh's are rounded over a voxel.
static double edge_tolerance(int kind) { return kind == BLOCK_MESH ? 0.02 : 0.003; }

static double height_of_blocks(const GroundBlock *blocks, int count, double x, double z) {
  double height = 0;
  for (int i = 0; i < count; i++) {
    if (x > blocks[i].low.x - 1e-6 && x < blocks[i].high.x + 1e-6 && z > blocks[i].low.z - 1e-6 &&
        z < blocks[i].high.z + 1e-6) {
      height = fmax(height, blocks[i].high.y);
    }
  }
  return height;
}

// Blocks on flat terrain 10 m a side. As terrain, their sides slope down over one cell.
static SceneWorld *world_with_blocks(int kind, const GroundBlock *blocks, int count) {
  if (kind == BLOCK_TERRAIN) {
    SceneTerrain *terrain = scene_terrain(10, 10, fine_cell);
    SCENE_SET_HEIGHTS(terrain, height_of_blocks(blocks, count, x, z));
    return scene_world(.terrain = terrain);
  }
  SceneWorld *world = flat_world(10, 10, 1);
  SceneMesh mesh = {0};
  for (int i = 0; i < count; i++) {
    Vec size = vec_sub(blocks[i].high, blocks[i].low);
    Vec center = vec_add_scaled(blocks[i].low, size, 0.5);
    mesh = scene_mesh_join(mesh, scene_mesh_box(size, center));
    if (kind == BLOCK_BOX) {
      scene_prop(world, scene_box(size.x, size.y, size.z), center, .is_static = true,
                 .friction = GIVEN(1));
    } else if (kind == BLOCK_FIELD) {
      scene_request(world, "add_field", "field: {box: %s, position: %s, solid: true}",
                    scene_yaml_vec(size), scene_yaml_at(world, center));
    }
  }
  if (kind == BLOCK_LEVEL || kind == BLOCK_MESH) {
    scene_prop(world, kind == BLOCK_LEVEL ? scene_level(mesh) : scene_voxelize(mesh, 128), VEC_ZERO,
               .is_static = true, .friction = GIVEN(1));
  }
  return world;
}

// Compressions are those of the last substep's start, a quarter of a tick ago.
static Vec wheel_center(SceneState state, int wheel) {
  double hanging = CAR_TRAVEL - state.vehicle->wheels[wheel]->compression;
  Vec arm = vec_rotate(state.orientation, vec_add_scaled(hubs[wheel], VEC_Y, -hanging));
  Vec velocity = vec_add(state.velocity, vec_cross(state.angular_velocity, arm));
  return vec_add_scaled(vec_add(state.position, arm), velocity, -TICK / 4);
}

// The height of the centre of a wheel that has `distance` to roll until it is over the kerb's edge.
static double height_at_kerb(double distance, double kerb) {
  return fmax(radius, kerb + sqrt(fmax(squared(radius) - squared(fmax(distance, 0)), 0)));
}

SCENE_TEST(vehicles, a_wheel_rolls_up_a_kerb_along_the_arc_of_its_rim) {
  const double kerb = 0.1;
  const int leading_wheels[] = {FRONT_LEFT, REAR_LEFT}; // forwards, and in reverse
  SceneBody cars[BLOCK_KINDS][2];
  int ticks_on_edge[BLOCK_KINDS][2] = {0};
  for (int kind = 0; kind < BLOCK_KINDS; kind++) {
    SceneWorld *world =
        world_with_blocks(kind, &(GroundBlock){{3.5, -0.2, 5}, {6.5, kerb, 6.5}}, 1);
    for (int i = 0; i < 2; i++) {
      cars[kind][i] =
          scene_car(world, vec(5, CAR_RIDE_HEIGHT, 3),
                    .orientation = rotation_about(VEC_Y, 180 * i), .velocity = VEC_Z, APART);
      scene_control(cars[kind][i], .throttle = i == 0 ? 0.15 : -0.15);
    }
  }
  for (int tick = 0; tick < 60; tick++) {
    scene_step(1);
    for (int kind = 0; kind < BLOCK_KINDS; kind++) {
      const SceneState *states = scene_states(cars[kind], 2);
      for (int i = 0; i < 2; i++) {
        Vec center = wheel_center(states[i], leading_wheels[i]);
        ASSERT_NEAR(center.y, height_at_kerb(5 - center.z, kerb), edge_tolerance(kind));
        ticks_on_edge[kind][i] += center.y > radius + 0.01 && center.y < radius + kerb - 0.01;
      }
    }
  }
  for (int kind = 0; kind < BLOCK_KINDS; kind++) {
    for (int i = 0; i < 2; i++) {
      ASSERT_GT(wheel_center(scene_state(cars[kind][i]), leading_wheels[i]).z, 5);
      ASSERT(ticks_on_edge[kind][i] >= 5);
    }
  }
}

// The height that the highest of the discs that make up the tread needs, at a kerb along z = 5. The
// car's roll tilts the discs.
static double height_of_slanted_wheel(SceneState state, Vec center, double kerb) {
  Vec axle = vec_rotate(state.orientation, VEC_X);
  Vec forward = vec_rotate(state.orientation, VEC_Z);
  double highest = -INFINITY;
  for (int disc = -10; disc <= 10; disc++) {
    double x = disc * width / 20;
    double distance = (5 - center.z - x * axle.z) / forward.z;
    highest = fmax(highest, height_at_kerb(distance, kerb) - x * axle.y - crown * fabs(x));
  }
  return highest;
}

SCENE_TEST(vehicles, at_an_angle_a_wheels_shoulder_meets_the_kerb_first) {
  enum { TICKS = 54 };
  const double kerb = 0.08;
  SceneBody cars[BLOCK_KINDS][2];
  for (int kind = 0; kind < BLOCK_KINDS; kind++) {
    SceneWorld *world = world_with_blocks(kind, &(GroundBlock){{3, -0.2, 5}, {7, kerb, 6.5}}, 1);
    for (int i = 0; i < 2; i++) {
      Rotation heading = rotation_about(VEC_Y, i == 0 ? 30 : 60);
      Vec to_wheel = vec_rotate(heading, vec(hubs[FRONT_RIGHT].x, 0, hubs[FRONT_RIGHT].z));
      cars[kind][i] =
          scene_car(world, vec_sub(vec(4.5, CAR_RIDE_HEIGHT, 4.6), to_wheel),
                    .orientation = heading, .velocity = vec_rotate(heading, VEC_Z), APART);
      scene_control(cars[kind][i], .throttle = 0.1);
    }
  }
  for (int tick = 2; tick <= TICKS; tick += 2) {
    scene_step(2);
    for (int kind = 0; kind < BLOCK_KINDS; kind++) {
      const SceneState *states = scene_states(cars[kind], 2);
      for (int i = 0; i < 2; i++) {
        Vec center = wheel_center(states[i], FRONT_RIGHT);
        ASSERT_NEAR(center.y, height_of_slanted_wheel(states[i], center, kerb),
                    2 * edge_tolerance(kind));
        if (tick == TICKS) {
          ASSERT_GT(center.y, radius + kerb - 0.01);
        }
      }
    }
  }
}

static SceneBody park_on_blocks(int kind, const GroundBlock blocks[2]) {
  SceneBody car =
      scene_car(world_with_blocks(kind, blocks, 2), vec(5, CAR_RIDE_HEIGHT + blocks[0].high.y, 5));
  scene_control(car, .brake = 1);
  return car;
}

SCENE_TEST(vehicles, a_wheel_stands_on_a_rail_that_only_its_side_overlaps) {
  const double top = 0.15;
  const GroundBlock rails[] = {{{4.05, -0.2, 3}, {4.15, top, 7}},
                               {{5.85, -0.2, 3}, {5.95, top, 7}}};
  SceneBody cars[BLOCK_KINDS];
  for (int kind = 0; kind < BLOCK_KINDS; kind++) {
    cars[kind] = park_on_blocks(kind, rails);
  }
  scene_step(60);
  for (int kind = 0; kind < BLOCK_KINDS; kind++) {
    SceneState state = scene_state(cars[kind]);
    ASSERT_VEC_NEAR(state.position, vec(5, CAR_RIDE_HEIGHT + top - crown * 0.05, 5),
                    edge_tolerance(kind));
    ASSERT_LT(state.speed, 0.01);
  }
}

SCENE_TEST(vehicles, a_wheel_bridges_a_crack) {
  const double top = 0.4;
  // The left wheels stand along a crack 0.1 m wide, or the front wheels across one 0.3 m wide.
  const GroundBlock slabs[][2] = {{{{4, 0, 3}, {5.75, top, 7}}, {{5.85, 0, 3}, {6.2, top, 7}}},
                                  {{{4, 0, 3.5}, {6, top, 6.2}}, {{4, 0, 6.5}, {6, top, 6.6}}}};
  const double drops[] = {crown * 0.05, radius - sqrt(squared(radius) - squared(0.15))};
  SceneBody cars[2 * BLOCK_KINDS];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = park_on_blocks(i / 2, slabs[i % 2]);
  }
  scene_step(90);
  for (int i = 0; i < LENGTH(cars); i++) {
    SceneState state = scene_state(cars[i]);
    ASSERT_NEAR(wheel_center(state, FRONT_LEFT).y, top + radius - drops[i % 2],
                edge_tolerance(i / 2));
    ASSERT_NEAR(wheel_center(state, REAR_RIGHT).y, top + radius, edge_tolerance(i / 2));
    ASSERT_LT(state.speed, 0.02);
  }
}

SCENE_TEST(vehicles, a_wheel_rolls_over_a_round_body_at_the_sum_of_their_radii) {
  const SceneShape *shapes[] = {scene_sphere(0.1), scene_capsule(0.1, 1)};
  SceneBody cars[2];
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = flat_world(10, 10, 1);
    scene_prop(world, shapes[i], vec(5.8, 0, 5), .orientation = rotation_about(VEC_Z, 90),
               .is_static = true, .friction = GIVEN(1));
    cars[i] = scene_car(world, vec(5, CAR_RIDE_HEIGHT, 3), .velocity = VEC_Z);
    scene_control(cars[i], .throttle = 0.1);
  }
  for (int tick = 0; tick < 60; tick++) {
    scene_step(1);
    for (int i = 0; i < 2; i++) {
      Vec center = wheel_center(scene_state(cars[i]), FRONT_LEFT);
      ASSERT_NEAR(center.y,
                  sqrt(fmax(squared(radius + 0.1) - squared(5 - center.z), squared(radius))),
                  0.004);
    }
  }
  for (int i = 0; i < 2; i++) {
    ASSERT_GT(wheel_center(scene_state(cars[i]), FRONT_LEFT).z, 5.1);
  }
}

SCENE_TEST(vehicles, a_kerb_at_speed_jolts_a_car_by_no_more_than_its_height_gives) {
  const double kerb = 0.05;
  SceneWorld *world = flat_world(64, 32, 1);
  scene_prop(world, scene_box(64, 2 * kerb, 20), vec(32, 0, 20), .is_static = true,
             .friction = GIVEN(1));
  SceneBody cars[8];
  double rises[LENGTH(cars)] = {0};
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] =
        scene_car(world, vec(4 + 4 * i, CAR_RIDE_HEIGHT, 7.3 + 0.0625 * i), .velocity = {0, 0, 30});
  }
  for (int tick = 0; tick < 4; tick++) {
    scene_step(1);
    for (int i = 0; i < LENGTH(cars); i++) {
      rises[i] = fmax(rises[i], scene_state(cars[i]).velocity.y);
    }
  }
  // At speed, each wheel's damper gives the car an impulse of its damping times the kerb's height.
  double by_dampers = 2 * 3200 * kerb / CAR_MASS;
  double by_springs = 2 * CAR_STIFFNESS * kerb * TICK / CAR_MASS;
  for (int i = 0; i < LENGTH(cars); i++) {
    ASSERT_GT(rises[i], by_springs);
    ASSERT_LT(rises[i], by_dampers + 3 * by_springs);
  }
}

SCENE_TEST(vehicles, a_steered_wheel_does_not_jump_onto_a_wall_that_it_overlaps) {
  SceneBody cars[BLOCK_FIELD + 1];
  for (int kind = 0; kind < LENGTH(cars); kind++) {
    SceneWorld *world = world_with_blocks(kind, &(GroundBlock){{5.91, 0, 1}, {6.5, 0.5, 9}}, 1);
    cars[kind] = scene_car(world, vec(5, CAR_RIDE_HEIGHT, 5));
    scene_control(cars[kind], .steer = 1, .brake = 1);
  }
  for (int tick = 0; tick < 30; tick += 3) {
    scene_step(3);
    for (int kind = 0; kind < LENGTH(cars); kind++) {
      ASSERT_NEAR(scene_state(cars[kind]).position.y, CAR_RIDE_HEIGHT, 0.002);
    }
  }
}

SCENE_TEST_AT_ORIGIN(vehicles, a_huge_wheel_bridges_a_ditch_in_finely_meshed_ground) {
  const double huge_radius = 2;
  const double half_ditch = 0.6;
  const double top = 1.5;
  SceneTerrain *terrain = scene_terrain(6, 12, fine_cell);
  SCENE_SET_HEIGHTS(terrain, fabs(z - 9) > half_ditch - 1e-6 ? top : 0);
  SceneMesh mesh = scene_mesh_sheet(6, 12, fine_cell, 0);
  for (int i = 0; i < mesh.vertex_count; i++) {
    mesh.vertices[i].y = terrain->heights[i];
  }
  SceneWorld *worlds[] = {scene_world(.terrain = terrain), scene_world()};
  scene_prop(worlds[1], scene_level(mesh), VEC_ZERO);
  SceneBody cars[2];
  for (int i = 0; i < 2; i++) {
    scene_define_vehicle(
        worlds[i], "giant",
        "tyre: {radius: %g}, wheels: [{position: [1.5, 0, 3]}, {position: [-1.5, 0, 3]},"
        "{position: [1.5, 0, -3]}, {position: [-1.5, 0, -3]}]",
        huge_radius);
    cars[i] = scene_vehicle(worlds[i], "giant", vec(3, top + huge_radius + 0.2, 6));
    scene_control(cars[i], .brake = 1);
  }
  scene_step(20);
  for (int i = 0; i < 2; i++) {
    SceneState state = scene_state(cars[i]);
    Vec front =
        scene_point_of(state, vec(1.5, state.vehicle->wheels[0]->compression - CAR_TRAVEL, 3));
    ASSERT_NEAR(front.y, top + sqrt(squared(huge_radius) - squared(half_ditch)), 0.02);
  }
}

SCENE_TEST_AT_ORIGIN(vehicles, a_wide_wheel_stands_on_a_rail_that_a_narrow_one_would_miss) {
  SceneWorld *world = flat_world(10, 10, 1);
  scene_define_vehicle(world, "wide", "tyre: {width: 0.6}");
  scene_prop(world, scene_box(0.1, 0.2, 4), vec(3.9, 0, 5), .is_static = true);
  scene_prop(world, scene_box(0.1, 0.2, 4), vec(6.1, 0, 5), .is_static = true);
  SceneBody car = scene_vehicle(world, "wide", vec(5, 1, 5));
  scene_step(90);
  ASSERT_NEAR(scene_state(car).position.y, CAR_RIDE_HEIGHT + 0.1 - crown * 0.25, 0.003);
}

typedef struct DebrisKind {
  const SceneShape *shape;
  double height; // of its centre, as it lies on its side
  double mass;
} DebrisKind;

// Cars side by side, each about to run over a piece of debris, on terrain or on a raft. Returns
// each car followed by its piece.
static const SceneBody *line_up_debris(DebrisKind debris, double raft_height, int lanes) {
  const double speeds[] = {0.5, 2, 1};
  const double throttles[] = {0.02, 0.02, 0.6};
  SceneWorld *world = flat_world(128, 32, 1);
  if (raft_height > 0) {
    scene_prop(world, scene_box(120, raft_height, 30), vec(64, raft_height / 2, 16), .mass = 1e5,
               .friction = GIVEN(1));
  }
  SceneRandom random = {3};
  SceneBody *bodies = SCENE_NEW(SceneBody, 2 * lanes);
  for (int lane = 0, count = 0; lane < lanes; lane++) {
    double x = 8 + 4.5 * lane;
    double y = raft_height + debris.height;
    SceneBody car = scene_car(world, vec(x, raft_height + CAR_RIDE_HEIGHT, 5),
                              .velocity = {0, 0, speeds[lane % 3]});
    scene_control(car, .throttle = throttles[lane % 3]);
    bodies[count++] = car;
    bodies[count++] = scene_prop(world, debris.shape,
                                 draw_in_box(&random, vec(x + 0.7, y, 6.7), vec(x + 0.9, y, 6.8)),
                                 .orientation = rotation_about(VEC_Z, 90), .mass = debris.mass);
  }
  return bodies;
}

SCENE_TEST(vehicles, a_wheel_does_not_fire_debris) {
  // A ball, a can, a brick and a tile.
  const DebrisKind kinds[] = {{scene_sphere(0.11), 0.11, 0.43},
                              {scene_capsule(0.04, 0.2), 0.04, 0.35},
                              {scene_box(0.07, 0.2, 0.1), 0.035, 2.5},
                              {scene_box(0.02, 0.3, 0.3), 0.01, 0.1}};
  const double raft_heights[] = {0, 0.5};
  int lanes = scene_is_full_run() ? 24 : 9;
  const SceneBody *rows[2 * LENGTH(kinds)];
  for (int row = 0; row < LENGTH(rows); row++) {
    rows[row] = line_up_debris(kinds[row / 2], raft_heights[row % 2], lanes);
  }
  for (int tick = 0; tick < 70; tick += 2) {
    scene_step(2);
    for (int row = 0; row < LENGTH(rows); row++) {
      const SceneState *states = scene_states(rows[row], 2 * lanes);
      for (int car = 0; car < 2 * lanes; car += 2) {
        // A tyre's top moves at twice the car's speed, and what it pinches slips out faster.
        ASSERT_LT(states[car + 1].speed, 2 * states[car].speed + 3);
        ASSERT_GT(scene_uprightness(states[car]), 0.99);
        // The wheel stays on the ground.
        ASSERT_GT(states[car].position.y, raft_heights[row % 2] + CAR_RIDE_HEIGHT - 0.01);
      }
    }
  }
}
