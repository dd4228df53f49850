// A server on the real device and a player's predictor, with no socket between them. The predictor
// learns its world through the requests that a player may make. Any failure fails the test.
#ifndef JOUNCE_TESTS_PREDICT_RIDE_H
#define JOUNCE_TESTS_PREDICT_RIDE_H

#include "clients/c/core/predict/predictor.h"
#include "common/base/samples.h"
#include "server/loop/sim_loop.h"
#include "server/sim/body.h"
#include "tests/support/random.h"

// Ticks by which inputs lead snapshots: a round trip of 100 ms, and the time between two snapshots.
#define RIDE_LEAD 8

typedef struct Ride {
  SimLoop sim_loop;
  Session logic;
  Session player;
  World *world;
  uint64_t body; // the world's first vehicle
  Predictor *predictor;
  uint32_t needs[NEED_TILES + 1]; // that have been met, by kind
  Random random;
  Pb(Controls) controls; // the newest
} Ride;

// `world` is the keys of a world file's one world. Its props may use the mesh named
// "level", if there is a `level` in OBJ's format.
Ride *ride_create(Sim *sim, const char *world, const Bytes *level);
void ride_destroy(Ride *ride);

// A Request in YAML, from game logic.
void ride_tell(Ride *ride, const char *format, ...) __attribute__((format(printf, 2, 3)));
// Hands the predictor a snapshot, and then all that it asks for.
Correction ride_snapshot(Ride *ride);
Motion ride_truth(Ride *ride);

typedef struct RideErrors {
  // Metres between a corner of the car as it was predicted RIDE_LEAD ticks ahead, and as it came.
  Percentiles corner;
  Percentiles correction;
  double compression; // the most of any wheel, likewise
  double travelled;
  uint32_t touches; // ticks in which the hull pressed on something
} RideErrors;

// With lively controls, or with `steady` unless that is NULL, and a snapshot in every other tick.
RideErrors ride_drive(Ride *ride, uint32_t ticks, const Pb(Controls) * steady);

#endif
