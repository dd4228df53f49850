// From a driver's controls to forces: steering, engine, turbo, jump and self-righting.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_ACTUATION_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_ACTUATION_H

#include "shaders/physics/controllers/controls.h"
#include "shaders/physics/records/layout.h"
#include "shaders/physics/solver/rigid_body.h"

// The velocity of the steering pivot relative to the ground, in the vehicle's axes.
SHARED Vec3 velocity_over_ground(WheeledState vehicle, ModelRef model, RigidBody chassis) {
  Vec3 pivot = v3_scale(chassis.axes.z, MODEL(model).steer_pivot);
  return axes_to_local(chassis.axes,
                       v3_sub(rigid_velocity_at(chassis, pivot), vehicle.ground_velocity));
}

// For a vehicle that has only the terrain under it. Once its wheels push on the terrain, it has
// left any moving body that carried it, so its ground velocity is zero.
SHARED void vehicle_reset_ground_velocity(INOUT(WheeledState) vehicle) {
  if (v3_dot(AT(vehicle).wheel_impulse, AT(vehicle).wheel_impulse) > 0.0f) {
    AT(vehicle).ground_velocity = v3_all(0.0f);
  }
}

// The angle that the wheels turn towards, at a velocity over the ground.
SHARED float steering_target(ModelRef model, Controls controls, Vec3 velocity) {
  float limit = MODEL(model).steer_angle;
  float fast = min_float(MODEL(model).steer_fast_angle, limit);
  float speed_ratio = velocity.z / MODEL(model).steer_falloff_speed;
  float lock = fast + (limit - fast) / (1.0f + speed_ratio * speed_ratio);

  // Sliding tyres do not resist a spin, so the wheels turn into a slide as a driver's would.
  float slip = velocity.z > SLIDE_SPEED ? atan2f(-velocity.x, velocity.z) : 0.0f;
  float slide = slip - clamp_float(slip, -SLIDE_ANGLE, SLIDE_ANGLE);
  float countersteer = MODEL(model).countersteer * (1.0f - controls.handbrake) * slide;
  return clamp_float(controls.steer * lock + countersteer, -limit, limit);
}

// tan(angle) by its Pade approximant, within 0.1% up to the 1.2 rad that a model may steer.
SHARED float steering_tangent(float angle) {
  float square = angle * angle;
  return angle * (105.0f - 10.0f * square) / (105.0f - 45.0f * square + square * square);
}

SHARED float engine_force(ModelRef model, float throttle, float forward_speed) {
  float force = min_float(MODEL(model).engine_force,
                          MODEL(model).engine_power / max_float(fabsf(forward_speed), 0.01f));
  // Reverse fades out over the last metre a second before its limit.
  float reverse_fade = clamp_float(MODEL(model).reverse_speed + forward_speed, 0.0f, 1.0f);
  return throttle * force * (throttle < 0.0f ? reverse_fade : 1.0f);
}

// Returns the turbo's mean thrust over the tick. The tank refills only with the button up.
SHARED float turbo_burn(INOUT(float) turbo_used, ModelRef model, Controls controls, float seconds) {
  bool held = (controls.buttons & BUTTON_TURBO) != 0u;
  float used = AT(turbo_used);
  float wanted = seconds / MODEL(model).turbo_duration;
  float burnt = held ? min_float(wanted, 1.0f - used) : 0.0f;
  AT(turbo_used) =
      held ? used + burnt : max_float(used - seconds / MODEL(model).turbo_recharge, 0.0f);
  return MODEL(model).turbo_force * burnt / wanted;
}

SHARED void jump_update(INOUT(WheeledState) vehicle, INOUT(RigidBody) chassis, ModelRef model,
                        bool requested, float seconds) {
  AT(vehicle).jump_wait = max_float(AT(vehicle).jump_wait - seconds, 0.0f);
  if (requested && AT(vehicle).jump_wait == 0.0f) {
    AT(chassis).velocity =
        v3_add_scaled(AT(chassis).velocity, AT(chassis).axes.y, MODEL(model).jump_speed);
    AT(vehicle).jump_wait = MODEL(model).jump_cooldown;
  }
}

SHARED bool is_overturned(Axes axes, Vec3 world_up) {
  return v3_dot(axes.y, world_up) < OVERTURNED_COSINE && v3_dot(world_up, world_up) > 0.0f;
}

