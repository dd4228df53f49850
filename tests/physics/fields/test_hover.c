// Hover cars on fields.
#include "tests/physics/support/fields.h"

// Of the built-in hover car.
static const double ride = HOVER_RIDE_HEIGHT;
static const double thrust = 25;
static const double drag = 0.2;

#define hover_car(world, ...) scene_vehicle(world, "hover", __VA_ARGS__)

static SceneWorld *world_with_floor_field(void) {
  SceneWorld *world = scene_world();
  add_field(world, "floor: {}");
  return world;
}

// `angle`, plus the whole turns that bring it nearest to `previous`.
static double unwrapped(double angle, double previous) {
  return previous + remainder(angle - previous, 2 * M_PI);
}

SCENE_TEST(fields, a_dropped_hover_car_settles_at_its_ride_height_and_stays_level) {
  SceneWorld *worlds[] = {world_with_floor_field(),
                          scene_world(.terrain = scene_terrain(64, 64, 1))};
  const double heights[] = {0.6, 1.5, 2, 3, 5, 10};
  SceneBody cars[2 * 6];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = hover_car(worlds[i / 6], vec(8 + 8 * (i % 6), heights[i % 6], 30));
  }
  for (int round = 0; round < 10; round++) {
    scene_step(round == 0 ? 180 : 20);
    const SceneState *states = scene_states(cars, LENGTH(cars));
    for (int i = 0; i < LENGTH(cars); i++) {
      ASSERT_NEAR(states[i].position.y, ride, 0.02);
      ASSERT_GT(scene_uprightness(states[i]), 0.99999);
    }
  }
  for (int i = 0; i < LENGTH(cars); i++) {
    ASSERT_NEAR(scene_state(cars[i]).vehicle->hover->clearance, ride, 0.001);
  }
}

SCENE_TEST_AT_ORIGIN(fields, a_hover_car_dropped_any_way_up_comes_upright) {
  SceneWorld *world = world_with_floor_field();
  const Rotation hardest[] = {rotation_about(VEC_Z, 180), rotation_about(VEC_X, 180),
                              rotation_about(VEC_X, 90)};
  SceneRandom random = {1};
  SceneBody cars[16];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = hover_car(world, vec(40 * i, 3, 0),
                        .orientation = i < LENGTH(hardest) ? hardest[i] : draw_rotation(&random));
  }
  scene_step(300);
  for (int i = 0; i < LENGTH(cars); i++) {
    SceneState state = scene_state(cars[i]);
    ASSERT_NEAR(state.position.y, ride, 0.02);
    ASSERT_GT(scene_uprightness(state), 0.999);
  }
}

SCENE_TEST_AT_ORIGIN(fields, the_hover_controls_follow_their_formulas) {
  enum { PLAIN, BOOSTED, REVERSING, RIGHT, LEFT, TURNING, TIGHT, CASES };
  const SceneControls controls[CASES] = {
      [PLAIN] = {.throttle = 1},          [BOOSTED] = {.throttle = 1, .turbo = true},
      [REVERSING] = {.throttle = -1},     [RIGHT] = {.strafe = 1},
      [LEFT] = {.strafe = -0.5},          [TURNING] = {.steer = 0.5},
      [TIGHT] = {.steer = -1, .brake = 1}};
  SceneWorld *world = world_with_floor_field();
  SceneBody cars[CASES];
  for (int i = 0; i < CASES; i++) {
    cars[i] = hover_car(world, vec(500 * i, ride, 0));
    scene_set_controls(cars[i], controls[i]);
  }
  SceneBody braking = hover_car(world, vec(-500, ride, 0), .velocity = {0, 0, 100});
  scene_control(braking, .brake = 1);
  scene_step(120);
  const SceneState *states = scene_states(cars, CASES);
  double gained = (1 - exp(-2 * drag)) / drag;
  ASSERT_RELATIVE(states[PLAIN].velocity.z, thrust * gained, 0.005);
  ASSERT_RELATIVE(states[BOOSTED].velocity.z, 45 * gained, 0.005);
  ASSERT_RELATIVE(states[REVERSING].velocity.z, -12 * gained, 0.005);
  ASSERT_RELATIVE(states[RIGHT].velocity.x, -25 / 3.2, 0.01);
  ASSERT_RELATIVE(states[LEFT].velocity.x, 12.5 / 3.2, 0.01);
  ASSERT_RELATIVE(states[TURNING].angular_velocity.y, -0.8, 0.01);
  ASSERT_RELATIVE(states[TIGHT].angular_velocity.y, 1.6 * 1.6, 0.01);
  ASSERT_RELATIVE(scene_state(braking).speed, 100 * exp(-2 * 1.7), 0.02);
  ASSERT_NEAR(states[BOOSTED].vehicle->turbo, 1.0 / 3, 0.01);
}

