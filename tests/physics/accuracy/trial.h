// The accuracy tests are tables of trials. A trial is one world: a test builds all of its trials,
// runs them in shared ticks, and then checks what was sampled. A check that fails does not end the
// test, so one run shows every trial that is out of bounds. --verbose also shows those that pass.
//
// The expected values come from rigid-body formulas. The errors that are allowed are the ones that
// docs/build-a-game/props.md states, and are about twice those measured on lavapipe and on a GPU.
// Several scenes are after the samples of Box3D (Erin Catto) and Jolt (Jorrit Rouwe).
#ifndef JOUNCE_TESTS_PHYSICS_ACCURACY_TRIAL_H
#define JOUNCE_TESTS_PHYSICS_ACCURACY_TRIAL_H

#include "tests/support/scene.h"

enum { TRIAL_MAX_BODIES = 1040, TRIAL_WORLD = -1 };

// Which runs take a row of a table.
typedef enum TrialRun { QUICK, FULL } TrialRun;

static inline bool trial_is_selected(TrialRun run) { return run == QUICK || scene_is_full_run(); }

// A shape with its mass properties from formulas.
typedef struct TrialShape {
  const SceneShape *shape;
  double volume;
  Vec unit_inertia; // for a mass of 1 kg, about its own axes
} TrialShape;

TrialShape trial_box(double x, double y, double z);
TrialShape trial_cube(double edge);
TrialShape trial_sphere(double radius);
// It stands along Y, and its height is from tip to tip.
TrialShape trial_capsule(double radius, double height);

typedef struct TrialDef {
  const char *name;
  const void *row; // of the test's table
  int ticks;
  int sample_every;      // in ticks; 0 samples only the start and the end
  double floor_friction; // if positive, there is a static box whose top is at height 0
  const SceneTerrain *terrain;
  bool weightless;
  // Otherwise bodies sleep in the quick run, as they do by default. They never do in the full run,
  // where sleep could hide creep or a slow fall.
  bool never_sleeps;
} TrialDef;

typedef struct TrialBody {
  double mass; // 0 for a vehicle, which trial_energy leaves out
  Vec inertia;
  Vec position; // at the start
  Rotation orientation;
} TrialBody;

typedef struct TrialJoint {
  int bodies[2];
  Vec anchors[2]; // each in its body's frame
  double length;  // between the anchors, when the joint holds
} TrialJoint;

typedef struct Trial {
  TrialDef def;
  SceneWorld *world;
  int body_count;
  SceneBody handles[TRIAL_MAX_BODIES];
  TrialBody bodies[TRIAL_MAX_BODIES];
  int joint_count;
  TrialJoint joints[TRIAL_MAX_BODIES];
  // samples[s][b] is the state of body b. The first sample is from before the first tick, and the
  // last from after the last tick.
  int sample_count;
  const SceneState **samples;
  struct Trial *next;
} Trial;

typedef struct TrialList {
  Trial *first;
} TrialList;

// NOLINTBEGIN(bugprone-macro-parentheses): `trial` is the name of a variable
#define FOR_EACH_TRIAL(trial, list)                                                                \
  for (const Trial *trial = (list).first; (trial) != NULL; (trial) = (trial)->next)
// NOLINTEND(bugprone-macro-parentheses)

// ---- Building

// Takes members of TrialDef.
#define trial_add(list, ...) trial_create(list, (TrialDef){__VA_ARGS__})
Trial *trial_create(TrialList *list, TrialDef def);

// Takes a position, and then any other members of SceneBodyDef. Both return the body's index.
#define trial_prop(trial, shape, ...)                                                              \
  trial_spawn_prop(trial, shape, (SceneBodyDef){.position = __VA_ARGS__})
int trial_spawn_prop(Trial *trial, TrialShape shape, SceneBodyDef def);
int trial_spawn_car(Trial *trial, Vec position, Vec velocity);

// Joins two bodies at one point. `kind` is YAML such as "ball: {}". `other` may be TRIAL_WORLD.
void trial_join(Trial *trial, int body, int other, const char *kind, Vec anchor);
// The same for a distance joint, whose ends have a point each.
void trial_join_apart(Trial *trial, int body, int other, const char *kind, Vec anchor,
                      Vec other_anchor);

// Steps and samples all the trials. One that loses a body fails, and is taken off the list.
void trials_run(TrialList *list);

// ---- Measuring

static inline const SceneState *trial_end(const Trial *trial) {
  return trial->samples[trial->sample_count - 1];
}

// The most, over the samples, that the errors of all joints add up to, in metres.
double trial_most_stretch(const Trial *trial);
// Kinetic energy, and potential energy above height 0, in one sample.
double trial_energy(const Trial *trial, int sample);

// The least and the most that the energy has been above that of the first sample.
typedef struct EnergyChange {
  double least;
  double most;
} EnergyChange;

EnergyChange trial_energy_change(const Trial *trial);

// ---- Checking. NaN fails each of these.

#define CHECK_BETWEEN(trial, what, value, low, high)                                               \
  trial_check(SCENE_ASSERTION(what), trial, value, low, high)
#define CHECK_AT_MOST(trial, what, value, high) CHECK_BETWEEN(trial, what, value, -INFINITY, high)
#define CHECK_AT_LEAST(trial, what, value, low) CHECK_BETWEEN(trial, what, value, low, INFINITY)
#define CHECK_NEAR(trial, what, value, expected, tolerance)                                        \
  CHECK_BETWEEN(trial, what, value, (expected) - (tolerance), (expected) + (tolerance))

void trial_check(SceneAssertion assertion, const Trial *trial, double value, double low,
                 double high);

#endif
