// Restitution: through rows of balls, over many bounces, and from a bat.
#include "tests/physics/accuracy/trial.h"

#define ELASTIC .mass = 1, .friction = GIVEN(0), .restitution = 1

typedef struct BallsRow {
  TrialRun run;
  int count; // with the one that strikes
  double gap;
} BallsRow;

// Equal elastic balls swap velocities, so the last leaves with the first's and the others stop.
static void check_passed_on(const Trial *trial, const SceneState *states, double speed,
                            double share) {
  int last = trial->body_count - 1;
  double others = 0;
  for (int i = 0; i < last; i++) {
    others = fmax(others, fabs(states[i].velocity.x));
  }
  CHECK_NEAR(trial, "the last ball's speed in m/s", states[last].velocity.x, speed, share * speed);
  CHECK_AT_MOST(trial, "the others' speed in m/s", others, share * speed);
}

// The first ball is raised so that it arrives at `speed`.
static void build_cradle(Trial *trial, const BallsRow *row, double speed) {
  const double rod = 2;
  const double radius = 0.25;
  for (int i = 0; i < row->count; i++) {
    double angle = i == 0 ? acos(1 - squared(speed) / (2 * GRAVITY * rod)) : 0;
    Vec pivot = vec(i * (2 * radius + row->gap), 0, 0);
    Vec center = vec_add_scaled(pivot, vec(sin(angle), cos(angle), 0), -rod);
    int ball = trial_prop(trial, trial_sphere(radius), center, ELASTIC);
    trial_join_apart(trial, ball, TRIAL_WORLD, "distance: {}", center, pivot);
  }
}

