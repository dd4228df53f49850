// A joint's two bodies, as the kernels load them.
#include "shaders/kernels/common/report.glsl"
#include "shaders/kernels/joints/joint_list.glsl"
#include "shaders/kernels/solver/solver_body.glsl"

// The joints that this kernel solves.
#ifdef REFINED
#define OWN_ACTIVITY JOINT_IS_REFINED
#else
#define OWN_ACTIVITY JOINT_IS_ACTIVE
#endif

// The position of one anchor between two ticks, or at the start of one.
Position joint_anchor_position(uint joint_index, uint side) {
  uint slot = joints[joint_index].settings.slots[side];
  if (slot == JOINT_TO_WORLD) {
    return joints[joint_index].world_anchor;
  }
  return body_origin(bodies[slot],
                     joints[joint_index].ends[side].anchor + body_properties[slot].origin);
}

// The angle of the first frame relative to the second, about Z.
float hinge_angle(Quat first, Quat second) {
  Quat between = quat_multiply(quat_inverse(second), first);
  return 2 * atan(between.w < 0 ? -between.v.z : between.v.z, abs(between.w));
}

struct JointBody {
  RigidBody rigid;
  vec3 arm;
  Quat frame;
};

// Loads one of a joint's bodies during the substeps.
JointBody joint_body_load(uint joint_index, uint side) {
  uint slot = joints[joint_index].settings.slots[side];
  RigidBody rigid = rigid_static();
  if (joints[joint_index].ends[side].is_dynamic != 0) {
    rigid = constrained_body_load(slot);
  } else if (slot != JOINT_TO_WORLD) {
    rigid = kinematic_body_load(slot);
  }
  rigid.center += side == 1 ? joints[joint_index].center_offset : vec3(0);
  return JointBody(
      rigid, axes_to_world(rigid.axes, joints[joint_index].ends[side].arm),
      quat_multiply(rigid.orientation, joints[joint_index].ends[side].principal_frame));
}

// From the second anchor to the first.
vec3 joint_separation(JointBody a, JointBody b) {
  return a.rigid.center + a.arm - b.rigid.center - b.arm;
}

// The directions of a joint's linear rows. A distance joint has only the first.
mat3 joint_directions(uint kind, vec3 separation) {
  vec3 along = length(separation) > 1e-6 ? normalize(separation) : vec3(0, 1, 0);
  return kind == JOINT_DISTANCE ? mat3(along, vec3(0), vec3(0)) : mat3(1);
}

// `angular_impulse` is in world axes.
void joint_apply_impulse(inout JointBody a, inout JointBody b, vec3 impulse, vec3 angular_impulse) {
  rigid_apply_impulse(a.rigid, impulse, cross(a.arm, impulse) + angular_impulse);
  rigid_apply_impulse(b.rigid, -impulse, -cross(b.arm, impulse) - angular_impulse);
}
