// Decodes a snapshot's `own` from the schema's fixed-point numbers.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_OWN_STATE_READER_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_OWN_STATE_READER_H

#include "clients/c/core/predict/vehicle_step.h"
#include "common/base/status.h"
#include "common/wire/schema.h"

typedef struct DecodedOwnState {
  uint64_t body;
  uint32_t look;
  uint32_t teleports;
  uint32_t filter_bits;
  uint32_t wheel_count;
  bool is_frozen;
  StepState state; // its impulses are per unit of mass
} DecodedOwnState;

// Refuses a malformed message, and clamps each number to what a model could reach.
bool own_state_read(const Pb(OwnState) * message, DecodedOwnState *own, Status *status);

StepState own_state_scale_by_mass(const DecodedOwnState *own, float mass);

#endif
