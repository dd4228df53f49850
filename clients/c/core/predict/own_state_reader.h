// Decodes a snapshot's `own` from the schema's fixed-point numbers.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_OWN_STATE_READER_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_OWN_STATE_READER_H

#include "clients/c/core/predict/vehicle_step.h"
#include "common/base/status.h"
#include "common/defs/own_numbers.h"
#include "common/wire/schema.h"

typedef struct DecodedOwnState {
  uint64_t body;
  uint32_t look;
  uint32_t teleports;
  uint32_t filter_bits;
  uint32_t wheel_count;
  bool is_frozen;
  uint32_t locks; // its BODY_FLAG_LOCKS
  Position position;
  Quat orientation;
  OwnNumbers numbers;
} DecodedOwnState;

// Refuses a malformed message.
bool own_state_read(const Pb(OwnState) * message, DecodedOwnState *own, Status *status);

// The state of a vehicle of that model, with each number clamped to its range. The model must have
// as many wheels as `own`.
VehicleState own_state_for_model(const DecodedOwnState *own, const VehicleModel *model);

#endif
