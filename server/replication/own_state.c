#include "server/replication/own_state.h"

#include "common/geometry/point.h"
#include "common/wire/own_state_steps.h"

static int32_t quantize(float value, float steps) {
  return (int32_t)lrintf(clamp_float(value * steps, -2e9f, 2e9f));
}

static void write_vector(Vec3 vector, float steps, int32_t *to) {
  to[0] = quantize(vector.x, steps);
  to[1] = quantize(vector.y, steps);
  to[2] = quantize(vector.z, steps);
}

static void write_wheels(const DrivenBodyState *driven, OwnStateStorage *storage) {
  float impulse_steps = OWN_FINE_STEPS / driven->mass;
  for (size_t i = 0; i < driven->wheel_count; i++) {
    const Wheel *wheel = &driven->wheels[i];
    int32_t *to = storage->wheels + OWN_WHEEL_NUMBERS * i;
    to[0] = quantize(wheel->compression, OWN_FINE_STEPS);
    to[1] = quantize(wheel->spin, OWN_SPIN_STEPS);
    write_vector(v3(wheel->normal_impulse, wheel->forward_impulse, wheel->side_impulse),
                 impulse_steps, to + 2);
  }
  write_vector(driven->vehicle.wheel_impulse, impulse_steps, storage->wheel_sums);
  write_vector(driven->vehicle.wheel_angular_impulse, impulse_steps, storage->wheel_sums + 3);
}

Pb(CollisionFilter) * collision_filter_write(uint32_t bits, Pb(CollisionFilter) * message) {
  *message = (Pb(CollisionFilter))PB(COLLISION_FILTER__INIT);
  message->has_layers = message->has_meets = true;
  message->layers = bits & UINT16_MAX;
  message->meets = bits >> FILTER_BITS;
  return bits != FILTER_DEFAULT ? message : NULL;
}

Pb(OwnState) * own_state_write(const DrivenBodyState *driven, OwnStateStorage *storage) {
  const BodyState *body = &driven->motion;
  const Vehicle *vehicle = &driven->vehicle;
  Point center = point_scaled(point_of_position(body->position), OWN_FINE_STEPS);
  *storage =
      (OwnStateStorage){.state = PB(OWN_STATE__INIT),
                        .center = {llrint(center.x), llrint(center.y), llrint(center.z)},
                        .orientation[3] = quantize(body->orientation.w, OWN_ORIENTATION_STEPS),
                        .driver = {quantize(vehicle->steer_angle, OWN_FINE_STEPS),
                                   quantize(vehicle->turbo_used, OWN_FINE_STEPS),
                                   quantize(vehicle->jump_wait, OWN_FINE_STEPS),
                                   quantize(vehicle->overturned_seconds, OWN_FINE_STEPS),
                                   quantize(vehicle->righting_time_left, OWN_FINE_STEPS)}};
  write_vector(body->orientation.v, OWN_ORIENTATION_STEPS, storage->orientation);
  write_vector(body->velocity, OWN_VELOCITY_STEPS, storage->velocities);
  write_vector(body->angular_velocity, OWN_VELOCITY_STEPS, storage->velocities + 3);
  write_vector(driven->carried, OWN_VELOCITY_STEPS, storage->carried);
  write_wheels(driven, storage);

  Pb(OwnState) *state = &storage->state;
  state->body = driven->body;
  state->input_tick = driven->input_tick;
  state->look = driven->look;
  state->teleports = driven->teleports & UINT8_MAX;
  state->hull_touches = vehicle->hull_contacts > 0;
  state->frozen = driven->is_frozen;
  state->distant = driven->is_distant;
  state->collision = collision_filter_write(driven->filter_bits, &storage->collision);
#define LIST(member, count) (state->member = storage->member, state->n_##member = (count))
  LIST(center, 3);
  LIST(orientation, 4);
  LIST(velocities, 6);
  LIST(driver, 5);
  LIST(wheels, OWN_WHEEL_NUMBERS * (size_t)driven->wheel_count);
  LIST(wheel_sums, driven->wheel_count > 0 ? 6 : 0);
  LIST(carried, driven->is_carried ? 3 : 0);
#undef LIST
  return state;
}
