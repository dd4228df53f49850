// Rolling resistance: a torque of at most the coefficient times the normal force times the radius.
#include "tests/physics/accuracy/trial.h"

typedef struct RollRow {
  bool on_terrain;
  double radius;
  double length; // of a capsule that lies along Z; 0 for a ball
  double resistance;
  double speed;
  double degrees; // the heading, from X
} RollRow;

static const Vec start = {16, 0, 16};

static TrialShape shape_of(const RollRow *row) {
  return row->length > 0 ? trial_capsule(row->radius, row->length) : trial_sphere(row->radius);
}

// A rolling body's inertia along the ground, over its mass: 7/5 for a ball.
static double inertia_ratio(const RollRow *row) {
  return 1 + shape_of(row).unit_inertia.y / squared(row->radius);
}

static Vec heading_of(const RollRow *row) {
  return vec_rotate(rotation_about(VEC_Y, row->degrees), VEC_X);
}

// The body rolls without slipping, on level ground.
static Trial *add_roller(TrialList *trials, const RollRow *row, int ticks) {
  const char *name =
      scene_format("%s of radius %g m at %g m/s and %g degrees on %s, with a resistance of %g",
                   row->length > 0 ? "capsule" : "ball", row->radius, row->speed, row->degrees,
                   row->on_terrain ? "terrain" : "a box", row->resistance);
  Trial *trial =
      trial_add(trials, name, row, ticks, .floor_friction = !row->on_terrain,
                .terrain = row->on_terrain ? scene_terrain(32, 32, 1) : NULL, .never_sleeps = true);
  Vec velocity = vec_scale(heading_of(row), row->speed);
  trial_prop(trial, shape_of(row), vec_add_scaled(start, VEC_Y, row->radius),
             rotation_about(VEC_X, 90), velocity,
             vec_scale(vec_cross(VEC_Y, velocity), 1 / row->radius), .friction = GIVEN(1),
             .rolling_resistance = row->resistance);
  return trial;
}

static Vec displacement(const Trial *trial) {
  return vec_sub(trial_end(trial)->position, trial->bodies->position);
}

SCENE_TEST(accuracy, rolling_resistance_stops_a_body_in_the_distance_of_the_formula) {
  const RollRow rows[] = {{false, 0.25, 0, 0.1, 2, 0},  {true, 0.25, 0, 0.1, 2, 0},
                          {false, 0.25, 0, 0.1, 2, 40}, {true, 0.03, 0, 0.02, 0.4, 200},
                          {false, 2, 0, 0.5, 6, 110},   {false, 0.1, 1, 0.1, 1.5, 0},
                          {true, 0.1, 1, 0.1, 1.5, 180}};
  TrialList trials = {0};
  for (const RollRow *row = rows; row < rows + LENGTH(rows); row++) {
    add_roller(&trials, row, 210);
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    const RollRow *row = trial->def.row;
    double distance = squared(row->speed) * inertia_ratio(row) / (2 * row->resistance * GRAVITY);
    CHECK_AT_MOST(trial, "the miss of the formula's stopping place in m",
                  vec_distance(displacement(trial), vec_scale(heading_of(row), distance)),
                  0.03 * distance);
    CHECK_AT_MOST(trial, "the last speed in m/s", trial_end(trial)->speed, 0.001);
  }
}

SCENE_TEST(accuracy, without_rolling_resistance_a_body_rolls_on) {
  const RollRow rows[] = {
      {false, 0.25, 0, 0, 2, 40}, {true, 0.25, 0, 0, 2, 40}, {false, 0.1, 1, 0, 1.5, 0}};
  TrialList trials = {0};
  for (const RollRow *row = rows; row < rows + LENGTH(rows); row++) {
    add_roller(&trials, row, 120);
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    const RollRow *row = trial->def.row;
    CHECK_NEAR(trial, "the last speed in m/s", trial_end(trial)->speed, row->speed,
               0.005 * row->speed);
  }
}

SCENE_TEST(accuracy, a_rolling_resistance_of_0_is_the_default_to_the_bit) {
  const char *options[] = {"", ", rolling_resistance: 0"};
  SceneWorld *worlds[LENGTH(options)];
  for (int i = 0; i < LENGTH(options); i++) {
    worlds[i] = scene_world();
    scene_floor(worlds[i], 20);
    scene_request(worlds[i], "spawn_prop",
                  "shape: {sphere: {radius: 0.25}}, position: %s, velocity: [2, 0, 1]%s",
                  scene_yaml_at(worlds[i], vec(0, 0.3, 0)), options[i]);
  }
  scene_step(30);
  ASSERT(scene_world_hash(worlds[0]) == scene_world_hash(worlds[1]));
}

typedef struct SlopeRow {
  double resistance;
  double tangent;
} SlopeRow;

SCENE_TEST(accuracy, a_ball_holds_on_a_slope_under_its_rolling_resistance_and_rolls_down_one_over) {
  enum { TICKS = 120 };
  const SlopeRow rows[] = {{0.1, 0.09}, {0.1, 0.13}, {0.4, 0.36}, {0.4, 0.5}, {0, 0.05}};
  const double radius = 0.25;
  TrialList trials = {0};
  for (const SlopeRow *row = rows; row < rows + LENGTH(rows); row++) {
    const char *name = scene_format("ball with a resistance of %g on a slope of %g",
                                    row->resistance, row->tangent);
    Trial *trial = trial_add(&trials, name, row, TICKS, .never_sleeps = true);
    Rotation tilt = rotation_about(VEC_Z, -to_degrees(atan(row->tangent)));
    trial_prop(trial, trial_sphere(radius), vec_rotate(tilt, vec(0, radius, 0)),
               .friction = GIVEN(1), .rolling_resistance = row->resistance);
    trial_prop(trial, trial_box(20, 1, 20), vec_rotate(tilt, vec(0, -0.5, 0)), tilt,
               .is_static = true, .friction = GIVEN(1));
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    const SlopeRow *row = trial->def.row;
    double excess = fmax(row->tangent - row->resistance, 0);
    double acceleration = 5.0 / 7 * GRAVITY * excess * cos(atan(row->tangent));
    double distance = acceleration * squared(TICKS * TICK) / 2;
    CHECK_NEAR(trial, "the distance rolled in m", vec_length(displacement(trial)), distance,
               fmax(0.03 * distance, 0.002));
  }
}

// The full torque would stop the spin in 2/5 radius * spin / (resistance * g), which is 0.5 s.
SCENE_TEST(accuracy, rolling_resistance_stops_a_spin_about_the_vertical_but_not_in_flight) {
  const double spin = 5;
  const struct {
    const char *name;
    double resistance;
    double height;
    double last_spin;
  } rows[] = {{"spinning ball with resistance", 0.1, 0, 0},
              {"spinning ball without resistance", 0, 0, spin},
              {"spinning ball with resistance, in flight", 0.1, 30, spin}};
  TrialList trials = {0};
  for (int i = 0; i < LENGTH(rows); i++) {
    Trial *trial = trial_add(&trials, rows[i].name, &rows[i].last_spin, 90, .floor_friction = 1,
                             .never_sleeps = true);
    trial_prop(trial, trial_sphere(0.25), vec(0, 0.25 + rows[i].height, 0),
               .angular_velocity = {0, spin, 0}, .rolling_resistance = rows[i].resistance);
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    const double *last_spin = trial->def.row;
    CHECK_NEAR(trial, "the last spin in rad/s", trial_end(trial)->angular_velocity.y, *last_spin,
               0.005 * spin);
  }
}
