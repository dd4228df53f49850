// Friction holds a load in its place on whatever turns or accelerates under it.
#include "tests/support/scene.h"

typedef enum CarrierKind { CARRIER_BOX, CARRIER_LEVEL, CARRIER_DYNAMIC, CARRIER_KINDS } CarrierKind;
enum { MOST_LOADS = 4 };

typedef struct LoadedCarrier {
  SceneBody carrier;
  SceneBody loads[MOST_LOADS];
  int load_count;
  Vec marks[MOST_LOADS]; // where the loads were, in the carrier's frame
} LoadedCarrier;

// A deck in a world of its own, 12 m a side about the origin, with its top at height 0.
static SceneBody create_deck(int kind, double spin) {
  bool is_level = kind == CARRIER_LEVEL;
  const SceneShape *shape =
      is_level
          ? scene_level(scene_mesh_transform(scene_mesh_sheet(12, 12, 6, 0.2), 1, vec(-6, 0, -6)))
          : scene_box(12, 0.5, 12);
  SceneBody deck = scene_prop(scene_world(), shape, vec(0, is_level ? 0 : -0.25, 0),
                              .angular_velocity = {0, spin, 0}, .friction = GIVEN(1),
                              .is_kinematic = kind != CARRIER_DYNAMIC,
                              .mass = kind == CARRIER_DYNAMIC ? 2000 : 0);
  if (kind == CARRIER_DYNAMIC) {
    scene_joint(deck, THE_WORLD, "hinge: {axis: [0, 1, 0]}");
  }
  return deck;
}

// The load is a crate, a mesh and a stack of two, each going round with the deck.
static LoadedCarrier create_loaded_deck(int kind, double radius, double spin) {
  LoadedCarrier deck = {.carrier = create_deck(kind, spin), .load_count = MOST_LOADS};
  const Vec positions[] = {
      {radius, 0.2, 0}, {0, 0.2, radius}, {-radius, 0.2, 0}, {-radius, 0.6, 0}};
  for (int i = 0; i < MOST_LOADS; i++) {
    const SceneShape *shape = i == 1 ? scene_voxelized_box(1, 0.4, 1, 32) : scene_box(1, 0.4, 1);
    deck.loads[i] = scene_prop(deck.carrier.world, shape, positions[i],
                               .velocity = vec_cross(vec(0, spin, 0), positions[i]),
                               .angular_velocity = {0, spin, 0}, .mass = 20, .friction = GIVEN(1));
  }
  return deck;
}

static Vec position_on_carrier(const LoadedCarrier *loaded, int load) {
  SceneState carrier = scene_state(loaded->carrier);
  return scene_point_in(carrier, scene_state(loaded->loads[load]).position);
}

static void mark_loads(LoadedCarrier *carriers, int count) {
  for (int i = 0; i < count; i++) {
    for (int load = 0; load < carriers[i].load_count; load++) {
      carriers[i].marks[load] = position_on_carrier(&carriers[i], load);
    }
  }
}

static void assert_loads_at_marks(const LoadedCarrier *carriers, int count, double tolerance) {
  for (int i = 0; i < count; i++) {
    for (int load = 0; load < carriers[i].load_count; load++) {
      ASSERT_VEC_NEAR(position_on_carrier(&carriers[i], load), carriers[i].marks[load], tolerance);
    }
  }
}

SCENE_TEST(props, a_turntable_keeps_its_load) {
  LoadedCarrier tables[2 * CARRIER_KINDS];
  for (int i = 0; i < LENGTH(tables); i++) {
    tables[i] = i % 2 == 0 ? create_loaded_deck(i / 2, 4, 1) : create_loaded_deck(i / 2, 1.5, 2);
  }
  scene_step(30);
  mark_loads(tables, LENGTH(tables));
  scene_step(180);
  // Leaving along the tangent in each substep would come to 25 mm or more.
  assert_loads_at_marks(tables, LENGTH(tables), 0.002);
}

SCENE_TEST(props, a_drum_holds_a_crate_on_its_wall) {
  const double spin = 4;
  const double radius = 1.5;
  SceneWorld *world = scene_world();
  SceneMesh walls = scene_mesh_join(scene_mesh_box(vec(0.4, 4, 4), vec(radius + 0.4, 0, 0)),
                                    scene_mesh_box(vec(0.4, 4, 4), vec(-radius - 0.4, 0, 0)));
  LoadedCarrier drum = {.load_count = 1};
  drum.carrier = scene_prop(world, scene_level(walls), VEC_ZERO, .is_kinematic = true,
                            .angular_velocity = {0, spin, 0}, .friction = GIVEN(1));
  drum.loads[0] =
      scene_prop(world, scene_box(0.4, 1, 1), vec(radius, 0, 0), .velocity = {0, 0, -spin * radius},
                 .angular_velocity = {0, spin, 0}, .friction = GIVEN(1));
  scene_step(30);
  mark_loads(&drum, 1);
  scene_step(180);
  assert_loads_at_marks(&drum, 1, 0.005);
}

SCENE_TEST(props, a_deck_that_is_steered_in_every_tick_keeps_its_load) {
  enum { STRAIGHT, ROUND_A_BEND, SPINNING_UP, MOTIONS };
  LoadedCarrier decks[MOTIONS];
  for (int i = 0; i < MOTIONS; i++) {
    decks[i] = create_loaded_deck(CARRIER_BOX, 2, 0);
  }
  scene_step(10);
  const double gain = 0.7 * GRAVITY * TICK;
  Vec bending = VEC_ZERO;
  for (int tick = 0; tick < 80; tick++) {
    if (tick == 20) {
      mark_loads(decks, MOTIONS);
    }
    double speed = gain * (tick + 1);
    bending = vec_add_scaled(bending, vec(cos(tick * TICK), 0, sin(tick * TICK)), gain);
    scene_set_velocity(decks[STRAIGHT].carrier, vec(speed, 0, 0), VEC_ZERO);
    scene_set_velocity(decks[ROUND_A_BEND].carrier, bending, VEC_ZERO);
    scene_set_velocity(decks[SPINNING_UP].carrier, VEC_ZERO, vec(0, speed / 7, 0));
    scene_step(1);
  }
  assert_loads_at_marks(decks, MOTIONS, 0.001);
}

SCENE_TEST(props, a_load_catches_up_with_a_deck_no_faster_than_its_friction_allows) {
  const double jumps[] = {0.05, 3};
  SceneBody decks[2];
  SceneBody crates[2];
  for (int i = 0; i < 2; i++) {
    decks[i] = create_deck(CARRIER_BOX, 0);
    crates[i] = scene_prop(decks[i].world, scene_box(1, 0.4, 1), vec(0, 0.2, 0),
                           .orientation = rotation_about(VEC_Y, 20), .friction = GIVEN(0.25));
  }
  scene_step(10);
  for (int i = 0; i < 2; i++) {
    scene_set_velocity(decks[i], vec(jumps[i], 0, 0), VEC_ZERO);
  }
  for (int tick = 1; tick <= 50; tick++) {
    scene_step(1);
    for (int i = 0; i < 2; i++) {
      ASSERT_NEAR(scene_state(crates[i]).velocity.x, fmin(0.5 * GRAVITY * TICK * tick, jumps[i]),
                  0.035);
    }
  }
  for (int i = 0; i < 2; i++) {
    ASSERT_NEAR(scene_state(crates[i]).velocity.x, jumps[i], 1e-3);
  }
}
