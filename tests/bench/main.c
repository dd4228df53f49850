// jounce-bench: times the ticks of one scene. docs/performance.md has the method.
#include <getopt.h>
#include <stdlib.h>

#include "common/base/clock.h"
#include "common/base/samples.h"
#include "server/sim/lifecycle.h"
#include "tests/bench/audience.h"
#include "tests/bench/breakdown.h"
#include "tests/bench/checkpoint.h"
#include "tests/bench/daemon.h"
#include "tests/bench/fields.h"
#include "tests/bench/json.h"
#include "tests/bench/meshes.h"
#include "tests/bench/rays.h"
#include "tests/bench/rival.h"
#include "tests/bench/sanity.h"
#include "tests/bench/spawn.h"

enum { TIMED_TICKS = PEER_TIMED_TICKS, EXIT_USAGE = 2 };

static const Scene *const scenes[] = {&scene_drive, &scene_hover, &scene_pile,  &scene_heap,
                                      &scene_rooms, &scene_level, &scene_chains};

typedef struct Options {
  long mesh_rate; // below 0, the ticks run back to back
  float detail_distance;
  double seconds;
  uint32_t coils;
  uint32_t players;
  uint32_t rays;
  Rival rival;
  bool profile;
  bool json;
} Options;

typedef struct Summary {
  Percentiles tick_ms;
  double pass_ms[PASS_COUNT]; // medians
  Sanity sanity;
} Summary;

// From handing over the controls until the poses are readable.
static bool timed_tick(const Scene *scene, Stage *stage, Audience *audience, bool is_warm,
                       double *ms, Status *status) {
  uint32_t bodies = stage->sim->body_count;
  uint64_t start_ns = clock_now_ns();
  Frame *frame = NULL;
  if (!stage_tick(scene, stage, true, &frame, status)) {
    return false;
  }
  *ms = (double)(clock_now_ns() - start_ns) / NS_PER_MS;
  if (audience != NULL) {
    audience_watch(audience, frame, is_warm);
  }
  frame_release(frame);
  return stage->sim->body_count == bodies ||
         status_fail(status, STATUS_INVALID, "", "%u bodies became non-finite or left the world",
                     bodies - stage->sim->body_count);
}

// With a feeder the ticks keep real time, so that it has time to feed.
static bool measure(const Scene *scene, Stage *stage, Feeder *feeder, Audience *audience,
                    Summary *report, Status *status) {
  uint64_t start_ns = clock_now_ns();
  double tick_ms[TIMED_TICKS];
  double pass_ms[PASS_COUNT][TIMED_TICKS];
  for (uint32_t tick = 0; tick < scene->warm_up_ticks + TIMED_TICKS; tick++) {
    uint32_t at = tick < scene->warm_up_ticks ? 0 : tick - scene->warm_up_ticks;
    if (feeder != NULL) {
      feeder_wait(feeder, start_ns + tick * NS_PER_SECOND / stage->sim->config.tick_rate);
    }
    stage_think(scene, stage);
    if (!timed_tick(scene, stage, audience, tick >= scene->warm_up_ticks, &tick_ms[at], status)) {
      return false;
    }
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
      pass_ms[pass][at] = stage->sim->last_tick.pass_ms[pass];
    }
  }
  report->tick_ms = samples_compute_percentiles(tick_ms, TIMED_TICKS);
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    report->pass_ms[pass] = samples_compute_percentiles(pass_ms[pass], TIMED_TICKS).median;
  }
  return true;
}

static void print_report(const Scene *scene, const Stage *stage, const Summary *report,
                         const Rival *rival, bool json) {
  const GpuInfo *info = gpu_info(stage->sim->gpu);
  uint64_t terrain_bytes = info->terrain_words * sizeof(uint32_t);
  uint64_t shape_bytes = info->shape_words * sizeof(float);
  double body_bytes = (double)(info->device_bytes - terrain_bytes - shape_bytes) / stage->count;
  uint32_t n = scene->bodies_each > 0 ? stage->world_count : stage->count;
  printf("%s %u on %s\n", scene->name, n, info->name);
  printf("tick    median %.3f ms, p99 %.3f ms\npasses ", report->tick_ms.median,
         report->tick_ms.p99);
  for (Pass pass = 0; pass < PASS_COUNT; pass++) {
    printf(" %s %.3f", gpu_pass_name(pass), report->pass_ms[pass]);
  }
  printf("\nmemory  %.1f MiB on the device: %.1f of terrain, and %.0f bytes a body\n",
         (double)info->device_bytes / 0x1p20, (double)terrain_bytes / 0x1p20, body_bytes);
  sanity_print(&report->sanity);
  if (stage->detail_distance > 0) {
    printf("detail  %u cars are distant\n", report->sanity.distant);
  }
  if (rival->name != NULL) {
    rival_print(rival, report->tick_ms);
  }
  if (!json) {
    return;
  }
  json_begin(scene->name, n, info->name, report->tick_ms);
  if (rival->name != NULL) {
    printf(", \"peer_median_ms\": %.4f, \"peer_p99_ms\": %.4f, \"peer_threads\": %u",
           rival->tick_ms.median, rival->tick_ms.p99, rival->result.threads);
  }
  printf(", \"device_bytes\": %llu, \"device_bytes_per_body\": %.0f",
         (unsigned long long)info->device_bytes, body_bytes);
  sanity_end_json(&report->sanity);
}

