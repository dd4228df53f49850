// The calling thread is the I/O thread. The run is timed and ended from the simulation thread, by
// the service's driver.
#include "tests/bench/daemon.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "server/daemon/io_loop.h"
#include "server/sim/lifecycle.h"
#include "tests/bench/json.h"
#include "tests/bench/planner.h"
#include "tests/bench/sanity.h"
#include "tests/bench/spectator.h"

enum { MAX_CONNECTIONS = 4 };
// The outermost cars have nobody in their way, and must not run out of ground. In m/s.
static const double escape_speed = 30;

typedef enum Phase { PHASE_WARMING, PHASE_TIMING, PHASE_OVER } Phase;

// How things stand at the start of a tick.
typedef struct Mark {
  uint64_t ns;
  StatsSample vitals;
  Seen seen;
} Mark;

typedef struct Trial {
  double seconds;
  Stage stage;
  SimLoop sim_loop;
  Planner *planner;
  Spectator *spectator;

  Phase phase;
  Status failure;
  Mark first;
  Mark last;
  uint32_t touching_pairs; // in the last timed tick
  // Doubles, one for each timed tick.
  Bytes tick_ms;
  Bytes controls_ms;
  Bytes device_ms;
} Trial;

static void note(Bytes *list, double ms) { bytes_append(list, &ms, sizeof ms); }

static Percentiles spread_of(const Bytes *list) {
  return samples_compute_percentiles((double *)list->data, list->size / sizeof(double));
}

static void note_last_tick(Trial *trial, const Mark *now) {
  double device_ms = 0;
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    device_ms += now->vitals.pass_ms[pass];
  }
  trial->touching_pairs = trial->stage.sim->last_tick.touching_pairs;
  note(&trial->device_ms, device_ms);
  note(&trial->tick_ms, 1000 * (now->vitals.tick_seconds - trial->last.vitals.tick_seconds));
}

static double timed_seconds(const Trial *trial) {
  return (double)(trial->last.ns - trial->first.ns) / NS_PER_SECOND;
}

// Returns whether the run goes on.
static bool follow(Trial *trial) {
  const Stage *stage = &trial->stage;
  Mark now = {clock_now_ns(), server_stats_read(&trial->sim_loop.server.stats),
              spectator_read(trial->spectator)};
  if (stage->sim->body_count != stage->count) {
    return status_fail(&trial->failure, STATUS_INVALID, "",
                       "%u bodies became non-finite or left the world in tick %llu",
                       stage->count - stage->sim->body_count,
                       (unsigned long long)stage->world->tick);
  }
  if (now.seen.failure.code != STATUS_OK) {
    trial->failure = now.seen.failure;
    return false;
  }
  if (trial->phase == PHASE_TIMING) {
    note_last_tick(trial, &now);
  } else {
    trial->first = now;
    bool is_warm = stage->world->tick >= scene_drive.warm_up_ticks && now.seen.snapshots > 0;
    trial->phase = is_warm ? PHASE_TIMING : PHASE_WARMING;
  }
  trial->last = now;
  return timed_seconds(trial) < trial->seconds;
}

static void steer(void *user) {
  Trial *trial = user;
  if (trial->phase == PHASE_OVER) {
    return;
  }
  if (!follow(trial)) {
    // The world stays as the last timed tick left it, while the server stops as it always does.
    trial->phase = PHASE_OVER;
    trial->stage.world->paused = true;
    trial->stage.world->due = false;
    kill(getpid(), SIGTERM);
    return;
  }
  uint64_t start_ns = clock_now_ns();
  planner_steer(trial->planner);
  if (trial->phase == PHASE_TIMING) {
    note(&trial->controls_ms, (double)(clock_now_ns() - start_ns) / NS_PER_MS);
  }
}

static void connect_spectator(void *spectator, const char *address) {
  spectator_connect(spectator, address);
}

static bool serve(Trial *trial, Status *status) {
  const Stage *stage = &trial->stage;
  trial->spectator =
      spectator_create(stage->world->name, stage->ids[stage_middle_car(stage->count)]);
  trial->sim_loop.control_hook = (ControlHook){steer, trial};
  IoLoopConfig config = {.listen = {"127.0.0.1:0"},
                         .listen_count = 1,
                         .http = "127.0.0.1:0",
                         .max_handshakes = MAX_CONNECTIONS,
                         .listening = connect_spectator,
                         .listening_user = trial->spectator};
  signal(SIGPIPE, SIG_IGN);
  bool ok = io_loop_run(&trial->sim_loop, &config, status);
  spectator_destroy(trial->spectator);
  if (ok && (trial->phase != PHASE_OVER || trial->sim_loop.server.sim->failure.code != STATUS_OK)) {
    return status_fail(status, STATUS_UNAVAILABLE, "", "the server stopped before the run's end");
  }
  if (ok && trial->failure.code != STATUS_OK) {
    *status = trial->failure;
    return false;
  }
  return ok;
}

