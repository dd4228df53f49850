// A joint's six constraint rows at the current poses, in two blocks of three: the linear rows and
// the angular ones. Sweeps and direct solves both start from these. It needs joint.glsl.
//
// A locked row is to have no speed, once its offset is added. A bounded row follows its law. Any
// other is unused, and has no impulse.
#include "shaders/kernels/joints/joint_axes.glsl"
#include "shaders/kernels/joints/row_law.glsl"

struct JointRows {
  JointSettings settings;
  Jacobian linear;
  mat3 basis;   // as in AngularAxes
  mat3 torques; // that in world axes
  // What the solver adds to the rows' speeds, to remove errors and to allow for curves.
  vec3 linear_offsets;
  vec3 angular_offsets;
  // Their `speed_error` is not set.
  JointBlock linear_block;
  JointBlock angular_block;
  // With a cone, the most that the friction or servo of the three angular rows gives together.
  float shared_impulse;
  bool shares_servo;
  uint wanting_motion; // the set of axes whose motors do
};

// Of the joint at hand.
RowLaw row_laws[JOINT_AXES];

mat3 diagonal_matrix(vec3 diagonal) { return scale_columns(mat3(1), diagonal); }

mat3 gram(Axes one, mat3 other) { return transpose(matrix_from(one)) * other; }

// The speeds of the rows of `one` that unit impulses in the rows of `other` give, if both are of
// one joint.
mat3 own_coupling(JointBlock one, JointBlock other) {
  return gram(one.push_a, matrix_from(other.push_a)) + gram(one.push_b, matrix_from(other.push_b)) +
         gram(one.lever_a, matrix_from(other.lever_a)) +
         gram(one.lever_b, matrix_from(other.lever_b));
}

vec3 column_squares(mat3 m) { return vec3(dot(m[0], m[0]), dot(m[1], m[1]), dot(m[2], m[2])); }

// The inverse effective mass of each row by itself.
vec3 block_inverse_masses(JointBlock block) {
  return column_squares(matrix_from(block.push_a)) + column_squares(matrix_from(block.push_b)) +
         column_squares(matrix_from(block.lever_a)) + column_squares(matrix_from(block.lever_b));
}

JointBlock unused_block() {
  Axes none = axes_from(mat3(0));
  return JointBlock(none, none, none, none, vec3(0), 0, vec3(1), 0, vec3(0), 0);
}

Axes scale_rows(mat3 m, vec3 scales) { return Axes(m[0] * scales, m[1] * scales, m[2] * scales); }

bool has_locks(JointBody a, JointBody b) { return a.unlocked.x + b.unlocked.x > 0; }

// `used` is 1 for the rows that are, and `compliance` is a share of each inverse effective mass.
JointBlock block_make(JointSettings settings, JointBody a, JointBody b, Jacobian rows, vec3 used,
                      float compliance) {
  JointBlock block = JointBlock(scale_rows(scale_columns(rows.force_a, used), a.sliding),
                                scale_rows(scale_columns(rows.force_b, used), b.sliding),
                                axes_from(a.turning * scale_columns(rows.moment_a, used)),
                                axes_from(b.turning * scale_columns(rows.moment_b, used)), vec3(0),
                                settings.slots[0], vec3(0), settings.slots[1], vec3(0), 0);
  block.compliance = block_inverse_masses(block) * compliance;
  // A body's locks make rows redundant, as a loop does.
  if (has_locks(a, b)) {
    vec3 unlocked = mat4x3(column_squares(rows.force_a), column_squares(rows.moment_a),
                           column_squares(rows.force_b), column_squares(rows.moment_b)) *
                    vec4(a.unlocked, b.unlocked);
    block.compliance = max(block.compliance, unlocked * JOINT_LOOP_COMPLIANCE);
  }
  block.compliance = mix(vec3(1), block.compliance, greaterThan(block.compliance * used, vec3(0)));
  return block;
}

