#include "server/log/unsynced_ids.h"

#include <string.h>

#include "server/protocol/request_fields.h"

typedef struct UnsyncedId {
  uint64_t sequence;
  uint64_t body; // 0 for any other kind of id
  uint32_t world;
  uint32_t world_index;
  bool is_in_world_info; // the id is a world's or a field's
} UnsyncedId;

static size_t count_ids(const UnsyncedIds *ids) { return ids->entries.size / sizeof(UnsyncedId); }

static const UnsyncedId *id_at(const UnsyncedIds *ids, size_t i) {
  return (const UnsyncedId *)ids->entries.data + i;
}

void unsynced_ids_add(UnsyncedIds *ids, const World *world, const Pb(Made) * made,
                      uint64_t sequence) {
  UnsyncedId id = {sequence, 0, world->id, world->index, made == NULL || made->n_fields > 0};
  if (id.is_in_world_info || made->n_joints + made->n_triggers > 0) {
    bytes_append(&ids->entries, &id, sizeof id);
  }
  for (size_t i = 0; made != NULL && i < made->n_bodies; i++) {
    id.body = made->bodies[i];
    bytes_append(&ids->entries, &id, sizeof id);
  }
}

void unsynced_ids_drop_synced(UnsyncedIds *ids, Sim *sim, uint64_t synced) {
  size_t count = 0;
  for (; count < count_ids(ids) && id_at(ids, count)->sequence <= synced; count++) {
    World *world = world_at(sim, id_at(ids, count)->world_index, id_at(ids, count)->world);
    if (world != NULL) {
      world->version++;
    }
  }
  if (count > 0) {
    ids->entries.size -= count * sizeof(UnsyncedId);
    memmove(ids->entries.data, id_at(ids, count), ids->entries.size);
  }
}

// The CPU may write to the readback ring's memory until the frame is released.
void unsynced_ids_hide(const UnsyncedIds *ids, Frame *frame) {
  for (size_t i = 0; i < count_ids(ids); i++) {
    const UnsyncedId *id = id_at(ids, i);
    FrameWorld *frame_world = &frame->worlds[id->world_index];
    bool is_in_frame =
        id->body != 0 && id->world_index < frame->world_count && frame_world->world == id->world;
    PackedBody *packed =
        is_in_frame ? (PackedBody *)frame_world_find_body(frame_world, id->body) : NULL;
    if (packed != NULL) {
      packed->id_low = id_index(id->body);
      packed->id_high = 0;
      frame_world->body_count -= frame_world->body_count > 0;
    }
  }
}

bool unsynced_ids_may_show(const UnsyncedIds *ids, const Pb(Request) * request) {
  Pb(Request__KindCase) kind = request->kind_case;
  if (kind == PB(REQUEST__KIND_GET_STATES) || kind == PB(REQUEST__KIND_HASH_WORLD) ||
      kind == PB(REQUEST__KIND_SUBSCRIBE) || kind == PB(REQUEST__KIND_UNSUBSCRIBE)) {
    return false;
  }
  bool gives_info = kind == PB(REQUEST__KIND_FIND_WORLD) || kind == PB(REQUEST__KIND_LIST_WORLDS) ||
                    kind == PB(REQUEST__KIND_DRIVE);
  const uint32_t *world = request_world(request);
  for (size_t i = 0; i < count_ids(ids); i++) {
    if (gives_info ? id_at(ids, i)->is_in_world_info
                   : world != NULL && *world == id_at(ids, i)->world) {
      return true;
    }
  }
  return false;
}

void unsynced_ids_free(UnsyncedIds *ids) { bytes_free(&ids->entries); }
