// jounce-bench: times the ticks of one scene. docs/reference/performance.md has the method.
#include <getopt.h>
#include <stdlib.h>

#include "common/base/samples.h"
#include "platform/clock.h"
#include "server/sim/lifecycle.h"
#include "tests/bench/json.h"
#include "tests/bench/measure/jolt_runner.h"
#include "tests/bench/measure/kernel_profile.h"
#include "tests/bench/measure/ray_casts.h"
#include "tests/bench/measure/run_check.h"
#include "tests/bench/measure/snapshot_cost.h"
#include "tests/bench/measure/solver_error.h"
#include "tests/bench/standalone/checkpoint.h"
#include "tests/bench/standalone/daemon.h"
#include "tests/bench/standalone/fields.h"
#include "tests/bench/standalone/spawn.h"
#include "tests/bench/standalone/voxelize.h"

enum { TIMED_TICKS = JOLT_TIMED_TICKS, MAX_TICKS = 1000000, EXIT_USAGE = 2 };

static const BenchScene *const scenes[] = {
    &scene_drive,  &scene_hover,   &scene_pile, &scene_heap,     &scene_rooms, &scene_level,
    &scene_chains, &scene_pyramid, &scene_net,  &scene_ragdolls, &scene_hulls};

typedef struct BenchOptions {
  long mesh_rate; // meshes cooked a second; if negative, the ticks run back to back
  float detail_distance;
  double seconds;
  uint32_t coils;
  uint32_t players;
  uint32_t rays;
  uint32_t ticks; // in all, of which the last are timed; 0 for the scene's own number
  JoltRunner jolt;
  bool profile;
  bool json;
} BenchOptions;

typedef struct BenchReport {
  Percentiles tick_ms;
  double pass_ms[PASS_COUNT]; // medians
  RunCheck check;
  SolverError error;
} BenchReport;

// Times a tick from applying the controls until the poses are readable.
static bool timed_tick(const BenchScene *scene, BenchSim *bench, SnapshotCost *snapshot_cost,
                       bool is_warm, double *ms, Status *status) {
  uint32_t bodies = bench->sim->body_count;
  uint64_t start_ns = clock_now_ns();
  Frame *frame = NULL;
  if (!bench_tick(scene, bench, true, &frame, status)) {
    return false;
  }
  *ms = (double)(clock_now_ns() - start_ns) / NS_PER_MS;
  if (snapshot_cost != NULL) {
    snapshot_cost_add_frame(snapshot_cost, frame, is_warm);
  }
  frame_release(frame);
  return bench->sim->body_count == bodies ||
         status_fail(status, STATUS_INVALID, "", "%u bodies became non-finite or left the world",
                     bodies - bench->sim->body_count);
}

// With a cooking load the ticks run in real time, so that the load has time to run.
static bool measure(const BenchScene *scene, BenchSim *bench, CookingLoad *load,
                    SnapshotCost *snapshot_cost, BenchReport *report, Status *status) {
  uint64_t start_ns = clock_now_ns();
  double tick_ms[TIMED_TICKS];
  double pass_ms[PASS_COUNT][TIMED_TICKS];
  for (uint32_t tick = 0; tick < scene->warm_up_ticks + TIMED_TICKS; tick++) {
    uint32_t at = tick < scene->warm_up_ticks ? 0 : tick - scene->warm_up_ticks;
    if (load != NULL) {
      cooking_load_wait(load, start_ns + tick * NS_PER_SECOND / bench->sim->config.tick_rate);
    }
    bench_compute_controls(scene, bench);
    if (!timed_tick(scene, bench, snapshot_cost, tick >= scene->warm_up_ticks, &tick_ms[at],
                    status)) {
      return false;
    }
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
      pass_ms[pass][at] = bench->sim->last_tick.pass_ms[pass];
    }
  }
  report->tick_ms = samples_compute_percentiles(tick_ms, TIMED_TICKS);
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    report->pass_ms[pass] = samples_compute_percentiles(pass_ms[pass], TIMED_TICKS).median;
  }
  return true;
}

static bool measure_error(const BenchScene *scene, const BenchSim *bench, const BenchPose *start,
                          SolverError *error, Status *status) {
  if (scene->error == ERROR_NONE) {
    return true;
  }
  BenchPose *end = solver_error_read_poses(bench, status);
  if (end == NULL) {
    return false;
  }
  *error = solver_error_measure(scene->error, bench, start, end);
  free(end);
  return true;
}

// How many bodies each one of a scene's N stands for.
static uint32_t bodies_per_count(const BenchScene *scene) {
  uint32_t bodies = scene->bodies_per_world + scene->bodies_per_item;
  return bodies > 0 ? bodies : 1;
}

