// Connects a match to its predictor: passes on the snapshots and inputs, and fetches what the
// predictor needs.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_PREDICTION_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_PREDICTION_H

#include "clients/c/core/predict/predictor.h"
#include "common/base/memory.h"
#include "jounce.h"

// A zeroed one predicts nothing.
typedef struct Prediction {
  Predictor *predictor;
  Bytes needs;            // each PredictorNeed that waits to be served
  uint32_t scene_version; // of the last scene given to the predictor
  Correction correction;  // the last that was measured
  uint64_t correction_count;
} Prediction;

bool prediction_begin(JounceClient *client, const Pb(WorldInfo) * world, Status *status);
void prediction_free(Prediction *prediction);
void prediction_send_requests(JounceClient *client);

void prediction_forget_vehicle(Prediction *prediction);
void prediction_add_input(Prediction *prediction, uint64_t tick, const Pb(Controls) * controls);
void prediction_preview_input(Prediction *prediction, const Pb(Controls) * controls);
bool prediction_take_snapshot(Prediction *prediction, const Pb(Snapshot) * snapshot,
                              Status *status);

// The tick at which the driven vehicle is drawn.
double prediction_tick(const JounceClient *client);
// False for a body that is not being predicted.
bool prediction_pose(JounceClient *client, uint64_t body, PredictedPose *pose);

#endif
