#include "tests/bench/standalone/voxelize.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "platform/clock.h"
#include "server/sim/assets/shape_cooker.h"
#include "server/sim/lifecycle.h"
#include "tests/bench/json.h"
#include "tests/bench/scenes/procedural_mesh.h"

enum { TIMED_JOBS = 20, LOAD_TRIANGLES = 100000 };
static const double minor_radius = 0.35;

struct CookingLoad {
  ShapeCooker cooker;
  Mailbox finished; // gets no items, and is only woken
  CookJob job;
  ProceduralMesh torus;
  uint32_t rate;
  uint32_t job_count;
  uint64_t start_ns;
};

static void make_torus(CookingLoad *load, uint32_t triangles) {
  load->torus =
      procedural_mesh_torus(1, minor_radius, (uint32_t)fmax(round(sqrt(triangles / 2.0)), 3));
  load->job.desc = (CookDesc){.mesh = mesh_of_bytes(&load->torus.vertices, &load->torus.triangles),
                              .resolution = 64,
                              .particle_budget = 512};
}

static void wake(void *finished) { mailbox_wake(finished); }

// The last mesh is released first, so that the job never hits the cache.
static void submit_job(CookingLoad *load) {
  if (load->job.mesh != NULL) {
    shape_cooker_release(load->job.mesh);
  }
  load->job = (CookJob){.desc = load->job.desc};
  shape_cooker_submit(&load->cooker, &load->job);
}

static bool await_job(CookingLoad *load, Status *status) {
  while (!atomic_load(&load->job.done)) {
    mailbox_take(&load->finished, INT64_MAX);
  }
  *status = load->job.status;
  return load->job.mesh != NULL;
}

static CookingLoad *create_warm(const Sim *sim, uint32_t triangles, Status *status) {
  CookingLoad *load = memory_zeroed(1, sizeof *load);
  mailbox_init(&load->finished);
  if (!shape_cooker_init(&load->cooker, sim->gpu, wake, &load->finished, status)) {
    free(load);
    return NULL;
  }
  make_torus(load, triangles);
  submit_job(load);
  if (!await_job(load, status)) {
    cooking_load_destroy(load);
    return NULL;
  }
  return load;
}

CookingLoad *cooking_load_create(const Sim *sim, uint32_t rate, Status *status) {
  CookingLoad *load = create_warm(sim, LOAD_TRIANGLES, status);
  if (load != NULL) {
    load->rate = rate;
  }
  return load;
}

void cooking_load_wait(CookingLoad *load, uint64_t until_ns) {
  while (clock_now_ns() < until_ns) {
    mailbox_take(&load->finished, until_ns);
  }
  load->start_ns = load->start_ns == 0 ? until_ns : load->start_ns;
  if ((until_ns - load->start_ns) * load->rate > load->job_count * NS_PER_SECOND &&
      atomic_load(&load->job.done)) {
    load->job_count++;
    submit_job(load);
  }
}

uint32_t cooking_load_destroy(CookingLoad *load) {
  shape_cooker_stop(&load->cooker);
  if (load->job.mesh != NULL) {
    shape_cooker_release(load->job.mesh);
  }
  shape_cooker_deinit(&load->cooker);
  mailbox_deinit(&load->finished);
  uint32_t job_count = load->job_count;
  procedural_mesh_free(&load->torus);
  free(load);
  return job_count;
}

static bool time_jobs(CookingLoad *load, const char *device, bool json, Status *status) {
  double ms[TIMED_JOBS];
  for (int i = 0; i < TIMED_JOBS; i++) {
    uint64_t start_ns = clock_now_ns();
    submit_job(load);
    if (!await_job(load, status)) {
      return false;
    }
    ms[i] = (double)(clock_now_ns() - start_ns) / NS_PER_MS;
  }
  Percentiles percentiles = samples_compute_percentiles(ms, TIMED_JOBS);
  uint32_t triangles = load->job.desc.mesh.triangle_count;
  const CookedMesh *mesh = load->job.mesh;
  printf("voxelize %u on %s\nshape   median %.3f ms, p99 %.3f ms\n", triangles, device,
         percentiles.median, percentiles.p99);
  printf("sanity  %u particles, volume %.4f of a smooth torus's\n", mesh->particle_count,
         mesh->measures.volume / (2 * M_PI * M_PI * minor_radius * minor_radius));
  if (json) {
    json_begin("voxelize", triangles, device, percentiles);
    puts("}");
  }
  return true;
}

bool voxelize_run(uint32_t triangles, SimConfig *config, bool json, Status *status) {
  config->max_bodies = config->max_worlds = config->terrain_mib = 1;
  Sim *sim = sim_create(config, status);
  if (sim == NULL) {
    return false;
  }
  CookingLoad *load = create_warm(sim, triangles, status);
  bool ok = load != NULL && time_jobs(load, gpu_info(sim->gpu)->name, json, status);
  if (load != NULL) {
    cooking_load_destroy(load);
  }
  sim_destroy(sim);
  return ok;
}
