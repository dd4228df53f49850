// Bodies that are spawned inside each other.
#include "tests/physics/accuracy/trial.h"

typedef struct OverlapRow {
  TrialRun run;
  int base;
  double edge;
  double overlap; // as a fraction of the edge
} OverlapRow;

static void build_pyramid(Trial *trial, const OverlapRow *row) {
  double pitch = (1 - row->overlap) * row->edge;
  for (int level = 0; level < row->base; level++) {
    for (int i = 0; i < row->base - level; i++) {
      trial_prop(trial, trial_cube(row->edge),
                 vec(pitch * (i + level / 2.0), row->edge / 2 + pitch * level, 0),
                 .friction = GIVEN(0.6));
    }
  }
}

static void check_parted_gently(const Trial *trial, const OverlapRow *row) {
  const SceneState *end = trial_end(trial);
  double overlap = -INFINITY;
  double speed = 0;
  double top = 0;
  for (int i = 0; i < trial->body_count; i++) {
    for (int other = 0; other < i; other++) {
      double apart = vec_largest(vec_abs(vec_sub(end[i].position, end[other].position)));
      overlap = fmax(overlap, row->edge - apart);
    }
    for (int sample = 0; sample < trial->sample_count; sample++) {
      speed = fmax(speed, trial->samples[sample][i].speed);
      top = fmax(top, trial->samples[sample][i].position.y);
    }
  }
  CHECK_AT_MOST(trial, "the overlap left in m", overlap, 0.006 * row->edge);
  CHECK_AT_MOST(trial, "the highest speed in m/s", speed, 2.5);
  CHECK_AT_MOST(trial, "the top cube's throw in m", top - (row->base - 0.5) * row->edge,
                0.005 * row->edge);
}

SCENE_TEST(accuracy, overlapping_cubes_part_gently) {
  const OverlapRow rows[] = {{QUICK, 4, 1, 0.25}, {QUICK, 3, 0.2, 0.25}, {FULL, 2, 1, 0.25},
                             {FULL, 4, 1, 0.1},   {FULL, 4, 3, 0.25},    {QUICK, 6, 1, 0.25},
                             {FULL, 10, 1, 0.25}};
  TrialList trials = {0};
  for (const OverlapRow *row = rows; row < rows + LENGTH(rows); row++) {
    if (trial_is_selected(row->run)) {
      const char *name = scene_format("pyramid of %d levels of %g m cubes that overlap by %g%%",
                                      row->base, row->edge, 100 * row->overlap);
      build_pyramid(trial_add(&trials, name, row, 180, .sample_every = 1, .floor_friction = 0.6),
                    row);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) { check_parted_gently(trial, trial->def.row); }
}
