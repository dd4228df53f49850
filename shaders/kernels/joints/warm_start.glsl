// What follows each step of a joint. It needs joint.glsl.

// A body between two joints that pull on it is like a piece of a taut string: turning it makes a
// torque that turns it back. No row stands for that geometric stiffness, so the step is explicit in
// it, and unstable if it is too great. This raises the body's measure of it, which is the stiffness
// times the square of a substep, over the mass or the inertia.
void raise_geometric_stiffness(uint slot, uint kind, JointBody body, float impulse, float span) {
  if (kind == JOINT_FIXED || !slot_has_flag(slot, TICK_LINKS_JOINTS)) {
    return;
  }
  vec3 arm = axes_to_local(body.rigid.axes, body.arm);
  vec3 inverse_inertia = 1 / body_properties[slot].inertia;
  // The line of a distance joint turns too, and pulls its anchor back sideways.
  float per_metre = kind == JOINT_DISTANCE ? 2 / max(span, 1e-3) : 0;
  vec3 levers = sqrt(max(dot(arm, arm) - arm * arm, 0));
  float turning = v3_max_component(levers * (1 + levers * per_metre) * inverse_inertia);
  if (kind == JOINT_HINGE) {
    vec3 axis = axes_to_local(body.rigid.axes, quat_axes(body.frame).z);
    turning = length(cross(arm, axis)) * dot(axis * axis, inverse_inertia);
  }
  float sliding = per_metre / body_properties[slot].mass;
  vec2 stiffness = vec2(sliding, turning) * impulse * substep_seconds();
  if (is_finite(stiffness.x + stiffness.y)) {
    atomicMax(solver_bodies_cold[slot].joint_stiffness[0], floatBitsToUint(stiffness.x));
    atomicMax(solver_bodies_cold[slot].joint_stiffness[1], floatBitsToUint(stiffness.y));
  }
}

// Adds the joint's impulses to its bodies' accumulators, for the next step to start from.
void joint_warm_start(uint joint_index, JointBody a, JointBody b) {
  JointSettings settings = joints[joint_index].settings;
  vec3 separation = joint_separation(a, b);
  // The line between the anchors of a distance joint has turned since its impulse was found.
  mat3 directions = joint_directions(settings.kind, separation);
  vec3 impulse = directions * (joints[joint_index].impulse * directions);
  a.rigid.velocity = a.rigid.angular_velocity = b.rigid.velocity = b.rigid.angular_velocity =
      vec3(0);
  joint_apply_impulse(a, b, impulse, quat_rotate(b.frame, joints[joint_index].angular_impulse));
  KEEP_LOOP for (uint side = 0; side < 2; side++) {
    uint slot = joints[joint_index].settings.slots[side];
    if (joints[joint_index].ends[side].is_dynamic != 0) {
      ACCUMULATOR_ADD(solver_bodies_cold[slot].contact_accumulator, a.rigid.velocity,
                      a.rigid.angular_velocity)
      raise_geometric_stiffness(slot, settings.kind, a, length(impulse), length(separation));
    }
    a = b;
  }
}

// Breaks a joint that the step has overloaded, or warm starts the next step.
void joint_break_or_warm_start(uint joint_index) {
  JointBody a = joint_body_load(joint_index, 0);
  JointSettings settings = joints[joint_index].settings;
  if (joints[joint_index].is_overloaded != 0) {
    joints[joint_index].activity = JOINT_IS_IDLE;
    Report report = report_make(settings.slots[0], REPORT_BROKEN, settings.id);
    report.point = position_move(bodies[settings.slots[0]].position, a.rigid.center + a.arm);
    report_send(report);
  } else if (step_stage != STAGE_LAST_RELAX) {
    joint_warm_start(joint_index, a, joint_body_load(joint_index, 1));
  }
}

void joint_end_step(uint joint_index) {
  if (joints[joint_index].activity == OWN_ACTIVITY) {
    joint_break_or_warm_start(joint_index);
  }
}
