// One tick of a vehicle that collides only with its surroundings. It follows the same steps as the
// server's kernels, with the same vehicle model.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_VEHICLE_STEP_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_VEHICLE_STEP_H

#include "clients/c/core/predict/surroundings.h"
#include "shaders/physics/controllers/actuation.h"

// All that one tick passes to the next.
typedef struct StepState {
  VehicleState own;
  HoverState hover;
} StepState;

// A hover car's strafe is in its controls, as controls_with_strafe puts it.
void vehicle_step(StepState *state, const VehicleModel *model, PackedControls controls,
                  const Surroundings *around);

// A level or field that is further than this from the centre of mass cannot touch the vehicle in
// this tick.
float vehicle_reach(const VehicleModel *model, BodyState body, float tick_seconds);

#endif
