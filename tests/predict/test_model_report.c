// A model, sent as a definition and read again.
#include <criterion/criterion.h>

#include "common/defs/hover_model.h"
#include "common/defs/model_report.h"
#include "server/worldfile/yaml_message.h"

static VehicleModel model_of_look(const Pb(Look) * look) {
  VehicleModel model;
  Status status;
  cr_assert(look->definition_case == PB(LOOK__DEFINITION_HOVER)
                ? hover_model_read(look->hover, NULL, &model, &status)
                : wheeled_model_read(look->wheeled, NULL, &model, &status),
            "%s: %s", status.field, status.message);
  return model;
}

static VehicleModel model_as_sent(const VehicleModel *model) {
  ModelReport report;
  Pb(Look) look = PB(LOOK__INIT);
  model_report_write(model, &report, &look);
  Bytes packed = {0};
  jounce__v1__look__pack(&look, bytes_extend(&packed, jounce__v1__look__get_packed_size(&look)));
  Pb(Look) *received = jounce__v1__look__unpack(NULL, packed.size, packed.data);
  VehicleModel again = model_of_look(received);
  jounce__v1__look__free_unpacked(received, NULL);
  bytes_free(&packed);
  return again;
}

static void check_definition(const char *definition) {
  Bytes text = {0};
  bytes_print(&text, "%s", definition);
  YamlFile yaml;
  Status status;
  const Pb(Look) *look =
      (Pb(Look) *)yaml_file_read(&yaml, &text, &jounce__v1__look__descriptor, &status);
  cr_assert_not_null(look, "%s: %s", status.field, status.message);
  VehicleModel models[2] = {model_of_look(look)};
  models[1] = model_as_sent(&models[0]);
  cr_assert_eq(models[0].wheel_count, models[1].wheel_count);
  float numbers[2][sizeof(VehicleModel) / sizeof(float)];
  memcpy(numbers, models, sizeof numbers);
  for (size_t i = 0; i < COUNT_OF(numbers[0]); i++) {
    cr_assert_leq(fabsf(numbers[0][i] - numbers[1][i]), 1e-6f * fmaxf(fabsf(numbers[0][i]), 1),
                  "word %zu of %s", i, definition);
  }
  yaml_file_deinit(&yaml);
  bytes_free(&text);
}

Test(model_report, a_model_survives_a_round_trip) {
  check_definition("wheeled: {}");
  check_definition("hover: {}");
  check_definition(
      "wheeled: {mass: 700, center_of_mass: [0.1, -0.2, 0.3], inertia: [500, 600, 200], drag: 2,"
      "hull: {size: [1, 2, 3], center: [0, 1, 0.5], friction: 0, restitution: 0.4},"
      "suspension: {travel: 0.2, stiffness: 9000, damping: 0}, tyre: {radius: 0.5, "
      "rolling_resistance: 0},"
      "wheels: [{position: [0, 0, 1], steer: 1, drive: 0, brake: 3, grip: 0.7},"
      "{position: [1, 0, -1], handbrake: 2, tyre: {friction: 2, cornering_stiffness: 5}},"
      "{position: [-1, 0, -1], steer: -0.2, drive: 4, suspension: {travel: 0.6}}],"
      "engine: {force: 1, power: 2, reverse_speed: 3}, brakes: {force: 40, handbrake_force: 50},"
      "steering: {angle: 0.3, fast_angle: 0.2, falloff_speed: 4, rate: 5, countersteer: 0},"
      "turbo: {force: 6, duration: 7, recharge: 8}, jump: {speed: 9, cooldown: 10},"
      "self_righting: {strength: 3, automatic: false}}");
  check_definition(
      "hover: {mass: 30, hull: {size: [1, 0.5, 2], center: [0, 1, 0.2]}, ride_height: 0.8, pull: "
      "20,"
      "engines: [[1, 1, 1], [-1, 1, 1], [0.5, 0.9, -1], [-0.5, 0.9, -1]], damping_ratio: 0.3,"
      "thrust: 1, reverse: 2, strafe: 3, drag: 4, grip: 5, air_brake: 6, turn_rate: 7,"
      "air_brake_turn: 0, berth: 9, boost: {thrust: 10, duration: 11, recharge: 12}}");
}

Test(model_report, a_model_at_the_ends_of_its_ranges_survives_a_round_trip) {
  check_definition("hover: {mass: 0.3, boost: {thrust: 1000}}");
  check_definition(
      "wheeled: {mass: 0.3, hull: {size: [0.05, 0.05, 50]}, self_righting: {strength: 100},"
      "brakes: {force: 100000000}, wheels: ["
      "{position: [0, 0, 50], grip: 10, brake: 7, tyre: {friction: 10, cornering_stiffness: 1000}},"
      "{position: [0, 0, -50], grip: 0.01, tyre: {friction: 10, cornering_stiffness: 0.1}},"
      "{position: [1, 0, 0], grip: 7, tyre: {friction: 9, cornering_stiffness: 0.1}}]}");
}
