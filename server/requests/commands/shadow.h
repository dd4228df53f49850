// The shadow state of a list of commands: what the commands that have been validated so far would
// change in their world. Each command is checked against the world and the shadow together. A
// refusal is left in the call's status.
#ifndef JOUNCE_SERVER_REQUESTS_COMMANDS_SHADOW_H
#define JOUNCE_SERVER_REQUESTS_COMMANDS_SHADOW_H

#include "common/base/hash_map.h"
#include "server/session/call.h"
#include "server/sim/body.h"
#include "server/sim/joint.h"

// A body as the earlier commands would leave it.
typedef struct ShadowBody {
  uint64_t id; // for a body that the batch spawns, its number in the batch
  uint32_t body_type;
  uint32_t controller;
  bool is_removed;
  uint32_t joint_count;
  uint32_t properties_number; // 1 + its index in Shadow.body_properties; 0 to use its look's
} ShadowBody;

// To initialize it, set the first three members and zero the rest.
typedef struct Shadow {
  Call *call;
  const World *world;
  bool is_batch; // a small number may stand for a body that an earlier command spawns

  Bytes spawned;           // a ShadowBody for each spawn, in order
  Bytes changed;           // a ShadowBody for each of the world's bodies that has changed
  HashMap changed_indices; // from body id to index in `changed`
  Bytes body_properties;   // of the bodies that are spawned or retuned
  HashMap removed_joints;
  HashMap removed_triggers;
  HashMap new_tiles; // by number + 1, the tiles that these commands are the first to edit
  uint32_t tile_changes;
  BodyDemand bodies;
  int64_t joints; // added minus removed, as is `triggers`
  int64_t triggers;
  uint32_t players; // an upper bound on new roster entries, as is `fog_rules`
  uint64_t fog_rules;
} Shadow;

void shadow_deinit(Shadow *shadow);

// Whether the value is no id, but the number of a body that a batch spawns.
static inline bool is_spawn_number(uint64_t id) { return id != 0 && id == id_index(id); }

// Refuses a body that does not exist or is not the player's. The error names the field "body".
bool shadow_find_body(const Shadow *shadow, uint64_t id, ShadowBody *body);
// Like shadow_find_body, but also refuses a body that is not a vehicle.
bool shadow_find_vehicle(const Shadow *shadow, uint64_t id, ShadowBody *body);
const BodyProperties *shadow_body_properties(const Shadow *shadow, const ShadowBody *body);

// Stores the changes to a body that has been found.
void shadow_put_body(Shadow *shadow, const ShadowBody *body);
void shadow_spawn(Shadow *shadow, const BodyProperties *properties, uint32_t count);
void shadow_retune(Shadow *shadow, ShadowBody body, const BodyProperties *properties);
// Each also gives back the room that the removed object took.
void shadow_remove_body(Shadow *shadow, const Sim *sim, ShadowBody body);
void shadow_remove_joint(Shadow *shadow, const JointEntry *joint);

#endif
