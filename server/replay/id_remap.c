#include "server/replay/id_remap.h"

#include <string.h>

#include "server/protocol/controls.h"
#include "server/protocol/field_marks.h"

static const uint64_t no_such_id = UINT64_MAX;

static void add_mapping(IdRemap *remap, IdKind kind, uint64_t recorded, uint64_t live) {
  if (recorded != live && recorded != 0) {
    hash_map_put(&remap->indices[kind], recorded, (uint32_t)(remap->live_ids.size / sizeof live));
    bytes_append(&remap->live_ids, &live, sizeof live);
  }
}

void id_remap_add(IdRemap *remap, const Pb(Made) * recorded, const Pb(Made) * live) {
#define ADD_ALL(kind, list)                                                                        \
  for (size_t i = 0; i < recorded->n_##list; i++) {                                                \
    add_mapping(remap, kind, recorded->list[i], i < live->n_##list ? live->list[i] : no_such_id);  \
  }
  ADD_ALL(ID_BODY, bodies)
  ADD_ALL(ID_JOINT, joints)
  ADD_ALL(ID_TRIGGER, triggers)
  ADD_ALL(ID_FIELD, fields)
#undef ADD_ALL
}

// The id is little-endian, and need not be aligned.
static void remap_id(const IdRemap *remap, IdKind kind, void *id) {
  size_t size = kind == ID_BODY ? sizeof(uint64_t) : sizeof(uint32_t);
  uint64_t recorded = 0;
  memcpy(&recorded, id, size);
  uint32_t index = recorded != 0 ? hash_map_get(&remap->indices[kind], recorded) : HASH_MAP_NONE;
  if (index != HASH_MAP_NONE) {
    memcpy(id, (const uint64_t *)remap->live_ids.data + index, size);
  }
}

uint64_t id_remap_find_body(const IdRemap *remap, uint64_t recorded) {
  remap_id(remap, ID_BODY, &recorded);
  return recorded;
}

static void remap_value(void *remap, FieldMark mark, void *value) {
  switch (mark) {
  case MARK_BODY:
    remap_id(remap, ID_BODY, value);
    break;
  case MARK_JOINT:
    remap_id(remap, ID_JOINT, value);
    break;
  case MARK_TRIGGER:
    remap_id(remap, ID_TRIGGER, value);
    break;
  case MARK_FIELD:
    remap_id(remap, ID_FIELD, value);
    break;
  case MARK_CONTROL_ROWS: {
    const ProtobufCBinaryData *rows = value;
    for (size_t at = 0; at + sizeof(ControlRow) <= rows->len; at += sizeof(ControlRow)) {
      remap_id(remap, ID_BODY, rows->data + at + offsetof(ControlRow, body));
    }
    break;
  }
  default: // a replay keeps the ids of worlds and assets
    break;
  }
}

void id_remap_apply(const IdRemap *remap, Pb(Request) * request) {
  if (remap->live_ids.size > 0) {
    request_visit_marks(request, remap_value, (void *)remap);
  }
}

void id_remap_free(IdRemap *remap) {
  for (size_t kind = 0; kind < ID_KIND_COUNT; kind++) {
    hash_map_free(&remap->indices[kind]);
  }
  bytes_free(&remap->live_ids);
}
