// Compounds, and the materials of their children and of a level's triangles.
#include "tests/physics/shapes/solids.h"

SCENE_TEST(shapes, a_table_bears_a_safe_while_a_ball_passes_between_its_legs) {
  SceneWorld *world = world_with_ground(GROUND_TERRAIN, 0, VEC_ZERO);
  SceneBody table = scene_prop(world, table_shape(), GROUND_MIDDLE, .mass = 20);
  SceneBody safe =
      scene_prop(world, scene_cube(0.8), vec(12.2, TABLE_HEIGHT + 0.4, 12), .mass = 500);
  SceneBody ball = scene_prop(world, scene_sphere(0.4), vec(8, 0.4, 12), .velocity = {4, 0, 0},
                              .angular_velocity = {0, 0, -10});
  // Contacts are springs, so the table may sink as far as a box of its mass under the same load.
  SceneBody box = scene_prop(world, scene_box(2, 1, 2), vec(12, 0.5, 18), .mass = 20);
  scene_prop(world, scene_cube(0.8), vec(12.2, 1.4, 18), .mass = 500);
  scene_step(120);
  ASSERT_VEC_NEAR(scene_state(table).position, vec(12, scene_state(box).position.y - 0.5, 12),
                  5e-4);
  ASSERT_VEC_NEAR(scene_state(safe).position, vec(12.2, TABLE_HEIGHT + 0.4, 12), 0.004);
  ASSERT_VEC_NEAR(scene_state(ball).position, vec(16, 0.4, 12), 0.01);
}

// The parallel axis theorem, with the second cube three times as dense and turned.
SCENE_TEST_AT_ORIGIN(shapes, a_compound_has_the_mass_properties_of_its_children) {
  const SceneChild children[] = {
      {scene_cube(1), .position = {-1, 0, 0}},
      {scene_box(2, 0.5, 1), {1, 0, 0}, rotation_about(VEC_Z, 90), "density: 3000"}};
  const SceneShape *inner = scene_compound(children, 2);
  const SceneShape *shape = scene_compound(&(SceneChild){inner, .position = {0, 5, 0}}, 1);
  ASSERT_NEAR(shape->volume, 2, 1e-9);
  ASSERT_VEC_NEAR(shape->center_of_mass, vec(0.5, 5, 0), 1e-6);
  ASSERT_VEC_NEAR(shape->inertia[0], vec(1.0 / 6 + 3 * (4 + 1) / 12.0, 0, 0), 1e-6);
  ASSERT_VEC_NEAR(shape->inertia[1],
                  vec(0, 1.0 / 6 + 3 * (0.25 + 1) / 12 + 1.5 * 1.5 + 3 * 0.25, 0), 1e-6);
  ASSERT_VEC_NEAR(shape->bounds_min, vec(-1.5, 4, -0.5), 1e-6);
  ASSERT_VEC_NEAR(shape->bounds_max, vec(1.25, 6, 0.5), 1e-6);
  ASSERT_RELATIVE(scene_state(scene_prop(scene_world(), shape, VEC_ZERO, .scale = 2)).prop->mass,
                  8 * 4000, 1e-6);
}

// A grid of 32 x 32 studs, on the ground and on another like it.
SCENE_TEST(shapes, compounds_of_a_thousand_children_rest_level) {
  enum { ACROSS = 32 };
  SceneChild *children = SCENE_NEW(SceneChild, ACROSS * ACROSS);
  const SceneShape *studs[] = {scene_cube(0.1), hull_box(vec(0.1, 0.1, 0.1), VEC_ZERO),
                               scene_cylinder(0.05, 0.1)};
  for (int i = 0; i < ACROSS * ACROSS; i++) {
    int row = i / ACROSS;
    children[i] = (SceneChild){studs[i % 3],
                               .position = {0.12 * (i % ACROSS - 15.5), 0.05, 0.12 * (row - 15.5)}};
  }
  const SceneShape *grid = scene_compound(children, ACROSS * ACROSS);
  const GroundKind grounds[] = {GROUND_BOX, GROUND_TERRAIN, GROUND_LEVEL, GROUND_FIELD};
  int count = quick_or_full(1, 4);
  SceneBody bodies[4][2];
  for (int i = 0; i < count; i++) {
    SceneWorld *world = world_with_ground(grounds[i], 0.5, VEC_ZERO);
    bodies[i][0] = scene_prop(world, grid, vec(12, 0.01, 12));
    bodies[i][1] = scene_prop(world, grid, vec(12, 0.12, 12));
  }
  scene_step(quick_or_full(15, 60));
  for (int i = 0; i < 2 * count; i++) {
    SceneState state = scene_state(bodies[i / 2][i % 2]);
    ASSERT_VEC_NEAR(state.position, vec(12, 0.1 * (i % 2), 12), 0.003);
    ASSERT_GT(scene_uprightness(state), cos(0.001));
  }
}

// Three strips along X, at Z from 0, 8 and 16: ice, rubber, and one with the body's own values.
static SceneWorld *world_with_strips(bool is_level) {
  SceneWorld *world =
      scene_world(.name = is_level ? "level" : "compound", .yaml = "contact_threshold: 1");
  const SceneShape *shape = NULL;
  if (is_level) {
    SceneMesh mesh = scene_mesh_sheet(200, 24, 4, 0);
    uint8_t *materials = SCENE_NEW(uint8_t, (size_t)mesh.triangle_count);
    for (int i = 0; i < mesh.triangle_count; i++) {
      const uint32_t *corners = mesh.triangles[i];
      materials[i] = (uint8_t)((mesh.vertices[corners[0]].z + mesh.vertices[corners[1]].z +
                                mesh.vertices[corners[2]].z) /
                               3 / 8);
    }
    shape = scene_level_with_materials(mesh, materials,
                                       "[{friction: 0.04}, {friction: 1, restitution: 0.8}, {}]");
  } else {
    const SceneShape *strip = scene_box(200, 1, 8);
    const SceneChild strips[] = {
        {strip, {100, -0.5, 4}, .yaml = "friction: 0.04, tag: 70"},
        {strip, {100, -0.5, 12}, .yaml = "friction: 1, restitution: 0.8, tag: 71"},
        {strip, {100, -0.5, 20}, .yaml = "tag: 72"}};
    shape = scene_compound(strips, 3);
  }
  scene_prop(world, shape, VEC_ZERO, .is_static = true, .friction = GIVEN(0.25));
  return world;
}

