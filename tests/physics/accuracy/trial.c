#include "tests/physics/accuracy/trial.h"

static const double default_density = 1000;
static const double floor_side = 200;
static const double substep = TICK / 4; // at the default settings

TrialShape trial_box(double x, double y, double z) {
  return (TrialShape){scene_box(x, y, z), x * y * z,
                      vec_scale(vec(y * y + z * z, x * x + z * z, x * x + y * y), 1.0 / 12)};
}

TrialShape trial_cube(double edge) { return trial_box(edge, edge, edge); }

TrialShape trial_sphere(double radius) {
  double moment = 0.4 * squared(radius);
  return (TrialShape){scene_sphere(radius), 4 * M_PI / 3 * pow(radius, 3),
                      vec(moment, moment, moment)};
}

TrialShape trial_capsule(double radius, double height) {
  double length = height - 2 * radius;
  double r2 = squared(radius);
  double cylinder = M_PI * r2 * length;
  double caps = 4 * M_PI / 3 * r2 * radius;
  double along = cylinder * r2 / 2 + caps * 0.4 * r2;
  double across = cylinder * (r2 / 4 + squared(length) / 12) +
                  caps * (0.4 * r2 + squared(length) / 4 + 3 * length * radius / 8);
  return (TrialShape){scene_capsule(radius, height), cylinder + caps,
                      vec_scale(vec(across, along, across), 1 / (cylinder + caps))};
}

Trial *trial_create(TrialList *list, TrialDef def) {
  Trial *trial = SCENE_NEW(Trial, 1);
  trial->def = def;
  trial->def.sample_every = def.sample_every > 0 ? def.sample_every : def.ticks;
  // The bounds are wide, so that what collapses is measured and not removed.
  trial->world = scene_world(.terrain = def.terrain, .weightless = def.weightless,
                             .sleeps = !def.never_sleeps && !scene_is_full_run(),
                             .yaml = "bounds: {min: [-2e4, -2e4, -2e4], max: [2e4, 2e4, 2e4]}");
  if (def.floor_friction > 0) {
    scene_prop(trial->world, scene_box(floor_side, 2, floor_side), vec(0, -1, 0), .is_static = true,
               .friction = GIVEN(def.floor_friction));
  }
  Trial **end = &list->first;
  while (*end != NULL) {
    end = &(*end)->next;
  }
  *end = trial;
  return trial;
}

static int add_body(Trial *trial, SceneBody handle, TrialBody body) {
  ASSERT(trial->body_count < TRIAL_MAX_BODIES);
  trial->handles[trial->body_count] = handle;
  trial->bodies[trial->body_count] = body;
  return trial->body_count++;
}

// An orientation of all zeros, which is the default, rotates as the identity does.
int trial_spawn_prop(Trial *trial, TrialShape shape, SceneBodyDef def) {
  double mass = def.mass > 0 ? def.mass : default_density * shape.volume;
  return add_body(
      trial, scene_spawn_prop(trial->world, shape.shape, def),
      (TrialBody){mass, vec_scale(shape.unit_inertia, mass), def.position, def.orientation});
}

int trial_spawn_car(Trial *trial, Vec position, Vec velocity) {
  return add_body(trial, scene_car(trial->world, position, .velocity = velocity),
                  (TrialBody){.position = position});
}

static Vec to_body_frame(const Trial *trial, int index, Vec point) {
  if (index == TRIAL_WORLD) {
    return point;
  }
  const TrialBody *body = &trial->bodies[index];
  return vec_unrotate(body->orientation, vec_sub(point, body->position));
}

void trial_join_apart(Trial *trial, int body, int other, const char *kind, Vec anchor,
                      Vec other_anchor) {
  ASSERT(trial->joint_count < TRIAL_MAX_BODIES);
  scene_joint(trial->handles[body], other != TRIAL_WORLD ? trial->handles[other] : THE_WORLD,
              "%s, anchor: %s, other_anchor: %s", kind, scene_yaml_at(trial->world, anchor),
              scene_yaml_at(trial->world, other_anchor));
  trial->joints[trial->joint_count++] =
      (TrialJoint){{body, other},
                   {to_body_frame(trial, body, anchor), to_body_frame(trial, other, other_anchor)},
                   vec_distance(anchor, other_anchor)};
}

void trial_join(Trial *trial, int body, int other, const char *kind, Vec anchor) {
  trial_join_apart(trial, body, other, kind, anchor, anchor);
}

