// Bodies move over flush static and kinematic boxes as over one, and still stop at a step.
#include <inttypes.h>

#include "tests/support/scene.h"

typedef enum SliderKind {
  SLIDER_BOX,
  SLIDER_SPHERE,
  SLIDER_MESH,
  SLIDER_CAPSULE,
  SLIDER_CAR,
  SLIDER_SMALL_BOX,
  SLIDER_TABLE,
  SLIDER_KINDS
} SliderKind;

// A kind of body to send over the seams. Sliders meet the boxes, and not each other.
typedef struct SeamSlider {
  const SceneShape *shape; // NULL for the car, which slides on its roof
  Rotation lying;          // as it rests
  double height;           // of its origin at rest
} SeamSlider;

static SceneMesh table_mesh(void) {
  SceneMesh mesh = scene_mesh_box(vec(1, 0.2, 1), vec(0, 0.2, 0));
  for (int leg = 0; leg < 4; leg++) {
    Vec center = {leg < 2 ? -0.4 : 0.4, -0.05, leg % 2 == 0 ? -0.4 : 0.4};
    mesh = scene_mesh_join(mesh, scene_mesh_box(vec(0.15, 0.5, 0.15), center));
  }
  return mesh;
}

static SeamSlider create_slider(SceneWorld *world, int kind) {
  switch (kind) {
  case SLIDER_BOX:
    return (SeamSlider){scene_box(1, 0.6, 0.8), ROTATION_IDENTITY, 0.3};
  case SLIDER_SPHERE:
    return (SeamSlider){scene_sphere(0.3), ROTATION_IDENTITY, 0.3};
  case SLIDER_MESH:
    return (SeamSlider){scene_voxelized_box(1, 0.6, 0.8, 32), ROTATION_IDENTITY, 0.3};
  case SLIDER_CAPSULE:
    return (SeamSlider){scene_capsule(0.3, 1.4), rotation_about(VEC_Z, 90), 0.3};
  case SLIDER_SMALL_BOX:
    return (SeamSlider){scene_cube(0.1), ROTATION_IDENTITY, 0.05};
  case SLIDER_TABLE:
    return (SeamSlider){scene_voxelize(table_mesh(), 32), ROTATION_IDENTITY, 0.3};
  default:
    scene_define_vehicle(world, "sled", "drag: 0, self_righting: {automatic: false}");
    return (SeamSlider){NULL, rotation_about(VEC_Z, 180), CAR_HALF_SIZE.y};
  }
}

// The slider lies as it rests, and is then rotated by `rotation`.
static SceneBody spawn_slider(SceneWorld *world, SeamSlider slider, Rotation rotation,
                              SceneBodyDef def) {
  def.orientation = rotation_then(slider.lying, rotation);
  def.layers = GIVEN(2);
  def.meets = GIVEN(1);
  return slider.shape != NULL ? scene_spawn_prop(world, slider.shape, def)
                              : scene_spawn_vehicle(world, "sled", def);
}

static SceneBody launch(SceneWorld *world, SeamSlider slider, Vec position, Vec velocity) {
  return spawn_slider(world, slider, ROTATION_IDENTITY,
                      (SceneBodyDef){.position = position, .velocity = velocity});
}

static void lay_box(SceneWorld *world, const SceneShape *shape, Vec position) {
  scene_prop(world, shape, position, .is_static = true, .friction = GIVEN(0));
}

// Lays `count` by `count` square tiles about the origin, with their tops at height 0. Every other
// row is shifted by `stagger` tiles. The orientation of `def` rotates the whole floor.
static void lay_tiles(SceneWorld *world, int count, double side, double thickness, double stagger,
                      SceneBodyDef def) {
  const SceneShape *shape = scene_box(side, thickness, side);
  int first = -(count / 2);
  for (int i = first; i < first + count; i++) {
    for (int j = first; j < first + count; j++) {
      Vec center = {(i + (j % 2 != 0 ? stagger : 0)) * side, -thickness / 2, j * side};
      def.position = vec_rotate(def.orientation, center);
      scene_spawn_prop(world, shape, def);
    }
  }
}

