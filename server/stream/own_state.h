// Writes the state of a client's driven vehicle as an OwnState, in the schema's fixed-point
// numbers.
#ifndef JOUNCE_STREAM_OWN_STATE_H
#define JOUNCE_STREAM_OWN_STATE_H

#include "base/schema.h"
#include "sim/frame.h"

// An OwnState and the arrays that it points to.
typedef struct OwnReport {
  Pb(OwnState) state;
  int64_t center[3];
  int32_t orientation[4];
  int32_t velocities[6];
  int32_t driver[5];
  int32_t wheels[5 * MAX_WHEELS];
  int32_t wheel_sums[6];
  int32_t carried[3];
  Pb(CollisionFilter) collision;
} OwnReport;

Pb(OwnState) * own_state_write(const Cockpit *driven, OwnReport *storage);

// Fills and returns `message`, or returns NULL for the default filter.
Pb(CollisionFilter) * filter_write(uint32_t bits, Pb(CollisionFilter) * message);

#endif
