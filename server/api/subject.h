// The body that a command acts on, in the state that the earlier commands of its batch would leave
// it in.
#ifndef JOUNCE_API_SUBJECT_H
#define JOUNCE_API_SUBJECT_H

#include "api/call.h"

typedef struct Subject {
  uint64_t id; // in a dry run, a body that the batch spawns has its number in the batch here
  uint32_t role;
  bool is_kinematic;
  bool is_gone;
  uint32_t joint_count;
  uint32_t solid; // 1 + its index in the dry run's `body_properties`; 0 to use its look's
} Subject;

// Refuses a body that does not exist or is not the player's. The error names the field "body".
bool subject_find(Call *call, const World *world, uint64_t id, Subject *target);
// Like command_target_find, but also refuses a body that is not a vehicle.
bool subject_find_vehicle(Call *call, const World *world, uint64_t id, Subject *target);
const Solid *subject_solid(const Call *call, const World *world, const Subject *target);

// ---- Only during a dry run

void subject_note(Call *call, const Subject *target);
// Each also returns the removed object's room to the dry run's counts.
void subject_remove(const Sim *sim, Call *call, const World *world, Subject target);
void subject_remove_joint(Call *call, const World *world, const JointEntry *joint);
// Returns a target that has these properties and no id yet.
Subject subject_of_solid(Call *call, const Solid *properties);

void rehearsal_deinit(Rehearsal *dry_run);

#endif
