// A wheel against debris: a dynamic body that is far lighter than the load which the wheel carries.
//
// A wheel has no mass, so its whole spring would act at once on whatever lifts it, and fire a ball
// off at tens of metres a second. A real wheel can follow a thing that gives way only so fast. So
// debris gets no more than the impulse that moves it off at DEBRIS_PARTING_SPEED. Until the debris
// is held firmly enough to bear the wheel, the wheel stays on the ground, and only nudges the
// debris.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_WHEEL_DEBRIS_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_WHEEL_DEBRIS_H

#include "shaders/physics/controllers/wheel.h"

// m/s.
#define DEBRIS_PARTING_SPEED 1.0f
// m/s. While the wheel is on the ground, debris gets no more impulse than would give it this speed
// in a substep. Its own contacts are springs tuned to its mass, and more would drive it into the
// ground. So a can sinks into the tyre instead.
#define DEBRIS_MAX_PRESS_SPEED 4.0f
// m/s^2. The most that the engine speeds up a tread that has only debris under it.
#define DEBRIS_SPIN_UP 30.0f
// The weight of a wheel on debris in the mean ground velocity, where a wheel on firm ground has 1.
#define DEBRIS_GROUND_WEIGHT 0.001f

STRUCT(Debris) {
  RigidBody body; // with its mass split among the wheels that press on it
  WheelContact contact;
  Vec3 last_impulse; // on the chassis, from all those wheels in the last substep
  float wheel_count;
  bool is_round;
};

// Moves a contact from the wheel's centre plane along the axle, to where the tread is nearest to
// the debris.
SHARED WheelContact debris_move_contact(WheelModel model, WheelDemand demand, WheelContact contact,
                                        RigidBody chassis, RigidBody body) {
  Vec3 axle = v3_unit(wheel_axle(model, demand.steer_tangent, chassis.axes));
  float aside = clamp_float(v3_dot(axle, v3_sub(body.center, contact.point)), -0.5f * model.width,
                            0.5f * model.width);
  contact.point = v3_add_scaled(contact.point, axle, aside);
  return contact;
}

SHARED ContactArms debris_arms(Debris debris, RigidBody chassis) {
  ContactArms arms = {v3_sub(debris.contact.point, chassis.center),
                      v3_sub(debris.contact.point, debris.body.center), 0.0f};
  return arms;
}

// The largest normal impulse on the debris in this substep, given `last` in the one before.
SHARED float debris_max_load(Debris debris, RigidBody chassis, float last) {
  ContactArms arms = debris_arms(debris, chassis);
  float parting = v3_dot(debris.contact.normal, pair_relative_velocity(chassis, debris.body, arms));
  float inverse_effective_mass =
      pair_inverse_effective_mass(chassis, debris.body, arms, debris.contact.normal);
  return max_float(last + (DEBRIS_PARTING_SPEED - parting) / inverse_effective_mass, 0.0f);
}

SHARED float debris_last_load(Debris debris) {
  return v3_dot(debris.last_impulse, debris.contact.normal);
}

// The spring's impulse along the debris's normal, at some compression.
SHARED float debris_spring_load(Debris debris, WheelModel model, float compression, float seconds) {
  return model.stiffness * min_float(compression, model.travel) * seconds / debris.contact.cosine;
}

SHARED float debris_max_press(Debris debris) {
  Vec3 arm = v3_sub(debris.contact.point, debris.body.center);
  return DEBRIS_MAX_PRESS_SPEED /
         rigid_inverse_effective_mass(debris.body, arm, debris.contact.normal);
}

// Whether the debris can take over the load that the wheel has on `ground`. A round body would roll
// out.
SHARED bool debris_bears_wheel(Debris debris, WheelModel model, Wheel wheel, WheelContact ground,
                               RigidBody chassis, float seconds) {
  float last = min_float(debris_last_load(debris), wheel.normal_impulse);
  float limit = min_float(debris_max_load(debris, chassis, last), debris_max_press(debris));
  return !ground.touches ||
         (!debris.is_round &&
          limit >= debris_spring_load(debris, model, ground.compression, seconds));
}

