// A car on something that moves drives as it does on the ground.
#include "tests/physics/vehicles/vehicles.h"

typedef enum DeckKind { DECK_KINEMATIC, DECK_DYNAMIC, DECK_LEVEL, DECK_FIELD, DECK_KINDS } DeckKind;

// The deck is 200 m a side, with its top at height 0 and its middle over the origin. Air stands
// still in the world, so the world gets a model with no drag, which feels no wind on a fast deck.
static SceneWorld *world_with_deck(int kind, Vec velocity, double spin, bool sleeps) {
  SceneWorld *world = scene_world(.sleeps = sleeps);
  scene_define_vehicle(world, "no drag", "drag: 0");
  const Vec size = {200, 1, 200};
  SceneBodyDef def = {.position = {0, -0.5, 0},
                      .velocity = velocity,
                      .angular_velocity = {0, spin, 0},
                      .friction = GIVEN(1)};
  if (kind == DECK_FIELD) {
    scene_request(world, "add_field",
                  "field: {box: %s, position: %s, velocity: %s, angular_velocity: %s, solid: true}",
                  scene_yaml_vec(size), scene_yaml_at(world, def.position),
                  scene_yaml_vec(velocity), scene_yaml_vec(def.angular_velocity));
    return world;
  }
  if (kind == DECK_DYNAMIC) {
    scene_prop(world, scene_box(1000, 1, 1000), vec(0, -1.5, 0), .is_static = true,
               .friction = GIVEN(0));
    def.mass = 1e8;
  }
  def.is_kinematic = kind != DECK_DYNAMIC;
  scene_spawn_prop(world,
                   kind == DECK_LEVEL ? scene_level(scene_mesh_box(size, VEC_ZERO))
                                      : scene_box(size.x, size.y, size.z),
                   def);
  return world;
}

SCENE_TEST_AT_ORIGIN(vehicles, a_car_steers_speeds_up_and_reverses_as_on_a_deck_at_rest) {
  enum { STRAIGHT, TURNING, REVERSING, JUMPING, CARS };
  // Deck 0 is at rest. After it come a ferry and a train of each kind.
  enum { DECKS = 1 + 2 * DECK_KINDS };
  const double speeds[CARS] = {0, 12, -12, 5};
  const SceneControls controls[CARS] = {
      {.throttle = 1}, {.throttle = 0.3, .steer = 1}, {.throttle = -1}, {.throttle = 0.3}};
  Vec velocities[DECKS];
  SceneBody cars[DECKS][CARS];
  for (int deck = 0; deck < DECKS; deck++) {
    velocities[deck] = deck == 0 ? VEC_ZERO : deck % 2 == 1 ? vec(10, 0, 0) : vec(-3, 0, 40);
    SceneWorld *world =
        world_with_deck(deck == 0 ? DECK_KINEMATIC : (deck - 1) / 2, velocities[deck], 0, false);
    for (int i = 0; i < CARS; i++) {
      cars[deck][i] = scene_vehicle(world, "no drag", vec(30 * i - 45, CAR_RIDE_HEIGHT, 0),
                                    .velocity = vec_add_scaled(velocities[deck], VEC_Z, speeds[i]));
    }
  }
  scene_step(3); // a new car learns of its deck when its wheels first touch it
  for (int deck = 0; deck < DECKS; deck++) {
    for (int i = 0; i < CARS; i++) {
      scene_set_controls(cars[deck][i], controls[i]);
    }
  }
  scene_step(10);
  for (int deck = 0; deck < DECKS; deck++) {
    scene_control(cars[deck][JUMPING], .throttle = 0.3, .jump = true);
  }
  scene_step(110);
  const SceneState *at_rest = scene_states(cars[0], CARS);
  double acceleration = 7000 / CAR_MASS - 0.012 * GRAVITY;
  ASSERT_VEC_NEAR(at_rest[STRAIGHT].position,
                  vec(-45, CAR_RIDE_HEIGHT, acceleration * squared(2) / 2), 0.3);
  for (int deck = 1; deck < DECKS; deck++) {
    for (int i = 0; i < CARS; i++) {
      Vec on_deck =
          vec_add_scaled(scene_state(cars[deck][i]).position, velocities[deck], -123 * TICK);
      ASSERT_VEC_NEAR(on_deck, at_rest[i].position, 0.1);
    }
  }
}