static SceneBodyDef static_tile(double friction) {
  return (SceneBodyDef){
      .orientation = ROTATION_IDENTITY, .is_static = true, .friction = GIVEN(friction)};
}

typedef enum FloorLayout {
  ONE_BOX,
  SQUARES,
  THIN_BRICKS_ON_A_MOVING_SLOPE,
  FLOOR_LAYOUTS
} FloorLayout;

// A floor without friction, in a world of its own whose gravity is square to it.
typedef struct SlipperyFloor {
  SceneWorld *world;
  Rotation slope;
  Vec velocity;
} SlipperyFloor;

static SlipperyFloor create_floor(int layout) {
  bool moves = layout == THIN_BRICKS_ON_A_MOVING_SLOPE;
  SlipperyFloor ground = {.slope = rotation_about(vec(1, 2, 0.5), 70 * moves),
                          .velocity = vec_scale(vec(3, 1, -2), moves)};
  ground.world = scene_world(.gravity = vec_rotate(ground.slope, vec(0, -GRAVITY, 0)));
  if (moves) {
    lay_tiles(ground.world, 11, 2, 0.1, 0.5,
              (SceneBodyDef){.orientation = ground.slope,
                             .velocity = ground.velocity,
                             .is_kinematic = true,
                             .friction = GIVEN(0)});
  } else {
    lay_tiles(ground.world, layout == ONE_BOX ? 1 : 11, layout == ONE_BOX ? 22 : 2, 1, 0,
              static_tile(0));
  }
  return ground;
}

// All is in the floor's frame. Without its fall, the slider would be at `target` after 0.15 s.
static SceneBody throw_on_floor(SlipperyFloor ground, SeamSlider slider, Vec target,
                                Rotation rotation, Vec velocity, double fall_speed) {
  Vec falling = vec(velocity.x, -fall_speed, velocity.z);
  return spawn_slider(
      ground.world, slider, rotation_then(rotation, ground.slope),
      (SceneBodyDef){.position = vec_rotate(ground.slope, vec_add_scaled(target, velocity, -0.15)),
                     .velocity = vec_add(vec_rotate(ground.slope, falling), ground.velocity)});
}

static Vec velocity_on_floor(SlipperyFloor ground, SceneState state) {
  return vec_unrotate(ground.slope, vec_sub(state.velocity, ground.velocity));
}

static Vec level_velocity(double speed, double heading) {
  return vec(speed * cos(heading), 0, speed * sin(heading));
}

SCENE_TEST(props, sliding_and_landing_on_tiles_without_friction_keep_the_speed) {
  enum { THROWS = 3 * 2 * 2, COUNT = SLIDER_KINDS * THROWS };
  const double speeds[] = {0.5, 4, 40};
  for (int layout = SQUARES; layout < FLOOR_LAYOUTS; layout++) {
    SlipperyFloor ground = create_floor(layout);
    SceneRandom random = {0};
    SceneBody bodies[COUNT];
    Vec velocities[COUNT];
    for (int kind = 0, count = 0; kind < SLIDER_KINDS; kind++) {
      SeamSlider slider = create_slider(ground.world, kind);
      for (int i = 0; i < THROWS; i++, count++) {
        bool falls = i / 2 % 2 == 1;
        bool is_square = i % 2 == 0;
        double heading = is_square ? 0 : draw_between(&random, 0, 2 * M_PI);
        double yaw = is_square ? 0 : draw_between(&random, 0, 360);
        // Four tiles meet under this point.
        Vec target = {1, slider.height + (falls ? draw_between(&random, 0.2, 1) : 0), 1};
        velocities[count] = level_velocity(speeds[i / 4], heading);
        bodies[count] = throw_on_floor(ground, slider, target, rotation_about(VEC_Y, yaw),
                                       velocities[count], falls ? draw_between(&random, 4, 10) : 0);
      }
    }
    scene_step(20);
    for (int i = 0; i < COUNT; i++) {
      ASSERT_VEC_NEAR(velocity_on_floor(ground, scene_state(bodies[i])), velocities[i], 0.1);
    }
    scene_destroy_world(ground.world);
  }
}

