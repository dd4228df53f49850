// What follows each step of a joint. It needs joint_rows.glsl.

// A body between two joints that pull on it is like a piece of a taut string: turning it makes a
// torque that turns it back. No row stands for that geometric stiffness, so the step is explicit in
// it, and unstable if it is too great. This raises the body's measure of it, which is the stiffness
// times the square of a substep, over the mass or the inertia. `span` is the length of a rope or
// rod.
void raise_geometric_stiffness(uint slot, JointSettings settings, JointBody body, float impulse,
                               float span) {
  bool can_turn = (rows_set(settings.rows, ROWS_LOCKED) & ANGULAR_AXES) != ANGULAR_AXES;
  if (!can_turn || settings.kind == JOINT_GEAR || !slot_has_flag(slot, TICK_LINKS_JOINTS)) {
    return;
  }
  vec3 arm = axes_to_local(body.rigid.axes, body.arm);
  vec3 inverse_inertia = 1 / body_properties[slot].inertia;
  // The line of a length turns too, and pulls its anchor back sideways.
  float per_metre = joint_measures_length(settings.kind) ? 2 / max(span, 1e-3) : 0;
  vec3 levers = sqrt(max(dot(arm, arm) - arm * arm, 0));
  float turning = v3_max_component(levers * (1 + levers * per_metre) * inverse_inertia);
  if ((settings.rows & ROWS_HOLD_AXIS) != 0) {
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
void joint_warm_start(uint joint_index, JointSettings settings, JointBody a, JointBody b,
                      LinearAxes axes) {
  vec3 impulses = JOINT.impulse;
  a.rigid.velocity = a.rigid.angular_velocity = b.rigid.velocity = b.rigid.angular_velocity =
      vec3(0);
  joint_push(a, b, axes.rows, impulses, joint_torque(joint_index, settings, a, b));
  vec2 loads = vec2(length(axes.rows.force_a * impulses), length(axes.rows.force_b * impulses));
  vec2 spans = vec2(axes.values.x);
  if (settings.kind == JOINT_PULLEY) {
    spans.x = leg_from_wheel(a, JOINT.pulley_offset).metres;
    spans.y = (spans.y - spans.x) / JOINT.ratio;
  }
  KEEP_LOOP for (uint side = 0; side < 2; side++) {
    uint slot = JOINT.settings.slots[side];
    if (JOINT.ends[side].mobility != 0) {
      ACCUMULATOR_ADD(solver_bodies_cold[slot].contact_accumulator, a.rigid.velocity,
                      a.rigid.angular_velocity)
      raise_geometric_stiffness(slot, settings, a, loads.x, spans.x);
    }
    a = b;
    loads = loads.yx;
    spans = spans.yx;
  }
}

// A hinge or a gear counts its whole turns. Any other twist is taken near the middle of its limits.
void count_turns(uint joint_index, JointSettings settings, JointBody a, JointBody b) {
  bool is_gear = settings.kind == JOINT_GEAR;
  if (!is_gear && ((settings.rows & ROWS_HOLD_AXIS) == 0 || has_axis(settings.rows, AXIS_TWIST))) {
    return;
  }
  float twist = swing_twist(a.frame, b.frame).twist;
  vec4 angles = vec4(twist, 0, turns_towards(twist, JOINT.angle), 0);
  if (is_gear) {
    angles = gear_angles(joint_index, a, b);
  }
  if (is_finite(angles.x + angles.y)) {
    JOINT.phase = is_gear ? gear_phase(joint_index, angles) : 0;
    JOINT.angle = angles.x;
    JOINT.turns += uint(int(angles.z));
    JOINT.other_angle = angles.y;
  }
}

// Winds a winch, and has the limits that were not given follow it. So a rod or a rope keeps its
// length when its motor is taken away.
void follow_length(uint joint_index, JointSettings settings, float metres, float inverse_mass) {
  JointAxis axis = JOINT.axes[AXIS_X];
  bool high_follows = (settings.flags & JOINT_HIGH_FOLLOWS) != 0;
  float paid_out = metres;
  if (is_rope(settings, axis) && axis.motor_effort > 0) {
    float wound = min(wound_length(axis, JOINT.paid_out, inverse_mass),
                      high_follows ? JOINT_UNLIMITED : axis.high);
    paid_out = wound > metres + WINCH_SLOP ? wound : metres;
  } else if (is_rope(settings, axis) && high_follows && axis.stiffness + axis.damping == 0) {
    paid_out = axis.high;
  }
  JOINT.paid_out = paid_out;
  if (axis.motor_effort > 0) {
    axis.high = high_follows ? max(paid_out, length_axis(settings, axis).low) : axis.high;
    JOINT.axes[AXIS_X].high = axis.high;
    if ((settings.flags & JOINT_LOW_FOLLOWS) != 0) {
      JOINT.axes[AXIS_X].low = min(paid_out, axis.high);
    }
  }
}

// Breaks a joint that the step has overloaded, or notes where it is and warm starts the next step.
void joint_break_or_warm_start(uint joint_index) {
  JointBody a = joint_body_load(joint_index, 0);
  JointSettings settings = JOINT.settings;
  if (JOINT.is_overloaded != 0) {
    JOINT.activity = JOINT_IS_IDLE;
    Report report = report_make(settings.slots[0], REPORT_BROKEN, settings.id);
    report.point = position_move(bodies[settings.slots[0]].position, a.rigid.center + a.arm);
    report_send(report);
    return;
  }
  JointBody b = joint_body_load(joint_index, 1);
  LinearAxes axes = linear_axes(joint_index, settings, a, b);
  count_turns(joint_index, settings, a, b);
  if (joint_measures_length(settings.kind) && step_stage != STAGE_SOLVE &&
      is_finite(axes.values.x)) {
    follow_length(joint_index, settings, axes.values.x, sliding_inverse_mass(axes.rows, 0, a, b));
  }
  if (step_stage != STAGE_LAST_RELAX) {
    joint_warm_start(joint_index, settings, a, b, axes);
  }
}

void joint_end_step(uint joint_index) {
  if (JOINT.activity == OWN_ACTIVITY) {
    joint_break_or_warm_start(joint_index);
  }
}
