// A batch runs twice. In the first run, the dry run, each handler checks its command and changes
// nothing. It records here what it would have changed, so that later commands are checked against
// that.
#ifndef JOUNCE_SERVER_SESSION_DRY_RUN_H
#define JOUNCE_SERVER_SESSION_DRY_RUN_H

#include "common/base/hash_map.h"
#include "server/sim/body.h"

// A zeroed DryRun is ready for use.
typedef struct DryRun {
  HashMap terrain_tiles;  // the tiles that this batch would be the first to edit
  HashMap target_indices; // from body id to index in `targets`
  Bytes targets;          // CommandTargets: the bodies that the batch has spawned or changed
  Bytes body_properties;  // of the bodies that the batch has spawned or retuned
  HashMap removed_joints;
  HashMap removed_triggers;
  BodyDemand bodies;
  int64_t joints; // added minus removed, as is `triggers`
  int64_t triggers;
  uint32_t players; // an upper bound on new roster entries, as is `fog_rules`
  uint64_t fog_rules;
} DryRun;

// The ids of what the commands of a batch have created.
typedef struct BatchResults {
  Bytes bodies;
  Bytes joints;
  Bytes triggers;
} BatchResults;

#endif
