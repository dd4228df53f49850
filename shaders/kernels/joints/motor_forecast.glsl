// What a hinge's motor is about to do to one of its bodies. It can bring a bat from rest to full
// speed within a substep, and the bat's velocity shows nothing of that beforehand.
#include "shaders/kernels/broadphase/fast_turning.glsl"

// Whether the joint has a motor that is not holding it against a limit.
bool motor_is_free(uint joint_index) {
  return joints[joint_index].settings.kind == JOINT_HINGE &&
         joints[joint_index].settings.motor_torque > 0 &&
         joints[joint_index].settings.motor_speed * joints[joint_index].limit_impulse >= 0;
}

// From the hinge's axis to the centre of mass.
float motor_lever(uint slot, JointEnd end) {
  return length(v3_reject(end.anchor + body_properties[slot].origin, quat_axes(end.frame).z));
}

// The most angular acceleration that the motor can give the body by itself.
float motor_acceleration(uint slot, JointEnd end, float torque) {
  vec3 axis = quat_rotate(quat_inverse(body_properties[slot].principal), quat_axes(end.frame).z);
  float lever = motor_lever(slot, end);
  return torque / (dot(axis * axis, body_properties[slot].inertia) +
                   body_properties[slot].mass * lever * lever);
}

// How far the motor may move the body's surface in this tick, or 0 if it cannot turn it fast.
float motor_reach(uint joint_index, uint side) {
  uint slot = joints[joint_index].settings.slots[side];
  if (!motor_is_free(joint_index) || slot == JOINT_TO_WORLD || body_headers[slot].generation == 0 ||
      !slot_is_dynamic(slot)) {
    return 0;
  }
  JointEnd end = joints[joint_index].ends[side];
  float reachable = length(bodies[slot].angular_velocity) +
                    motor_acceleration(slot, end, joints[joint_index].settings.motor_torque) *
                        parameters.tick_seconds;
  float angle =
      min(abs(joints[joint_index].settings.motor_speed), reachable) * parameters.tick_seconds;
  float radius = motor_lever(slot, end) + box_radius(body_properties[slot].reach);
  return turns_fast(slot, quat_axes(end.frame).z * angle) ? min(angle, 2) * radius : 0;
}
