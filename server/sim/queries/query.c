#include "server/sim/queries/query.h"

enum { COPY_PIECE_BYTES = 1 << 16 };

typedef struct ParallelCopy {
  uint8_t *to;
  const uint8_t *from;
  size_t size;
} ParallelCopy;

typedef struct QueryPreparation {
  Sim *sim;
  const World *world;
  QueryHeader query;
  ParallelCopy rows;
} QueryPreparation;

typedef struct RayRow {
  double origin[3];
  float direction[3];
  float distance;
  uint64_t ignored;
} RayRow;

static void copy_piece(void *user, uint32_t piece, uint32_t thread) {
  (void)thread;
  const ParallelCopy *copy = user;
  size_t done = (size_t)piece * COPY_PIECE_BYTES;
  size_t left = copy->size - done;
  memcpy(copy->to + done, copy->from + done, left < COPY_PIECE_BYTES ? left : COPY_PIECE_BYTES);
}

static uint32_t pieces_of(size_t size) {
  return (uint32_t)((size + COPY_PIECE_BYTES - 1) / COPY_PIECE_BYTES);
}

void query_copy(Sim *sim, void *to, const void *from, size_t size) {
  thread_pool_run(sim->thread_pool, copy_piece, &(ParallelCopy){to, from, size}, pieces_of(size));
}

static uint32_t list_pages(const World *world, PageRecord *pages) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < world->page_count; i++) {
    if (world->pages[i].store_page != NO_PAGE) {
      pages[count++] = (PageRecord){.first_slot = world->pages[i].store_page * PAGE_SLOTS,
                                    .first_index = i * PAGE_SLOTS};
    }
  }
  return count;
}

// Item 0 prepares the device, and each of the others copies a piece of the rows.
static void prepare(void *user, uint32_t item, uint32_t thread) {
  QueryPreparation *preparation = user;
  if (item > 0) {
    copy_piece(&preparation->rows, item - 1, thread);
    return;
  }
  Sim *sim = preparation->sim;
  const World *world = preparation->world;
  QueryHeader query = preparation->query;
  QueryExchange *exchange = gpu_query_exchange(sim->gpu);
  bool builds_bvh = sim->query_bvh_world != world->id;
  Point extent = point_sub(world->high, world->low);
  query.page_count = builds_bvh ? list_pages(world, exchange->pages) : exchange->query.page_count;
  query.low = position_of_point(world->low).cell;
  query.scale = (float)((1 << HILBERT_BITS) / fmax(fmax(extent.x, 1), fmax(extent.y, extent.z)));
  query.has_parts = query.has_parts || world->extended_count > 0;
  exchange->query = query;
  sim->query_bvh_world = world->id;
  gpu_prepare_query(sim->gpu, builds_bvh, &sim->failure);
}

// Returns the exchange as the device leaves it, or NULL if the device is lost.
static const QueryExchange *run_query(Sim *sim, const World *world, QueryHeader query,
                                      const void *rows, size_t size, Status *status) {
  GpuResult unused;
  if (sim->staged.commands > 0) {
    sim_submit(sim, (GpuWork){0}, &unused, status);
  }
  if (sim->failure.code == STATUS_OK) {
    QueryPreparation preparation = {sim, world, query, {gpu_query_rows(sim->gpu), rows, size}};
    thread_pool_run(sim->thread_pool, prepare, &preparation, 1 + pieces_of(size));
  }
  if (sim->failure.code == STATUS_OK && gpu_run_query(sim->gpu, &sim->failure)) {
    return gpu_query_exchange(sim->gpu);
  }
  *status = sim->failure;
  return NULL;
}

// A ground query's point has the layout of a RayRow's origin, so `row` serves for both.
static bool explain_fault(uint32_t kind, uint32_t reason, const RayRow *row, Status *status) {
  static const char *const axes[] = {"x", "y", "z"};
  switch (reason) {
  case FAULT_STEP_LIMIT:
    return status_fail(status, STATUS_TOO_LARGE, "",
                       "it comes near too many bodies, cells or triangles, past the limit of %u "
                       "steps; make it smaller or shorter",
                       QUERY_MAX_STEPS);
  case FAULT_DIRECTION:
    return status_fail(status, STATUS_INVALID, "direction",
                       "(%g, %g, %g) is no direction; it must be finite and not zero",
                       (double)row->direction[0], (double)row->direction[1],
                       (double)row->direction[2]);
  case FAULT_DISTANCE:
    return status_fail(status, STATUS_INVALID, "max_distance",
                       "%g is no distance; it must be finite and 0 or more", (double)row->distance);
  default:
    status_check_range(status, axes[reason], row->origin[reason], -MAX_COORDINATE, MAX_COORDINATE);
    return kind == QUERY_CAST && status_nest(status, "origin");
  }
}

