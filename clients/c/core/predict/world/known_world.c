#include "clients/c/core/predict/world/known_world.h"

#include "common/defs/space_values.h"

// The server's own limits.
enum { MIN_TICK_RATE = 10, MAX_TICK_RATE = 1000, MAX_SUBSTEPS = 64 };
static const double max_gravity = 1000;

enum { MAX_REQUESTED_ASSETS = 8 };
// Metres that a body can go before the levels and fields near it are gathered again.
static const double gathering_slack = 32;

bool known_world_init(KnownWorld *world, uint32_t tick_rate, uint32_t substeps,
                      const Pb(WorldInfo) * info, Status *status) {
  *world = (KnownWorld){.tick_rate = tick_rate, .substeps = substeps};
  return status_check_range(status, "tick_rate", tick_rate, MIN_TICK_RATE, MAX_TICK_RATE) &&
         status_check_range(status, "substeps", substeps, 1, MAX_SUBSTEPS) &&
         read_vector(info->gravity, "gravity", -max_gravity, max_gravity, &world->gravity,
                     status) &&
         known_terrain_init(&world->terrain, info, status);
}

void known_world_deinit(KnownWorld *world) {
  known_terrain_deinit(&world->terrain);
  known_levels_deinit(&world->levels);
  known_fields_deinit(&world->fields);
}

// Indexes all the assets as one list. Returns NULL past the last.
static NeededAsset *asset_at(KnownWorld *world, uint32_t index) {
  if (world->terrain.tiles != NULL && index-- == 0) {
    return &world->terrain.asset;
  }
  if (index < 2 * world->levels.mesh_count) {
    KnownMesh *mesh = &world->levels.meshes[index / 2];
    return index % 2 == 0 ? &mesh->asset : &mesh->materials;
  }
  index -= 2 * world->levels.mesh_count;
  return index < world->fields.track_count ? &world->fields.tracks[index].asset : NULL;
}

static void change_state(KnownWorld *world, const char *id, NeededAssetState state) {
  NeededAsset *asset = NULL;
  for (uint32_t i = 0; (asset = asset_at(world, i)) != NULL; i++) {
    if (needed_asset_is_pending(asset, id)) {
      asset->state = state;
    }
  }
}

void known_world_note_snapshot(KnownWorld *world, const Pb(Snapshot) * snapshot) {
  world->newest_version = snapshot->scene_version;
  world->newest_tick = snapshot->tick;
}

// A lower version counts only if its snapshot is newer than the scene, as after a server restart.
static bool is_scene_stale(const KnownWorld *world) {
  return !world->has_scene || world->newest_version > world->version ||
         (world->newest_version < world->version && world->newest_tick > world->fields.tick);
}

static bool request_asset(KnownWorld *world, PredictorNeed *need) {
  const NeededAsset *first = NULL;
  const NeededAsset *asset = NULL;
  uint32_t requested = 0;
  for (uint32_t i = 0; (asset = asset_at(world, i)) != NULL; i++) {
    requested += asset->state == NEEDED_ASSET_REQUESTED;
    first = first == NULL && asset->state == NEEDED_ASSET_UNREQUESTED ? asset : first;
  }
  if (first == NULL || requested >= MAX_REQUESTED_ASSETS) {
    return false;
  }
  *need = (PredictorNeed){.kind = NEED_ASSET};
  memcpy(need->asset, first->id, sizeof need->asset);
  change_state(world, need->asset, NEEDED_ASSET_REQUESTED);
  return true;
}

bool known_world_next_need(KnownWorld *world, PredictorNeed *need) {
  if (is_scene_stale(world) && !world->is_scene_requested) {
    *need = (PredictorNeed){.kind = NEED_SCENE, .since = world->has_scene ? world->version : 0};
    world->is_scene_requested = true;
    return true;
  }
  return request_asset(world, need) || known_terrain_request_tiles(&world->terrain, need);
}

void known_world_fail_need(KnownWorld *world, const PredictorNeed *need) {
  if (need->kind == NEED_SCENE) {
    world->is_scene_requested = false;
  } else if (need->kind == NEED_ASSET) {
    change_state(world, need->asset, NEEDED_ASSET_UNREQUESTED);
  } else if (need->kind == NEED_TILES) {
    known_terrain_fail_tiles(&world->terrain);
  }
}

// Returns `ok`.
static bool note_change(KnownWorld *world, bool ok) {
  bool is_complete = ok && world->has_scene && world->terrain.stale_count == 0 &&
                     world->terrain.requested_count == 0;
  const NeededAsset *asset = NULL;
  for (uint32_t i = 0; is_complete && (asset = asset_at(world, i)) != NULL; i++) {
    is_complete = asset->state == NEEDED_ASSET_LOADED;
  }
  world->was_complete = world->was_complete || is_complete;
  world->radius = 0;
  return ok;
}

bool known_world_take_scene(KnownWorld *world, const Pb(Scene) * scene, Status *status) {
  world->is_scene_requested = false;
  bool ok = (known_terrain_take_scene(&world->terrain, scene, status) &&
             known_levels_take_scene(&world->levels, scene, status) &&
             known_fields_take_scene(&world->fields, scene, status)) ||
            status_nest(status, "scene");
  if (ok) {
    world->has_scene = true;
    world->version = scene->version;
  }
  return note_change(world, ok);
}

bool known_world_take_asset(KnownWorld *world, const char *id, ContentReader content,
                            Status *status) {
  KnownTerrain *terrain = &world->terrain;
  bool is_terrain = terrain->tiles != NULL && needed_asset_is_pending(&terrain->asset, id);
  return note_change(world, (!is_terrain || known_terrain_take_asset(terrain, content, status)) &&
                                known_levels_take_asset(&world->levels, id, content, status) &&
                                known_fields_take_asset(&world->fields, id, content, status));
}

bool known_world_take_tile(KnownWorld *world, uint32_t column, uint32_t row, ContentReader content,
                           Status *status) {
  return note_change(world, known_terrain_take_tile(&world->terrain, column, row, content, status));
}

Surroundings known_world_around(KnownWorld *world, uint64_t tick, Position center, float reach,
                                uint32_t filter_bits) {
  Point position = point_of_position(center);
  if (point_length(point_sub(position, world->center)) + reach > world->radius ||
      filter_bits != world->filter_bits) {
    world->center = position;
    world->radius = reach + gathering_slack;
    world->filter_bits = filter_bits;
    known_levels_gather(&world->levels, position, world->radius, filter_bits);
    known_fields_gather(&world->fields, position, world->radius,
                        world->terrain.asset.state == NEEDED_ASSET_LOADED);
  }
  Surroundings around = {
      world->gravity,           1.0f / (float)world->tick_rate,
      world->substeps,          known_fields_at(&world->fields, tick, 1.0 / world->tick_rate),
      world->levels.near.items, (uint32_t)world->levels.near.count};
  around.fields.terrain = known_terrain_reference(&world->terrain);
  around.fields.terrain_pool = (const uint32_t *)world->terrain.pool.data;
  return around;
}
