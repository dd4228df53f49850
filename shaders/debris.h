// A wheel against debris: a dynamic body that is far lighter than the load which the wheel carries.
//
// A wheel has no mass, so its whole spring would act at once on whatever lifts it, and fire a ball
// off at tens of metres a second. A real wheel can follow a thing that gives way only so fast. So
// debris gets no more than the impulse that moves it off at DEBRIS_PARTING_SPEED. Until the debris
// is held firmly enough to bear the wheel, the wheel stays on the ground, and only nudges the
// debris.
#ifndef JOUNCE_SHADERS_DEBRIS_H
#define JOUNCE_SHADERS_DEBRIS_H

#include "shaders/wheel.h"

// m/s.
#define DEBRIS_PARTING_SPEED 1.0f
// m/s. While the wheel is on the ground, debris gets no more impulse than would give it this speed
// in a substep. Its own contacts are springs tuned to its mass, and more would drive it into the
// ground. So a can sinks into the tyre instead.
#define DEBRIS_MOST_PRESS 4.0f
// m/s^2. The most that the engine speeds up a tread that has only debris under it.
#define DEBRIS_SPIN_UP 30.0f
// The weight of a wheel on debris in the mean ground velocity, where a wheel on firm ground has 1.
#define DEBRIS_SAY 0.001f

STRUCT(Debris) {
  Rigid body; // with its mass split among the wheels that press on it
  Footing footing;
  Vec3 last_impulse; // on the chassis, from all those wheels in the last substep
  float wheel_count;
  bool is_round;
};

// Moves a contact from the wheel's centre plane along the axle, to where the tread is nearest to
// the debris.
SHARED Footing debris_place_footing(WheelModel model, Demand demand, Footing contact, Rigid chassis,
                                    Rigid body) {
  Vec3 axle = v3_unit(wheel_axle(model, demand.steer_tangent, chassis.axes));
  float aside = clamp_float(v3_dot(axle, v3_sub(body.center, contact.point)), -0.5f * model.width,
                            0.5f * model.width);
  contact.point = v3_add_scaled(contact.point, axle, aside);
  return contact;
}

SHARED Arms debris_arms(Debris debris, Rigid chassis) {
  Arms arms = {v3_sub(debris.footing.point, chassis.center),
               v3_sub(debris.footing.point, debris.body.center), 0.0f};
  return arms;
}

// The largest normal impulse on the debris in this substep, given `last` in the one before.
SHARED float debris_most_load(Debris debris, Rigid chassis, float last) {
  Arms arms = debris_arms(debris, chassis);
  float parting = v3_dot(debris.footing.normal, pair_velocity(chassis, debris.body, arms));
  float inverse_effective_mass = pair_yield(chassis, debris.body, arms, debris.footing.normal);
  return max_float(last + (DEBRIS_PARTING_SPEED - parting) / inverse_effective_mass, 0.0f);
}

SHARED float debris_last_load(Debris debris) {
  return v3_dot(debris.last_impulse, debris.footing.normal);
}

// The spring's impulse along the debris's normal, at some compression.
SHARED float debris_spring_load(Debris debris, WheelModel model, float compression, float seconds) {
  return model.stiffness * min_float(compression, model.travel) * seconds / debris.footing.cosine;
}

SHARED float debris_most_press(Debris debris) {
  Vec3 arm = v3_sub(debris.footing.point, debris.body.center);
  return DEBRIS_MOST_PRESS / rigid_yield(debris.body, arm, debris.footing.normal);
}

// Whether the debris can take over the load that the wheel has on `ground`. A round body would roll
// out.
SHARED bool debris_bears_wheel(Debris debris, WheelModel model, Wheel wheel, Footing ground,
                               Rigid chassis, float seconds) {
  float last = min_float(debris_last_load(debris), wheel.load);
  float limit = min_float(debris_most_load(debris, chassis, last), debris_most_press(debris));
  return !ground.touches ||
         (!debris.is_round &&
          limit >= debris_spring_load(debris, model, ground.compression, seconds));
}

