#include "stream/view.h"

#include <stdlib.h>

// The grid lies in x and z, and wraps around. Large bodies and empty slots have a cell each.
enum {
  CELL_SHIFT = 16, // 32 m
  SIDE = 128,
  CELL_LARGE = SIDE * SIDE,
  CELL_EMPTY,
  CELL_COUNT,
  LARGE_REACH = 16,
  FETCH_AHEAD = 24,
};

static uint32_t wrap(int64_t cell) { return (uint32_t)cell % SIDE; }

void grid_build(Grid *grid, const Section *section) {
  uint32_t count = section->pose_count;
  grid->starts.size = grid->numbers.size = grid->cells.size = 0;
  uint32_t *starts = bytes_extend_zeroed(&grid->starts, sizeof *starts * (CELL_COUNT + 2));
  uint32_t *numbers = (uint32_t *)bytes_extend(&grid->numbers, count * sizeof *numbers);
  uint16_t *cells = (uint16_t *)bytes_extend(&grid->cells, count * sizeof *cells);
  for (uint32_t i = 0; i < count; i++) {
    const Pose *pose = &section->poses[i];
    Int3 at = pose->bearing.position;
    uint32_t cell = wrap(at.z >> CELL_SHIFT) * SIDE + wrap(at.x >> CELL_SHIFT);
    cell = pose_reach(pose) >= LARGE_REACH ? CELL_LARGE : cell;
    cells[i] = (uint16_t)(pose_is_empty(pose) ? CELL_EMPTY : cell);
    starts[cells[i] + 2]++;
  }
  for (uint32_t cell = 2; cell < CELL_COUNT + 2; cell++) {
    starts[cell] += starts[cell - 1];
  }
  // Filling a cell moves its successor's start from its own start to its end.
  for (uint32_t i = 0; i < count; i++) {
    numbers[starts[cells[i] + 1]++] = i;
  }
}

void grid_free(Grid *grid) {
  bytes_free(&grid->starts);
  bytes_free(&grid->numbers);
  bytes_free(&grid->cells);
}

float view_distance(Int3 center, const Pose *pose) {
  Int3 at = pose->bearing.position;
  Vec3 apart = v3((float)((int64_t)at.x - center.x), (float)((int64_t)at.y - center.y),
                  (float)((int64_t)at.z - center.z));
  float distance = v3_length(apart) * (1.0f / POSE_STEPS_PER_METRE);
  return pose_reach(pose) >= LARGE_REACH ? max_float(distance - (float)pose_reach(pose), 0)
                                         : distance;
}

// Lists the stripe's poses among those that `numbers` names.
static void list_run(Sight sight, const uint32_t *numbers, uint32_t first, uint32_t end,
                     Bytes *sightings) {
  Sighting *next = (Sighting *)bytes_extend(sightings, (end - first) * sizeof *next);
  for (uint32_t i = first; i < end; i++) {
    uint32_t number = numbers[i];
    next->pose = number;
    next += (number & (sight.stripes - 1)) == sight.stripe;
  }
  sightings->size = (size_t)((uint8_t *)next - sightings->data);
}

static void list_cells(const Grid *grid, Sight sight, Bytes *sightings) {
  const uint32_t *starts = (const uint32_t *)grid->starts.data;
  const uint32_t *numbers = (const uint32_t *)grid->numbers.data;
  Int3 center = sight.center;
  int64_t reach = (int64_t)(sight.range * POSE_STEPS_PER_METRE) + 1;
  uint32_t first = wrap((center.x - reach) >> CELL_SHIFT);
  uint32_t last = wrap((center.x + reach) >> CELL_SHIFT);
  for (int64_t z = (center.z - reach) >> CELL_SHIFT; z <= (center.z + reach) >> CELL_SHIFT; z++) {
    const uint32_t *row = starts + (size_t)wrap(z) * SIDE;
    list_run(sight, numbers, row[first], row[first <= last ? last + 1 : SIDE], sightings);
    if (first > last) {
      list_run(sight, numbers, row[0], row[last + 1], sightings);
    }
  }
  list_run(sight, numbers, starts[CELL_LARGE], starts[CELL_LARGE + 1], sightings);
}

// Lists the stripe's poses, but for the small bodies that are out of range along x or z alone.
static void list_all(const Section *section, Sight sight, Bytes *sightings) {
  // The margin is for the rounding in view_distance.
  int64_t reach = (int64_t)fmin(1.001 * sight.range * POSE_STEPS_PER_METRE, UINT32_MAX) + 1;
  uint32_t count = section->pose_count;
  for (uint32_t i = sight.stripe; i < count; i += sight.stripes) {
    uint32_t ahead = i + 4 * FETCH_AHEAD * sight.stripes;
    __builtin_prefetch(&section->poses[ahead < count ? ahead : i]);
    const Pose *pose = &section->poses[i];
    Int3 at = pose->bearing.position;
    if ((llabs((int64_t)at.z - sight.center.z) <= reach &&
         llabs((int64_t)at.x - sight.center.x) <= reach) ||
        pose_reach(pose) >= LARGE_REACH) {
      bytes_append(sightings, &(Sighting){.pose = i}, sizeof(Sighting));
    }
  }
}

void view_scan(const Section *section, const Grid *grid, Sight sight, Bytes *sightings) {
  size_t first = sightings->size;
  bytes_extend(sightings, 0);
  if (sight.range < 0) {
    return;
  }
  if (grid != NULL && sight.range * POSE_STEPS_PER_METRE <= (float)((SIDE / 4) << CELL_SHIFT)) {
    list_cells(grid, sight, sightings);
  } else {
    list_all(section, sight, sightings);
  }
  Sighting *next = (Sighting *)(sightings->data + first);
  const Sighting *end = (const Sighting *)(sightings->data + sightings->size);
  for (const Sighting *each = next; each < end; each++) {
    __builtin_prefetch(&section->poses[each[end - each > FETCH_AHEAD ? FETCH_AHEAD : 0].pose]);
    const Pose *pose = &section->poses[each->pose];
    float distance = view_distance(sight.center, pose);
    if (distance > sight.beyond && distance <= sight.range && !pose_is_empty(pose)) {
      *next++ = (Sighting){each->pose, distance};
    }
  }
  sightings->size = (size_t)((uint8_t *)next - sightings->data);
}
