// A joint's constraint rows at the current poses, in two blocks of three: the linear rows, and the
// angular ones in the second end's frame. Sweeps and direct solves both start from these. It needs
// joint.glsl.
//
// A row of a limit or a motor is bounded. Its `speed_error` is its plain speed, and the solver
// picks the target.
#include "shaders/physics/math/matrix.h"

struct JointRows {
  JointBlock linear;
  JointBlock angular;
  vec3 linear_impulse; // along `linear.directions`
  // The most speed with which the bounded row may go towards its lower limit, and its upper one.
  vec2 limit_speeds;
};

mat3 matrix_from(Axes axes) { return mat3(axes.x, axes.y, axes.z); }

Axes axes_from(mat3 m) { return Axes(m[0], m[1], m[2]); }

mat3 scale_columns(mat3 m, vec3 scales) {
  return mat3(m[0] * scales.x, m[1] * scales.y, m[2] * scales.z);
}

mat3 diagonal_matrix(vec3 diagonal) { return scale_columns(mat3(1), diagonal); }

mat3 cross_matrix(vec3 a) { return mat3(0, a.z, -a.y, -a.z, 0, a.x, a.y, -a.x, 0); }

// The speeds of the rows of `one` that unit impulses in the rows of `other` give.
mat3 block_coupling(JointBlock one, JointBlock other) {
  // Which of the other block's bodies are the first and the second of this one.
  vec2 first = vec2(one.slot_a == other.slot_a, one.slot_a == other.slot_b);
  vec2 second = vec2(one.slot_b == other.slot_a, one.slot_b == other.slot_b);
  mat3 lever_a = matrix_from(other.lever_a);
  mat3 lever_b = matrix_from(other.lever_b);
  float inverse_mass =
      one.inverse_mass_a * (first.x - first.y) + one.inverse_mass_b * (second.y - second.x);
  return transpose(matrix_from(one.directions)) * matrix_from(other.directions) * inverse_mass +
         transpose(matrix_from(one.lever_a)) * (lever_a * first.x + lever_b * first.y) +
         transpose(matrix_from(one.lever_b)) * (lever_a * second.x + lever_b * second.y);
}

mat3 block_diagonal(JointBlock block) {
  return block_coupling(block, block) + diagonal_matrix(block.compliance);
}

vec3 column_squares(Axes m) { return vec3(dot(m.x, m.x), dot(m.y, m.y), dot(m.z, m.z)); }

// The inverse effective mass of each row by itself.
vec3 block_inverse_masses(JointBlock block) {
  return column_squares(block.directions) * (block.inverse_mass_a + block.inverse_mass_b) +
         column_squares(block.lever_a) + column_squares(block.lever_b);
}

// Takes the rows whose `kept` is 0 out of a block.
JointBlock block_mask(JointBlock block, vec3 kept) {
  block.directions = axes_from(scale_columns(matrix_from(block.directions), kept));
  block.lever_a = axes_from(scale_columns(matrix_from(block.lever_a), kept));
  block.lever_b = axes_from(scale_columns(matrix_from(block.lever_b), kept));
  block.speed_error *= kept;
  block.compliance = mix(vec3(1), block.compliance, notEqual(kept, vec3(0)));
  return block;
}

Axes lever_of(RigidBody rigid, mat3 moments) {
  return axes_from(transpose(scale_columns(matrix_from(rigid.axes), sqrt(rigid.inverse_inertia))) *
                   moments);
}

// `speed` includes the bias, and `impulse` is what the rows have so far.
JointBlock block_make(JointSettings settings, JointBody a, JointBody b, mat3 directions,
                      mat3 moments_a, mat3 moments_b, vec3 speed, vec3 impulse, float compliance) {
  JointBlock block =
      JointBlock(axes_from(directions), lever_of(a.rigid, moments_a), lever_of(b.rigid, -moments_b),
                 speed, vec3(0), vec3(0), settings.slots[0], settings.slots[1],
                 a.rigid.inverse_mass, b.rigid.inverse_mass);
  block.compliance = block_inverse_masses(block) * compliance;
  // The relax stage only takes speed away, so a row does not yield to its load there.
  block.speed_error += step_stage == STAGE_SOLVE ? block.compliance * impulse : vec3(0);
  return block;
}

// Limits are speculative: `value` may close a gap, and no more. `drift` is the speed that the
// curve of the coming step adds.
vec2 limit_speeds(JointSettings settings, float value, float bias_rate, float drift) {
  vec2 gaps = vec2(value - settings.low, settings.high - value);
  vec2 biases = clamp(gaps * bias_rate, -JOINT_MAX_BIAS_SPEED, JOINT_MAX_BIAS_SPEED);
  vec2 open = min(gaps, 1e6) / step_seconds();
  bvec2 is_open = greaterThan(gaps, vec2(settings.low == settings.high ? 1e30 : 0));
  return mix(biases, open, is_open) + vec2(drift, -drift);
}

