// What a joint's axes measure at the current poses, and the directions in which their rows push. It
// needs joint.glsl.

// What unit impulses in three rows put on the two bodies, with a row in each column. Moments are
// about the centres of mass.
struct Jacobian {
  mat3 force_a;
  mat3 moment_a;
  mat3 force_b;
  mat3 moment_b;
};

vec3 jacobian_speeds(Jacobian rows, RigidBody a, RigidBody b) {
  return (a.velocity * rows.force_a + b.velocity * rows.force_b) +
         (a.angular_velocity * rows.moment_a + b.angular_velocity * rows.moment_b);
}

mat3 cross_matrix(vec3 a) { return mat3(0, a.z, -a.y, -a.z, 0, a.x, a.y, -a.x, 0); }

mat3 first_column(vec3 column) { return mat3(column, vec3(0), vec3(0)); }

// The whole turns that bring an angle nearest to another.
float turns_towards(float angle, float nearby) { return round((nearby - angle) / TWO_PI); }

// ---- The linear axes

struct LinearAxes {
  Jacobian rows;
  vec3 values;
  // The speed that the curve of the coming step adds. Allowing for it makes the step RATTLE's,
  // which keeps the energy of a swing.
  vec3 drift;
};

// An anchor goes round its body's centre, so it leaves the tangent at this mean speed in a step.
vec3 anchor_drift(JointBody body, vec3 arm) {
  vec3 spin = limit_angular_velocity(body.settled_spin);
  // On a long arm, a small error of the warm start would pass for a great speed.
  spin *= MAX_SPEED / max(length(cross(spin, arm)), MAX_SPEED);
  return cross(spin, cross(spin, arm)) * (0.5 * step_seconds());
}

// A straight stretch of rope or rod.
struct Leg {
  vec3 direction;
  float metres;
  float drift;
};

// The arguments are those of its near end, relative to its far one.
Leg leg_of(vec3 offset, vec3 velocity, vec3 drift) {
  float metres = length(offset);
  vec3 direction = metres > 1e-6 ? offset / metres : vec3(0, 1, 0);
  float sideways = length(v3_reject(velocity, direction));
  float turn = min(0.5 * sideways * step_seconds() / max(metres, 1e-6), 0.25);
  return Leg(direction, metres, dot(drift, direction) + sideways * turn);
}

Leg leg_from_wheel(JointBody body, vec3 wheel) {
  return leg_of(body.rigid.center + body.arm - wheel, rigid_velocity_at(body.rigid, body.arm),
                anchor_drift(body, body.arm));
}

// Gears measure their angles from the line between their anchors. That line turns with whatever
// carries them, so the row is the force between two teeth, and needs no third body. Gears on one
// axle have no such line, and take a direction in the world.
vec3 gear_line(uint joint_index, JointBody a, JointBody b) {
  return JOINT.span != vec3(0) ? JOINT.span : -joint_separation(a, b);
}

float gear_angle(Quat frame, vec3 line) {
  vec2 local = quat_rotate(quat_inverse(frame), line).xy;
  return local != vec2(0) ? -atan(local.y, local.x) : 0;
}

// How fast the line turns about a gear's axle, for each velocity of its far end.
vec3 gear_gradient(Quat frame, vec3 line) {
  vec3 across = cross(quat_axes(frame).z, line);
  return across / max(dot(across, across), 1e-8);
}

// Returns the two gears' angles, and the whole turns that each has passed since they were stored.
vec4 gear_angles(uint joint_index, JointBody a, JointBody b) {
  vec3 line = gear_line(joint_index, a, b);
  vec2 angles = vec2(gear_angle(a.frame, line), gear_angle(b.frame, line));
  return vec4(angles, turns_towards(angles.x, JOINT.angle),
              turns_towards(angles.y, JOINT.other_angle));
}

float gear_phase(uint joint_index, vec4 angles) {
  return JOINT.phase + TWO_PI * (angles.z + JOINT.ratio * angles.w);
}

