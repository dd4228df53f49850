#include "server/sim/compaction.h"

#include "gpu/relocation.h"
#include "server/sim/field.h"
#include "server/sim/trigger.h"

enum { SLICE_WORDS = 1 << 20 };

static void list_allocation(Bytes *allocations, Allocation *allocation) {
  bytes_append(allocations, &allocation, sizeof(Allocation *));
}

static Relocation compact(RangeAllocator *pool, uint32_t words, const Bytes *allocations) {
  return range_allocator_compact(pool, words, SLICE_WORDS, (Allocation *const *)allocations->data,
                                 (uint32_t)(allocations->size / sizeof(Allocation *)));
}

// Returns the first world at or after `*world_index`, and moves the index past it. Returns NULL at
// the end.
static World *next_world(const Sim *sim, uint32_t *world_index) {
  World *world = NULL;
  while (world == NULL && *world_index < sim->world_end) {
    world = sim->worlds[(*world_index)++];
  }
  return world;
}

// Returns whether the device still works.
static bool flush(Sim *sim) {
  GpuResult unused;
  Status kept_in_sim;
  return sim_submit(sim, (GpuWork){0}, &unused, &kept_in_sim);
}

static Bytes list_terrain_allocations(const Sim *sim) {
  Bytes allocations = {0};
  for (Terrain *terrain = sim->terrains; terrain != NULL; terrain = terrain->next) {
    list_allocation(&allocations, &terrain->allocation);
  }
  World *world = NULL;
  for (uint32_t world_index = 0; (world = next_world(sim, &world_index)) != NULL;) {
    list_allocation(&allocations, &world->edits.table);
    for (uint32_t i = 0; i < world->edits.count; i++) {
      list_allocation(&allocations, &world->edits.tiles[i].allocation);
    }
  }
  return allocations;
}

static void compact_terrain(Sim *sim, uint32_t words) {
  Bytes allocations = list_terrain_allocations(sim);
  Relocation relocation = compact(&sim->terrain_pool, words, &allocations);
  Bytes tables = {0};
  for (const Terrain *terrain = sim->terrains; terrain != NULL; terrain = terrain->next) {
    TileTable table = {terrain->allocation.first_word + MATERIAL_COUNT,
                       heightmap_tile_count(&terrain->map)};
    bytes_append(&tables, &table, sizeof table);
  }
  World *world = NULL;
  for (uint32_t world_index = 0; (world = next_world(sim, &world_index)) != NULL;) {
    if (world->edits.count > 0) {
      TileTable table = {world->edits.table.first_word, world->edits.table.words};
      bytes_append(&tables, &table, sizeof table);
    }
    TerrainRef *terrain = &sim->tables->worlds[world->index].terrain;
    terrain->table = relocation_address(&relocation, terrain->table);
    terrain->frictions = relocation_address(&relocation, terrain->frictions);
    gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, world->index);
  }
  if (flush(sim)) {
    gpu_relocate_terrain(sim->gpu, &relocation, (const TileTable *)tables.data,
                         (uint32_t)(tables.size / sizeof(TileTable)), &sim->failure);
  }
  bytes_free(&tables);
  bytes_free(&allocations);
}

static void compact_shapes(Sim *sim, uint32_t words) {
  Relocation relocation = compact(&sim->shape_pool, words, &sim->shape_allocations);
  World *world = NULL;
  for (uint32_t world_index = 0; (world = next_world(sim, &world_index)) != NULL;) {
    field_update_track_addresses(sim, world);
    trigger_update_addresses(sim, world);
  }
  // Staged spawns hold the old addresses, so they are submitted first and their bodies are
  // corrected with the rest.
  if (flush(sim)) {
    gpu_relocate_shapes(sim->gpu, &relocation, sim->page_end * PAGE_SLOTS, &sim->failure);
  }
}

// The host owns this pool and the device has a mirror of it, so the words move on the host.
static void compact_field_index(Sim *sim, uint32_t words) {
  Bytes allocations = {0};
  World *world = NULL;
  for (uint32_t world_index = 0; (world = next_world(sim, &world_index)) != NULL;) {
    list_allocation(&allocations, &world->field_allocation);
    list_allocation(&allocations, &world->viewer_allocation);
  }
  Relocation relocation = compact(&sim->field_index, words, &allocations);
  uint32_t *index_words = sim->tables->field_index;
  for (const PoolMove *move = relocation.moves; move < relocation.moves + relocation.count;
       move++) {
    memmove(index_words + move->to, index_words + move->from, move->words * sizeof *index_words);
    gpu_mark_dirty(sim->gpu, GPU_TABLE_FIELD_INDEX, move->to);
    gpu_mark_dirty(sim->gpu, GPU_TABLE_FIELD_INDEX, move->to + move->words - 1);
  }
  for (uint32_t world_index = 0; (world = next_world(sim, &world_index)) != NULL;) {
    field_update_index_addresses(sim, world);
  }
  bytes_free(&allocations);
}

void compaction_run_slice(Sim *sim, const RangeAllocator *pool, uint32_t words) {
  if (pool == &sim->terrain_pool) {
    compact_terrain(sim, words);
  } else if (pool == &sim->shape_pool) {
    compact_shapes(sim, words);
  } else {
    compact_field_index(sim, words);
  }
}
