#include "clients/c/core/predict/predictor.h"

#include <assert.h>
#include <stdlib.h>

#include "clients/c/core/predict/smoothing.h"
#include "clients/c/core/predict/timeline.h"
#include "common/defs/vehicle_model.h"

static_assert(PREDICTOR_MAX_WHEELS == MAX_WHEELS, "a pose has room for every wheel");

static const float default_smoothing = 0.1f;
static const double max_tick = 0x1p53;

struct Predictor {
  KnownWorld world;
  InputLog inputs;
  Timeline timeline;
  Smoothing smoothing;
  bool has_own;
  uint32_t look;           // the look that was last taken or refused
  uint64_t model_body;     // the body that had that look; 0 if the look was refused
  uint32_t requested_look; // 0 if no request is in flight
  uint64_t resume_tick; // after a failure, nothing is requested until a snapshot reaches this tick
  double drawn_tick;
};

Predictor *predictor_create(uint32_t tick_rate, uint32_t substeps, const Pb(WorldInfo) * world,
                            Status *status) {
  Predictor *predictor = memory_zeroed(1, sizeof *predictor);
  if (!known_world_init(&predictor->world, tick_rate, substeps, world, status)) {
    free(predictor);
    return NULL;
  }
  input_log_init(&predictor->inputs, tick_rate);
  timeline_init(&predictor->timeline, &predictor->world, &predictor->inputs);
  predictor->smoothing = (Smoothing){.seconds = default_smoothing, .rotation.w = 1};
  return predictor;
}

void predictor_destroy(Predictor *predictor) {
  if (predictor != NULL) {
    timeline_deinit(&predictor->timeline);
    input_log_deinit(&predictor->inputs);
    known_world_deinit(&predictor->world);
    free(predictor);
  }
}

// A retuned vehicle goes on with its old model until the new one has come, if their wheels match.
static bool can_predict(const Predictor *predictor) {
  const DecodedOwnState *own = &predictor->timeline.own;
  return predictor->has_own && predictor->world.was_complete && predictor->model_body != 0 &&
         (own->look == predictor->look || own->body == predictor->model_body) &&
         own->wheel_count == predictor->timeline.model.wheel_count;
}

bool predictor_next_need(Predictor *predictor, PredictorNeed *need) {
  if (predictor->world.newest_tick < predictor->resume_tick) {
    return false;
  }
  uint32_t look = predictor->has_own ? predictor->timeline.own.look : 0;
  if (look != 0 && look != predictor->look && predictor->requested_look == 0) {
    *need = (PredictorNeed){.kind = NEED_LOOK, .look = predictor->requested_look = look};
    return true;
  }
  return known_world_next_need(&predictor->world, need);
}

static void pause_requests(Predictor *predictor) {
  predictor->resume_tick = predictor->world.newest_tick + predictor->world.tick_rate;
}

void predictor_fail_need(Predictor *predictor, const PredictorNeed *need) {
  predictor->requested_look = need->kind == NEED_LOOK ? 0 : predictor->requested_look;
  known_world_fail_need(&predictor->world, need);
  pause_requests(predictor);
}

// The drawn pose from before a change to the model or the world.
typedef struct DrawnPoseBefore {
  bool was_drawn;
  Motion motion;
} DrawnPoseBefore;

static DrawnPoseBefore begin_change(Predictor *predictor) {
  if (!can_predict(predictor)) {
    return (DrawnPoseBefore){0};
  }
  return (DrawnPoseBefore){true,
                           timeline_sample(&predictor->timeline, predictor->drawn_tick).motion};
}

// Replays after a change, and smooths over any jump in the drawn pose. Returns `ok`.
static bool end_change(Predictor *predictor, DrawnPoseBefore before, bool ok) {
  timeline_rewind(&predictor->timeline, 0);
  if (before.was_drawn && can_predict(predictor)) {
    TimelineSample now = timeline_sample(&predictor->timeline, predictor->drawn_tick);
    smoothing_absorb(&predictor->smoothing, &before.motion, &now.motion);
  }
  return ok;
}

bool predictor_take_look(Predictor *predictor, const Pb(Look) * look, Status *status) {
  predictor->requested_look =
      look->look == predictor->requested_look ? 0 : predictor->requested_look;
  if (!predictor->has_own || look->look != predictor->timeline.own.look) {
    return true;
  }
  DrawnPoseBefore before = begin_change(predictor);
  // The substep is shortened slightly, so that rounding cannot refuse a model that the server has
  // just allowed.
  float seconds = 0.999f / (float)(predictor->world.tick_rate * predictor->world.substeps);
  bool ok = vehicle_model_read(model_definition_in(&look->base, look->definition_case), NULL,
                               seconds, &predictor->timeline.model, status) ||
            status_nest(status, "look");
  predictor->look = look->look;
  predictor->model_body = ok ? predictor->timeline.own.body : 0;
  return end_change(predictor, before, ok);
}

bool predictor_take_scene(Predictor *predictor, const Pb(Scene) * scene, Status *status) {
  DrawnPoseBefore before = begin_change(predictor);
  bool ok = known_world_take_scene(&predictor->world, scene, status);
  if (!ok) {
    pause_requests(predictor);
  }
  return end_change(predictor, before, ok);
}

bool predictor_take_asset(Predictor *predictor, const char *id, const uint8_t *content, size_t size,
                          Status *status) {
  DrawnPoseBefore before = begin_change(predictor);
  bool ok = known_world_take_asset(&predictor->world, id, (ContentReader){content, size}, status);
  return end_change(predictor, before, ok);
}