LinearAxes gear_axes(uint joint_index, JointBody a, JointBody b) {
  vec3 line = gear_line(joint_index, a, b);
  vec3 first = gear_gradient(a.frame, line);
  vec3 second = gear_gradient(b.frame, line) * JOINT.ratio;
  vec3 force = JOINT.span != vec3(0) ? vec3(0) : first + second;
  vec4 angles = gear_angles(joint_index, a, b);
  float mismatch = angles.x + JOINT.ratio * angles.y + gear_phase(joint_index, angles);
  return LinearAxes(
      Jacobian(first_column(force), first_column(cross(line, first) + cross(a.arm, force)),
               first_column(-force), first_column(cross(line, second) - cross(b.arm, force))),
      vec3(mismatch, 0, 0), vec3(0));
}

LinearAxes linear_axes(uint joint_index, JointSettings settings, JointBody a, JointBody b) {
  bool holds_point = (settings.rows & ROWS_HOLD_POINT) != 0;
  if (!holds_point && settings.kind == JOINT_GEAR) {
    return gear_axes(joint_index, a, b);
  }
  vec3 values = joint_separation(a, b);
  // Axes that turn with the second body meet the first at its own anchor.
  bool slides = !holds_point && !joint_measures_length(settings.kind);
  vec3 arm_b = slides ? b.arm + values : b.arm;
  vec3 velocity = pair_relative_velocity(a.rigid, b.rigid, ContactArms(a.arm, arm_b, 0));
  vec3 drift = anchor_drift(a, a.arm) - anchor_drift(b, arm_b);
  mat3 force_a = mat3(1);
  mat3 force_b = -force_a;
  if (slides) {
    force_a = matrix_of(b.frame);
    force_b = -force_a;
    values *= force_a;
    drift = (drift - cross(b.settled_spin, velocity) * step_seconds()) * force_a;
  } else if (!holds_point) {
    Leg leg = leg_of(values, velocity, drift);
    force_b = first_column(-leg.direction);
    if (settings.kind == JOINT_PULLEY) {
      Leg other = leg_from_wheel(b, JOINT.pulley_offset + JOINT.span);
      leg = leg_from_wheel(a, JOINT.pulley_offset);
      leg.metres += JOINT.ratio * other.metres;
      leg.drift += JOINT.ratio * other.drift;
      force_b = first_column(JOINT.ratio * other.direction);
    }
    force_a = first_column(leg.direction);
    values = vec3(leg.metres, 0, 0);
    drift = vec3(leg.drift, 0, 0);
  }
  return LinearAxes(
      Jacobian(force_a, cross_matrix(a.arm) * force_a, force_b, cross_matrix(arm_b) * force_b),
      values, step_stage == STAGE_SOLVE ? drift : vec3(0));
}

// ---- The angular axes

// The first frame's rotation from the second, in the second's axes.
struct SwingTwist {
  Quat rotation;
  float swing;
  vec3 swing_axis;
  vec2 half_swing; // its cosine and sine
  float twist;     // from -pi to pi
};

SwingTwist swing_twist(Quat first, Quat second) {
  Quat q = quat_multiply(quat_inverse(second), first);
  q = q.w < 0 ? Quat(-q.v, -q.w) : q;
  vec2 half_swing = vec2(length(vec2(q.v.z, q.w)), length(q.v.xy));
  vec2 axis = q.w * q.v.xy + q.v.z * vec2(-q.v.y, q.v.x);
  axis = length(axis) > 1e-12 ? normalize(axis) : vec2(1, 0);
  return SwingTwist(q, 2 * atan(half_swing.y, half_swing.x), vec3(axis, 0), half_swing,
                    2 * atan(q.v.z, max(q.w, 1e-18)));
}

struct AngularAxes {
  mat3 basis;  // the rows' unit directions in the second end's frame
  vec3 values; // the twist is within half a turn of 0
  vec3 scales; // a row's speed, over the rate of its value
  float drift; // of the first row, as in LinearAxes
  Quat rotation;
};

