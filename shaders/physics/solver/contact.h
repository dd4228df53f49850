// A contact between two rigid bodies, solved by Erin Catto's soft step.
//
// Each substep warm-starts with the last impulse, solves with a soft spring that removes overlap,
// moves the bodies, and relaxes: solves again without the spring, which takes back the speed that
// the spring gave. Restitution follows the last substep. A contact with a gap is speculative: it
// lets the bodies close the gap and no more, which is what stops tunnelling.
#ifndef JOUNCE_SHADERS_PHYSICS_SOLVER_CONTACT_H
#define JOUNCE_SHADERS_PHYSICS_SOLVER_CONTACT_H

#include "shaders/physics/solver/rigid_body.h"

STRUCT(Contact) {
  Vec3 anchor_a; // in each body's own axes, from its centre of mass
  Vec3 anchor_b;
  Vec3 normal; // from b to a; the anchors are as far apart along it as the surfaces
  float friction;
  float normal_impulse; // on a, in one substep
  Vec3 friction_impulse;
  float approach_speed; // at the start of the tick
  bool pressed;         // whether it has pushed in this tick
};

// The coefficients of a soft constraint.
STRUCT(Softness) {
  float bias_rate; // 1/s: turns overlap into a separating speed
  float mass_scale;
  float impulse_scale;
};

SHARED Softness softness_make(float hertz, float damping_ratio, float seconds) {
  // A spring faster than a quarter of the substep rate cannot be followed.
  float omega = TWO_PI * min_float(hertz, 0.25f / seconds);
  float spring = 2.0f * damping_ratio + seconds * omega;
  float stiffness = seconds * omega * spring;
  Softness soft = {omega / spring, stiffness / (1.0f + stiffness), 1.0f / (1.0f + stiffness)};
  return soft;
}

SHARED Softness softness_rigid(void) {
  Softness rigid = {0.0f, 1.0f, 0.0f};
  return rigid;
}

// The arms from both centres of mass to a contact, and its separation, at the current poses.
STRUCT(ContactArms) {
  Vec3 a;
  Vec3 b;
  float separation;
};

SHARED ContactArms contact_arms(Contact contact, RigidBody a, RigidBody b) {
  Vec3 arm_a = axes_to_world(a.axes, contact.anchor_a);
  Vec3 on_a = v3_add(a.center, arm_a);
  Vec3 on_b = v3_add(b.center, axes_to_world(b.axes, contact.anchor_b));
  // Both impulses act at one point, so the pair keeps its angular momentum.
  ContactArms arms = {arm_a, v3_sub(on_a, b.center), v3_dot(contact.normal, v3_sub(on_a, on_b))};
  return arms;
}

SHARED Vec3 pair_relative_velocity(RigidBody a, RigidBody b, ContactArms arms) {
  return v3_sub(rigid_velocity_at(a, arms.a), rigid_velocity_at(b, arms.b));
}

SHARED float pair_inverse_effective_mass(RigidBody a, RigidBody b, ContactArms arms,
                                         Vec3 direction) {
  return rigid_inverse_effective_mass(a, arms.a, direction) +
         rigid_inverse_effective_mass(b, arms.b, direction);
}

SHARED void pair_apply_impulse(INOUT(RigidBody) a, INOUT(RigidBody) b, ContactArms arms,
                               Vec3 impulse) {
  Vec3 reaction = v3_scale(impulse, -1.0f);
  rigid_apply_impulse(a, impulse, v3_cross(arms.a, impulse));
  rigid_apply_impulse(b, reaction, v3_cross(arms.b, reaction));
}

// `point` is on a. `impulse` is what the same feature ended the last tick with, or zero.
SHARED Contact contact_make(RigidBody a, RigidBody b, Vec3 point, Vec3 normal, float separation,
                            float friction, Vec3 impulse) {
  Contact contact;
  contact.anchor_a = axes_to_local(a.axes, v3_sub(point, a.center));
  contact.anchor_b =
      axes_to_local(b.axes, v3_sub(v3_add_scaled(point, normal, -separation), b.center));
  contact.normal = normal;
  contact.friction = friction;
  contact.normal_impulse = max_float(v3_dot(impulse, normal), 0.0f);
  contact.friction_impulse =
      v3_clamp_length(v3_reject(impulse, normal), friction * contact.normal_impulse);
  contact.approach_speed =
      -v3_dot(normal, pair_relative_velocity(a, b, contact_arms(contact, a, b)));
  contact.pressed = false;
  return contact;
}

