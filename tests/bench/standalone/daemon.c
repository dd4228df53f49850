// The calling thread is the I/O thread. The simulation loop's control hook times the run and ends
// it, on the simulation thread.
#include "tests/bench/standalone/daemon.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "platform/clock.h"
#include "server/daemon/io_loop.h"
#include "server/sim/lifecycle.h"
#include "tests/bench/json.h"
#include "tests/bench/measure/run_check.h"
#include "tests/bench/standalone/controls_thread.h"
#include "tests/bench/standalone/loopback_client.h"
#include "tests/bench/timing_array.h"

enum { MAX_CONNECTIONS = 4 };
// The outermost cars have nobody in their way, and must not run out of ground. In m/s.
static const double escape_speed = 30;

typedef enum DaemonPhase { PHASE_WARMING, PHASE_TIMING, PHASE_OVER } DaemonPhase;

// The counters at the start of a tick.
typedef struct TickSample {
  uint64_t ns;
  StatsSample server_stats;
  LoopbackStats client_stats;
} TickSample;

typedef struct DaemonRun {
  double seconds;
  BenchSim bench;
  SimLoop sim_loop;
  ControlsThread *controls_thread;
  LoopbackClient *loopback;

  DaemonPhase phase;
  Status failure;
  TickSample first;
  TickSample last;
  uint32_t touching_pairs; // in the last timed tick
  // One time for each timed tick.
  TimingArray tick_ms;
  TimingArray controls_ms;
  TimingArray device_ms;
} DaemonRun;

static void record_last_tick(DaemonRun *daemon, const TickSample *now) {
  double device_ms = 0;
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    device_ms += now->server_stats.pass_ms[pass];
  }
  daemon->touching_pairs = daemon->bench.sim->last_tick.touching_pairs;
  array_push(&daemon->device_ms, device_ms);
  array_push(&daemon->tick_ms,
             1000 * (now->server_stats.tick_seconds - daemon->last.server_stats.tick_seconds));
}

static double timed_seconds(const DaemonRun *daemon) {
  return (double)(daemon->last.ns - daemon->first.ns) / NS_PER_SECOND;
}

// Returns whether the run goes on.
static bool sample_tick(DaemonRun *daemon) {
  const BenchSim *bench = &daemon->bench;
  TickSample now = {clock_now_ns(), server_stats_read(&daemon->sim_loop.server.stats),
                    loopback_client_read(daemon->loopback)};
  if (bench->sim->body_count != bench->count) {
    return status_fail(&daemon->failure, STATUS_INVALID, "",
                       "%u bodies became non-finite or left the world in tick %llu",
                       bench->count - bench->sim->body_count,
                       (unsigned long long)bench->world->tick);
  }
  if (now.client_stats.failure.code != STATUS_OK) {
    daemon->failure = now.client_stats.failure;
    return false;
  }
  if (daemon->phase == PHASE_TIMING) {
    record_last_tick(daemon, &now);
  } else {
    daemon->first = now;
    bool is_warm =
        bench->world->tick >= scene_drive.warm_up_ticks && now.client_stats.snapshots > 0;
    daemon->phase = is_warm ? PHASE_TIMING : PHASE_WARMING;
  }
  daemon->last = now;
  return timed_seconds(daemon) < daemon->seconds;
}

static void before_tick(void *user) {
  DaemonRun *daemon = user;
  if (daemon->phase == PHASE_OVER) {
    return;
  }
  if (!sample_tick(daemon)) {
    // The world is paused as the last timed tick left it, and the server then shuts down normally.
    daemon->phase = PHASE_OVER;
    daemon->bench.world->paused = true;
    daemon->bench.world->due = false;
    kill(getpid(), SIGTERM);
    return;
  }
  uint64_t start_ns = clock_now_ns();
  controls_thread_apply(daemon->controls_thread);
  if (daemon->phase == PHASE_TIMING) {
    array_push(&daemon->controls_ms, (double)(clock_now_ns() - start_ns) / NS_PER_MS);
  }
}

static void connect_client(void *loopback, const char *address) {
  loopback_client_connect(loopback, address);
}

static bool serve(DaemonRun *daemon, Status *status) {
  const BenchSim *bench = &daemon->bench;
  daemon->loopback =
      loopback_client_create(bench->world->name, bench->ids[bench_middle_car(bench->count)]);
  daemon->sim_loop.control_hook = (ControlHook){before_tick, daemon};
  IoLoopConfig config = {.listen = {"127.0.0.1:0"},
                         .listen_count = 1,
                         .http = "127.0.0.1:0",
                         .max_handshakes = MAX_CONNECTIONS,
                         .listening = connect_client,
                         .listening_user = daemon->loopback};
  signal(SIGPIPE, SIG_IGN);
  bool ok = io_loop_run(&daemon->sim_loop, &config, status);
  loopback_client_destroy(daemon->loopback);
  if (ok &&
      (daemon->phase != PHASE_OVER || daemon->sim_loop.server.sim->failure.code != STATUS_OK)) {
    return status_fail(status, STATUS_UNAVAILABLE, "", "the server stopped before the run's end");
  }
  if (ok && daemon->failure.code != STATUS_OK) {
    *status = daemon->failure;
    return false;
  }
  return ok;
}

