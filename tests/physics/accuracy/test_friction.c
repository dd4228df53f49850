// Friction is the same in every direction.
#include "tests/physics/accuracy/trial.h"

enum { DIRECTIONS = 8 };
static const double speed = 5;
static const double friction = 0.5;

// No two of these are alike under the symmetries of a box's axes.
static Vec direction(int index) { return vec_rotate(rotation_about(VEC_Y, 51 * index), VEC_X); }

// The ground has a friction of 1, and a pair has the geometric mean.
static void build_sliders(Trial *trial, Vec start) {
  for (int i = 0; i < DIRECTIONS; i++) {
    trial_prop(trial, trial_box(1, 0.2, 1), vec_add_scaled(start, VEC_Y, 0.1),
               .velocity = vec_scale(direction(i), speed), .friction = GIVEN(squared(friction)),
               APART);
  }
}

SCENE_TEST(accuracy, a_box_slides_as_far_in_eight_directions) {
  TrialList trials = {0};
  build_sliders(trial_add(&trials, "sliding on a box", .ticks = 75, .floor_friction = 1), VEC_ZERO);
  build_sliders(
      trial_add(&trials, "sliding on terrain", .ticks = 75, .terrain = scene_terrain(16, 16, 1)),
      vec(8, 0, 8));
  trials_run(&trials);
  double expected = squared(speed) / (2 * friction * GRAVITY);
  FOR_EACH_TRIAL(trial, trials) {
    double least = INFINITY;
    double most = 0;
    double aside = 0;
    for (int i = 0; i < DIRECTIONS; i++) {
      Vec moved = vec_sub(trial_end(trial)[i].position, trial->bodies[i].position);
      double distance = vec_dot(moved, direction(i));
      least = fmin(least, distance);
      most = fmax(most, distance);
      aside = fmax(aside, fabs(vec_cross(moved, direction(i)).y));
    }
    CHECK_NEAR(trial, "the shortest slide in m", least, expected, 0.02 * expected);
    CHECK_NEAR(trial, "the longest slide in m", most, expected, 0.02 * expected);
    CHECK_AT_MOST(trial, "the spread of the slides in m", most - least, 0.01 * expected);
    CHECK_AT_MOST(trial, "the swerve in m", aside, 0.01 * expected);
  }
}
