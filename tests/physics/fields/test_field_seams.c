// Bodies move over flush solid fields as over one, and still stop at what stands out.
#include "tests/physics/support/fields.h"

// The sliders are the kinds of ShapeKind, and a small box.
enum { SMALL_BOX = SHAPE_KINDS, SLIDER_KINDS };
static const int common_kinds[] = {KIND_BOX, KIND_SPHERE, KIND_MESH};
enum { COMMON_KINDS = LENGTH(common_kinds) };

typedef struct Slider {
  const SceneShape *shape;
  Rotation orientation;
  double rest_height;
} Slider;

static Slider slider_of(int kind) {
  const SceneShape *shape = kind == KIND_BOX       ? scene_box(1, 0.6, 0.8)
                            : kind == SMALL_BOX    ? scene_cube(0.1)
                            : kind == KIND_SPHERE  ? scene_sphere(0.3)
                            : kind == KIND_CAPSULE ? scene_capsule(0.3, 1.4)
                                                   : scene_voxelized_box(1, 0.6, 0.8, 32);
  return (Slider){shape, resting_orientation(kind), kind == SMALL_BOX ? 0.05 : 0.3};
}

// At a `position.y` of 0 it rests on a floor at height 0. Sliders do not meet each other.
static SceneBody launch(SceneWorld *world, Slider slider, Vec position, Vec velocity) {
  return scene_prop(world, slider.shape, vec_add_scaled(position, VEC_Y, slider.rest_height),
                    .orientation = slider.orientation, .velocity = velocity, APART);
}

static void add_slick_box(SceneWorld *world, Vec size, Vec center) {
  add_field_at(world, center, "box: %s, solid: true, friction: 0", scene_yaml_vec(size));
}

// A square floor of `count` by `count` boxes about the origin, with its top at height 0. Every
// other row is shifted by `stagger` boxes. `yaml` gives further members of each field.
static void add_tiles(SceneWorld *world, int count, double size, double thickness, double stagger,
                      const char *yaml) {
  for (int i = -(count / 2); i < count - count / 2; i++) {
    for (int j = -(count / 2); j < count - count / 2; j++) {
      Vec center = vec((i + stagger * abs(j % 2)) * size, -thickness / 2, j * size);
      add_field_at(world, center, "box: [%g, %g, %g], solid: true, %s", size, thickness, size,
                   yaml);
    }
  }
}

static SceneBody car_on_boxes_of_length(int length) {
  SceneWorld *world = scene_world();
  for (int z = -10; z < 110; z += length) {
    add_field_at(world, vec(0, -0.5, z + length / 2.0), "box: [8, 1, %d], solid: true", length);
  }
  return scene_car(world, vec(0, 0.9, 0), .velocity = {0, 0, 50});
}

SCENE_TEST(fields, a_fast_car_drives_over_tiles_as_over_one_box) {
  SceneBody cars[] = {car_on_boxes_of_length(120), car_on_boxes_of_length(2),
                      car_on_boxes_of_length(10)};
  scene_step(90);
  const SceneState *ends = scene_states(cars, LENGTH(cars));
  for (int i = 1; i < LENGTH(cars); i++) {
    ASSERT_VEC_NEAR(ends[i].position, ends[0].position, 0.02);
    ASSERT_VEC_NEAR(ends[i].velocity, ends[0].velocity, 0.02);
  }
}

SCENE_TEST(fields, sliding_and_landing_without_friction_keep_the_speed) {
  enum { SQUARES, MOVING_BRICKS, COPIES, LAYOUTS, LAUNCHES = 12 };
  const Vec drifts[LAYOUTS] = {[MOVING_BRICKS] = {3, 0, -2}};
  const double speeds[] = {0.5, 4, 40};
  SceneWorld *worlds[] = {scene_world(.name = "squares"), scene_world(.name = "moving bricks"),
                          scene_world(.name = "copies")};
  add_tiles(worlds[SQUARES], 11, 2, 1, 0, "friction: 0");
  add_tiles(worlds[MOVING_BRICKS], 11, 2, 0.1, 0.5, "friction: 0, velocity: [3, 0, -2]");
  add_tiles(worlds[COPIES], 1, 2, 1, 0, "friction: 0, repeat: {spacing: [2, 0, 2]}");
  SceneBody bodies[SLIDER_KINDS * LAUNCHES * LAYOUTS];
  Vec expected[LENGTH(bodies)];
  int count = 0;
  for (int kind = 0; kind < SLIDER_KINDS; kind++) {
    Slider slider = slider_of(kind);
    SceneRandom random = {(uint64_t)kind};
    for (int i = 0; i < LAUNCHES; i++) {
      double heading = i % 2 == 0 ? 0 : draw_between(&random, 0, 2 * M_PI);
      bool falls = i / 2 % 2 == 1;
      Vec velocity = vec_scale(vec(cos(heading), 0, sin(heading)), speeds[i / 4]);
      // Each passes where four boxes meet, after 0.15 s.
      Vec position =
          vec_add_scaled(vec(1, falls ? draw_between(&random, 0.2, 1) : 0, 1), velocity, -0.15);
      Vec falling = vec(0, falls ? -draw_between(&random, 4, 10) : 0, 0);
      for (int layout = 0; layout < LAYOUTS; layout++, count++) {
        expected[count] = vec_add(velocity, drifts[layout]);
        bodies[count] = launch(worlds[layout], slider, position, vec_add(expected[count], falling));
      }
    }
  }
  scene_step(20);
  for (int i = 0; i < count; i++) {
    ASSERT_VEC_NEAR(scene_state(bodies[i]).velocity, expected[i], 0.1);
  }
}

