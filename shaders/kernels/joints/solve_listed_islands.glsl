// The kernels that solve a range of the joint islands for one stage of a substep; see
// solve_island.glsl. A workgroup handles one island, and each kernel skips the other's.
#include "shaders/kernels/common/workgroup.glsl"
#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/joints/solve_island.glsl"

void solve_listed_islands(bool are_small) {
  group_begin_voting();
  KEEP_LOOP for (uint index = gl_WorkGroupID.x; index < parameters.count;
                 index += gl_NumWorkGroups.x) {
    JointIsland island = joint_islands[parameters.first + index];
    uint own_joints = (island.count <= SMALL_ISLAND_JOINTS) == are_small ? island.count : 0;
    bool is_active = false;
    FOR_GROUP_STRIDE(at, island.first, island.first + own_joints) {
      is_active = is_active || joints[listed_joint(at)].activity == JOINT_IS_ACTIVE;
    }
    if (group_any(is_active)) {
      solve_joint_island(island);
    }
  }
}
