#include "clients/c/core/predict/own_state_reader.h"

#include "clients/c/core/predict/world/known_levels.h"
#include "common/defs/space_values.h"
#include "common/wire/own_state_steps.h"

// The largest steering angle (rad) and suspension travel (m) that a model may have.
static const float max_steer = 1.2f;
static const float max_travel = 5;

static float dequantize(int32_t steps, float unit, float low, float high) {
  return clamp_float((float)steps / unit, low, high);
}

static Vec3 dequantize_vector(const int32_t *steps, float unit, float max_length) {
  return v3_clamp_length(v3((float)steps[0] / unit, (float)steps[1] / unit, (float)steps[2] / unit),
                         max_length);
}

// A later release may add numbers at the end.
static bool check_count(const char *field, size_t count, size_t needed, Status *status) {
  return count >= needed ||
         status_fail(status, STATUS_MALFORMED, field, "it has %zu numbers, not %zu", count, needed);
}

static bool check_counts(const Pb(OwnState) * own, Status *status) {
  if (own->n_wheels % OWN_WHEEL_NUMBERS != 0 || own->n_wheels / OWN_WHEEL_NUMBERS > MAX_WHEELS) {
    return status_fail(status, STATUS_MALFORMED, "wheels", "%zu numbers fit no count of wheels",
                       own->n_wheels);
  }
  return check_count("center", own->n_center, 3, status) &&
         check_count("orientation", own->n_orientation, 4, status) &&
         check_count("velocities", own->n_velocities, 6, status) &&
         check_count("driver", own->n_driver, 5, status) &&
         check_count("wheel_sums", own->n_wheel_sums, own->n_wheels > 0 ? 6 : 0, status) &&
         check_count("carried", own->n_carried, own->n_carried > 0 ? 3 : 0, status);
}

static bool read_body(const Pb(OwnState) * own, BodyState *body, Status *status) {
  Point steps = {(double)own->center[0], (double)own->center[1], (double)own->center[2]};
  Pb(Vec3) center = write_point(point_scaled(steps, 1.0 / OWN_FINE_STEPS));
  const float unit = OWN_ORIENTATION_STEPS;
  Pb(Quat) orientation = write_rotation(quat_of(dequantize_vector(own->orientation, unit, INFINITY),
                                                (float)own->orientation[3] / unit));
  Point position = {0};
  if (!read_point(&center, "center", -2 * MAX_COORDINATE, 2 * MAX_COORDINATE, &position, status) ||
      !read_rotation(&orientation, "orientation", &body->orientation, status)) {
    return false;
  }
  body->position = position_of_point(position);
  body->velocity = dequantize_vector(own->velocities, OWN_VELOCITY_STEPS, MAX_SPEED);
  body->angular_velocity =
      dequantize_vector(own->velocities + 3, OWN_VELOCITY_STEPS, MAX_ANGULAR_SPEED);
  return true;
}

static void read_vehicle(const Pb(OwnState) * own, VehicleState *state) {
  const float fine = OWN_FINE_STEPS;
  state->vehicle =
      (Vehicle){.steer_angle = dequantize(own->driver[0], fine, -max_steer, max_steer),
                .turbo_used = dequantize(own->driver[1], fine, 0, 1),
                .jump_wait = dequantize(own->driver[2], fine, 0, INFINITY),
                .overturned_seconds = dequantize(own->driver[3], fine, 0, INFINITY),
                .righting_time_left = dequantize(own->driver[4], fine, 0, RIGHTING_TIME),
                .hull_contacts = own->hull_touches != 0};
  if (own->n_wheels > 0) {
    state->vehicle.wheel_impulse = dequantize_vector(own->wheel_sums, fine, MAX_SPEED);
    state->vehicle.wheel_angular_impulse = dequantize_vector(own->wheel_sums + 3, fine, MAX_SPEED);
  }
  for (size_t i = 0; i < own->n_wheels / OWN_WHEEL_NUMBERS; i++) {
    const int32_t *wheel = own->wheels + OWN_WHEEL_NUMBERS * i;
    Vec3 impulse = dequantize_vector(wheel + 2, fine, MAX_SPEED);
    state->wheels[i] = (Wheel){dequantize(wheel[0], fine, 0, max_travel),
                               (float)wheel[1] / OWN_SPIN_STEPS, impulse.x, impulse.y, impulse.z};
  }
}

bool own_state_read(const Pb(OwnState) * message, DecodedOwnState *own, Status *status) {
  *own = (DecodedOwnState){.body = message->body,
                           .look = message->look,
                           .teleports = message->teleports,
                           .filter_bits = filter_bits_of(message->collision),
                           .wheel_count = (uint32_t)(message->n_wheels / OWN_WHEEL_NUMBERS),
                           .is_frozen = message->frozen != 0,
                           .state.hover.detail = message->distant ? DETAIL_FAR : DETAIL_NEAR};
  if (!check_counts(message, status) || !read_body(message, &own->state.own.body, status)) {
    return status_nest(status, "own");
  }
  read_vehicle(message, &own->state.own);
  if (message->n_carried > 0) {
    Vec3 carried = dequantize_vector(message->carried, OWN_VELOCITY_STEPS, INFINITY);
    if (own->wheel_count > 0) {
      own->state.own.vehicle.ground_velocity = carried;
    } else {
      own->state.hover.has_moved = 1;
      own->state.hover.carrier_velocity = carried;
    }
  }
  return true;
}

StepState own_state_scale_by_mass(const DecodedOwnState *own, float mass) {
  StepState state = own->state;
  state.own.vehicle.wheel_impulse = v3_scale(state.own.vehicle.wheel_impulse, mass);
  state.own.vehicle.wheel_angular_impulse = v3_scale(state.own.vehicle.wheel_angular_impulse, mass);
  for (Wheel *wheel = state.own.wheels; wheel < state.own.wheels + own->wheel_count; wheel++) {
    wheel->normal_impulse *= mass;
    wheel->forward_impulse *= mass;
    wheel->side_impulse *= mass;
  }
  return state;
}
