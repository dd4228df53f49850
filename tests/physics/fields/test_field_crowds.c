// No contact is lost among as many fields as a world may have. The field that matters is added
// last, where a loop that was cut short would not reach it.
#include "tests/physics/support/fields.h"

enum { MAX_FIELDS = 1024 };

static void scatter_small_spheres(SceneWorld *world, int count, Vec low, Vec high, bool is_solid) {
  SceneRandom random = {9};
  for (int i = 0; i < count; i++) {
    add_field_at(world, draw_in_box(&random, low, high), "sphere: {radius: 0.2}, solid: %s",
                 is_solid ? "true" : "false");
  }
}

SCENE_TEST_AT_ORIGIN(fields, meshes_rest_among_a_thousand_solid_fields_in_one_cell) {
  SceneWorld *world = scene_world();
  scatter_small_spheres(world, MAX_FIELDS - 1, vec(1, 3, 1), vec(15, 9, 15), true);
  add_field_at(world, vec(8, 0.5, 8), "box: [16, 1, 16], solid: true");
  const SceneShape *cube = scene_voxelized_box(1, 1, 1, 64);
  SceneBody bodies[8];
  for (int i = 0; i < LENGTH(bodies); i++) {
    bodies[i] = scene_prop(world, cube, vec(1 + 2 * i, 1.5, 8), .velocity = {0, -1, 0});
  }
  scene_step(6);
  for (int i = 0; i < LENGTH(bodies); i++) {
    ASSERT_VEC_NEAR(scene_state(bodies[i]).position, vec(1 + 2 * i, 1.5, 8), 0.005);
  }
}

SCENE_TEST_AT_ORIGIN(fields, a_mesh_rests_on_the_last_of_hundreds_of_fields) {
  SceneBody bodies[2];
  for (int is_solid = 0; is_solid < 2; is_solid++) {
    SceneWorld *world = scene_world();
    scatter_small_spheres(world, 300, vec(-15, 2, -15), vec(15, 15, 15), is_solid);
    add_field_at(world, vec(0, -0.5, 0), "box: [4, 1, 4], solid: true");
    bodies[is_solid] = scene_prop(world, scene_voxelized_box(1, 1, 1, 64), vec(0, 0.52, 0));
  }
  scene_step(20);
  ASSERT_VEC_NEAR(scene_state(bodies[0]).position, vec(0, 0.5, 0), 0.005);
  ASSERT_VEC_NEAR(scene_state(bodies[1]).position, vec(0, 0.5, 0), 0.005);
}

// From 20 cm for the first of `count` to 0 for the last.
static double depth_of(int index, int count) {
  return count > 1 ? 0.2 * (count - 1 - index) / (count - 1) : 0;
}

// Checks that props rest on the highest floor, and returns the states of a car and a lorry on it.
static const SceneState *rest_on_floors(int count) {
  SceneWorld *world = scene_world();
  for (int i = 0; i < count; i++) {
    add_field(world, "floor: {height: %.17g}, solid: true", -depth_of(i, count));
  }
  const SceneShape *shapes[] = {scene_voxelized_box(1, 1, 1, 64), scene_cube(1), scene_sphere(0.5)};
  SceneBody props[LENGTH(shapes)];
  for (int i = 0; i < LENGTH(shapes); i++) {
    props[i] = scene_prop(world, shapes[i], vec(0, 0.5, 0), .velocity = {0, -1, 0}, APART);
  }
  const char *wheels = "";
  for (int i = 0; i < 8; i++) {
    wheels =
        scene_format("%s{position: [%g, -0.25, %g]},", wheels, i < 4 ? 0.8 : -0.8, i % 4 - 1.5);
  }
  scene_define_vehicle(world, "lorry", "wheels: [%s]", wheels);
  SceneBody vehicles[2];
  vehicles[0] = scene_car(world, vec(0, CAR_RIDE_HEIGHT, 0), APART);
  vehicles[1] = scene_vehicle(world, "lorry", vec(0, CAR_RIDE_HEIGHT, 0), APART);
  scene_step_world(world, 4);
  for (int i = 0; i < LENGTH(props); i++) {
    ASSERT_VEC_NEAR(scene_state(props[i]).position, vec(0, 0.5, 0), 0.005);
  }
  return scene_states(vehicles, 2);
}

