#include "tests/bench/spawn.h"

#include <stdlib.h>

#include "common/base/clock.h"
#include "common/defs/wheeled_model.h"
#include "server/requests/handlers.h"
#include "server/requests/support/spawn.h"
#include "server/sim/lifecycle.h"
#include "server/sim/tick/tick.h"
#include "tests/bench/json.h"
#include "tests/bench/scene.h"

enum { ROUNDS = 9, SIDE = 2048, SPACING = 6, ACROSS = SIDE / SPACING - 2 };

// From the first request until a tick has made the poses readable. Also gives the longest request.
static bool time_round(ServerState *server, World *world, Point *places, uint32_t count, double *ms,
                       double *longest_ms, Status *status) {
  Session *session = memory_zeroed(1, sizeof *session);
  Pb(SpawnVehicle) car = PB(SPAWN_VEHICLE__INIT);
  car.model = "car";
  car.on_ground = true;
  Pb(SpawnMany) many = PB(SPAWN_MANY__INIT);
  many.world = world->id;
  many.kind_case = PB(SPAWN_MANY__KIND_VEHICLE);
  many.vehicle = &car;
  Pb(Request) request = PB(REQUEST__INIT);
  request.spawn_many = &many;
  uint64_t start_ns = clock_now_ns();
  bool ok = true;
  *longest_ms = 0;
  for (uint32_t first = 0; ok && first < count; first += MAX_SPAWN_ROWS) {
    uint64_t begun_ns = clock_now_ns();
    size_t rows = count - first < MAX_SPAWN_ROWS ? count - first : MAX_SPAWN_ROWS;
    many.positions = (ProtobufCBinaryData){rows * sizeof *places, (uint8_t *)(places + first)};
    Call *call = call_create(session);
    call->request = &request;
    ok = handle_spawn_many(server, call) == PROGRESS_DONE;
    *status = call->status;
    call_destroy(call);
    *longest_ms = fmax(*longest_ms, (double)(clock_now_ns() - begun_ns) / NS_PER_MS);
  }
  free(session);
  Frame *frame = NULL;
  world->due = world->wanted = true;
  if (!ok || !sim_tick(server->sim, &frame, status)) {
    return false;
  }
  *ms = (double)(clock_now_ns() - start_ns) / NS_PER_MS;
  frame_release(frame);
  return true;
}

bool spawn_run(uint32_t count, SimConfig *config, bool json, Status *status) {
  config->max_bodies = count;
  config->max_worlds = config->shape_mib = 1;
  config->terrain_mib = stage_terrain_mib(SIDE);
  Stage stage = {.sim = sim_create(config, status)};
  if (stage.sim == NULL) {
    return false;
  }
  ServerState *server = memory_zeroed(1, sizeof *server);
  server->sim = stage.sim;
  Point *places = memory_zeroed(count, sizeof *places);
  for (uint32_t i = 0; i < count; i++) {
    places[i] = (Point){SPACING * (1 + i % ACROSS), 0, SPACING * (1 + i / ACROSS % ACROSS)};
  }
  VehicleModel car = wheeled_model_car();
  double ms[ROUNDS];
  double longest_ms[ROUNDS];
  bool ok = status_check_range(status, "", count, 1, ACROSS * ACROSS) &&
            stage_create_world(&stage, SIDE, stage_rolling, status) &&
            world_add_model(stage.sim, stage.world, "car", &car, NULL, status);
  for (int round = 0; ok && round < ROUNDS; round++) {
    world_reset(stage.sim, stage.world, true);
    ok = time_round(server, stage.world, places, count, &ms[round], &longest_ms[round], status);
  }
  if (ok) {
    const char *device = gpu_info(stage.sim->gpu)->name;
    Percentiles spread = samples_compute_percentiles(ms, ROUNDS);
    printf(
        "spawn %u on %s\nall     median %.3f ms, most %.3f ms\nrequest the longest took %.3f ms\n",
        count, device, spread.median, spread.max,
        samples_compute_percentiles(longest_ms, ROUNDS).median);
    if (json) {
      json_begin("spawn", count, device, spread);
      puts("}");
    }
  }
  free(places);
  free(server);
  sim_destroy(stage.sim);
  return ok;
}
