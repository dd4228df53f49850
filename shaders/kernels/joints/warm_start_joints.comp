#version 460
// Reads joints and solver bodies, before the first substep and after each. Prepares the joints of
// awake bodies, breaks those that a substep has overloaded, and adds the next substep's warm start
// to the bodies' accumulators. An invocation handles one joint.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/joints/warm_start.glsl"

layout(local_size_x = LIST_GROUP) in;

// Returns whether the joint is to be solved.
bool prepare_joint(uint joint_index) {
  uint activity = JOINT_IS_IDLE;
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
      if (end.is_dynamic != 0 && tick_states[slot].sleep.asleep == 0 && counters.overflowed == 0) {
        activity =
            solver_body_has_flag(slot, SOLVER_BODY_REFINED) ? JOINT_IS_REFINED : JOINT_IS_ACTIVE;
        step_share = 1 / solver_body_microsteps(slot);
      }
    }
  }
  joints[joint_index].activity = activity;
  joints[joint_index].is_overloaded = 0;
  return activity != JOINT_IS_IDLE;
}

void main() {
  FOR_GRID_STRIDE(at, parameters.count) {
    uint joint_index = listed_joint(at);
    if (parameters.stage == STAGE_SOLVE ? prepare_joint(joint_index)
                                        : joints[joint_index].activity == JOINT_IS_ACTIVE) {
      joint_break_or_warm_start(joint_index);
    }
  }
}
