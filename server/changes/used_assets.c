#include "server/changes/used_assets.h"

#include <string.h>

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

// Asset fields are found by name, so that those of a new kind of request cannot be forgotten.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema, which has no cycle
static void add_message(Bytes *uses, ServerState *server, const ProtobufCMessage *message) {
  for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
    const void *quantifier = schema_member(message, field->quantifier_offset);
    bool is_message = field->type == PROTOBUF_C_TYPE_MESSAGE;
    bool is_text = field->type == PROTOBUF_C_TYPE_STRING;
    bool is_terrain = is_text && strcmp(field->name, "terrain") == 0;
    if (((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0 &&
         *(const uint32_t *)quantifier != field->id) ||
        !(is_message || is_terrain || (is_text && strcmp(field->name, "mesh") == 0))) {
      continue;
    }
    bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
    void **values = schema_member(message, field->offset);
    values = is_list ? *values : values;
    for (size_t item = 0; item < (is_list ? *(const size_t *)quantifier : 1); item++) {
      if (values[item] != NULL && is_message) {
        add_message(uses, server, values[item]);
      } else if (values[item] != NULL) {
        add_by_id(uses, server, values[item], is_terrain);
      }
    }
  }
}

void asset_uses_add_request(Bytes *uses, ServerState *server, const Pb(Request) * request) {
  add_message(uses, server, &request->base);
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
  for (const ScheduledBatch *batch = server->batch_scheduler.queues[world->index].first;
       batch != NULL; batch = batch->next) {
    const Bytes *colliders = &batch->call->colliders;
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
