// A world's joints. The host keeps their ids and the bodies that they connect; the rest is on the
// device.
#ifndef JOUNCE_SIM_JOINT_H
#define JOUNCE_SIM_JOINT_H

#include "server/sim/joint_def.h"
#include "server/sim/world.h"

// The limit for one moving body. Twice as many colours are then always enough.
#define BODY_MAX_JOINTS 32
#define WORLD_MAX_JOINTS 262144
#define SIM_MAX_JOINT_READS 1024

// A joint is in three linked lists: one for each of its bodies, and its world's, which has the
// newest first. A link is the joint's index times JOINT_LISTS, plus the number of the list, plus 1.
// A link of 0 ends a list.
enum { JOINT_WORLD_LIST = 2, JOINT_LISTS };

struct JointEntry {
  uint32_t id;
  uint32_t kind;
  uint64_t bodies[2]; // The second is 0 for a joint to the world.
  uint64_t tag;
  uint32_t flags; // These two are as in JointSettings, and the next two as in JointDef.
  uint32_t rows;
  Quat given_frame;
  uint32_t part;
  uint32_t next[JOINT_LISTS];
  uint32_t previous[JOINT_LISTS];
};

static inline uint32_t joint_link_index(uint32_t link) { return (link - 1) / JOINT_LISTS; }

static inline uint32_t *joint_next(const Sim *sim, uint32_t link) {
  return &sim->joints[joint_link_index(link)].next[(link - 1) % JOINT_LISTS];
}

// Whether one sweep solves a joint with these rows exactly.
static inline bool joint_rows_are_simple(uint32_t rows) {
  return __builtin_popcount(rows_bounded(rows)) <= 1;
}

// Refuses if the world could not take `count` more.
bool joint_check_room(const Sim *sim, const World *world, int64_t count, Status *status);
// There must be room in the world and on both bodies. Returns the id.
uint32_t joint_add(Sim *sim, World *world, const JointDef *def);
// The host's part of joint_add, for a joint that a checkpoint restores. Returns its index.
uint32_t joint_register(Sim *sim, World *world, const JointDef *def, JointSettings *settings);
JointEntry *joint_by_id(const Sim *sim, const World *world, uint32_t id, Status *status);
void joint_set_motors(Sim *sim, World *world, JointEntry *joint, const JointMotors *motors);
void joint_remove(Sim *sim, World *world, JointEntry *joint);

// Gives a REPORT_JOINT_LOAD and a REPORT_JOINT_POSITION for each different id, in no fixed order.
// They last until the next submission.
bool joint_read(Sim *sim, const World *world, const uint32_t *ids, uint32_t count,
                GpuResult *result, Status *status);

// ---- For the rest of sim/

// Removes every joint in a body's list.
void joint_clear_list(Sim *sim, World *world, const uint32_t *first);

#endif
