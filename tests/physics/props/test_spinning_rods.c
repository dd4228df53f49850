// Slender bodies that turn fast hit what is in their way, and nothing else.
#include <stdio.h>

#include "tests/physics/props/props.h"

typedef enum RodKind { ROD_BOX, ROD_CAPSULE, ROD_MESH, ROD_KINDS } RodKind;

// A rod lies along its own Y axis, and spins about the world's Z axis.
typedef struct Rod {
  RodKind kind;
  double length;
  double thickness;
  double spin;
  double angle; // rad, from the world's X axis
} Rod;

enum { MESH_RESOLUTION = 64, MAX_CASES = 1024 };

// The corners of the range that must hold, and its middle.
static const Rod sizes[] = {
    {.length = 2, .thickness = 0.04, .spin = 40},    {.length = 5, .thickness = 0.01, .spin = 100},
    {.length = 0.3, .thickness = 0.01, .spin = 100}, {.length = 5, .thickness = 0.1, .spin = 15},
    {.length = 0.3, .thickness = 0.1, .spin = 70},   {.length = 1, .thickness = 0.01, .spin = 7}};

static int phase_count(void) { return scene_is_full_run() ? 8 : 2; }
static int rod_count(void) { return ROD_KINDS * LENGTH(sizes) * phase_count(); }

// Every kind and size, at angles that reach the Y axis at different moments of a tick.
static Rod rod_case(int number) {
  Rod rod = sizes[number / ROD_KINDS % LENGTH(sizes)];
  rod.kind = (RodKind)(number % ROD_KINDS);
  double phase = fmod(0.618034 * (number + 1), 1);
  double clear = 3 * rod.thickness / rod.length;
  double sweep = rod.spin * TICK;
  rod.angle = M_PI / 2 - clear - fmin(sweep * (1 + phase), 0.2 + sweep * phase);
  return rod;
}

static const SceneShape *rod_shape(Rod rod) {
  if (rod.kind == ROD_MESH) {
    return scene_voxelized_box(rod.thickness, rod.length, rod.thickness, MESH_RESOLUTION);
  }
  return rod.kind == ROD_BOX ? scene_box(rod.thickness, rod.length, rod.thickness)
                             : scene_capsule(rod.thickness / 2, rod.length);
}

// How far past its true surface a rod may touch.
static double rod_padding(Rod rod) {
  return rod.kind == ROD_MESH ? rod.length / MESH_RESOLUTION : 0;
}

static SceneBodyDef rod_def(Rod rod, Vec position) {
  return (SceneBodyDef){.position = position,
                        .orientation = rotation_about(VEC_Z, to_degrees(rod.angle) - 90),
                        .angular_velocity = {0, 0, rod.spin},
                        .mass = 1};
}

static void hinge(SceneBody body, Vec anchor, const char *more) {
  scene_joint(body, THE_WORLD, "hinge: {axis: [0, 0, 1]%s}, anchor: %s", more,
              scene_yaml_at(body.world, anchor));
}

// Cases share a world, far enough apart never to meet.
static Vec place_of(int number) {
  return vec(40.0 * (number % 32), 0, 40.0 * (number - number % 32) / 32);
}

typedef enum Obstacle {
  POST_STATIC,
  POST_DYNAMIC,
  POST_CAPSULE,
  POST_LEVEL,
  POST_SPINNING,
  BALL_STATIC,
  BALL_DYNAMIC,
  OBSTACLES
} Obstacle;

// A post stands along Z. The spinning one is a rod too, which turns about the world's X axis.
static SceneBody spawn_obstacle(SceneWorld *world, Obstacle obstacle, double thickness, Vec at) {
  SceneBodyDef def = {.position = at,
                      .is_static = obstacle == POST_STATIC || obstacle == POST_CAPSULE ||
                                   obstacle == BALL_STATIC};
  def.mass = def.is_static || obstacle == POST_LEVEL ? 0 : 2;
  const SceneShape *shape = scene_box(thickness, thickness, 1);
  if (obstacle == POST_CAPSULE) {
    shape = scene_capsule(thickness / 2, 1);
    def.orientation = rotation_about(VEC_X, 90);
  } else if (obstacle == POST_LEVEL) {
    shape = scene_level(scene_mesh_box(vec(thickness, thickness, 1), VEC_ZERO));
  } else if (obstacle == POST_SPINNING) {
    def.angular_velocity = vec(20, 0, 0);
  } else if (obstacle >= BALL_STATIC) {
    shape = scene_sphere(thickness / 2);
  }
  return scene_spawn_prop(world, shape, def);
}

