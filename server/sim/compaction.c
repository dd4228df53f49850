#include "sim/compaction.h"

#include "gpu/relocation.h"
#include "sim/field.h"

enum { SLICE_WORDS = 1 << 20 };

static void list_lease(Bytes *leases, Lease *lease) {
  bytes_append(leases, &lease, sizeof(Lease *));
}

static Relocation compact(Pool *pool, uint32_t words, const Bytes *leases) {
  return pool_compact(pool, words, SLICE_WORDS, (Lease *const *)leases->data,
                      (uint32_t)(leases->size / sizeof(Lease *)));
}

// The first world at or after `*place`, which is left past it. NULL at the end.
static World *next_world(const Sim *sim, uint32_t *place) {
  World *world = NULL;
  while (world == NULL && *place < sim->world_end) {
    world = sim->worlds[(*place)++];
  }
  return world;
}

// Returns whether the device still works.
static bool flush(Sim *sim) {
  GpuResult unused;
  Status kept_in_sim;
  return sim_submit(sim, (GpuWork){0}, &unused, &kept_in_sim);
}

static Bytes list_terrain_leases(const Sim *sim) {
  Bytes leases = {0};
  for (Terrain *terrain = sim->terrains; terrain != NULL; terrain = terrain->next) {
    list_lease(&leases, &terrain->lease);
  }
  World *world = NULL;
  for (uint32_t place = 0; (world = next_world(sim, &place)) != NULL;) {
    list_lease(&leases, &world->edits.table);
    for (uint32_t i = 0; i < world->edits.count; i++) {
      list_lease(&leases, &world->edits.tiles[i].lease);
    }
  }
  return leases;
}

static void compact_terrain(Sim *sim, uint32_t words) {
  Bytes leases = list_terrain_leases(sim);
  Relocation relocation = compact(&sim->terrain_pool, words, &leases);
  Bytes tables = {0};
  for (const Terrain *terrain = sim->terrains; terrain != NULL; terrain = terrain->next) {
    TileTable table = {terrain->lease.first_word + MATERIAL_COUNT,
                       heightmap_tile_count(&terrain->map)};
    bytes_append(&tables, &table, sizeof table);
  }
  World *world = NULL;
  for (uint32_t place = 0; (world = next_world(sim, &place)) != NULL;) {
    if (world->edits.count > 0) {
      TileTable table = {world->edits.table.first_word, world->edits.table.words};
      bytes_append(&tables, &table, sizeof table);
    }
    TerrainRef *terrain = &sim->tables->worlds[world->place].terrain;
    terrain->table = relocation_address(&relocation, terrain->table);
    terrain->frictions = relocation_address(&relocation, terrain->frictions);
    gpu_touch(sim->gpu, GPU_TABLE_WORLDS, world->place);
  }
  if (flush(sim)) {
    gpu_relocate_terrain(sim->gpu, &relocation, (const TileTable *)tables.data,
                         (uint32_t)(tables.size / sizeof(TileTable)), &sim->failure);
  }
  bytes_free(&tables);
  bytes_free(&leases);
}

static void compact_shapes(Sim *sim, uint32_t words) {
  Relocation relocation = compact(&sim->shape_pool, words, &sim->shape_leases);
  World *world = NULL;
  for (uint32_t place = 0; (world = next_world(sim, &place)) != NULL;) {
    field_follow_tracks(sim, world);
  }
  // Staged spawns have the old addresses, so their bodies must be there to be corrected.
  if (flush(sim)) {
    gpu_relocate_shapes(sim->gpu, &relocation, sim->page_end * PAGE_SLOTS, &sim->failure);
  }
}

// The host has all of this pool, and the device a mirror.
static void compact_field_index(Sim *sim, uint32_t words) {
  Bytes leases = {0};
  World *world = NULL;
  for (uint32_t place = 0; (world = next_world(sim, &place)) != NULL;) {
    list_lease(&leases, &world->field_lease);
    list_lease(&leases, &world->viewer_lease);
  }
  Relocation relocation = compact(&sim->field_index, words, &leases);
  uint32_t *index = sim->tables->field_index;
  for (const Move *move = relocation.moves; move < relocation.moves + relocation.count; move++) {
    memmove(index + move->to, index + move->from, move->words * sizeof *index);
    gpu_touch(sim->gpu, GPU_TABLE_FIELD_INDEX, move->to);
    gpu_touch(sim->gpu, GPU_TABLE_FIELD_INDEX, move->to + move->words - 1);
  }
  for (uint32_t place = 0; (world = next_world(sim, &place)) != NULL;) {
    field_follow_index(sim, world);
  }
  bytes_free(&leases);
}

bool compaction_reserve(Sim *sim, Pool *pool, Lease *lease, uint32_t words) {
  if (pool_reserve(pool, lease, words)) {
    return true;
  }
  if (pool == &sim->terrain_pool) {
    compact_terrain(sim, words);
  } else if (pool == &sim->shape_pool) {
    compact_shapes(sim, words);
  } else {
    compact_field_index(sim, words);
  }
  return pool_reserve(pool, lease, words);
}

void compaction_reserve_now(Sim *sim, Pool *pool, Lease *lease, uint32_t words) {
  while (!compaction_reserve(sim, pool, lease, words)) {
  }
}
