// The symbolic factorization of a joint island, which the direct solver follows on the device.
// shaders/physics/records/joints.h describes its words. It depends only on the island's graph.
#ifndef JOUNCE_SERVER_SIM_TICK_JOINT_SCHEDULE_H
#define JOUNCE_SERVER_SIM_TICK_JOINT_SCHEDULE_H

#include <stdbool.h>

#include "common/base/array.h"

#define JOINT_EDGE_FIXED_END UINT32_MAX

// A joint in its island's graph.
typedef struct JointEdge {
  // Numbered from 0 within the island. The second is JOINT_EDGE_FIXED_END if it cannot move.
  uint32_t bodies[2];
  bool has_angular_rows;
} JointEdge;

typedef ARRAY(uint32_t) ScheduleWords;

// Appends the schedule of `count` joints, which are in the order of the joint list. It appends
// nothing and returns false if the factor would be so dense that sweeps are the better choice.
bool joint_schedule_append(ScheduleWords *words, const JointEdge *edges, uint32_t count);

uint32_t joint_schedule_length(const uint32_t *schedule);
// What one solve costs, in the units of IslandDemand.work.
uint32_t joint_schedule_work(const uint32_t *schedule);

#endif
