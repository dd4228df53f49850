#version 460
// Reads joints. Flags their bodies for the many-body solver, unites their islands, and lists for
// each body the joints that disable its collision with another. Notes the motor that may turn a
// body fast. An invocation handles one joint.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/broadphase/islands.glsl"
#include "shaders/kernels/common/swept_box.glsl"

#include "shaders/kernels/joints/motor_forecast.glsl"

layout(local_size_x = LIST_GROUP) in;

void link_joint(uint joint_index) {
  JointSettings settings = joints[joint_index].settings;
  uvec2 both = uvec2(settings.slots[0], settings.slots[1]);
  bool both_live = slot_has_flag(both.x, TICK_LIVE) &&
                   (both.y == JOINT_TO_WORLD || slot_has_flag(both.y, TICK_LIVE));
  uint joint_hash =
      uint(mix_bits(uint64_t(settings.id) << 32 | floatBitsToUint(settings.motor_speed))) +
      floatBitsToUint(settings.motor_torque);
  bool motor_turns =
      settings.motor_speed != 0 &&
      abs(joints[joint_index].motor_impulse) < 0.9 * settings.motor_torque * substep_seconds();
  KEEP_LOOP for (uint side = 0; side < 2; side++) {
    bool is_dynamic = both_live && both.x != JOINT_TO_WORLD && slot_is_dynamic(both.x);
    joints[joint_index].ends[side].is_dynamic = uint(is_dynamic);
    if (is_dynamic) {
      uint before = atomicOr(tick_states[both.x].flags,
                             TICK_IN_SOLVER | TICK_JOINTED | (motor_turns ? TICK_MOTORED : 0));
      atomicOr(tick_states[both.x].flags, (before & TICK_JOINTED) != 0 ? TICK_LINKS_JOINTS : 0);
      atomicAdd(tick_states[both.x].neighbour_hash,
                joint_hash + (both.y != JOINT_TO_WORLD ? neighbour_hash_term(both.y) : 0));
      if (settings.collides == 0 && both.y != JOINT_TO_WORLD &&
          !shape_has(body_properties[both.y].shape_type, TRAIT_TRIANGLES)) {
        joints[joint_index].ends[side].next =
            atomicExchange(tick_states[both.x].first_joint, joint_index + 1);
      }
    }
    if (motor_reach(joint_index, side) > 0) {
      request_kernels(POOL_TURNING);
      // The id decides between two motors, since an index depends on the other worlds.
      atomicMax(body_motors[both.x], uint64_t(settings.id) << 32 | joint_index + 1);
    }
    both = both.yx;
  }
  if (can_move(both.x) && can_move(both.y) &&
      (worlds[tick_states[both.x].world].sleeps != 0 || measures_islands())) {
    islands_union(both.x, both.y);
  }
}

void main() {
  FOR_GRID_STRIDE(at, parameters.count) { link_joint(listed_joint(at)); }
}
