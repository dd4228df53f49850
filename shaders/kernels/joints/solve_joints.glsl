// The joint solver. Reads joints and solver bodies, and writes impulses and velocities. A workgroup
// sweeps one joint island, colour by colour, until it has converged. `first` is the word of the
// first island in `joint_words`.
#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/joints/joint_rows.glsl"

// The number of the last sweep in which some joint changed. Sweeps take the two entries in turn, so
// that one can be read while the other is written.
shared uint last_changed_sweep[2];

// Returns how much the joint changed a velocity. `softness` is the share of its impulses that the
// joint holds back.
float solve_joint(uint joint_index, float softness) {
  JointSettings settings = joints[joint_index].settings;
  JointBody a = joint_body_load(joint_index, 0);
  JointBody b = joint_body_load(joint_index, 1);
  JointImpulses before =
      JointImpulses(joints[joint_index].impulse, joints[joint_index].angular_impulse,
                    joints[joint_index].motor_impulse, joints[joint_index].limit_impulse);
  JointImpulses impulses = before;
  vec3 error = a.rigid.center + a.arm - b.rigid.center - b.arm;
  vec3 velocity = pair_relative_velocity(a.rigid, b.rigid, ContactArms(a.arm, b.arm, 0));
  if (settings.kind == JOINT_DISTANCE) {
    joint_solve_distance(impulses, settings, a, b, error, velocity);
  } else {
    joint_solve_point(impulses, settings, a, b, error, velocity);
  }
  // A joint transmits no more than its breaking impulse, so a wall does not stop a car and then
  // crumble.
  vec2 requested = vec2(length(impulses.impulse), length(impulses.angular_impulse));
  vec2 limits = vec2(settings.break_force, settings.break_torque) * substep_seconds();
  vec2 kept = (1 - softness) * min(limits / max(requested, 1e-18), 1);
  impulses = JointImpulses(impulses.impulse * kept.x, impulses.angular_impulse * kept.y,
                           impulses.motor_impulse * kept.y, impulses.limit_impulse * kept.y);
  vec3 spin = a.rigid.angular_velocity - b.rigid.angular_velocity;
  joint_apply_impulse(a, b, impulses.impulse - before.impulse,
                      quat_rotate(b.frame, impulses.angular_impulse - before.angular_impulse));
  float change =
      distance(velocity, pair_relative_velocity(a.rigid, b.rigid, ContactArms(a.arm, b.arm, 0))) +
      distance(spin, a.rigid.angular_velocity - b.rigid.angular_velocity);
  if (!is_finite(change)) {
    return 0;
  }
  joints[joint_index].impulse = impulses.impulse;
  joints[joint_index].angular_impulse = impulses.angular_impulse;
  joints[joint_index].motor_impulse = impulses.motor_impulse;
  joints[joint_index].limit_impulse = impulses.limit_impulse;
  joints[joint_index].is_overloaded = uint(any(greaterThan(requested, limits)));
  if (joints[joint_index].ends[0].is_dynamic != 0) {
    solver_body_store_velocity(settings.slots[0], a.rigid);
  }
  if (joints[joint_index].ends[1].is_dynamic != 0) {
    solver_body_store_velocity(settings.slots[1], b.rigid);
  }
  return change;
}

void main() {
  bool relaxes = parameters.stage != STAGE_SOLVE;
  bias_rate = relaxes ? 0 : JOINT_BIAS_FACTOR / substep_seconds();
  KEEP_LOOP for (uint island = gl_WorkGroupID.x; island < parameters.count;
                 island += gl_NumWorkGroups.x) {
    uint word = parameters.first + island * JOINT_ISLAND_WORDS;
    uint end = joint_words[word] + joint_words[word + 1];
    barrier(); // the previous island may still be reading last_changed_sweep
    last_changed_sweep[0] = last_changed_sweep[1] = 0;
    barrier();
    KEEP_LOOP for (uint sweep = 1, sweeps = JOINT_MAX_SWEEPS; sweep <= sweeps; sweep++) {
      uint at = joint_words[word] + gl_LocalInvocationID.x;
      KEEP_LOOP for (uint colour = 0; colour < joint_words[word + 2]; colour++) {
        KEEP_LOOP for (; at < end && joint_words[at] >> JOINT_COLOUR_SHIFT == colour;
                       at += gl_WorkGroupSize.x) {
          if (joints[listed_joint(at)].is_active != 0 &&
              solve_joint(listed_joint(at), relaxes ? 0 : JOINT_SOFTNESS) > JOINT_TOLERANCE) {
            last_changed_sweep[sweep & 1] = sweep;
          }
        }
        groupMemoryBarrier();
        barrier();
      }
      sweeps = last_changed_sweep[sweep & 1] == sweep ? sweeps : 0;
    }
  }
}
