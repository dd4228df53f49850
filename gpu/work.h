// One submission to the device, and its result.
#ifndef JOUNCE_GPU_WORK_H
#define JOUNCE_GPU_WORK_H

#include "shaders/physics/records/commands.h"
#include "shaders/physics/records/counters.h"

#define GPU_RING_SLOTS 3

typedef struct Range {
  uint32_t first;
  uint32_t count;
} Range;

// The runs of the joint list, in order.
enum {
  JOINT_RUN_GROUPS,  // The islands that each get a workgroup, one after the other.
  JOINT_RUN_SINGLES, // The joints that are islands by themselves.
  JOINT_RUN_WIDE,    // The first of a run for each colour of the remaining islands.
  JOINT_RUN_COUNT = JOINT_RUN_WIDE + JOINT_COLOURS
};

typedef struct JointCounts {
  uint32_t count;
  uint32_t runs[JOINT_RUN_COUNT]; // The joints in each.
  uint32_t islands;
  uint32_t group_islands;  // They come first among the islands.
  uint32_t skeletons;      // They come first among those, and can share workgroups.
  uint32_t skeleton_lanes; // A power of two that no skeleton has more joints than.
  uint32_t small_islands;  // Of the other group islands, in no order.
  uint32_t wide_sweeps;    // The most that a wide island takes.
  uint32_t lacks_room;     // Whether the schedules of the direct solver did not fit.
} JointCounts;

// One submission. Its parts happen in this order, and each may be empty.
typedef struct GpuWork {
  Range staged;      // Where the staging words go in the terrain pool.
  bool stages_shape; // If set, the staging words go in the shape pool instead.
  uint32_t commands;
  uint32_t explosions;
  uint32_t slot_end; // One past the last slot that an explosion may reach.
  uint32_t joint_commands;
  Range stepped; // The entries of the page table to step.
  // These three have a bit for each kind of controller: in any stepped world, in one that has a
  // level of detail, and in one that has levels or kinematic bodies.
  uint32_t controllers;
  uint32_t controllers_with_detail;
  uint32_t controllers_with_floors;
  // The has_ flags say whether any stepped world has a feature. Kernels for the others are left
  // out.
  bool has_sleep;
  bool has_non_box;
  bool has_round;    // A body is a sphere or a capsule.
  bool has_extended; // A body or trigger needs the kernels for TRAIT_EXTENDED, or has surfaces.
  bool has_compounds;
  bool has_solid_fields;
  bool has_levels;
  bool has_seams; // A world has at least two static or kinematic boxes.
  bool has_thresholds;
  bool has_bounce; // A body has restitution.
  JointCounts joints;
  uint32_t measured_worlds; // One past the last world index whose workload is counted, or 0.
  uint32_t crowd_limit;    // Bodies collide with nothing in a cell that holds more; 0 for no limit.
  Range swept;             // The pages of the last step whose bodies are tested against triggers.
  uint32_t trigger_groups; // The most trigger groups that a swept world has.
  uint32_t packed;         // How many entries at the start of the page table are packed.
  uint32_t ring_slot;      // Where the packed bodies go.
  uint32_t readbacks;
  Range hashed;
  uint32_t hashed_joints; // How many joint words are hashed, from the first.
  uint32_t queried_points;
  uint32_t queried_world;
} GpuWork;

typedef enum Pass {
  PASS_UPLOAD,
  PASS_APPLY,
  PASS_CULL,
  PASS_SEARCH,
  PASS_ALLOT,
  PASS_NARROW,
  PASS_SENSE,
  PASS_PREPARE,
  PASS_COLOUR,
  PASS_SOLVE,
  PASS_STEP,
  PASS_TRIGGERS,
  PASS_PACK,
  PASS_QUERY,
  PASS_READBACK,
  PASS_COUNT
} Pass;

typedef struct GpuResult {
  // NULL, or the limit that the stepped worlds are past together. None of them has been stepped
  // then, though the uploads and commands before the step have been done.
  const char *shortage;
  // In no fixed order. These and the crossings are the caller's until the next run.
  Report *reports;
  const Crossing *crossings;
  uint32_t report_count;
  uint32_t crossing_count; // Past MAX_CROSSINGS none is valid, and the pages must be swept again.
  uint64_t dropped_pairs;  // Left out because of the crowd limit.
  uint32_t touching_pairs; // In the many-body solver.
  uint32_t manifolds;
  const WorldWorkload *workloads; // By world index, until the next run. NULL if none were counted.
  bool was_skipped;               // The tick was left out, since it would have changed nothing.
  uint64_t hash;
  double pass_ms[PASS_COUNT];
} GpuResult;

#endif