// A snag needs a rare pose, so it takes many bodies to find one.
static void assert_no_floor_turns_any_aside(SliderKind kind, bool tumbles, int count) {
  for (int layout = 0; layout < FLOOR_LAYOUTS; layout++) {
    SlipperyFloor ground = create_floor(layout);
    SeamSlider slider = create_slider(ground.world, kind);
    SceneRandom random = {5};
    SceneBody *bodies = SCENE_NEW(SceneBody, count);
    Vec *velocities = SCENE_NEW(Vec, count);
    for (int i = 0; i < count; i++) {
      velocities[i] = level_velocity(i % 3 == 0 ? 4 : 40, draw_between(&random, 0, 2 * M_PI));
      Rotation rotation =
          tumbles ? draw_rotation(&random) : rotation_about(VEC_Y, draw_between(&random, 0, 360));
      Vec target = draw_in_box(&random, vec(0.5, 0.2, 0.5), vec(1.5, 1, 1.5));
      target.y += slider.height + 0.5 * tumbles;
      bodies[i] = throw_on_floor(ground, slider, target, rotation, velocities[i],
                                 draw_between(&random, 4, 10));
    }
    scene_step(20);
    const SceneState *states = scene_states(bodies, count);
    for (int i = 0; i < count; i++) {
      Vec velocity = velocity_on_floor(ground, states[i]);
      ASSERT_NEAR(velocity.x, velocities[i].x, 0.02);
      ASSERT_NEAR(velocity.z, velocities[i].z, 0.02);
      ASSERT_GT(vec_unrotate(ground.slope,
                             vec_add_scaled(states[i].position, ground.velocity, -20 * TICK))
                    .y,
                0);
    }
    scene_destroy_world(ground.world);
  }
}

SCENE_TEST(props, a_floor_without_friction_turns_no_upright_table_aside) {
  assert_no_floor_turns_any_aside(SLIDER_TABLE, false, 300);
}

SCENE_TEST(props, a_floor_without_friction_turns_no_tumbling_table_aside) {
  assert_no_floor_turns_any_aside(SLIDER_TABLE, true, 150);
}

SCENE_TEST(props, a_floor_without_friction_turns_no_tumbling_mesh_aside) {
  assert_no_floor_turns_any_aside(SLIDER_MESH, true, 150);
}

SCENE_TEST(props, a_floor_without_friction_turns_no_tumbling_small_box_aside) {
  assert_no_floor_turns_any_aside(SLIDER_SMALL_BOX, true, 600);
}

SCENE_TEST(props, friction_slows_a_box_and_leaves_a_ball_rolling_on_small_tiles) {
  SceneWorld *world = scene_world();
  const SceneShape *tile = scene_box(0.4, 0.2, 0.4);
  for (int i = -2; i < 22; i++) {
    for (int j = -2; j < 5; j++) {
      scene_prop(world, tile, vec(0.4 * i, -0.1, 0.4 * j), .is_static = true,
                 .friction = GIVEN(0.25));
    }
  }
  const Vec direction = level_velocity(1, 0.1);
  SceneBody boxes[2];
  for (int i = 0; i < LENGTH(boxes); i++) {
    boxes[i] = scene_prop(world, create_slider(world, i == 0 ? SLIDER_BOX : SLIDER_MESH).shape,
                          vec(0, 0.3, 0), .velocity = vec_scale(direction, 6),
                          .friction = GIVEN(0.25), APART);
  }
  const double speeds[] = {0.3, 2, 6};
  SceneBody balls[LENGTH(speeds)];
  for (int i = 0; i < LENGTH(balls); i++) {
    balls[i] = scene_prop(
        world, scene_sphere(0.3), vec(0, 0.3, 0), .velocity = vec_scale(direction, speeds[i]),
        .angular_velocity = vec_scale(vec_cross(VEC_Y, direction), speeds[i] / 0.3), APART);
  }
  scene_step(60);
  for (int i = 0; i < LENGTH(boxes); i++) {
    ASSERT_VEC_NEAR(scene_state(boxes[i]).velocity, vec_scale(direction, 6 - 0.25 * GRAVITY), 0.03);
  }
  for (int i = 0; i < LENGTH(balls); i++) {
    ASSERT_VEC_NEAR(scene_state(balls[i]).velocity, vec_scale(direction, speeds[i]), 0.01);
  }
}

