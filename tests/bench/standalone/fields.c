#include "tests/bench/standalone/fields.h"

#include <stdlib.h>

#include "common/base/samples.h"
#include "server/sim/field.h"
#include "server/sim/lifecycle.h"
#include "tests/bench/json.h"
#include "tests/support/random.h"

enum { WARM_UP = 10, TIMED = 120, POINTS_A_COIL = 64 };
static const double coil_radius = 320;
static const double coil_rise = 60;

static Point on_coil(double turns, double outward, double up) {
  double radius = coil_radius + outward;
  return (Point){radius * cos(2 * M_PI * turns), coil_rise * turns + up,
                 radius * sin(2 * M_PI * turns)};
}

static bool add(Sim *sim, World *world, FieldDef def, Status *status) {
  def.field.strength = def.field.gravity = 1;
  def.motion.orientation.w = 1;
  uint32_t id = 0;
  return field_add(sim, world, &def, &id, status);
}

static bool add_coil(Sim *sim, World *world, uint32_t coils, bool is_tube, Status *status) {
  TrackJob *job = track_job_create();
  Spline *spline = &job->branches[job->branch_count++];
  *spline = (Spline){
      .count = coils * POINTS_A_COIL + 1, .is_tube = is_tube, .size = is_tube ? 9 : 6, .up.y = 1};
  spline->points = memory_zeroed(spline->count, sizeof *spline->points);
  for (uint32_t i = 0; i < spline->count; i++) {
    spline->points[i] = on_coil((double)i / POINTS_A_COIL, 0, is_tube ? 0 : -4);
  }
  job->range = 10;
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = track_job_advance(sim, job, status);
  }
  FieldDef def = {.field = {.kind = is_tube ? FIELD_TUBES : FIELD_RIBBONS, .range = 10}};
  field_def_set_track(&def, job);
  if (progress == PROGRESS_DONE && add(sim, world, def, status)) {
    return true;
  }
  track_job_destroy(sim, job);
  return false;
}

// A ribbon inside a tube, wound around a tower, over a floor. All four reach every point.
static World *build(Sim *sim, uint32_t coils, Status *status) {
  WorldDef def = world_def_defaults("fields", NULL, (Point){0});
  World *world = world_create(sim, &def, status);
  FieldDef floor = {
      .field = {.kind = FIELD_FLOOR, .range = 10000}, .middle.y = -20, .radius = INFINITY};
  FieldDef tower = {.field = {.kind = FIELD_CYLINDER,
                              .range = 30,
                              .extent = v3((float)coil_radius - 15, 20000, 0)},
                    .radius = INFINITY};
  return world != NULL && add_coil(sim, world, coils, true, status) &&
                 add_coil(sim, world, coils, false, status) && add(sim, world, floor, status) &&
                 add(sim, world, tower, status)
             ? world
             : NULL;
}

static bool measure(Sim *sim, const World *world, const Point *points, uint32_t count, double *ms,
                    Status *status) {
  for (int run = -WARM_UP; run < TIMED; run++) {
    GpuResult result;
    const FieldAnswer *answers = field_query(sim, world, points, count, &result, status);
    if (answers == NULL) {
      return false;
    }
    for (uint32_t i = 0; run == 0 && i < count; i++) {
      if (!(answers[i].clearance < 8)) {
        return status_fail(status, STATUS_INVALID, "", "point %u found no track", i);
      }
    }
    ms[run < 0 ? 0 : run] = result.pass_ms[PASS_QUERY];
  }
  return true;
}

bool fields_run(uint32_t count, uint32_t coils, SimConfig *config, bool json, Status *status) {
  config->max_bodies = config->max_worlds = config->terrain_mib = 1;
  if (!status_check_range(status, "N", count, 1, MAX_FIELD_QUERIES) ||
      !status_check_range(status, "--coils", coils, 1, 150)) {
    return false;
  }
  Sim *sim = sim_create(config, status);
  if (sim == NULL) {
    return false;
  }
  Point *points = memory_zeroed(count, sizeof *points);
  Random random = random_seeded(3);
  for (uint32_t i = 0; i < count; i++) {
    Vec3 offset = random_vector(&random, 3);
    points[i] = on_coil(random_between(&random, 0.01f, (float)coils - 0.01f), offset.x, offset.y);
  }
  double ms[TIMED];
  const World *world = build(sim, coils, status);
  bool ok = world != NULL && measure(sim, world, points, count, ms, status);
  if (ok) {
    Percentiles percentiles = samples_compute_percentiles(ms, TIMED);
    const char *device = gpu_info(sim->gpu)->name;
    printf("fields %u on %s, along %.0f km of track in %.1f MiB\npass    median %.4f ms, p99 %.4f "
           "ms\n",
           count, device, 2e-3 * M_PI * coil_radius * coils, sim->shape_pool.words_used / 0x1p18,
           percentiles.median, percentiles.p99);
    if (json) {
      json_begin("fields", count, device, percentiles);
      puts("}");
    }
  }
  free(points);
  sim_destroy(sim);
  return ok;
}
