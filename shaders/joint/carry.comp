#version 460
// Runs before the first substep and after each. Readies the joints of waking bodies, breaks those
// that a substep has strained, and owes the bodies the impulses that start the next. An invocation
// handles one joint.
#include "shaders/store.glsl"

#include "shaders/joint/joint.glsl"

layout(local_size_x = LIST_GROUP) in;

void ready(uint place) {
  bool is_active = false;
  Position center = joints[place].base;
  KEEP_LOOP for (int side = 1; side >= 0; side--) {
    uint slot = joints[place].settings.slots[side];
    JointEnd end = joints[place].ends[side];
    if (slot != JOINT_TO_WORLD) {
      Quat back = quat_inverse(solids[slot].principal);
      joints[place].ends[side].arm = quat_rotate(back, end.anchor + solids[slot].origin);
      joints[place].ends[side].hold = quat_multiply(back, end.frame);
      joints[place].apart = position_difference(center, bodies[slot].position);
      center = bodies[slot].position;
      is_active = is_active || (end.moves != 0 && standings[slot].rest.asleep == 0);
    }
  }
  joints[place].is_active = uint(is_active && counters.overflowed == 0);
  joints[place].is_strained = 0;
}

void carry(uint place) {
  End a = end_load(place, 0);
  End b = end_load(place, 1);
  JointSettings settings = joints[place].settings;
  if (joints[place].is_strained != 0) {
    joints[place].is_active = 0;
    Report report = report_of(settings.slots[0], REPORT_BROKEN, settings.id);
    report.point = position_move(bodies[settings.slots[0]].position, a.rigid.center + a.arm);
    report_send(report);
  } else if (parameters.stage != STAGE_LAST_RELAX) {
    a.rigid.velocity = a.rigid.angular_velocity = vec3(0);
    b.rigid.velocity = b.rigid.angular_velocity = vec3(0);
    joint_kick(a, b, joints[place].impulse, quat_rotate(b.frame, joints[place].twist));
    if (joints[place].ends[0].moves != 0) {
      OWED_ADD(dealings[settings.slots[0]].by_contacts, a.rigid.velocity, a.rigid.angular_velocity)
    }
    if (joints[place].ends[1].moves != 0) {
      OWED_ADD(dealings[settings.slots[1]].by_contacts, b.rigid.velocity, b.rigid.angular_velocity)
    }
  }
}

void main() {
  FOR_SHARE(at, parameters.count) {
    uint place = listed_joint(at);
    if (parameters.stage == STAGE_SOLVE) {
      ready(place);
    }
    if (joints[place].is_active != 0) {
      carry(place);
    }
  }
}