static void print_report(const BenchScene *scene, const BenchSim *bench, const BenchReport *report,
                         const JoltRunner *jolt, bool json) {
  const GpuInfo *info = gpu_info(bench->sim->gpu);
  uint64_t terrain_bytes = info->terrain_words * sizeof(uint32_t);
  uint64_t shape_bytes = info->shape_words * sizeof(float);
  double body_bytes = (double)(info->device_bytes - terrain_bytes - shape_bytes) / bench->count;
  uint32_t n = bench->count / bodies_per_count(scene);
  printf("%s %u on %s\n", scene->name, n, info->name);
  printf("tick    median %.3f ms, p99 %.3f ms", report->tick_ms.median, report->tick_ms.p99);
  solver_error_end_line(&report->error);
  printf("passes ");
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    printf(" %s %.3f", gpu_pass_name(pass), report->pass_ms[pass]);
  }
  printf("\nmemory  %.1f MiB on the device: %.1f of terrain, and %.0f bytes a body\n",
         (double)info->device_bytes / 0x1p20, (double)terrain_bytes / 0x1p20, body_bytes);
  run_check_print(&report->check);
  if (bench->detail_distance > 0) {
    printf("detail  %u cars are distant\n", report->check.distant);
  }
  if (jolt->name != NULL) {
    jolt_runner_print(jolt, report->tick_ms);
  }
  if (!json) {
    return;
  }
  json_begin(scene->name, n, info->name, report->tick_ms);
  solver_error_print_json(&report->error, "");
  if (jolt->name != NULL) {
    printf(", \"peer_median_ms\": %.4f, \"peer_p99_ms\": %.4f, \"peer_threads\": %u",
           jolt->tick_ms.median, jolt->tick_ms.p99, jolt->result.threads);
    solver_error_print_json(&jolt->error, "peer_");
  }
  printf(", \"device_bytes\": %llu, \"device_bytes_per_body\": %.0f",
         (unsigned long long)info->device_bytes, body_bytes);
  run_check_end_json(&report->check);
}

static void ignore(void *user) { (void)user; }

static bool run(const BenchScene *scene, uint32_t count, SimConfig *config, BenchOptions options,
                Status *status) {
  JoltRunner *jolt = &options.jolt;
  long mesh_rate = options.mesh_rate;
  config->max_worlds = config->shape_mib = config->max_joints = 1;
  scene->size(count, config);
  BenchSim bench = {.sim = sim_create(config, status),
                    .detail_distance = options.detail_distance,
                    .world_count = config->max_worlds,
                    .count = count * bodies_per_count(scene)};
  if (bench.sim == NULL) {
    return false;
  }
  if (!shape_cooker_init(&bench.cooker, bench.sim->gpu, ignore, NULL, status)) {
    sim_destroy(bench.sim);
    return false;
  }
  bench.ids = memory_zeroed(bench.count, sizeof *bench.ids);
  bench.controls =
      scene->compute_controls != NULL ? memory_zeroed(bench.count, sizeof *bench.controls) : NULL;
  BenchReport report = {0};
  CookingLoad *load =
      mesh_rate >= 0 ? cooking_load_create(bench.sim, (uint32_t)mesh_rate, status) : NULL;
  bool ok = (mesh_rate < 0 || load != NULL) && scene->build(&bench, status) &&
            (jolt->name == NULL || jolt_runner_write_scene(jolt, scene, &bench, status));
  BenchPose *start = NULL;
  if (ok && scene->error != ERROR_NONE) {
    start = solver_error_read_poses(&bench, status);
    ok = start != NULL;
  }
  SnapshotCost *snapshot_cost =
      ok && options.players > 0 ? snapshot_cost_create(&bench, options.players) : NULL;
  ok = ok && measure(scene, &bench, load, snapshot_cost, &report, status) &&
       run_check_read(&bench, bench.sim->last_tick.touching_pairs, &report.check, status) &&
       measure_error(scene, &bench, start, &report.error, status);
  if (ok && snapshot_cost != NULL) {
    snapshot_cost_print(snapshot_cost);
  }
  snapshot_cost_destroy(snapshot_cost);
  if (load != NULL) {
    printf("beside  %u voxelizations, with ticks in real time\n", cooking_load_destroy(load));
  }
  ok = ok && (!options.profile || kernel_profile_run(scene, &bench, status)) &&
       (options.rays == 0 || ray_casts_run(scene, &bench, options.rays, status)) &&
       (jolt->name == NULL || jolt_runner_run(jolt, scene, &bench, start, status));
  if (ok) {
    report.check.dropped = bench.sim->dropped_pairs; // a profile and rays take more ticks
    print_report(scene, &bench, &report, jolt, options.json);
    ok = run_check_verify(&report.check, status) &&
         (report.error.fallen == 0 ||
          status_fail(status, STATUS_INVALID, "", "the stack has not stayed standing"));
  }
  free(start);
  array_free(&bench.joints);
  free(bench.kept);
  free(bench.controls);
  free(bench.ids);
  sim_clear(bench.sim);
  shape_cooker_stop(&bench.cooker);
  shape_cooker_deinit(&bench.cooker);
  sim_destroy(bench.sim);
  return ok;
}

static void print_usage(FILE *stream) {
  fputs("usage: jounce-bench SCENE N [--json] [--device NAME] [--raster] [--meshes "
        "PER_SECOND]\n       [--detail METRES] [--coils N] [--players N] [--rays N] [--peer jolt] "
        "[--profile]\n       [--seconds S] [--ticks N]\n"
        "scenes: voxelize fields spawn checkpoint daemon",
        stream);
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    fprintf(stream, " %s", scenes[i]->name);
  }
  fputs("\n", stream);
}

