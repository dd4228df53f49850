// The body that a command is about, as the commands before it in its batch would leave it.
#ifndef JOUNCE_API_SUBJECT_H
#define JOUNCE_API_SUBJECT_H

#include "api/call.h"

typedef struct Subject {
  uint64_t id; // in a rehearsal, one that the batch spawns has its number in the batch
  uint32_t role;
  bool is_kinematic;
  bool is_gone;
  uint32_t joint_count;
  uint32_t solid; // its place among the rehearsal's, plus 1; 0 for that of its look
} Subject;

// Refuses a body that does not exist or is not the player's, as the field "body".
bool subject_find(Call *call, const World *world, uint64_t id, Subject *subject);
// The same for a vehicle.
bool subject_find_vehicle(Call *call, const World *world, uint64_t id, Subject *subject);
const Solid *subject_solid(const Call *call, const World *world, const Subject *subject);

// ---- In a rehearsal

void subject_note(Call *call, const Subject *subject);
// Each also gives back the room that it took.
void subject_remove(const Sim *sim, Call *call, const World *world, Subject subject);
void subject_remove_joint(Call *call, const World *world, const JointEntry *joint);
// Gives a subject that has the solid, and no id yet.
Subject subject_of_solid(Call *call, const Solid *solid);

void rehearsal_deinit(Rehearsal *rehearsal);

#endif
