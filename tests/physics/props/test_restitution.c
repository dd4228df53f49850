// Bounces give back what restitution says, and never more energy than there was.
#include "tests/physics/props/props.h"

typedef enum FloorKind { FLOOR_TERRAIN, FLOOR_BOX, FLOOR_LEVEL, FLOOR_KINDS } FloorKind;
enum { SHAPE_KINDS = 5 };

// A bounce falls between two substeps, which is worth up to half a substep of the fall.
static const double rounding = 0.01;

// The floor's top is at height 0, from the origin to 256 m along X and Z.
static SceneWorld *world_with_floor(int kind) {
  SceneWorld *world =
      scene_world(.terrain = kind == FLOOR_TERRAIN ? scene_terrain(256, 256, 4) : NULL);
  if (kind == FLOOR_BOX) {
    scene_prop(world, scene_box(256, 1, 256), vec(128, -0.5, 128), .is_static = true,
               .friction = GIVEN(1));
  } else if (kind == FLOOR_LEVEL) {
    scene_prop(world, scene_level(scene_mesh_sheet(256, 256, 256, 0)), VEC_ZERO,
               .friction = GIVEN(1));
  }
  return world;
}

static void create_every_shape(const SceneShape *shapes[SHAPE_KINDS]) {
  shapes[0] = scene_box(1, 0.4, 0.7);
  shapes[1] = scene_box(1.5, 0.1, 0.1);
  shapes[2] = scene_sphere(0.3);
  shapes[3] = scene_capsule(0.2, 1.2);
  shapes[4] = scene_voxelize(scene_mesh_l_shape(1, 0.3), 32);
}

// Bodies whose energy is measured, each with the shape that gives its mass properties.
typedef struct EnergyMeter {
  SceneBody bodies[256];
  const SceneShape *shapes[256];
  int count;
  double gravity;
} EnergyMeter;

static void meter_add(EnergyMeter *meter, const SceneShape *shape, SceneBodyDef def,
                      SceneWorld *world) {
  ASSERT(meter->count < LENGTH(meter->bodies));
  meter->shapes[meter->count] = shape;
  meter->bodies[meter->count++] = scene_spawn_prop(world, shape, def);
}

// Each body's energy, in joules for each kilogram.
static const double *meter_read(const EnergyMeter *meter) {
  const SceneState *states = scene_states(meter->bodies, meter->count);
  double *energies = SCENE_NEW(double, meter->count);
  for (int i = 0; i < meter->count; i++) {
    double height = scene_point_of(states[i], meter->shapes[i]->center_of_mass).y;
    energies[i] = meter->gravity * height +
                  kinetic_energy(meter->shapes[i], state_in_flight(states[i], meter->gravity));
  }
  return energies;
}

SCENE_TEST(props, no_tumbling_shape_gains_energy) {
  const SceneShape *shapes[SHAPE_KINDS];
  create_every_shape(shapes);
  const double restitutions[] = {0.5, 0.9, 1};
  EnergyMeter meter = {.gravity = GRAVITY};
  for (int kind = 0; kind < FLOOR_KINDS; kind++) {
    SceneWorld *world = world_with_floor(kind);
    SceneRandom random = {1};
    for (int i = 0; i < SHAPE_KINDS * 3 * 2; i++) {
      SceneBodyDef def = {.position = {128, 2, 128},
                          .orientation = draw_rotation(&random),
                          .restitution = restitutions[i / 2 % 3],
                          .friction = GIVEN(0.5 * (i % 2)),
                          APART};
      def.angular_velocity = draw_vec(&random, 6);
      meter_add(&meter, shapes[i / 6], def, world);
    }
  }
  const double *first = meter_read(&meter);
  const double *previous = first;
  for (int sample = 0; sample < 60; sample++) {
    scene_step(4);
    const double *energies = meter_read(&meter);
    for (int i = 0; i < meter.count; i++) {
      ASSERT_LT(energies[i] / first[i], 1 + rounding);
      ASSERT_LT((energies[i] - previous[i]) / first[i], rounding);
    }
    previous = energies;
  }
}

