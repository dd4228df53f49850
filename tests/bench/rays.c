#include "tests/bench/rays.h"

#include <stdlib.h>

#include "common/base/clock.h"
#include "common/base/samples.h"
#include "server/requests/handlers.h"
#include "server/sim/queries/query.h"

enum { WARM_UP_REQUESTS = 3, TIMED_REQUESTS = 40, UPLOAD = 1 };

// Rays start at the bodies in turn, and pass through their own.
typedef struct Kind {
  const char *name;
  float distance;
  float slope; // infinite for straight down
  float radius;
} Kind;

static const Kind kinds[] = {{"3 m down", 3, -INFINITY, 0},
                             {"100 m of sight", 100, 0, 0},
                             {"100 m, climbing", 100, 0.2f, 0},
                             {"20 m, spheres", 20, 0, 0.3f},
                             {"3 km, level", 3000, 0, 0}};

typedef struct Row {
  Point origin;
  Vec3 direction;
  float distance;
  uint64_t ignored;
} Row;

static bool aim(const Stage *stage, const Kind *kind, uint32_t count, Bytes *rows, Status *status) {
  const double golden_angle = 2.399963;
  const double eye_height = 0.6;
  for (uint32_t done = 0; done < count;) {
    uint32_t first = done % stage->count;
    uint32_t some = (uint32_t)min_int(
        min_int((int32_t)(stage->count - first), (int32_t)(count - done)), SIM_MAX_READBACKS);
    const BodyReadback *read =
        body_read_back(stage->sim, stage->world, stage->ids + first, some, status);
    if (read == NULL) {
      return false;
    }
    for (uint32_t i = 0; i < some; i++, done++) {
      Vec3 around =
          v3((float)cos(done * golden_angle), kind->slope, (float)sin(done * golden_angle));
      Row row = {point_of_position(read[i].state.body.position),
                 isinf(kind->slope) ? v3(0, -1, 0) : around, kind->distance, stage->ids[first + i]};
      row.origin.y += eye_height;
      bytes_append(rows, &row, sizeof row);
    }
  }
  return true;
}

// It leaves the bodies changed, so that the next request has to build their tree again.
static bool tick(const Scene *scene, Stage *stage, Status *status) {
  stage_think(scene, stage);
  Frame *none = NULL;
  return stage_tick(scene, stage, false, &none, status);
}

// From the rows in an upload to the packed reply, whose last bytes are the hits.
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
  for (size_t left = rows->size / sizeof(Row); ok && left > 0; left--) {
    float distance = 0;
    memcpy(&distance, reply->data + reply->size - left * sizeof(uint32_t[HIT_WORDS]),
           sizeof distance);
    *hits += isfinite(distance) != 0;
  }
  bytes_free(&session->uploads[UPLOAD - 1]);
  call_destroy(call);
  return ok;
}

static bool run_kind(const Scene *scene, Stage *stage, const Kind *kind, uint32_t count,
                     Status *status) {
  ServerState *server = memory_zeroed(1, sizeof *server);
  Session *session = memory_zeroed(1, sizeof *session);
  server->sim = stage->sim;
  Pb(Blob) blob = PB(BLOB__INIT);
  blob.source_case = PB(BLOB__SOURCE_UPLOAD);
  blob.upload = UPLOAD;
  Pb(Cast) cast = PB(CAST__INIT);
  cast.world = stage->world->id;
  cast.rays = &blob;
  cast.radius = kind->radius;
  Bytes rows = {0};
  double first_ms[TIMED_REQUESTS];
  double again_ms[TIMED_REQUESTS];
  uint32_t hits = 0;
  bool ok = true;
  for (int i = -WARM_UP_REQUESTS; ok && i < TIMED_REQUESTS; i++) {
    rows.size = 0;
    ok = aim(stage, kind, count, &rows, status) && tick(scene, stage, status) &&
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

bool rays_run(const Scene *scene, Stage *stage, uint32_t count, Status *status) {
  bool ok = true;
  for (size_t i = 0; ok && i < COUNT_OF(kinds); i++) {
    ok = run_kind(scene, stage, &kinds[i], count, status);
  }
  return ok;
}
