// A rigid body while it is being solved. All bodies of one constraint share an origin near them.
#ifndef JOUNCE_SHADERS_PHYSICS_SOLVER_RIGID_BODY_H
#define JOUNCE_SHADERS_PHYSICS_SOLVER_RIGID_BODY_H

#include "shaders/physics/math/rotation.h"
#include "shaders/physics/records/constants.h"

STRUCT(RigidBody) {
  Vec3 center;
  Quat orientation;
  Axes axes;
  Vec3 velocity;
  Vec3 angular_velocity;
  float inverse_mass;
  Vec3 inverse_inertia; // about its own axes
};

// An immovable body at the origin, as the second body of a constraint.
SHARED RigidBody rigid_static(void) {
  Vec3 zero = v3_all(0.0f);
  Quat identity = quat_of(zero, 1.0f);
  RigidBody rigid = {zero, identity, quat_axes(identity), zero, zero, 0.0f, zero};
  return rigid;
}

SHARED RigidBody rigid_dynamic(float mass, Vec3 inertia, Quat orientation) {
  RigidBody rigid = rigid_static();
  rigid.orientation = orientation;
  rigid.axes = quat_axes(orientation);
  rigid.inverse_mass = 1.0f / mass;
  rigid.inverse_inertia = v3(1.0f / inertia.x, 1.0f / inertia.y, 1.0f / inertia.z);
  return rigid;
}

// An `arm` leads from the centre of mass to a point, in world axes.
SHARED Vec3 rigid_velocity_at(RigidBody rigid, Vec3 arm) {
  return v3_add(rigid.velocity, v3_cross(rigid.angular_velocity, arm));
}

// The speed along `velocity_axis` that a unit impulse along `impulse_axis` gives the point by
// rotating the body.
SHARED float rigid_coupling(RigidBody rigid, Vec3 arm, Vec3 impulse_axis, Vec3 velocity_axis) {
  Vec3 lever = axes_to_local(rigid.axes, v3_cross(arm, impulse_axis));
  return v3_dot(axes_to_local(rigid.axes, v3_cross(arm, velocity_axis)),
                v3_mul(rigid.inverse_inertia, lever));
}

// The speed along `direction` that a unit impulse in that direction gives the point.
SHARED float rigid_inverse_effective_mass(RigidBody rigid, Vec3 arm, Vec3 direction) {
  return rigid.inverse_mass + rigid_coupling(rigid, arm, direction, direction);
}

SHARED void rigid_apply_impulse(INOUT(RigidBody) rigid, Vec3 impulse, Vec3 moment) {
  AT(rigid).velocity = v3_add_scaled(AT(rigid).velocity, impulse, AT(rigid).inverse_mass);
  AT(rigid).angular_velocity = v3_add(
      AT(rigid).angular_velocity, axes_apply(AT(rigid).axes, AT(rigid).inverse_inertia, moment));
}

// The last step of a tick or a command that changes a body clamps its velocities with these two.
SHARED Vec3 limit_velocity(Vec3 velocity) {
  return v3_clamp_length(velocity, SPEED_LIMIT_SHARE * MAX_SPEED);
}

SHARED Vec3 limit_angular_velocity(Vec3 angular_velocity) {
  return v3_clamp_length(angular_velocity, SPEED_LIMIT_SHARE * MAX_ANGULAR_SPEED);
}

SHARED void rigid_limit_velocities(INOUT(RigidBody) rigid) {
  AT(rigid).velocity = limit_velocity(AT(rigid).velocity);
  AT(rigid).angular_velocity = limit_angular_velocity(AT(rigid).angular_velocity);
}

// A body's mean spin over `seconds`, by the implicit midpoint rule on Euler's equations. All is in
// its principal axes.
SHARED Vec3 midpoint_spin(Vec3 spin, Vec3 inertia, Vec3 inverse_inertia, float seconds) {
  Vec3 inertia_differences =
      v3(inertia.y - inertia.z, inertia.z - inertia.x, inertia.x - inertia.y);
  Vec3 coupling = v3_scale(v3_mul(inertia_differences, inverse_inertia), 0.5f * seconds);
  // The iteration diverges for a very long substep, or an inertia that no real body has.
  Vec3 max_change = v3_all(0.5f * v3_length(spin));
  Vec3 mean = spin;
  UNROLL for (uint32_t i = 0u; i < MIDPOINT_ITERATIONS; i++) {
    Vec3 change = v3_mul(coupling, v3(mean.y * mean.z, mean.z * mean.x, mean.x * mean.y));
    mean = v3_add(spin, v3_min(v3_max(change, v3_negate(max_change)), max_change));
  }
  return mean;
}

// Integrates a dynamic body's pose. Its angular momentum is conserved, and it rotates by the Cayley
// transform of its mean spin, which conserves energy too. So a tumbling body wobbles, and neither
// gains nor loses energy.
SHARED void rigid_integrate_position(INOUT(RigidBody) rigid, Vec3 inertia, float seconds) {
  RigidBody now = AT(rigid);
  rigid_limit_velocities(REF(now));
  now.center = v3_add_scaled(now.center, now.velocity, seconds);

  Vec3 spin = axes_to_local(now.axes, now.angular_velocity);
  Vec3 momentum = axes_to_world(now.axes, v3_mul(inertia, spin));
  // The Cayley transform rotates too little, which a slightly longer step makes up for.
  float half_step = seconds * half_tangent_ratio(v3_dot(spin, spin) * seconds * seconds);
  spin = midpoint_spin(spin, inertia, now.inverse_inertia, 2.0f * half_step);
  now.orientation =
      quat_unit(quat_multiply(now.orientation, quat_of(v3_scale(spin, half_step), 1.0f)));
  now.axes = quat_axes(now.orientation);
  // The same momentum is a faster spin once a slender axis has turned towards it.
  now.angular_velocity =
      limit_angular_velocity(axes_apply(now.axes, now.inverse_inertia, momentum));
  AT(rigid) = now;
}

#endif