static int usage(void) {
  print_usage(stderr);
  return EXIT_USAGE;
}

static bool parse_ticks(const char *text, uint32_t *ticks) {
  char *end = NULL;
  long number = strtol(text, &end, 10);
  if (*end != '\0' || number < TIMED_TICKS || number > MAX_TICKS) {
    fprintf(stderr, "jounce-bench: --ticks is %s, and must be from %d to %d\n", text, TIMED_TICKS,
            MAX_TICKS);
    return false;
  }
  *ticks = (uint32_t)number;
  return true;
}

int main(int argc, char **argv) {
  const struct option flags[] = {
      {"json", no_argument, NULL, 'j'},          {"device", required_argument, NULL, 'd'},
      {"raster", no_argument, NULL, 'r'},        {"meshes", required_argument, NULL, 'm'},
      {"detail", required_argument, NULL, 'l'},  {"coils", required_argument, NULL, 'c'},
      {"players", required_argument, NULL, 'p'}, {"rays", required_argument, NULL, 'y'},
      {"peer", required_argument, NULL, 'e'},    {"profile", no_argument, NULL, 'f'},
      {"seconds", required_argument, NULL, 's'}, {"ticks", required_argument, NULL, 't'},
      {"help", no_argument, NULL, 'h'},          {0}};
  SimConfig config = sim_config_defaults();
  BenchOptions options = {.mesh_rate = -1, .seconds = 10, .coils = 1};
  for (int code = 0; (code = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
    if (code == '?') {
      return usage();
    }
    if (code == 'h') {
      print_usage(stdout);
      return EXIT_SUCCESS;
    }
    options.mesh_rate = code == 'm' ? strtol(optarg, NULL, 10) : options.mesh_rate;
    options.detail_distance = code == 'l' ? strtof(optarg, NULL) : options.detail_distance;
    options.seconds = code == 's' ? strtod(optarg, NULL) : options.seconds;
    options.coils = code == 'c' ? (uint32_t)strtoul(optarg, NULL, 10) : options.coils;
    options.players = code == 'p' ? (uint16_t)strtoul(optarg, NULL, 10) : options.players;
    options.rays = code == 'y' ? (uint32_t)strtoul(optarg, NULL, 10) : options.rays;
    if (code == 't' && !parse_ticks(optarg, &options.ticks)) {
      return EXIT_USAGE;
    }
    options.jolt.name = code == 'e' ? optarg : options.jolt.name;
    options.json = options.json || code == 'j';
    options.profile = options.profile || code == 'f';
    config.device = code == 'd' ? optarg : config.device;
    config.gatherer = code == 'r' ? GATHERER_RASTER : config.gatherer;
  }
  char *end = NULL;
  unsigned long count = argc - optind == 2 ? strtoul(argv[optind + 1], &end, 10) : 0;
  if (count == 0 || count >= 1U << ID_INDEX_BITS || *end != '\0') {
    return usage();
  }
  const BenchScene *scene = NULL;
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    scene = strcmp(scenes[i]->name, argv[optind]) == 0 ? scenes[i] : scene;
  }
  if (options.jolt.name != NULL &&
      (strcmp(options.jolt.name, "jolt") != 0 || scene == NULL || !jolt_runner_supports(scene))) {
    fputs("jounce-bench: the only peer is jolt, which has drive, hover, pile, hulls, pyramid, "
          "chains, "
          "net and ragdolls\n",
          stderr);
    return EXIT_USAGE;
  }
  Status status;
  bool ok = false;
  if (scene != NULL && scene->bodies_per_world > 0 &&
      (options.players + options.rays > 0 || count > UINT16_MAX)) {
    return usage();
  }
  if (scene != NULL) {
    BenchScene timed = *scene;
    timed.warm_up_ticks = options.ticks > 0 ? options.ticks - TIMED_TICKS : scene->warm_up_ticks;
    ok = run(&timed, (uint32_t)count, &config, options, &status);
  } else if (strcmp(argv[optind], "voxelize") == 0) {
    ok = voxelize_run((uint32_t)count, &config, options.json, &status);
  } else if (strcmp(argv[optind], "spawn") == 0) {
    ok = spawn_run((uint32_t)count, &config, options.json, &status);
  } else if (strcmp(argv[optind], "checkpoint") == 0) {
    ok = checkpoint_run((uint32_t)count, &config, options.json, &status);
  } else if (strcmp(argv[optind], "daemon") == 0 && options.seconds > 0 &&
             options.seconds <= DAEMON_MAX_SECONDS) {
    ok = daemon_run((uint32_t)count, options.seconds, &config, options.json, &status);
  } else if (strcmp(argv[optind], "fields") == 0) {
    ok = fields_run((uint32_t)count, options.coils, &config, options.json, &status);
  } else {
    return usage();
  }
  if (ok) {
    return EXIT_SUCCESS;
  }
  fprintf(stderr, "jounce-bench: the run does not count: %s\n", status.message);
  return EXIT_FAILURE;
}
