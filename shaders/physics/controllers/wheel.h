// One sprung wheel for one substep: its contact with the ground, a spring, and a tyre.
//
// Spring and tyre are implicit velocity constraints between the chassis and what the wheel stands
// on, warm started from the last substep's impulses. All wheels see the same velocity (Jacobi), so
// no side of a car is favoured. Since the tyre's impulse is then the running sum of its slip, a
// parked tyre acts as a stiff spring to the ground and cannot creep.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_WHEEL_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_WHEEL_H

#include "shaders/physics/controllers/actuation.h"
#include "shaders/physics/solver/contact.h"
#include "shaders/physics/terrain/ground.h"

// What the vehicle asks of all its wheels.
STRUCT(WheelDemand) {
  float steer_tangent; // positive to the right
  float engine_force;
  float brake;
  float handbrake;
  float wheel_count;
  float wheel_mass; // the vehicle's mass over its wheel count
  float seconds;
};

// Advances `steer_angle` by one substep, and returns that substep's demand.
SHARED WheelDemand wheel_demand_update(INOUT(float) steer_angle, ModelRef model,
                                       Actuation actuation, float seconds) {
  float max_turn = MODEL(model).steer_rate * seconds;
  AT(steer_angle) += clamp_float(actuation.steer_target - AT(steer_angle), -max_turn, max_turn);
  float wheel_count = TO_FLOAT(MODEL(model).wheel_count);
  WheelDemand demand = {steering_tangent(AT(steer_angle)),
                        actuation.engine_force,
                        actuation.brake,
                        actuation.handbrake,
                        wheel_count,
                        MODEL(model).mass / wheel_count,
                        seconds};
  return demand;
}

// The direction of a wheel's axle, not normalized. With Ackermann steering every axle points at the
// same centre of the turn.
SHARED Vec3 wheel_axle(WheelModel model, float steer_tangent, Axes chassis) {
  float tangent = steer_tangent * model.steer;
  return axes_to_world(chassis, v3(1.0f + tangent * model.ackermann, 0.0f, tangent));
}

// Where a wheel stands.
STRUCT(WheelContact) {
  bool touches;
  Vec3 point;
  Vec3 normal;
  float cosine;      // between the normal and the strut
  float compression; // exceeds the travel when on the bump stop
  float friction;    // the surface's
};

// Where the wheel's ray meets a plane. It leaves the friction at zero.
SHARED WheelContact wheel_contact_on_plane(WheelModel model, RigidBody chassis, Surface plane) {
  Vec3 up = chassis.axes.y;
  Vec3 hub = v3_add(chassis.center, axes_to_world(chassis.axes, model.hub));
  float reach = model.travel + model.radius;
  WheelContact contact;
  contact.normal = plane.normal;
  contact.cosine = max_float(v3_dot(plane.normal, up), WHEEL_MIN_COSINE);
  float distance = v3_dot(plane.normal, v3_sub(hub, plane.point)) / contact.cosine;
  contact.touches = plane.exists && contact.cosine > WHEEL_MIN_COSINE &&
                    distance > -model.headroom && distance < reach;
  contact.point = v3_add_scaled(hub, up, -distance);
  contact.compression = reach - distance;
  contact.friction = 0.0f;
  return contact;
}

// Casts the wheel's ray at the plane of the triangle under its last position. That is one step of
// an iteration which the substeps carry on, at the price of one terrain lookup each.
SHARED WheelContact wheel_contact_by_ray(WheelModel model, Wheel wheel, RigidBody chassis,
                                         Ground ground) {
  Vec3 hub = v3_add(chassis.center, axes_to_world(chassis.axes, model.hub));
  Vec3 last = v3_add_scaled(hub, chassis.axes.y, wheel.compression - (model.travel + model.radius));
  WheelContact contact = wheel_contact_on_plane(model, chassis, ground_surface(ground, last));
  contact.friction = contact.touches ? ground_friction(ground, contact.point) : 0.0f;
  return contact;
}