// The impulse on the chassis from debris that does not bear the wheel. It is at most what the
// spring has beyond its load on the ground, with the friction of the turning tread.
SHARED Vec3 debris_nudge(Debris debris, WheelModel model, WheelDemand demand, Wheel wheel,
                         WheelContact ground, RigidBody chassis) {
  Vec3 normal = debris.contact.normal;
  float load =
      min_float(debris_max_load(debris, chassis, debris_last_load(debris) / debris.wheel_count),
                debris_spring_load(debris, model, debris.contact.compression - ground.compression,
                                   demand.seconds));
  load = min_float(load, debris_max_press(debris));
  ContactArms arms = debris_arms(debris, chassis);
  Vec3 axle = wheel_axle(model, demand.steer_tangent, chassis.axes);
  Vec3 forward = v3_unit(v3_cross(axle, normal));
  Vec3 slip = v3_add_scaled(v3_reject(pair_relative_velocity(chassis, debris.body, arms), normal),
                            forward, -wheel.spin * model.radius);
  float inverse_effective_mass =
      pair_inverse_effective_mass(chassis, debris.body, arms, forward) +
      pair_inverse_effective_mass(chassis, debris.body, arms, v3_cross(normal, forward));
  Vec3 friction_impulse =
      v3_add_scaled(v3_scale(v3_reject(debris.last_impulse, normal), 1.0f / debris.wheel_count),
                    slip, -1.0f / inverse_effective_mass);
  return v3_add_scaled(
      v3_clamp_length(friction_impulse, model.friction * debris.contact.friction * load), normal,
      load);
}

// Prepares a wheel to stand on debris. Its tyre warm starts with no more than the debris was
// taking, and its engine is limited to what speeds the tread up at DEBRIS_SPIN_UP. Returns the
// largest normal impulse that the wheel may apply.
SHARED float debris_prepare_wheel(Debris debris, WheelModel model, INOUT(WheelDemand) demand,
                                  INOUT(Wheel) wheel, RigidBody chassis) {
  Vec3 normal = debris.contact.normal;
  ContactArms arms = debris_arms(debris, chassis);
  Vec3 forward =
      v3_unit(v3_cross(wheel_axle(model, AT(demand).steer_tangent, chassis.axes), normal));
  float mass = 1.0f / pair_inverse_effective_mass(chassis, debris.body, arms, forward);
  float taken = v3_length(v3_reject(debris.last_impulse, normal));
  Vec3 clamped = v3_clamp_length(v3(AT(wheel).forward_impulse, AT(wheel).side_impulse, 0.0f),
                                 taken + mass * DEBRIS_PARTING_SPEED);
  AT(wheel).forward_impulse = clamped.x;
  AT(wheel).side_impulse = clamped.y;

  float sign = AT(demand).engine_force < 0.0f ? -1.0f : 1.0f;
  float gained = v3_dot(forward, pair_relative_velocity(chassis, debris.body, arms)) -
                 AT(wheel).spin * model.radius;
  float max_drive = sign * (clamped.x - mass * gained) +
                    mass * DEBRIS_SPIN_UP * AT(demand).seconds +
                    model.rolling_resistance * AT(wheel).normal_impulse;
  float max_force = max_float(max_drive, 0.0f) / max_float(model.drive * AT(demand).seconds, 1e-9f);
  AT(demand).engine_force = clamp_float(AT(demand).engine_force, -max_force, max_force);
  return debris_max_load(debris, chassis,
                         min_float(debris_last_load(debris), AT(wheel).normal_impulse));
}

// Scales down a wheel's impulses and their sum `impulse`, if its normal impulse is over `limit`.
SHARED Vec3 wheel_limit_load(INOUT(Wheel) wheel, Vec3 impulse, float limit) {
  float fraction = AT(wheel).normal_impulse > limit ? limit / AT(wheel).normal_impulse : 1.0f;
  AT(wheel).normal_impulse *= fraction;
  AT(wheel).forward_impulse *= fraction;
  AT(wheel).side_impulse *= fraction;
  return v3_scale(impulse, fraction);
}

#endif
