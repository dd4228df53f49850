#version 460
// Reads joints and solver bodies. Solves a range of the joint islands for one stage of a
// substep, and writes impulses and velocities; see solve_island.glsl. A workgroup handles one
// island.
#define SHARED_ACROSS_BARRIER coherent
#define SHARED_IN_ISLAND coherent
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/workgroup.glsl"
#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/joints/solve_island.glsl"

void main() {
  group_begin_voting();
  KEEP_LOOP for (uint index = gl_WorkGroupID.x; index < parameters.count;
                 index += gl_NumWorkGroups.x) {
    JointIsland island = joint_islands[parameters.first + index];
    bool is_active = false;
    FOR_GROUP_STRIDE(at, island.first, island.first + island.count) {
      is_active = is_active || joints[listed_joint(at)].activity == JOINT_IS_ACTIVE;
    }
    if (group_any(is_active)) {
      solve_joint_island(island);
    }
  }
}
