// The hull against the terrain.
#include "tests/physics/vehicles/vehicles.h"

#define INERT "self_righting: {automatic: false}, drag: 0"

static const double cell_sizes[] = {0.5, 1, 4};

static Vec hull_corner(SceneState state, int corner) {
  return scene_point_of(state, box_corner_at(CAR_HALF_SIZE, corner));
}

static double deepest_corner(const SceneTerrain *terrain, SceneState state) {
  double deepest = -INFINITY;
  for (int i = 0; i < 8; i++) {
    Vec corner = hull_corner(state, i);
    deepest = fmax(deepest, scene_terrain_height(terrain, corner.x, corner.z) - corner.y);
  }
  return deepest;
}

SCENE_TEST_EACH_GATHERER(vehicles, a_drop_at_80_metres_a_second_never_passes_through) {
  const Vec velocities[] = {{0, -80, 0}, {0, 0, 80}, {0, -56.6, 56.6}};
  int orientations = 2 + (scene_is_full_run() ? 14 : 4);
  SceneBody *cars = SCENE_NEW(SceneBody, LENGTH(cell_sizes) * orientations * LENGTH(velocities));
  int count = 0;
  for (int size = 0; size < LENGTH(cell_sizes); size++) {
    SceneWorld *world = flat_world(240, 280, cell_sizes[size]);
    scene_define_vehicle(world, "inert", INERT);
    SceneRandom random = {1};
    for (int i = 0; i < orientations; i++) {
      Rotation orientation = i == 0   ? ROTATION_IDENTITY
                             : i == 1 ? ON_ITS_ROOF
                                      : draw_rotation(&random);
      for (int j = 0; j < LENGTH(velocities); j++) {
        cars[count++] =
            scene_vehicle(world, "inert", vec(120.3, 10, 80.1), .orientation = orientation,
                          .velocity = velocities[j], .meets = GIVEN(0));
      }
    }
  }
  for (int tick = 0; tick < 120; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(cars, count);
    for (int i = 0; i < count; i++) {
      for (int corner = 0; corner < 8; corner++) {
        ASSERT_GT(hull_corner(states[i], corner).y, -0.01);
      }
      ASSERT_LT(states[i].speed, 82);
    }
  }
}

SCENE_TEST_EACH_GATHERER(vehicles, a_spike_one_cell_wide_holds_up_the_hull) {
  SceneBody cars[2];
  Vec tips[2];
  for (int i = 0; i < 2; i++) {
    double cell = i == 0 ? 0.25 : 0.5;
    tips[i] = vec(20 * cell, 0.6, 20 * cell);
    SceneTerrain *terrain = scene_terrain(40 * cell, 40 * cell, cell);
    SCENE_SET_HEIGHTS(terrain, x == tips[i].x && z == tips[i].z ? tips[i].y : 0);
    cars[i] = scene_car(scene_world(.terrain = terrain), vec(tips[i].x, 1.5, tips[i].z));
  }
  for (int tick = 0; tick < 120; tick += 4) {
    scene_step(4);
    for (int i = 0; i < 2; i++) {
      ASSERT_LT(scene_point_in(scene_state(cars[i]), tips[i]).y, -CAR_HALF_SIZE.y + 0.01);
    }
  }
  for (int i = 0; i < 2; i++) {
    ASSERT(scene_state(cars[i]).vehicle->hull_contacts >= 1);
    ASSERT_NEAR(scene_state(cars[i]).position.y, 0.6 + CAR_HALF_SIZE.y, 0.02);
  }
}

SCENE_TEST_EACH_GATHERER(vehicles, a_spike_between_the_wheels_is_felt_at_speed) {
  SceneTerrain *terrain = scene_terrain(16, 128, 0.5);
  SCENE_SET_HEIGHTS(terrain, x == 8 && z == 20 ? 0.5 : 0);
  for (int speed = 10; speed <= 60; speed += 50) {
    SceneWorld *world = scene_world(.terrain = terrain);
    SceneBody over = stand_car(world, 8.1, 10, .velocity = {0, 0, speed});
    SceneBody beside = stand_car(world, 11, 10, .velocity = {0, 0, speed});
    scene_step_world(world, 12 * 60 / speed);
    ASSERT_GT(vec_distance(scene_state(over).velocity, scene_state(beside).velocity), 0.2 * speed);
    ASSERT_NEAR(scene_state(beside).position.y, CAR_RIDE_HEIGHT, 0.002);
  }
}