// A cone's rows are the swing's own axis, which the cone limits, the twist's, and the one across
// both. These are at right angles, as friction that is alike in all directions needs.
AngularAxes angular_axes(JointSettings settings, JointBody a, JointBody b) {
  SwingTwist parts = swing_twist(a.frame, b.frame);
  vec3 n = parts.swing_axis;
  AngularAxes axes =
      AngularAxes(mat3(1), vec3(n.xy * parts.swing, parts.twist), vec3(1), 0, parts.rotation);
  if ((settings.rows & ROWS_HOLD_AXIS) != 0) {
    return axes;
  }
  // The twist changes with the spin about the direction halfway between the two Z axes.
  vec3 halfway = vec3(n.y * parts.half_swing.y, -n.x * parts.half_swing.y, parts.half_swing.x);
  vec3 own_z = quat_axes(parts.rotation).z;
  vec3 sideways = cross(own_z, n);
  float sine = 2 * parts.half_swing.x * parts.half_swing.y;
  axes.scales.z = parts.half_swing.x;
  if ((settings.flags & JOINT_HAS_CONE) != 0) {
    axes.basis = mat3(n, cross(halfway, n), halfway);
    axes.values.xy = vec2(parts.swing, 0);
    vec3 spin =
        quat_rotate(quat_inverse(b.frame), limit_angular_velocity(a.settled_spin - b.settled_spin));
    float around = dot(spin, sideways);
    float turn = 0.5 * step_seconds() * (around * own_z.z / max(sine, 1e-6) - dot(spin, own_z));
    axes.drift = step_stage == STAGE_SOLVE ? around * clamp(turn, -0.25, 0.25) : 0;
    return axes;
  }
  // The gradients of the swing's two components. Far out, a turn sideways changes them faster.
  sideways *= parts.swing > 1e-3 ? parts.swing / max(sine, 1e-3) : 1;
  vec3 x = n * n.x - sideways * n.y;
  vec3 y = n * n.y + sideways * n.x;
  axes.scales.xy = inversesqrt(max(vec2(dot(x, x), dot(y, y)), 1e-6));
  axes.basis = mat3(x * axes.scales.x, y * axes.scales.y, halfway);
  return axes;
}

// A limit's impulse must turn with its row, or sliding round a cone would lose energy. But near the
// middle of a cone the first two rows jump about, so there their impulses are stored by X and Y.
vec3 angular_impulses_load(uint joint_index, JointSettings settings, mat3 basis) {
  vec3 impulses = JOINT.angular_impulse;
  if ((settings.flags & JOINT_HAS_CONE) != 0 && rows_are_angular(settings.rows) &&
      JOINT.impulse_is_polar == 0) {
    impulses.xy *= mat2(basis[0].xy, -basis[0].y, basis[0].x);
  }
  return impulses;
}

void angular_impulses_store(uint joint_index, JointSettings settings, mat3 basis, vec3 impulses) {
  if ((settings.flags & JOINT_HAS_CONE) != 0 && rows_are_angular(settings.rows)) {
    float swing = 2 * length(basis[2].xy);
    bool is_polar = swing > clamp(0.5 * JOINT.axes[AXIS_SWING_X].high, 1e-3, 0.2);
    JOINT.impulse_is_polar = uint(is_polar);
    impulses.xy = is_polar ? impulses.xy : mat2(basis[0].xy, -basis[0].y, basis[0].x) * impulses.xy;
  }
  JOINT.angular_impulse = impulses;
}

// The angular impulse of the angular rows on the first body, in world axes.
vec3 joint_torque(uint joint_index, JointSettings settings, JointBody a, JointBody b) {
  mat3 basis = mat3(1);
  if (rows_are_angular(settings.rows) && (settings.rows & ROWS_HOLD_AXIS) == 0) {
    basis = angular_axes(settings, a, b).basis;
  }
  return quat_rotate(b.frame, basis * angular_impulses_load(joint_index, settings, basis));
}

// Applies impulses in the linear rows, and an angular impulse in world axes.
void joint_push(inout JointBody a, inout JointBody b, Jacobian rows, vec3 impulses, vec3 torque) {
  joint_body_push(a, rows.force_a * impulses, rows.moment_a * impulses + torque);
  joint_body_push(b, rows.force_b * impulses, rows.moment_b * impulses - torque);
}
