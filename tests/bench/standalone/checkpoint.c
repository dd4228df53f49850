// Half of the bodies are cars that drive in circles, and half are boxes in stacks that never sleep.
#include "tests/bench/standalone/checkpoint.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/defs/hover_model.h"
#include "platform/clock.h"
#include "server/checkpoint/checkpointer.h"
#include "server/loop/sim_loop.h"
#include "server/replay/recovery.h"
#include "server/sim/lifecycle.h"
#include "server/sim/queries/placement.h"
#include "server/sim/queries/state_hash.h"
#include "server/sim/tick/tick.h"
#include "tests/bench/json.h"
#include "tests/bench/scenes/scene.h"
#include "tests/bench/timing_array.h"

enum { ROUNDS = 9, QUIET_TICKS = 60, STACK = 5, SPACING = 6, BORDER = 64 };

typedef struct CheckpointServer {
  StateFolder folder;
  Sim *sim;
  SimLoop sim_loop;
  uint64_t due_ns;
} CheckpointServer;

// The times are in milliseconds.
typedef struct CheckpointTimings {
  TimingArray quiet_ticks;
  TimingArray busy_ticks; // while a checkpoint is under way
  TimingArray captures;
  TimingArray slices; // each update after the capture
  TimingArray delays; // the longest of each checkpoint's capture and slices
  TimingArray totals;
  double device_copy_ms;
  double restore_ms;
  uint64_t bytes;
  uint64_t hash;
} CheckpointTimings;

static double ms_since(uint64_t start_ns) {
  return (double)(clock_now_ns() - start_ns) / NS_PER_MS;
}

static uint32_t plots_across(uint32_t count) {
  return (uint32_t)ceil(sqrt(count / 2.0 + count / 2.0 / STACK + 2));
}

static uint32_t ground_side(uint32_t count) { return plots_across(count) * SPACING + 2 * BORDER; }

static bool build(Sim *sim, uint32_t count, Status *status) {
  BenchSim bench = {.sim = sim};
  VehicleModel car = wheeled_model_car();
  VehicleModel hover = hover_model_built_in();
  bool ok = bench_create_world(&bench, ground_side(count), bench_flat_height, status) &&
            world_add_model(sim, bench.world, "car", &car, NULL, status) &&
            world_add_model(sim, bench.world, "hover", &hover, NULL, status);
  BodyDef box = {.properties = body_properties_of_shape(
                     (ShapeDef){.shape_type = SHAPE_BOX, .extent = {0.5, 0.5, 0.5}}, 100)};
  box.properties.friction = 0.5f;
  uint32_t cars = count / 2;
  for (uint32_t i = 0; ok && i < count; i++) {
    uint32_t plot = i < cars ? i : cars + (i - cars) / STACK;
    uint32_t row = plot / plots_across(count);
    Motion motion = {.position = {BORDER + plot % plots_across(count) * SPACING,
                                  0.5 + (i - cars) % STACK, BORDER + row * SPACING},
                     .orientation.w = 1};
    BodyDef def = i < cars ? body_def_of_model(bench.world, 0) : box;
    uint64_t id = 0;
    ok = (i >= cars || placement_stand_vehicle(bench.world, &car, &motion, status)) &&
         body_spawn(sim, bench.world, &def, &motion, &id, status);
    if (ok && i < cars) {
      body_set_controls(sim, bench.world, id, (Controls){.throttle = 0.1f, .steer = 1});
    }
  }
  return ok;
}

// Ticks in real time and reads the poses back, as a server does.
static bool tick(CheckpointServer *server, TimingArray *times, Status *status) {
  struct timespec due = {(time_t)(server->due_ns / NS_PER_SECOND),
                         (long)(server->due_ns % NS_PER_SECOND)};
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
  uint64_t start_ns = clock_now_ns();
  server->due_ns = start_ns + NS_PER_SECOND / server->sim->config.tick_rate;
  World *world = server->sim->worlds[0];
  world->due = world->wanted = true;
  Frame *frame = NULL;
  if (!sim_tick(server->sim, &frame, status)) {
    return false;
  }
  array_push(times, ms_since(start_ns));
  frame_release(frame);
  return true;
}

static bool time_checkpoint(CheckpointServer *server, CheckpointTimings *timings, Status *status) {
  Checkpointer *checkpointer = server->sim_loop.server.checkpointer;
  checkpointer_request(checkpointer);
  double longest_ms = 0;
  bool has_ended = false;
  for (TimingArray *list = &timings->captures; !has_ended; list = &timings->slices) {
    if (!tick(server, &timings->busy_ticks, status)) {
      return false;
    }
    uint64_t start_ns = clock_now_ns();
    has_ended = checkpointer_update(checkpointer);
    double ms = ms_since(start_ns);
    array_push(list, ms);
    longest_ms = fmax(longest_ms, ms);
  }
  const CheckpointResult *result = checkpointer_last_result(checkpointer);
  array_push(&timings->delays, longest_ms);
  array_push(&timings->totals, 1000 * result->seconds);
  timings->bytes = result->bytes;
  *status = result->status;
  return status->code == STATUS_OK;
}