// A car on terrain is solved alone, and one on a box among other bodies.
SCENE_TEST(props, no_tumbling_hull_gains_energy) {
  // Its inertia is that of a solid box.
  const Vec size = vec_scale(CAR_HALF_SIZE, 2);
  const Vec squares = vec_mul(size, size);
  const SceneShape hull = {.volume = 12,
                           .inertia = {{squares.y + squares.z, 0, 0},
                                       {0, squares.x + squares.z, 0},
                                       {0, 0, squares.x + squares.y}}};
  EnergyMeter meter = {.gravity = GRAVITY};
  for (int kind = FLOOR_TERRAIN; kind <= FLOOR_BOX; kind++) {
    SceneWorld *world = world_with_floor(kind);
    SceneRandom random = {0};
    for (int model = 0; model < 4; model++) {
      const char *name = scene_format("hull %d", model);
      scene_define_vehicle(
          world, name,
          "center_of_mass: [0, 0, 0], drag: 0, hull: {restitution: %g, friction: %g},"
          "self_righting: {automatic: false}, suspension: {travel: 0.1}, tyre: {radius: 0.1},"
          "wheels: [{position: [-0.3, 0.3, -1]}, {position: [-0.3, 0.3, 1]},"
          "{position: [0.3, 0.3, -1]}, {position: [0.3, 0.3, 1]}]",
          model < 2 ? 0.9 : 1, 0.5 * (model % 2));
      for (int i = 0; i < 3; i++) {
        meter.shapes[meter.count] = &hull;
        meter.bodies[meter.count++] = scene_vehicle(world, name, vec(128, 5, 128),
                                                    .orientation = draw_rotation(&random), APART);
      }
    }
  }
  const double *first = meter_read(&meter);
  for (int sample = 0; sample < 60; sample++) {
    scene_step(5);
    const double *energies = meter_read(&meter);
    for (int i = 0; i < meter.count; i++) {
      ASSERT_LT(energies[i] / first[i], 1 + rounding);
    }
  }
}

SCENE_TEST(props, a_flat_drop_rebounds_to_the_square_of_its_restitution) {
  const SceneShape *shapes[] = {scene_box(1, 0.4, 0.7), scene_voxelized_box(1, 0.4, 0.7, 32),
                                scene_sphere(0.2), scene_capsule(0.2, 1.2)};
  const double restitutions[] = {0.6, 1};
  const double heights[] = {1.9, 1.95, 2};
  SceneBody bodies[FLOOR_KINDS][4 * 2 * 3];
  for (int kind = 0; kind < FLOOR_KINDS; kind++) {
    SceneWorld *world = world_with_floor(kind);
    for (int i = 0; i < LENGTH(bodies[kind]); i++) {
      bool is_slab = i / 6 < 2;
      bodies[kind][i] =
          scene_prop(world, shapes[i / 6], vec(130, 0.2 + heights[i % 3], 129),
                     .orientation = is_slab ? rotation_about(VEC_Y, 20) : rotation_about(VEC_Z, 90),
                     .restitution = restitutions[i / 3 % 2], APART);
    }
  }
  scene_step((int)lround(sqrt(2 * 2 / GRAVITY) / TICK) + 4);
  for (int kind = 0; kind < FLOOR_KINDS; kind++) {
    for (int i = 0; i < LENGTH(bodies[kind]); i++) {
      ASSERT_RELATIVE(apex_height(scene_state(bodies[kind][i])) - 0.2,
                      squared(restitutions[i / 3 % 2]) * heights[i % 3], 0.025);
    }
  }
}

