#include "server/sim/field.h"

#include <stdlib.h>

#include "common/geometry/sparse_grid.h"

// A field that spans more cells than this along an axis is sampled everywhere, like a floor.
enum { MAX_CELLS_ACROSS = 5 };

void field_def_set_track(FieldDef *def, TrackJob *job) {
  def->track_job = job;
  field_def_bind_track(def, &job->track, job->allocation.first_word);
}

static double seconds_since(const World *world, const FieldEntry *entry) {
  return (double)(world->tick - entry->since_tick) * world->tick_seconds;
}

Motion field_motion(const World *world, const FieldEntry *entry) {
  return motion_extrapolate(entry->def.motion, seconds_since(world, entry));
}

static void write_field(Sim *sim, const World *world, const FieldEntry *entry) {
  sim->tables->fields[entry->index] = field_def_evaluate(&entry->def, seconds_since(world, entry));
  gpu_mark_dirty(sim->gpu, GPU_TABLE_FIELDS, entry->index);
}

static FieldSet *edit_field_set(Sim *sim, const World *world) {
  gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, world->index);
  FieldSet *set = &sim->tables->worlds[world->index].fields;
  set->version++;
  return set;
}

static int32_t cell_of(double metres) { return (int32_t)floor(metres / (1 << WORLD_CELL_SHIFT)); }

// Lists the grid cells that the field covers. Returns false if the field is too large for the grid,
// or has moved.
static bool list_field_cells(const Sim *sim, const FieldEntry *entry, Bytes *cell_entries) {
  // A point is looked up by its whole metres.
  double reach = entry->def.radius + fmaxf(entry->def.field.range, FIELD_MIN_REACH) + 1;
  if (entry->has_moved || 2 * reach > (MAX_CELLS_ACROSS - 1) << WORLD_CELL_SHIFT) {
    return false;
  }
  Point at = point_of_position(sim->tables->fields[entry->index].position);
  SparseGridPlacement cell_entry = {.group = entry->id, .item = entry->index};
  Int3 *cell = &cell_entry.cell;
  for (cell->z = cell_of(at.z - reach); cell->z <= cell_of(at.z + reach); cell->z++) {
    for (cell->y = cell_of(at.y - reach); cell->y <= cell_of(at.y + reach); cell->y++) {
      for (cell->x = cell_of(at.x - reach); cell->x <= cell_of(at.x + reach); cell->x++) {
        bytes_append(cell_entries, &cell_entry, sizeof cell_entry);
      }
    }
  }
  return true;
}

// Replaces an allocation in the field index by one that holds `words`. It cannot fail unless the
// allocation grows.
static bool store_words(Sim *sim, Allocation *allocation, const Bytes *words, Status *status) {
  uint32_t count = (uint32_t)(words->size / sizeof(uint32_t));
  if (count > allocation->words + range_allocator_free_words(&sim->field_index)) {
    return status_fail(status, STATUS_FULL, "",
                       "the fields and viewers of all worlds fill their %u MiB of index",
                       sim->field_index.words >> 18U);
  }
  range_allocator_release(&sim->field_index, allocation);
  if (count > 0) {
    sim_reserve_words_now(sim, &sim->field_index, allocation, count);
    memcpy(sim->tables->field_index + allocation->first_word, words->data, words->size);
    gpu_mark_dirty(sim->gpu, GPU_TABLE_FIELD_INDEX, allocation->first_word);
    gpu_mark_dirty(sim->gpu, GPU_TABLE_FIELD_INDEX, allocation->first_word + count - 1);
  }
  return true;
}

// Lists the fields in the order of their ids, in which their forces are then added.
static bool rebuild_index(Sim *sim, World *world, Status *status) {
  FieldSet set = {.terrain = world->terrain != NULL ? DEFAULT_TERRAIN_FIELD : FIELD_NONE};
  Bytes words = {0};
  Bytes cell_entries = {0};
  for (const FieldEntry *entry = world->fields; entry < world->fields + world->field_count;
       entry++) {
    set.has_solid |= entry->def.field.solid;
    if (entry->def.field.kind == FIELD_TERRAIN) {
      set.terrain = entry->index;
    } else if (!list_field_cells(sim, entry, &cell_entries)) {
      uint32_t run = entry->index << RUN_BITS | 1;
      bytes_append(&words, &run, sizeof run);
      set.wide_count++;
    }
  }
  set.grid.mask = sparse_grid_write((SparseGridPlacement *)cell_entries.data,
                                    cell_entries.size / sizeof(SparseGridPlacement), &words);
  bool ok = store_words(sim, &world->field_allocation, &words, status);
  if (ok) {
    FieldSet *stored = edit_field_set(sim, world);
    set.version = stored->version;
    *stored = set;
    field_update_index_addresses(sim, world);
    world->has_solid_fields = set.has_solid != 0;
  }
  bytes_free(&cell_entries);
  bytes_free(&words);
  return ok;
}