SCENE_TEST_AT_ORIGIN(fields, a_model_sets_its_own_ride_height_and_a_strong_field_raises_it) {
  SceneWorld *world = world_with_floor_field();
  add_field_at(world, vec(100, 50, 0), "panel: {width: 20, length: 20}, strength: 4");
  scene_request(world, "define_vehicle",
                "name: tall, hover: {ride_height: 4, mass: 9000, hull: {size: [3, 1, 8]}}");
  SceneBody tall = scene_vehicle(world, "tall", vec(0, 3, 0));
  SceneBody lifted = hover_car(world, vec(100, 52, 0));
  scene_step(400);
  ASSERT_NEAR(scene_state(tall).position.y, 4, 0.005);
  // The lift is strength * (2 * ride height / clearance - 1)^2 times the weight.
  ASSERT_NEAR(scene_state(lifted).position.y, 52, 0.005);
}

SCENE_TEST(fields, a_hover_car_circles_a_small_planet) {
  SceneWorld *world = scene_world();
  add_field_at(world, VEC_ZERO, "sphere: {radius: 40}");
  SceneBody car = hover_car(world, vec(0, 41.5, 0), .velocity = {0, 0, 8});
  scene_control(car, .throttle = 8 * drag / thrust);
  double angle = 0;
  for (int round = 0; round < 70; round++) {
    scene_step(30);
    SceneState state = scene_state(car);
    angle = unwrapped(atan2(state.position.z, state.position.y), angle);
    ASSERT_NEAR(vec_length(state.position), 41.5, 0.1);
    ASSERT_GT(vec_dot(vec_rotate(state.orientation, VEC_Y), state.position) / 41.5, 0.995);
  }
  ASSERT_GT(angle, 2 * M_PI);
}

SCENE_TEST(fields, a_hover_car_laps_a_loop_of_fifty_metres_at_a_hundred_a_second) {
  Polyline loop = polyline_allocate(16);
  for (int i = 0; i < loop.count; i++) {
    loop.points[i] = vec(0, -50 * cos(i * M_PI / 8), 50 * sin(i * M_PI / 8));
  }
  const char *kinds[] = {"tube: {radius: 5", "ribbon: {width: 10"};
  const double wall_radii[] = {55, 50};
  SceneBody cars[2];
  double angles[2] = {0};
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = scene_world();
    add_field(world, "%s, points: %s, closed: true}", kinds[i], polyline_yaml(world, loop));
    cars[i] = hover_car(world, vec(0, ride - wall_radii[i], 0), .velocity = {0, 0, 100});
    scene_control(cars[i], .throttle = 0.85);
  }
  for (int round = 0; round < 360; round++) {
    scene_step(2);
    for (int i = 0; i < 2; i++) {
      SceneState state = scene_state(cars[i]);
      angles[i] = unwrapped(atan2(state.position.z, -state.position.y), angles[i]);
      double clearance = wall_radii[i] - hypot(state.position.y, state.position.z);
      ASSERT_GT(clearance, 0.3);
      ASSERT_LT(clearance, ride);
      ASSERT_LT(fabs(state.position.x), 0.5);
      ASSERT_GT(state.speed, 95);
      ASSERT(round < 60 || state.vehicle->hull_contacts == 0);
    }
  }
  ASSERT_GT(fmin(angles[0], angles[1]), 3 * 2 * M_PI);
}

