// The impulse of a bounded row as a function of its speed. It needs joint.glsl.
//
// Limits, friction, a motor and a spring each give an impulse that never rises with the speed, so
// their sum is one falling line with steps in it. One row's solution is where that line meets the
// bodies' response, and the solver need not keep the parts apart.

struct RowLaw {
  vec2 speeds; // the least and the greatest that the limits allow
  float motor_speed;
  vec2 motor_impulses; // the least and the greatest
  float friction;
  // The spring's impulse is `spring` minus `damping` times the speed.
  float spring;
  float damping;
};

const RowLaw FREE_ROW = RowLaw(vec2(-1e9, 1e9), 0, vec2(0), 0, 0, 0);

// Limits are speculative: a value may close a gap, and no more. A row's speed is `scale` times the
// rate of its value, here and below.
void law_set_limits(inout RowLaw law, JointAxis axis, float value, float scale, float bias_rate) {
  vec2 gaps = min(vec2(value - axis.low, axis.high - value), 1e9) * max(scale, 1e-6);
  vec2 biases = clamp(gaps * bias_rate, -JOINT_MAX_BIAS_SPEED, JOINT_MAX_BIAS_SPEED);
  bvec2 is_open = greaterThan(gaps, vec2(axis.low == axis.high ? 1e30 : 0));
  law.speeds = mix(biases, gaps / step_seconds(), is_open) * vec2(-1, 1);
}

// What turns an axis's force into its row's impulse.
float impulse_per_force(float scale) { return substep_seconds() / max(scale, 0.1); }

// `stretch` is from the spring's rest, and `speed` is the row's at the start of the stage.
void law_set_spring(inout RowLaw law, JointAxis axis, float stretch, float scale, float speed,
                    float inverse_effective_mass) {
  float stiffness = axis.stiffness * impulse_per_force(scale);
  float step = step_seconds() / max(scale, 0.1);
  float frequency_squared = stiffness * step * inverse_effective_mass;
  float implicit_share = max(1 - SPRING_EXPLICIT_LIMIT / max(frequency_squared, 1e-9), 0);
  // The relax stage belongs to the step that has been taken. With the new stretch it would damp.
  law.spring = -stiffness * (stretch - (step_stage == STAGE_SOLVE ? 0 : speed * step));
  law.damping =
      axis.damping * impulse_per_force(scale) / max(scale, 0.1) + implicit_share * stiffness * step;
}

bool is_servo(JointAxis axis) { return axis.servo_target < 0.5 * JOINT_UNLIMITED; }

// A servo slows down where half of its effort would stop it, and then closes in exponentially.
float servo_speed(JointAxis axis, float error, float inverse_mass) {
  float braking = sqrt(axis.motor_effort * inverse_mass * abs(error));
  float closing = min(SERVO_RATE, 0.5 / substep_seconds()) * abs(error);
  return sign(error) * min(axis.motor_speed, min(braking, closing));
}

// The rate at which a motor or a servo would have its axis go.
float motor_rate(JointAxis axis, float value, float inverse_mass) {
  float rate = is_servo(axis) ? servo_speed(axis, axis.servo_target - value, inverse_mass)
                              : axis.motor_speed;
  return axis.motor_effort > 0 ? rate : 0;
}

bool motor_wants_motion(JointAxis axis, float value) {
  return axis.motor_effort > 0 && axis.motor_speed != 0 &&
         abs(axis.servo_target - value) > SERVO_TOLERANCE;
}

struct RowSolution {
  float impulse;
  // It is on a step of the law, at this speed. Otherwise it is on a slope, where this is the
  // impulse at no speed.
  bool is_held;
  float at;
};

// The row has `impulse` so far, and `speed` with it.
RowSolution solve_row(RowLaw law, float impulse, float speed, float inverse_effective_mass) {
  float mass = 1 / inverse_effective_mass;
  // The four steps, by rising speed but for the limits, and the impulses that would give each.
  vec4 steps = vec4(law.speeds, min(law.motor_speed, 0), max(law.motor_speed, 0));
  vec4 holding = impulse - (speed - steps) * mass;
  // The three slopes: under the inner two steps, between them, and over them.
  float under = law.motor_impulses.y + law.friction;
  float over = law.motor_impulses.x - law.friction;
  float between = law.motor_speed > 0 ? law.motor_impulses.y - law.friction
                                      : law.motor_impulses.x + law.friction;
  vec3 slopes = law.spring + vec3(under, between, over);
  float yielding = law.damping * inverse_effective_mass;
  vec3 sliding = (slopes - law.damping * speed + yielding * impulse) / (1 + yielding);

  // The impulse, whether it is held, and `at`.
  vec3 best = vec3(sliding.y, 0, slopes.y);
  if (sliding.y < holding.z) {
    best = holding.z < sliding.x ? vec3(holding.z, 1, steps.z) : vec3(sliding.x, 0, slopes.x);
  } else if (sliding.y > holding.w) {
    best = holding.w > sliding.z ? vec3(holding.w, 1, steps.w) : vec3(sliding.z, 0, slopes.z);
  } else if (law.motor_speed == 0 && under > over) {
    best = vec3(holding.z, 1, 0);
  }
  best = best.x < holding.x ? vec3(holding.x, 1, steps.x) : best;
  best = best.x > holding.y || steps.x == steps.y ? vec3(holding.y, 1, steps.y) : best;
  return RowSolution(best.x, best.y != 0, best.z);
}

// ---- Ropes

// A rope only pulls. Its motor is a winch, which changes how much of it is paid out.
bool is_rope(JointSettings settings, JointAxis axis) {
  return axis.low == 0 && (settings.flags & JOINT_LOW_FOLLOWS) == 0;
}

// The length of rope after this step's winding.
float wound_length(JointAxis axis, float paid_out, float inverse_mass) {
  return paid_out + motor_rate(axis, paid_out, inverse_mass) * step_seconds();
}

// The axis of a length, without the limits that yield to its motor or spring.
JointAxis length_axis(JointSettings settings, JointAxis axis) {
  bool yields = axis.motor_effort > 0 || axis.stiffness > 0 || axis.damping > 0;
  axis.low = yields && (settings.flags & JOINT_LOW_FOLLOWS) != 0 ? 0 : axis.low;
  axis.high = yields && (settings.flags & JOINT_HIGH_FOLLOWS) != 0 ? JOINT_UNLIMITED : axis.high;
  return axis;
}
