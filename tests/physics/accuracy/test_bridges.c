// Bridges of hinged planks that the world holds at both ends, so that the joints form a loop.
#include "tests/physics/accuracy/trial.h"

typedef enum BridgeLoad { NO_CAR, PARKED_CAR, DRIVEN_CAR } BridgeLoad;

typedef struct BridgeRow {
  TrialRun run;
  int planks;
  double end_slope; // 0 is straight, which no finite tension could hold
  BridgeLoad load;
} BridgeRow;

static const Vec plank_size = {3, 0.1, 0.5};
static const double plank_mass = 20;
static const double axle_offset = 1.35; // of the built-in car, from its middle

// The mass that the bridge carries between its middle and a plank, which is the plank's shear
// force. `offset` is that of the plank's centre from the middle, in planks.
static double carried_mass(const BridgeRow *row, double offset) {
  double past_axle = fmin(fmax(fabs(offset) + 0.5 - axle_offset / plank_size.z, 0), 1);
  double car = row->load != NO_CAR ? CAR_MASS / 2 * past_axle : 0;
  return plank_mass * offset + copysign(car, offset);
}

// The bridge runs along Z and starts in equilibrium: the horizontal tension is the same everywhere,
// so each plank's slope is in proportion to its shear force. The car is the last body.
static void build_bridge(Trial *trial, const BridgeRow *row) {
  const char *hinge = "hinge: {axis: [1, 0, 0]}";
  TrialShape plank = trial_box(plank_size.x, plank_size.y, plank_size.z);
  double half = row->planks / 2.0;
  Vec joint = VEC_ZERO;
  Vec middle = VEC_ZERO;
  for (int i = 0; i < row->planks; i++) {
    double slope = row->end_slope * carried_mass(row, i + 0.5 - half) / carried_mass(row, half);
    Rotation turn = rotation_about(VEC_X, -to_degrees(atan(slope)));
    Vec along = vec_rotate(turn, vec(0, 0, plank_size.z));
    trial_prop(trial, plank, vec_add_scaled(joint, along, 0.5), turn, .mass = plank_mass,
               .friction = GIVEN(1));
    trial_join(trial, i, i > 0 ? i - 1 : TRIAL_WORLD, hinge, joint);
    middle = i == row->planks / 2 ? joint : middle;
    joint = vec_add(joint, along);
  }
  trial_join(trial, row->planks - 1, TRIAL_WORLD, hinge, joint);
  if (row->load != NO_CAR) {
    Vec above = vec_add_scaled(middle, VEC_Y, plank_size.y / 2 + CAR_RIDE_HEIGHT);
    SceneBody car = trial->handles[trial_spawn_car(trial, above, VEC_ZERO)];
    scene_control(car, .throttle = row->load == DRIVEN_CAR ? 0.3 : 0,
                  .brake = row->load == PARKED_CAR);
  }
}

static void check_car(const Trial *trial, const BridgeRow *row) {
  const SceneState *end = trial_end(trial);
  Vec car = end[row->planks].position;
  const SceneState *below = end;
  for (const SceneState *plank = end; plank < end + row->planks; plank++) {
    below = fabs(plank->position.z - car.z) < fabs(below->position.z - car.z) ? plank : below;
  }
  CHECK_NEAR(trial, "the car's height over the deck in m",
             car.y - below->position.y - plank_size.y / 2, CAR_RIDE_HEIGHT, CAR_TRAVEL);
  if (row->load == DRIVEN_CAR) {
    CHECK_AT_LEAST(trial, "the distance driven in m", car.z - trial->bodies[row->planks].position.z,
                   plank_size.z);
  }
}

static void check_bridge(const Trial *trial, const BridgeRow *row) {
  double length = row->planks * plank_size.z;
  CHECK_AT_MOST(trial, "the stretch in %", 100 * trial_most_stretch(trial) / length,
                row->planks > 100 ? 0.15 : 0.025);
  if (row->end_slope > 0 && row->load != DRIVEN_CAR) {
    double sag = 0;
    for (int sample = 0; sample < trial->sample_count; sample++) {
      for (int i = 0; i < row->planks; i++) {
        sag = fmax(sag, trial->bodies[i].position.y - trial->samples[sample][i].position.y);
      }
    }
    CHECK_AT_MOST(trial, "the sag below its equilibrium in m", sag, 0.0025 * length);
  }
  if (row->load != NO_CAR) {
    check_car(trial, row);
  } else {
    CHECK_AT_MOST(trial, "the energy gained, as the deck's rise in m",
                  trial_energy_change(trial).most / (row->planks * plank_mass * GRAVITY),
                  0.0001 * length);
  }
}

SCENE_TEST(accuracy, plank_bridges_keep_their_length_and_carry_a_car) {
  const BridgeRow rows[] = {{QUICK, 100, 0.2, NO_CAR},    {QUICK, 100, 0.2, PARKED_CAR},
                            {FULL, 100, 0.2, DRIVEN_CAR}, {FULL, 150, 0, NO_CAR},
                            {FULL, 300, 0.4, NO_CAR},     {FULL, 300, 0.2, PARKED_CAR},
                            {FULL, 200, 0.2, DRIVEN_CAR}};
  const char *loads[] = {"no car", "a parked car", "a driven car"};
  TrialList trials = {0};
  for (const BridgeRow *row = rows; row < rows + LENGTH(rows); row++) {
    if (trial_is_selected(row->run)) {
      const char *name = scene_format("bridge of %d planks with a slope of %g at its ends and %s",
                                      row->planks, row->end_slope, loads[row->load]);
      int ticks = !scene_is_full_run() ? 120 : row->load == DRIVEN_CAR ? 240 : 600;
      build_bridge(trial_add(&trials, name, row, ticks, .sample_every = 6), row);
    }
  }
  trials_run(&trials);
  FOR_EACH_TRIAL(trial, trials) { check_bridge(trial, trial->def.row); }
}