// A road is the plane that the bottom of the wheel follows; see physics/collision/wheel_contact.h.
// The obstacle behind that plane touches the rim where the plane's normal points at the axle.
SHARED WheelContact wheel_contact_on_road(WheelModel model, WheelDemand demand, RigidBody chassis,
                                          Surface road) {
  WheelContact contact = wheel_contact_on_plane(model, chassis, road);
  Vec3 axle = v3_unit(wheel_axle(model, demand.steer_tangent, chassis.axes));
  Vec3 spoke = v3_unit(v3_reject(road.normal, axle));
  contact.point = v3_add_scaled(contact.point, v3_sub(chassis.axes.y, spoke), model.radius);
  return contact;
}

// `road` exists where the terrain is too rough for the ray.
SHARED WheelContact wheel_contact_on_terrain(WheelModel model, WheelDemand demand, Wheel wheel,
                                             RigidBody chassis, Ground ground, Surface road) {
  if (!road.exists) {
    return wheel_contact_by_ray(model, wheel, chassis, ground);
  }
  WheelContact contact = wheel_contact_on_road(model, demand, chassis, road);
  contact.friction = ground_friction(ground, contact.point);
  return contact;
}

SHARED bool wheel_contact_is_higher(WheelContact one, WheelContact other) {
  return one.touches && (!other.touches || one.compression > other.compression);
}

// A weighted sum of the velocities of what a vehicle's wheels stand on.
STRUCT(GroundMotion) {
  Vec3 sum;
  float weight;
};

SHARED GroundMotion ground_motion_none(void) {
  GroundMotion none = {v3_all(0.0f), 0.0f};
  return none;
}

// The support's velocity is extrapolated to the steering pivot by its yaw alone: the rest of its
// spin may be that of a rolling log.
SHARED void ground_motion_add(INOUT(GroundMotion) motion, ModelRef model, RigidBody chassis,
                              RigidBody support, WheelContact contact, float weight) {
  Vec3 pivot = v3_add_scaled(chassis.center, chassis.axes.z, MODEL(model).steer_pivot);
  Vec3 yaw = v3_scale(chassis.axes.y, v3_dot(chassis.axes.y, support.angular_velocity));
  Vec3 velocity = v3_add(rigid_velocity_at(support, v3_sub(contact.point, support.center)),
                         v3_cross(yaw, v3_sub(pivot, contact.point)));
  if (contact.touches) {
    AT(motion).sum = v3_add_scaled(AT(motion).sum, velocity, weight);
    AT(motion).weight += weight;
  }
}

// In the air a vehicle keeps the `last` ground velocity, so that it lands on a moving deck as it
// left it.
SHARED Vec3 ground_motion_velocity(GroundMotion motion, Vec3 last) {
  return motion.weight > 0.0f ? v3_scale(motion.sum, 1.0f / motion.weight) : last;
}

// The impulse along the ground's normal, whose part along the strut is the spring's.
SHARED float spring_impulse(WheelModel model, WheelDemand demand, WheelContact contact, float last,
                            float rising_speed, float inverse_effective_mass) {
  float force = model.stiffness * min_float(contact.compression, model.travel);
  float damping = model.damping + demand.seconds * model.stiffness;
  float overrun = contact.compression - model.travel;
  if (overrun > 0.0f) {
    float omega = TWO_PI * BUMP_STOP_HERTZ;
    force += demand.wheel_mass * omega * omega * min_float(overrun, BUMP_STOP_DEPTH);
    damping +=
        demand.wheel_mass * omega * (2.0f * BUMP_STOP_DAMPING_RATIO + demand.seconds * omega);
  }
  float scale = demand.seconds / contact.cosine;
  float resistance = scale * damping / contact.cosine;
  float wanted = scale * force - resistance * rising_speed;
  return max_float(last + (wanted - last) / (1.0f + resistance * inverse_effective_mass), 0.0f);
}

