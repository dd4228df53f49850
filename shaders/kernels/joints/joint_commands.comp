#version 460
// Reads the host's joint commands and the bodies that they name. Creates joints, sets their motors,
// and reports their state. An invocation handles one command.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/joints/joint_axes.glsl"

layout(local_size_x = PAGE_SLOTS) in;

#define JOINT_COMMAND command_queue.joints[gl_GlobalInvocationID.x]

bool command_has(uint flag) { return (JOINT_COMMAND.flags & flag) != 0; }

Quat orientation_of(uint slot) {
  if (slot == JOINT_TO_WORLD) {
    return Quat(vec3(0), 1);
  }
  return bodies[slot].orientation;
}

// One of a joint's bodies between two ticks, after joint_place_ends. It has no mass and no speed.
JointBody joint_body_between_ticks(uint joint_index, uint side) {
  uint slot = JOINT.settings.slots[side];
  RigidBody rigid = rigid_static();
  if (slot != JOINT_TO_WORLD) {
    rigid.orientation = quat_multiply(bodies[slot].orientation, body_properties[slot].principal);
    rigid.axes = quat_axes(rigid.orientation);
  }
  rigid.center = side == 1 ? JOINT.center_offset : vec3(0);
  return joint_body_make(rigid, JOINT.ends[side].arm, JOINT.ends[side].principal_frame);
}

// ---- Creating

Position given_anchor(uint side) {
  uint slot = JOINT_COMMAND.settings.slots[side];
  Position given = JOINT_COMMAND.anchors[side];
  vec3 local = vec3(given.cell.x, given.cell.y, given.cell.z) + given.offset;
  return command_has(JOINT_COMMAND_IS_LOCAL) && slot != JOINT_TO_WORLD
             ? body_origin(bodies[slot], local + body_properties[slot].origin)
             : given;
}

Quat given_frame(uint side) {
  Quat frame = JOINT_COMMAND.frames[side];
  if (command_has(JOINT_COMMAND_IS_LOCAL)) {
    frame = quat_multiply(orientation_of(JOINT_COMMAND.settings.slots[side]), frame);
  }
  return frame;
}

JointEnd make_end(uint slot, Position anchor, Quat frame) {
  if (slot == JOINT_TO_WORLD) {
    return JointEnd(vec3(0), 0, frame, 0, vec3(0), frame);
  }
  Quat to_local = quat_inverse(bodies[slot].orientation);
  vec3 local = quat_rotate(to_local, position_difference(anchor, bodies[slot].position)) -
               body_properties[slot].origin;
  return JointEnd(vec3(0), 0, frame, 0, local, quat_multiply(to_local, frame));
}

// Turns a gear's frame about its axle until its angle is 0.
Quat gear_frame(Quat frame, vec3 line) {
  vec2 local = v3_unit(vec3(quat_rotate(quat_inverse(frame), line).xy, 0)).xy;
  vec2 turn = local.x < 0 ? vec2(1 - local.x, local.y) : vec2(local.y, 1 + local.x);
  return quat_unit(quat_multiply(frame, Quat(vec3(0, 0, turn.x), turn.y)));
}

// Returns Joint.span, and turns the frames.
vec3 align_gears(inout Quat first, inout Quat second, vec3 line) {
  float least = max(0.01 * length(line), 1e-3);
  bool is_one_axle = length(cross(quat_axes(first).z, line)) < least ||
                     length(cross(quat_axes(second).z, line)) < least;
  vec3 across = cross(quat_axes(first).z, quat_axes(second).z);
  if (is_one_axle) {
    line = length(across) > 0.1 ? normalize(across) : quat_axes(first).x;
  }
  first = gear_frame(first, line);
  second = gear_frame(second, line);
  return is_one_axle ? line : vec3(0);
}

// The limits that were not given are the starting length, held to the other.
void start_length(uint joint_index, JointSettings settings) {
  joint_place_ends(joint_index);
  float metres = linear_axes(joint_index, settings, joint_body_between_ticks(joint_index, 0),
                             joint_body_between_ticks(joint_index, 1))
                     .values.x;
  JointAxis axis = JOINT.axes[AXIS_X];
  axis.high = (settings.flags & JOINT_HIGH_FOLLOWS) != 0 ? max(metres, axis.low) : axis.high;
  axis.low = (settings.flags & JOINT_LOW_FOLLOWS) != 0 ? min(metres, axis.high) : axis.low;
  axis.rest = command_has(JOINT_COMMAND_RESTS_AT_START) ? metres : axis.rest;
  JOINT.axes[AXIS_X] = axis;
  JOINT.paid_out = metres;
}