// The angle of a rod, given the one that it had a tick ago. It turns by less than half a turn.
static double follow_angle(SceneState state, double last) {
  Vec along = vec_rotate(state.orientation, VEC_Y);
  return last + remainder(atan2(along.y, along.x) - last, 2 * M_PI);
}

// The rod's angle is measured from the line between its centre and the obstacle. That can become
// positive only once the obstacle has slid out of the rod's reach.
static void check_nothing_passes(bool is_hinged) {
  enum { TICKS = 8 };
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody bodies[MAX_CASES][2];
  double angles[MAX_CASES];
  bool has_left[MAX_CASES];
  int count = rod_count() * (scene_is_full_run() ? OBSTACLES : 2);
  for (int i = 0; i < count; i++) {
    Rod rod = rod_case(i % rod_count());
    Obstacle obstacle = (Obstacle)((i % rod_count() + i / rod_count() * 3) % OBSTACLES);
    bodies[i][0] = scene_spawn_prop(world, rod_shape(rod), rod_def(rod, place_of(i)));
    Vec at = vec_add(place_of(i), vec(0, (0.25 + 0.05 * (i % 4)) * rod.length, 0));
    bodies[i][1] = spawn_obstacle(world, obstacle, fmin(rod.thickness, 0.04), at);
    if (is_hinged) {
      hinge(bodies[i][0], place_of(i), "");
    }
    angles[i] = rod.angle - M_PI / 2;
    has_left[i] = false;
  }
  for (int tick = 0; tick < TICKS; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(&bodies[0][0], 2 * count);
    for (int i = 0; i < count; i++) {
      Rod rod = rod_case(i % rod_count());
      SceneState state = states[(size_t)2 * i];
      Vec apart = vec_sub(states[2 * i + 1].position, state.position);
      double bearing = atan2(apart.y, apart.x);
      angles[i] = follow_angle(state, angles[i] + bearing) - bearing;
      // A rod that the hit has tilted may go over or under a post that has tumbled.
      Vec along = vec_rotate(state.orientation, VEC_Y);
      double over_rod = apart.z - along.z * vec_dot(apart, along);
      bool is_in_reach = hypot(apart.x, apart.y) < 0.45 * rod.length - rod.thickness / 2 &&
                         fabs(apart.z) < rod.thickness / 2 && fabs(over_rod) < rod.thickness &&
                         fabs(along.z) < 0.05;
      has_left[i] = has_left[i] || !is_in_reach;
      if (!has_left[i] && angles[i] >= 0) {
        scene_fail(SCENE_ASSERTION("rod"), "of case %d is %g rad past its obstacle", i, angles[i]);
      }
    }
  }
}

SCENE_TEST(props, a_hinged_rod_passes_through_nothing) { check_nothing_passes(true); }
SCENE_TEST(props, a_free_rod_passes_through_nothing) { check_nothing_passes(false); }

typedef enum Floor { FLOOR_TERRAIN, FLOOR_SHEET, FLOOR_THIN_BOXES, FLOORS } Floor;

// The floor's top is at height 0, from the origin to 64 m along X and Z.
static SceneWorld *world_over(Floor floor, bool weightless) {
  SceneWorld *world =
      scene_world(.weightless = weightless,
                  .terrain = floor == FLOOR_TERRAIN ? scene_terrain(64, 64, 1) : NULL);
  if (floor == FLOOR_SHEET) {
    scene_prop(world, scene_level(scene_mesh_sheet(64, 64, 2, 0.2)), VEC_ZERO,
               .friction = GIVEN(1));
  } else if (floor == FLOOR_THIN_BOXES) {
    for (int half = 0; half < 2; half++) {
      scene_prop(world, scene_box(32, 0.01, 64), vec(16 + 32 * half, -0.005, 32), .is_static = true,
                 .friction = GIVEN(1));
    }
  }
  return world;
}

