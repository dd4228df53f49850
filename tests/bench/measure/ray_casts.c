#include "tests/bench/measure/ray_casts.h"

#include <stdlib.h>

#include "common/base/samples.h"
#include "platform/clock.h"
#include "server/requests/handlers.h"
#include "server/sim/queries/query.h"

enum { WARM_UP_REQUESTS = 3, TIMED_REQUESTS = 40, UPLOAD = 1 };

// Each ray starts at one of the bodies, taken in turn, and ignores that body.
typedef struct RayKind {
  const char *name;
  float distance;
  float slope; // infinite for straight down
  float radius;
} RayKind;

static const RayKind kinds[] = {{"3 m down", 3, -INFINITY, 0},
                                {"100 m of sight", 100, 0, 0},
                                {"100 m, climbing", 100, 0.2f, 0},
                                {"20 m, spheres", 20, 0, 0.3f},
                                {"3 km, level", 3000, 0, 0}};

typedef struct CastRow {
  Point origin;
  Vec3 direction;
  float distance;
  uint64_t ignored;
} CastRow;

static bool make_rows(const BenchSim *bench, const RayKind *kind, uint32_t count, Bytes *rows,
                      Status *status) {
  const double golden_angle = 2.399963;
  const double eye_height = 0.6;
  for (uint32_t done = 0; done < count;) {
    uint32_t first = done % bench->count;
    uint32_t batch = (uint32_t)min_int(
        min_int((int32_t)(bench->count - first), (int32_t)(count - done)), SIM_MAX_READBACKS);
    const BodyReadback *readbacks =
        body_read_back(bench->sim, bench->world, bench->ids + first, batch, status);
    if (readbacks == NULL) {
      return false;
    }
    for (uint32_t i = 0; i < batch; i++, done++) {
      Vec3 around =
          v3((float)cos(done * golden_angle), kind->slope, (float)sin(done * golden_angle));
      CastRow row = {point_of_position(readbacks[i].state.body.position),
                     isinf(kind->slope) ? v3(0, -1, 0) : around, kind->distance,
                     bench->ids[first + i]};
      row.origin.y += eye_height;
      bytes_append(rows, &row, sizeof row);
    }
  }
  return true;
}

// A tick moves the bodies, so that the next request has to rebuild the BVH.
static bool tick(const BenchScene *scene, BenchSim *bench, Status *status) {
  bench_compute_controls(scene, bench);
  Frame *none = NULL;
  return bench_tick(scene, bench, false, &none, status);
}

// Times a cast from its uploaded rows to its packed reply, whose last bytes are the hits.
static bool timed_cast(ServerState *server, Session *session, Pb(Cast) * cast, const Bytes *rows,
                       double *ms, uint32_t *hits, Status *status) {
  Pb(Request) request = PB(REQUEST__INIT);
  request.cast = cast;
  Call *call = call_create(session);
  call->request = &request;
  bytes_append(&session->uploads[UPLOAD - 1], rows->data, rows->size);
  uint64_t start_ns = clock_now_ns();
  bool ok = handle_cast(server, call) == PROGRESS_DONE;
  *ms = (double)(clock_now_ns() - start_ns) / NS_PER_MS;
  *status = call->status;
  const Bytes *reply = &call->thread_message.packed;
  *hits = 0;
  for (size_t left = rows->size / sizeof(CastRow); ok && left > 0; left--) {
    float distance = 0;
    memcpy(&distance, reply->data + reply->size - left * sizeof(uint32_t[HIT_WORDS]),
           sizeof distance);
    *hits += isfinite(distance) != 0;
  }
  bytes_free(&session->uploads[UPLOAD - 1]);
  call_destroy(call);
  return ok;
}

static bool run_kind(const BenchScene *scene, BenchSim *bench, const RayKind *kind, uint32_t count,
                     Status *status) {
  ServerState *server = memory_zeroed(1, sizeof *server);
  Session *session = memory_zeroed(1, sizeof *session);
  server->sim = bench->sim;
  Pb(Blob) blob = PB(BLOB__INIT);
  blob.source_case = PB(BLOB__SOURCE_UPLOAD);
  blob.upload = UPLOAD;
  Pb(Cast) cast = PB(CAST__INIT);
  cast.world = bench->world->id;
  cast.rays = &blob;
  cast.radius = kind->radius;
  Bytes rows = {0};
  double first_ms[TIMED_REQUESTS];
  double again_ms[TIMED_REQUESTS];
  uint32_t hits = 0;
  bool ok = true;
  for (int i = -WARM_UP_REQUESTS; ok && i < TIMED_REQUESTS; i++) {
    rows.size = 0;
    ok = make_rows(bench, kind, count, &rows, status) && tick(scene, bench, status) &&
         timed_cast(server, session, &cast, &rows, &first_ms[max_int(i, 0)], &hits, status) &&
         timed_cast(server, session, &cast, &rows, &again_ms[max_int(i, 0)], &hits, status);
  }
  if (ok) {
    Percentiles first = samples_compute_percentiles(first_ms, TIMED_REQUESTS);
    printf("rays    %u of %s: median %.3f ms, p99 %.3f; %.3f again in that tick; %.0f%% hit\n",
           count, kind->name, first.median, first.p99,
           samples_compute_percentiles(again_ms, TIMED_REQUESTS).median, 100.0 * hits / count);
  }
  bytes_free(&rows);
  free(session);
  free(server);
  return ok;
}

bool ray_casts_run(const BenchScene *scene, BenchSim *bench, uint32_t count, Status *status) {
  bool ok = true;
  for (size_t i = 0; ok && i < COUNT_OF(kinds); i++) {
    ok = run_kind(scene, bench, &kinds[i], count, status);
  }
  return ok;
}