static bool time_saving(CheckpointServer *server, CheckpointTimings *timings, Status *status) {
  Sim *sim = server->sim;
  bool ok = build(sim, sim->config.max_bodies, status);
  for (int i = 0; ok && i < 2 * QUIET_TICKS; i++) {
    timings->quiet_ticks.count = i == QUIET_TICKS ? 0 : timings->quiet_ticks.count;
    ok = tick(server, &timings->quiet_ticks, status);
  }
  for (int round = 0; ok && round < ROUNDS; round++) {
    ok = time_checkpoint(server, timings, status);
  }
  uint64_t start_ns = clock_now_ns();
  ok = ok && sim_capture_checkpoint(sim, status);
  timings->device_copy_ms = ms_since(start_ns);
  return ok && checkpointer_take_final(server->sim_loop.server.checkpointer, status) &&
         world_hash(sim, sim->worlds[0], &timings->hash, status);
}

// Times a restore from opening the file until the device has the bodies.
static bool time_restoring(CheckpointServer *server, CheckpointTimings *timings, Status *status) {
  uint64_t start_ns = clock_now_ns();
  uint64_t hash = 0;
  bool ok = recovery_restore_server(&server->sim_loop.server, status);
  timings->restore_ms = ms_since(start_ns);
  return ok && world_hash(server->sim, server->sim->worlds[0], &hash, status) &&
         (hash == timings->hash ||
          status_fail(status, STATUS_INVALID, "", "the restored world has another hash"));
}

// Each run has a device of its own, as a process would.
static bool run_server(const SimConfig *config, const char *path,
                       bool (*run)(CheckpointServer *, CheckpointTimings *, Status *),
                       CheckpointTimings *timings, GpuInfo *device, Status *status) {
  CheckpointServer *server = memory_zeroed(1, sizeof *server);
  bool ok = state_folder_open(&server->folder, path, false, status);
  server->sim = ok ? sim_create(config, status) : NULL;
  ok = server->sim != NULL && sim_loop_init(&server->sim_loop, server->sim, 1, status);
  if (ok) {
    ServerState *state = &server->sim_loop.server;
    *device = *gpu_info(server->sim->gpu);
    state->checkpointer = checkpointer_create(state, &server->folder, status);
    ok = state->checkpointer != NULL && run(server, timings, status);
    checkpointer_destroy(state->checkpointer);
    sim_loop_deinit(&server->sim_loop);
  }
  if (server->sim != NULL) {
    sim_destroy(server->sim);
  }
  state_folder_close(&server->folder);
  free(server);
  return ok;
}

static void remove_folder(const char *path) {
  StateFolder folder;
  Status ignored;
  state_folder_open(&folder, path, true, &ignored);
  for (size_t age = 0; state_folder_checkpoint_number(&folder, age) != 0; age++) {
    unlinkat(folder.descriptor, checkpoint_name(state_folder_checkpoint_number(&folder, age)).text,
             0);
  }
  unlinkat(folder.descriptor, "lock", 0);
  state_folder_close(&folder);
  rmdir(path);
}

static void print_timings(const CheckpointTimings *timings, uint32_t count, const char *device,
                          bool json) {
  Percentiles delay = percentiles_of(&timings->delays);
  Percentiles capture = percentiles_of(&timings->captures);
  Percentiles quiet = percentiles_of(&timings->quiet_ticks);
  Percentiles busy = percentiles_of(&timings->busy_ticks);
  printf("checkpoint %u on %s\n", count, device);
  printf("delay   the longest between two ticks: median %.3f ms, most %.3f ms, of %d checkpoints\n",
         delay.median, delay.max, ROUNDS);
  printf("capture median %.3f ms, most %.3f ms; the device's copy alone takes %.3f ms\n",
         capture.median, capture.max, timings->device_copy_ms);
  printf("slices  most %.3f ms\n", percentiles_of(&timings->slices).max);
  printf("ticks   median %.3f ms, p99 %.3f ms with none; %.3f and %.3f ms during them\n",
         quiet.median, quiet.p99, busy.median, busy.p99);
  printf("file    %.1f MiB, on disk after a median of %.0f ms\n", (double)timings->bytes / 0x1p20,
         percentiles_of(&timings->totals).median);
  printf("restore %.0f ms, to the same hash\n", timings->restore_ms);
  if (json) {
    json_begin("checkpoint", count, device, delay);
    printf(", \"restore_ms\": %.1f, \"bytes\": %llu}\n", timings->restore_ms,
           (unsigned long long)timings->bytes);
  }
}

bool checkpoint_run(uint32_t count, SimConfig *config, bool json, Status *status) {
  config->max_bodies = count;
  config->max_worlds = config->shape_mib = config->max_joints = 1;
  config->terrain_mib = bench_terrain_mib(ground_side(count));
  Bytes name = {0};
  bytes_print(&name, "%s/jounce-bench-XXXXXX%c", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp", 0);
  const char *path = mkdtemp((char *)name.data);
  CheckpointTimings timings = {0};
  GpuInfo device;
  bool ok = (path != NULL || status_fail(status, STATUS_UNAVAILABLE, "", "cannot make a folder: %s",
                                         strerror(errno))) &&
            run_server(config, path, time_saving, &timings, &device, status) &&
            run_server(config, path, time_restoring, &timings, &device, status);
  if (ok) {
    print_timings(&timings, count, device.name, json);
  }
  if (path != NULL) {
    remove_folder(path);
  }
  TimingArray *lists[] = {&timings.quiet_ticks, &timings.busy_ticks, &timings.captures,
                          &timings.slices,      &timings.delays,     &timings.totals};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    array_free(lists[i]);
  }
  bytes_free(&name);
  return ok;
}
