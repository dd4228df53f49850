// The solver with two dynamic bodies, in the C build.
#include <criterion/criterion.h>

#include "shaders/physics/solver/restitution.h"
#include "tests/support/random.h"

static const float substep = 1.0f / 240;

static Vec3 inertia_of(RigidBody rigid) {
  return v3(1 / rigid.inverse_inertia.x, 1 / rigid.inverse_inertia.y, 1 / rigid.inverse_inertia.z);
}

static Vec3 momentum_of(RigidBody rigid) {
  return v3_scale(rigid.velocity, 1 / rigid.inverse_mass);
}

static Vec3 spin_of(RigidBody rigid) {
  return axes_apply(rigid.axes, inertia_of(rigid), rigid.angular_velocity);
}

static Vec3 angular_momentum_of(RigidBody rigid) {
  return v3_add(spin_of(rigid), v3_cross(rigid.center, momentum_of(rigid)));
}

static float energy_of(RigidBody rigid) {
  return (v3_dot(momentum_of(rigid), rigid.velocity) +
          v3_dot(spin_of(rigid), rigid.angular_velocity)) /
         2;
}

static RigidBody random_rigid(Random *random) {
  float mass = random_between(random, 1, 10);
  Vec3 inertia = v3_scale(v3_add(v3_all(0.6f), random_vector(random, 0.2f)), mass);
  RigidBody rigid = rigid_dynamic(mass, inertia, random_rotation(random));
  rigid.center = random_vector(random, 1);
  rigid.velocity = random_vector(random, 5);
  rigid.angular_velocity = random_vector(random, 3);
  return rigid;
}

static Contact random_contact(Random *random, RigidBody a, RigidBody b) {
  Vec3 normal = v3_unit(random_vector(random, 1));
  return contact_make(a, b, random_vector(random, 1), normal, 0, 0.4f, v3_all(0));
}

static void converge(Contact *contact, RigidBody *a, RigidBody *b) {
  for (int sweep = 0; sweep < 100; sweep++) {
    contact_solve(contact, a, b, softness_rigid(), substep);
  }
}

Test(contact, an_impact_keeps_both_momenta_adds_no_energy_and_obeys_the_friction_cone) {
  Random random = random_seeded(4);
  int impacts = 0;
  for (int i = 0; i < 500; i++) {
    RigidBody a = random_rigid(&random);
    RigidBody b = random_rigid(&random);
    Contact contact = random_contact(&random, a, b);
    Vec3 momentum = v3_add(momentum_of(a), momentum_of(b));
    Vec3 angular = v3_add(angular_momentum_of(a), angular_momentum_of(b));
    float energy = energy_of(a) + energy_of(b);
    converge(&contact, &a, &b);
    cr_assert_lt(v3_length(v3_sub(v3_add(momentum_of(a), momentum_of(b)), momentum)), 1e-3);
    cr_assert_lt(v3_length(v3_sub(v3_add(angular_momentum_of(a), angular_momentum_of(b)), angular)),
                 1e-3);
    cr_assert_leq(energy_of(a) + energy_of(b), energy + 1e-3f);

    Vec3 velocity = pair_relative_velocity(a, b, contact_arms(contact, a, b));
    cr_assert_gt(v3_dot(velocity, contact.normal), -1e-3);
    cr_assert_leq(v3_length(contact.friction_impulse), 0.4f * contact.normal_impulse + 1e-4f);
    Vec3 slip = v3_reject(velocity, contact.normal);
    if (contact.normal_impulse > 0 && v3_length(slip) > 0.01f) {
      cr_assert_lt(v3_dot(v3_unit(slip), v3_unit(contact.friction_impulse)), -0.999);
    }
    impacts += contact.pressed;
  }
  cr_assert_gt(impacts, 200);
}

static RigidBody cube(float mass, Vec3 center) {
  RigidBody rigid = rigid_dynamic(mass, v3_all(mass / 6), quat_of(v3_all(0), 1));
  rigid.center = center;
  return rigid;
}

Test(contact, unequal_bodies_rebound_by_newtons_law) {
  RigidBody a = cube(1, v3(0, 1, 0));
  RigidBody b = cube(3, v3_all(0));
  a.velocity.y = -8;
  Contact contact = contact_make(a, b, v3(0, 0.5f, 0), v3(0, 1, 0), 0, 0, v3_all(0));
  contact_solve(&contact, &a, &b, softness_rigid(), substep);
  contact.normal_impulse = 0;
  contact_apply_restitution(&contact, &a, &b, 0.5f);
  cr_assert_float_eq(a.velocity.y, -8 * (1 - 0.5 * 3) / 4, 1e-5);
  cr_assert_float_eq(b.velocity.y, -8 * (1 + 0.5) / 4, 1e-5);
}