SCENE_TEST_AT_ORIGIN(fields, a_hover_car_rides_a_wall_and_a_ceiling) {
  const Rotation tilts[] = {rotation_about(VEC_Z, 90), rotation_about(VEC_Z, 180)};
  SceneBody cars[2];
  for (int i = 0; i < 2; i++) {
    SceneWorld *world = scene_world();
    add_field(world, "panel: {width: 30, length: 400}, orientation: %s",
              scene_yaml_rotation(tilts[i]));
    cars[i] = hover_car(world, vec_rotate(tilts[i], vec(0, 2, 0)), .orientation = tilts[i]);
    scene_control(cars[i], .throttle = 0.3);
  }
  scene_step(240);
  for (int i = 0; i < 2; i++) {
    Vec position = scene_state(cars[i]).position;
    ASSERT_VEC_NEAR(position, vec_rotate(tilts[i], vec(0, ride, position.z)), 0.02);
    ASSERT_GT(position.z, 40);
  }
}

// Steers along a route at about 40 m/s.
static void pursue(SceneBody car, SceneState state, Polyline route) {
  Vec target = polyline_nearest(route, scene_point_of(state, vec(0, 0, 20)), NULL);
  Vec aim = scene_point_in(state, target);
  scene_control(car, .throttle = 0.32, .steer = clamped(-4 * atan2(aim.x, aim.z), -1, 1));
}

SCENE_TEST_AT_ORIGIN(fields, a_hover_car_takes_either_branch_of_a_split_at_its_ride_height) {
  enum { CASES = 4, TUBE_CASES = 2, TUBE_RADIUS = 12 };
  const double sides[CASES] = {1, -1, 1, -1};
  SceneBody cars[CASES];
  Polyline routes[CASES];
  for (int i = 0; i < CASES; i++) {
    SceneWorld *world = scene_world();
    const char *kind = i < TUBE_CASES ? "tube: {radius: 12" : "ribbon: {width: 14";
    add_field(world, "track: {branches: [{%s, points: %s}}, {%s, points: %s}}]}, range: 20", kind,
              polyline_yaml(world, fork_branch(1)), kind, polyline_yaml(world, fork_branch(-1)));
    cars[i] = hover_car(world, vec(0, i < TUBE_CASES ? ride - TUBE_RADIUS : ride, 5),
                        .velocity = {0, 0, 30});
    routes[i] = spline_through(fork_branch(sides[i]), false, 40);
  }
  bool has_arrived[CASES] = {0};
  for (int round = 0, arrivals = 0; arrivals < CASES; round++) {
    ASSERT_LT(round, 400);
    for (int i = 0; i < CASES; i++) {
      if (has_arrived[i]) {
        continue;
      }
      SceneState state = scene_state(cars[i]);
      Vec position = state.position;
      double off_axis = vec_distance(position, polyline_nearest(routes[i], position, NULL));
      ASSERT_RELATIVE(i < TUBE_CASES ? TUBE_RADIUS - off_axis : position.y, ride, 0.1);
      pursue(cars[i], state, routes[i]);
      if (position.z > 280) {
        ASSERT_GT(position.x * sides[i], 50);
        has_arrived[i] = true;
        arrivals++;
      }
    }
    scene_step(4);
  }
}

