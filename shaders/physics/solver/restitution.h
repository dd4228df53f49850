// Bounces, which follow the last substep of a tick.
//
// Newton's law gives each point that stopped an impact a rebound speed. That alone can add energy:
// the points strike at different times, and the bodies turn between the impact and the bounce. So
// the solver sums the work that the contacts do, and a bounce is scaled down until it returns at
// most restitution squared of what they absorbed. That is W. J. Stronge's energetic restitution.
#ifndef JOUNCE_SHADERS_PHYSICS_SOLVER_RESTITUTION_H
#define JOUNCE_SHADERS_PHYSICS_SOLVER_RESTITUTION_H

#include "shaders/physics/solver/contact.h"

// The impulse that took a dynamic body from one state to the other.
SHARED Vec3 impulse_between(RigidBody before, RigidBody after) {
  return v3_scale(v3_sub(after.velocity, before.velocity), 1.0f / after.inverse_mass);
}

// The angular impulse about the centre of mass that took a dynamic body from one state to the
// other.
SHARED Vec3 moment_between(RigidBody before, RigidBody after) {
  Vec3 inverse = after.inverse_inertia;
  return axes_apply(after.axes, v3(1.0f / inverse.x, 1.0f / inverse.y, 1.0f / inverse.z),
                    v3_sub(after.angular_velocity, before.angular_velocity));
}

// The work, in J, of impulses between a dynamic body and a partner, from their states before and
// after. It is measured relative to the partner's motion, so it is the same in any frame. The
// impulses are derived from the first body, which for precision should be the lighter.
SHARED float contact_work(RigidBody before, RigidBody after, RigidBody partner_before,
                          RigidBody partner_after) {
  Vec3 arm = v3_sub(after.center, partner_after.center);
  Vec3 velocities = v3_add(v3_sub(before.velocity, rigid_velocity_at(partner_before, arm)),
                           v3_sub(after.velocity, rigid_velocity_at(partner_after, arm)));
  Vec3 spins = v3_add(v3_sub(before.angular_velocity, partner_before.angular_velocity),
                      v3_sub(after.angular_velocity, partner_after.angular_velocity));
  return 0.5f * (v3_dot(impulse_between(before, after), velocities) +
                 v3_dot(moment_between(before, after), spins));
}

// As contact_work, for two bodies in either order.
SHARED float pair_work(RigidBody a_before, RigidBody a, RigidBody b_before, RigidBody b) {
  return a.inverse_mass >= b.inverse_mass ? contact_work(a_before, a, b_before, b)
                                          : contact_work(b_before, b, a_before, a);
}

// The kinetic energy that a body would have with only the change in its velocities.
SHARED float energy_of_change(RigidBody before, RigidBody after) {
  if (after.inverse_mass == 0.0f) {
    return 0.0f;
  }
  return 0.5f * (v3_dot(impulse_between(before, after), v3_sub(after.velocity, before.velocity)) +
                 v3_dot(moment_between(before, after),
                        v3_sub(after.angular_velocity, before.angular_velocity)));
}

SHARED void rigid_scale_change(RigidBody before, INOUT(RigidBody) after, float fraction) {
  AT(after).velocity = v3_mix(before.velocity, AT(after).velocity, fraction);
  AT(after).angular_velocity =
      v3_mix(before.angular_velocity, AT(after).angular_velocity, fraction);
}

// Scales down what contact_apply_restitution has done to two bodies. `bounce_work` is the work of
// that bounce, and `impact_work` the work of their contacts in the substeps, which is negative.
// Returns the fraction of the bounce's impulses that is kept.
SHARED float restitution_limit_energy(RigidBody a_before, INOUT(RigidBody) a, RigidBody b_before,
                                      INOUT(RigidBody) b, float bounce_work, float impact_work,
                                      float restitution) {
  // A fraction s of the bounce does the work scale * ((s - minimum_at)^2 - minimum_at^2). If
  // `minimum_at` is positive the bodies were still closing a gap, and that much of the bounce only
  // ends the impact.
  float scale = energy_of_change(a_before, AT(a)) + energy_of_change(b_before, AT(b));
  if (!(scale > 0.0f)) {
    return 1.0f;
  }
  float minimum_at = 0.5f * (1.0f - bounce_work / scale);
  float closing = max_float(minimum_at, 0.0f);
  float parting = min_float(minimum_at, 0.0f);
  float absorbed = max_float(closing * closing - impact_work / scale, 0.0f);
  float fraction = clamp_float(
      minimum_at + sqrtf(restitution * restitution * absorbed + parting * parting), 0.0f, 1.0f);
  rigid_scale_change(a_before, a, fraction);
  rigid_scale_change(b_before, b, fraction);
  return fraction;
}

#endif
