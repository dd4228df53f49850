#include "server/sim/world.h"

#include <stdlib.h>

static const double default_reach = 20000;
// A body that falls off the terrain's edge is gone within seconds.
static const double default_floor_depth = 100;

WorldDef world_def_defaults(const char *name, Terrain *terrain, Point terrain_origin) {
  WorldDef def = {.name = name,
                  .terrain = terrain,
                  .terrain_origin = terrain_origin,
                  .gravity = {0, -9.81, 0},
                  .sleeps = true,
                  .low = {-default_reach, -default_reach, -default_reach},
                  .high = {default_reach, default_reach, default_reach}};
  if (terrain != NULL) {
    const Heightmap *map = &terrain->map;
    const double margin = 1000;
    Point origin = terrain_origin;
    def.low = (Point){fmin(def.low.x, origin.x - margin),
                      origin.y + terrain->min_height - default_floor_depth,
                      fmin(def.low.z, origin.z - margin)};
    def.high = (Point){fmax(def.high.x, origin.x + (map->columns - 1) * map->cell_size + margin),
                       fmax(def.high.y, origin.y + terrain->max_height + margin),
                       fmax(def.high.z, origin.z + (map->rows - 1) * map->cell_size + margin)};
  }
  return def;
}

static float hover_reach(const Sim *sim, const World *world) {
  float reach = 0;
  for (uint32_t i = 0; world->level_count > 0 && i < world->model_count; i++) {
    const VehicleModel *model = world_model(sim, world, i);
    if (controller_has(model->controller, CONTROLLER_HAS_ENGINES) &&
        world->controlled_counts[model->controller] > 0) {
      reach = max_float(reach, 2 * model->hover.ride_height);
    }
  }
  return reach;
}

void world_write_counts(Sim *sim, const World *world) {
  sim->tables->worlds[world->index].hover_reach = hover_reach(sim, world);
  sim->tables->worlds[world->index].floor_count = world->floor_count;
  gpu_mark_dirty(sim->gpu, GPU_TABLE_WORLDS, world->index);
}

static void write_record(Sim *sim, const World *world) {
  WorldRecord record = {.gravity = vector_of_point(world->gravity),
                        .low = position_of_point(world->low),
                        .high = position_of_point(world->high),
                        .terrain.cell_high = 1,
                        .sleeps = world->sleeps,
                        .contact_threshold = world->contact_threshold,
                        .fields.terrain =
                            world->terrain != NULL ? DEFAULT_TERRAIN_FIELD : FIELD_NONE,
                        .detail_distance = world->detail_distance};
  for (uint32_t group = 0; group < TRIGGER_GROUPS; group++) {
    record.first_triggers[group] = TRIGGER_NONE;
  }
  if (world->terrain != NULL) {
    record.terrain =
        heightmap_reference(&world->terrain->map, world->terrain->allocation.first_word,
                            position_of_point(world->terrain_origin));
  }
  sim->tables->worlds[world->index] = record;
  world_write_counts(sim, world);
}

World *world_create(Sim *sim, const WorldDef *def, Status *status) {
  if (world_by_name(sim, def->name, status) != NULL) {
    status_fail(status, STATUS_EXISTS, "name", "a world named \"%s\" exists", def->name);
    return NULL;
  }
  if (sim->world_count == sim->config.max_worlds) {
    status_fail(status, STATUS_FULL, "", "there are %u worlds, which is the limit (--max-worlds)",
                sim->world_count);
    return NULL;
  }
  uint32_t index = 0;
  while (sim->worlds[index] != NULL) {
    index++;
  }
  World *world = memory_zeroed(1, sizeof *world);
  *world = (World){.paused = def->paused,
                   .id = ++sim->last_world_id,
                   .index = index,
                   .terrain = def->terrain,
                   .terrain_origin = def->terrain_origin,
                   .gravity = def->gravity,
                   .low = def->low,
                   .high = def->high,
                   .quota = def->quota,
                   .contact_threshold = def->contact_threshold,
                   .tick = def->tick,
                   .version = 1,
                   .first_end = NEVER,
                   .has_thresholds = def->contact_threshold > 0,
                   .tick_seconds = 1.0 / sim->config.tick_rate,
                   .sleeps = def->sleeps,
                   .detail_distance = def->detail_distance};
  snprintf(world->name, sizeof world->name, "%s", def->name);
  if (def->terrain != NULL) {
    terrain_retain(def->terrain);
  }
  sim->worlds[index] = world;
  hash_map_put(&sim->world_indices, world->id, index);
  sim->world_count++;
  sim->world_end = index < sim->world_end ? sim->world_end : index + 1;
  write_record(sim, world);
  return world;
}

World *world_find(const Sim *sim, uint32_t id) {
  uint32_t index = id != 0 ? hash_map_get(&sim->world_indices, id) : HASH_MAP_NONE;
  return index != HASH_MAP_NONE ? sim->worlds[index] : NULL;
}

World *world_by_id(const Sim *sim, uint32_t id, Status *status) {
  World *world = world_find(sim, id);
  if (world == NULL) {
    status_fail(status, STATUS_NOT_FOUND, "world", "there is no world with id %u", id);
  }
  return world;
}

