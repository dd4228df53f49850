// The two integrations of a step, for any solver body but a terrain vehicle. It needs
// solver_body.glsl.

// Keeps the links of a heavily loaded chain stable, where their island has too few microsteps. This
// is the adaptive damping of Andrews, Teichmann and Kry (2017): as much of the geometric stiffness
// is added to the mass as makes the step stable, and usually that is none.
void damp_geometric_stiffness(uint slot, inout RigidBody rigid, RigidBody before) {
  vec2 measured = uintBitsToFloat(uvec2(solver_bodies_cold[slot].joint_stiffness[0],
                                        solver_bodies_cold[slot].joint_stiffness[1]));
  vec2 last = vec2(solver_bodies_cold[slot].last_joint_stiffness[0],
                   solver_bodies_cold[slot].last_joint_stiffness[1]);
  // A peak of one step cannot build up a vibration, unless it is as great as in the crack of a
  // whip.
  vec2 peak = max(measured, last);
  vec2 stiffness = mix(min(measured, last), peak,
                       greaterThan(peak * step_share * step_share, vec2(JOINT_SUDDEN_STIFFNESS)));
  vec2 old_scales = vec2(solver_bodies_cold[slot].inverse_mass_scales[0],
                         solver_bodies_cold[slot].inverse_mass_scales[1]);
  vec2 scales =
      JOINT_DAMPED_STIFFNESS / max(stiffness * step_share * step_share, JOINT_DAMPED_STIFFNESS);
  solver_bodies_cold[slot].joint_stiffness = uint[](0, 0);
  solver_bodies_cold[slot].last_joint_stiffness = float[](measured.x, measured.y);
  body_loads[slot].joint =
      max(body_loads[slot].joint, floatBitsToUint(max(stiffness.x, stiffness.y)));
  if (min(scales.x, scales.y) < 1 || min(old_scales.x, old_scales.y) < 1) {
    // The warm start was worked out with the old masses.
    vec3 fallen = before.velocity + worlds[solver_bodies[slot].world].gravity * step_seconds();
    rigid.velocity = (fallen + (rigid.velocity - fallen) / old_scales.x) * scales.x;
    rigid.angular_velocity = (before.angular_velocity +
                              (rigid.angular_velocity - before.angular_velocity) / old_scales.y) *
                             scales.y;
    solver_bodies[slot].inverse_mass = scales.x / body_properties[slot].mass;
    solver_bodies[slot].inverse_inertia = scales.y / body_properties[slot].inertia;
    solver_bodies_cold[slot].inverse_mass_scales = float[](scales.x, scales.y);
  }
}

// Applies forces, the warm start and the wheels' impulses.
void integrate_velocity(uint slot) {
  RigidBody before = solver_body_load(slot);
  RigidBody rigid = solver_body_integrate_velocity(slot, true);
  bool has_wheel_impulses = solver_body_has_flag(slot, SOLVER_BODY_ACCUMULATES_WHEELS);
  vec3 impulse = vec3(0);
  vec3 angular_impulse = vec3(0);
  if (has_wheel_impulses) {
    ImpulseAccumulator accumulator = solver_bodies_cold[slot].wheel_accumulator;
    impulse = accumulator_read(accumulator, 0) / rigid.inverse_mass;
    angular_impulse = accumulator_read(accumulator, 3) / rigid.inverse_mass;
    rigid_apply_impulse(rigid, impulse * step_share, angular_impulse * step_share);
  }
  if (has_wheel_impulses && step_ends_substep) {
    solver_bodies_cold[slot].wheel_accumulator = ACCUMULATOR_ZERO;
  }
  if (has_wheel_impulses || step_elapsed == 0) {
    solver_body_store_wheel_load(slot, WheelLoad(impulse, angular_impulse));
  }
  if (solver_body_has_flag(slot, SOLVER_BODY_JOINTED)) {
    damp_geometric_stiffness(slot, rigid, before);
  }
  solver_body_begin_substep(slot, rigid);
}

void integrate_position(uint slot) {
  RigidBody rigid = solver_body_drain_accumulator(slot);
  vec3 inertia = 1 / rigid.inverse_inertia;
  if (solver_body_has_flag(slot, SOLVER_BODY_LOCKED)) {
    inertia = locked_inertia(rigid, body_properties[slot].flags);
  }
  rigid_integrate_position(rigid, inertia, step_seconds());
  if (solver_body_has_flag(slot, SOLVER_BODY_JOINTED)) {
    solver_bodies[slot].warm_start_angular_velocity = vec3(0); // it was the settled spin
  }
  solver_bodies[slot].center = rigid.center;
  solver_bodies[slot].orientation = rigid.orientation;
  // Unchanged, but writing it makes the store a whole 16 bytes.
  solver_bodies[slot].inverse_mass = rigid.inverse_mass;
  solver_body_store_velocity(slot, rigid);
}