SCENE_TEST_AT_ORIGIN(vehicles, a_car_parks_on_a_turning_deck_with_its_wheels_straight) {
  const double spin = 0.2;
  const double radius = 40;
  SceneBody cars[DECK_KINDS];
  for (int i = 0; i < DECK_KINDS; i++) {
    cars[i] =
        scene_vehicle(world_with_deck(i, VEC_ZERO, spin, true), "no drag",
                      vec(radius, CAR_RIDE_HEIGHT, 0), .orientation = rotation_about(VEC_Y, 135),
                      .velocity = {0, 0, -spin * radius}, .angular_velocity = {0, spin, 0});
    scene_control(cars[i], .brake = 1);
  }
  scene_step(180);
  double angle = 3 * spin;
  for (int i = 0; i < DECK_KINDS; i++) {
    SceneState state = scene_state(cars[i]);
    ASSERT_VEC_NEAR(state.position, vec(radius * cos(angle), CAR_RIDE_HEIGHT, -radius * sin(angle)),
                    0.03);
    ASSERT_VEC_NEAR(vec_rotate(state.orientation, VEC_Z),
                    vec_rotate(rotation_about(VEC_Y, 135 + to_degrees(angle)), VEC_Z), 0.01);
    ASSERT_NEAR(state.vehicle->steer_angle, 0, 1e-3);
  }
}

SCENE_TEST_AT_ORIGIN(vehicles, an_overturned_car_rights_itself_on_a_moving_deck) {
  const Vec velocity = {10, 0, 0};
  SceneBody cars[DECK_KINDS];
  for (int i = 0; i < DECK_KINDS; i++) {
    cars[i] = scene_car(world_with_deck(i, velocity, 0, false), vec(0, 0.5, 0),
                        .orientation = ON_ITS_ROOF, .velocity = velocity);
  }
  scene_step(110);
  for (int i = 0; i < DECK_KINDS; i++) {
    ASSERT_LT(scene_uprightness(scene_state(cars[i])), -0.99);
  }
  scene_step(190);
  for (int i = 0; i < DECK_KINDS; i++) {
    ASSERT_GT(scene_uprightness(scene_state(cars[i])), 0.99);
  }
}

SCENE_TEST_AT_ORIGIN(vehicles, a_sleeping_car_goes_with_a_deck_that_sets_off) {
  SceneWorld *world = scene_world(.sleeps = true);
  SceneBody deck = scene_prop(world, scene_box(200, 1, 200), vec(0, -0.5, 0), .is_kinematic = true,
                              .friction = GIVEN(1));
  SceneBody car = scene_car(world, vec(0, CAR_RIDE_HEIGHT, 0));
  scene_control(car, .brake = 1);
  scene_step(90);
  ASSERT(scene_state(car).asleep);
  scene_set_velocity(deck, vec(0.2, 0, 0), VEC_ZERO);
  scene_step(120);
  ASSERT_VEC_NEAR(scene_state(car).velocity, vec(0.2, 0, 0), 0.005);
}

SCENE_TEST_AT_ORIGIN(vehicles, a_car_that_drives_off_a_deck_forgets_its_speed) {
  SceneWorld *world = flat_world(64, 256, 1);
  scene_prop(world, scene_box(8, 0.1, 8), vec(32, 0, 240), .is_kinematic = true,
             .velocity = {0, 0, -6}, .friction = GIVEN(1));
  SceneBody car = scene_car(world, vec(32, CAR_RIDE_HEIGHT + 0.05, 240), .velocity = {0, 0, -6});
  scene_control(car, .throttle = -1);
  scene_step(300);
  ASSERT_NEAR(scene_state(car).velocity.z, -14, 0.2);
}
