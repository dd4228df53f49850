// One stage of one joint island, by a whole workgroup. It needs joint.glsl and
// common/workgroup.glsl.
//
// An island with a schedule is solved directly, and then swept only if it has bounded rows or
// joints that are breaking. While a sweep changes something, the direct solve is repeated with the
// new set of rows. An island with no schedule is only swept.
#include "shaders/kernels/joints/sweep.glsl"

#include "shaders/kernels/joints/direct.glsl"

// Runs `statement` for each joint that this kernel solves, colour by colour.
#define FOR_ISLAND_JOINTS(island, statement)                                                       \
  KEEP_LOOP for (uint colour = 0, at = island.first + gl_LocalInvocationID.x;                      \
                 colour < island.colours; colour++) {                                              \
    KEEP_LOOP for (; at < island.first + island.count && listed_colour(at) == colour;              \
                   at += gl_WorkGroupSize.x) {                                                     \
      if (joints[listed_joint(at)].activity == OWN_ACTIVITY) {                                     \
        statement;                                                                                 \
      }                                                                                            \
    }                                                                                              \
    group_barrier();                                                                               \
  }

void solve_joint_island(JointIsland island) {
  uint direct_solves = island.schedule != JOINT_NO_SCHEDULE ? JOINT_MAX_DIRECT_SOLVES : 0;
  uint sweeps = island.sweeps;
  KEEP_LOOP for (uint sweep = 0; sweep < sweeps; sweep++) {
    bool needs_sweep = true;
    if (sweep < direct_solves) {
      solve_directly(island);
      bool is_bounded = false;
      FOR_ISLAND_JOINTS(island,
                        is_bounded = apply_direct_solution(at, at - island.first) || is_bounded)
      needs_sweep = group_any(is_bounded);
    }
    bool has_changed = false;
    if (needs_sweep) {
      FOR_ISLAND_JOINTS(island, has_changed = sweep_joint(at, joints[listed_joint(at)].settings) >
                                                  JOINT_TOLERANCE ||
                                              has_changed)
    }
    sweeps = group_any(has_changed) ? sweeps : 0;
  }
}