SHARED Vec3 contact_impulse(Contact contact) {
  return v3_add_scaled(contact.friction_impulse, contact.normal, contact.normal_impulse);
}

SHARED void contact_warm_start(Contact contact, INOUT(RigidBody) a, INOUT(RigidBody) b) {
  pair_apply_impulse(a, b, contact_arms(contact, AT(a), AT(b)), contact_impulse(contact));
}

// A contact constraint prepared for the current poses. It is valid for any number of sweeps until
// the bodies move. Its inverse masses are entries of the inverse effective mass matrix.
STRUCT(ContactRow) {
  ContactArms arms;
  Axes frame;                // two tangents, then the normal; the vectors below are in this frame
  Vec3 normal_inverse_mass;  // the velocity that a unit impulse along the normal gives the point
  Vec3 tangent_inverse_mass; // xx, yy and xy of the tangents' 2x2 block
  float max_tangent_inverse_mass; // that block's larger eigenvalue
  float bias;                     // m/s: the target normal velocity, negated
  Softness soft;
  float friction;
  Vec3 impulse;
};

// The angular Jacobian of each axis of `frame`, in the body's own axes.
SHARED Axes contact_angular_jacobian(RigidBody rigid, Vec3 arm, Axes frame) {
  Axes jacobian = {axes_to_local(rigid.axes, v3_cross(arm, frame.x)),
                   axes_to_local(rigid.axes, v3_cross(arm, frame.y)),
                   axes_to_local(rigid.axes, v3_cross(arm, frame.z))};
  return jacobian;
}

SHARED void row_add_inverse_mass(INOUT(ContactRow) row, RigidBody rigid, Vec3 arm) {
  Axes jacobian = contact_angular_jacobian(rigid, arm, AT(row).frame);
  Vec3 by_x = v3_mul(rigid.inverse_inertia, jacobian.x);
  Vec3 by_y = v3_mul(rigid.inverse_inertia, jacobian.y);
  Vec3 by_z = v3_mul(rigid.inverse_inertia, jacobian.z);
  AT(row).normal_inverse_mass =
      v3_add(AT(row).normal_inverse_mass, v3(v3_dot(jacobian.x, by_z), v3_dot(jacobian.y, by_z),
                                             v3_dot(jacobian.z, by_z) + rigid.inverse_mass));
  AT(row).tangent_inverse_mass =
      v3_add(AT(row).tangent_inverse_mass,
             v3(v3_dot(jacobian.x, by_x) + rigid.inverse_mass,
                v3_dot(jacobian.y, by_y) + rigid.inverse_mass, v3_dot(jacobian.x, by_y)));
}

SHARED ContactRow contact_row(Contact contact, RigidBody a, RigidBody b, Softness soft,
                              float seconds) {
  Vec3 normal = contact.normal;
  Vec3 u = v3_unit(v3_cross(normal, fabsf(normal.y) < 0.7f ? v3(0, 1, 0) : v3(1, 0, 0)));
  Axes frame = {u, v3_cross(normal, u), normal};
  ContactArms arms = contact_arms(contact, a, b);
  ContactRow row = {arms,
                    frame,
                    v3_all(0.0f),
                    v3_all(0.0f),
                    0.0f,
                    max_float(soft.bias_rate * arms.separation, -CONTACT_PUSH_SPEED),
                    soft,
                    contact.friction,
                    v3(v3_dot(frame.x, contact.friction_impulse),
                       v3_dot(frame.y, contact.friction_impulse), contact.normal_impulse)};
  if (arms.separation > 0.0f) {
    row.bias = arms.separation / seconds;
    row.soft = softness_rigid();
  }
  row_add_inverse_mass(REF(row), a, arms.a);
  row_add_inverse_mass(REF(row), b, arms.b);
  Vec3 k = row.tangent_inverse_mass;
  row.max_tangent_inverse_mass =
      0.5f * (k.x + k.y) + sqrtf(0.25f * (k.x - k.y) * (k.x - k.y) + k.z * k.z);
  return row;
}

