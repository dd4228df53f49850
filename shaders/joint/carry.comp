#version 460
// Reads joints and solver bodies, before the first substep and after each. Prepares the joints of
// awake bodies, breaks those that a substep has overloaded, and adds the next substep's warm start
// to the bodies' accumulators. An invocation handles one joint.
#include "shaders/store.glsl"

#include "shaders/joint/joint.glsl"

layout(local_size_x = LIST_GROUP) in;

void prepare_joint(uint joint_index) {
  bool is_active = false;
  Position center = joints[joint_index].base;
  KEEP_LOOP for (int side = 1; side >= 0; side--) {
    uint slot = joints[joint_index].settings.slots[side];
    JointEnd end = joints[joint_index].ends[side];
    if (slot != JOINT_TO_WORLD) {
      Quat to_principal = quat_inverse(solids[slot].principal);
      joints[joint_index].ends[side].arm = quat_rotate(to_principal, end.anchor + solids[slot].origin);
      joints[joint_index].ends[side].hold = quat_multiply(to_principal, end.frame);
      joints[joint_index].apart = position_difference(center, bodies[slot].position);
      center = bodies[slot].position;
      is_active = is_active || (end.moves != 0 && standings[slot].rest.asleep == 0);
    }
  }
  joints[joint_index].is_active = uint(is_active && counters.overflowed == 0);
  joints[joint_index].is_strained = 0;
}

void break_or_warm_start(uint joint_index) {
  End a = end_load(joint_index, 0);
  End b = end_load(joint_index, 1);
  JointSettings settings = joints[joint_index].settings;
  if (joints[joint_index].is_strained != 0) {
    joints[joint_index].is_active = 0;
    Report report = report_of(settings.slots[0], REPORT_BROKEN, settings.id);
    report.point = position_move(bodies[settings.slots[0]].position, a.rigid.center + a.arm);
    report_send(report);
  } else if (parameters.stage != STAGE_LAST_RELAX) {
    a.rigid.velocity = a.rigid.angular_velocity = vec3(0);
    b.rigid.velocity = b.rigid.angular_velocity = vec3(0);
    joint_kick(a, b, joints[joint_index].impulse, quat_rotate(b.frame, joints[joint_index].twist));
    if (joints[joint_index].ends[0].moves != 0) {
      OWED_ADD(dealings[settings.slots[0]].by_contacts, a.rigid.velocity, a.rigid.angular_velocity)
    }
    if (joints[joint_index].ends[1].moves != 0) {
      OWED_ADD(dealings[settings.slots[1]].by_contacts, b.rigid.velocity, b.rigid.angular_velocity)
    }
  }
}

void main() {
  FOR_SHARE(at, parameters.count) {
    uint joint_index = listed_joint(at);
    if (parameters.stage == STAGE_SOLVE) {
      prepare_joint(joint_index);
    }
    if (joints[joint_index].is_active != 0) {
      break_or_warm_start(joint_index);
    }
  }
}