static const double strip_frictions[] = {0.04, 1, 0.25};

SCENE_TEST(shapes, a_box_slides_by_the_friction_of_the_part_under_it) {
  SceneBody boxes[2][3];
  SceneBody straddlers[2];
  for (int is_level = 0; is_level < 2; is_level++) {
    SceneWorld *world = world_with_strips(is_level);
    for (int i = 0; i < 3; i++) {
      boxes[is_level][i] = scene_prop(world, scene_box(1, 0.1, 1), vec(5, 0.05, 4 + 8 * i),
                                      .velocity = {8, 0, 0}, .friction = GIVEN(1));
    }
    straddlers[is_level] = scene_prop(world, scene_box(1, 0.02, 4), vec(30, 0.01, 8),
                                      .velocity = {8, 0, 0}, .friction = GIVEN(1));
  }
  scene_step(6);
  // Half of its weight is on each strip.
  for (int i = 0; i < 2; i++) {
    ASSERT_RELATIVE(8 - scene_state(straddlers[i]).velocity.x, (0.2 + 1) / 2 * GRAVITY * 6 * TICK,
                    0.1);
  }
  scene_step(24);
  for (int i = 0; i < 6; i++) {
    ASSERT_RELATIVE(8 - scene_state(boxes[i / 3][i % 3]).velocity.x,
                    sqrt(strip_frictions[i % 3]) * GRAVITY * 30 * TICK, 0.02);
  }
}

SCENE_TEST(shapes, a_contact_names_the_part_that_was_hit_and_bounces_by_it) {
  for (int is_level = 0; is_level < 2; is_level++) {
    SceneWorld *world = world_with_strips(is_level);
    for (int i = 0; i < 3; i++) {
      // It starts over the strip before, and lands just past the border.
      SceneBody ball = scene_prop(world, scene_sphere(0.1), vec(50, 0.5, 8 * i - 0.3),
                                  .velocity = {0, -30, 40}, .friction = GIVEN(0));
      scene_step_world(world, 2);
      const Pb(Contact) *contact = scene_next_event_of(world, PB(EVENT__KIND_CONTACT))->contact;
      ASSERT(contact->body == ball.id && contact->part == NULL && contact->other_part != NULL);
      ASSERT(contact->other_part->kind_case ==
             (is_level ? PB(PART__KIND_MATERIAL) : PB(PART__KIND_CHILD)));
      ASSERT(contact->other_part->child == (uint32_t)i &&
             contact->other_part->tag == (is_level ? 0 : 70U + (unsigned)i));
      ASSERT_NEAR(scene_state(ball).velocity.y, i == 1 ? 0.8 * 30 : 0, 0.7);
      scene_remove(ball);
      while (scene_next_event(world) != NULL) {
      }
    }
  }
}

// With locked wheels, a car slows by the tyres' friction times the surface's.
SCENE_TEST(shapes, wheels_grip_by_the_friction_of_the_part_under_them) {
  SceneBody cars[2][2];
  for (int is_level = 0; is_level < 2; is_level++) {
    SceneWorld *world = world_with_strips(is_level);
    scene_define_vehicle(world, "sleek", "drag: 0, tyre: {rolling_resistance: 0}");
    for (int i = 0; i < 2; i++) {
      cars[is_level][i] =
          scene_vehicle(world, "sleek", vec(20, CAR_RIDE_HEIGHT, 4 + 16 * i),
                        .orientation = rotation_about(VEC_Y, 90), .velocity = {20, 0, 0});
      scene_control(cars[is_level][i], .brake = 1);
    }
  }
  scene_step(60);
  for (int i = 0; i < 4; i++) {
    ASSERT_RELATIVE(20 - scene_state(cars[i / 2][i % 2]).velocity.x,
                    strip_frictions[i % 2 == 0 ? 0 : 2] * GRAVITY, 0.08);
  }
}

// A sled with a rubber runner and one of ice has half of its weight on each.
SCENE_TEST(shapes, each_child_of_a_moving_compound_has_its_own_friction) {
  const SceneShape *runner = scene_box(1, 0.02, 0.2);
  const SceneChild runners[] = {{runner, {0, 0.01, -2}, .yaml = "friction: 0.04"},
                                {runner, {0, 0.01, 2}, .yaml = "friction: 1"}};
  const GroundKind grounds[] = {GROUND_BOX, GROUND_TERRAIN, GROUND_LEVEL, GROUND_FIELD};
  SceneBody sleds[4];
  for (int i = 0; i < 4; i++) {
    sleds[i] = scene_prop(world_with_ground(grounds[i], 0.5, VEC_ZERO), scene_compound(runners, 2),
                          vec(5, 0, 12), .velocity = {8, 0, 0});
  }
  scene_step(12);
  for (int i = 0; i < 4; i++) {
    SceneState state = scene_state(sleds[i]);
    ASSERT_RELATIVE(8 - state.velocity.x, (0.2 + 1) / 2 * GRAVITY * 12 * TICK, 0.05);
    ASSERT_LT(state.angular_velocity.y, -0.1);
  }
}
