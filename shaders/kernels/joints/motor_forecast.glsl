// What a hinge's motor is about to do to one of its bodies. It can bring a bat from rest to full
// speed within a substep, and the bat's velocity shows nothing of that beforehand.
#include "shaders/kernels/broadphase/fast_turning.glsl"
#include "shaders/kernels/joints/row_law.glsl"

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

// The speed that a hinge's motor asks for, or 0 if it has none or is holding it against a limit.
float motor_forecast_speed(uint joint_index) {
  JointAxis axis = JOINT.axes[AXIS_TWIST];
  float angle = JOINT.angle + TWO_PI * float(int(JOINT.turns));
  float speed = motor_rate(axis, angle, 1e9);
  float room = speed > 0 ? axis.high - angle : angle - axis.low;
  return room > SERVO_TOLERANCE ? speed : 0;
}

bool is_driven_hinge(uint rows) {
  return (rows & ROWS_HOLD_AXIS) != 0 && has_axis(rows_set(rows, ROWS_MOTORED), AXIS_TWIST);
}

// How far the motor may move the body's surface in this tick, or 0 if it cannot turn it fast.
float motor_reach(uint joint_index, uint side) {
  uint slot = JOINT.settings.slots[side];
  if (!is_driven_hinge(JOINT.settings.rows) || slot == JOINT_TO_WORLD ||
      body_headers[slot].generation == 0 || !slot_is_dynamic(slot)) {
    return 0;
  }
  JointEnd end = JOINT.ends[side];
  float reachable =
      length(bodies[slot].angular_velocity) +
      motor_acceleration(slot, end, JOINT.axes[AXIS_TWIST].motor_effort) * parameters.tick_seconds;
  float angle = min(abs(motor_forecast_speed(joint_index)), reachable) * parameters.tick_seconds;
  float radius = motor_lever(slot, end) + box_radius(body_properties[slot].reach);
  return turns_fast(slot, quat_axes(end.frame).z * angle) ? min(angle, 2) * radius : 0;
}

// Adds the speed that the body's motor, if it has one, will give it in this substep.
void add_motor_speed(uint slot, inout RigidBody rigid) {
  uint motor = slot_has_flag(slot, TICK_TURNS_FAST) ? uint(body_motors[slot]) : 0;
  uint joint_index = motor - 1;
  float speed = motor != 0 ? motor_forecast_speed(joint_index) : 0;
  if (speed == 0) {
    return;
  }
  uint side = JOINT.settings.slots[0] == slot ? 0 : 1;
  JointBody own = joint_body_load(joint_index, side);
  vec3 axis = quat_axes(own.frame).z * (side == 0 ? 1 : -1);
  vec3 spin =
      rigid.angular_velocity - joint_body_load(joint_index, 1 - side).rigid.angular_velocity;
  float most = motor_acceleration(slot, JOINT.ends[side], JOINT.axes[AXIS_TWIST].motor_effort) *
               substep_seconds();
  vec3 change = axis * clamp(speed - dot(axis, spin), -most, most);
  rigid.angular_velocity += change;
  rigid.velocity += cross(own.arm, change);
}
