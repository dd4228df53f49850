#include "api/asset_uses.h"

#include <stdlib.h>
#include <string.h>

#include "api/host.h"

static void add(Bytes *uses, Asset *asset, bool is_terrain) {
  for (size_t i = 0; i < asset_uses_count(uses); i++) {
    if (asset_use_at(uses, i).asset == asset) {
      return;
    }
  }
  bytes_append(uses, &(AssetUse){asset_retain(asset), is_terrain}, sizeof(AssetUse));
}

static void add_named(Bytes *uses, Host *host, const char *id, bool is_terrain) {
  Status absent;
  Terrain *terrain = is_terrain ? terrain_by_id(host->sim, id, &absent) : NULL;
  Shape *shape = is_terrain ? NULL : workshop_hold(&host->workshop, id);
  if (terrain != NULL) {
    add(uses, terrain->asset, true);
  }
  if (shape != NULL) {
    add(uses, shape->asset, false);
    workshop_release(shape);
  }
}

// The fields are found by their names, so that a new request's cannot be forgotten.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema, which has no cycle
static void add_message(Bytes *uses, Host *host, const ProtobufCMessage *message) {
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
        add_message(uses, host, values[item]);
      } else if (values[item] != NULL) {
        add_named(uses, host, values[item], is_terrain);
      }
    }
  }
}

void asset_uses_add_request(Bytes *uses, Host *host, const Pb(Request) * request) {
  add_message(uses, host, &request->base);
}

// Accepts NULL.
static void add_collider(Bytes *uses, const Collider *collider) {
  if (collider != NULL) {
    add(uses, collider->shape->asset, false);
  }
}

void asset_uses_add_world(Bytes *uses, const Host *host, const World *world) {
  if (world->terrain != NULL) {
    add(uses, world->terrain->asset, true);
  }
  for (uint32_t i = 0; i < world->model_count; i++) {
    add_collider(uses, world->models[i].collider);
  }
  for (uint32_t i = 0; i < world->looks.count; i++) {
    add_collider(uses, world->looks.all[i].collider);
  }
  for (const Waiting *waiting = host->batches.agendas[world->place].first; waiting != NULL;
       waiting = waiting->next) {
    const Bytes *colliders = &waiting->call->colliders;
    for (size_t i = 0; i < colliders->size / sizeof(void *); i++) {
      add_collider(uses, ((Collider **)colliders->data)[i]);
    }
  }
}

void asset_uses_add_all(Bytes *uses, const Host *host) {
  for (uint32_t place = 0; place < host->sim->world_end; place++) {
    if (host->sim->worlds[place] != NULL) {
      asset_uses_add_world(uses, host, host->sim->worlds[place]);
    }
  }
}

void asset_uses_free(Bytes *uses) {
  for (size_t i = 0; i < asset_uses_count(uses); i++) {
    asset_release(asset_use_at(uses, i).asset);
  }
  bytes_free(uses);
}

// Of two ids that start alike, the later one takes the place. The other then counts as new again.
bool asset_set_add(AssetSet *set, const Asset *asset) {
  char start[16] = "";
  uint64_t key = 1 + strtoull(memcpy(start, asset->id, sizeof start - 1), NULL, 16);
  uint32_t place = table_get(&set->places, key);
  if (place != TABLE_NONE &&
      memcmp(set->ids.data + (size_t)place * ASSET_ID_DIGITS, asset->id, ASSET_ID_DIGITS) == 0) {
    return false;
  }
  table_put(&set->places, key, (uint32_t)(set->ids.size / ASSET_ID_DIGITS));
  bytes_append(&set->ids, asset->id, ASSET_ID_DIGITS);
  return true;
}

void asset_set_free(AssetSet *set) {
  table_free(&set->places);
  bytes_free(&set->ids);
}