// Rods start level, at `share` of half their length plus `gap` over each floor.
static SceneBody *spawn_over_floors(double share, double gap) {
  SceneBody *bodies = SCENE_NEW(SceneBody, FLOORS * rod_count());
  for (Floor floor = 0; floor < FLOORS; floor++) {
    SceneWorld *world = world_over(floor, true);
    for (int i = 0; i < rod_count(); i++) {
      Rod rod = rod_case(i);
      rod.angle = 0.005 * (i % 40);
      double reach = hypot(rod.length, rod.thickness) / 2 + rod_padding(rod);
      SceneBodyDef def = rod_def(rod, vec(32.3, share * reach + gap, 20 + 0.13 * i));
      def.layers = GIVEN(2);
      def.meets = GIVEN(1);
      bodies[floor * rod_count() + i] = scene_spawn_prop(world, rod_shape(rod), def);
    }
  }
  return bodies;
}

SCENE_TEST(props, a_spinning_rod_stays_above_a_floor_and_gains_no_energy) {
  const SceneBody *bodies = spawn_over_floors(0.6, 0);
  int count = FLOORS * rod_count();
  const SceneState *first = scene_states(bodies, count);
  for (int tick = 0; tick < 8; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(bodies, count);
    for (int i = 0; i < count; i++) {
      Rod rod = rod_case(i % rod_count());
      double drop =
          fabs(vec_rotate(states[i].orientation, VEC_Y).y) * (rod.length - rod.thickness) / 2;
      double gain =
          kinetic_energy(rod_shape(rod), states[i]) / kinetic_energy(rod_shape(rod), first[i]);
      ASSERT_GT(states[i].position.y - drop, -0.005);
      ASSERT_LT(gain, 1.001);
    }
  }
}

SCENE_TEST(props, a_rod_that_misses_narrowly_spins_on) {
  const double gap = 0.003;
  const SceneBody *over_floors = spawn_over_floors(1, gap);
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody *by_posts = SCENE_NEW(SceneBody, rod_count());
  for (int i = 0; i < rod_count(); i++) {
    Rod rod = rod_case(i);
    by_posts[i] = scene_spawn_prop(world, rod_shape(rod), rod_def(rod, place_of(i)));
    double reach = hypot(rod.length, rod.thickness) / 2 + rod_padding(rod);
    const Obstacle obstacles[] = {POST_STATIC, POST_CAPSULE, POST_LEVEL, BALL_DYNAMIC};
    spawn_obstacle(world, obstacles[i % LENGTH(obstacles)], 0.04,
                   vec_add(place_of(i), vec(0, reach + gap + 0.02, 0)));
  }
  scene_step(8);
  for (int i = 0; i < (FLOORS + 1) * rod_count(); i++) {
    Rod rod = rod_case(i % rod_count());
    SceneState state = scene_state(i < rod_count() ? by_posts[i] : over_floors[i - rod_count()]);
    ASSERT_RELATIVE(state.angular_velocity.z, rod.spin, 1e-3);
  }
}

// The ridge is 2 m high and two cells wide. Each rod lies level, and sweeps the ridge with one end.
SCENE_TEST(props, a_spinning_rod_does_not_cut_through_a_ridge_of_terrain) {
  const double ridge_x = 8;
  SceneTerrain *terrain = scene_terrain(16, 16, 0.25);
  SCENE_SET_HEIGHTS(terrain, x == ridge_x ? 2 : 0)
  SceneWorld *world = scene_world(.weightless = true, .terrain = terrain);
  SceneBody *bodies = SCENE_NEW(SceneBody, rod_count());
  for (int i = 0; i < rod_count(); i++) {
    Rod rod = rod_case(i);
    Rotation level = rotation_then(rotation_about(VEC_X, 90), rotation_about(VEC_Y, i % 7));
    bodies[i] = scene_prop(world, rod_shape(rod), vec(ridge_x - 0.06 - 0.35 * rod.length, 1.6, 8),
                           .orientation = level, .angular_velocity = {0, rod.spin, 0}, APART);
  }
  for (int tick = 0; tick < 10; tick++) {
    scene_step(1);
    const SceneState *states = scene_states(bodies, rod_count());
    for (int i = 0; i < 2 * rod_count(); i++) {
      Rod rod = rod_case(i / 2);
      double end = (i % 2 - 0.5) * (rod.length - rod.thickness);
      Vec tip = scene_point_of(states[i / 2], vec(0, end, 0));
      double at_ridge = (ridge_x - states[i / 2].position.x) / (tip.x - states[i / 2].position.x);
      double height = states[i / 2].position.y + at_ridge * (tip.y - states[i / 2].position.y);
      ASSERT(tip.x < ridge_x || height > 2 - 0.01);
    }
  }
}