void create_joint(uint joint_index) {
  JointSettings settings = JOINT_COMMAND.settings;
  uint a = settings.slots[0];
  uint b = settings.slots[1];
  bool has_two_points = joint_measures_length(settings.kind) || settings.kind == JOINT_GEAR;
  // A static body's centre of mass is no sensible default for an anchor.
  Position first = bodies[a].position;
  if (command_has(JOINT_COMMAND_HAS_ANCHOR)) {
    first = given_anchor(0);
  } else if (!can_move(a) && !has_two_points) {
    first = bodies[b].position;
  } else if (settings.kind == JOINT_FIXED && can_move(b)) {
    first = position_move(first, 0.5 * position_difference(bodies[b].position, first));
  }
  Position second = first;
  if (command_has(JOINT_COMMAND_HAS_ANCHOR << 1)) {
    second = given_anchor(1);
  } else if (has_two_points) {
    second = bodies[b].position;
  }
  Quat frame = given_frame(0);
  // A row's compliance follows its inverse inertia. In the principal axes a slender body's bending
  // rows get none of its far greater inverse inertia about its length.
  if (settings.kind == JOINT_FIXED) {
    frame = quat_multiply(bodies[a].orientation, body_properties[a].principal);
  }
  Quat other_frame = command_has(JOINT_COMMAND_HAS_OTHER_FRAME) ? given_frame(1) : frame;
  JOINT.span = position_difference(JOINT_COMMAND.pulleys[1], JOINT_COMMAND.pulleys[0]);
  if (settings.kind == JOINT_GEAR) {
    JOINT.span = align_gears(frame, other_frame, position_difference(second, first));
  }
  JOINT.settings = settings;
  JOINT.ends[0] = make_end(a, first, frame);
  JOINT.ends[1] = make_end(b, second, other_frame);
  JOINT.world_anchor = JOINT_COMMAND.pulleys[0];
  if (b == JOINT_TO_WORLD) {
    JOINT.world_anchor = second;
  }
  KEEP_LOOP for (uint i = 0; i < JOINT_AXES; i++) { JOINT.axes[i] = JOINT_COMMAND.axes[i]; }
  JOINT.impulse = JOINT.angular_impulse = vec3(0);
  JOINT.is_driving = JOINT.impulse_is_polar = JOINT.turns = 0;
  JOINT.other_angle = JOINT.phase = JOINT.paid_out = 0;
  JOINT.ratio = JOINT_COMMAND.ratio;
  JointAxis twist = JOINT_COMMAND.axes[AXIS_TWIST];
  bool counts_turns = (settings.rows & ROWS_HOLD_AXIS) != 0 && twist.low != twist.high;
  JOINT.angle = counts_turns ? 0 : 0.5 * twist.low + 0.5 * twist.high;
  if (joint_measures_length(settings.kind)) {
    start_length(joint_index, settings);
  }
}

// ---- Driving and reading

void set_motors(uint joint_index, uint axes) {
  JOINT.settings.rows = JOINT_COMMAND.settings.rows;
  KEEP_LOOP for (; axes != 0; axes &= axes - 1) {
    JointAxis given = JOINT_COMMAND.axes[findLSB(axes)];
    JOINT.axes[findLSB(axes)].motor_speed = given.motor_speed;
    JOINT.axes[findLSB(axes)].motor_effort = given.motor_effort;
    JOINT.axes[findLSB(axes)].servo_target = given.servo_target;
  }
}

void report_joint_state(uint joint_index) {
  JointSettings settings = JOINT.settings;
  joint_place_ends(joint_index);
  JointBody a = joint_body_between_ticks(joint_index, 0);
  JointBody b = joint_body_between_ticks(joint_index, 1);
  LinearAxes axes = linear_axes(joint_index, settings, a, b);
  Report report = report_make(settings.slots[0], REPORT_JOINT_LOAD, settings.id);
  report.impulse = axes.rows.force_a * JOINT.impulse;
  report.normal = joint_torque(joint_index, settings, a, b);
  SwingTwist parts = swing_twist(a.frame, b.frame);
  if (settings.kind == JOINT_GEAR) {
    report.normal = axes.rows.moment_a * JOINT.impulse - cross(a.arm, report.impulse);
    parts.swing = 0;
    parts.twist = gear_angles(joint_index, a, b).x;
  }
  report_send(report);

  vec3 separation = joint_separation(a, b);
  report.kind = REPORT_JOINT_POSITION;
  report.normal = quat_rotate(quat_inverse(b.frame), separation);
  report.impulse = vec3(parts.swing_axis.xy * parts.swing, parts.twist);
  report.point.cell.x = int(JOINT.turns) + int(turns_towards(parts.twist, JOINT.angle));
  report.point.offset.x = settings.kind == JOINT_PULLEY ? axes.values.x : length(separation);
  report_send(report);
}

void main() {
  if (gl_GlobalInvocationID.x >= parameters.count) {
    return;
  }
  uint joint_index = JOINT_COMMAND.joint_index;
  if (command_has(JOINT_COMMAND_CREATES)) {
    create_joint(joint_index);
  }
  if (JOINT_COMMAND.flags >> JOINT_COMMAND_MOTORS_SHIFT != 0) {
    set_motors(joint_index, JOINT_COMMAND.flags >> JOINT_COMMAND_MOTORS_SHIFT);
  }
  if (command_has(JOINT_COMMAND_READS)) {
    report_joint_state(joint_index);
  }
}