// Returns the new total impulse, with the friction that stops the slip if the cone allows it.
// Otherwise friction takes a step straight against the slip, clamped to the cone, which converges
// to an impulse opposite the slip whichever way the bodies lie.
SHARED Vec3 row_solve_friction(ContactRow row, Vec3 slip, float normal_impulse) {
  Vec3 k = row.tangent_inverse_mass;
  Vec3 last = v3(row.impulse.x, row.impulse.y, 0.0f);
  Vec3 correction = v3(k.y * slip.x - k.z * slip.y, k.x * slip.y - k.z * slip.x, 0.0f);
  Vec3 tangent_impulse = v3_add_scaled(last, correction, -1.0f / (k.x * k.y - k.z * k.z));
  float max_friction = row.friction * normal_impulse;
  if (!(v3_dot(tangent_impulse, tangent_impulse) <= max_friction * max_friction)) {
    tangent_impulse = v3_clamp_length(
        v3_add_scaled(last, v3(slip.x, slip.y, 0.0f), -1.0f / row.max_tangent_inverse_mass),
        max_friction);
  }
  return v3(tangent_impulse.x, tangent_impulse.y, normal_impulse);
}

// Solves the row for the velocity of a's point relative to b's. Returns the change of the row's
// impulse, in the row's frame.
SHARED Vec3 row_update_impulse(INOUT(ContactRow) state, Vec3 world_velocity) {
  ContactRow row = AT(state);
  Vec3 velocity = axes_to_local(row.frame, world_velocity);
  float normal_change =
      max_float(-row.soft.mass_scale * (velocity.z + row.bias) / row.normal_inverse_mass.z -
                    row.soft.impulse_scale * row.impulse.z,
                -row.impulse.z);
  AT(state).impulse =
      row_solve_friction(row, v3_add_scaled(velocity, row.normal_inverse_mass, normal_change),
                         row.impulse.z + normal_change);
  return v3_sub(AT(state).impulse, row.impulse);
}

// A bound on how much a change of impulse changes the point's velocity, in m/s.
SHARED float row_velocity_change(ContactRow row, Vec3 change) {
  return fabsf(change.z) * row.normal_inverse_mass.z +
         v3_length(v3(change.x, change.y, 0.0f)) * row.max_tangent_inverse_mass;
}

// Solves the row and applies the impulse to both bodies. Returns row_velocity_change.
SHARED float row_solve(INOUT(ContactRow) row, INOUT(RigidBody) a, INOUT(RigidBody) b) {
  Vec3 change = row_update_impulse(row, pair_relative_velocity(AT(a), AT(b), AT(row).arms));
  pair_apply_impulse(a, b, AT(row).arms, axes_to_world(AT(row).frame, change));
  return row_velocity_change(AT(row), change);
}

// One sweep of one contact. Returns a bound on the change of the point's velocity, in m/s.
SHARED float contact_solve(INOUT(Contact) contact, INOUT(RigidBody) a, INOUT(RigidBody) b,
                           Softness soft, float seconds) {
  ContactRow row = contact_row(AT(contact), AT(a), AT(b), soft, seconds);
  float change = row_solve(REF(row), a, b);
  AT(contact).normal_impulse = row.impulse.z;
  AT(contact).friction_impulse = axes_to_world(row.frame, v3(row.impulse.x, row.impulse.y, 0.0f));
  AT(contact).pressed = AT(contact).pressed || row.impulse.z > 0.0f;
  return change;
}

// Solves a contact with no friction, so that its bodies part at `speed` or faster. Returns the
// change of the point's velocity, in m/s.
SHARED float contact_solve_normal(INOUT(Contact) contact, INOUT(RigidBody) a, INOUT(RigidBody) b,
                                  ContactArms arms, float speed) {
  Vec3 normal = AT(contact).normal;
  float inverse_effective_mass = pair_inverse_effective_mass(AT(a), AT(b), arms, normal);
  float speed_error = speed - v3_dot(normal, pair_relative_velocity(AT(a), AT(b), arms));
  float change = max_float(speed_error / inverse_effective_mass, -AT(contact).normal_impulse);
  AT(contact).normal_impulse += change;
  pair_apply_impulse(a, b, arms, v3_scale(normal, change));
  return fabsf(change) * inverse_effective_mass;
}

// Brings a contact that stopped an impact to its rebound speed. Its `normal_impulse` must start at
// zero, since a bounce does not warm start the next tick. Returns the change, in m/s.
// restitution_limit_energy in restitution.h must follow, or this can add energy.
SHARED float contact_apply_restitution(INOUT(Contact) state, INOUT(RigidBody) a, INOUT(RigidBody) b,
                                       float restitution) {
  Contact contact = AT(state);
  if (!contact.pressed || contact.approach_speed < RESTITUTION_SPEED) {
    return 0.0f;
  }
  return contact_solve_normal(state, a, b, contact_arms(contact, AT(a), AT(b)),
                              restitution * contact.approach_speed);
}

#endif
