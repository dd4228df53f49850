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

// It changes with the joint's motors, which so wake its bodies.
uint joint_hash_of(uint joint_index, JointSettings settings) {
  uint64_t hash = mix_bits(uint64_t(settings.id));
  KEEP_LOOP for (uint left = rows_set(settings.rows, ROWS_MOTORED); left != 0; left &= left - 1) {
    JointAxis axis = JOINT.axes[findLSB(left)];
    uvec3 bits = floatBitsToUint(vec3(axis.motor_speed, axis.motor_effort, axis.servo_target));
    hash = mix_bits(mix_bits(hash ^ uint64_t(bits.x) << 32 ^ bits.y) ^ bits.z) + left;
  }
  return uint(hash);
}

void link_joint(uint joint_index) {
  JointSettings settings = JOINT.settings;
  uvec2 both = uvec2(settings.slots[0], settings.slots[1]);
  bool both_live = slot_has_flag(both.x, TICK_LIVE) &&
                   (both.y == JOINT_TO_WORLD || slot_has_flag(both.y, TICK_LIVE));
  uint joint_hash = joint_hash_of(joint_index, settings);
  uint tick_flags = TICK_IN_SOLVER | TICK_JOINTED | (JOINT.is_driving != 0 ? TICK_MOTORED : 0) |
                    (joint_is_swept(settings.flags, settings.rows) ? 0 : TICK_PRECISE_JOINT);
  KEEP_LOOP for (uint side = 0; side < 2; side++) {
    bool is_dynamic = both_live && both.x != JOINT_TO_WORLD && slot_is_dynamic(both.x);
    JOINT.ends[side].mobility = 0;
    if (is_dynamic) {
      JOINT.ends[side].mobility = JOINT_END_MOVES | body_properties[both.x].flags & BODY_FLAG_LOCKS;
      uint before = atomicOr(tick_states[both.x].flags, tick_flags);
      atomicOr(tick_states[both.x].flags, (before & TICK_JOINTED) != 0 ? TICK_LINKS_JOINTS : 0);
      atomicAdd(tick_states[both.x].neighbour_hash,
                joint_hash + (both.y != JOINT_TO_WORLD ? neighbour_hash_term(both.y) : 0));
      if ((settings.flags & JOINT_COLLIDES) == 0 && both.y != JOINT_TO_WORLD &&
          !shape_has(body_properties[both.y].shape_type, TRAIT_TRIANGLES)) {
        JOINT.ends[side].next = atomicExchange(tick_states[both.x].first_joint, joint_index + 1);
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