static bool check_outcome(const QueryHeader *query, const char *field, const uint8_t *rows,
                          size_t row_size, Status *status) {
  if (query->fault != FAULT_NONE) {
    uint32_t number = query->fault >> FAULT_BITS;
    RayRow row = {0};
    memcpy(&row, rows + number * row_size, row_size < sizeof row ? row_size : sizeof row);
    explain_fault(query->kind, query->fault & ((1U << FAULT_BITS) - 1), &row, status);
    return status_nest(status, "%s[%u]", field, number);
  }
  return query->steps <= QUERY_MAX_TOTAL_STEPS ||
         status_fail(status, STATUS_TOO_LARGE, field,
                     "together they come near too many bodies, cells or triangles, past the limit "
                     "of %u steps; send fewer at a time",
                     QUERY_MAX_TOTAL_STEPS);
}

static const QueryExchange *run_and_check(Sim *sim, const World *world, QueryHeader query,
                                          const char *field, const void *rows, size_t row_size,
                                          Status *status) {
  const QueryExchange *exchange =
      run_query(sim, world, query, rows, query.count * row_size, status);
  return exchange != NULL && check_outcome(&exchange->query, field, rows, row_size, status)
             ? exchange
             : NULL;
}

const void *query_cast(Sim *sim, const World *world, const CastDef *def, const void *rays,
                       uint32_t count, Status *status) {
  QueryHeader query = {
      .kind = QUERY_CAST, .count = count, .layers = def->layers, .radius = def->radius};
  if (def->swept != NULL) {
    query.is_sweep = true;
    query.swept = *def->swept;
    query.swept.center.offset = vector_of_point(point_of_position(def->swept->center));
  }
  if (def->hits_terrain) {
    query.terrain = sim->tables->worlds[world->index].terrain;
  }
  const QueryExchange *exchange =
      run_and_check(sim, world, query, "rays", rays, sizeof(RayRow), status);
  return exchange != NULL ? exchange->words : NULL;
}

const uint32_t *query_cast_parts(Sim *sim) {
  const QueryExchange *exchange = gpu_query_exchange(sim->gpu);
  return exchange->query.has_parts ? exchange->words + (size_t)exchange->query.count * HIT_WORDS
                                   : NULL;
}

const void *query_ground(Sim *sim, const World *world, uint32_t layers, const void *points,
                         uint32_t count, Status *status) {
  QueryHeader query = {.kind = QUERY_GROUND,
                       .count = count,
                       .layers = layers << STATIC_LAYERS_SHIFT,
                       .terrain = sim->tables->worlds[world->index].terrain};
  const QueryExchange *exchange =
      run_and_check(sim, world, query, "points", points, sizeof(Point), status);
  return exchange != NULL ? exchange->words : NULL;
}

const OverlapHit *query_overlap(Sim *sim, const World *world, uint32_t layers,
                                const QueryVolume *volumes, uint32_t count, uint32_t *touch_count,
                                Status *status) {
  QueryHeader query = {.kind = QUERY_OVERLAP, .count = count, .layers = layers};
  for (uint32_t i = 0; i < count; i++) {
    query.has_parts = query.has_parts || volumes[i].shape_type != SHAPE_BOX;
  }
  const QueryExchange *exchange =
      run_and_check(sim, world, query, "volumes", volumes, sizeof *volumes, status);
  if (exchange == NULL) {
    return NULL;
  }
  if (exchange->query.overlap_count > QUERY_MAX_OVERLAPS) {
    status_fail(status, STATUS_TOO_LARGE, "volumes",
                "together they touch bodies over %u times, which is the limit of a request; send "
                "fewer or smaller ones",
                QUERY_MAX_OVERLAPS);
    return NULL;
  }
  const OverlapHit *touches = (const OverlapHit *)exchange->words;
  *touch_count = exchange->query.overlap_count;
  while (*touch_count > 0 && (touches[*touch_count - 1].volume & OVERLAP_UNCONFIRMED) != 0) {
    --*touch_count;
  }
  return touches;
}