// The impulse on the chassis from debris that does not bear the wheel. It is at most what the
// spring has beyond its load on the ground, with the friction of the turning tread.
SHARED Vec3 debris_nudge(Debris debris, WheelModel model, Demand demand, Wheel wheel,
                         Footing ground, Rigid chassis) {
  Vec3 normal = debris.footing.normal;
  float load =
      min_float(debris_most_load(debris, chassis, debris_last_load(debris) / debris.wheel_count),
                debris_spring_load(debris, model, debris.footing.compression - ground.compression,
                                   demand.seconds));
  load = min_float(load, debris_most_press(debris));
  Arms arms = debris_arms(debris, chassis);
  Vec3 axle = wheel_axle(model, demand.steer_tangent, chassis.axes);
  Vec3 forward = v3_unit(v3_cross(axle, normal));
  Vec3 slip = v3_add_scaled(v3_flatten(pair_velocity(chassis, debris.body, arms), normal), forward,
                            -wheel.spin * model.radius);
  float inverse_effective_mass = pair_yield(chassis, debris.body, arms, forward) +
                pair_yield(chassis, debris.body, arms, v3_cross(normal, forward));
  Vec3 friction_impulse =
      v3_add_scaled(v3_scale(v3_flatten(debris.last_impulse, normal), 1.0f / debris.wheel_count),
                    slip, -1.0f / inverse_effective_mass);
  return v3_add_scaled(v3_limit(friction_impulse, model.friction * debris.footing.friction * load), normal,
                       load);
}

// Prepares a wheel to stand on debris. Its tyre warm starts with no more than the debris was
// taking, and its engine is limited to what speeds the tread up at DEBRIS_SPIN_UP. Returns the
// largest normal impulse that the wheel may apply.
SHARED float debris_take_wheel(Debris debris, WheelModel model, INOUT(Demand) demand,
                               INOUT(Wheel) wheel, Rigid chassis) {
  Vec3 normal = debris.footing.normal;
  Arms arms = debris_arms(debris, chassis);
  Vec3 forward =
      v3_unit(v3_cross(wheel_axle(model, AT(demand).steer_tangent, chassis.axes), normal));
  float mass = 1.0f / pair_yield(chassis, debris.body, arms, forward);
  float taken = v3_length(v3_flatten(debris.last_impulse, normal));
  Vec3 clamped =
      v3_limit(v3(AT(wheel).pull, AT(wheel).side, 0.0f), taken + mass * DEBRIS_PARTING_SPEED);
  AT(wheel).pull = clamped.x;
  AT(wheel).side = clamped.y;

  float sign = AT(demand).engine_force < 0.0f ? -1.0f : 1.0f;
  float gained =
      v3_dot(forward, pair_velocity(chassis, debris.body, arms)) - AT(wheel).spin * model.radius;
  float max_drive = sign * (clamped.x - mass * gained) + mass * DEBRIS_SPIN_UP * AT(demand).seconds +
                     model.rolling_resistance * AT(wheel).load;
  float max_force =
      max_float(max_drive, 0.0f) / max_float(model.drive * AT(demand).seconds, 1e-9f);
  AT(demand).engine_force = clamp_float(AT(demand).engine_force, -max_force, max_force);
  return debris_most_load(debris, chassis, min_float(debris_last_load(debris), AT(wheel).load));
}

// Scales down a wheel's impulses and their sum `impulse`, if its normal impulse is over `limit`.
SHARED Vec3 wheel_limit_load(INOUT(Wheel) wheel, Vec3 impulse, float limit) {
  float fraction = AT(wheel).load > limit ? limit / AT(wheel).load : 1.0f;
  AT(wheel).load *= fraction;
  AT(wheel).pull *= fraction;
  AT(wheel).side *= fraction;
  return v3_scale(impulse, fraction);
}

#endif