SCENE_TEST_EACH_GATHERER(vehicles, a_car_at_80_metres_a_second_stops_at_a_cliff) {
  enum { CARS = 4, TICKS = 120 };
  SceneBody cars[LENGTH(cell_sizes)][CARS];
  for (int size = 0; size < LENGTH(cell_sizes); size++) {
    SceneTerrain *terrain = scene_terrain(64, 64, cell_sizes[size]);
    SCENE_SET_HEIGHTS(terrain, z > 40 ? 20 : 0);
    SceneWorld *world = scene_world(.terrain = terrain);
    for (int i = 0; i < CARS; i++) {
      cars[size][i] = stand_car(world, 8 + 9.1 * i, 20 + i / 3.0, .velocity = {0, 0, 80});
      scene_control(cars[size][i], .throttle = 1);
    }
  }
  for (int tick = 1; tick <= TICKS; tick++) {
    scene_step(1);
    for (int size = 0; size < LENGTH(cell_sizes); size++) {
      const SceneState *states = scene_states(cars[size], CARS);
      for (int i = 0; i < CARS; i++) {
        ASSERT_LT(states[i].position.y, 3);
        ASSERT_LT(states[i].position.z, 40 + cell_sizes[size] / 2);
        if (tick == TICKS) {
          ASSERT_LT(states[i].speed, 3);
          ASSERT_GT(states[i].position.z, 35);
        }
      }
    }
  }
}

SCENE_TEST_EACH_GATHERER(vehicles, a_cliff_met_at_an_angle_is_never_entered) {
  SceneTerrain *terrain = scene_terrain(256, 128, 1);
  SCENE_SET_HEIGHTS(terrain, z > 100 ? 20 : 0);
  SceneWorld *world = scene_world(.terrain = terrain);
  const double degrees[] = {10, 30, 45, 70};
  SceneBody cars[LENGTH(degrees)];
  for (int i = 0; i < LENGTH(cars); i++) {
    Rotation heading = rotation_about(VEC_Y, degrees[i]);
    cars[i] = stand_car(world, 20, 90, .orientation = heading,
                        .velocity = vec_rotate(heading, vec(0, 0, 80)), APART);
  }
  for (int tick = 0; tick < 90; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(cars, LENGTH(cars));
    for (int i = 0; i < LENGTH(cars); i++) {
      for (int j = 0; j < 8; j++) {
        Vec corner = hull_corner(states[i], j);
        ASSERT_LT(corner.z - corner.y / 20, 100.15); // the cliff leans back by one cell
      }
      ASSERT_LT(states[i].position.y, 10);
      ASSERT_LT(states[i].speed, 80.1);
    }
  }
}

SCENE_TEST_EACH_GATHERER(vehicles, a_thin_wall_at_any_angle_to_the_grid_stops_150_metres_a_second) {
  enum { CARS = 6 };
  const double degrees[] = {0, 24, 45, -45};
  const Vec middle = {64, 0, 64};
  Vec normals[LENGTH(degrees)];
  SceneBody cars[LENGTH(degrees)][CARS];
  for (int wall = 0; wall < LENGTH(degrees); wall++) {
    Rotation heading = rotation_about(VEC_Y, degrees[wall]);
    normals[wall] = vec_rotate(heading, VEC_Z);
    SceneTerrain *terrain = scene_terrain(128, 128, 0.5);
    SCENE_SET_HEIGHTS(terrain,
                      fabs(vec_dot(vec_sub(vec(x, 0, z), middle), normals[wall])) < 0.4 ? 20 : 0);
    SceneWorld *world = scene_world(.terrain = terrain);
    for (int i = 0; i < CARS; i++) {
      Vec start = vec_add(middle, vec_rotate(heading, vec(2.3 * i, 0, -12 - 0.5 * i)));
      cars[wall][i] = stand_car(world, start.x, start.z, .orientation = heading,
                                .velocity = vec_scale(normals[wall], 150));
    }
  }
  for (int tick = 0; tick < 30; tick++) {
    scene_step(1);
    for (int wall = 0; wall < LENGTH(degrees); wall++) {
      const SceneState *states = scene_states(cars[wall], CARS);
      for (int i = 0; i < CARS; i++) {
        ASSERT_LT(vec_dot(vec_sub(states[i].position, middle), normals[wall]), -0.5);
        ASSERT_LT(states[i].position.y, 10);
      }
    }
  }
}

