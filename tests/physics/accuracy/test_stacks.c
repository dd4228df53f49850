// Structures that rigid bodies would hold for ever.
#include "tests/physics/accuracy/trial.h"

// No body ends further than `most_drift` to the side of where it was set down, or `most_sag` below.
static void check_stands(const Trial *trial, double most_drift, double most_sag) {
  double drift = 0;
  double sag = 0;
  for (int i = 0; i < trial->body_count; i++) {
    Vec moved = vec_sub(trial_end(trial)[i].position, trial->bodies[i].position);
    drift = fmax(drift, hypot(moved.x, moved.z));
    sag = fmax(sag, -moved.y);
  }
  CHECK_AT_MOST(trial, "drift in m", drift, most_drift);
  CHECK_AT_MOST(trial, "sag in m", sag, most_sag);
}

typedef struct ColumnRow {
  TrialRun run;
  int count;
  double width;
  double thickness;
  int ticks;
  double drift_mm;
  double sag_mm;
} ColumnRow;

// The boxes touch, and each is up to 1% of its width off centre.
static void build_column(Trial *trial, const ColumnRow *row, Vec foot) {
  TrialShape shape = trial_box(row->width, row->thickness, row->width);
  SceneRandom random = {1};
  for (int i = 0; i < row->count; i++) {
    Vec off = draw_vec(&random, 0.01 * row->width);
    trial_prop(trial, shape, vec_add(foot, vec(off.x, (i + 0.5) * row->thickness, off.z)));
  }
}

static void run_columns(const ColumnRow *rows, int count) {
  TrialList trials = {0};
  for (const ColumnRow *row = rows; row < rows + count; row++) {
    if (trial_is_selected(row->run)) {
      const char *name = scene_format("column of %d, each %g m wide and %g m thick", row->count,
                                      row->width, row->thickness);
      build_column(trial_add(&trials, name, row, row->ticks, .floor_friction = 0.5), row, VEC_ZERO);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    const ColumnRow *row = trial->def.row;
    check_stands(trial, row->drift_mm / 1000, row->sag_mm / 1000);
  }
}

SCENE_TEST(accuracy, tall_columns_stand) {
  const ColumnRow rows[] = {{QUICK, 22, 1, 1, 1200, 10, 8}, {QUICK, 50, 1, 1, 900, 5, 6},
                            {QUICK, 10, 4, 4, 600, 5, 2},   {FULL, 35, 1, 1, 900, 10, 8},
                            {FULL, 100, 1, 1, 900, 40, 6},  {FULL, 40, 4, 4, 900, 10, 20},
                            {FULL, 100, 4, 4, 900, 60, 15}};
  run_columns(rows, LENGTH(rows));
}

SCENE_TEST(accuracy, tiny_columns_stand) {
  const ColumnRow rows[] = {
      {QUICK, 10, 0.05, 0.05, 600, 0.4, 0.25}, {QUICK, 10, 0.02, 0.02, 600, 0.3, 0.15},
      {FULL, 40, 0.25, 0.25, 600, 0.5, 2},     {FULL, 25, 0.1, 0.1, 600, 0.5, 1},
      {FULL, 30, 0.02, 0.02, 600, 0.3, 0.4},   {FULL, 100, 0.02, 0.02, 600, 0.3, 4}};
  run_columns(rows, LENGTH(rows));
}

SCENE_TEST(accuracy, stacks_of_thin_plates_keep_their_height) {
  const ColumnRow rows[] = {{QUICK, 20, 1, 0.01, 300, 0.1, 0.3},
                            {FULL, 50, 2, 0.02, 600, 0.1, 1.5},
                            {FULL, 30, 0.3, 0.005, 600, 0.1, 0.5},
                            {FULL, 50, 0.2, 0.002, 600, 0.1, 1}};
  run_columns(rows, LENGTH(rows));
}

SCENE_TEST(accuracy, ten_stacked_boxes_sag_under_2_mm) {
  const ColumnRow row = {QUICK, 10, 1, 1, scene_is_full_run() ? 1200 : 180, 3, 2};
  TrialList trials = {0};
  build_column(trial_add(&trials, "ten cubes on a box", &row, row.ticks, .floor_friction = 0.5,
                         .never_sleeps = true),
               &row, VEC_ZERO);
  build_column(trial_add(&trials, "ten cubes on terrain", &row, row.ticks,
                         .terrain = scene_terrain(16, 16, 1), .never_sleeps = true),
               &row, vec(8, 0, 8));
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) { check_stands(trial, row.drift_mm / 1000, row.sag_mm / 1000); }
}