// Friction slows a rod by 3 mu g / L if its weight is spread evenly, and by twice that if it all
// rests on the ends.
SCENE_TEST(props, a_rod_that_spins_on_a_floor_lies_flat_and_slows_by_friction) {
  enum { TICKS = 20, CASES = FLOORS * 2 };
  const double friction = 0.5;
  Rod rod = {.length = 2, .thickness = 0.04, .spin = 30};
  SceneBody bodies[CASES];
  for (int i = 0; i < CASES; i++) {
    rod.kind = (RodKind)(i % 2);
    bodies[i] =
        scene_prop(world_over((Floor)(i / 2), false), rod_shape(rod), vec(32.3, 0.02, 32.4),
                   .orientation = rotation_about(VEC_X, 90), .angular_velocity = {0, rod.spin, 0},
                   .friction = GIVEN(squared(friction)));
  }
  scene_step(TICKS);
  double even_loss = 3 * friction * GRAVITY / rod.length * TICKS * TICK;
  for (int i = 0; i < CASES; i++) {
    SceneState state = scene_state(bodies[i]);
    // Over the seam between two boxes, a rod rocks, and rides a little lower.
    ASSERT_NEAR(state.position.y, rod.thickness / 2, i / 2 == FLOOR_THIN_BOXES ? 0.003 : 0.0005);
    ASSERT_GT(rod.spin - state.angular_velocity.y, even_loss);
    ASSERT_LT(rod.spin - state.angular_velocity.y, 2.1 * even_loss);
  }
}

// A bat's face is `offset` from its axis where it meets the ball, so its normal then is that of a
// line from the axis that passes the ball's centre at that distance. The face moves along the
// normal at the spin times the distance along that line, and the ball leaves at 1 + e times that.
static Vec struck_velocity(double spin, double distance, double offset, double restitution) {
  double angle = M_PI / 2 - asin(offset / distance);
  return vec_scale(vec(-sin(angle), cos(angle), 0),
                   (1 + restitution) * spin * distance * sin(angle));
}

SCENE_TEST(props, a_ball_leaves_a_bat_along_its_normal_at_the_speed_of_the_formula) {
  enum { SPINS = 3, PHASES = 4, DRIVES = 3, CASES = 2 * SPINS * PHASES * DRIVES };
  const double spins[SPINS] = {15, 40, 90};
  const double distance = 0.8, radius = 0.05, restitution = 0.8, lever = 0.45;
  SceneWorld *world = scene_world(.weightless = true);
  SceneBody balls[CASES];
  for (int i = 0; i < CASES; i++) {
    Rod rod = {(RodKind)(i % 2), 2, 0.04, spins[i / 2 % SPINS], 0};
    rod.angle = M_PI / 2 - 0.1 - rod.spin * TICK * (0.1 + 0.23 * (i / 2 / SPINS % PHASES));
    SceneBodyDef def = rod_def(rod, place_of(i));
    def.friction = GIVEN(0);
    // After the kinematic bats come flippers that a motor starts from rest. The last of those are
    // hinged near one end.
    double offset = i >= 2 * CASES / DRIVES ? lever : 0;
    rod.length = offset > 0 ? 1 : rod.length;
    def.position = vec_add_scaled(def.position, vec(cos(rod.angle), sin(rod.angle), 0), offset);
    def.is_kinematic = i < CASES / DRIVES;
    def.mass = def.is_kinematic ? 0 : 100;
    def.angular_velocity = def.is_kinematic ? def.angular_velocity : VEC_ZERO;
    SceneBody bat = scene_spawn_prop(world, rod_shape(rod), def);
    if (!def.is_kinematic) {
      char motor[64];
      snprintf(motor, sizeof motor, ", motor: {speed: %g, max_torque: 1e7}", rod.spin);
      hinge(bat, place_of(i), motor);
    }
    balls[i] = scene_prop(world, scene_sphere(radius), vec_add(place_of(i), vec(0, distance, 0)),
                          .mass = 0.05, .restitution = restitution, .friction = GIVEN(0));
  }
  scene_step(4);
  for (int i = 0; i < CASES; i++) {
    Vec expected = struck_velocity(spins[i / 2 % SPINS], distance, radius + 0.02, restitution);
    ASSERT_VEC_NEAR(scene_state(balls[i]).velocity, expected, 0.02 * vec_length(expected));
  }
}
