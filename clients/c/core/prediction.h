// Connects a match to its predictor: passes on the snapshots and inputs, and fetches what the
// predictor needs.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICTION_H
#define JOUNCE_CLIENTS_C_CORE_PREDICTION_H

#include "clients/c/core/predict/predictor.h"
#include "clients/c/core/scene/scene_sync.h"
#include "common/base/array.h"

// A zeroed one predicts nothing.
typedef struct Prediction {
  ClientContext *context;
  const SceneSync *scene; // the predictor's tiles are copied from its terrain
  Predictor *predictor;
  ARRAY(PredictorNeed) needs; // the needs that wait to be served
  uint32_t scene_version;     // of the last scene given to the predictor
  Correction correction;      // the last that was measured
  uint64_t correction_count;
} Prediction;

// Keeps `scene`, which must have begun the same world.
bool prediction_begin(Prediction *prediction, const SceneSync *scene, const Pb(WorldInfo) * world,
                      Status *status);
void prediction_free(Prediction *prediction);
void prediction_send_requests(Prediction *prediction);

void prediction_forget_vehicle(Prediction *prediction);
void prediction_add_input(Prediction *prediction, uint64_t tick, const Pb(Controls) * controls);
void prediction_preview_input(Prediction *prediction, const Pb(Controls) * controls);
bool prediction_take_snapshot(Prediction *prediction, const Pb(Snapshot) * snapshot,
                              Status *status);

// False for a body that is not being predicted.
bool prediction_pose(Prediction *prediction, uint64_t body, double tick, PredictedPose *pose);

#endif