// The speeds that remove the errors of locked rows.
vec3 bias_speeds(vec3 errors, float bias_rate, JointBody a, JointBody b) {
  errors -= has_locks(a, b) ? v3_clamp_length(errors, LOCKED_JOINT_SLOP) : vec3(0);
  return v3_clamp_length(errors * bias_rate, JOINT_MAX_BIAS_SPEED);
}

// What a servo expects to move: the two bodies by themselves, along a row or about an axis through
// the anchors.
float sliding_inverse_mass(Jacobian rows, uint row, JointBody a, JointBody b) {
  return (a.rigid.inverse_mass * dot(rows.force_a[row], rows.force_a[row]) +
          b.rigid.inverse_mass * dot(rows.force_b[row], rows.force_b[row])) /
         step_share;
}

float turning_inverse_mass(JointBody body, vec3 axis) {
  vec3 local = axes_to_local(body.rigid.axes, axis);
  vec3 lever = cross(body.arm, axis);
  float inertia = dot(local * local, 1 / max(body.rigid.inverse_inertia, 1e-30)) +
                  dot(lever, lever) / max(body.rigid.inverse_mass, 1e-30);
  return 1 / max(inertia * step_share, 1e-30);
}

JointAxis joint_axis_load(uint joint_index, JointSettings settings, uint number) {
  JointAxis axis = JOINT.axes[number];
  axis.motor_effort = rows_set(settings.rows, ROWS_MOTORED) != 0 ? axis.motor_effort : 0;
  return axis;
}

// What an axis's law is made from.
struct AxisState {
  float value;
  float scale;
  float speed;
  float inverse_effective_mass;
  float servo_inverse_mass;
};

RowLaw axis_law(JointAxis axis, AxisState state, float bias_rate) {
  RowLaw law = FREE_ROW;
  law_set_limits(law, axis, state.value, state.scale, bias_rate);
  if (axis.stiffness + axis.damping > 0) {
    law_set_spring(law, axis, state.value - axis.rest, state.scale, state.speed,
                   state.inverse_effective_mass);
  }
  if (axis.motor_effort > 0) {
    law.motor_speed = motor_rate(axis, state.value, state.servo_inverse_mass) * state.scale;
    law.motor_impulses = vec2(-1, 1) * (axis.motor_effort * impulse_per_force(state.scale));
  }
  law.friction = axis.friction * impulse_per_force(state.scale);
  return law;
}

// A winch lets the slack be taken up freely, and then winds at its speed.
void make_rope_law(inout RowLaw law, JointAxis axis, AxisState state, float paid_out) {
  float rate = motor_rate(axis, paid_out, state.servo_inverse_mass);
  float slack = paid_out - state.value + (step_stage == STAGE_SOLVE ? 0 : rate * step_seconds());
  law.motor_speed = rate + max(slack - WINCH_SLOP, 0) / step_seconds();
  law.motor_impulses.y = 0;
  law.speeds.x = FREE_ROW.speeds.x;
  if (state.value < axis.rest) {
    law.spring = law.damping = 0;
  }
}

void add_linear_rows(inout JointRows rows, uint joint_index, JointBody a, JointBody b,
                     float bias_rate, float compliance) {
  JointSettings settings = rows.settings;
  LinearAxes axes = linear_axes(joint_index, settings, a, b);
  rows.linear = axes.rows;
  rows.linear_block = block_make(settings, a, b, axes.rows,
                                 axis_mask(rows_used(settings.rows), AXIS_X), compliance);
  vec3 errors = axes.values;
  if ((settings.rows & ROWS_HOLD_POINT) == 0) {
    vec3 speeds = jacobian_speeds(axes.rows, a.rigid, b.rigid);
    vec3 inverse_masses = block_inverse_masses(rows.linear_block);
    UNROLL for (uint i = AXIS_X; i <= AXIS_Z; i++) {
      JointAxis axis = JOINT.axes[i];
      errors[i] = has_axis(settings.rows, i) ? errors[i] - axis.low : 0;
      if (has_axis(rows_bounded(settings.rows), i)) {
        bool is_length = i == AXIS_X && joint_measures_length(settings.kind);
        AxisState state = AxisState(axes.values[i], 1, speeds[i], inverse_masses[i],
                                    sliding_inverse_mass(axes.rows, i, a, b));
        row_laws[i] = axis_law(is_length ? length_axis(settings, axis) : axis, state, bias_rate);
        if (is_length && is_rope(settings, axis)) {
          make_rope_law(row_laws[i], axis, state, JOINT.paid_out);
        }
        rows.wanting_motion |= uint(motor_wants_motion(axis, state.value)) << i;
      }
    }
  }
  rows.linear_offsets = axes.drift + bias_speeds(errors, bias_rate, a, b);
}

