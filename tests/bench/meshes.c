#include "tests/bench/meshes.h"

#include <stdlib.h>

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "server/sim/assets/shape_cooker.h"
#include "server/sim/lifecycle.h"
#include "tests/bench/json.h"
#include "tests/bench/outlines.h"

enum { TIMED_ORDERS = 20, FED_TRIANGLES = 100000 };
static const double minor_radius = 0.35;

struct Feeder {
  ShapeCooker workshop;
  Mailbox finished; // only ever nudged
  CookJob order;
  OwnMesh torus;
  uint32_t rate;
  uint32_t orders;
  uint64_t start_ns;
};

static void make_torus(Feeder *feeder, uint32_t triangles) {
  feeder->torus = outline_torus(1, minor_radius, (uint32_t)fmax(round(sqrt(triangles / 2.0)), 3));
  feeder->order.desc =
      (CookDesc){.mesh = mesh_of_bytes(&feeder->torus.vertices, &feeder->torus.triangles),
                 .resolution = 64,
                 .particle_budget = 512};
}

static void nudge(void *finished) { mailbox_wake(finished); }

// The last shape is released first, so the cache never has the answer.
static void place_order(Feeder *feeder) {
  if (feeder->order.mesh != NULL) {
    shape_cooker_release(feeder->order.mesh);
  }
  feeder->order = (CookJob){.desc = feeder->order.desc};
  shape_cooker_submit(&feeder->workshop, &feeder->order);
}

static bool await_order(Feeder *feeder, Status *status) {
  while (!atomic_load(&feeder->order.done)) {
    mailbox_take(&feeder->finished, INT64_MAX);
  }
  *status = feeder->order.status;
  return feeder->order.mesh != NULL;
}

static Feeder *create_warm(const Sim *sim, uint32_t triangles, Status *status) {
  Feeder *feeder = memory_zeroed(1, sizeof *feeder);
  mailbox_init(&feeder->finished);
  if (!shape_cooker_init(&feeder->workshop, sim->gpu, nudge, &feeder->finished, status)) {
    free(feeder);
    return NULL;
  }
  make_torus(feeder, triangles);
  place_order(feeder);
  if (!await_order(feeder, status)) {
    feeder_destroy(feeder);
    return NULL;
  }
  return feeder;
}

Feeder *feeder_create(const Sim *sim, uint32_t rate, Status *status) {
  Feeder *feeder = create_warm(sim, FED_TRIANGLES, status);
  if (feeder != NULL) {
    feeder->rate = rate;
  }
  return feeder;
}

void feeder_wait(Feeder *feeder, uint64_t until_ns) {
  while (clock_now_ns() < until_ns) {
    mailbox_take(&feeder->finished, until_ns);
  }
  feeder->start_ns = feeder->start_ns == 0 ? until_ns : feeder->start_ns;
  if ((until_ns - feeder->start_ns) * feeder->rate > feeder->orders * NS_PER_SECOND &&
      atomic_load(&feeder->order.done)) {
    feeder->orders++;
    place_order(feeder);
  }
}

uint32_t feeder_destroy(Feeder *feeder) {
  shape_cooker_stop(&feeder->workshop);
  if (feeder->order.mesh != NULL) {
    shape_cooker_release(feeder->order.mesh);
  }
  shape_cooker_deinit(&feeder->workshop);
  mailbox_deinit(&feeder->finished);
  uint32_t orders = feeder->orders;
  own_mesh_free(&feeder->torus);
  free(feeder);
  return orders;
}

static bool time_orders(Feeder *feeder, const char *device, bool json, Status *status) {
  double ms[TIMED_ORDERS];
  for (int i = 0; i < TIMED_ORDERS; i++) {
    uint64_t start_ns = clock_now_ns();
    place_order(feeder);
    if (!await_order(feeder, status)) {
      return false;
    }
    ms[i] = (double)(clock_now_ns() - start_ns) / NS_PER_MS;
  }
  Percentiles spread = samples_compute_percentiles(ms, TIMED_ORDERS);
  uint32_t triangles = feeder->order.desc.mesh.triangle_count;
  const CookedMesh *shape = feeder->order.mesh;
  printf("voxelize %u on %s\nshape   median %.3f ms, p99 %.3f ms\n", triangles, device,
         spread.median, spread.p99);
  printf("sanity  %u particles, volume %.4f of a smooth torus's\n", shape->particle_count,
         shape->volume / (2 * M_PI * M_PI * minor_radius * minor_radius));
  if (json) {
    json_begin("voxelize", triangles, device, spread);
    puts("}");
  }
  return true;
}

bool meshes_run(uint32_t triangles, SimConfig *config, bool json, Status *status) {
  config->max_bodies = config->max_worlds = config->terrain_mib = 1;
  Sim *sim = sim_create(config, status);
  if (sim == NULL) {
    return false;
  }
  Feeder *feeder = create_warm(sim, triangles, status);
  bool ok = feeder != NULL && time_orders(feeder, gpu_info(sim->gpu)->name, json, status);
  if (feeder != NULL) {
    feeder_destroy(feeder);
  }
  sim_destroy(sim);
  return ok;
}