SCENE_TEST_AT_ORIGIN(fields, where_a_track_crosses_over_itself_a_hover_car_stays_on_its_own_deck) {
  Polyline line = polyline_allocate(17);
  for (int i = 0; i < 3; i++) {
    line.points[i] = vec(0, 0, 50 * i - 100);
  }
  for (int i = 0; i < 10; i++) {
    double angle = i * M_PI / 6;
    line.points[3 + i] = vec(60 - 60 * cos(angle), 5 * angle / 4.71, 60 + 60 * sin(angle));
  }
  for (int i = 0; i < 4; i++) {
    line.points[13 + i] = vec(20 - 40 * i, 5, 0);
  }
  SceneWorld *world = scene_world();
  add_field(world, "ribbon: {points: %s, width: 24}", polyline_yaml(world, line));
  // Both keep off the centre line, where the other deck's centre line is the nearer one.
  SceneBody lower = hover_car(world, vec(9, ride, -40), .velocity = {0, 0, 30});
  SceneBody upper = hover_car(world, vec(35, 5 + ride, 9), .velocity = {-30, 0, 0},
                              .orientation = rotation_about(VEC_Y, -90));
  scene_step(30);
  for (int round = 0; round < 40; round++) {
    scene_step(3);
    const SceneState *states = scene_states((SceneBody[]){lower, upper}, 2);
    ASSERT_GT(states[0].position.y, 0);
    ASSERT_LT(states[0].position.y, 2.5);
    ASSERT_GT(states[1].position.y, 5);
    ASSERT_NEAR(states[0].vehicle->hover->clearance, ride, 0.3);
    ASSERT_NEAR(states[1].vehicle->hover->clearance, ride, 0.3);
  }
  ASSERT_GT(scene_state(lower).position.z, 14);
  ASSERT_LT(scene_state(upper).position.x, -14);
}

SCENE_TEST(fields, a_hover_car_at_150_aimed_at_a_tunnel_wall_stays_inside) {
  const Vec ends[] = {{0, 0, -2000}, {0, 0, 2000}};
  SceneBody cars[3 * 24];
  int count = 0;
  // In the second world each car has another just above it.
  for (int group_size = 1; group_size <= 2; group_size++) {
    SceneWorld *world = scene_world();
    add_field(world, "tube: {points: %s, radius: 6}", polyline_yaml(world, polyline_of(ends, 2)));
    SceneRandom random = {2};
    for (int i = 0; i < 24; i++) {
      Rotation aim = draw_rotation(&random);
      for (int j = 0; j < group_size; j++) {
        Vec position = vec_add(vec(0, 0, 30 * i - 400), vec_rotate(aim, vec(0, 4.2 * j, 0)));
        cars[count++] = hover_car(world, position, .orientation = aim,
                                  .velocity = vec_rotate(aim, vec(0, 0, 150)));
      }
    }
  }
  for (int tick = 0; tick < 90; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(cars, count);
    for (int i = 0; i < count; i++) {
      ASSERT_LT(hypot(states[i].position.x, states[i].position.y), 6);
    }
  }
}

SCENE_TEST_AT_ORIGIN(fields, a_thin_panel_stops_a_fast_hover_car) {
  SceneWorld *world = scene_world(.weightless = true);
  add_field_at(world, vec(0, 0, 20),
               "panel: {width: 400, length: 400}, orientation: %s, range: 1, gravity: 0",
               scene_yaml_rotation(rotation_about(VEC_X, 90)));
  SceneRandom random = {3};
  SceneBody cars[12];
  for (int i = 0; i < LENGTH(cars); i++) {
    cars[i] = hover_car(world, vec(15 * i - 100, 0, 0.31 * i), .velocity = {0, 0, 150},
                        .orientation = draw_rotation(&random));
  }
  for (int tick = 0; tick < 20; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(cars, LENGTH(cars));
    for (int i = 0; i < LENGTH(cars); i++) {
      ASSERT_LT(states[i].position.z, 20);
    }
  }
}

SCENE_TEST_AT_ORIGIN(fields, hover_cars_ease_away_from_walls_and_from_each_other) {
  SceneWorld *world = world_with_floor_field();
  add_field_at(world, vec(-3, 0, 0), "box: [2, 20, 20], gravity: 0");
  const double xs[] = {0, 100, 102.3};
  SceneBody cars[3];
  for (int i = 0; i < 3; i++) {
    cars[i] = hover_car(world, vec(xs[i], ride, 0));
  }
  const SceneState *states = NULL;
  for (int round = 0; round < 30; round++) {
    scene_step(4);
    states = scene_states(cars, 3);
    for (int i = 0; i < 3; i++) {
      ASSERT(states[i].vehicle->hull_contacts == 0);
    }
  }
  ASSERT_GT(states[0].position.x, 0.5);
  ASSERT_GT(states[2].position.x - states[1].position.x, 2.9);
  ASSERT_NEAR(states[1].position.x + states[2].position.x, 202.3, 0.01);
}

