// Writes the state of a client's driven vehicle as an OwnState, in the schema's fixed-point
// numbers.
#ifndef JOUNCE_SERVER_REPLICATION_OWN_STATE_H
#define JOUNCE_SERVER_REPLICATION_OWN_STATE_H

#include "common/defs/own_numbers.h"
#include "common/wire/schema.h"
#include "server/sim/frame.h"

// An OwnState and the arrays that it points to.
typedef struct OwnStateStorage {
  Pb(OwnState) state;
  int64_t center[3];
  OwnNumbers numbers;
  Pb(CollisionFilter) collision;
  Pb(Locks) locks;
} OwnStateStorage;

Pb(OwnState) * own_state_write(const DrivenBodyState *driven, OwnStateStorage *storage);

// Fills and returns `message`, or returns NULL for the default filter.
Pb(CollisionFilter) * collision_filter_write(uint32_t bits, Pb(CollisionFilter) * message);

#endif