static int next_sample_tick(const Trial *trial) {
  int tick = trial->sample_count * trial->def.sample_every;
  return tick < trial->def.ticks ? tick : trial->def.ticks;
}

// Returns false if a body is gone, since reading it would end the test.
static bool take_sample(Trial *trial, int tick) {
  int floors = trial->def.floor_friction > 0;
  int lost = trial->body_count + floors - (int)scene_world_info(trial->world)->body_count;
  if (lost > 0) {
    cr_expect_fail("%s: %d bodies became non-finite or left the world by tick %d", trial->def.name,
                   lost, tick);
    return false;
  }
  if (trial->samples == NULL) {
    trial->samples = SCENE_NEW(const SceneState *, trial->def.ticks / trial->def.sample_every + 2);
  }
  trial->samples[trial->sample_count++] = scene_states(trial->handles, trial->body_count);
  return true;
}

void trials_run(TrialList *list) {
  int trial_count = 0;
  FOR_EACH_TRIAL(trial, *list) { trial_count++; }
  SceneWorld **running = SCENE_NEW(SceneWorld *, trial_count);
  for (int tick = 0, until = 0;; tick = until) {
    int count = 0;
    for (Trial **link = &list->first; *link != NULL;) {
      Trial *trial = *link;
      if (tick == next_sample_tick(trial) && !take_sample(trial, tick)) {
        *link = trial->next;
        continue;
      }
      if (tick < trial->def.ticks) {
        until = count == 0 || next_sample_tick(trial) < until ? next_sample_tick(trial) : until;
        running[count++] = trial->world;
      }
      link = &trial->next;
    }
    if (count == 0) {
      return;
    }
    scene_step_worlds(running, count, until - tick);
  }
}

static Vec anchor_of(const TrialJoint *joint, int side, const SceneState *states) {
  int body = joint->bodies[side];
  return body != TRIAL_WORLD ? scene_point_of(states[body], joint->anchors[side])
                             : joint->anchors[side];
}

double trial_most_stretch(const Trial *trial) {
  double most = 0;
  for (int sample = 0; sample < trial->sample_count; sample++) {
    const SceneState *states = trial->samples[sample];
    double sum = 0;
    for (int i = 0; i < trial->joint_count; i++) {
      const TrialJoint *joint = &trial->joints[i];
      sum += fabs(vec_distance(anchor_of(joint, 0, states), anchor_of(joint, 1, states)) -
                  joint->length);
    }
    most = fmax(most, sum);
  }
  return most;
}

// A stored velocity is the mean over the last substep, so the velocity at the stored position has
// half a substep of gravity more. Joints change it too, but they do no work.
double trial_energy(const Trial *trial, int sample) {
  double gravity = trial->def.weightless ? 0 : GRAVITY;
  double energy = 0;
  for (int i = 0; i < trial->body_count; i++) {
    const TrialBody *body = &trial->bodies[i];
    SceneState state = trial->samples[sample][i];
    Vec velocity = vec_add_scaled(state.velocity, VEC_Y, -gravity * substep / 2);
    Vec spin = vec_unrotate(state.orientation, state.angular_velocity);
    energy += body->mass * (gravity * state.position.y + vec_dot(velocity, velocity) / 2) +
              vec_dot(body->inertia, vec_mul(spin, spin)) / 2;
  }
  return energy;
}

EnergyChange trial_energy_change(const Trial *trial) {
  double start = trial_energy(trial, 0);
  EnergyChange change = {0};
  for (int sample = 1; sample < trial->sample_count; sample++) {
    double gain = trial_energy(trial, sample) - start;
    change = (EnergyChange){fmin(change.least, gain), fmax(change.most, gain)};
  }
  return change;
}

void trial_check(SceneAssertion assertion, const Trial *trial, double value, double low,
                 double high) {
  const char *bound = isinf(low)    ? scene_format("at most %.5g", high)
                      : isinf(high) ? scene_format("at least %.5g", low)
                                    : scene_format("from %.5g to %.5g", low, high);
  const char *text =
      scene_format("%s: %s is %.5g, and must be %s", trial->def.name, assertion.text, value, bound);
  if (value >= low && value <= high) {
    cr_log_info("%s", text);
  } else {
    cr_expect_fail("%s (%s:%d, %s)", text, assertion.file, assertion.line,
                   vec_length(trial->world->origin) > 0 ? "far out" : "at the origin");
  }
}