bool field_add(Sim *sim, World *world, const FieldDef *def, uint32_t *id, Status *status) {
  if (world->field_count == WORLD_MAX_FIELDS || sim->free_field_count == 0 ||
      world->last_field_id == UINT32_MAX) {
    return status_fail(status, STATUS_FULL, "", "the limit is %d fields in a world and %d in all",
                       WORLD_MAX_FIELDS, GPU_MAX_FIELDS - 1);
  }
  if (def->track_job != NULL &&
      !track_check_runs(&def->track_job->track, def->field.solid != 0, status)) {
    return false;
  }
  world->fields = memory_resize(world->fields, world->field_count + 1, sizeof *world->fields);
  FieldEntry *entry = &world->fields[world->field_count++];
  *entry = (FieldEntry){*def, world->last_field_id + 1, sim->free_fields[sim->free_field_count - 1],
                        world->tick, motion_is_moving(&def->motion)};
  write_field(sim, world, entry);
  if (!rebuild_index(sim, world, status)) {
    world->field_count--;
    return false;
  }
  sim->free_field_count--;
  world->scene_version++;
  world->version++;
  *id = ++world->last_field_id;
  return true;
}

FieldEntry *field_by_id(const World *world, uint32_t id, Status *status) {
  for (uint32_t i = 0; i < world->field_count; i++) {
    if (world->fields[i].id == id) {
      return &world->fields[i];
    }
  }
  status_fail(status, STATUS_NOT_FOUND, "field", "world \"%s\" has no field %u", world->name, id);
  return NULL;
}

void field_move(Sim *sim, World *world, FieldEntry *entry, const Motion *motion) {
  entry->def.motion = *motion;
  entry->since_tick = world->tick;
  world->scene_version++;
  world->version++;
  write_field(sim, world, entry);
  edit_field_set(sim, world);
  if (!entry->has_moved) {
    Status cannot_fail;
    entry->has_moved = true;
    rebuild_index(sim, world, &cannot_fail);
  }
}

static void release_entry(Sim *sim, FieldEntry *entry) {
  asset_release(entry->def.asset);
  bytes_free(&entry->def.record);
  track_job_destroy(sim, entry->def.track_job);
  sim->free_fields[sim->free_field_count++] = entry->index;
}

void field_remove(Sim *sim, World *world, FieldEntry *entry) {
  release_entry(sim, entry);
  world->scene_version++;
  world->version++;
  const FieldEntry *end = world->fields + --world->field_count;
  memmove(entry, entry + 1, (size_t)(end - entry) * sizeof *entry);
  Status cannot_fail;
  rebuild_index(sim, world, &cannot_fail);
}

bool field_set_viewers(Sim *sim, World *world, const Point *points, uint32_t count,
                       Status *status) {
  Bytes words = {0};
  for (uint32_t i = 0; i < count; i++) {
    Int3 cell = position_of_point(points[i]).cell;
    bytes_append(&words, &cell, sizeof cell);
  }
  bool ok = store_words(sim, &world->viewer_allocation, &words, status);
  if (ok) {
    sim->tables->worlds[world->index].viewer_count = count;
    field_update_index_addresses(sim, world);
  }
  bytes_free(&words);
  return ok;
}

const FieldAnswer *field_query(Sim *sim, const World *world, const Point *points, uint32_t count,
                               GpuResult *result, Status *status) {
  for (uint32_t i = 0; i < count; i++) {
    sim->tables->queries->points[i] = position_of_point(points[i]);
  }
  GpuWork work = {.queried_points = count, .queried_world = world->index};
  return sim_submit(sim, work, result, status) ? sim->tables->queries->answers : NULL;
}

void field_advance(Sim *sim, World *world) {
  for (uint32_t i = 0; i < world->field_count; i++) {
    if (world->fields[i].has_moved && motion_is_moving(&world->fields[i].def.motion)) {
      write_field(sim, world, &world->fields[i]);
      edit_field_set(sim, world);
    }
  }
  if (world->detail_distance > 0) {
    sim->tables->worlds[world->index].tick++;
    gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, world->index);
  }
}

void field_update_index_addresses(Sim *sim, const World *world) {
  WorldRecord *record = &sim->tables->worlds[world->index];
  record->fields.wide_word = world->field_allocation.first_word;
  record->fields.grid.first_word = record->fields.wide_word + record->fields.wide_count;
  record->viewer_word = world->viewer_allocation.first_word;
  gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, world->index);
}

void field_update_track_addresses(Sim *sim, World *world) {
  for (FieldEntry *entry = world->fields; entry < world->fields + world->field_count; entry++) {
    FieldDef *def = &entry->def;
    if (def->track_job != NULL && def->field.pieces != def->track_job->allocation.first_word) {
      field_def_set_track(def, def->track_job);
      sim->tables->fields[entry->index].pieces = def->field.pieces;
      sim->tables->fields[entry->index].grid = def->field.grid;
      gpu_mark_dirty(sim->gpu, GPU_TABLE_FIELDS, entry->index);
    }
  }
}

void field_clear_world(Sim *sim, World *world) {
  while (world->field_count > 0) {
    release_entry(sim, &world->fields[--world->field_count]);
  }
  free(world->fields);
  range_allocator_release(&sim->field_index, &world->field_allocation);
  range_allocator_release(&sim->field_index, &world->viewer_allocation);
}