// The shortest rotation vector.
vec3 rotation_vector(Quat q) {
  float sine = length(q.v);
  return q.v * (2 * atan(sine, abs(q.w)) / max(sine, 1e-12) * (q.w < 0 ? -1 : 1));
}

// Adds the spring, friction and servo that a cone has about every axis.
void add_cone_laws(inout JointRows rows, uint joint_index, AngularAxes axes, JointBody a,
                   JointBody b, vec3 speeds) {
  JointAxis cone = joint_axis_load(joint_index, rows.settings, AXIS_SWING_X);
  if (cone.stiffness + cone.damping > 0) {
    vec3 stretch = rotation_vector(axes.rotation) * axes.basis;
    vec3 inverse_masses = block_inverse_masses(rows.angular_block);
    UNROLL for (uint i = 0; i < 3; i++) {
      law_set_spring(row_laws[AXIS_SWING_X + i], cone, stretch[i], 1, speeds[i], inverse_masses[i]);
    }
  }
  rows.shared_impulse = max(cone.friction, cone.motor_effort) * substep_seconds();
  rows.shares_servo = cone.motor_effort > 0;
  if (rows.shares_servo) {
    vec3 p = vec3(cone.servo_target, JOINT.axes[AXIS_SWING_Y].servo_target,
                  JOINT.axes[AXIS_TWIST].servo_target);
    Quat target = quat_unit(Quat(2 * p, 1 - dot(p, p)));
    vec3 errors = rotation_vector(quat_multiply(target, quat_inverse(axes.rotation))) * axes.basis;
    vec3 axis = rows.torques * v3_unit(errors);
    float speed = servo_speed(cone, length(errors),
                              turning_inverse_mass(a, axis) + turning_inverse_mass(b, axis));
    UNROLL for (uint i = 0; i < 3; i++) {
      row_laws[AXIS_SWING_X + i].motor_speed = speed * v3_unit(errors)[i];
      rows.wanting_motion |= uint(abs(errors[i]) > SERVO_TOLERANCE) << AXIS_SWING_X + i;
    }
  }
}

// The twist's axis, measured from the whole turn that the joint is in. The twist itself then stays
// small, and as fine after many turns as at the start.
JointAxis unwind_twist_axis(uint joint_index, JointAxis axis, float twist) {
  float wound = TWO_PI * (float(int(JOINT.turns)) + turns_towards(twist, JOINT.angle));
  axis.low -= wound;
  axis.high -= wound;
  axis.rest -= wound;
  axis.servo_target -= wound;
  return axis;
}

