#version 460
// Reads the host's joint commands and the bodies that they name. Creates joints, sets their motors,
// and reports their state. An invocation handles one command.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"

layout(local_size_x = PAGE_SLOTS) in;

#define JOINT_COMMAND command_queue.joints[gl_GlobalInvocationID.x]

Quat orientation_of(uint slot) {
  if (slot == JOINT_TO_WORLD) {
    return Quat(vec3(0), 1);
  }
  return bodies[slot].orientation;
}

Position given_anchor(uint side) {
  uint slot = JOINT_COMMAND.settings.slots[side];
  Position given = JOINT_COMMAND.anchors[side];
  vec3 local = vec3(given.cell.x, given.cell.y, given.cell.z) + given.offset;
  return (JOINT_COMMAND.flags & JOINT_COMMAND_IS_LOCAL) != 0 && slot != JOINT_TO_WORLD
             ? body_origin(bodies[slot], local + body_properties[slot].origin)
             : given;
}

JointEnd make_end(uint slot, Position anchor, Quat frame) {
  Quat to_local = quat_inverse(orientation_of(slot));
  vec3 local = slot == JOINT_TO_WORLD
                   ? vec3(0)
                   : quat_rotate(to_local, position_difference(anchor, bodies[slot].position)) -
                         body_properties[slot].origin;
  return JointEnd(local, quat_multiply(to_local, frame), 0, 0, vec3(0), frame);
}

void create_joint() {
  JointSettings settings = JOINT_COMMAND.settings;
  uint a = settings.slots[0];
  uint b = settings.slots[1];
  // A static body's centre of mass is no sensible default for an anchor.
  bool a_has_center = slot_thawed_type(a) == BODY_DYNAMIC;
  bool b_has_center = b != JOINT_TO_WORLD && slot_thawed_type(b) == BODY_DYNAMIC;
  Position first = bodies[a].position;
  if ((JOINT_COMMAND.flags & JOINT_COMMAND_HAS_ANCHOR) != 0) {
    first = given_anchor(0);
  } else if (!a_has_center && settings.kind != JOINT_DISTANCE) {
    first = bodies[b].position;
  } else if (settings.kind == JOINT_FIXED && b_has_center) {
    first = position_move(first, 0.5 * position_difference(bodies[b].position, first));
  }
  Position second = first;
  if ((JOINT_COMMAND.flags & JOINT_COMMAND_HAS_ANCHOR << 1) != 0) {
    second = given_anchor(1);
  } else if (settings.kind == JOINT_DISTANCE) {
    second = bodies[b].position;
  }
  if (settings.kind == JOINT_DISTANCE) {
    float rest_length = length(position_difference(second, first));
    settings.high = settings.high < 0 ? max(rest_length, settings.low) : settings.high;
    settings.low = settings.low < 0 ? min(rest_length, settings.high) : settings.low;
  }
  vec3 axis = (JOINT_COMMAND.flags & JOINT_COMMAND_IS_LOCAL) != 0
                  ? quat_rotate(bodies[a].orientation, JOINT_COMMAND.axis)
                  : JOINT_COMMAND.axis;
  // The shortest rotation from Z to the axis, after half a turn if the axis points backwards.
  Quat frame = axis.z < 0 ? Quat(vec3(1 - axis.z, 0, axis.x), -axis.y)
                          : Quat(vec3(-axis.y, axis.x, 0), 1 + axis.z);
  frame = quat_unit(frame);
  // A row's compliance follows its inverse inertia. In the principal axes a slender body's bending
  // rows get none of its far greater inverse inertia about its length.
  if (settings.kind == JOINT_FIXED) {
    frame = quat_multiply(bodies[a].orientation, body_properties[a].principal);
  }
  joints[JOINT_COMMAND.joint_index].settings = settings;
  joints[JOINT_COMMAND.joint_index].ends[0] = make_end(a, first, frame);
  joints[JOINT_COMMAND.joint_index].ends[1] = make_end(b, second, frame);
  joints[JOINT_COMMAND.joint_index].world_anchor = second;
  joints[JOINT_COMMAND.joint_index].impulse = joints[JOINT_COMMAND.joint_index].angular_impulse =
      vec3(0);
  joints[JOINT_COMMAND.joint_index].motor_impulse =
      joints[JOINT_COMMAND.joint_index].limit_impulse = 0;
}

void report_joint_state(uint joint_index) {
  JointSettings settings = joints[joint_index].settings;
  Quat first = quat_multiply(orientation_of(settings.slots[0]), joints[joint_index].ends[0].frame);
  Quat second = quat_multiply(orientation_of(settings.slots[1]), joints[joint_index].ends[1].frame);
  Report report = report_make(settings.slots[0], REPORT_JOINT_STATE, settings.id);
  report.impulse = joints[joint_index].impulse;
  report.normal = quat_rotate(second, joints[joint_index].angular_impulse);
  report.point.offset.x = settings.kind == JOINT_HINGE ? hinge_angle(first, second) : 0;
  report.point.offset.y = length(position_difference(joint_anchor_position(joint_index, 0),
                                                     joint_anchor_position(joint_index, 1)));
  report_send(report);
}

void main() {
  if (gl_GlobalInvocationID.x >= parameters.count) {
    return;
  }
  if ((JOINT_COMMAND.flags & JOINT_COMMAND_CREATES) != 0) {
    create_joint();
  }
  if ((JOINT_COMMAND.flags & JOINT_COMMAND_SETS_MOTOR) != 0) {
    joints[JOINT_COMMAND.joint_index].settings.motor_speed = JOINT_COMMAND.settings.motor_speed;
    joints[JOINT_COMMAND.joint_index].settings.motor_torque = JOINT_COMMAND.settings.motor_torque;
  }
  if ((JOINT_COMMAND.flags & JOINT_COMMAND_READS) != 0) {
    report_joint_state(JOINT_COMMAND.joint_index);
  }
}