SCENE_TEST(props, a_crate_that_is_pressed_deep_into_the_floor_creeps_over_a_seam) {
  SceneWorld *world = scene_world();
  lay_tiles(world, 3, 2, 1, 0, static_tile(0));
  SceneBody crate =
      scene_prop(world, scene_cube(1), vec(0.4, 0.5, 0), .mass = 10, .velocity = {0.2, 0, 0});
  scene_request(world, "set_force", "body: %" PRIu64 ", force: [0, -20000, 0], ticks: 0", crate.id);
  scene_step(90);
  ASSERT_LT(scene_state(crate).position.y, 0.495);
  ASSERT_NEAR(scene_state(crate).position.x, 0.4 + 0.2 * 1.5, 0.03);
}

SCENE_TEST(props, a_wall_of_bricks_takes_only_the_speed_towards_it) {
  SceneWorld *world = scene_world();
  lay_box(world, scene_box(60, 1, 20), vec(0, -0.5, -10));
  const SceneShape *brick = scene_box(2, 0.4, 0.5);
  for (int i = -2; i < 13; i++) {
    for (int j = 0; j < 4; j++) {
      lay_box(world, brick, vec(2 * i + j % 2, 0.4 * j + 0.2, 0.25));
    }
  }
  const double reaches[] = {[SLIDER_BOX] = 0.4,
                            [SLIDER_SPHERE] = 0.3,
                            [SLIDER_MESH] = 0.4,
                            [SLIDER_CAPSULE] = 0.3,
                            [SLIDER_CAR] = CAR_HALF_SIZE.z};
  const Vec velocities[] = {{1, 0, 2}, {1, 0, 12}, {8, 0, 2}, {8, 0, 12}, {40, 0, 2}, {40, 0, 12}};
  const double starts[] = {0, 0.37, 0.81};
  SceneBody bodies[LENGTH(reaches)][6 * 3];
  for (int kind = 0; kind < LENGTH(reaches); kind++) {
    SeamSlider slider = create_slider(world, kind);
    for (int i = 0; i < LENGTH(bodies[kind]); i++) {
      Vec position = {starts[i % 3], slider.height, -reaches[kind] - 0.03 - starts[i % 3] / 2};
      bodies[kind][i] = launch(world, slider, position, velocities[i / 3]);
    }
  }
  scene_step(30);
  for (int kind = 0; kind < LENGTH(reaches); kind++) {
    for (int i = 0; i < LENGTH(bodies[kind]); i++) {
      Vec velocity = scene_state(bodies[kind][i]).velocity;
      ASSERT_NEAR(velocity.x, velocities[i / 3].x, 0.05);
      // The bricks take the impact one after another, which leaves a small rebound.
      ASSERT_LT(fabs(velocity.z), 0.15 * velocities[i / 3].z);
    }
  }
}

SCENE_TEST(props, a_ball_rolls_along_the_rims_of_two_rows_of_boxes) {
  SceneWorld *world = scene_world();
  for (int i = -1; i < 24; i++) {
    lay_box(world, scene_cube(1), vec(i, -0.5, -0.68));
    lay_box(world, scene_cube(1), vec(i, -0.5, 0.68));
  }
  const double speeds[] = {0.7, 5, 40};
  SceneBody balls[LENGTH(speeds)];
  for (int i = 0; i < LENGTH(balls); i++) {
    balls[i] = launch(world, create_slider(world, SLIDER_SPHERE),
                      vec(0.3, sqrt(squared(0.3) - squared(0.18)), 0), vec(speeds[i], 0, 0));
  }
  scene_step(30);
  for (int i = 0; i < LENGTH(balls); i++) {
    ASSERT_VEC_NEAR(scene_state(balls[i]).velocity, vec(speeds[i], 0, 0), 0.02);
  }
}

