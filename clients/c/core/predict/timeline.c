#include "clients/c/core/predict/timeline.h"

#include <stdlib.h>

#include "clients/c/core/predict/smoothing.h"
#include "shaders/physics/joints/axis_locks.h"
#include "shaders/physics/math/position.h"

void timeline_init(Timeline *timeline, KnownWorld *world, const InputLog *inputs) {
  *timeline = (Timeline){.world = world,
                         .inputs = inputs,
                         .horizon = world->tick_rate,
                         .states = memory_zeroed(world->tick_rate + 1, sizeof(VehicleState))};
}

void timeline_deinit(Timeline *timeline) { free(timeline->states); }

void timeline_rewind(Timeline *timeline, uint64_t tick) {
  uint64_t kept = tick > timeline->tick ? tick - timeline->tick : 0;
  timeline->count = kept < timeline->count ? (uint32_t)kept : timeline->count;
}

// The server removes a vehicle that is not finite, and limits speeds in each substep, so a state
// that fails this test cannot be the server's.
static bool is_plausible(const VehicleState *state) {
  const BodyState *body = &state->body;
  float sum = v3_length(body->position.offset) + v3_length(body->orientation.v) +
              body->orientation.w + state->wheeled.steer_angle +
              v3_length(state->wheeled.wheel_impulse) +
              v3_length(state->wheeled.wheel_angular_impulse);
  return isfinite(sum) && v3_length(body->velocity) <= 100 * MAX_SPEED &&
         v3_length(body->angular_velocity) <= 100 * MAX_ANGULAR_SPEED;
}

// The server holds a locked vehicle in every substep, and this does so once a tick.
static BodyState hold_locks(const VehicleModel *model, BodyState start, BodyState end,
                            uint32_t locks) {
  RigidBody rigid = rigid_dynamic(model->mass, model->inertia, end.orientation);
  rigid.velocity = end.velocity;
  rigid.angular_velocity = end.angular_velocity;
  rigid_lock_velocities(&rigid, locks);
  Vec3 moved = v3_mul(position_difference(end.position, start.position),
                      free_axes(locks, BODY_LINEAR_LOCKS_SHIFT));
  return (BodyState){position_move(start.position, moved),
                     locked_orientation(start.orientation, end.orientation, locks), rigid.velocity,
                     rigid.angular_velocity};
}

static VehicleState step(Timeline *timeline, const VehicleState *from, uint64_t tick) {
  const VehicleModel *model = &timeline->model;
  if (timeline->own.is_frozen) {
    return *from;
  }
  float reach = vehicle_reach(model, from->body, 1.0f / (float)timeline->world->tick_rate);
  Surroundings around = known_world_around(timeline->world, tick, from->body.position, reach,
                                           timeline->own.filter_bits);
  VehicleState next = *from;
  vehicle_step(&next, model, input_log_at(timeline->inputs, tick + 1), &around);
  if (timeline->own.locks != 0 && is_plausible(&next)) {
    next.body = hold_locks(model, from->body, next.body, timeline->own.locks);
  }
  return is_plausible(&next) ? next : *from;
}

static const VehicleState *state_after(Timeline *timeline, uint32_t ticks) {
  for (; timeline->count <= ticks; timeline->count++) {
    uint32_t at = timeline->count;
    timeline->states[at] = at == 0
                               ? own_state_for_model(&timeline->own, &timeline->model)
                               : step(timeline, &timeline->states[at - 1], timeline->tick + at - 1);
  }
  return &timeline->states[ticks];
}

TimelineSample timeline_sample(Timeline *timeline, double tick) {
  double ahead = clamp_double(tick - (double)timeline->tick, 0, timeline->horizon);
  const VehicleState *later = state_after(timeline, (uint32_t)ceil(ahead));
  const VehicleState *earlier = state_after(timeline, (uint32_t)ahead);
  float fraction = (float)(ahead - floor(ahead));
  BodyState from = earlier->body;
  BodyState to = later->body;
  Quat turn = quat_multiply(to.orientation, quat_inverse(from.orientation));
  BodyState between = {
      position_move(from.position,
                    v3_scale(position_difference(to.position, from.position), fraction)),
      .orientation = quat_multiply(rotation_fraction(turn, fraction), from.orientation)};
  return (TimelineSample){
      (double)timeline->tick + ahead,
      {point_of_position(body_origin(between, timeline->model.origin)), between.orientation,
       v3_mix(from.velocity, to.velocity, fraction),
       v3_mix(from.angular_velocity, to.angular_velocity, fraction)},
      glm_lerp(earlier->wheeled.steer_angle, later->wheeled.steer_angle, fraction),
      later};
}
