// A joint's two bodies, as the kernels load them.
#include "shaders/physics/joints/axis_locks.h"
#include "shaders/physics/math/matrix.h"
#include "shaders/kernels/common/report.glsl"
#include "shaders/kernels/joints/joint_list.glsl"
#include "shaders/kernels/solver/solver_body.glsl"

// The joints that this kernel solves.
#ifdef REFINED
#define OWN_ACTIVITY JOINT_IS_REFINED
#else
#define OWN_ACTIVITY JOINT_IS_ACTIVE
#endif

#define JOINT joints[joint_index]

mat3 matrix_from(Axes axes) { return mat3(axes.x, axes.y, axes.z); }

Axes axes_from(mat3 m) { return Axes(m[0], m[1], m[2]); }

mat3 scale_columns(mat3 m, vec3 scales) {
  return mat3(m[0] * scales.x, m[1] * scales.y, m[2] * scales.z);
}

bool has_axis(uint set, uint axis) { return (set >> axis & 1) != 0; }

// 1 for each of three axes that is in the set, and 0 for each that is not.
vec3 axis_mask(uint set, uint first_axis) {
  return vec3(uvec3(set) >> first_axis + uvec3(0, 1, 2) & 1);
}

struct JointBody {
  RigidBody rigid;
  vec3 arm;
  Quat frame;
  // The spin that the curves of a step are foreseen from. In STAGE_SOLVE its own has had the warm
  // start, which is far off after a jerk.
  vec3 settled_spin;
  // The roots of its inverse mass along each world axis and of its inverse inertia, with its locks.
  vec3 sliding;
  mat3 turning;
  // Its inverse mass and least inverse inertia if it had no locks. Zero if it has none.
  vec2 unlocked;
};

// `arm` and `frame` are in the principal axes.
JointBody joint_body_make(RigidBody rigid, vec3 arm, Quat frame) {
  return JointBody(rigid, axes_to_world(rigid.axes, arm), quat_multiply(rigid.orientation, frame),
                   rigid.angular_velocity, vec3(sqrt(rigid.inverse_mass)),
                   matrix_from(inverse_inertia_root(rigid)), vec2(0));
}

void joint_body_lock(inout JointBody body, uint slot, uint locks) {
  Axes root = axes_from(body.turning);
  vec3 unused_spin = vec3(0);
  lock_spin(root, unused_spin, locks);
  body.turning = matrix_from(root);
  body.sliding *= free_axes(locks, BODY_LINEAR_LOCKS_SHIFT);
  body.unlocked = step_share /
                  vec2(body_properties[slot].mass, v3_max_component(body_properties[slot].inertia));
}

// Loads one of a joint's bodies during the substeps.
JointBody joint_body_load(uint joint_index, uint side) {
  uint slot = JOINT.settings.slots[side];
  uint mobility = JOINT.ends[side].mobility;
  RigidBody rigid = rigid_static();
  if (mobility != 0) {
    rigid = constrained_body_load(slot);
  } else if (slot != JOINT_TO_WORLD) {
    rigid = kinematic_body_load(slot);
  }
  rigid.center += side == 1 ? JOINT.center_offset : vec3(0);
  JointBody body = joint_body_make(rigid, JOINT.ends[side].arm, JOINT.ends[side].principal_frame);
  if (mobility != 0 && step_stage == STAGE_SOLVE) {
    body.settled_spin = solver_body_settled_spin(slot);
  }
  if ((mobility & BODY_FLAG_LOCKS) != 0) {
    joint_body_lock(body, slot, mobility);
  }
  return body;
}

// `moment` is about the centre of mass.
void joint_body_push(inout JointBody body, vec3 impulse, vec3 moment) {
  body.rigid.velocity += impulse * body.sliding * body.sliding;
  body.rigid.angular_velocity += (body.turning * moment) * body.turning;
}

// From the second anchor to the first.
vec3 joint_separation(JointBody a, JointBody b) {
  return a.rigid.center + a.arm - b.rigid.center - b.arm;
}

// Writes what follows from where the bodies are at the start of a tick.
void joint_place_ends(uint joint_index) {
  Position center = JOINT.world_anchor;
  KEEP_LOOP for (int side = 1; side >= 0; side--) {
    uint slot = JOINT.settings.slots[side];
    if (slot != JOINT_TO_WORLD) {
      Quat to_principal = quat_inverse(body_properties[slot].principal);
      JOINT.ends[side].arm =
          quat_rotate(to_principal, JOINT.ends[side].anchor + body_properties[slot].origin);
      JOINT.ends[side].principal_frame = quat_multiply(to_principal, JOINT.ends[side].frame);
      JOINT.center_offset = position_difference(center, bodies[slot].position);
      center = bodies[slot].position;
    }
  }
  if (JOINT.settings.kind == JOINT_PULLEY) {
    JOINT.pulley_offset = position_difference(JOINT.world_anchor, center);
  }
}