typedef struct CribRow {
  TrialRun run;
  int layers;
  Vec bar; // its length, thickness and width; a capsule has a width of 0
  double drift_mm;
  double sag_mm;
} CribRow;

static double crib_offset(const CribRow *row) { return 0.375 * row->bar.x; }

// Each layer has two parallel bars, which lie across those below.
static void build_crib(Trial *trial, const CribRow *row) {
  bool is_round = row->bar.z == 0;
  TrialShape shape = is_round ? trial_capsule(row->bar.y / 2, row->bar.x)
                              : trial_box(row->bar.x, row->bar.y, row->bar.z);
  Rotation along_x = rotation_about(VEC_Z, is_round ? 90 : 0);
  for (int i = 0; i < 2 * row->layers; i++) {
    int layer = i / 2;
    Rotation turn = rotation_about(VEC_Y, layer % 2 * 90);
    Vec center = vec(0, (layer + 0.5) * row->bar.y, (i % 2 ? 1 : -1) * crib_offset(row));
    trial_prop(trial, shape, vec_rotate(turn, center), .orientation = rotation_then(along_x, turn));
  }
}

SCENE_TEST(accuracy, cribs_of_planks_and_capsules_stand) {
  const CribRow rows[] = {
      {QUICK, 30, {1.2, 0.04, 0.12}, 0.5, 4}, {QUICK, 10, {1.2, 0.1, 0}, 45, 2},
      {FULL, 60, {1.2, 0.04, 0.12}, 0.5, 4},  {FULL, 18, {0.15, 0.015, 0.025}, 0.2, 2},
      {FULL, 40, {5, 0.5, 0.5}, 12, 30},      {FULL, 40, {5, 0.5, 0}, 20, 12},
      {FULL, 30, {1.2, 0.1, 0}, 8, 3}};
  TrialList trials = {0};
  for (const CribRow *row = rows; row < rows + LENGTH(rows); row++) {
    if (trial_is_selected(row->run)) {
      const char *name =
          scene_format("crib of %d layers of %s, %g m long and %g m thick", row->layers,
                       row->bar.z == 0 ? "capsules" : "planks", row->bar.x, row->bar.y);
      build_crib(trial_add(&trials, name, row, 420, .floor_friction = 0.5), row);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    const CribRow *row = trial->def.row;
    check_stands(trial, row->drift_mm / 1000, row->sag_mm / 1000);
  }
}

// PEEL's house, as Box3D has it. A card is 400 x 200 x 2 mm.
static void build_card_house(Trial *trial, int storeys) {
  TrialShape card = trial_box(0.002, 0.4, 0.2);
  const Vec offsets[] = {{0, 0, 0}, {0.175, 0, 0}, {0.25, 0.185, 0}};
  const double degrees[] = {-25, 25, 90};
  for (int storey = 0; storey < storeys; storey++) {
    // Two cards lean on each other, and a third lies from them to the next two.
    for (int i = 0; i < 3 * (storeys - storey) - 1; i++) {
      int bay = i / 3;
      Vec first = vec(0.175 * storey + 0.35 * bay, 0.18 + 0.37 * storey, 0);
      trial_prop(trial, card, vec_add(first, offsets[i % 3]),
                 .orientation = rotation_about(VEC_Z, degrees[i % 3]), .friction = GIVEN(0.7));
    }
  }
}

SCENE_TEST(accuracy, card_houses_stand) {
  TrialList trials = {0};
  for (int storeys = scene_is_full_run() ? 2 : 5; storeys <= 5; storeys++) {
    const char *name = scene_format("card house of %d storeys", storeys);
    build_card_house(trial_add(&trials, name, .ticks = 300, .floor_friction = 0.7), storeys);
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) { check_stands(trial, 0.005, 0.02); }
}

SCENE_TEST(accuracy, light_cubes_carry_heavy_ones) {
  const struct {
    TrialRun run;
    double masses[3]; // from the ground up; 0 for none
  } rows[] = {{QUICK, {10, 100}},         {QUICK, {10, 1000}},       {QUICK, {10, 10000}},
              {QUICK, {10, 10, 10000}},   {QUICK, {10, 300, 10000}}, {FULL, {10, 3000}},
              {FULL, {0.1, 100}},         {FULL, {10, 10, 100}},     {FULL, {10, 100, 1000}},
              {FULL, {10000, 10, 10000}}, {FULL, {10, 10000, 10}}};
  const Vec places[] = {{0, 0.5, 0}, {0.05, 1.5, 0.03}, {-0.02, 2.5, 0.05}};
  TrialList trials = {0};
  for (int row = 0; row < LENGTH(rows); row++) {
    const double *masses = rows[row].masses;
    if (trial_is_selected(rows[row].run)) {
      const char *name = scene_format("%g kg under %g kg%s", masses[0], masses[1],
                                      masses[2] > 0 ? scene_format(" under %g kg", masses[2]) : "");
      // The order of spawning decides the order in which the pairs are solved.
      Trial *upwards = trial_add(&trials, name, .ticks = 420, .floor_friction = 0.5);
      Trial *downwards = trial_add(&trials, scene_format("%s, spawned from the top", name),
                                   .ticks = 420, .floor_friction = 0.5);
      for (int i = 0, top = masses[2] > 0 ? 2 : 1; i <= top; i++) {
        trial_prop(upwards, trial_cube(1), places[i], .mass = masses[i]);
        trial_prop(downwards, trial_cube(1), places[top - i], .mass = masses[top - i]);
      }
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) { check_stands(trial, 0.025, 0.004); }
}

static Vec pyramid_place(int base, int level, int column) {
  return vec(column + (level - base) / 2.0, level + 0.5, 0);
}

// These are too large for microsteps, and are kept awake.
SCENE_TEST_AT_ORIGIN(accuracy, large_pyramids_neither_bounce_nor_creep) {
  enum { SETTLING_TICKS = 150 };
  const struct {
    TrialRun run;
    int base;
  } rows[] = {{QUICK, 36}, {FULL, 23}, {FULL, 45}};
  int ticks = scene_is_full_run() ? 4 * SETTLING_TICKS : SETTLING_TICKS + 30;
  TrialList trials = {0};
  for (int row = 0; row < LENGTH(rows); row++) {
    int base = rows[row].base;
    if (trial_is_selected(rows[row].run)) {
      Trial *trial = trial_add(&trials, scene_format("pyramid of %d levels", base), NULL, ticks,
                               SETTLING_TICKS, .floor_friction = 0.6, .never_sleeps = true);
      for (int level = 0; level < base; level++) {
        for (int i = 0; i < base - level; i++) {
          trial_prop(trial, trial_cube(1), pyramid_place(base, level, i), .friction = GIVEN(0.6));
        }
      }
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) {
    double moved = 0;
    for (int i = 0; i < trial->body_count; i++) {
      moved =
          fmax(moved, vec_distance(trial->samples[1][i].position, trial_end(trial)[i].position));
    }
    CHECK_AT_MOST(trial, "the motion after settling in m", moved, 0.002);
    check_stands(trial, 0.008, 0.035);
  }
}

// The cubes are 2 m and 8 kg. The top one is heavier, and falls 2 m into its place.
static void build_struck_pyramid(Trial *trial, int base, double ratio) {
  for (int level = 0; level < base; level++) {
    for (int i = 0; i < base - level; i++) {
      bool is_top = level == base - 1;
      Vec place = vec_scale(pyramid_place(base, level, i), 2);
      int cube = trial_prop(trial, trial_cube(2), vec_add_scaled(place, VEC_Y, is_top ? 2 : 0),
                            .mass = is_top ? 8 * ratio : 8, .friction = GIVEN(0.6));
      trial->bodies[cube].position = place;
    }
  }
}

SCENE_TEST(accuracy, a_pyramid_stops_a_heavy_cube) {
  const struct {
    TrialRun run;
    int base;
    double ratio;
    double drift;
  } rows[] = {{QUICK, 10, 100, 0.25}, {FULL, 10, 10, 0.03},  {FULL, 4, 100, 0.25},
              {FULL, 15, 100, 0.25},  {FULL, 10, 300, 0.25}, {FULL, 10, 1000, 1}};
  TrialList trials = {0};
  for (int i = 0; i < LENGTH(rows); i++) {
    if (trial_is_selected(rows[i].run)) {
      const char *name = scene_format("pyramid of %d levels under %g times a cube's mass",
                                      rows[i].base, rows[i].ratio);
      build_struck_pyramid(
          trial_add(&trials, name, &rows[i].drift, .ticks = 360, .floor_friction = 0.6),
          rows[i].base, rows[i].ratio);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) { check_stands(trial, *(const double *)trial->def.row, 0.015); }
}