SCENE_TEST(fields, a_wall_of_bricks_on_tiles_takes_only_the_speed_towards_it) {
  SceneWorld *world = scene_world();
  for (int i = -2; i < 13; i++) {
    add_slick_box(world, vec(2, 1, 4), vec(2 * i, -0.5, -1));
  }
  for (int i = -2; i < 13; i++) {
    for (int j = 0; j < 4; j++) {
      add_slick_box(world, vec(2, 0.4, 0.5), vec(2 * i + j % 2, 0.4 * j + 0.2, 0.25));
    }
  }
  enum { LAUNCHES = 18 };
  const double alongs[] = {1, 8, 40};
  const double towards[] = {2, 12};
  const double starts[] = {0, 0.37, 0.81};
  SceneBody bodies[COMMON_KINDS][LAUNCHES];
  for (int k = 0; k < COMMON_KINDS; k++) {
    Slider slider = slider_of(common_kinds[k]);
    double reach = common_kinds[k] == KIND_SPHERE ? 0.3 : 0.4;
    for (int i = 0; i < LAUNCHES; i++) {
      double start = starts[i % 3];
      bodies[k][i] = launch(world, slider, vec(start, 0, -reach - 0.03 - start / 2),
                            vec(alongs[i / 6], 0, towards[i / 3 % 2]));
    }
  }
  scene_step(30);
  for (int k = 0; k < COMMON_KINDS; k++) {
    for (int i = 0; i < LAUNCHES; i++) {
      Vec velocity = scene_state(bodies[k][i]).velocity;
      ASSERT_NEAR(velocity.x, alongs[i / 6], 0.05);
      ASSERT_LT(fabs(velocity.z), 0.15 * towards[i / 3 % 2]);
    }
  }
}

// Launches a slider along +X at each of three speeds, resting and also falling from `fall` metres.
// Body i has speeds[i / 2].
static SceneBody *launch_along_x(SceneWorld *world, int kind, const double speeds[3], double fall) {
  Slider slider = slider_of(kind);
  SceneBody *bodies = SCENE_NEW(SceneBody, 6);
  for (int i = 0; i < 6; i++) {
    double height = i % 2 * fall;
    bodies[i] = launch(world, slider, vec(0, height, 0), vec(speeds[i / 2], -20 * height, 0));
  }
  return bodies;
}

SCENE_TEST(fields, a_small_gap_and_a_small_step_are_flush_enough) {
  SceneWorld *world = scene_world();
  for (int i = -1; i < 9; i++) {
    add_slick_box(world, vec(1.996, 1, 4), vec(2 * i, 0.0015 * abs(i % 2) - 0.5, 0));
  }
  const double speeds[] = {2, 9, 30};
  const SceneBody *bodies[COMMON_KINDS];
  for (int k = 0; k < COMMON_KINDS; k++) {
    bodies[k] = launch_along_x(world, common_kinds[k], speeds, 0.3);
  }
  scene_step(30);
  for (int i = 0; i < COMMON_KINDS * 6; i++) {
    ASSERT_RELATIVE(scene_state(bodies[i / 6][i % 6]).velocity.x, speeds[i % 6 / 2], 0.01);
  }
}

