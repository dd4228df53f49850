#include "tests/bench/standalone/spawn.h"

#include <stdlib.h>

#include "common/defs/wheeled_model.h"
#include "platform/clock.h"
#include "server/requests/commands/command_list.h"
#include "server/requests/commands/commands.h"
#include "server/sim/lifecycle.h"
#include "server/sim/tick/tick.h"
#include "tests/bench/json.h"
#include "tests/bench/scenes/scene.h"

enum { ROUNDS = 9, SIDE = 2048, SPACING = 6, ACROSS = SIDE / SPACING - 2 };

// Times a round from the first request until a tick has made the poses readable. Also gives the
// time of the longest request.
static bool time_round(ServerState *server, World *world, Point *positions, uint32_t count,
                       double *ms, double *longest_ms, Status *status) {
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
    many.positions =
        (ProtobufCBinaryData){rows * sizeof *positions, (uint8_t *)(positions + first)};
    Call *call = call_create(session);
    call->request = &request;
    ok = command_serve(server, call, &spawn_many_command) == PROGRESS_DONE;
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
  config->terrain_mib = bench_terrain_mib(SIDE);
  BenchSim bench = {.sim = sim_create(config, status)};
  if (bench.sim == NULL) {
    return false;
  }
  ServerState *server = memory_zeroed(1, sizeof *server);
  server->sim = bench.sim;
  Point *positions = memory_zeroed(count, sizeof *positions);
  for (uint32_t i = 0; i < count; i++) {
    positions[i] = (Point){SPACING * (1 + i % ACROSS), 0, SPACING * (1 + i / ACROSS % ACROSS)};
  }
  VehicleModel car = wheeled_model_car();
  double ms[ROUNDS];
  double longest_ms[ROUNDS];
  bool ok = status_check_range(status, "", count, 1, ACROSS * ACROSS) &&
            bench_create_world(&bench, SIDE, bench_rolling_height, status) &&
            world_add_model(bench.sim, bench.world, "car", &car, NULL, status);
  for (int round = 0; ok && round < ROUNDS; round++) {
    world_reset(bench.sim, bench.world, true);
    ok = time_round(server, bench.world, positions, count, &ms[round], &longest_ms[round], status);
  }
  if (ok) {
    const char *device = gpu_info(bench.sim->gpu)->name;
    Percentiles percentiles = samples_compute_percentiles(ms, ROUNDS);
    printf(
        "spawn %u on %s\nall     median %.3f ms, most %.3f ms\nrequest the longest took %.3f ms\n",
        count, device, percentiles.median, percentiles.max,
        samples_compute_percentiles(longest_ms, ROUNDS).median);
    if (json) {
      json_begin("spawn", count, device, percentiles);
      puts("}");
    }
  }
  free(positions);
  free(server);
  sim_destroy(bench.sim);
  return ok;
}