Test(contact, a_bounce_returns_at_most_restitution_squared_of_what_the_impact_absorbed) {
  Random random = random_seeded(5);
  int limited = 0;
  for (int i = 0; i < 500; i++) {
    RigidBody a_start = random_rigid(&random);
    RigidBody b_start = random_rigid(&random);
    RigidBody a = a_start;
    RigidBody b = b_start;
    Contact contact = random_contact(&random, a, b);
    converge(&contact, &a, &b);
    float stopped = energy_of(a) + energy_of(b);
    float absorbed = energy_of(a_start) + energy_of(b_start) - stopped;
    float impact_work = pair_work(a_start, a, b_start, b);
    cr_assert_float_eq(impact_work, -absorbed, 2e-3);

    // As if the point had been faster when the tick began.
    contact.approach_speed *= random_between(&random, 1, 2);
    contact.normal_impulse = 0;
    float restitution = random_between(&random, 0.2f, 1);
    RigidBody a_stopped = a;
    RigidBody b_stopped = b;
    contact_apply_restitution(&contact, &a, &b, restitution);
    float share =
        restitution_limit_energy(a_stopped, &a, b_stopped, &b,
                                 pair_work(a_stopped, a, b_stopped, b), impact_work, restitution);
    float excess = energy_of(a) + energy_of(b) - stopped - restitution * restitution * absorbed;
    cr_assert_lt(share < 1 ? fabsf(excess) : excess, 5e-3);
    limited += share < 1;
  }
  cr_assert_gt(limited, 100);
}

Test(contact, a_gap_is_closed_and_not_crossed) {
  RigidBody a = cube(2, v3(0, 1.25f, 0));
  RigidBody b = cube(2, v3_all(0));
  a.velocity.y = -150;
  b.velocity.y = 150;
  Contact contact = contact_make(a, b, v3(0, 0.75f, 0), v3(0, 1, 0), 0.25f, 0, v3_all(0));
  contact_solve(&contact, &a, &b, softness_make(CONTACT_HERTZ, CONTACT_DAMPING_RATIO, substep),
                substep);
  rigid_integrate_position(&a, inertia_of(a), substep);
  rigid_integrate_position(&b, inertia_of(b), substep);
  cr_assert_float_eq(a.center.y - b.center.y, 1, 1e-5);
}

Test(contact, a_stack_rests_where_its_contact_springs_carry_it) {
  enum { COUNT = 3 };
  RigidBody bodies[COUNT + 1] = {rigid_static()};
  Contact contacts[COUNT + 1];
  for (int i = 1; i <= COUNT; i++) {
    bodies[i] = cube(1, v3(0, (float)i - 0.5f, 0));
    contacts[i] = contact_make(bodies[i], bodies[i - 1], v3(0, (float)i - 1, 0), v3(0, 1, 0), 0,
                               0.5f, v3_all(0));
  }
  for (int step = 0; step < 720; step++) {
    for (int i = 1; i <= COUNT; i++) {
      bodies[i].velocity.y -= 9.81f * substep;
      contact_warm_start(contacts[i], &bodies[i], &bodies[i - 1]);
    }
    for (int i = 1; i <= COUNT; i++) {
      contact_solve(&contacts[i], &bodies[i], &bodies[i - 1],
                    softness_make(CONTACT_HERTZ, CONTACT_DAMPING_RATIO, substep), substep);
    }
    for (int i = 1; i <= COUNT; i++) {
      rigid_integrate_position(&bodies[i], inertia_of(bodies[i]), substep);
    }
    for (int i = 1; i <= COUNT; i++) {
      contact_solve(&contacts[i], &bodies[i], &bodies[i - 1], softness_rigid(), substep);
    }
  }
  // Each spring sinks by its load over (reduced mass * omega^2): loads 3, 2, 1 on masses 1, 1/2,
  // 1/2.
  double omega = 2 * M_PI * 30;
  double sag = 9.81 * (3 + 2 * 2 + 1 * 2) / (omega * omega);
  cr_assert_float_eq(COUNT - 0.5 - bodies[COUNT].center.y, sag, 0.02 * sag);
  cr_assert_float_eq(contacts[1].normal_impulse / substep, 3 * 9.81, 0.01);
}
