#version 460
// Reads the bodies, pairs and joints of the refined islands. Takes them through one substep, in
// several microsteps. A workgroup handles one island. `stage` is that of the substep's relax pass.
//
// Sweeps that are warm started act like springs, whose stiffness grows with the number of sweeps
// but with the square of the rate of steps. So an island that is too soft gets shorter steps:
//
// 1. Each body remembers the loads that it has carried lately (BodyLoad).
// 2. measure_islands.comp sums those over each island, and choose_islands.comp picks a number of
//    microsteps from the island's own strain, height and size (demand.glsl).
// 3. This kernel runs the same functions as the kernels of the other islands, with barriers in
//    place of dispatches. Wheels and hover engines still act once in each substep.
//
// An island with several bouncy pairs, or with one that turns fast, comes here too, for its impact
// pass (impact_pass.glsl).
#define REFINED
#define SHARED_ACROSS_BARRIER coherent
#define SHARED_IN_ISLAND coherent
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/common/workgroup.glsl"
#include "shaders/kernels/joints/joint.glsl"

#include "shaders/kernels/joints/solve_island.glsl"
#include "shaders/kernels/joints/warm_start.glsl"
#include "shaders/kernels/solver/integrate.glsl"
#include "shaders/kernels/solver/solve_pair.glsl"

#include "shaders/kernels/islands/impact_pass.glsl"

uint island;

#define ISLAND refined_islands[island]

#define FOR_ISLAND_BODIES(word)                                                                    \
  FOR_GROUP_STRIDE(word, ISLAND.first_body_word, ISLAND.first_body_word + ISLAND.body_count)

// A link in the list of the island's joint islands is an index plus 1, or 0 at the end.
uint next_joint_island(uint link) {
  return joints[listed_joint(joint_islands[link - 1].first)].next_island;
}

bool takes_one_sweep(uint link) {
  JointIsland joint_island = joint_islands[max(link, 1) - 1];
  return link != 0 && joint_island.count == 1 && joint_island.colours == 1 &&
         joint_island.sweeps == 1 && joint_island.schedule == JOINT_NO_SCHEDULE;
}

// Single joints that follow each other in the list, like a cradle's, are solved side by side. One
// by one, their many sweeps in an impact pass would pass lavapipe's limit on loops.
void solve_joint_islands() {
  KEEP_LOOP for (uint link = ISLAND.first_joint_island; link != 0;) {
    JointIsland own = joint_islands[link - 1];
    bool is_single = takes_one_sweep(link);
    own.count = is_single ? 0 : own.count;
    link = is_single ? link : next_joint_island(link);
    KEEP_LOOP for (uint lane = 0; is_single && lane < gl_WorkGroupSize.x && takes_one_sweep(link);
                   lane++) {
      // An invocation takes the joint that is as far past `first` as its own number.
      if (lane == gl_LocalInvocationID.x) {
        own.first = joint_islands[link - 1].first - lane;
        own.count = lane + 1;
      }
      link = next_joint_island(link);
    }
    solve_joint_island(own);
  }
}

// Runs `statement` for each pair, colour by colour. A pair stays with one invocation, so its own
// records need no barrier.
#define FOR_ISLAND_PAIRS(statement)                                                                \
  KEEP_LOOP for (uint left = ISLAND.colours, start = ISLAND.first_pair_word; left != 0;            \
                 left &= left - 1) {                                                               \
    uint end = start + ISLAND.colour_counts[findLSB(left)];                                        \
    bool is_overflow = findLSB(left) == COLOUR_OVERFLOW;                                           \
    FOR_GROUP_STRIDE(word, start, end) {                                                           \
      uint pair_index = island_words[word];                                                        \
      statement;                                                                                   \
    }                                                                                              \
    start = end;                                                                                   \
    group_barrier();                                                                               \
  }

// Returns whether some pair asks for another sweep.
bool sweep_impacts(uint phase) {
  bool goes_on = false;
  FOR_ISLAND_PAIRS(goes_on = impact_visit(pair_index, is_overflow, phase) || goes_on)
  if (ISLAND.colours >> COLOUR_OVERFLOW != 0) {
    FOR_ISLAND_BODIES(word) {
      uint slot = island_words[word];
      solver_body_store_velocity(slot, solver_body_drain_accumulator(slot));
    }
  }
  return group_any(goes_on);
}

// Goes through the impact pass and the two stages. It is one loop so that each solver is compiled
// in once.
void solve_microstep(uint relax_stage, inout uint impact_sweeps) {
  bool is_in_impact = (ISLAND.flags & DEMAND_IS_BOUNCY) != 0 && impact_sweeps > 0;
  uint phase = IMPACT_MARK;
  step_stage = is_in_impact ? STAGE_RELAX : STAGE_SOLVE;
  KEEP_LOOP for (bool goes_on = true; goes_on;) {
    // Joints come before the marks too, or a motor's warm start would pass for an approach.
    if (!is_in_impact || phase != IMPACT_FINISH) {
      solve_joint_islands();
    }
    if (is_in_impact) {
      bool has_changed = sweep_impacts(phase);
      impact_sweeps -= uint(impact_sweeps > 0 && (has_changed || phase != IMPACT_MARK));
      is_in_impact =
          phase == IMPACT_MARK ? has_changed : phase == IMPACT_REFLECT || impact_sweeps > 0;
      if (phase != IMPACT_REFLECT || !has_changed || impact_sweeps == 0) {
        phase = (phase + 1) % 3;
      }
      step_stage = is_in_impact ? STAGE_RELAX : STAGE_SOLVE;
      continue;
    }
    FOR_ISLAND_PAIRS(solve_pair(pair_index, pairs[pair_index], is_overflow))
    goes_on = step_stage == STAGE_SOLVE;
    if (goes_on) {
      FOR_ISLAND_BODIES(word) { integrate_position(island_words[word]); }
      group_barrier();
      step_elapsed += step_seconds();
      step_stage = relax_stage;
    }
  }
}

void solve_substep() {
  uint impact_sweeps = min(IMPACT_MAX_SWEEPS, IMPACT_WORK_BUDGET / ISLAND.work);
  step_share = 1 / float(ISLAND.microsteps);
  step_elapsed = parameters.elapsed;
  step_is_stiff = (ISLAND.flags & DEMAND_IS_MET) != 0;
  KEEP_LOOP for (uint left = ISLAND.microsteps; left > 0; left--) {
    step_ends_substep = left == 1;
    FOR_ISLAND_BODIES(word) { integrate_velocity(island_words[word]); }
    group_barrier();
    solve_microstep(step_ends_substep ? parameters.stage : STAGE_RELAX, impact_sweeps);
    KEEP_LOOP for (uint link = ISLAND.first_joint_island; link != 0;
                   link = next_joint_island(link)) {
      JointIsland joint_island = joint_islands[link - 1];
      FOR_GROUP_STRIDE(at, joint_island.first, joint_island.first + joint_island.count) {
        joint_end_step(listed_joint(at));
      }
    }
    group_barrier();
  }
}

void main() {
  group_begin_voting();
  uint count = counters.overflowed == 0 ? counters.pools[POOL_ISLANDS].count : 0;
  KEEP_LOOP for (island = gl_WorkGroupID.x; island < count; island += gl_NumWorkGroups.x) {
    solve_substep();
  }
}
