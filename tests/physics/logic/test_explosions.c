// An explosion's push, as its centre moves through and around a body.
#include <inttypes.h>

#include "tests/physics/support/cases.h"

static const double blast_radius = 6;
static const double blast_speed = 6;

// Points and velocities are in the body's own axes.
typedef struct BlastResult {
  Vec source;
  Vec velocity;
  Vec spin;
} BlastResult;

// Fills in what an explosion at each source does to a body. A NULL shape stands for a car.
static void explode_beside(const SceneShape *shape, BlastResult *results, int count) {
  SceneWorld *world = scene_world(.weightless = true);
  Rotation rotation = rotation_about(vec(1, 2, 3), 40);
  SceneBody *bodies = SCENE_NEW(SceneBody, count);
  for (int i = 0; i < count; i++) {
    SceneBodyDef def = {.position = vec_scale(vec_rotate(rotation, results[i].source), -1),
                        .orientation = rotation};
    bodies[i] = shape != NULL ? scene_spawn_prop(world, shape, def)
                              : scene_spawn_vehicle(world, "car", def);
  }
  scene_request(world, "explode", "position: [0, 0, 0], radius: %g, speed: %g", blast_radius,
                blast_speed);
  const SceneState *states = scene_states(bodies, count);
  for (int i = 0; i < count; i++) {
    results[i].velocity = vec_unrotate(rotation, states[i].velocity);
    results[i].spin = vec_unrotate(rotation, states[i].angular_velocity);
  }
  scene_destroy_world(world);
}

// A body, and the rounded box that an explosion takes it for.
typedef struct BlastTarget {
  const SceneShape *shape;
  Vec middle;
  Vec half_size;
  double rounding;
  Vec center_of_mass;
  bool is_symmetric; // its centre of mass is the box's middle
} BlastTarget;

static BlastTarget prop_target(const SceneShape *shape, double rounding, bool is_symmetric) {
  Vec half_size = vec_scale(vec_sub(shape->bounds_max, shape->bounds_min), 0.5);
  return (BlastTarget){shape,
                       vec_add(shape->bounds_min, half_size),
                       half_size,
                       rounding,
                       shape->center_of_mass,
                       is_symmetric};
}

static double half_thickness(const BlastTarget *target) {
  return -vec_largest(vec_scale(target->half_size, -1));
}

static void check_strength_and_direction(const BlastTarget *target, BlastResult result) {
  double rounding = target->rounding;
  Vec core = vec_sub(target->half_size, vec(rounding, rounding, rounding));
  Vec local = vec_sub(result.source, target->middle);
  Vec away = vec_sub(clamp_to_box(local, core), local);
  double gap = vec_length(away) - rounding;
  double strength = blast_speed * (1 - gap / blast_radius);
  double outward = vec_dot(result.velocity, vec_sub(target->center_of_mass, result.source));
  ASSERT_LT(vec_length(result.velocity), 1.001 * blast_speed);
  if (gap > 1e-3) {
    ASSERT_RELATIVE(vec_length(result.velocity), strength, 1e-3);
    ASSERT_GT(outward, 0);
  }
  if (gap > half_thickness(target)) {
    ASSERT_VEC_NEAR(result.velocity, vec_scale(vec_unit(away), strength), 0.01);
  }
  if (target->is_symmetric) {
    ASSERT_GT(outward, -1e-5);
  }
}

// Moves the source along lines from outside the body: through its centre of mass, a corner, an
// edge, a face and two random points.
static void check_pushes(const BlastTarget *target) {
  enum { LINES = 6, HALF_STEPS = 75, STEPS = 2 * HALF_STEPS + 1, COUNT = LINES * STEPS };
  const double step = 0.02;
  const Vec marks[] = {{0, 0, 0}, {1, 1, 1}, {1, -1, 0.3}, {1, 0.5, 0.7}};
  SceneRandom random = {1};
  BlastResult *results = SCENE_NEW(BlastResult, COUNT);
  for (int line = 0; line < LINES; line++) {
    Vec mark = line < LENGTH(marks) ? marks[line] : draw_vec(&random, 1);
    Vec through = line == 0 ? target->center_of_mass
                            : vec_add(target->middle, vec_mul(target->half_size, mark));
    Vec direction = draw_direction(&random);
    for (int i = 0; i < STEPS; i++) {
      results[line * STEPS + i].source =
          vec_add_scaled(through, direction, step * (i - HALF_STEPS));
    }
  }
  explode_beside(target->shape, results, COUNT);

  double most_spin = 0;
  for (int i = 0; i < COUNT; i++) {
    check_strength_and_direction(target, results[i]);
    most_spin = fmax(most_spin, vec_length(results[i].spin));
  }
  // Over the body's half thickness, nothing changes by more than four times its full size.
  double most_change = 4 * step / half_thickness(target);
  for (int i = 0; i < COUNT; i++) {
    if (i % STEPS > 0) {
      ASSERT_LT(vec_distance(results[i].velocity, results[i - 1].velocity),
                most_change * blast_speed);
      ASSERT_LT(vec_distance(results[i].spin, results[i - 1].spin),
                most_change * (most_spin + 1e-2));
    }
  }
}