SHARED bool lies_still(Vec3 velocity) { return v3_length(velocity) < OVERTURNED_SPEED; }

// Starts and ends self-righting. Returns the axis to roll about in this tick, or zero.
SHARED Vec3 righting_update(INOUT(WheeledState) vehicle, RigidBody chassis, ModelRef model,
                            Vec3 gravity, bool requested, bool is_carried, float seconds) {
  Vec3 world_up = v3_scale(v3_unit(gravity), -1.0f);
  float upright = v3_dot(chassis.axes.y, world_up);
  bool overturned = is_overturned(chassis.axes, world_up) && AT(vehicle).hull_contacts > 0u;
  bool lying = overturned && (is_carried || lies_still(chassis.velocity));
  float overturned_for = lying ? AT(vehicle).overturned_seconds + seconds : 0.0f;
  float left = max_float(AT(vehicle).righting_time_left - seconds, 0.0f);
  float delay = MODEL(model).righting_delay;
  if ((requested && overturned) || (lying && delay >= 0.0f && overturned_for >= delay)) {
    left = RIGHTING_TIME;
    overturned_for = 0.0f;
  }
  left = upright > UPRIGHT_COSINE ? 0.0f : left;
  AT(vehicle).overturned_seconds = overturned_for;
  AT(vehicle).righting_time_left = left;

  // On its roof every way up is equally short, and rolling over the long edge takes the least
  // torque.
  Vec3 axis = v3_cross(chassis.axes.y, world_up);
  if (upright < -0.5f) {
    axis = v3_scale(chassis.axes.z, v3_dot(axis, chassis.axes.z) < -0.05f ? -1.0f : 1.0f);
  }
  return v3_scale(v3_unit(axis), left > 0.0f ? 1.0f : 0.0f);
}

// The part of a vehicle's tick that comes before the substeps. `is_carried` says that the vehicle
// lies still on something that may be moving.
SHARED Actuation actuation_from_controls(INOUT(WheeledState) vehicle, INOUT(RigidBody) chassis,
                                         ModelRef model, Controls controls, bool grounded,
                                         bool is_carried, Vec3 gravity, float seconds) {
  jump_update(vehicle, chassis, model, (controls.buttons & BUTTON_JUMP) != 0u && grounded, seconds);
  Actuation actuation;
  actuation.thrust = turbo_burn(REF(AT(vehicle).turbo_used), model, controls, seconds);
  Vec3 velocity = velocity_over_ground(AT(vehicle), model, AT(chassis));
  actuation.engine_force = engine_force(model, controls.throttle, velocity.z);
  actuation.steer_target = steering_target(model, controls, velocity);
  actuation.brake = controls.brake;
  actuation.handbrake = controls.handbrake;
  actuation.righting_axis =
      righting_update(vehicle, AT(chassis), model, gravity,
                      (controls.buttons & BUTTON_SELF_RIGHT) != 0u, is_carried, seconds);
  return actuation;
}

// Gravity, the turbo and the air, for one substep. Drag is implicit, so no speed can reverse it.
SHARED void chassis_accelerate(INOUT(RigidBody) chassis, float drag, float thrust, Vec3 gravity,
                               float seconds) {
  Vec3 velocity = AT(chassis).velocity;
  float slowing = drag * AT(chassis).inverse_mass * seconds * v3_length(velocity);
  Vec3 acceleration = v3_add_scaled(gravity, AT(chassis).axes.z, thrust * AT(chassis).inverse_mass);
  velocity = v3_add_scaled(velocity, velocity, -slowing / (1.0f + slowing));
  AT(chassis).velocity = v3_add_scaled(velocity, acceleration, seconds);
}

// A motor of limited torque that brings the roll about `axis` to RIGHTING_SPEED.
SHARED void righting_apply_torque(INOUT(RigidBody) chassis, ModelRef model, Vec3 axis,
                                  float seconds) {
  float inverse_inertia =
      v3_dot(axis, axes_apply(AT(chassis).axes, AT(chassis).inverse_inertia, axis));
  float speed_error = RIGHTING_SPEED - v3_dot(AT(chassis).angular_velocity, axis);
  float limit = MODEL(model).righting_torque * seconds;
  float angular_impulse =
      clamp_float(speed_error / max_float(inverse_inertia, 1e-18f), -limit, limit);
  rigid_apply_impulse(chassis, v3_all(0.0f), v3_scale(axis, angular_impulse));
}

#endif