SCENE_TEST_AT_ORIGIN(fields, a_hover_car_collides_with_props_cars_and_cliffs) {
  SceneTerrain *cliff = scene_terrain(64, 96, 1);
  SCENE_SET_HEIGHTS(cliff, z > 60 ? 12 : 0);
  SceneWorld *world = scene_world(.terrain = cliff);
  SceneBody crate = scene_prop(world, scene_cube(2.4), vec(10, 1.2, 30), .mass = 300);
  scene_define_vehicle(world, "van", "hull: {size: [1.8, 2, 4]}");
  SceneBody van = scene_vehicle(world, "van", vec(25, 0, 30), .on_ground = true);
  hover_car(world, vec(10, ride, 20), .velocity = {0, 0, 40});
  hover_car(world, vec(25, ride, 20), .velocity = {0, 0, 40});
  SceneBody towards_cliff = hover_car(world, vec(45, ride, 20), .velocity = {0, 0, 40});
  scene_step(30);
  ASSERT_GT(scene_state(crate).velocity.z, 12);
  ASSERT_GT(scene_state(van).velocity.z, 8);
  scene_step(90);
  ASSERT_LT(scene_state(towards_cliff).position.z, 61);
}

SCENE_TEST(fields, a_moving_field_carries_what_rides_on_it) {
  SceneWorld *world = scene_world();
  uint32_t deck = add_field_at(world, VEC_ZERO, "panel: {width: 30, length: 30}, solid: true");
  const Vec starts[] = {{8, ride, 0}, {0, 0.5, 8}, {-8, CAR_RIDE_HEIGHT, 0}};
  SceneBody riders[3];
  riders[0] = hover_car(world, starts[0]);
  riders[1] = scene_prop(world, scene_cube(1), starts[1]);
  riders[2] = scene_car(world, starts[2]);
  scene_control(riders[2], .brake = 1);
  scene_step(30);
  scene_request(world, "move_field", "field: %u, velocity: [1, 0.5, 2]", deck);
  scene_step(240);
  for (int i = 0; i < 3; i++) {
    SceneState state = scene_state(riders[i]);
    ASSERT_VEC_NEAR(state.velocity, vec(1, 0.5, 2), 0.02);
    ASSERT_VEC_NEAR(state.position, vec_add(starts[i], vec(4, 2, 8)), 0.45);
  }
  remove_field(world, deck);
  scene_step(60);
  ASSERT_NEAR(scene_state(riders[1]).velocity.y, 0.5 - GRAVITY, 0.05);
}

SCENE_TEST_AT_ORIGIN(fields, a_turning_field_turns_its_rider) {
  SceneWorld *world = scene_world();
  uint32_t deck = add_field_at(world, vec(0, -1, 0), "cylinder: {radius: 30, height: 2}");
  SceneBody car = hover_car(world, vec(10, ride, 0));
  scene_step(5);
  scene_request(world, "move_field", "field: %u, angular_velocity: [0, %.17g, 0]", deck, M_PI / 8);
  scene_step(240);
  SceneState state = scene_state(car);
  ASSERT_VEC_NEAR(state.position, vec(0, ride, -10), 0.2);
  ASSERT_GT(vec_rotate(state.orientation, VEC_Z).x, 0.99);
}

