// Joints under load: unequal masses, chains, welded beams and a gate.
#include "tests/physics/accuracy/trial.h"

typedef struct HangerRow {
  const char *name;
  const char *kind;
  double degrees; // below the horizontal
  bool is_rod;
  bool swings; // otherwise the joints hold the load where it is
} HangerRow;

static const double hanger_length = 1.5;

// The world holds a bar of 1 m and 1 kg, which holds a cube of `mass`. Both joints are of one kind.
static void build_hanger(Trial *trial, const HangerRow *row, double mass) {
  Rotation turn = rotation_about(VEC_Z, -row->degrees);
  Vec along = vec_rotate(turn, VEC_X);
  Vec center = vec_scale(along, hanger_length);
  int bar = trial_prop(trial, trial_box(1, 0.1, 0.1), vec_scale(along, 0.5), turn, .mass = 1);
  int load = trial_prop(trial, trial_cube(0.5), center, turn, .mass = mass);
  trial_join_apart(trial, bar, TRIAL_WORLD, row->kind, VEC_ZERO,
                   vec_scale(along, row->is_rod ? -0.5 : 0));
  trial_join_apart(trial, load, bar, row->kind, row->is_rod ? center : along, along);
}

SCENE_TEST(accuracy, each_joint_carries_10000_times_the_mass) {
  const HangerRow rows[] = {
      {"ball joints", "ball: {}", 60, .swings = true},
      {"hinges", "hinge: {axis: [0, 0, 1]}", 60, .swings = true},
      {"distance joints", "distance: {}", 60, .is_rod = true, .swings = true},
      {"hinges that are loaded across their axes", "hinge: {axis: [0, 1, 0]}", .degrees = 0},
      {"fixed joints", "fixed: {}", .degrees = 0}};
  const double masses[] = {10000, 1000, 100};
  TrialList trials = {0};
  for (int i = 0; i < (scene_is_full_run() ? LENGTH(masses) : 1); i++) {
    for (const HangerRow *row = rows; row < rows + LENGTH(rows); row++) {
      const char *name = scene_format("%g to 1 on %s", masses[i], row->name);
      build_hanger(
          trial_add(&trials, name, row, scene_is_full_run() ? 600 : 120, .sample_every = 3), row,
          masses[i]);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    const HangerRow *row = trial->def.row;
    const TrialBody *load = &trial->bodies[1];
    CHECK_AT_MOST(trial, "the stretch in m", trial_most_stretch(trial), 0.0002 * hanger_length);
    CHECK_AT_MOST(trial, "the energy gained, as the load's rise in m",
                  trial_energy_change(trial).most / (load->mass * GRAVITY), 0.001 * hanger_length);
    if (!row->swings) {
      CHECK_AT_MOST(trial, "the droop in m", load->position.y - trial_end(trial)[1].position.y,
                    0.0002 * hanger_length);
    }
  }
}

SCENE_TEST_AT_ORIGIN(accuracy, a_joint_with_a_very_long_arm_throws_nothing) {
  const double lengths[] = {30, 3000, 19000};
  TrialList trials = {0};
  for (int i = 0; i < LENGTH(lengths); i++) {
    Trial *trial = trial_add(&trials, scene_format("arm of %g m", lengths[i]), .ticks = 120);
    int near = trial_prop(trial, trial_sphere(0.2), VEC_ZERO);
    int far = trial_prop(trial, trial_sphere(0.2), vec(0, lengths[i], lengths[i] / 380),
                         .velocity = {0, 0.4, 0});
    trial_join(trial, near, far, "ball: {}", VEC_ZERO);
  }
  trials_run(&trials);
  // The two share their momentum, and fall together for 2 s.
  FOR_EACH_TRIAL(trial, trials) {
    CHECK_NEAR(trial, "the speed in m/s", trial_end(trial)[1].speed, 2 * GRAVITY - 0.2, 0.2);
  }
}

typedef struct ChainRow {
  TrialRun run;
  int links;
  double ball_mass; // 0 for no ball
} ChainRow;

static const double link_length = 0.5;

// The links weigh 1 kg each. The chain is let go level, with its first link held at the origin.
static void build_chain(Trial *trial, const ChainRow *row) {
  const double radius = 0.5;
  Rotation along_x = rotation_about(VEC_Z, -90);
  TrialShape link = trial_capsule(0.05, link_length);
  for (int i = 0; i < row->links; i++) {
    trial_prop(trial, link, vec((i + 0.5) * link_length, 0, 0), along_x, .mass = 1);
  }
  if (row->ball_mass > 0) {
    trial_prop(trial, trial_sphere(radius), vec(row->links * link_length + radius, 0, 0), along_x,
               .mass = row->ball_mass);
  }
  for (int i = 0; i < trial->body_count; i++) {
    trial_join(trial, i, i > 0 ? i - 1 : TRIAL_WORLD, "ball: {}", vec(i * link_length, 0, 0));
  }
}

static void check_chain(const Trial *trial, const ChainRow *row) {
  double drop = 0; // the energy that is released when the chain hangs straight down
  for (int i = 0; i < trial->body_count; i++) {
    drop += GRAVITY * trial->bodies[i].mass * trial->bodies[i].position.x;
  }
  // The tip of a loose chain cracks faster than a body may spin, which opens its joints for a
  // moment.
  CHECK_AT_MOST(trial, "the stretch in %",
                100 * trial_most_stretch(trial) / (row->links * link_length),
                row->ball_mass > 0 ? 0.003 : 4);
  CHECK_AT_MOST(trial, "the energy gained, in % of the drop's",
                100 * trial_energy_change(trial).most / drop, 0.25);
  // A chain with a light end whips and strikes itself, which rightly takes energy.
  if (row->ball_mass >= 10 * row->links) {
    double change = trial_energy(trial, trial->sample_count - 1) - trial_energy(trial, 0);
    CHECK_NEAR(trial, "the energy's change, in % of the drop's", 100 * change / drop, 0, 0.25);
  }
}

SCENE_TEST(accuracy, chains_neither_stretch_nor_gain_energy) {
  const ChainRow rows[] = {{QUICK, 20, 1000}, {QUICK, 20, 0},   {FULL, 20, 100},  {FULL, 20, 10000},
                           {FULL, 50, 1000},  {FULL, 100, 0},   {FULL, 100, 100}, {FULL, 100, 1000},
                           {FULL, 300, 0},    {FULL, 300, 3000}};
  TrialList trials = {0};
  for (const ChainRow *row = rows; row < rows + LENGTH(rows); row++) {
    if (trial_is_selected(row->run)) {
      const char *name =
          scene_format("chain of %d links with %g kg at its end", row->links, row->ball_mass);
      // A swing's time goes with the root of the length, so each chain swings as far.
      int ticks = (int)(300 * sqrt(row->links / 20.0));
      build_chain(trial_add(&trials, name, row, ticks, .sample_every = 3), row);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) { check_chain(trial, trial->def.row); }
}

typedef struct BeamRow {
  TrialRun run;
  int links;
  double thickness;
  double tip_mass;
  double droop_mm;
} BeamRow;

// Blocks of 1 m and 10 kg are welded in a line, out from a wall.
static void build_beam(Trial *trial, const BeamRow *row) {
  TrialShape block = trial_box(1, row->thickness, row->thickness);
  for (int i = 0; i < row->links; i++) {
    trial_prop(trial, block, vec(i + 0.5, 0, 0), .mass = i == row->links - 1 ? row->tip_mass : 10);
    trial_join(trial, i, i > 0 ? i - 1 : TRIAL_WORLD, "fixed: {}", vec(i, 0, 0));
  }
}

static void check_beam(const Trial *trial, int links, double most) {
  enum { LATE_SAMPLES = 60 };
  double deepest = 0;
  double late_sum = 0;
  double late_least = INFINITY;
  double late_most = -INFINITY;
  for (int sample = 0; sample < trial->sample_count; sample++) {
    double droop = -scene_point_of(trial->samples[sample][links - 1], vec(0.5, 0, 0)).y;
    deepest = fmax(deepest, droop);
    if (sample >= trial->sample_count - LATE_SAMPLES) {
      late_sum += droop;
      late_least = fmin(late_least, droop);
      late_most = fmax(late_most, droop);
    }
  }
  CHECK_AT_MOST(trial, "the tip's deepest fall in m", deepest, 2 * most);
  CHECK_AT_MOST(trial, "the mean droop after 7 s in m", late_sum / LATE_SAMPLES, most);
  CHECK_AT_MOST(trial, "the swing after 7 s in m", late_most - late_least, 0.1 * most);
}

SCENE_TEST(accuracy, welded_beams_do_not_droop) {
  const BeamRow rows[] = {{QUICK, 20, 0.25, 10, 0.3}, {QUICK, 20, 0.2, 10, 0.3},
                          {QUICK, 5, 0.2, 10, 0.01},  {FULL, 20, 0.25, 1000, 4},
                          {FULL, 50, 0.25, 10, 10},   {FULL, 50, 0.25, 1000, 60},
                          {FULL, 100, 0.25, 10, 150}, {FULL, 200, 0.25, 10, 300}};
  TrialList trials = {0};
  for (const BeamRow *row = rows; row < rows + LENGTH(rows); row++) {
    if (trial_is_selected(row->run)) {
      const char *name = scene_format("beam of %d blocks, %g m thick, whose last weighs %g kg",
                                      row->links, row->thickness, row->tip_mass);
      build_beam(trial_add(&trials, name, row, 600, .sample_every = 3), row);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    const BeamRow *row = trial->def.row;
    check_beam(trial, row->links, row->droop_mm / 1000);
  }
}

// The built-in car coasts at 10 m/s into a gate of 40 kg, 2.4 m wide.
SCENE_TEST(accuracy, a_gate_that_a_car_strikes_stays_on_its_hinge_and_within_its_limit) {
  const double limit = 1.7;
  const Vec post = {-1.2, 1, 0};
  TrialList trials = {0};
  Trial *built = trial_add(&trials, "gate", .ticks = 90, .sample_every = 1, .floor_friction = 1);
  int gate = trial_prop(built, trial_box(2.4, 1.6, 0.1), vec(0, 1, 0), .mass = 40);
  trial_join(built, gate, TRIAL_WORLD,
             scene_format("hinge: {min_angle: %g, max_angle: %g}", -limit, limit), post);
  int car = trial_spawn_car(built, vec(0.2, 0.82, -4), vec(0, 0, 10));
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    double gap = 0;
    double opened = 0;
    for (int sample = 0; sample < trial->sample_count; sample++) {
      SceneState state = trial->samples[sample][gate];
      for (int side = -1; side <= 1; side += 2) {
        Vec corner = scene_point_of(state, vec(post.x, 0.8 * side, 0));
        gap = fmax(gap, vec_distance(corner, vec_add_scaled(post, VEC_Y, 0.8 * side)));
      }
      Vec along = vec_rotate(state.orientation, VEC_X);
      opened = fmax(opened, fabs(atan2(along.z, along.x)));
    }
    // The car's corner is 0.5 m from the hinge, where the gate's inertia amounts to 307 kg.
    double gate_mass = 40 * squared(2.4) / 3 / squared(0.5);
    CHECK_NEAR(trial, "the car's speed in m/s", trial_end(trial)[car].velocity.z,
               10 * CAR_MASS / (CAR_MASS + gate_mass), 0.5);
    CHECK_AT_MOST(trial, "the turn past the limit in degrees", to_degrees(opened - limit), 3);
    CHECK_AT_MOST(trial, "the gap at the hinge in m", gap, 0.03);
  }
}
