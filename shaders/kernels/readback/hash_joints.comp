#version 460
// Reads the listed joints, which are those of one world. Adds a hash of each to the state hash. An
// invocation handles one joint.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"
#include "shaders/kernels/readback/state_hash.glsl"

layout(local_size_x = LIST_GROUP) in;

// The host hashes which bodies the joint connects.
void hash_joint(uint joint_index) {
  JointSettings settings = joints[joint_index].settings;
  hash = uint64_t(settings.id) << 32 | 1ul << 63;
  hash_add(settings.kind);
  hash_add(settings.collides);
  hash_add(vec3(settings.low, settings.high, settings.motor_speed));
  hash_add(vec3(settings.motor_torque, settings.break_force, settings.break_torque));
  hash_add(joints[joint_index].ends[0].anchor);
  hash_add(joints[joint_index].ends[0].frame);
  hash_add(joints[joint_index].ends[1].anchor);
  // For a joint to the world, the solver and checkpoints take the second frame from
  // `principal_frame`.
  if (settings.slots[1] == JOINT_TO_WORLD) {
    hash_add(joints[joint_index].ends[1].principal_frame);
    hash_add(joints[joint_index].world_anchor);
  } else {
    hash_add(joints[joint_index].ends[1].frame);
  }
  hash_add(joints[joint_index].impulse);
  hash_add(joints[joint_index].angular_impulse);
  hash_add(joints[joint_index].motor_impulse);
  hash_add(joints[joint_index].limit_impulse);
  atomicAdd(counters.hash, hash);
}

void main() {
  FOR_GRID_STRIDE(at, parameters.count) { hash_joint(listed_joint(at)); }
}