SCENE_TEST(fields, a_solid_field_holds_every_kind_of_body_and_another_does_not) {
  SceneWorld *world = scene_world(.sleeps = true);
  uint32_t solid = add_field(world, "floor: {}, solid: true");
  add_field(world, "floor: {height: 1}");
  const SceneShape *shapes[] = {scene_cube(1), scene_sphere(0.5), scene_voxelized_box(1, 1, 1, 64)};
  SceneBody props[4];
  for (int i = 0; i < 3; i++) {
    props[i] = scene_prop(world, shapes[i], vec(3 * i, 3, 0), .velocity = {0, -60 * i, 0});
  }
  props[3] = scene_prop(world, scene_capsule(0.5, 3), vec(12, 3, 0),
                        .orientation = resting_orientation(KIND_CAPSULE));
  SceneBody car = scene_car(world, vec(30, 1.5, 0));
  scene_step(200);
  for (int i = 0; i < 4; i++) {
    SceneState state = scene_state(props[i]);
    ASSERT_NEAR(state.position.y, 0.5, 0.003);
    ASSERT(state.asleep);
  }
  ASSERT_NEAR(scene_state(car).position.y, CAR_RIDE_HEIGHT, 0.003);
  scene_control(car, .throttle = 1);
  scene_step(60);
  ASSERT_RELATIVE(scene_state(car).speed, 7000 / CAR_MASS - 0.012 * GRAVITY, 0.02);
  remove_field(world, solid);
  scene_step(30);
  for (int i = 0; i < 4; i++) {
    ASSERT_LT(scene_state(props[i]).position.y, -0.5);
  }
}

SCENE_TEST_AT_ORIGIN(fields, distant_hover_cars_ride_alike_and_change_detail_without_a_jump) {
  enum { FULL, MIXED };
  const SceneTerrain *hills = scene_hills(256);
  SceneWorld *worlds[] = {
      scene_world(.terrain = hills, .sleeps = true),
      scene_world(.terrain = hills, .sleeps = true, .yaml = "detail_distance: 30")};
  scene_request(worlds[MIXED], "set_viewers", "points: [[128, 0, 70], [128, 0, 170]]");
  SceneBody cars[2];
  for (int i = 0; i < 2; i++) {
    cars[i] = hover_car(worlds[i], vec(128, 0, 10), .velocity = {0, 0, 15}, .on_ground = true);
    scene_control(cars[i], .throttle = 0.12);
  }
  int changes = 0;
  double roughest[2] = {
      0}; // the largest change of velocity: in any tick, and at a change of detail
  const SceneState *before = NULL;
  for (int tick = 0; tick < 720; tick++) {
    scene_step(1);
    const SceneState *now = scene_states(cars, 2);
    before = before != NULL ? before : now;
    ASSERT(!now[FULL].vehicle->hover->distant);
    ASSERT_LT(vec_distance(now[FULL].position, now[MIXED].position), 1.5);
    roughest[FULL] = fmax(roughest[FULL], vec_distance(now[FULL].velocity, before[FULL].velocity));
    if (now[MIXED].vehicle->hover->distant != before[MIXED].vehicle->hover->distant) {
      double jump = vec_distance(now[MIXED].velocity, before[MIXED].velocity);
      roughest[MIXED] = fmax(roughest[MIXED], jump);
      changes++;
    }
    before = now;
  }
  ASSERT_GT(changes, 2);
  ASSERT(roughest[MIXED] <= roughest[FULL]);
}

SCENE_TEST_AT_ORIGIN(fields, hover_worlds_repeat_with_their_viewers) {
  SceneWorld *worlds[3];
  for (int w = 0; w < 3; w++) {
    worlds[w] =
        scene_world(.terrain = scene_hills(128), .sleeps = true, .yaml = "detail_distance: 20");
    add_field_at(worlds[w], vec(50, 3, 60), "sphere: {radius: 6}, velocity: [1, 0, 0]");
    for (int i = 0; i < 40; i++) {
      int row = i / 8;
      SceneBody car =
          hover_car(worlds[w], vec(40 + 3 * (i % 8), 0, 30 + 5 * row), .on_ground = true);
      scene_control(car, .throttle = 0.5, .steer = sin(i));
    }
  }
  scene_step(30);
  for (int w = 0; w < 3; w++) {
    scene_request(worlds[w], "set_viewers", "points: [%s]", w < 2 ? "[50, 0, 50]" : "[0, 0, 0]");
  }
  for (int round = 0; round < 3; round++) {
    scene_step(40);
    ASSERT(scene_world_hash(worlds[0]) == scene_world_hash(worlds[1]));
    ASSERT(scene_world_hash(worlds[0]) != scene_world_hash(worlds[2]));
  }
}