// An anchor goes round its body's centre, so it leaves the tangent at this mean speed in a step.
// Allowing for that makes the step RATTLE's, which keeps the energy of a swing.
vec3 anchor_drift(JointBody body) {
  vec3 spin = limit_angular_velocity(body.rigid.angular_velocity);
  // On a long arm, a small error of the warm start would pass for a great speed.
  spin *= MAX_SPEED / max(length(cross(spin, body.arm)), MAX_SPEED);
  return cross(spin, cross(spin, body.arm)) * (0.5 * step_seconds());
}

JointRows joint_rows(uint joint_index, uint softness, JointBody a, JointBody b) {
  JointSettings settings = joints[joint_index].settings;
  bool is_biased = step_stage == STAGE_SOLVE;
  // A loop can store energy by pulling against itself, and that would grow if microsteps made its
  // joints stiffer. So they are the same springs whatever the step.
  bool is_in_loop = softness == JOINT_IN_LOOP;
  float bias_factor = softness == JOINT_IN_HUGE_ISLAND ? HUGE_JOINT_BIAS_FACTOR : JOINT_BIAS_FACTOR;
  float bias_rate = is_biased ? bias_factor / (is_in_loop ? substep_seconds() : step_seconds()) : 0;
  float compliance = is_in_loop ? JOINT_LOOP_COMPLIANCE / step_share : JOINT_COMPLIANCE;
  vec3 separation = joint_separation(a, b);
  vec3 velocity = pair_relative_velocity(a.rigid, b.rigid, ContactArms(a.arm, b.arm, 0));
  vec3 drift = is_biased ? anchor_drift(a) - anchor_drift(b) : vec3(0);
  mat3 directions = joint_directions(settings.kind, separation);

  JointRows rows;
  rows.linear_impulse = joints[joint_index].impulse * directions;
  vec3 speed = velocity * directions;
  float bounded_value = hinge_angle(a.frame, b.frame);
  float bounded_drift = 0;
  if (settings.kind == JOINT_DISTANCE) {
    bounded_value = length(separation);
    float sideways = length(v3_reject(velocity, directions[0]));
    float turn = min(0.5 * sideways * step_seconds() / max(bounded_value, 1e-6), 0.25);
    bounded_drift = dot(drift, directions[0]) + (is_biased ? sideways * turn : 0);
  } else {
    speed += v3_clamp_length(separation * bias_rate, JOINT_MAX_BIAS_SPEED) + drift;
  }
  rows.limit_speeds = limit_speeds(settings, bounded_value, bias_rate, bounded_drift);
  rows.linear =
      block_make(settings, a, b, directions, cross_matrix(a.arm) * directions,
                 cross_matrix(b.arm) * directions, speed, rows.linear_impulse, compliance);

  mat3 frame = matrix_of(b.frame);
  Quat between = quat_multiply(quat_inverse(b.frame), a.frame);
  vec3 error = settings.kind == JOINT_HINGE ? cross(vec3(0, 0, 1), quat_axes(between).z)
                                            : between.v * (between.w < 0 ? -2 : 2);
  vec3 spin = (a.rigid.angular_velocity - b.rigid.angular_velocity) * frame +
              v3_clamp_length(error * bias_rate, JOINT_MAX_BIAS_SPEED);
  rows.angular = block_make(settings, a, b, mat3(0), frame, frame, spin,
                            joints[joint_index].angular_impulse, compliance);
  return rows;
}

// Returns the total impulse that keeps a bounded row between its limits.
float solve_limit(float total, float speed, float inverse_effective_mass, vec2 limit_speeds) {
  return max(total - (speed + limit_speeds.x) / inverse_effective_mass, 0) +
         min(total - (speed - limit_speeds.y) / inverse_effective_mass, 0);
}

// Applies the change from a joint's stored impulses to these, and stores them. Returns how much
// that changed a velocity. If that is not finite it stores nothing, and returns -1.
float joint_store(uint joint_index, JointBody a, JointBody b, mat3 directions, vec3 linear_impulse,
                  vec3 angular_impulse) {
  ContactArms arms = ContactArms(a.arm, b.arm, 0);
  vec3 velocity = pair_relative_velocity(a.rigid, b.rigid, arms);
  vec3 spin = a.rigid.angular_velocity - b.rigid.angular_velocity;
  joint_apply_impulse(a, b,
                      directions * (linear_impulse - joints[joint_index].impulse * directions),
                      quat_rotate(b.frame, angular_impulse - joints[joint_index].angular_impulse));
  float change = distance(velocity, pair_relative_velocity(a.rigid, b.rigid, arms)) +
                 distance(spin, a.rigid.angular_velocity - b.rigid.angular_velocity);
  if (!is_finite(change)) {
    return -1;
  }
  joints[joint_index].impulse = directions * linear_impulse;
  joints[joint_index].angular_impulse = angular_impulse;
  if (joints[joint_index].ends[0].is_dynamic != 0) {
    solver_body_store_velocity(joints[joint_index].settings.slots[0], a.rigid);
  }
  if (joints[joint_index].ends[1].is_dynamic != 0) {
    solver_body_store_velocity(joints[joint_index].settings.slots[1], b.rigid);
  }
  return change;
}