SCENE_TEST(props, a_small_gap_and_a_small_step_are_flush_enough) {
  SceneWorld *world = scene_world();
  for (int i = -1; i < 9; i++) {
    lay_box(world, scene_box(1.996, 1, 4), vec(2 * i, (i % 2 != 0 ? 0.0015 : 0) - 0.5, 0));
  }
  const double speeds[] = {2, 9, 30};
  SceneBody bodies[(SLIDER_MESH + 1) * 3 * 2];
  for (int i = 0; i < LENGTH(bodies); i++) {
    SeamSlider slider = create_slider(world, i / 6);
    double fall = 0.3 * (i % 2);
    bodies[i] = launch(world, slider, vec(0, slider.height + fall, 0),
                       vec(speeds[i / 2 % 3], -20 * fall, 0));
  }
  scene_step(30);
  for (int i = 0; i < LENGTH(bodies); i++) {
    ASSERT_RELATIVE(scene_state(bodies[i]).velocity.x, speeds[i / 2 % 3], 0.01);
  }
}

SCENE_TEST(props, nothing_passes_through_a_thin_wall_at_its_seams) {
  SceneWorld *world = scene_world(.weightless = true);
  lay_tiles(world, 15, 1, 0.1, 0, static_tile(0.5));
  SceneRandom random = {1};
  SceneBody bodies[(SLIDER_CAPSULE + 1) * 16];
  for (int i = 0; i < LENGTH(bodies); i++) {
    SceneBodyDef def = {.position = {0.5, draw_between(&random, 1, 3), 0.5}};
    def.velocity = draw_in_box(&random, vec(-10, -150, -10), vec(10, -20, 10));
    def.angular_velocity = draw_vec(&random, 15);
    bodies[i] = spawn_slider(world, create_slider(world, i / 16), draw_rotation(&random), def);
  }
  scene_step(15);
  for (int i = 0; i < LENGTH(bodies); i++) {
    ASSERT_GT(scene_state(bodies[i]).position.y, 0);
  }
}

SCENE_TEST(props, a_step_stops_what_slides_at_it) {
  const double rises[] = {0.015, 0.05, 0.4};
  const double lanes[] = {0, 0.58, 1};
  // They are flat and slow enough not to tip over the step.
  const SceneShape *shapes[] = {scene_box(1.2, 0.2, 1.2), scene_voxelized_box(1.2, 0.2, 1.2, 48)};
  const double speeds[] = {0.5, 1.5};
  SceneBody bodies[LENGTH(rises)][2 * 2 * 3];
  for (int rise = 0; rise < LENGTH(rises); rise++) {
    SceneWorld *world = scene_world();
    for (int x = -3; x <= 3; x += 2) {
      for (int z = -1; z <= 1; z += 2) {
        lay_box(world, scene_box(2, 1, 2), vec(x, -0.5 + (x > 0 ? rises[rise] : 0), z));
      }
    }
    for (int i = 0; i < LENGTH(bodies[rise]); i++) {
      bodies[rise][i] = scene_prop(world, shapes[i / 6], vec(-0.8, 0.1, lanes[i % 3]),
                                   .velocity = {speeds[i / 3 % 2], 0, 0}, APART);
    }
  }
  scene_step(60);
  for (int rise = 0; rise < LENGTH(rises); rise++) {
    for (int i = 0; i < LENGTH(bodies[rise]); i++) {
      ASSERT_LT(scene_state(bodies[rise][i]).position.x, -0.59);
    }
  }
}
