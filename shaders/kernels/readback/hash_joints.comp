#version 460
// Reads the listed joints, which are those of one world. Adds a hash of each to the state hash. An
// invocation handles one joint.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/joints/joint.glsl"
#include "shaders/kernels/readback/state_hash.glsl"

layout(local_size_x = LIST_GROUP) in;

// The host hashes which bodies the joint connects.
void hash_joint(uint joint_index) {
  hash = 1ul << 63;
  hash_add(JOINT);
  KEEP_LOOP for (uint i = 0; i < JOINT_AXES; i++) { hash_add(JOINT.axes[i]); }
  atomicAdd(counters.hash, hash);
}

void main() {
  FOR_GRID_STRIDE(at, parameters.count) { hash_joint(listed_joint(at)); }
}
