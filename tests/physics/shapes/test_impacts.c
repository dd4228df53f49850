// Fast shapes stop at thin floors, and impacts add no energy.
#include "tests/physics/shapes/solids.h"

enum { SHAPES = 7, ROCK_POINTS = 20 };

static void make_missiles(SceneRandom *random, const SceneShape **shapes) {
  Vec points[ROCK_POINTS];
  const SceneChild cross[] = {{scene_box(0.6, 0.1, 0.1), .position = {0, 0, 0}},
                              {scene_capsule(0.05, 0.6), .position = {0, 0, 0}},
                              {scene_cylinder(0.05, 0.6), .orientation = LYING}};
  shapes[0] = scene_cylinder(0.15, 0.4);
  shapes[1] = scene_cylinder(0.25, 0.04);
  shapes[2] = hull_rock(random, vec(0.2, 0.15, 0.25), points, ROCK_POINTS);
  shapes[3] = hull_rock(random, vec(0.3, 0.3, 0.3), points, 5);
  shapes[4] = hull_box(vec(0.6, 0.05, 0.2), VEC_ZERO);
  shapes[5] = scene_compound(cross, 3);
  shapes[6] = scene_box(0.6, 0.05, 0.2);
}

static double kinetic_energy_per_kg(SceneState state, const SceneShape *shape) {
  Vec spin = vec_unrotate(state.orientation, state.angular_velocity);
  Vec moment = vec(vec_dot(shape->inertia[0], spin), vec_dot(shape->inertia[1], spin),
                   vec_dot(shape->inertia[2], spin));
  return (squared(state.speed) + vec_dot(spin, moment) / shape->volume) / 2;
}

// A plank that strikes with one end spins at once, and must not turn its middle through.
SCENE_TEST(shapes, no_plank_turns_through_a_thin_floor) {
  enum { EACH = 300 };
  const SceneShape *shapes[] = {scene_box(0.6, 0.05, 0.2), hull_box(vec(0.6, 0.05, 0.2), VEC_ZERO)};
  SceneWorld *world = scene_world();
  scene_prop(world, scene_box(200, 0.1, 200), vec(0, -0.05, 0), .is_static = true,
             .friction = GIVEN(1));
  SceneRandom random = {4};
  SceneBody bodies[2 * EACH];
  for (int i = 0; i < 2 * EACH; i++) {
    Vec position = draw_in_box(&random, vec(-20, 1, -20), vec(20, 4, 20));
    Vec velocity = draw_in_box(&random, vec(-10, -150, -10), vec(10, -10, 10));
    Vec spin = draw_vec(&random, 17);
    bodies[i] = scene_prop(world, shapes[i % 2], position, .orientation = draw_rotation(&random),
                           .velocity = velocity, .angular_velocity = spin, APART);
  }
  scene_step(25);
  const SceneState *states = scene_states(bodies, 2 * EACH);
  for (int i = 0; i < 2 * EACH; i++) {
    ASSERT_GT(states[i].position.y, 0);
  }
}

SCENE_TEST(shapes, nothing_passes_through_a_thin_floor_or_gains_energy_there) {
  SceneRandom random = {2};
  const SceneShape *shapes[SHAPES];
  make_missiles(&random, shapes);
  int each = SHAPES * quick_or_full(4, 60);
  SceneBody *bodies = SCENE_NEW(SceneBody, (size_t)(GROUND_KINDS * each));
  double *energies = SCENE_NEW(double, (size_t)(GROUND_KINDS * each));
  for (int ground = 0; ground < GROUND_KINDS; ground++) {
    SceneWorld *world = world_with_ground(ground, 0.1, VEC_ZERO);
    for (int i = 0; i < each; i++) {
      Vec position = draw_in_box(&random, vec(10, 1, 10), vec(14, 4, 14));
      Vec velocity = draw_in_box(&random, vec(-10, -150, -10), vec(10, -10, 10));
      Vec spin = draw_vec(&random, 17);
      SceneBody body = bodies[ground * each + i] =
          scene_prop(world, shapes[i % SHAPES], position, .orientation = draw_rotation(&random),
                     .velocity = velocity, .angular_velocity = spin, APART);
      energies[ground * each + i] = kinetic_energy_per_kg(scene_state(body), shapes[i % SHAPES]) +
                                    GRAVITY * (position.y + 0.3);
    }
  }
  scene_step(quick_or_full(20, 30));
  for (int i = 0; i < GROUND_KINDS * each; i++) {
    SceneState state = scene_state(bodies[i]);
    Vec center = scene_point_of(state, shapes[i % SHAPES]->center_of_mass);
    bool is_over_floor = fmax(fabs(center.x - 12), fabs(center.z - 12)) < GROUND_SIDE / 2;
    ASSERT(center.y > 0 || !is_over_floor);
    ASSERT_LT(kinetic_energy_per_kg(state, shapes[i % SHAPES]) + GRAVITY * center.y, energies[i]);
  }
}

