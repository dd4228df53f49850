// The locked axes of a body. `locks` is its BODY_FLAG_LOCKS.
//
// A lock is a constraint against the world that is solved exactly, whenever the body's velocities
// are about to be used. Joints know the locks, and contacts know them where they can be said by an
// inverse mass and three inverse moments.
#ifndef JOUNCE_SHADERS_PHYSICS_JOINTS_AXIS_LOCKS_H
#define JOUNCE_SHADERS_PHYSICS_JOINTS_AXIS_LOCKS_H

#include "shaders/physics/records/body_properties.h"
#include "shaders/physics/solver/rigid_body.h"

// The share of its inverse mass or inertia that a contact sees in a direction which is locked. It
// is not zero, so that the solver may divide by it.
#define LOCKED_MOBILITY 1e-4f
// A principal axis is locked if the square of its part along the free axes is under this.
#define LOCKED_ALIGNMENT 1e-6f

// 1 for each world axis that is free, and 0 for each that is locked.
SHARED Vec3 free_axes(uint32_t locks, uint32_t shift) {
  uint32_t bits = ~locks >> shift;
  return v3(TO_FLOAT(bits & 1u), TO_FLOAT(bits >> 1u & 1u), TO_FLOAT(bits >> 2u & 1u));
}

// Whether the body can turn about one fixed axis at most.
SHARED bool locks_fix_spin_axis(uint32_t locks) {
  return v3_dot(free_axes(locks, BODY_ANGULAR_LOCKS_SHIFT), v3_all(1.0f)) < 1.5f;
}

// A matrix R for which transpose(R) * R is the inverse inertia tensor in world axes.
SHARED Axes inverse_inertia_root(RigidBody rigid) {
  Vec3 roots = v3(sqrtf(rigid.inverse_inertia.x), sqrtf(rigid.inverse_inertia.y),
                  sqrtf(rigid.inverse_inertia.z));
  Axes axes = rigid.axes;
  Axes root = {v3_mul(roots, v3(axes.x.x, axes.y.x, axes.z.x)),
               v3_mul(roots, v3(axes.x.y, axes.y.y, axes.z.y)),
               v3_mul(roots, v3(axes.x.z, axes.y.z, axes.z.z))};
  return root;
}

// Applies the angular impulse about `axis` that stops the spin about it. `root` becomes that of a
// body on which every later impulse brings such an impulse with it.
SHARED void lock_spin_axis(INOUT(Axes) root, INOUT(Vec3) spin, Vec3 axis) {
  Vec3 column = axes_to_world(AT(root), axis);
  Vec3 response =
      v3_divide(axes_to_local(AT(root), column), max_float(v3_dot(column, column), 1e-36f));
  AT(spin) = v3_add_scaled(AT(spin), response, -v3_dot(AT(spin), axis));
  AT(root).x = v3_add_scaled(AT(root).x, column, -response.x);
  AT(root).y = v3_add_scaled(AT(root).y, column, -response.y);
  AT(root).z = v3_add_scaled(AT(root).z, column, -response.z);
}

// lock_spin_axis for each locked axis. What is locked ends exactly zero.
SHARED void lock_spin(INOUT(Axes) root, INOUT(Vec3) spin, uint32_t locks) {
  Axes locked = AT(root);
  Vec3 left = AT(spin);
  KEEP_LOOP for (uint32_t bits = locks >> BODY_ANGULAR_LOCKS_SHIFT & 7u; bits != 0u;
                 bits &= bits - 1u) {
    uint32_t lowest = bits & ~(bits - 1u);
    lock_spin_axis(REF(locked), REF(left), free_axes(~lowest, 0u));
  }
  Vec3 turns = free_axes(locks, BODY_ANGULAR_LOCKS_SHIFT);
  AT(root).x = v3_scale(locked.x, turns.x);
  AT(root).y = v3_scale(locked.y, turns.y);
  AT(root).z = v3_scale(locked.z, turns.z);
  AT(spin) = v3_mul(left, turns);
}

// Applies the impulses with which the locks stop all motion along and about their axes.
SHARED void rigid_lock_velocities(INOUT(RigidBody) rigid, uint32_t locks) {
  Axes root = inverse_inertia_root(AT(rigid));
  Vec3 spin = AT(rigid).angular_velocity;
  lock_spin(REF(root), REF(spin), locks);
  AT(rigid).angular_velocity = spin;
  AT(rigid).velocity = v3_mul(AT(rigid).velocity, free_axes(locks, BODY_LINEAR_LOCKS_SHIFT));
}

SHARED float principal_mobility(Vec3 axis, Vec3 turns) {
  return v3_dot(v3_mul(axis, axis), turns) < LOCKED_ALIGNMENT ? LOCKED_MOBILITY : 1.0f;
}

// Makes the body all but immovable about each principal axis that stays locked, and along every
// axis if all three are locked. That changes no motion which the locks allow.
SHARED void rigid_lock_masses(INOUT(RigidBody) rigid, uint32_t locks) {
  Vec3 turns = free_axes(locks, BODY_ANGULAR_LOCKS_SHIFT);
  Axes axes = AT(rigid).axes;
  Vec3 scales = v3(principal_mobility(axes.x, turns), principal_mobility(axes.y, turns),
                   principal_mobility(axes.z, turns));
  if (locks_fix_spin_axis(locks)) {
    AT(rigid).inverse_inertia = v3_mul(AT(rigid).inverse_inertia, scales);
  }
  if ((locks >> BODY_LINEAR_LOCKS_SHIFT & 7u) == 7u) {
    AT(rigid).inverse_mass *= LOCKED_MOBILITY;
  }
}

// The inertia for rigid_integrate_position. A body with a fixed axis of spin does not wobble, and
// so turns as a ball does.
SHARED Vec3 locked_inertia(INOUT(RigidBody) rigid, uint32_t locks) {
  Vec3 inverse = locks_fix_spin_axis(locks) ? v3_all(1.0f) : AT(rigid).inverse_inertia;
  AT(rigid).inverse_inertia = inverse;
  return v3(1.0f / inverse.x, 1.0f / inverse.y, 1.0f / inverse.z);
}

// The orientation at the end of a tick, without what rounding has turned it about locked axes.
SHARED Quat locked_orientation(Quat start, Quat end, uint32_t locks) {
  Vec3 turns = free_axes(locks, BODY_ANGULAR_LOCKS_SHIFT);
  if (!locks_fix_spin_axis(locks)) {
    return end;
  }
  if (v3_max_component(turns) == 0.0f) {
    return start;
  }
  Quat turn = quat_multiply(end, quat_inverse(start));
  return quat_unit(quat_multiply(quat_of(v3_mul(turn.v, turns), turn.w), start));
}

#endif
