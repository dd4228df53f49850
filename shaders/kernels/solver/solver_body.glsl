// Loads and stores solver bodies, and integrates their velocities. solve_pair.glsl lists the
// steps of a substep.
//
// A constraint leaves its warm start with its bodies. A coloured pair has them to itself, and adds
// to their `warm_start_velocity` in floats. Every other constraint adds to an ImpulseAccumulator.
#include "shaders/physics/solver/contact.h"
#include "shaders/physics/controllers/actuation.h"
#include "shaders/physics/joints/axis_locks.h"
#include "shaders/kernels/common/list.glsl"
#include "shaders/kernels/solver/impulse_accumulator.glsl"
#include "shaders/kernels/solver/materials.glsl"
#include "shaders/kernels/solver/step.glsl"

RigidBody solver_body_load(uint slot) {
  Quat orientation = solver_bodies[slot].orientation;
  return RigidBody(solver_bodies[slot].center, orientation, quat_axes(orientation),
                   solver_bodies[slot].velocity, solver_bodies[slot].angular_velocity,
                   solver_bodies[slot].inverse_mass, solver_bodies[slot].inverse_inertia);
}

void solver_body_store_velocity(uint slot, RigidBody rigid) {
  solver_bodies[slot].velocity = rigid.velocity;
  solver_bodies[slot].angular_velocity = rigid.angular_velocity;
}

// A static or kinematic body, at the solver's current time in the tick.
RigidBody kinematic_body_load(uint slot) {
  BodyState body = bodies[slot];
  Quat orientation = quat_turn(quat_multiply(body.orientation, body_properties[slot].principal),
                               body.angular_velocity * step_elapsed);
  return RigidBody(body.velocity * step_elapsed, orientation, quat_axes(orientation), body.velocity,
                   body.angular_velocity, 0, vec3(0));
}

// Several constraints that push one body at once each see a part of its mass (Tonge, Benevolenski
// and Voroshilov's mass splitting).
void rigid_split_mass(inout RigidBody rigid, float splits) {
  rigid.inverse_mass *= splits;
  rigid.inverse_inertia *= splits;
}

bool solver_body_has_flag(uint slot, uint flag) { return (solver_bodies[slot].flags & flag) != 0; }

float solver_body_microsteps(uint slot) {
  return float(solver_bodies[slot].flags >> SOLVER_BODY_MICROSTEPS_SHIFT);
}

// A solver body as its constraints see it; see step.glsl.
RigidBody constrained_body_load(uint slot) {
  RigidBody rigid = solver_body_load(slot);
  rigid_split_mass(rigid, step_share);
  return rigid;
}

void add_contact_accumulator(uint slot, inout RigidBody rigid) {
  ImpulseAccumulator accumulator = solver_bodies_cold[slot].contact_accumulator;
  rigid.velocity += accumulator_read(accumulator, 0);
  rigid.angular_velocity += accumulator_read(accumulator, 3);
}

void solver_body_lock_velocities(uint slot, inout RigidBody rigid) {
  if (solver_body_has_flag(slot, SOLVER_BODY_LOCKED)) {
    rigid_lock_velocities(rigid, body_properties[slot].flags);
  }
}

// Loads the body with the changes that its overflow pairs accumulated in the last stage, and clears
// the accumulator.
RigidBody solver_body_drain_accumulator(uint slot) {
  RigidBody rigid = solver_body_load(slot);
  if (solver_bodies[slot].overflow_pairs > 0) {
    add_contact_accumulator(slot, rigid);
    solver_bodies_cold[slot].contact_accumulator = ACCUMULATOR_ZERO;
  }
  solver_body_lock_velocities(slot, rigid);
  return rigid;
}

// A vehicle's entry in its kind's pool.
uint solver_body_entry(uint slot) { return ref_entry(solver_bodies[slot].controller_ref, slot); }

WheelLoad solver_body_wheel_load(uint slot) {
  if (solver_body_has_flag(slot, SOLVER_BODY_WHEELED)) {
    uint entry = solver_body_entry(slot);
    return WheelLoad(wheeled_states[entry].wheel_impulse,
                     wheeled_states[entry].wheel_angular_impulse);
  }
  return wheel_loads[slot];
}

void solver_body_store_wheel_load(uint slot, WheelLoad load) {
  if (solver_body_has_flag(slot, SOLVER_BODY_WHEELED)) {
    uint entry = solver_body_entry(slot);
    wheeled_states[entry].wheel_impulse = load.impulse;
    wheeled_states[entry].wheel_angular_impulse = load.angular_impulse;
  } else {
    wheel_loads[slot] = load;
  }
}

void apply_force(uint slot, inout RigidBody rigid, float seconds) {
  Force force = extras[slot].force;
  Quat orientation =
      quat_multiply(rigid.orientation, quat_inverse(body_properties[slot].principal));
  if ((force.flags & FORCE_IS_LOCAL) != 0) {
    force.linear = quat_rotate(orientation, force.linear);
    force.angular = quat_rotate(orientation, force.angular);
  }
  if ((force.flags & FORCE_HAS_POINT) != 0) {
    force.angular +=
        cross(quat_rotate(orientation, force.point + body_properties[slot].origin), force.linear);
  }
  rigid_apply_impulse(rigid, force.linear * seconds, force.angular * seconds);
}

