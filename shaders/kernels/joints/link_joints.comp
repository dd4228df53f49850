#version 460
// Reads joints. Flags their bodies for the many-body solver, unites their islands, and lists for
// each body the joints that disable its collision with another. Notes the motor that may turn a
// body fast, and how far a ragdoll's joints may pull its parts. An invocation handles one joint,
// and one joint island.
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

// The body at one end of one of an island's joints, or JOINT_TO_WORLD if it is not in this tick.
uint island_end(JointIsland island, uint end) {
  uint slot = joints[listed_joint(island.first + end / 2)].settings.slots[end % 2];
  return slot != JOINT_TO_WORLD && slot_has_flag(slot, TICK_LIVE) ? slot : JOINT_TO_WORLD;
}

// Within a tick, a ragdoll's joints may give any part the velocity of another. A hit on one part
// may also whip another forward, as it does the far end of a plank. So a part needs contacts well
// off its own path. A pull of less than its thickness cannot take its centre through anything.
void foresee_pulls(JointIsland island) {
  bool is_ragdoll = island.count <= SKELETON_MAX_JOINTS &&
                    (joints[listed_joint(island.first)].settings.flags & JOINT_IS_SWEPT) != 0;
  uint ends = is_ragdoll ? 2 * island.count : 0;
  vec3 low = vec3(MAX_SPEED);
  vec3 high = vec3(-MAX_SPEED);
  KEEP_LOOP for (uint end = 0; end < ends; end++) {
    uint slot = island_end(island, end);
    if (slot != JOINT_TO_WORLD) {
      low = min(low, bodies[slot].velocity);
      high = max(high, bodies[slot].velocity);
    }
  }
  bool is_calm = length(max(abs(low), abs(high))) * parameters.tick_seconds < 0.5 * PAIR_MARGIN;
  KEEP_LOOP for (uint end = 0; end < ends && !is_calm; end++) {
    uint slot = island_end(island, end);
    if (slot != JOINT_TO_WORLD && slot_is_dynamic(slot)) {
      vec3 velocity = bodies[slot].velocity;
      float half_thickness = -v3_max_component(-body_properties[slot].hull.extent);
      float pull = length(max(high - velocity, velocity - low)) * parameters.tick_seconds;
      float whipped = pull + 0.5 * length(velocity) * parameters.tick_seconds;
      // The narrow phase has its own allowance for the whip.
      tick_states[slot].push_distance = pull > half_thickness ? floatBitsToUint(pull) : 0;
      swept_aabbs[slot].joint_pull = whipped > half_thickness ? whipped : 0;
    }
  }
}

void main() {
  FOR_GRID_STRIDE(at, parameters.count) { link_joint(listed_joint(at)); }
  FOR_GRID_STRIDE(at, parameters.joint_islands) { foresee_pulls(joint_islands[at]); }
}
