// What swings or spins freely keeps 99% of its energy for 10 s, and gains none.
#include "tests/physics/accuracy/trial.h"

enum { TICKS = 600, SAMPLE_EVERY = 5 };

// The 0.1% is for the measurement, which is exact only to first order in the substep.
static void check_keeps(const Trial *trial, double energy) {
  EnergyChange change = trial_energy_change(trial);
  CHECK_AT_MOST(trial, "the energy lost in %", -100 * change.least / energy, 1);
  CHECK_AT_MOST(trial, "the energy gained in %", 100 * change.most / energy, 0.1);
}

typedef struct PendulumRow {
  const char *name;
  const char *kind;
  bool is_rod;
  bool has_arm;      // the bob is welded to an arm, which the joint holds
  double side_speed; // makes it swing in a cone
} PendulumRow;

static const double pendulum_length = 2;

// It hangs from the origin.
static void build_pendulum(Trial *trial, const PendulumRow *row, double degrees) {
  Rotation turn = rotation_about(VEC_Z, degrees);
  Vec center = vec_rotate(turn, vec(0, -pendulum_length, 0));
  Vec velocity = vec(0, 0, row->side_speed);
  Vec spin = vec_scale(vec_cross(center, velocity), 1 / squared(pendulum_length));
  int held = trial_prop(trial, trial_sphere(0.25), center, turn, velocity, spin, .mass = 10);
  if (row->has_arm) {
    int arm = trial_prop(trial, trial_box(0.1, pendulum_length, 0.1), vec_scale(center, 0.5), turn,
                         .mass = 2);
    trial_join(trial, held, arm, "fixed: {}", center);
    held = arm;
  }
  trial_join_apart(trial, held, TRIAL_WORLD, row->kind, row->is_rod ? center : VEC_ZERO, VEC_ZERO);
}

SCENE_TEST(accuracy, a_pendulum_on_each_joint_keeps_its_energy) {
  const PendulumRow rows[] = {{"a ball joint", .kind = "ball: {}"},
                              {"a ball joint, in a cone", "ball: {}", .side_speed = 2},
                              {"a hinge", .kind = "hinge: {axis: [0, 0, 1]}"},
                              {"a rod", "distance: {}", .is_rod = true},
                              {"a rope", "distance: {min_length: 0}", .is_rod = true},
                              {"a welded arm", "hinge: {axis: [0, 0, 1]}", .has_arm = true}};
  const double amplitudes[] = {90, 45, 15};
  TrialList trials = {0};
  for (int i = 0; i < (scene_is_full_run() ? LENGTH(amplitudes) : 1); i++) {
    for (const PendulumRow *row = rows; row < rows + LENGTH(rows); row++) {
      const char *name = scene_format("pendulum on %s, from %g degrees", row->name, amplitudes[i]);
      build_pendulum(trial_add(&trials, name, row, TICKS, .sample_every = SAMPLE_EVERY), row,
                     amplitudes[i]);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    double hanging = 0; // the energy at rest
    for (int i = 0; i < trial->body_count; i++) {
      hanging -= GRAVITY * trial->bodies[i].mass * vec_length(trial->bodies[i].position);
    }
    check_keeps(trial, trial_energy(trial, 0) - hanging);
  }
}

// A square plate spins on a ball joint 15 cm below its centre. It stays up above 17 rad/s.
SCENE_TEST(accuracy, a_top_keeps_its_energy) {
  const struct {
    TrialRun run;
    double spin;
    double degrees; // from upright
  } rows[] = {{QUICK, 40, 20}, {FULL, 25, 5}, {FULL, 60, 90}, {FULL, 90, 30}};
  TrialList trials = {0};
  for (int i = 0; i < LENGTH(rows); i++) {
    if (trial_is_selected(rows[i].run)) {
      const char *name =
          scene_format("top at %g rad/s, tilted by %g degrees", rows[i].spin, rows[i].degrees);
      Trial *trial = trial_add(&trials, name, NULL, TICKS, .sample_every = SAMPLE_EVERY);
      Rotation tilt = rotation_about(VEC_Z, rows[i].degrees);
      Vec axis = vec_rotate(tilt, VEC_Y);
      int top = trial_prop(trial, trial_box(0.4, 0.1, 0.4), vec_scale(axis, 0.15), tilt,
                           .angular_velocity = vec_scale(axis, rows[i].spin), .mass = 1);
      trial_join(trial, top, TRIAL_WORLD, "ball: {}", VEC_ZERO);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) { check_keeps(trial, trial_energy(trial, 0)); }
}
