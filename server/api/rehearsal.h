// A batch runs twice. In the first run, the dry run, each handler checks its command and changes
// nothing. It records here what it would have changed, so that later commands are checked against
// that.
#ifndef JOUNCE_API_REHEARSAL_H
#define JOUNCE_API_REHEARSAL_H

#include "base/table.h"
#include "sim/body.h"

// A zeroed DryRun is ready for use.
typedef struct Rehearsal {
  Table terrain_tiles; // the tiles that this batch would be the first to edit
  Table subject_places; // from body id to index in `targets`
  Bytes subjects; // CommandTargets: the bodies that the batch has spawned or changed
  Bytes solids; // of the bodies that the batch has spawned or retuned
  Table removed_joints;
  Table removed_triggers;
  BodyNeed bodies;
  int64_t joints; // added minus removed, as is `triggers`
  int64_t triggers;
  uint32_t players; // an upper bound on new roster entries, as is `fog_rules`
  uint64_t fog_rules;
} Rehearsal;

// The ids of what the commands of a batch have created.
typedef struct Yield {
  Bytes bodies;
  Bytes joints;
  Bytes triggers;
} Yield;

#endif
