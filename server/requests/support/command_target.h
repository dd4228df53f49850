// The body that a command acts on, in the state that the earlier commands of its batch would leave
// it in.
#ifndef JOUNCE_SERVER_REQUESTS_SUPPORT_COMMAND_TARGET_H
#define JOUNCE_SERVER_REQUESTS_SUPPORT_COMMAND_TARGET_H

#include "server/session/call.h"

typedef struct CommandTarget {
  uint64_t id; // in a dry run, a body that the batch spawns has its number in the batch here
  uint32_t role;
  bool is_kinematic;
  bool is_removed;
  uint32_t joint_count;
  uint32_t
      properties_number; // 1 + its index in the dry run's `body_properties`; 0 to use its look's
} CommandTarget;

// Refuses a body that does not exist or is not the player's. The error names the field "body".
bool command_target_find(Call *call, const World *world, uint64_t id, CommandTarget *target);
// Like command_target_find, but also refuses a body that is not a vehicle.
bool command_target_find_vehicle(Call *call, const World *world, uint64_t id,
                                 CommandTarget *target);
const BodyProperties *command_target_properties(const Call *call, const World *world,
                                                const CommandTarget *target);

// ---- Only during a dry run

void dry_run_store_target(Call *call, const CommandTarget *target);
// Each also returns the removed object's room to the dry run's counts.
void dry_run_remove_body(const Sim *sim, Call *call, const World *world, CommandTarget target);
void dry_run_remove_joint(Call *call, const World *world, const JointEntry *joint);
// Returns a target that has these properties and no id yet.
CommandTarget dry_run_make_target(Call *call, const BodyProperties *properties);

void dry_run_deinit(DryRun *dry_run);

#endif
