// A server on the real device and a player's predictor, with no socket between them. The predictor
// learns its world through the requests that a player may make. Any failure fails the test.
#ifndef JOUNCE_TESTS_PREDICT_SESSION_H
#define JOUNCE_TESTS_PREDICT_SESSION_H

#include "clients/c/core/predict/predictor.h"
#include "common/base/samples.h"
#include "server/loop/sim_loop.h"
#include "server/sim/body.h"
#include "tests/support/random.h"

// Ticks by which inputs lead snapshots: a round trip of 100 ms, and the time between two snapshots.
#define SESSION_LEAD_TICKS 8

typedef struct PredictionSession {
  SimLoop sim_loop;
  Session logic;
  Session player;
  World *world;
  uint64_t body; // the world's first vehicle
  Predictor *predictor;
  uint32_t needs[NEED_TILES + 1]; // how many needs have been served, by kind
  Random random;
  Pb(Controls) controls; // the newest random controls
} PredictionSession;

// `world` is the keys of a world file's one world. Its props may use the mesh named
// "level", if there is a `level` in OBJ's format.
PredictionSession *prediction_session_create(Sim *sim, const char *world, const Bytes *level);
void prediction_session_destroy(PredictionSession *session);

// Sends a Request, written in YAML, as game logic.
void prediction_session_request(PredictionSession *session, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Hands the predictor a snapshot, and then all that it asks for.
Correction prediction_session_snapshot(PredictionSession *session);
Motion prediction_session_server_motion(PredictionSession *session);

typedef struct PredictionErrors {
  // Metres between a corner of the car as predicted SESSION_LEAD_TICKS ahead, and as the server had
  // it.
  Percentiles corner;
  Percentiles correction;
  double compression; // the largest error in any wheel's compression
  double travelled;
  uint32_t touches; // ticks in which the hull pressed on something
} PredictionErrors;

// Drives with `steady`, or with random controls if that is NULL, and sends a snapshot in every
// other tick.
PredictionErrors prediction_session_drive(PredictionSession *session, uint32_t ticks,
                                          const Pb(Controls) * steady);

#endif