SCENE_TEST_AT_ORIGIN(fields, every_kind_of_body_rests_on_the_highest_of_a_thousand_floors) {
  const SceneState *on_one = rest_on_floors(1);
  const SceneState *on_many = rest_on_floors(MAX_FIELDS);
  for (int i = 0; i < 2; i++) {
    ASSERT(on_one[i].vehicle->n_wheels == (i == 0 ? 4 : 8));
    for (size_t wheel = 0; wheel < on_one[i].vehicle->n_wheels; wheel++) {
      double expected = on_one[i].vehicle->wheels[wheel]->compression;
      ASSERT_GT(expected, 0);
      ASSERT_NEAR(on_many[i].vehicle->wheels[wheel]->compression, expected, 1e-4);
    }
  }
}

// A track of flat roads on top of each other, the highest at height 0.
static const char *stacked_roads(const SceneWorld *world, int count) {
  enum { POINTS = 16, MOST_BYTES_A_ROAD = 1024 };
  char *text = SCENE_NEW(char, count *MOST_BYTES_A_ROAD);
  char *end = text;
  Polyline line = polyline_allocate(POINTS);
  for (int road = 0; road < count; road++) {
    for (int i = 0; i < POINTS; i++) {
      line.points[i] = vec(0, -depth_of(road, count), i - 7.5);
    }
    end += snprintf(end, MOST_BYTES_A_ROAD, "{ribbon: {width: 10, points: %s}},",
                    polyline_yaml(world, line));
  }
  return scene_format("track: {branches: [%s]}", text);
}

SCENE_TEST_AT_ORIGIN(fields, the_most_crowded_solid_track_carries_a_car_and_a_mesh) {
  SceneWorld *world = scene_world();
  add_field(world, "%s, solid: true", stacked_roads(world, 64));
  SceneBody car = scene_car(world, vec(0, CAR_RIDE_HEIGHT, 3));
  SceneBody mesh =
      scene_prop(world, scene_voxelized_box(1, 1, 1, 64), vec(0, 0.5, -3), .velocity = {0, -1, 0});
  scene_step(6);
  ASSERT_NEAR(scene_state(car).position.y, CAR_RIDE_HEIGHT, 0.005);
  ASSERT_NEAR(scene_state(mesh).position.y, 0.5, 0.005);
}

SCENE_TEST_AT_ORIGIN(fields, a_track_with_too_many_stretches_in_one_place_is_refused) {
  SceneWorld *world = scene_world();
  uint64_t bytes_before = scene_server_status()->shape_bytes_used;
  const char *message =
      scene_refusal(world, "add_field", "field: {%s, solid: true}", stacked_roads(world, 65))
          ->message;
  ASSERT(strstr(message, "65 stretches") != NULL);
  ASSERT(strstr(message, "limit of 64 for a solid one") != NULL);

  enum { COIL_POINTS = 20000 };
  Pb(AddField) *coil = (Pb(AddField) *)scene_server_parse(
      &jounce__v1__add_field__descriptor, "field: {ribbon: {width: 4}, range: 5000}");
  coil->field->ribbon->n_points = COIL_POINTS;
  coil->field->ribbon->points = SCENE_NEW(Pb(Vec3) *, COIL_POINTS);
  for (int i = 0; i < COIL_POINTS; i++) {
    double angle = i * M_PI / 24;
    coil->field->ribbon->points[i] =
        scene_write_vec(vec(50 * cos(angle), 0.1 * angle, 50 * sin(angle)));
  }
  const Pb(ServerMessage) *reply = scene_try_send(world, &coil->base);
  ASSERT(reply->kind_case == PB(SERVER_MESSAGE__KIND_ERROR));
  ASSERT(strstr(reply->error->message, "limit of 1024;") != NULL);
  ASSERT(scene_world_info(world)->n_fields == 0);
  ASSERT(scene_server_status()->shape_bytes_used == bytes_before);

  add_field(world, "%s", stacked_roads(world, 256));
  ASSERT_NEAR(sample_fields(world, &(Vec){0, 2, 0}, 1)->clearance, 2, 1e-3);
}