// Sets the wheel's `forward_impulse`, `side_impulse` and `spin` from its normal impulse and its
// speed over the ground.
SHARED Wheel tyre_solve(WheelModel model, WheelDemand demand, Wheel wheel, float surface_friction,
                        float forward_speed, float side_speed, float inverse_effective_mass) {
  float grip = model.friction * surface_friction * wheel.normal_impulse;
  float handbrake = demand.handbrake * model.handbrake_force * demand.seconds;
  float forward = wheel.forward_impulse - forward_speed / inverse_effective_mass;
  float side = wheel.side_impulse - side_speed / inverse_effective_mass;
  bool locked = handbrake > grip;
  if (!locked) {
    // A rolling tyre's side force is its cornering stiffness times its slip angle. At a standstill
    // that turns into the rigid constraint above.
    float stiffness = model.cornering * demand.seconds * inverse_effective_mass;
    side = clamp_float(side * stiffness / (stiffness + fabsf(forward_speed)), -grip, grip);

    // Traction control and anti-lock brakes: they use the grip that cornering leaves.
    float spare_grip =
        max_float(sqrtf(max_float(grip * grip - side * side, 0.0f)), TYRE_RESERVE * grip);
    float drive =
        clamp_float(demand.engine_force * model.drive * demand.seconds, -spare_grip, spare_grip);
    float max_brake = model.steer > 0.0f ? TYRE_BRAKE_BIAS * grip : spare_grip;
    float resist = min_float(demand.brake * model.brake_force * demand.seconds, max_brake) +
                   handbrake + model.rolling_resistance * wheel.normal_impulse;
    forward = clamp_float(forward, drive - resist, drive + resist);
  }
  Vec3 clamped = v3_clamp_length(v3(forward, side, 0.0f), grip);
  wheel.forward_impulse = clamped.x;
  wheel.side_impulse = clamped.y;
  wheel.spin = locked ? 0.0f : forward_speed / model.radius;
  return wheel;
}

// Returns the impulse on the chassis at the contact; the caller applies the opposite to `support`.
// Both bodies come with the last substep's wheel impulses already applied.
SHARED Vec3 wheel_solve(INOUT(Wheel) state, WheelModel model, WheelDemand demand,
                        WheelContact contact, RigidBody chassis, RigidBody support) {
  Wheel wheel = AT(state);
  if (!contact.touches) {
    Wheel hanging = {0.0f, demand.brake + demand.handbrake > 0.0f ? 0.0f : wheel.spin, 0.0f, 0.0f,
                     0.0f};
    AT(state) = hanging;
    return v3_all(0.0f);
  }
  Vec3 axle = wheel_axle(model, demand.steer_tangent, chassis.axes);
  Vec3 forward = v3_unit(v3_cross(axle, contact.normal));
  Vec3 across = v3_cross(contact.normal, forward);

  ContactArms arms = {v3_sub(contact.point, chassis.center), v3_sub(contact.point, support.center),
                      0.0f};
  Vec3 velocity = pair_relative_velocity(chassis, support, arms);
  // The damper counts the motion of a light support only in part. Counted in full, it would make
  // the spring's force lag, and a car parked on a thin plank would begin to bounce.
  float split = SPRING_SPLIT * demand.wheel_count;
  float support_inverse_mass = rigid_inverse_effective_mass(support, arms.b, contact.normal);
  float lag = split * support_inverse_mass * demand.seconds *
              (model.damping + demand.seconds * model.stiffness);
  float support_weight = SPRING_MAX_LAG / max_float(lag, SPRING_MAX_LAG);
  float spring_inverse_mass = rigid_inverse_effective_mass(chassis, arms.a, contact.normal) +
                              support_weight * support_inverse_mass;
  Vec3 rising = v3_add_scaled(rigid_velocity_at(chassis, arms.a),
                              rigid_velocity_at(support, arms.b), -support_weight);
  float tyre_inverse_mass = pair_inverse_effective_mass(chassis, support, arms, forward) +
                            pair_inverse_effective_mass(chassis, support, arms, across);

  wheel.compression = min_float(contact.compression, model.travel);
  wheel.normal_impulse =
      spring_impulse(model, demand, contact, wheel.normal_impulse, v3_dot(rising, contact.normal),
                     split * spring_inverse_mass);
  wheel = tyre_solve(model, demand, wheel, contact.friction, v3_dot(velocity, forward),
                     v3_dot(velocity, across), TYRE_SPLIT * demand.wheel_count * tyre_inverse_mass);
  AT(state) = wheel;
  Axes frame = {forward, across, contact.normal};
  return axes_to_world(frame, v3(wheel.forward_impulse, wheel.side_impulse, wheel.normal_impulse));
}

#endif
