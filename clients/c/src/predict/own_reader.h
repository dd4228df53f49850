// Decodes a snapshot's `own` from the schema's fixed-point numbers.
#ifndef JOUNCE_PREDICT_OWN_READER_H
#define JOUNCE_PREDICT_OWN_READER_H

#include "base/schema.h"
#include "base/status.h"
#include "predict/vehicle_step.h"

typedef struct Own {
  uint64_t body;
  uint32_t look;
  uint32_t teleports;
  uint32_t filter_bits;
  uint32_t wheel_count;
  bool is_frozen;
  StepState state; // its impulses are per unit of mass
} Own;

// Refuses a malformed message, and clamps each number to what a model could reach.
bool own_read(const Pb(OwnState) * message, Own *own, Status *status);

StepState own_state_of_mass(const Own *own, float mass);

#endif
