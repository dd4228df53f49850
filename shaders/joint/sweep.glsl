// The joint solver. Reads joints and solver bodies, and writes impulses and velocities. A workgroup
// sweeps one joint island, colour by colour, until it has converged. `first` is the word of the
// first island in `joint_words`.
#include "shaders/collide/swept.glsl"
#include "shaders/joint/joint.glsl"

#include "shaders/joint/rows.glsl"

// The number of the last sweep in which some joint changed. Sweeps take the two entries in turn, so
// that one can be read while the other is written.
shared uint last_changed_sweep[2];

// Returns how much the joint changed a velocity. `softness` is the share of its impulses that the
// joint holds back.
float solve_joint(uint joint_index, float softness) {
  JointSettings settings = joints[joint_index].settings;
  End a = end_load(joint_index, 0);
  End b = end_load(joint_index, 1);
  Effort before =
      Effort(joints[joint_index].impulse, joints[joint_index].twist, joints[joint_index].motor, joints[joint_index].stop);
  Effort impulses = before;
  vec3 error = a.rigid.center + a.arm - b.rigid.center - b.arm;
  vec3 velocity = pair_velocity(a.rigid, b.rigid, Arms(a.arm, b.arm, 0));
  if (settings.kind == JOINT_DISTANCE) {
    hold_distance(impulses, settings, a, b, error, velocity);
  } else {
    hold_point(impulses, settings, a, b, error, velocity);
  }
  // A joint transmits no more than its breaking impulse, so a wall does not stop a car and then
  // crumble.
  vec2 requested = vec2(length(impulses.impulse), length(impulses.twist));
  vec2 limits = vec2(settings.break_force, settings.break_torque) * substep_seconds();
  vec2 kept = (1 - softness) * min(limits / max(requested, 1e-18), 1);
  impulses = Effort(impulses.impulse * kept.x, impulses.twist * kept.y, impulses.motor * kept.y,
                  impulses.stop * kept.y);
  vec3 spin = a.rigid.angular_velocity - b.rigid.angular_velocity;
  joint_kick(a, b, impulses.impulse - before.impulse,
             quat_rotate(b.frame, impulses.twist - before.twist));
  float change = distance(velocity, pair_velocity(a.rigid, b.rigid, Arms(a.arm, b.arm, 0))) +
                 distance(spin, a.rigid.angular_velocity - b.rigid.angular_velocity);
  if (!is_finite(change)) {
    return 0;
  }
  joints[joint_index].impulse = impulses.impulse;
  joints[joint_index].twist = impulses.twist;
  joints[joint_index].motor = impulses.motor;
  joints[joint_index].stop = impulses.stop;
  joints[joint_index].is_strained = uint(any(greaterThan(requested, limits)));
  if (joints[joint_index].ends[0].moves != 0) {
    mover_store_velocity(settings.slots[0], a.rigid);
  }
  if (joints[joint_index].ends[1].moves != 0) {
    mover_store_velocity(settings.slots[1], b.rigid);
  }
  return change;
}

void main() {
  bool relaxes = parameters.stage != STAGE_SOLVE;
  mending_rate = relaxes ? 0 : JOINT_MENDING / substep_seconds();
  KEEP_LOOP for (uint island = gl_WorkGroupID.x; island < parameters.count; island += gl_NumWorkGroups.x) {
    uint word = parameters.first + island * RIG_WORDS;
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
              solve_joint(listed_joint(at), relaxes ? 0 : JOINT_GIVE) > JOINT_TOLERANCE) {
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