SCENE_TEST(fields, panels_cylinders_and_floors_are_flush_too) {
  SceneWorld *world = scene_world();
  const char *slick = "solid: true, friction: 0";
  add_field_at(world, VEC_ZERO, "floor: {}, %s", slick);
  for (int x = 0; x < 16; x += 4) {
    add_field_at(world, vec(x, 0, 0), "panel: {width: 2, length: 4}, %s", slick);
    add_field_at(world, vec(x + 2, -0.5, 0), "cylinder: {radius: 1, height: 1}, %s", slick);
  }
  const double speeds[] = {4, 17, 45};
  const SceneBody *boxes = launch_along_x(world, KIND_BOX, speeds, 0.4);
  const SceneBody *spheres = launch_along_x(world, KIND_SPHERE, speeds, 0.4);
  scene_step(20);
  for (int i = 0; i < 6; i++) {
    ASSERT_VEC_NEAR(scene_state(boxes[i]).velocity, vec(speeds[i / 2], 0, 0), 0.1);
    ASSERT_VEC_NEAR(scene_state(spheres[i]).velocity, vec(speeds[i / 2], 0, 0), 0.1);
  }
}

SCENE_TEST(fields, bodies_slide_across_a_field_that_is_set_into_a_static_floor) {
  SceneWorld *world = scene_world();
  scene_prop(world, scene_box(60, 1, 8), vec(10, -0.5, 0), .is_static = true, .friction = GIVEN(0));
  add_slick_box(world, vec(2, 1, 4), vec(2, -0.5, 0));
  const double speeds[] = {9, 23, 50};
  SceneBody bodies[COMMON_KINDS * 3];
  for (int i = 0; i < LENGTH(bodies); i++) {
    bodies[i] = launch(world, slider_of(common_kinds[i / 3]), VEC_ZERO, vec(speeds[i % 3], 0, 0));
  }
  scene_step(30);
  for (int i = 0; i < LENGTH(bodies); i++) {
    ASSERT_VEC_NEAR(scene_state(bodies[i]).velocity, vec(speeds[i % 3], 0, 0), 0.1);
  }
}

SCENE_TEST(fields, bodies_fall_off_the_last_tile) {
  SceneWorld *world = scene_world();
  add_tiles(world, 3, 2, 1, 0, "friction: 0");
  SceneBody bodies[COMMON_KINDS];
  for (int k = 0; k < COMMON_KINDS; k++) {
    bodies[k] = launch(world, slider_of(common_kinds[k]), vec(2, 0, 0), vec(10, 0, 0));
  }
  scene_step(20);
  const SceneState *before = scene_states(bodies, COMMON_KINDS);
  scene_step(10);
  for (int k = 0; k < COMMON_KINDS; k++) {
    ASSERT_LT(before[k].velocity.y, 0);
    ASSERT_NEAR(scene_state(bodies[k]).velocity.y, before[k].velocity.y - 10 * TICK * GRAVITY,
                1e-3);
  }
}

SCENE_TEST(fields, nothing_passes_through_a_thin_wall_at_its_seams) {
  SceneWorld *world = scene_world(.weightless = true);
  add_tiles(world, 15, 1, 0.1, 0, "friction: 0.5");
  SceneBody bodies[SHAPE_KINDS * 8];
  for (int kind = 0; kind < SHAPE_KINDS; kind++) {
    const SceneShape *shape = slider_of(kind).shape;
    SceneRandom random = {1};
    for (int i = 0; i < 8; i++) {
      SceneBodyDef def = {.position = {0.5, draw_between(&random, 1, 3), 0.5}, APART};
      def.orientation = draw_rotation(&random);
      def.velocity = draw_in_box(&random, vec(-10, -150, -10), vec(10, -20, 10));
      def.angular_velocity = draw_vec(&random, 15);
      bodies[8 * kind + i] = scene_spawn_prop(world, shape, def);
    }
  }
  scene_step(10);
  for (int i = 0; i < LENGTH(bodies); i++) {
    ASSERT_GT(scene_state(bodies[i]).position.y, 0);
  }
}

SCENE_TEST(fields, a_step_among_tiles_stops_what_slides_at_it) {
  const double rises[] = {0.15, 0.4};
  const double zs[] = {0, 0.58, 1};
  const SceneShape *shapes[] = {scene_box(1.2, 0.2, 1.2), scene_voxelized_box(1.2, 0.2, 1.2, 48)};
  SceneBody bodies[2 * 12];
  for (int r = 0; r < 2; r++) {
    SceneWorld *world = scene_world();
    for (int x = -3; x <= 3; x += 2) {
      for (int z = -1; z <= 1; z += 2) {
        add_slick_box(world, vec(2, 1, 2), vec(x, x > 0 ? rises[r] - 0.5 : -0.5, z));
      }
    }
    for (int i = 0; i < 12; i++) {
      bodies[12 * r + i] = scene_prop(world, shapes[i / 6], vec(-0.8, 0.1, zs[i % 3]),
                                      .velocity = {i % 6 < 3 ? 0.5 : 1.5, 0, 0}, APART);
    }
  }
  scene_step(40);
  for (int i = 0; i < LENGTH(bodies); i++) {
    ASSERT_LT(scene_state(bodies[i]).position.x, -0.59);
  }
}
