// Client-side prediction of the driven vehicle, with server reconciliation, as in QuakeWorld.
// docs/reference/c-client.md says what is predicted.
//
// An input takes a round trip to show in a snapshot, so the client steps its own vehicle ahead of
// the server, with the kernels' own vehicle model compiled as C.
//
// 1. Each input is logged under the tick that will apply it (input_log.h).
// 2. A snapshot gives the vehicle's full state at a past tick. The timeline rewinds to that state
//    and replays the logged inputs (timeline.h) against the terrain, static levels and
//    fields (world/known_world.h).
// 3. The prediction takes the resulting correction at once. The drawn pose keeps the difference as
//    an offset that decays exponentially (smoothing.h).
//
// Invariants:
// - A predicted state depends only on the newest snapshot, the inputs, the model and the known
//   world. A change to any of them discards the states that it affects.
// - Smoothing never feeds back into the simulation.
// - The timeline reaches at most one second past the newest snapshot.
//
// A predictor uses no socket and no clock. It is fed snapshots and inputs, says what else it needs,
// and is handed the replies. It keeps no pointer to anything that it is given. All data from a
// server are checked here: a call that returns false has filled `status`, and has left the
// predictor usable.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_PREDICTOR_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_PREDICTOR_H

#include "clients/c/core/predict/predictor_need.h"
#include "common/base/status.h"
#include "common/wire/schema.h"

#define PREDICTOR_MAX_WHEELS 8

typedef struct Predictor Predictor;

// A predictor serves one world, and any vehicle in it. `tick_rate` and `substeps` come from the
// welcome. Returns NULL on failure.
Predictor *predictor_create(uint32_t tick_rate, uint32_t substeps, const Pb(WorldInfo) * world,
                            Status *status);
// Accepts NULL.
void predictor_destroy(Predictor *predictor);

// ---- Data needed from the server

// Call it until it returns false, once in each poll. Each need is given once. At most 8 assets, and
// one need of each other kind, are unanswered at a time.
bool predictor_next_need(Predictor *predictor, PredictorNeed *need);
// Call it when the server refused a need, or its reply lacked the look. If the data are still
// needed after a second of snapshots, the need is given again.
void predictor_fail_need(Predictor *predictor, const PredictorNeed *need);

bool predictor_take_look(Predictor *predictor, const Pb(Look) * look, Status *status);
bool predictor_take_scene(Predictor *predictor, const Pb(Scene) * scene, Status *status);
// Takes an asset's whole content, at any alignment, and bakes a level or a track before returning.
// An asset that is not needed is ignored.
bool predictor_take_asset(Predictor *predictor, const char *id, const uint8_t *content, size_t size,
                          Status *status);
// `size` is 0 for an empty entry of TileAssets.
bool predictor_take_tile(Predictor *predictor, uint32_t first_column, uint32_t first_row,
                         const uint8_t *content, size_t size, Status *status);

// ---- Driving

// Adds the controls that were sent with the stamp `tick`. As on the server, the first input for a
// stamp counts, and a tick with none keeps the last controls. NULL is neutral.
void predictor_add_input(Predictor *predictor, uint64_t tick, const Pb(Controls) * controls);
// Sets controls that have no stamp yet. They apply to the ticks after the last stamp, until the
// next call of this function or of predictor_add_input.
void predictor_preview_input(Predictor *predictor, const Pb(Controls) * controls);
// Call it after a Drive request, which makes the server forget its inputs too. The world is kept.
void predictor_forget_vehicle(Predictor *predictor);

// How far a snapshot moved the prediction for the newest tick that had been predicted.
typedef struct Correction {
  bool is_measured; // not at the first snapshot, after a teleport, or while it cannot predict
  uint32_t replayed_ticks;
  float distance; // m, of the model's origin
  float angle;    // rad
} Correction;

// For each snapshot that the mirror has applied: rewinds to its `own`, and replays the inputs
// since. It ignores one with no `own`.
bool predictor_take_snapshot(Predictor *predictor, const Pb(Snapshot) * snapshot,
                             Correction *correction, Status *status);

typedef struct PredictedWheel {
  float compression; // m
  float spin;        // rad/s
  bool touches;
} PredictedWheel;

typedef struct PredictedPose {
  uint64_t body;
  double tick;          // as requested, but clamped to between the newest snapshot and 1 s past it
  double position[3];   // of the model's origin, including the smoothing offset
  float orientation[4]; // x y z w, including the smoothing offset
  double unsmoothed_position[3];
  float unsmoothed_orientation[4];
  float velocity[3];
  float angular_velocity[3];
  float steer_angle;
  float turbo; // what is left in the tank, 0 to 1
  uint32_t wheel_count;
  PredictedWheel wheels[PREDICTOR_MAX_WHEELS];
} PredictedPose;

// Gives the vehicle's pose at a time on the clock that stamps the inputs. If the newest input is
// stamped T, a time between T - 1 and T already shows its effect. Corrections fade as that time
// advances.
//
// Returns false until the vehicle's state and model, the scene, and the assets that they name have
// arrived; draw the mirror's body meanwhile. Later changes of the scene do not interrupt
// prediction.
bool predictor_pose(Predictor *predictor, double tick, PredictedPose *pose);

// The seconds in which a correction fades to 1/e: 0.1 at first, and 0 for no smoothing.
void predictor_set_smoothing(Predictor *predictor, float seconds);

#endif