static void print_report(const DaemonRun *daemon, const RunCheck *check, bool json) {
  const TickSample *first = &daemon->first;
  const TickSample *last = &daemon->last;
  const char *device = gpu_info(daemon->bench.sim->gpu)->name;
  double seconds = timed_seconds(daemon);
  unsigned long long ticks = last->server_stats.ticks - first->server_stats.ticks;
  unsigned long long late = last->server_stats.late_ticks - first->server_stats.late_ticks;
  double snapshot_rate =
      (double)(last->client_stats.snapshots - first->client_stats.snapshots) / seconds;
  double kbit_rate =
      (double)(last->client_stats.bytes - first->client_stats.bytes) * 8 / 1000 / seconds;
  Percentiles tick_ms = percentiles_of(&daemon->tick_ms);
  double controls_ms = percentiles_of(&daemon->controls_ms).median;
  double device_ms = percentiles_of(&daemon->device_ms).median;
  printf("daemon %u on %s\n", daemon->bench.count, device);
  printf("clock   %.2f ticks a second of %u: %llu in %.2f s, of which %llu ended late\n",
         (double)ticks / seconds, daemon->bench.sim->config.tick_rate, ticks, seconds, late);
  printf("tick    median %.3f ms, p99 %.3f ms, at most %.3f ms\n", tick_ms.median, tick_ms.p99,
         tick_ms.max);
  printf("parts   medians of %.3f ms for the controls and %.3f ms on the device\n", controls_ms,
         device_ms);
  printf("client  %.1f snapshots a second in %.0f kbit/s over %s, and it knows %u bodies\n",
         snapshot_rate, kbit_rate, last->client_stats.uses_udp ? "UDP" : "TCP",
         last->client_stats.bodies);
  run_check_print(check);
  if (json) {
    json_begin("daemon", daemon->bench.count, device, tick_ms);
    printf(
        ", \"seconds\": %.3f, \"ticks\": %llu, \"ticks_per_second\": %.3f, \"late_ticks\": %llu, "
        "\"controls_ms\": %.4f, \"device_ms\": %.4f, \"snapshots_per_second\": %.2f, "
        "\"kbit_per_second\": %.1f, \"known_bodies\": %u",
        seconds, ticks, (double)ticks / seconds, late, controls_ms, device_ms, snapshot_rate,
        kbit_rate, last->client_stats.bodies);
    run_check_end_json(check);
  }
}

static bool check_client(const DaemonRun *daemon, Status *status) {
  return (daemon->last.client_stats.snapshots > daemon->first.client_stats.snapshots &&
          daemon->last.client_stats.knows_followed) ||
         status_fail(status, STATUS_UNAVAILABLE, "",
                     "the client had no snapshot of its car while the ticks were timed");
}

static bool run(DaemonRun *daemon, bool json, Status *status) {
  BenchSim *bench = &daemon->bench;
  bench->ids = memory_zeroed(bench->count, sizeof *bench->ids);
  bench->controls = memory_zeroed(bench->count, sizeof *bench->controls);
  bool ok = scene_drive.build(bench, status);
  daemon->controls_thread = ok ? controls_thread_create(&scene_drive, bench, status) : NULL;
  RunCheck check;
  ok = daemon->controls_thread != NULL && serve(daemon, status) &&
       run_check_read(bench, daemon->touching_pairs, &check, status);
  if (ok) {
    print_report(daemon, &check, json);
    ok = run_check_verify(&check, status) && check_client(daemon, status);
  }
  controls_thread_destroy(daemon->controls_thread);
  array_free(&daemon->tick_ms);
  array_free(&daemon->controls_ms);
  array_free(&daemon->device_ms);
  free(bench->controls);
  free(bench->ids);
  return ok;
}

bool daemon_run(uint32_t count, double seconds, SimConfig *config, bool json, Status *status) {
  uint32_t margin = (uint32_t)(escape_speed * seconds);
  config->max_worlds = config->shape_mib = config->max_joints = 1;
  config->max_driven_bodies = MAX_CONNECTIONS;
  scene_drive.size(count, config);
  config->terrain_mib = bench_terrain_mib(bench_grid_side(count, margin));
  Sim *sim = sim_create(config, status);
  if (sim == NULL) {
    return false;
  }
  DaemonRun daemon = {.seconds = seconds,
                      .bench = {.sim = sim, .world_count = 1, .margin = margin, .count = count}};
  bool ok = sim_loop_init(&daemon.sim_loop, sim, MAX_CONNECTIONS, status);
  if (ok) {
    ok = run(&daemon, json, status);
    sim_loop_deinit(&daemon.sim_loop);
  }
  sim_destroy(sim);
  return ok;
}
