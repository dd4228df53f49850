// Ragdolls: trees of props and joints that are spawned together, and driven towards poses. The
// simulation keeps nothing of a ragdoll but each joint's `part`.
//
// A pose has a rotation for each part: that against its parent, from the skeleton's own pose and in
// the skeleton's axes.
#ifndef JOUNCE_SERVER_SIM_RAGDOLL_H
#define JOUNCE_SERVER_SIM_RAGDOLL_H

#include "server/sim/body.h"
#include "server/sim/joint.h"

#define RAGDOLL_MAX_PARTS (SKELETON_MAX_JOINTS + 1)

// Points and directions are in the skeleton's axes.
typedef struct RagdollPart {
  const char *name;
  BodyDef def;
  Point position;
  Quat orientation;
  // The root has none of these. The joint is fixed, a ball or a hinge, and has no anchors or
  // bodies.
  uint32_t parent; // an earlier part
  Point anchor;
  JointDef joint;
} RagdollPart;

typedef struct Ragdoll {
  RagdollPart *parts;
  uint32_t count;
  bool is_precise; // Its joints are solved as any others are.
} Ragdoll;

// Whether sweeps are enough for so deep a tree of such unequal masses.
bool ragdoll_suits_sweeps(const Ragdoll *ragdoll);

// Fills in each part's motion, for a ragdoll whose origin has `whole`. `pose` may be NULL.
void ragdoll_place(const Ragdoll *ragdoll, const Motion *whole, const Quat *pose, Motion *motions);

// The world must have room for it. `joint_ids` gets one id less than `body_ids`.
void ragdoll_spawn(Sim *sim, World *world, const Ragdoll *ragdoll, const Motion *motions,
                   uint64_t *body_ids, uint32_t *joint_ids);

typedef struct RagdollDrive {
  Quat pose[RAGDOLL_MAX_PARTS];
  float max_torques[RAGDOLL_MAX_PARTS];
  float speed;
} RagdollDrive;

// Sets the motors of the skeleton's joints below a part.
void ragdoll_drive(Sim *sim, World *world, uint64_t body, const RagdollDrive *drive);

#endif