// Other bodies use the accumulator only in the first substep, for which all pairs add their warm
// start to it.
bool accumulates_every_substep(uint slot) {
  return solver_body_has_flag(slot, SOLVER_BODY_ACCUMULATES) ||
         solver_bodies[slot].overflow_pairs > 0;
}

// Returns the body after this step's forces and warm start, without the wheels' impulses. Writes
// nothing. Outside the kernel of refined islands it looks a whole substep ahead, whatever the body.
RigidBody solver_body_integrate_velocity(uint slot, bool may_be_forced) {
  SolverBody solver_body = solver_bodies[slot];
  RigidBody rigid = solver_body_load(slot);
  float seconds = step_seconds();
  bool wheeled = (solver_body.flags & SOLVER_BODY_WHEELED) != 0;
  float drag = 0;
  float thrust = 0;
  vec3 righting_axis = vec3(0);
  if (wheeled) {
    uint entry = ref_entry(solver_body.controller_ref, slot);
    drag = models[ref_model(solver_body.controller_ref)].drag;
    thrust = actuations[entry].thrust;
    righting_axis = actuations[entry].righting_axis;
  }
  rigid.velocity /= 1 + seconds * solver_body.linear_damping;
  rigid.angular_velocity /= 1 + seconds * solver_body.angular_damping;
  chassis_accelerate(rigid, drag, thrust, worlds[solver_body.world].gravity, seconds);
  if (may_be_forced && (solver_body.flags & SOLVER_BODY_FORCED) != 0) {
    apply_force(slot, rigid, seconds);
  }
  RigidBody warm_start = rigid;
  warm_start.velocity = solver_body.warm_start_velocity;
  warm_start.angular_velocity = solver_body.warm_start_angular_velocity;
  if (step_elapsed == 0 || accumulates_every_substep(slot)) {
    add_contact_accumulator(slot, warm_start);
  }
#ifdef REFINED
  float steps = 1;
#else
  float steps = solver_body_microsteps(slot);
#endif
  rigid.velocity += warm_start.velocity * steps;
  rigid.angular_velocity += warm_start.angular_velocity * steps;
  if (wheeled) {
    righting_apply_torque(rigid, ref_model(solver_body.controller_ref), righting_axis, seconds);
  }
  return rigid;
}

// Stores the result of solver_body_integrate_velocity, once the wheels' impulses have been added to
// it, and clears the warm start that it used.
void solver_body_begin_substep(uint slot, RigidBody rigid) {
  if (accumulates_every_substep(slot)) {
    solver_bodies_cold[slot].contact_accumulator = ACCUMULATOR_ZERO;
  }
  vec3 settled_spin = solver_bodies[slot].angular_velocity;
  bool is_jointed = solver_body_has_flag(slot, SOLVER_BODY_JOINTED);
  solver_body_lock_velocities(slot, rigid);
  solver_body_store_velocity(slot, rigid);
  solver_bodies[slot].warm_start_velocity = vec3(0);
  solver_bodies[slot].warm_start_angular_velocity = is_jointed ? settled_spin : vec3(0);
}

// The spin that a jointed body ended the last step with, during STAGE_SOLVE. Its present spin has
// had the warm start, which is far off after a jerk. No pair leaves a warm start in that stage, so
// this borrows their member, and integrate_position clears it.
vec3 solver_body_settled_spin(uint slot) { return solver_bodies[slot].warm_start_angular_velocity; }

// A body that does not move is placed at a's centre, so that a far-off centre of its own costs no
// precision.
RigidBody pair_load_body_b(ContactPair pair) {
  RigidBody rigid = rigid_static();
  if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
    rigid = constrained_body_load(pair.b);
    rigid.center += pair.b_center;
  } else if (pair_has_flag(pair, PAIR_B_KINEMATIC)) {
    rigid = kinematic_body_load(pair.b);
    rigid.center += pair.b_center;
  } else if (pair.b == SLOT_FIELDS) {
    rigid.velocity = pair.b_center;
    rigid.center = pair.b_center * step_elapsed;
  }
  return rigid;
}

// From a's centre of mass to a manifold point on a's surface, in world axes.
vec3 manifold_point_arm(ContactPair pair, ManifoldPoint point, RigidBody a) {
  return axes_to_world(a.axes, point.anchor_a) - point.normal * pair.a_radius;
}

// The acceleration of a relative to b, before they touch. A body that something holds up is taken
// not to fall.
vec3 pair_relative_gravity(ContactPair pair) {
  bool b_falls =
      pair_has_flag(pair, PAIR_B_DYNAMIC) && solver_body_has_flag(pair.b, SOLVER_BODY_FALLING);
  return worlds[solver_bodies[pair.a].world].gravity *
         (float(solver_body_has_flag(pair.a, SOLVER_BODY_FALLING)) - float(b_falls));
}

// A body's stored velocity is that of the step which led to its position, so a falling body is
// faster by this much when it gets there. A bounce that ignored it would lose height.
vec3 pair_half_step_fall(ContactPair pair) {
  return pair_relative_gravity(pair) * (0.5 * step_seconds());
}

void pair_accumulate_velocities(ContactPair pair, RigidBody a, RigidBody b) {
  ACCUMULATOR_ADD(solver_bodies_cold[pair.a].contact_accumulator, a.velocity, a.angular_velocity)
  if (pair_has_flag(pair, PAIR_B_DYNAMIC)) {
    ACCUMULATOR_ADD(solver_bodies_cold[pair.b].contact_accumulator, b.velocity, b.angular_velocity)
  }
}
