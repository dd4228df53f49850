#include "server/replication/view_query.h"

#include <stdlib.h>

// The grid lies in x and z, and wraps around. Large bodies and empty slots have a cell each.
enum {
  CELL_SHIFT = 16, // 32 m
  SIDE = 128,
  CELL_LARGE = SIDE * SIDE,
  CELL_EMPTY,
  CELL_COUNT,
  LARGE_REACH = 16,
  PREFETCH_DISTANCE = 24,
};

static uint32_t wrap(int64_t cell) { return (uint32_t)cell % SIDE; }

void view_grid_build(ViewGrid *grid, const FrameWorld *world) {
  uint32_t count = world->packed_count;
  grid->starts.size = grid->packed_indices.size = grid->cells.size = 0;
  uint32_t *starts = bytes_extend_zeroed(&grid->starts, sizeof *starts * (CELL_COUNT + 2));
  uint32_t *indices = (uint32_t *)bytes_extend(&grid->packed_indices, count * sizeof *indices);
  uint16_t *cells = (uint16_t *)bytes_extend(&grid->cells, count * sizeof *cells);
  for (uint32_t i = 0; i < count; i++) {
    const PackedBody *packed = &world->packed_bodies[i];
    Int3 at = packed->state.position;
    uint32_t cell = wrap(at.z >> CELL_SHIFT) * SIDE + wrap(at.x >> CELL_SHIFT);
    cell = packed_body_reach(packed) >= LARGE_REACH ? CELL_LARGE : cell;
    cells[i] = (uint16_t)(packed_body_is_empty(packed) ? CELL_EMPTY : cell);
    starts[cells[i] + 2]++;
  }
  for (uint32_t cell = 2; cell < CELL_COUNT + 2; cell++) {
    starts[cell] += starts[cell - 1];
  }
  // While a cell is filled, the next cell's entry in `starts` is its cursor, and so ends up as the
  // next cell's start.
  for (uint32_t i = 0; i < count; i++) {
    indices[starts[cells[i] + 1]++] = i;
  }
}

void view_grid_free(ViewGrid *grid) {
  bytes_free(&grid->starts);
  bytes_free(&grid->packed_indices);
  bytes_free(&grid->cells);
}

float view_distance(Int3 center, const PackedBody *packed) {
  Int3 at = packed->state.position;
  Vec3 apart = v3((float)((int64_t)at.x - center.x), (float)((int64_t)at.y - center.y),
                  (float)((int64_t)at.z - center.z));
  float distance = v3_length(apart) * (1.0f / QUANTIZED_STEPS_PER_METRE);
  return packed_body_reach(packed) >= LARGE_REACH
             ? max_float(distance - (float)packed_body_reach(packed), 0)
             : distance;
}

// Lists the bodies of the query's stripe among `indices`, from `first` up to `end`.
static void list_run(ViewQuery query, const uint32_t *indices, uint32_t first, uint32_t end,
                     Bytes *hits) {
  ViewHit *next = (ViewHit *)bytes_extend(hits, (end - first) * sizeof *next);
  for (uint32_t i = first; i < end; i++) {
    uint32_t index = indices[i];
    next->packed_index = index;
    next += (index & (query.stripes - 1)) == query.stripe;
  }
  hits->size = (size_t)((uint8_t *)next - hits->data);
}

static void list_cells(const ViewGrid *grid, ViewQuery query, Bytes *hits) {
  const uint32_t *starts = (const uint32_t *)grid->starts.data;
  const uint32_t *indices = (const uint32_t *)grid->packed_indices.data;
  Int3 center = query.center;
  int64_t reach = (int64_t)(query.range * QUANTIZED_STEPS_PER_METRE) + 1;
  uint32_t first = wrap((center.x - reach) >> CELL_SHIFT);
  uint32_t last = wrap((center.x + reach) >> CELL_SHIFT);
  for (int64_t z = (center.z - reach) >> CELL_SHIFT; z <= (center.z + reach) >> CELL_SHIFT; z++) {
    const uint32_t *row = starts + (size_t)wrap(z) * SIDE;
    list_run(query, indices, row[first], row[first <= last ? last + 1 : SIDE], hits);
    if (first > last) {
      list_run(query, indices, row[0], row[last + 1], hits);
    }
  }
  list_run(query, indices, starts[CELL_LARGE], starts[CELL_LARGE + 1], hits);
}

// Lists the bodies of the query's stripe, except small ones that are out of range along x or z
// alone.
static void list_all(const FrameWorld *world, ViewQuery query, Bytes *hits) {
  // The margin is for the rounding in view_distance.
  int64_t reach = (int64_t)fmin(1.001 * query.range * QUANTIZED_STEPS_PER_METRE, UINT32_MAX) + 1;
  uint32_t count = world->packed_count;
  for (uint32_t i = query.stripe; i < count; i += query.stripes) {
    uint32_t ahead = i + 4 * PREFETCH_DISTANCE * query.stripes;
    __builtin_prefetch(&world->packed_bodies[ahead < count ? ahead : i]);
    const PackedBody *packed = &world->packed_bodies[i];
    Int3 at = packed->state.position;
    if ((llabs((int64_t)at.z - query.center.z) <= reach &&
         llabs((int64_t)at.x - query.center.x) <= reach) ||
        packed_body_reach(packed) >= LARGE_REACH) {
      bytes_append(hits, &(ViewHit){.packed_index = i}, sizeof(ViewHit));
    }
  }
}

void view_query_bodies(const FrameWorld *world, const ViewGrid *grid, ViewQuery query,
                       Bytes *hits) {
  size_t first = hits->size;
  bytes_extend(hits, 0);
  if (query.range < 0) {
    return;
  }
  if (grid != NULL &&
      query.range * QUANTIZED_STEPS_PER_METRE <= (float)((SIDE / 4) << CELL_SHIFT)) {
    list_cells(grid, query, hits);
  } else {
    list_all(world, query, hits);
  }
  ViewHit *next = (ViewHit *)(hits->data + first);
  const ViewHit *end = (const ViewHit *)(hits->data + hits->size);
  for (const ViewHit *each = next; each < end; each++) {
    __builtin_prefetch(
        &world->packed_bodies[each[end - each > PREFETCH_DISTANCE ? PREFETCH_DISTANCE : 0]
                                  .packed_index]);
    const PackedBody *packed = &world->packed_bodies[each->packed_index];
    float distance = view_distance(query.center, packed);
    if (distance > query.min_distance && distance <= query.range && !packed_body_is_empty(packed)) {
      *next++ = (ViewHit){each->packed_index, distance};
    }
  }
  hits->size = (size_t)((uint8_t *)next - hits->data);
}
