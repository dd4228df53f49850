#include "server/changes/used_assets.h"

#include "server/protocol/field_marks.h"
#include "server/sim/trigger.h"

static void add_by_id(Bytes *uses, ServerState *server, const char *id, bool is_terrain) {
  Status absent;
  Terrain *terrain = is_terrain ? terrain_by_id(server->sim, id, &absent) : NULL;
  CookedMesh *mesh = is_terrain ? NULL : shape_cooker_acquire(&server->cooker, id);
  if (terrain != NULL) {
    asset_uses_add(uses, terrain->asset, true);
  }
  if (mesh != NULL) {
    asset_uses_add(uses, mesh->asset, false);
    shape_cooker_release(mesh);
  }
}

typedef struct AssetSearch {
  Bytes *uses;
  ServerState *server;
} AssetSearch;

static void add_marked(void *user, FieldMark mark, void *value) {
  const AssetSearch *search = user;
  const char *id = mark == MARK_TERRAIN || mark == MARK_MESH ? *(const char **)value : NULL;
  if (id != NULL) {
    add_by_id(search->uses, search->server, id, mark == MARK_TERRAIN);
  }
}

void asset_uses_add_request(Bytes *uses, ServerState *server, const Pb(Request) * request) {
  request_visit_marks(request, add_marked, &(AssetSearch){uses, server});
}

// Accepts NULL.
static void add_collider(Bytes *uses, const Collider *collider) {
  if (collider != NULL) {
    asset_uses_add(uses, collider->mesh->asset, false);
  }
}

void asset_uses_add_world(Bytes *uses, const ServerState *server, const World *world) {
  if (world->terrain != NULL) {
    asset_uses_add(uses, world->terrain->asset, true);
  }
  for (uint32_t i = 0; i < world->model_count; i++) {
    add_collider(uses, world->models[i].collider);
  }
  for (uint32_t i = 0; i < world->looks.count; i++) {
    add_collider(uses, world->looks.all[i].collider);
  }
  for (uint32_t i = 0; i < world->trigger_count; i++) {
    add_collider(uses, world->triggers[i].collider);
  }
  for (const ScheduledBatch *batch = server->batch_scheduler.queues[world->index].first;
       batch != NULL; batch = batch->next) {
    const Bytes *colliders = &batch->colliders;
    for (size_t i = 0; i < colliders->size / sizeof(void *); i++) {
      add_collider(uses, ((Collider **)colliders->data)[i]);
    }
  }
}

void asset_uses_add_all(Bytes *uses, const ServerState *server) {
  for (uint32_t world_index = 0; world_index < server->sim->world_end; world_index++) {
    if (server->sim->worlds[world_index] != NULL) {
      asset_uses_add_world(uses, server, server->sim->worlds[world_index]);
    }
  }
}
