#version 460
// Reads joints. Sends their bodies to the many-body solver, makes them one island, and lists for
// each body the joints that keep it from meeting another. An invocation handles one joint.
#include "shaders/store.glsl"

#include "shaders/joint/joint.glsl"

#include "shaders/collide/islands.glsl"

layout(local_size_x = LIST_GROUP) in;

void link(uint place) {
  JointSettings settings = joints[place].settings;
  uvec2 both = uvec2(settings.slots[0], settings.slots[1]);
  bool is_whole =
      slot_is(both.x, IS_LIVE) && (both.y == JOINT_TO_WORLD || slot_is(both.y, IS_LIVE));
  uint company =
      uint(mix_bits(uint64_t(settings.id) << 32 | floatBitsToUint(settings.motor_speed))) +
      floatBitsToUint(settings.motor_torque);
  bool turns = settings.motor_speed != 0 &&
               abs(joints[place].motor) < 0.9 * settings.motor_torque * substep_seconds();
  uint moving = 0;
  KEEP_LOOP for (uint side = 0; side < 2; side++) {
    bool moves = is_whole && both.x != JOINT_TO_WORLD && solids[both.x].role != ROLE_STATIC;
    joints[place].ends[side].moves = uint(moves);
    if (moves) {
      moving++;
      atomicOr(standings[both.x].flags, IS_JOINED | IS_JOINTED | (turns ? IS_MOTORED : 0));
      atomicAdd(standings[both.x].company,
                company + (both.y != JOINT_TO_WORLD ? company_of(both.y) : 0));
      if (settings.collides == 0 && both.y != JOINT_TO_WORLD && solids[both.y].form != FORM_LEVEL) {
        joints[place].ends[side].next = atomicExchange(standings[both.x].first_joint, place + 1);
      }
    }
    both = both.yx;
  }
  if (moving == 2 && worlds[standings[both.x].world].sleeps != 0) {
    islands_join(both.x, both.y);
  }
}

void main() {
  FOR_SHARE(at, parameters.count) { link(listed_joint(at)); }
}