bool predictor_take_tile(Predictor *predictor, uint32_t first_column, uint32_t first_row,
                         const uint8_t *content, size_t size, Status *status) {
  DrawnPoseBefore before = begin_change(predictor);
  bool ok = known_world_take_tile(&predictor->world, first_column, first_row,
                                  (ContentReader){content, size}, status);
  return end_change(predictor, before, ok);
}

void predictor_add_input(Predictor *predictor, uint64_t tick, const Pb(Controls) * controls) {
  timeline_rewind(&predictor->timeline, input_log_add(&predictor->inputs, tick, controls));
}

void predictor_preview_input(Predictor *predictor, const Pb(Controls) * controls) {
  timeline_rewind(&predictor->timeline, input_log_preview(&predictor->inputs, controls));
}

void predictor_forget_vehicle(Predictor *predictor) {
  input_log_clear(&predictor->inputs);
  predictor->has_own = false;
}

// Whether a new server state continues the current prediction, so that the two can be compared.
static bool can_reconcile(const Predictor *predictor, const DecodedOwnState *own, uint64_t tick) {
  const Timeline *timeline = &predictor->timeline;
  return can_predict(predictor) && own->body == timeline->own.body &&
         own->teleports == timeline->own.teleports &&
         own->wheel_count == timeline->own.wheel_count && tick >= timeline->tick &&
         tick - timeline->tick <= timeline->horizon;
}

static void restart(Predictor *predictor, const DecodedOwnState *own, uint64_t tick) {
  predictor->has_own = true;
  predictor->timeline.own = *own;
  predictor->timeline.tick = tick;
  timeline_rewind(&predictor->timeline, 0);
  if (own->look == predictor->look && predictor->model_body != 0) {
    predictor->model_body = own->body;
  }
}

static Correction reconcile(Predictor *predictor, const DecodedOwnState *own, uint64_t tick) {
  Timeline *timeline = &predictor->timeline;
  double drawn_tick = fmax(predictor->drawn_tick, (double)tick);
  TimelineSample drawn = timeline_sample(timeline, drawn_tick);
  TimelineSample newest =
      timeline_sample(timeline, fmax(ceil(drawn_tick), (double)predictor->inputs.last_tick));
  restart(predictor, own, tick);
  Motion replayed = timeline_sample(timeline, newest.tick).motion;
  Motion redrawn = timeline_sample(timeline, drawn_tick).motion;
  smoothing_absorb(&predictor->smoothing, &drawn.motion, &redrawn);
  return (Correction){
      true, timeline->count - 1,
      (float)point_length(point_sub(replayed.position, newest.motion.position)),
      rotation_angle(quat_multiply(replayed.orientation, quat_inverse(newest.motion.orientation)))};
}

bool predictor_take_snapshot(Predictor *predictor, const Pb(Snapshot) * snapshot,
                             Correction *correction, Status *status) {
  *correction = (Correction){0};
  if (snapshot->own == NULL) {
    return true;
  }
  DecodedOwnState own;
  if (!status_check_range(status, "tick", (double)snapshot->tick, 0, max_tick) ||
      !own_state_read(snapshot->own, &own, status)) {
    return false;
  }
  known_world_note_snapshot(&predictor->world, snapshot);
  if (can_reconcile(predictor, &own, snapshot->tick)) {
    *correction = reconcile(predictor, &own, snapshot->tick);
  } else {
    restart(predictor, &own, snapshot->tick);
    smoothing_clear(&predictor->smoothing);
  }
  return true;
}

static void write_pose(const Motion *motion, double *position, float *orientation) {
  memcpy(position, &motion->position, sizeof motion->position);
  memcpy(orientation, &motion->orientation, sizeof motion->orientation);
}

bool predictor_pose(Predictor *predictor, double tick, PredictedPose *pose) {
  if (!can_predict(predictor) || !isfinite(tick)) {
    return false;
  }
  Timeline *timeline = &predictor->timeline;
  smoothing_fade(&predictor->smoothing,
                 fmax(tick - predictor->drawn_tick, 0) / predictor->world.tick_rate);
  predictor->drawn_tick = tick;
  TimelineSample sample = timeline_sample(timeline, tick);
  Motion drawn = smoothing_apply(&predictor->smoothing, sample.motion);
  *pose = (PredictedPose){.body = timeline->own.body,
                          .tick = sample.tick,
                          .steer_angle = sample.steer_angle,
                          .turbo = vehicle_turbo_left(sample.later, timeline->model.controller),
                          .wheel_count = timeline->model.wheel_count};
  write_pose(&drawn, pose->position, pose->orientation);
  write_pose(&sample.motion, pose->unsmoothed_position, pose->unsmoothed_orientation);
  memcpy(pose->velocity, &drawn.velocity, sizeof pose->velocity);
  memcpy(pose->angular_velocity, &drawn.angular_velocity, sizeof pose->angular_velocity);
  for (uint32_t i = 0; i < pose->wheel_count; i++) {
    Wheel wheel = sample.later->wheels[i];
    pose->wheels[i] = (PredictedWheel){wheel.compression, wheel.spin, wheel.compression > 0};
  }
  return true;
}

void predictor_set_smoothing(Predictor *predictor, float seconds) {
  predictor->smoothing.seconds = seconds;
}
