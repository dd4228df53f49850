// Loads and stores solver bodies, and integrates their velocities. solve/contacts.comp lists the
// steps of a substep.
//
// A constraint leaves its warm start with its bodies. A coloured pair has them to itself, and adds
// to their `warm_start_velocity` in floats. Every other constraint adds to an ImpulseAccumulator.
#include "shaders/contact.h"
#include "shaders/driver.h"
#include "shaders/list.glsl"
#include "shaders/solve/owed.glsl"

Rigid mover_load(uint slot) {
  Quat orientation = movers[slot].orientation;
  return Rigid(movers[slot].center, orientation, quat_axes(orientation), movers[slot].velocity,
               movers[slot].angular_velocity, movers[slot].inverse_mass,
               movers[slot].inverse_inertia);
}

void mover_store_velocity(uint slot, Rigid rigid) {
  movers[slot].velocity = rigid.velocity;
  movers[slot].angular_velocity = rigid.angular_velocity;
}

// A static or kinematic body, at the solver's current time in the tick.
Rigid fixture_load(uint slot) {
  Body body = bodies[slot];
  Quat orientation = quat_turn(quat_multiply(body.orientation, solids[slot].principal),
                               body.angular_velocity * parameters.elapsed);
  return Rigid(body.velocity * parameters.elapsed, orientation, quat_axes(orientation),
               body.velocity, body.angular_velocity, 0, vec3(0));
}

// Several constraints that push one body at once each see a part of its mass (Tonge, Benevolenski
// and Voroshilov's mass splitting).
void rigid_split(inout Rigid rigid, float splits) {
  rigid.inverse_mass *= splits;
  rigid.inverse_inertia *= splits;
}

bool mover_is(uint slot, uint flag) { return (movers[slot].traits & flag) != 0; }

void add_owed_by_contacts(uint slot, inout Rigid rigid) {
  Owed accumulator = dealings[slot].by_contacts;
  rigid.velocity += owed_part(accumulator, 0);
  rigid.angular_velocity += owed_part(accumulator, 3);
}

// Loads the body with the changes that its overflow pairs accumulated in the last stage, and clears
// the accumulator.
Rigid mover_collect(uint slot) {
  Rigid rigid = mover_load(slot);
  if (movers[slot].crowd > 0) {
    add_owed_by_contacts(slot, rigid);
    dealings[slot].by_contacts = NOTHING_OWED;
  }
  return rigid;
}

void apply_force(uint slot, inout Rigid rigid, float seconds) {
  Force force = extras[slot].force;
  Quat orientation = quat_multiply(rigid.orientation, quat_inverse(solids[slot].principal));
  if ((force.flags & FORCE_IS_LOCAL) != 0) {
    force.linear = quat_rotate(orientation, force.linear);
    force.angular = quat_rotate(orientation, force.angular);
  }
  if ((force.flags & FORCE_HAS_POINT) != 0) {
    force.angular +=
        cross(quat_rotate(orientation, force.point + solids[slot].origin), force.linear);
  }
  rigid_kick(rigid, force.linear * seconds, force.angular * seconds);
}

// Other bodies use the accumulator only in the first substep, for which all pairs add their warm
// start to it.
bool is_owed_again(uint slot) { return mover_is(slot, MOVER_IS_OWED) || movers[slot].crowd > 0; }

// Returns the body after this substep's forces and warm start, without the wheels' impulses. Writes
// nothing.
Rigid mover_forecast(uint slot, bool may_be_forced) {
  Mover solver_body = movers[slot];
  Rigid rigid = mover_load(slot);
  float seconds = substep_seconds();
  bool wheeled = (solver_body.traits & MOVER_IS_WHEELED) != 0;
  float drag = 0;
  float thrust = 0;
  vec3 righting_axis = vec3(0);
  if (wheeled) {
    drag = models[solver_body.model].drag;
    thrust = dealings[slot].intent.thrust;
    righting_axis = dealings[slot].intent.righting_axis;
  }
  rigid.velocity /= 1 + seconds * solver_body.linear_damping;
  rigid.angular_velocity /= 1 + seconds * solver_body.angular_damping;
  chassis_accelerate(rigid, drag, thrust, worlds[solver_body.world].gravity, seconds);
  if (may_be_forced && (solver_body.traits & MOVER_IS_FORCED) != 0) {
    apply_force(slot, rigid, seconds);
  }
  rigid.velocity += solver_body.carried_velocity;
  rigid.angular_velocity += solver_body.carried_spin;
  if (parameters.elapsed == 0 || is_owed_again(slot)) {
    add_owed_by_contacts(slot, rigid);
  }
  if (wheeled) {
    righting_turn(rigid, solver_body.model, righting_axis, seconds);
  }
  return rigid;
}

// Stores the result of solver_body_integrate_velocity, once the wheels' impulses have been added to
// it, and clears the warm start that it used.
void mover_push(uint slot, Rigid rigid) {
  if (is_owed_again(slot)) {
    dealings[slot].by_contacts = NOTHING_OWED;
  }
  mover_store_velocity(slot, rigid);
  movers[slot].carried_velocity = movers[slot].carried_spin = vec3(0);
}

// A body that does not move is placed at a's centre, so that a far-off centre of its own costs no
// precision.
Rigid partner_load(Pair pair) {
  Rigid rigid = rigid_static();
  if (pair_is(pair, PAIR_B_MOVES)) {
    rigid = mover_load(pair.b);
    rigid.center += pair.b_center;
  } else if (pair_is(pair, PAIR_B_DRIFTS)) {
    rigid = fixture_load(pair.b);
    rigid.center += pair.b_center;
  } else if (pair.b == SLOT_FIELDS) {
    rigid.velocity = pair.b_center;
    rigid.center = pair.b_center * parameters.elapsed;
  }
  return rigid;
}

// From a's centre of mass to a manifold point on a's surface, in world axes.
vec3 spot_arm(Pair pair, Spot point, Rigid a) {
  return axes_to_world(a.axes, point.anchor_a) - point.normal * pair.a_radius;
}

float pair_restitution(Pair pair) {
  return max(solids[pair.a].restitution,
             solids[pair.b < SLOT_FIELDS ? pair.b : pair.a].restitution);
}

void owe_velocities(Pair pair, Rigid a, Rigid b) {
  OWED_ADD(dealings[pair.a].by_contacts, a.velocity, a.angular_velocity)
  if (pair_is(pair, PAIR_B_MOVES)) {
    OWED_ADD(dealings[pair.b].by_contacts, b.velocity, b.angular_velocity)
  }
}
