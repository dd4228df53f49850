#version 460
// Reads joints and solver bodies, before the first substep and after each. Prepares the joints of
// awake bodies, breaks those that a substep has overloaded, and adds the next substep's warm start
// to the bodies' accumulators. An invocation handles one joint.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/joints/joint_rows.glsl"
#include "shaders/kernels/joints/warm_start.glsl"

layout(local_size_x = LIST_GROUP) in;

// Returns whether the joint is to be solved.
bool prepare_joint(uint joint_index) {
  uint activity = JOINT_IS_IDLE;
  joint_place_ends(joint_index);
  KEEP_LOOP for (uint side = 0; side < 2; side++) {
    uint slot = JOINT.settings.slots[side];
    if (JOINT.ends[side].mobility != 0 && tick_states[slot].sleep.asleep == 0 &&
        counters.overflowed == 0) {
      activity =
          solver_body_has_flag(slot, SOLVER_BODY_REFINED) ? JOINT_IS_REFINED : JOINT_IS_ACTIVE;
      step_share = 1 / solver_body_microsteps(slot);
    }
  }
  JOINT.activity = activity;
  JOINT.is_overloaded = 0;
  // A row that has lost its motor may be unused now.
  uint used = rows_used(JOINT.settings.rows);
  if (activity != JOINT_IS_IDLE) {
    JOINT.impulse *= axis_mask(used, AXIS_X);
    JOINT.angular_impulse *= axis_mask(used, AXIS_SWING_X);
    JOINT.is_driving &= uint(rows_set(JOINT.settings.rows, ROWS_MOTORED) != 0);
  }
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
