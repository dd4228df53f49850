// A batch runs twice. The first time each handler checks its command and changes nothing, but notes
// here what it would have changed, for the later commands to be checked against.
#ifndef JOUNCE_API_REHEARSAL_H
#define JOUNCE_API_REHEARSAL_H

#include "base/table.h"
#include "sim/body.h"

// Zeros are the start of one.
typedef struct Rehearsal {
  Table terrain_tiles;  // that edits would be the first to change
  Table subject_places; // by id
  Bytes subjects;       // the bodies that it has made or changed
  Bytes solids;         // of those whose kind it has set
  Table removed_joints;
  Table removed_triggers;
  BodyNeed bodies;
  int64_t joints; // net
  int64_t triggers;
  uint32_t players; // that would be new to the roster, at most, as for the next
  uint64_t fog_rules;
} Rehearsal;

// What the commands of a batch have made.
typedef struct Yield {
  Bytes bodies;
  Bytes joints;
  Bytes triggers;
} Yield;

#endif