SCENE_TEST_EACH_GATHERER(vehicles, a_hull_rests_across_a_ridge_that_no_corner_touches) {
  SceneTerrain *terrain = scene_terrain(64, 64, 8);
  SCENE_SET_HEIGHTS(terrain, z == 32 ? 2 : 0);
  SceneWorld *world = scene_world(.terrain = terrain);
  // The centre of mass hangs under the ridge, so the balance is stable.
  scene_define_vehicle(world, "inert", INERT ", center_of_mass: [0, 0.7, 0]");
  SceneBody car = scene_vehicle(world, "inert", vec(35, 2.6, 32), .orientation = ON_ITS_ROOF);
  scene_step(180);
  ASSERT_VEC_NEAR(scene_state(car).position, vec(35, 2 + CAR_HALF_SIZE.y, 32), 0.01);
  ASSERT(scene_state(car).vehicle->hull_contacts == 2);
}

SCENE_TEST_EACH_GATHERER(vehicles, a_frictionless_hull_crosses_cells_without_catching) {
  SceneWorld *world = flat_world(160, 160, 0.7);
  scene_define_vehicle(world, "puck", INERT ", hull: {friction: 0}");
  SceneBody car = scene_vehicle(world, "puck", vec(10, 0.5, 10), .orientation = ON_ITS_ROOF,
                                .velocity = {36, 0, 48});
  for (int tick = 0; tick < 120; tick++) {
    scene_step(1);
    ASSERT_LT(fabs(scene_state(car).velocity.y), 0.05);
  }
  ASSERT_VEC_NEAR(scene_state(car).velocity, vec(36, 0, 48), 0.01);
}

static SceneBody sled_on_slope(double degrees) {
  double angle = to_radians(degrees);
  SceneTerrain *terrain = scene_terrain(64, 64, 1);
  SCENE_SET_HEIGHTS(terrain, z * tan(angle));
  terrain->friction = 0.5f;
  SceneWorld *world = scene_world(.terrain = terrain);
  scene_define_vehicle(world, "sled", INERT ", hull: {friction: 0.4}");
  Vec position = vec_add_scaled(vec(32, 50 * tan(angle), 50), vec(0, cos(angle), -sin(angle)),
                                CAR_HALF_SIZE.y);
  return scene_vehicle(world, "sled", position,
                       .orientation = rotation_about(VEC_X, 180 - degrees));
}

SCENE_TEST_EACH_GATHERER(vehicles, hull_friction_is_the_geometric_mean) {
  double friction = sqrt(0.5 * 0.4);
  double steep = to_radians(35);
  ASSERT(tan(to_radians(20)) < friction && friction < tan(steep));
  SceneBody held = sled_on_slope(20);
  SceneBody sliding = sled_on_slope(35);
  scene_step(120);
  ASSERT_LT(scene_state(held).speed, 1e-3);
  ASSERT_RELATIVE(scene_state(sliding).speed, GRAVITY * (sin(steep) - friction * cos(steep)) * 2,
                  0.03);
}

SCENE_TEST_EACH_GATHERER(vehicles, a_bouncy_hull_rebounds_to_restitution_squared) {
  SceneWorld *world = flat_world(64, 64, 1);
  scene_define_vehicle(world, "ball", INERT ", hull: {restitution: 0.8}");
  SceneBody car = scene_vehicle(world, "ball", vec(32, 3.5, 32), .orientation = ON_ITS_ROOF);
  scene_step(55);
  double highest = 0;
  for (int tick = 55; tick < 110; tick++) {
    scene_step(1);
    highest = fmax(highest, scene_state(car).position.y - CAR_HALF_SIZE.y);
  }
  ASSERT_RELATIVE(highest, 3 * squared(0.8), 0.05);
}