// With equal masses and no restitution, two that meet head on go on together at half the speed.
SCENE_TEST(shapes, every_pair_of_shapes_meets_and_keeps_its_momentum) {
  const SceneChild pair[] = {{scene_sphere(0.25), .position = {0.25, 0, 0}},
                             {scene_cube(0.5), .position = {-0.25, 0, 0}}};
  const SceneShape *shapes[] = {scene_cylinder(0.5, 1),
                                hull_box(vec(1, 1, 1), VEC_ZERO),
                                scene_compound(pair, 2),
                                scene_cube(1),
                                scene_sphere(0.5),
                                scene_capsule(0.5, 2),
                                scene_voxelized_box(1, 1, 1, 32)};
  enum { KINDS = 7, CASES = 3 * KINDS * 2 };
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody bodies[CASES][2];
  for (int i = 0; i < CASES; i++) {
    double speed = i % 2 == 0 ? 4 : 120;
    bodies[i][0] = scene_prop(world, shapes[i / 2 / KINDS], vec(-1.9, 0, 8 * i),
                              .velocity = {speed, 0, 0}, .mass = 10);
    bodies[i][1] = scene_prop(world, shapes[i / 2 % KINDS], vec(0, 0, 8 * i), .mass = 10);
  }
  scene_step(20);
  for (int i = 0; i < CASES; i++) {
    double speed = i % 2 == 0 ? 4 : 120;
    SceneState first = scene_state(bodies[i][0]);
    SceneState second = scene_state(bodies[i][1]);
    ASSERT_VEC_NEAR(vec_add(first.velocity, second.velocity), vec(speed, 0, 0), 1e-4 * speed);
    ASSERT_RELATIVE(second.velocity.x, speed / 2, 0.05);
    ASSERT_GT(second.position.x - first.position.x, 0.98);
  }
}

// A frictionless body keeps its velocity over the seams between the tiles of a compound.
SCENE_TEST(shapes, nothing_catches_on_the_seams_of_a_compound) {
  const SceneShape *shapes[] = {scene_cube(0.6), scene_sphere(0.3), scene_cylinder(0.3, 0.6),
                                hull_box(vec(0.6, 0.6, 0.6), VEC_ZERO), table_shape()};
  enum { KINDS = 5, CASES = 8 * KINDS };
  SceneWorld *world = world_with_ground(GROUND_COMPOUND, 0.5, VEC_ZERO);
  SceneRandom random = {3};
  SceneBody bodies[CASES];
  Vec velocities[CASES];
  for (int i = 0; i < CASES; i++) {
    velocities[i] = draw_in_box(&random, vec(-12, 0, -12), vec(12, 0, 12));
    // Every other one lands on the way.
    Vec position = draw_in_box(&random, vec(11, 0, 11), vec(13, i % 2 == 0 ? 0 : 0.5, 13));
    position.y += i % KINDS == KINDS - 1 ? 0 : 0.3;
    bodies[i] =
        scene_prop(world, shapes[i % KINDS], position, .velocity = velocities[i],
                   .friction = GIVEN(0), APART, .orientation = rotation_about(VEC_Y, 23 * i));
  }
  scene_step(40);
  for (int i = 0; i < CASES; i++) {
    ASSERT_VEC_NEAR(scene_state(bodies[i]).velocity, velocities[i], 0.05);
  }
}