void add_angular_rows(inout JointRows rows, uint joint_index, JointBody a, JointBody b,
                      float bias_rate, float compliance) {
  JointSettings settings = rows.settings;
  AngularAxes axes = angular_axes(settings, a, b);
  rows.basis = axes.basis;
  rows.torques = matrix_of(b.frame) * axes.basis;
  rows.angular_block =
      block_make(settings, a, b, Jacobian(mat3(0), rows.torques, mat3(0), -rows.torques),
                 axis_mask(rows_used(settings.rows), AXIS_SWING_X), compliance);
  bool has_cone = (settings.flags & JOINT_HAS_CONE) != 0;
  vec3 speeds = (a.rigid.angular_velocity - b.rigid.angular_velocity) * rows.torques;
  vec3 inverse_masses = block_inverse_masses(rows.angular_block);
  vec3 errors = vec3(0);
  UNROLL for (uint i = 0; i < 3; i++) {
    uint number = AXIS_SWING_X + i;
    JointAxis axis = joint_axis_load(joint_index, settings, number);
    if (number == AXIS_TWIST) {
      axis = unwind_twist_axis(joint_index, axis, axes.values.z);
    }
    errors[i] = has_axis(settings.rows, number) ? (axes.values[i] - axis.low) * axes.scales[i] : 0;
    if (has_cone && number != AXIS_TWIST) {
      law_set_limits(row_laws[number], axis, axes.values[i], 1, bias_rate);
    } else if (has_axis(rows_bounded(settings.rows), number)) {
      float servo_inverse_mass = 0;
      if (axis.motor_effort > 0) {
        servo_inverse_mass =
            turning_inverse_mass(a, rows.torques[i]) + turning_inverse_mass(b, rows.torques[i]);
      }
      row_laws[number] = axis_law(axis,
                                  AxisState(axes.values[i], axes.scales[i], speeds[i],
                                            inverse_masses[i], servo_inverse_mass),
                                  bias_rate);
      rows.wanting_motion |= uint(motor_wants_motion(axis, axes.values[i])) << number;
    }
  }
  if (has_cone) {
    add_cone_laws(rows, joint_index, axes, a, b, speeds);
  }
  rows.angular_offsets = vec3(axes.drift, 0, 0) + bias_speeds(errors, bias_rate, a, b);
}

// The share of its error that a joint removes in a step. A body on the ground closes loops through
// its contacts, and a skeleton would go on twitching if it removed small errors fast.
float bias_factor_of(JointSettings settings, uint softness, JointBody a, JointBody b) {
  if ((settings.flags & JOINT_IS_SWEPT) != 0) {
    float share = smoothstep(0, SKELETON_WIDE_GAP, length(joint_separation(a, b)));
    return mix(SKELETON_BIAS_FACTOR, JOINT_BIAS_FACTOR, share);
  }
  return softness == JOINT_IN_HUGE_ISLAND ? HUGE_JOINT_BIAS_FACTOR : JOINT_BIAS_FACTOR;
}

// Also sets `row_laws`.
JointRows joint_rows(uint joint_index, JointSettings settings, uint softness, JointBody a,
                     JointBody b) {
  // A loop can store energy by pulling against itself, and that would grow if microsteps made its
  // joints stiffer. So they are the same springs whatever the step.
  bool is_in_loop = softness == JOINT_IN_LOOP;
  float bias_factor = bias_factor_of(settings, softness, a, b);
  float bias_rate = step_stage == STAGE_SOLVE
                        ? bias_factor / (is_in_loop ? substep_seconds() : step_seconds())
                        : 0;
  float compliance = is_in_loop ? JOINT_LOOP_COMPLIANCE / step_share : JOINT_COMPLIANCE;
  JointBlock unused = unused_block();
  JointRows rows = JointRows(settings, Jacobian(mat3(0), mat3(0), mat3(0), mat3(0)), mat3(1),
                             mat3(0), vec3(0), vec3(0), unused, unused, 0, false, 0);
  UNROLL for (uint i = 0; i < JOINT_AXES; i++) { row_laws[i] = FREE_ROW; }
  add_linear_rows(rows, joint_index, a, b, bias_rate, compliance);
  if (rows_are_angular(settings.rows)) {
    add_angular_rows(rows, joint_index, a, b, bias_rate, compliance);
  }
  return rows;
}

// A value for each of the six rows.
struct RowValues {
  vec3 linear;
  vec3 angular;
};

RowValues joint_load_impulses(uint joint_index, JointSettings settings, mat3 basis) {
  return RowValues(JOINT.impulse, angular_impulses_load(joint_index, settings, basis));
}

