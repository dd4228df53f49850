// A vehicle's state as the fixed-point numbers of an OwnState. The `own` column of the field tables
// says where each goes; see shaders/physics/records/state_fields.h.
#ifndef JOUNCE_COMMON_DEFS_OWN_NUMBERS_H
#define JOUNCE_COMMON_DEFS_OWN_NUMBERS_H

#include "common/wire/own_state_steps.h"
#include "shaders/physics/controllers/controller.h"

// The lists and flags of an OwnState, by their names there. Entries past a list's count are zero.
typedef struct OwnNumbers {
  int32_t orientation[4];
  int32_t velocities[6];
  int32_t driver[OWN_MAX_DRIVER_NUMBERS];
  int32_t wheels[OWN_WHEEL_NUMBERS * MAX_WHEELS];
  int32_t wheel_sums[6];
  int32_t carried[3];
  size_t n_orientation, n_velocities, n_driver, n_wheels, n_wheel_sums, n_carried;
  bool hull_touches;
  bool distant;
} OwnNumbers;

#define EACH_OWN_LIST(X) X(orientation) X(velocities) X(driver) X(wheels) X(wheel_sums) X(carried)

// What the numbers depend on, of a vehicle's model.
typedef struct OwnLayout {
  uint32_t controller;
  uint32_t wheel_count;
  float mass;
} OwnLayout;

void own_numbers_quantize(OwnLayout layout, const VehicleState *state, OwnNumbers *numbers);
// Clamps each number to its range. It leaves the position alone, and does not normalize the
// orientation.
void own_numbers_dequantize(OwnLayout layout, const OwnNumbers *numbers, VehicleState *state);

#endif
