// For kernels in which one invocation of a subgroup does an atomic for the others, and hands them
// the result.
//
// Vulkan promises that invocations reconverge after a branch only if the whole workgroup entered it
// together. So such a function must be called in uniform control flow: by every invocation of the
// workgroup, equally often, and with no early return before it. An invocation that has no work
// calls it too, and asks for nothing.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require

// As FOR_GRID_STRIDE, in uniform control flow. In a workgroup's last iteration `at` may be `count`
// or more.
#define FOR_GRID_STRIDE_UNIFORM(at, count)                                                         \
  KEEP_LOOP for (uint at = gl_GlobalInvocationID.x; at - gl_LocalInvocationID.x < (count);         \
                 at += gl_NumWorkGroups.x * gl_WorkGroupSize.x)

// A ballot of the invocations of this subgroup whose keys equal this one's in the low `bits` bits.
uvec4 subgroup_match(uint key, uint bits) {
  uvec4 peers = subgroupBallot(true);
  UNROLL for (uint bit = 0; bit < bits; bit++) {
    bool is_set = (key >> bit & 1u) != 0;
    peers &= subgroupBallot(is_set) ^ uvec4(is_set ? 0u : ~0u);
  }
  return peers;
}
