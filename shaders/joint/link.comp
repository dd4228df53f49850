#version 460
// Reads joints. Flags their bodies for the many-body solver, unites their islands, and lists for
// each body the joints that disable its collision with another. An invocation handles one joint.
#include "shaders/store.glsl"

#include "shaders/joint/joint.glsl"

#include "shaders/collide/islands.glsl"

layout(local_size_x = LIST_GROUP) in;

void link_joint(uint joint_index) {
  JointSettings settings = joints[joint_index].settings;
  uvec2 both = uvec2(settings.slots[0], settings.slots[1]);
  bool both_live =
      slot_is(both.x, IS_LIVE) && (both.y == JOINT_TO_WORLD || slot_is(both.y, IS_LIVE));
  uint joint_hash =
      uint(mix_bits(uint64_t(settings.id) << 32 | floatBitsToUint(settings.motor_speed))) +
      floatBitsToUint(settings.motor_torque);
  bool motor_turns = settings.motor_speed != 0 &&
               abs(joints[joint_index].motor) < 0.9 * settings.motor_torque * substep_seconds();
  uint dynamic_count = 0;
  KEEP_LOOP for (uint side = 0; side < 2; side++) {
    bool is_dynamic = both_live && both.x != JOINT_TO_WORLD && solids[both.x].role != ROLE_STATIC;
    joints[joint_index].ends[side].moves = uint(is_dynamic);
    if (is_dynamic) {
      dynamic_count++;
      atomicOr(standings[both.x].flags, IS_JOINED | IS_JOINTED | (motor_turns ? IS_MOTORED : 0));
      atomicAdd(standings[both.x].company,
                joint_hash + (both.y != JOINT_TO_WORLD ? company_of(both.y) : 0));
      if (settings.collides == 0 && both.y != JOINT_TO_WORLD && solids[both.y].form != FORM_LEVEL) {
        joints[joint_index].ends[side].next = atomicExchange(standings[both.x].first_joint, joint_index + 1);
      }
    }
    both = both.yx;
  }
  if (dynamic_count == 2 && worlds[standings[both.x].world].sleeps != 0) {
    islands_join(both.x, both.y);
  }
}

void main() {
  FOR_SHARE(at, parameters.count) { link_joint(listed_joint(at)); }
}