SCENE_TEST(accuracy, a_cradle_passes_the_blow_to_its_last_ball) {
  const BallsRow rows[] = {{QUICK, 5, 0.001}, {QUICK, 5, 0}, {FULL, 3, 0},
                           {FULL, 5, 0.02},   {FULL, 10, 0}, {QUICK, 20, 0.001}};
  const double speed = 2;
  TrialList trials = {0};
  for (const BallsRow *row = rows; row < rows + LENGTH(rows); row++) {
    if (trial_is_selected(row->run)) {
      const char *name = scene_format("cradle of %d balls, %g m apart", row->count, row->gap);
      build_cradle(trial_add(&trials, name, row, 70, .sample_every = 1), row, speed);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    int last = trial->body_count - 1;
    const SceneState *fastest = trial->samples[0];
    for (int sample = 1; sample < trial->sample_count; sample++) {
      const SceneState *states = trial->samples[sample];
      fastest = states[last].velocity.x > fastest[last].velocity.x ? states : fastest;
    }
    check_passed_on(trial, fastest, speed, 0.005);
  }
}

SCENE_TEST(accuracy, a_row_of_free_balls_passes_the_blow_on_and_keeps_its_energy) {
  const BallsRow rows[] = {
      {QUICK, 5, 0.2},    {QUICK, 5, 0.02},  {QUICK, 5, 0},     {QUICK, 3, 0},    {QUICK, 20, 0},
      {QUICK, 10, 0.001}, {FULL, 3, 0.001},  {FULL, 3, 0.02},   {FULL, 5, 0.005}, {FULL, 10, 0},
      {FULL, 10, 0.01},   {FULL, 20, 0.001}, {FULL, 20, 0.005}, {FULL, 20, 0.02}};
  const double speed = 4;
  const double radius = 0.1;
  TrialList trials = {0};
  for (const BallsRow *row = rows; row < rows + LENGTH(rows); row++) {
    if (trial_is_selected(row->run)) {
      const char *name = scene_format("row of %d balls, %g m apart", row->count, row->gap);
      Trial *trial = trial_add(&trials, name, row, 40, .weightless = true);
      trial_prop(trial, trial_sphere(radius), vec(-0.71, 0, 0), .velocity = {speed, 0, 0}, ELASTIC);
      for (int i = 0; i < row->count - 1; i++) {
        trial_prop(trial, trial_sphere(radius), vec(i * (2 * radius + row->gap), 0, 0), ELASTIC);
      }
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    CHECK_BETWEEN(trial, "the share of energy kept",
                  trial_energy(trial, 1) / trial_energy(trial, 0), 0.99, 1.001);
    check_passed_on(trial, trial_end(trial), speed, 0.02);
  }
}

typedef struct DropRow {
  TrialRun run;
  double radius;
  double height;
} DropRow;

SCENE_TEST(accuracy, an_elastic_ball_keeps_its_height_for_20_seconds) {
  enum { TICKS = 1200, SAMPLE_EVERY = 2 };
  const DropRow rows[] = {{QUICK, 0.5, 2}, {QUICK, 0.05, 0.5}, {FULL, 0.1, 5}, {FULL, 2, 10}};
  TrialList trials = {0};
  for (const DropRow *row = rows; row < rows + LENGTH(rows); row++) {
    if (trial_is_selected(row->run)) {
      const char *name = scene_format("ball of radius %g m from %g m", row->radius, row->height);
      // One more bounce and a little, in which it must reach its height.
      int bounce_ticks = (int)(2.3 * sqrt(2 * row->height / GRAVITY) / TICK);
      Trial *trial =
          trial_add(&trials, name, row, TICKS + bounce_ticks, SAMPLE_EVERY, .floor_friction = 0.5);
      trial_prop(trial, trial_sphere(row->radius), vec(0, row->radius + row->height, 0),
                 .restitution = 1);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    const DropRow *row = trial->def.row;
    double highest = 0;
    double highest_at_end = 0;
    for (int sample = 0; sample < trial->sample_count; sample++) {
      double height = trial->samples[sample]->position.y - row->radius;
      highest = fmax(highest, height);
      highest_at_end = sample > TICKS / SAMPLE_EVERY ? fmax(highest_at_end, height) : 0;
    }
    CHECK_NEAR(trial, "the last height in m", highest_at_end, row->height, 0.025 * row->height);
    CHECK_AT_MOST(trial, "the greatest height in m", highest, 1.001 * row->height);
  }
}

typedef struct BatRow {
  TrialRun run;
  bool is_motor_strong;
  double spin;
  double restitution;
  double bat_mass;
  double ball_mass;
} BatRow;

static const double bat_length = 2;
static const double bat_thickness = 0.1;
static const double strike_radius = 1.5;

// The bat turns about Y on a hinge at its end, and meets the ball square on when it lies along X.
static void build_bat(Trial *trial, const BatRow *row) {
  const double radius = 0.1;
  Rotation start = rotation_about(VEC_Y, -30);
  Vec center = vec_rotate(start, vec(bat_length / 2, 0, 0));
  Vec spin = vec(0, row->spin, 0);
  int bat = trial_prop(trial, trial_box(bat_length, bat_thickness, bat_thickness), center, start,
                       vec_cross(spin, center), spin, .mass = row->bat_mass, .friction = GIVEN(0));
  trial_join(trial, bat, TRIAL_WORLD,
             scene_format("hinge: {motor: {speed: %g, max_torque: %g}}", row->spin,
                          row->is_motor_strong ? 1e8 : 1),
             VEC_ZERO);
  trial_prop(trial, trial_sphere(radius), vec(strike_radius, 0, -bat_thickness / 2 - radius),
             .mass = row->ball_mass, .friction = GIVEN(0), .restitution = row->restitution);
}

// A strong motor keeps the bat's speed through the blow, as if the bat had infinite mass. A weak
// one leaves only the bat's inertia about the hinge.
static double struck_speed(const BatRow *row) {
  double inertia = row->bat_mass * (squared(bat_length) / 3 + squared(bat_thickness) / 12);
  double mass = inertia / squared(strike_radius);
  double share = row->is_motor_strong ? 1 : mass / (mass + row->ball_mass);
  return (1 + row->restitution) * share * row->spin * strike_radius;
}

SCENE_TEST(accuracy, a_motor_driven_bat_strikes_a_ball_at_the_speed_of_the_formula) {
  const BatRow rows[] = {{QUICK, true, 10, 1, 1, 1},      {QUICK, true, 5, 0.5, 1, 0.15},
                         {QUICK, true, 20, 0.8, 1, 10},   {QUICK, false, 10, 1, 10, 1},
                         {FULL, true, 30, 0.5, 20, 0.05}, {FULL, false, 20, 0.8, 2, 0.15},
                         {QUICK, true, 3, 1, 1, 100},     {FULL, true, 3, 0.5, 1, 1000}};
  TrialList trials = {0};
  for (const BatRow *row = rows; row < rows + LENGTH(rows); row++) {
    if (trial_is_selected(row->run)) {
      const char *name =
          scene_format("bat of %g kg at %g rad/s with a %s motor, ball of %g kg and restitution %g",
                       row->bat_mass, row->spin, row->is_motor_strong ? "strong" : "weak",
                       row->ball_mass, row->restitution);
      build_bat(trial_add(&trials, name, row, 20, .weightless = true), row);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    double speed = struck_speed(trial->def.row);
    CHECK_NEAR(trial, "the ball's speed in m/s", trial_end(trial)[1].speed, speed, 0.02 * speed);
  }
}