static void ignore(void *user) { (void)user; }

static bool run(const Scene *scene, uint32_t count, SimConfig *config, Options options,
                Status *status) {
  Rival *rival = &options.rival;
  long mesh_rate = options.mesh_rate;
  config->max_worlds = config->shape_mib = config->max_joints = 1;
  scene->size(count, config);
  Stage stage = {.sim = sim_create(config, status),
                 .detail_distance = options.detail_distance,
                 .world_count = config->max_worlds,
                 .count = scene->bodies_each > 0 ? count * scene->bodies_each : count};
  if (stage.sim == NULL) {
    return false;
  }
  if (!shape_cooker_init(&stage.workshop, stage.sim->gpu, ignore, NULL, status)) {
    sim_destroy(stage.sim);
    return false;
  }
  stage.ids = memory_zeroed(stage.count, sizeof *stage.ids);
  stage.controls = scene->think != NULL ? memory_zeroed(stage.count, sizeof *stage.controls) : NULL;
  Summary report = {0};
  Feeder *feeder = mesh_rate >= 0 ? feeder_create(stage.sim, (uint32_t)mesh_rate, status) : NULL;
  bool ok = (mesh_rate < 0 || feeder != NULL) && scene->build(&stage, status) &&
            (rival->name == NULL || rival_brief(rival, scene, &stage, status));
  Audience *audience = ok && options.players > 0 ? audience_create(&stage, options.players) : NULL;
  ok = ok && measure(scene, &stage, feeder, audience, &report, status) &&
       sanity_take(&stage, stage.sim->last_tick.touching_pairs, &report.sanity, status);
  if (ok && audience != NULL) {
    audience_print(audience);
  }
  audience_destroy(audience);
  if (feeder != NULL) {
    printf("beside  %u voxelizations, with ticks in real time\n", feeder_destroy(feeder));
  }
  ok = ok && (!options.profile || breakdown_run(scene, &stage, status)) &&
       (options.rays == 0 || rays_run(scene, &stage, options.rays, status)) &&
       (rival->name == NULL || rival_run(rival, status));
  if (ok) {
    report.sanity.dropped = stage.sim->dropped_pairs; // a profile and rays take more ticks
    print_report(scene, &stage, &report, rival, options.json);
    ok = sanity_check(&report.sanity, status);
  }
  free(stage.controls);
  free(stage.ids);
  sim_clear(stage.sim);
  shape_cooker_stop(&stage.workshop);
  shape_cooker_deinit(&stage.workshop);
  sim_destroy(stage.sim);
  return ok;
}

static void print_usage(FILE *stream) {
  fputs("usage: jounce-bench SCENE N [--json] [--device NAME] [--raster] [--meshes "
        "PER_SECOND]\n       [--detail METRES] [--coils N] [--players N] [--rays N] [--peer jolt] "
        "[--profile]\n       [--seconds S]\n"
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

int main(int argc, char **argv) {
  const struct option flags[] = {{"json", no_argument, NULL, 'j'},
                                 {"device", required_argument, NULL, 'd'},
                                 {"raster", no_argument, NULL, 'r'},
                                 {"meshes", required_argument, NULL, 'm'},
                                 {"detail", required_argument, NULL, 'l'},
                                 {"coils", required_argument, NULL, 'c'},
                                 {"players", required_argument, NULL, 'p'},
                                 {"rays", required_argument, NULL, 'y'},
                                 {"peer", required_argument, NULL, 'e'},
                                 {"profile", no_argument, NULL, 'f'},
                                 {"seconds", required_argument, NULL, 's'},
                                 {"help", no_argument, NULL, 'h'},
                                 {0}};
  SimConfig config = sim_config_defaults();
  Options options = {.mesh_rate = -1, .seconds = 10, .coils = 1};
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
    options.rival.name = code == 'e' ? optarg : options.rival.name;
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
  const Scene *scene = NULL;
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    scene = strcmp(scenes[i]->name, argv[optind]) == 0 ? scenes[i] : scene;
  }
  if (options.rival.name != NULL &&
      (strcmp(options.rival.name, "jolt") != 0 || !rival_knows(scene))) {
    fputs("jounce-bench: the only peer is jolt, which has drive, hover and pile\n", stderr);
    return EXIT_USAGE;
  }
  Status status;
  bool ok = false;
  if (scene != NULL && scene->bodies_each > 0 &&
      (options.players + options.rays > 0 || count > UINT16_MAX)) {
    return usage();
  }
  if (scene != NULL) {
    ok = run(scene, (uint32_t)count, &config, options, &status);
  } else if (strcmp(argv[optind], "voxelize") == 0) {
    ok = meshes_run((uint32_t)count, &config, options.json, &status);
  } else if (strcmp(argv[optind], "spawn") == 0) {
    ok = spawn_run((uint32_t)count, &config, options.json, &status);
  } else if (strcmp(argv[optind], "checkpoint") == 0) {
    ok = checkpoint_run((uint32_t)count, &config, options.json, &status);
  } else if (strcmp(argv[optind], "daemon") == 0 && options.seconds > 0 &&
             options.seconds <= DAEMON_MOST_SECONDS) {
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