SCENE_TEST_AT_ORIGIN(logic, an_explosions_push_is_smooth_points_away_and_has_its_stated_strength) {
  const BlastTarget targets[] = {
      prop_target(scene_box(1, 0.6, 2), 0, true),
      prop_target(scene_sphere(0.5), 0.5, true),
      prop_target(scene_capsule(0.4, 2), 0.4, true),
      prop_target(scene_voxelize(scene_mesh_l_shape(1.5, 0.6), 32), 0, false),
      {.half_size = CAR_HALF_SIZE, .center_of_mass = CAR_CENTER_OF_MASS}};
  for (int i = 0; i < LENGTH(targets); i++) {
    check_pushes(&targets[i]);
  }
}

SCENE_TEST_AT_ORIGIN(logic, a_rocket_on_a_cars_side_does_the_same_just_inside_and_just_outside) {
  enum { ON_SURFACE = 5, COUNT = 2 * ON_SURFACE + 1 };
  BlastResult results[COUNT] = {0};
  for (int i = 0; i < COUNT; i++) {
    results[i].source = vec(0.9 + (i - ON_SURFACE) / 100.0, 0.28, 1.5);
  }
  explode_beside(NULL, results, COUNT);
  for (int i = 1; i < COUNT; i++) {
    ASSERT_VEC_NEAR(results[i].velocity, results[i - 1].velocity,
                    0.06 * vec_length(results[ON_SURFACE].velocity));
    ASSERT_VEC_NEAR(results[i].spin, results[i - 1].spin,
                    0.06 * vec_length(results[ON_SURFACE].spin));
  }
  for (int i = ON_SURFACE; i < COUNT; i++) {
    ASSERT_LT(results[i].velocity.x, -0.8 * blast_speed);
  }
}

// An explosion and one other command, as YAML for a batch.
static const char *draw_commands(SceneRandom *random, const SceneBody *crates, int count) {
  uint64_t crate = crates[draw_integer(random, 0, count)].id;
  Vec point = draw_in_box(random, vec(8, -3, -3), vec(14, 3, 3));
  double choice = draw_between(random, 0, 1);
  const char *other =
      choice < 0.3   ? scene_format("teleport: {body: %" PRIu64 ", position: %s}", crate,
                                    scene_yaml_vec(vec_mul(point, vec(1, 2, 2))))
      : choice < 0.5 ? scene_format("spawn_prop: {shape: {sphere: {radius: 0.2}}, position: %s}",
                                    scene_yaml_vec(vec_mul(point, vec(1, 3, 3))))
                     : scene_format("add_impulse: {body: %" PRIu64 ", impulse: %s}", crate,
                                    scene_yaml_vec(point));
  return scene_format("{explode: {position: %s, radius: 9, speed: 1}}, {%s},",
                      scene_yaml_vec(point), other);
}

static uint64_t hash_after_explosions(bool in_one_batch) {
  enum { ROUNDS = 300, MOST_BYTES_A_ROUND = 512 };
  SceneWorld *world = scene_world(.weightless = true, .sleeps = true);
  SceneBody crates[12];
  for (int i = 0; i < LENGTH(crates); i++) {
    crates[i] = scene_prop(world, scene_cube(1), vec(2 * i, 0, 0));
  }
  SceneRandom random = {5};
  char *unsent = SCENE_NEW(char, ROUNDS *MOST_BYTES_A_ROUND);
  char *end = unsent;
  for (int round = 0; round < ROUNDS; round++) {
    const char *commands = draw_commands(&random, crates, LENGTH(crates));
    if (in_one_batch) {
      end += snprintf(end, MOST_BYTES_A_ROUND, "%s", commands);
    } else {
      scene_request(world, "batch", "commands: [%s]", commands);
      scene_world_hash(world); // this makes the device apply them
    }
  }
  scene_request(world, "batch",
                "commands: [%s {explode: {position: [11, 1, 0], radius: 20, speed: 1}}]", unsent);
  return scene_world_hash(world);
}

SCENE_TEST_AT_ORIGIN(logic, explosions_among_commands_act_as_if_each_came_alone) {
  uint64_t together = hash_after_explosions(true);
  ASSERT(hash_after_explosions(false) == together);
}