static void print_report(const Trial *trial, const Sanity *sanity, bool json) {
  const Mark *first = &trial->first;
  const Mark *last = &trial->last;
  const char *device = gpu_info(trial->stage.sim->gpu)->name;
  double seconds = timed_seconds(trial);
  unsigned long long ticks = last->vitals.ticks - first->vitals.ticks;
  unsigned long long late = last->vitals.late_ticks - first->vitals.late_ticks;
  double snapshot_rate = (double)(last->seen.snapshots - first->seen.snapshots) / seconds;
  double kbit_rate = (double)(last->seen.bytes - first->seen.bytes) * 8 / 1000 / seconds;
  Percentiles tick_ms = spread_of(&trial->tick_ms);
  double controls_ms = spread_of(&trial->controls_ms).median;
  double device_ms = spread_of(&trial->device_ms).median;
  printf("daemon %u on %s\n", trial->stage.count, device);
  printf("clock   %.2f ticks a second of %u: %llu in %.2f s, of which %llu ended late\n",
         (double)ticks / seconds, trial->stage.sim->config.tick_rate, ticks, seconds, late);
  printf("tick    median %.3f ms, p99 %.3f ms, at most %.3f ms\n", tick_ms.median, tick_ms.p99,
         tick_ms.max);
  printf("parts   medians of %.3f ms for the controls and %.3f ms on the device\n", controls_ms,
         device_ms);
  printf("client  %.1f snapshots a second in %.0f kbit/s over %s, and it knows %u bodies\n",
         snapshot_rate, kbit_rate, last->seen.uses_udp ? "UDP" : "TCP", last->seen.bodies);
  sanity_print(sanity);
  if (json) {
    json_begin("daemon", trial->stage.count, device, tick_ms);
    printf(
        ", \"seconds\": %.3f, \"ticks\": %llu, \"ticks_per_second\": %.3f, \"late_ticks\": %llu, "
        "\"controls_ms\": %.4f, \"device_ms\": %.4f, \"snapshots_per_second\": %.2f, "
        "\"kbit_per_second\": %.1f, \"known_bodies\": %u",
        seconds, ticks, (double)ticks / seconds, late, controls_ms, device_ms, snapshot_rate,
        kbit_rate, last->seen.bodies);
    sanity_end_json(sanity);
  }
}

static bool check_client(const Trial *trial, Status *status) {
  return (trial->last.seen.snapshots > trial->first.seen.snapshots &&
          trial->last.seen.knows_followed) ||
         status_fail(status, STATUS_UNAVAILABLE, "",
                     "the client had no snapshot of its car while the ticks were timed");
}

static bool run(Trial *trial, bool json, Status *status) {
  Stage *stage = &trial->stage;
  stage->ids = memory_zeroed(stage->count, sizeof *stage->ids);
  stage->controls = memory_zeroed(stage->count, sizeof *stage->controls);
  bool ok = scene_drive.build(stage, status);
  trial->planner = ok ? planner_create(&scene_drive, stage, status) : NULL;
  Sanity sanity;
  ok = trial->planner != NULL && serve(trial, status) &&
       sanity_take(stage, trial->touching_pairs, &sanity, status);
  if (ok) {
    print_report(trial, &sanity, json);
    ok = sanity_check(&sanity, status) && check_client(trial, status);
  }
  planner_destroy(trial->planner);
  bytes_free(&trial->tick_ms);
  bytes_free(&trial->controls_ms);
  bytes_free(&trial->device_ms);
  free(stage->controls);
  free(stage->ids);
  return ok;
}

bool daemon_run(uint32_t count, double seconds, SimConfig *config, bool json, Status *status) {
  uint32_t margin = (uint32_t)(escape_speed * seconds);
  config->max_worlds = config->shape_mib = config->max_joints = 1;
  config->max_driven_bodies = MAX_CONNECTIONS;
  scene_drive.size(count, config);
  config->terrain_mib = stage_terrain_mib(stage_grid_side(count, margin));
  Sim *sim = sim_create(config, status);
  if (sim == NULL) {
    return false;
  }
  Trial trial = {.seconds = seconds,
                 .stage = {.sim = sim, .world_count = 1, .margin = margin, .count = count}};
  bool ok = sim_loop_init(&trial.sim_loop, sim, MAX_CONNECTIONS, status);
  if (ok) {
    ok = run(&trial, json, status);
    sim_loop_deinit(&trial.sim_loop);
  }
  sim_destroy(sim);
  return ok;
}
