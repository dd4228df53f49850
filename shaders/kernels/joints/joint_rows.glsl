// The impulses that one joint needs, found for all of its rows at once (a block solver). The three
// point rows are eliminated from the angular rows (a Schur complement), so a door or a beam is
// exact in one step however far its anchor is from its centre of mass. A name that ends in _k is an
// inverse effective mass.

// A joint's accumulated impulses in one substep. The functions below update them in place.
struct JointImpulses {
  vec3 impulse;
  vec3 angular_impulse;
  float motor_impulse;
  float limit_impulse;
};

// The rate in 1/s at which a position error is removed; 0 when relaxing.
float bias_rate;

mat3 cross_matrix(vec3 a) { return mat3(0, a.z, -a.y, -a.z, 0, a.x, a.y, -a.x, 0); }

mat3 inverse_inertia_of(RigidBody rigid) {
  mat3 axes = mat3(rigid.axes.x, rigid.axes.y, rigid.axes.z);
  vec3 i = rigid.inverse_inertia;
  return mat3(axes[0] * i.x, axes[1] * i.y, axes[2] * i.z) * transpose(axes);
}

float trace_of(mat3 m) { return m[0][0] + m[1][1] + m[2][2]; }

// Gaussian elimination, which keeps its precision where a determinant would overflow or cancel.
vec3 solve_symmetric(mat3 m, vec3 v) {
  vec2 first = m[0].yz / m[0][0];
  vec2 second = m[1].yz - first.x * m[0].yz;
  float factor = second.y / second.x;
  vec2 rest = v.yz - first * v.x;
  float z = (rest.y - factor * rest.x) / (m[2][2] - first.y * m[0][2] - factor * second.y);
  float y = rest.x / second.x - factor * z;
  return vec3(v.x / m[0][0] - first.x * y - first.y * z, y, z);
}

// Returns the accumulated impulse that keeps `value` between two limits. The limits are
// speculative: `value` may close a gap, and no more.
float joint_solve_limit(float total, float speed, float inverse_effective_mass, float value,
                        float low, float high) {
  vec2 gaps = vec2(value - low, high - value);
  vec2 allowed = min(max(gaps, 0), 1e6) / substep_seconds() +
                 max(min(gaps, 0) * bias_rate, -JOINT_MAX_BIAS_SPEED);
  return max(total - (speed + allowed.x) / inverse_effective_mass, 0) +
         min(total - (speed - allowed.y) / inverse_effective_mass, 0);
}

void joint_solve_distance(inout JointImpulses impulses, JointSettings settings, JointBody a,
                          JointBody b, vec3 error, vec3 velocity) {
  vec3 direction = length(error) > 1e-6 ? normalize(error) : vec3(0, 1, 0);
  float inverse_effective_mass =
      pair_inverse_effective_mass(a.rigid, b.rigid, ContactArms(a.arm, b.arm, 0), direction);
  float along = dot(impulses.impulse, direction);
  // A substep starts by removing the last one's impulse across the line between the anchors, which
  // has turned since. Doing the same when relaxing would damp a swing.
  impulses.impulse = bias_rate > 0 ? vec3(0) : impulses.impulse - direction * along;
  impulses.impulse +=
      direction * joint_solve_limit(along, dot(direction, velocity), inverse_effective_mass,
                                    length(error), settings.low, settings.high);
}

// `angular_k` and `speed` are those of the angular rows, in the joint's frame.
void joint_solve_hinge(inout JointImpulses impulses, JointSettings settings, mat3 angular_k,
                       vec3 speed, float angle) {
  float factor = angular_k[0][1] / angular_k[0][0];
  float second = angular_k[1][1] - factor * angular_k[0][1];
  vec2 response;   // of the two locked rows to a unit angular impulse about the axis
  vec2 correction; // what the two locked rows need by themselves
  response.y = (angular_k[2][1] - factor * angular_k[2][0]) / second;
  correction.y = (speed.y - factor * speed.x) / second;
  response.x = angular_k[2][0] / angular_k[0][0] - factor * response.y;
  correction.x = speed.x / angular_k[0][0] - factor * correction.y;
  float axial_k = angular_k[2][2] - dot(angular_k[2].xy, response);
  float spin = speed.z - dot(angular_k[2].xy, correction);

  float max_impulse = settings.motor_torque * substep_seconds();
  float motor = clamp(impulses.motor_impulse - (spin - settings.motor_speed) / axial_k,
                      -max_impulse, max_impulse);
  spin += (motor - impulses.motor_impulse) * axial_k;
  impulses.limit_impulse =
      joint_solve_limit(impulses.limit_impulse, spin, axial_k, angle, settings.low, settings.high);
  impulses.motor_impulse = motor;
  float change = motor + impulses.limit_impulse - impulses.angular_impulse.z;
  impulses.angular_impulse += vec3(-correction - response * change, change);
}

void joint_solve_point(inout JointImpulses impulses, JointSettings settings, JointBody a,
                       JointBody b, vec3 error, vec3 velocity) {
  mat3 inverse_inertia_a = inverse_inertia_of(a.rigid);
  mat3 inverse_inertia_b = inverse_inertia_of(b.rigid);
  mat3 lever_a = inverse_inertia_a * cross_matrix(a.arm);
  mat3 lever_b = inverse_inertia_b * cross_matrix(b.arm);
  mat3 point_k = mat3(a.rigid.inverse_mass + b.rigid.inverse_mass) - cross_matrix(a.arm) * lever_a -
                 cross_matrix(b.arm) * lever_b;
  point_k += mat3(JOINT_REGULARIZATION * trace_of(point_k));
  vec3 point_impulse = -solve_symmetric(
      point_k, velocity + v3_clamp_length(error * bias_rate, JOINT_MAX_BIAS_SPEED));
  if (settings.kind != JOINT_BALL) {
    mat3 frame = matrix_of(b.frame);
    mat3 to_frame = transpose(frame);
    mat3 coupling = to_frame * (lever_a + lever_b); // the spin that a point impulse gives
    mat3 reverse = transpose(coupling);
    mat3 response = mat3(solve_symmetric(point_k, reverse[0]), solve_symmetric(point_k, reverse[1]),
                         solve_symmetric(point_k, reverse[2]));
    mat3 angular_k = to_frame * (inverse_inertia_a + inverse_inertia_b) * frame;
    angular_k += mat3(JOINT_REGULARIZATION * trace_of(angular_k)) - coupling * response;

    Quat between = quat_multiply(quat_inverse(b.frame), a.frame);
    vec3 angular_error = settings.kind == JOINT_HINGE ? cross(vec3(0, 0, 1), quat_axes(between).z)
                                                      : between.v * (between.w < 0 ? -2 : 2);
    vec3 speed = to_frame * (a.rigid.angular_velocity - b.rigid.angular_velocity) +
                 coupling * point_impulse +
                 v3_clamp_length(angular_error * bias_rate, JOINT_MAX_BIAS_SPEED);
    vec3 before = impulses.angular_impulse;
    if (settings.kind == JOINT_HINGE) {
      joint_solve_hinge(impulses, settings, angular_k, speed, hinge_angle(a.frame, b.frame));
    } else {
      impulses.angular_impulse -= solve_symmetric(angular_k, speed);
    }
    point_impulse -= response * (v3_clamp_length(impulses.angular_impulse,
                                                 settings.break_torque * substep_seconds()) -
                                 before);
  }
  impulses.impulse += point_impulse;
}
