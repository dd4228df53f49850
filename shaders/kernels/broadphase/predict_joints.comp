#version 460
// Reads the hinges. For each slender body that a motor may turn fast, writes how far its surface
// may move. update_aabbs.comp takes that and clears it. An invocation handles one joint.
//
// Most ticks leave this kernel out, and joints/link_joints.comp notices if it was needed.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"
#include "shaders/kernels/common/swept_box.glsl"

#include "shaders/kernels/joints/motor_forecast.glsl"

layout(local_size_x = LIST_GROUP) in;

void main() {
  FOR_GRID_STRIDE(at, parameters.count) {
    uint joint_index = listed_joint(at);
    KEEP_LOOP for (uint side = 0; side < 2; side++) {
      float reach = motor_reach(joint_index, side);
      if (reach > 0) {
        atomicMax(body_loads[joints[joint_index].settings.slots[side]].motor_reach,
                  floatBitsToUint(reach));
      }
    }
  }
}
