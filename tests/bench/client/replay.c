// How long the predictor takes over a snapshot: rewinding, replaying 10 ticks, and smoothing.
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "common/base/samples.h"
#include "tests/bench/client/canned_world.h"

enum { TICKS = 10, ROUNDS = 2000, SIDE = 257, SPEED = 25 };

static double microseconds_since(uint64_t start_ns) {
  return (double)(uv_hrtime() - start_ns) / 1e3;
}

static bool time_replays(const CannedWorld *canned, Predictor *predictor, double *times,
                         Status *status) {
  Pb(Controls) controls = PB(CONTROLS__INIT);
  controls.throttle = 1;
  controls.steer = 0.4f;
  for (uint64_t tick = 1; tick <= TICKS; tick++) {
    predictor_add_input(predictor, CANNED_TICK + tick, &controls);
  }
  for (int round = 0; round < ROUNDS; round++) {
    Correction correction;
    uint64_t start_ns = uv_hrtime();
    bool ok = predictor_take_snapshot(predictor, &canned->snapshot, &correction, status);
    times[round] = microseconds_since(start_ns);
    if (!ok || correction.replayed_ticks != TICKS) {
      return ok && status_fail(status, STATUS_INVALID, "", "it replayed %u ticks",
                               correction.replayed_ticks);
    }
  }
  return true;
}

// Adds its median to `json`.
static bool measure(const char *name, CannedKind kind, bool is_overturned, Bytes *json,
                    Status *status) {
  CannedWorld canned;
  canned_world_init(&canned, kind, SIDE, 2, SPEED);
  if (is_overturned) {
    canned.orientation[2] = canned.orientation[3];
    canned.orientation[3] = 0;
    canned.center[1] = (int64_t)(0.89 * OWN_FINE_STEPS);
  }
  Predictor *predictor = predictor_create(CANNED_RATE, CANNED_SUBSTEPS, &canned.world, status);
  uint64_t start_ns = uv_hrtime();
  bool ok = predictor != NULL && canned_world_serve_needs(&canned, predictor, status);
  double loading = microseconds_since(start_ns);
  double times[ROUNDS];
  ok = ok && time_replays(&canned, predictor, times, status);
  if (ok) {
    Percentiles percentiles = samples_compute_percentiles(times, ROUNDS);
    printf("%-18s median %6.1f us, p99 %6.1f us; loaded in %.1f ms\n", name, percentiles.median,
           percentiles.p99, loading / 1e3);
    bytes_print(json, ", \"%s_us\": %.1f", name, percentiles.median);
  }
  predictor_destroy(predictor);
  bytes_free(&canned.asset);
  return ok;
}

int main(void) {
  Bytes json = {0};
  Status status;
  bool ok = measure("car_on_terrain", CANNED_TERRAIN, false, &json, &status) &&
            measure("car_on_level", CANNED_LEVEL, false, &json, &status) &&
            measure("hover_on_track", CANNED_TRACK, false, &json, &status) &&
            measure("roof_on_terrain", CANNED_TERRAIN, true, &json, &status) &&
            measure("roof_on_level", CANNED_LEVEL, true, &json, &status);
  if (ok) {
    printf("{\"ticks\": %d%.*s}\n", TICKS, (int)json.size, (const char *)json.data);
  } else {
    fprintf(stderr, "%s: %s\n", status.field, status.message);
  }
  bytes_free(&json);
  return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
