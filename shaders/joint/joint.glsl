// A joint's two bodies, as the kernels load them.
#include "shaders/logic/report.glsl"
#include "shaders/solve/mover.glsl"

uint listed_joint(uint at) { return joint_words[at] & (1u << JOINT_COLOUR_SHIFT) - 1; }

// The position of one anchor between two ticks, or at the start of one.
Position end_position(uint joint_index, uint side) {
  uint slot = joints[joint_index].settings.slots[side];
  if (slot == JOINT_TO_WORLD) {
    return joints[joint_index].base;
  }
  return body_origin(bodies[slot], joints[joint_index].ends[side].anchor + solids[slot].origin);
}

// The angle of the first frame relative to the second, about Z.
float hinge_angle(Quat first, Quat second) {
  Quat between = quat_multiply(quat_inverse(second), first);
  return 2 * atan(between.w < 0 ? -between.v.z : between.v.z, abs(between.w));
}

struct End {
  Rigid rigid;
  vec3 arm;
  Quat frame;
};

// Loads one of a joint's bodies during the substeps.
End end_load(uint joint_index, uint side) {
  uint slot = joints[joint_index].settings.slots[side];
  Rigid rigid = rigid_static();
  if (joints[joint_index].ends[side].moves != 0) {
    rigid = mover_load(slot);
  } else if (slot != JOINT_TO_WORLD) {
    rigid = fixture_load(slot);
  }
  rigid.center += side == 1 ? joints[joint_index].apart : vec3(0);
  return End(rigid, axes_to_world(rigid.axes, joints[joint_index].ends[side].arm),
             quat_multiply(rigid.orientation, joints[joint_index].ends[side].hold));
}

// `angular_impulse` is in world axes.
void joint_kick(inout End a, inout End b, vec3 impulse, vec3 angular_impulse) {
  rigid_kick(a.rigid, impulse, cross(a.arm, impulse) + angular_impulse);
  rigid_kick(b.rigid, -impulse, -cross(b.arm, impulse) - angular_impulse);
}