SCENE_TEST_AT_ORIGIN(props, a_slender_body_keeps_its_energy_as_it_tumbles) {
  SceneWorld *world = scene_world(.weightless = true);
  const SceneShape *shapes[] = {scene_box(1.5, 0.08, 0.08), scene_box(1, 0.02, 0.3),
                                scene_capsule(0.04, 2)};
  EnergyMeter meter = {0};
  for (int i = 0; i < LENGTH(shapes); i++) {
    SceneRandom random = {5};
    for (int spin = 0; spin < 4; spin++) {
      meter_add(&meter, shapes[i],
                (SceneBodyDef){.angular_velocity = draw_vec(&random, 40), .meets = GIVEN(0)},
                world);
    }
  }
  const double *first = meter_read(&meter);
  for (int sample = 0; sample < 4; sample++) {
    scene_step(30);
    const double *energies = meter_read(&meter);
    for (int i = 0; i < meter.count; i++) {
      ASSERT_RELATIVE(energies[i], first[i], 0.002);
    }
  }
}

SCENE_TEST_AT_ORIGIN(props, no_two_shapes_gain_energy_from_each_other) {
  enum { PAIRS = SHAPE_KINDS * SHAPE_KINDS * 2 * 2 };
  const SceneShape *shapes[SHAPE_KINDS];
  create_every_shape(shapes);
  SceneWorld *world = scene_world(.weightless = true);
  SceneRandom random = {3};
  EnergyMeter meter = {0};
  double masses[2 * PAIRS];
  for (int i = 0; i < 2 * PAIRS; i++) {
    int pair = i / 2;
    int side = i % 2 == 0 ? -1 : 1;
    double speed = pair % 2 == 0 ? 4 : 15;
    SceneBodyDef def = {.position = {1.2 * side, 0, 40 * pair},
                        .orientation = draw_rotation(&random),
                        .velocity = {-side * speed / 2, 0, 0},
                        .friction = GIVEN(0.5 * (pair / 2 % 2)),
                        .restitution = 1};
    def.angular_velocity = draw_vec(&random, 12);
    def.mass = masses[i] = draw_between(&random, 1, 10);
    meter_add(&meter, shapes[side < 0 ? pair / 4 / SHAPE_KINDS : pair / 4 % SHAPE_KINDS], def,
              world);
  }
  const double *before = meter_read(&meter);
  scene_step(50);
  const double *after = meter_read(&meter);
  int elastic_without_friction = 0;
  for (int i = 0; i < 2 * PAIRS; i += 2) {
    double kept = (masses[i] * after[i] + masses[i + 1] * after[i + 1]) /
                  (masses[i] * before[i] + masses[i + 1] * before[i + 1]);
    ASSERT_LT(kept, 1.001);
    elastic_without_friction += i / 4 % 2 == 0 && kept > 0.95;
  }
  // Half of the pairs have no friction, and the median of those keeps over 95%.
  ASSERT_GT(elastic_without_friction, PAIRS / 4.0);
}

static double total_energy(const EnergyMeter *meter) {
  const double *energies = meter_read(meter);
  double total = 0;
  for (int i = 0; i < meter->count; i++) {
    total += energies[i];
  }
  return total;
}

// With 4 balls each pair gets a colour. With 25 the plate has more pairs than there are colours.
SCENE_TEST_AT_ORIGIN(props, a_plate_that_strikes_many_balls_at_once_gains_no_energy) {
  for (int side = 2; side <= 5; side += 3) {
    SceneWorld *world = scene_world(.weightless = true);
    EnergyMeter meter = {0};
    meter_add(
        &meter, scene_box(side, 0.4, side),
        (SceneBodyDef){.position = VEC_Y, .velocity = {0, -7, 0}, .mass = 1, .restitution = 1},
        world);
    for (int x = 0; x < side; x++) {
      for (int z = 0; z < side; z++) {
        Vec position = {x - (side - 1) / 2.0, 0, z - (side - 1) / 2.0};
        meter_add(&meter, scene_sphere(0.2), (SceneBodyDef){.position = position, .mass = 1},
                  world);
      }
    }
    double first = total_energy(&meter);
    for (int tick = 0; tick < 13; tick++) {
      scene_step_world(world, 1);
      ASSERT_LT(total_energy(&meter), 1.001 * first);
    }
    ASSERT_GT(scene_state(meter.bodies[0]).velocity.y, 0);
  }
}