SCENE_TEST_EACH_GATHERER(vehicles, a_car_spawned_in_the_ground_rises_gently) {
  SceneWorld *world = flat_world(64, 64, 1);
  const double depths[] = {0, 0.4, 3};
  SceneBody cars[LENGTH(depths)];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = scene_car(world, vec(32, -depths[i], 32), APART);
  }
  for (int tick = 0; tick < 240; tick += 4) {
    scene_step(4);
    const SceneState *states = scene_states(cars, LENGTH(cars));
    for (int i = 0; i < LENGTH(cars); i++) {
      ASSERT_LT(states[i].position.y, CAR_RIDE_HEIGHT + 0.5);
    }
  }
  for (int i = 0; i < LENGTH(cars); i++) {
    ASSERT_NEAR(scene_state(cars[i]).position.y, CAR_RIDE_HEIGHT, 0.005);
  }
}

// Not every seed is at rest by the last tick: a car that leans on another may slip at any time.
SCENE_TEST_EACH_GATHERER(vehicles, seeded_crashes_on_rough_ground_stay_above_it_and_come_to_rest) {
  SceneRandom random = {3};
  SceneTerrain *bowl = scene_terrain(128, 128, 1);
  SCENE_SET_HEIGHTS(bowl,
                    (squared(x - 64) + squared(z - 64)) / 100 + draw_between(&random, 0, 0.8));
  SceneWorld *world = scene_world(.terrain = bowl);
  scene_define_vehicle(world, "inert", INERT);
  SceneBody cars[32];
  int count = scene_is_full_run() ? LENGTH(cars) : 8;
  for (int i = 0; i < count; i++) {
    SceneBodyDef def = {.position = draw_in_box(&random, vec(54, 6, 54), vec(74, 9, 74))};
    def.orientation = draw_rotation(&random);
    def.velocity = draw_in_box(&random, vec(-12, -40, -12), vec(12, 0, 12));
    def.angular_velocity = draw_vec(&random, 6);
    cars[i] = scene_spawn_vehicle(world, "inert", def);
    scene_control(cars[i], .brake = 1);
  }
  for (int tick = 0; tick < 600; tick += 3) {
    scene_step(3);
    const SceneState *states = scene_states(cars, count);
    for (int i = 0; i < count; i++) {
      ASSERT_LT(deepest_corner(bowl, states[i]), 0.15);
    }
  }
  for (int i = 0; i < count; i++) {
    SceneState state = scene_state(cars[i]);
    ASSERT_LT(deepest_corner(bowl, state), 0.01);
    ASSERT_LT(state.speed, 0.05);
  }
}

SCENE_TEST(vehicles, a_mesh_hull_lies_on_its_own_roof_and_rights_itself) {
  SceneWorld *world = flat_world(64, 64, 1);
  SceneMesh mesh = scene_mesh_join(scene_mesh_box(vec(1.8, 0.6, 4), vec(0, -0.2, 0)),
                                   scene_mesh_box(vec(1.4, 1.2, 2.4), vec(0, 0.1, 0)));
  const SceneShape *in_centimetres = scene_voxelize(scene_mesh_transform(mesh, 100, VEC_ZERO), 64);
  scene_define_vehicle(world, "van",
                       "hull: {mesh: '%s', mesh_scale: 0.01}, self_righting: {automatic: false}",
                       in_centimetres->message->mesh);
  SceneBody van = scene_vehicle(world, "van", vec(32, 1, 32), .orientation = ON_ITS_ROOF);
  scene_step(120);
  ASSERT_NEAR(scene_state(van).position.y, 0.7, 0.005);
  ASSERT(scene_state(van).vehicle->hull_contacts >= 3);
  scene_control(van, .self_right = true);
  scene_step(240);
  ASSERT_GT(scene_uprightness(scene_state(van)), 0.99);
}