World *world_at(const Sim *sim, uint32_t index, uint32_t id) {
  return sim->worlds[index] != NULL && sim->worlds[index]->id == id ? sim->worlds[index] : NULL;
}

World *world_by_name(const Sim *sim, const char *name, Status *status) {
  for (uint32_t index = 0; index < sim->world_end; index++) {
    if (sim->worlds[index] != NULL && strcmp(sim->worlds[index]->name, name) == 0) {
      return sim->worlds[index];
    }
  }
  status_fail(status, STATUS_NOT_FOUND, "name", "there is no world named \"%s\"", name);
  return NULL;
}

// Returns the index that holds an equal model, or else a free index, or else SIM_MAX_MODELS.
static uint32_t find_model_index(const Sim *sim, const VehicleModel *model) {
  uint32_t vacant = SIM_MAX_MODELS;
  for (uint32_t index = 0; index < SIM_MAX_MODELS; index++) {
    if (sim->model_users[index] == 0) {
      vacant = vacant < index ? vacant : index;
    } else if (memcmp((const uint8_t *)&sim->tables->models[index], (const uint8_t *)model,
                      sizeof *model) == 0) {
      return index;
    }
  }
  return vacant;
}

bool world_add_model(Sim *sim, World *world, const char *name, const VehicleModel *model,
                     const ShapeDef *hull, Status *status) {
  uint32_t number = 0;
  if (world_find_model(world, name, &number, status)) {
    return status_fail(status, STATUS_EXISTS, "name", "a model named \"%s\" exists", name);
  }
  uint32_t index = find_model_index(sim, model);
  if (world->model_count == WORLD_MAX_MODELS || index == SIM_MAX_MODELS) {
    return status_fail(status, STATUS_FULL, "",
                       "the limit is %d models in a world and %d different ones in all",
                       WORLD_MAX_MODELS, SIM_MAX_MODELS);
  }
  sim->model_users[index]++;
  sim->tables->models[index] = *model;
  gpu_mark_dirty(sim->gpu, GPU_TABLE_MODELS, index);
  world->models = memory_resize(world->models, world->model_count + 1, sizeof *world->models);
  NamedModel *named = &world->models[world->model_count++];
  snprintf(named->name, sizeof named->name, "%s", name);
  named->index = index;
  named->definition = NULL;
  named->properties =
      hull != NULL ? body_properties_of_vehicle(body_properties_of_shape(*hull, model->mass), model)
                   : body_properties_of_box_vehicle(model);
  named->collider = hull != NULL && hull->mesh != NULL ? hull->mesh->collider : NULL;
  collider_retain(named->collider);
  world_write_counts(sim, world);
  return true;
}

bool world_find_model(const World *world, const char *name, uint32_t *number, Status *status) {
  for (*number = 0; *number < world->model_count; ++*number) {
    if (strcmp(world->models[*number].name, name) == 0) {
      return true;
    }
  }
  return status_fail(status, STATUS_NOT_FOUND, "model", "world \"%s\" has no model named \"%s\"",
                     world->name, name);
}

const VehicleModel *world_model(const Sim *sim, const World *world, uint32_t number) {
  return &sim->tables->models[world->models[number].index];
}

static Asset *match_asset(Asset *asset, const char *id, Asset *otherwise) {
  return asset != NULL && strcmp(asset->id, id) == 0 ? asset : otherwise;
}

Asset *world_find_asset(const World *world, const char *id, Status *status) {
  Asset *found = world->terrain != NULL ? match_asset(world->terrain->asset, id, NULL) : NULL;
  for (uint32_t i = 0; i < world->edits.count; i++) {
    found = match_asset(world->edits.tiles[i].asset, id, found);
  }
  for (uint32_t i = 0; i < world->field_count; i++) {
    found = match_asset(world->fields[i].def.asset, id, found);
  }
  for (uint32_t i = 0; i < world->looks.count; i++) {
    const Collider *collider = world->looks.all[i].collider;
    if (collider != NULL) {
      found = match_asset(cooked_mesh_surface(collider->mesh), id, found);
      found = match_asset(collider->mesh->materials, id, found);
    }
  }
  if (found == NULL) {
    status_fail(status, STATUS_NOT_FOUND, "asset", "world \"%s\" uses no asset with that id",
                world->name);
  }
  return found;
}

void world_list_pages(Sim *sim, const World *world, uint32_t *count) {
  for (uint32_t i = 0; i < world->page_count; i++) {
    if (world->pages[i].store_page == NO_PAGE) {
      continue;
    }
    Page page = {world->pages[i].store_page * PAGE_SLOTS, i * PAGE_SLOTS, world->index};
    // The list seldom changes, and then nothing is uploaded.
    if (memcmp(&sim->tables->pages[*count], &page, sizeof page) != 0) {
      sim->tables->pages[*count] = page;
      gpu_mark_dirty(sim->gpu, GPU_TABLE_PAGES, *count);
    }
    ++*count;
  }
}
