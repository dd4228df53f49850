// One tick of a vehicle that collides only with its surroundings. It follows the same steps as the
// server's kernels, with the same vehicle model.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_VEHICLE_STEP_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_VEHICLE_STEP_H

#include "clients/c/core/predict/surroundings.h"
#include "shaders/physics/controllers/controller.h"

// It quantizes the controls, as the server does.
void vehicle_step(VehicleState *state, const VehicleModel *model, Controls controls,
                  const Surroundings *around);

// 0 to 1.
float vehicle_turbo_left(const VehicleState *state, uint32_t controller);

// A level or field that is further than this from the centre of mass cannot touch the vehicle in
// this tick.
float vehicle_reach(const VehicleModel *model, BodyState body, float tick_seconds);

#endif
