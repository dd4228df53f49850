#version 460
// Reads joints and solver bodies, before the first substep and after each. Prepares the joints of
// awake bodies, breaks those that a substep has overloaded, and adds the next substep's warm start
// to the bodies' accumulators. An invocation handles one joint.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"

layout(local_size_x = LIST_GROUP) in;

void prepare_joint(uint joint_index) {
  bool is_active = false;
  Position center = joints[joint_index].world_anchor;
  KEEP_LOOP for (int side = 1; side >= 0; side--) {
    uint slot = joints[joint_index].settings.slots[side];
    JointEnd end = joints[joint_index].ends[side];
    if (slot != JOINT_TO_WORLD) {
      Quat to_principal = quat_inverse(body_properties[slot].principal);
      joints[joint_index].ends[side].arm =
          quat_rotate(to_principal, end.anchor + body_properties[slot].origin);
      joints[joint_index].ends[side].principal_frame = quat_multiply(to_principal, end.frame);
      joints[joint_index].center_offset = position_difference(center, bodies[slot].position);
      center = bodies[slot].position;
      is_active = is_active || (end.is_dynamic != 0 && tick_states[slot].sleep.asleep == 0);
    }
  }
  joints[joint_index].is_active = uint(is_active && counters.overflowed == 0);
  joints[joint_index].is_overloaded = 0;
}

void break_or_warm_start(uint joint_index) {
  JointBody a = joint_body_load(joint_index, 0);
  JointBody b = joint_body_load(joint_index, 1);
  JointSettings settings = joints[joint_index].settings;
  if (joints[joint_index].is_overloaded != 0) {
    joints[joint_index].is_active = 0;
    Report report = report_make(settings.slots[0], REPORT_BROKEN, settings.id);
    report.point = position_move(bodies[settings.slots[0]].position, a.rigid.center + a.arm);
    report_send(report);
  } else if (parameters.stage != STAGE_LAST_RELAX) {
    a.rigid.velocity = a.rigid.angular_velocity = vec3(0);
    b.rigid.velocity = b.rigid.angular_velocity = vec3(0);
    joint_apply_impulse(a, b, joints[joint_index].impulse,
                        quat_rotate(b.frame, joints[joint_index].angular_impulse));
    if (joints[joint_index].ends[0].is_dynamic != 0) {
      ACCUMULATOR_ADD(solver_bodies_cold[settings.slots[0]].contact_accumulator, a.rigid.velocity,
                      a.rigid.angular_velocity)
    }
    if (joints[joint_index].ends[1].is_dynamic != 0) {
      ACCUMULATOR_ADD(solver_bodies_cold[settings.slots[1]].contact_accumulator, b.rigid.velocity,
                      b.rigid.angular_velocity)
    }
  }
}

void main() {
  FOR_GRID_STRIDE(at, parameters.count) {
    uint joint_index = listed_joint(at);
    if (parameters.stage == STAGE_SOLVE) {
      prepare_joint(joint_index);
    }
    if (joints[joint_index].is_active != 0) {
      break_or_warm_start(joint_index);
    }
  }
}