// The rows' speeds, with their offsets. The relax stage only takes speed away, so a row does not
// yield to its load there.
RowValues row_speeds(JointRows rows, RigidBody a, RigidBody b, RowValues impulses) {
  float yields = float(step_stage == STAGE_SOLVE);
  return RowValues(jacobian_speeds(rows.linear, a, b) + rows.linear_offsets +
                       rows.linear_block.compliance * impulses.linear * yields,
                   (a.angular_velocity - b.angular_velocity) * rows.torques + rows.angular_offsets +
                       rows.angular_block.compliance * impulses.angular * yields);
}

// The part of a cone's rows that is its friction or servo.
struct ConeDrive {
  vec3 is_free; // 0 for a row that is locked or presses on a limit, and so needs none
  vec3 impulses;
  vec3 speed_errors;
};

ConeDrive cone_drive(JointRows rows, vec3 impulses, vec3 speeds, vec3 inverse_masses) {
  ConeDrive drive;
  UNROLL for (uint i = 0; i < 3; i++) {
    RowLaw law = row_laws[AXIS_SWING_X + i];
    float own = impulses[i] - law.spring + law.damping * speeds[i];
    vec2 beyond = own - (speeds[i] - law.speeds) / inverse_masses[i];
    bool is_free = has_axis(rows_bounded(rows.settings.rows), AXIS_SWING_X + i) && beyond.x <= 0 &&
                   beyond.y >= 0;
    drive.is_free[i] = float(is_free);
    drive.impulses[i] = is_free ? own : 0;
    drive.speed_errors[i] = is_free ? speeds[i] - (rows.shares_servo ? law.motor_speed : 0) : 0;
  }
  return drive;
}

// Bounds the friction or servo of each row by what the others leave of the sphere that holds their
// sum, if they have about these impulses.
void share_cone_impulse(JointRows rows, vec3 wanted) {
  vec3 squares = wanted / max(length(wanted), rows.shared_impulse);
  squares *= squares;
  vec3 shares = sqrt(max(1 - dot(squares, vec3(1)), 0) + squares) * rows.shared_impulse;
  UNROLL for (uint i = 0; i < 3; i++) {
    if (rows.shares_servo) {
      row_laws[AXIS_SWING_X + i].motor_impulses = vec2(-shares[i], shares[i]);
    } else {
      row_laws[AXIS_SWING_X + i].friction = shares[i];
    }
  }
}

// Applies the change from a joint's impulses `before` to those `after`, and stores them. Returns
// how much that changed a velocity. If that is not finite it stores nothing, and returns -1.
float joint_store(uint joint_index, JointSettings settings, JointBody a, JointBody b,
                  Jacobian linear, mat3 basis, RowValues before, RowValues after) {
  ContactArms arms = ContactArms(a.arm, b.arm, 0);
  vec3 velocity = pair_relative_velocity(a.rigid, b.rigid, arms);
  vec3 spin = a.rigid.angular_velocity - b.rigid.angular_velocity;
  joint_push(a, b, linear, after.linear - before.linear,
             quat_rotate(b.frame, basis * (after.angular - before.angular)));
  float change = distance(velocity, pair_relative_velocity(a.rigid, b.rigid, arms)) +
                 distance(spin, a.rigid.angular_velocity - b.rigid.angular_velocity);
  if (!is_finite(change)) {
    return -1;
  }
  JOINT.impulse = after.linear;
  angular_impulses_store(joint_index, settings, basis, after.angular);
  if (JOINT.ends[0].mobility != 0) {
    solver_body_store_velocity(settings.slots[0], a.rigid);
  }
  if (JOINT.ends[1].mobility != 0) {
    solver_body_store_velocity(settings.slots[1], b.rigid);
  }
  return change;
}

// The most impulse that the linear and the angular rows transmit before the joint breaks. A gear's
// linear row is a torque.
vec2 breaking_impulses(JointSettings settings, Jacobian linear) {
  vec2 loads = vec2(settings.break_force, settings.break_torque);
  if (settings.kind == JOINT_GEAR) {
    loads.x = min(loads.y, loads.x / max(length(linear.force_a[0]), 1e-6));
  }
  return loads * substep_seconds();
}
