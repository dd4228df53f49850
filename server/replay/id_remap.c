#include "server/replay/id_remap.h"

#include <string.h>

#include "server/protocol/controls.h"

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

// Id fields are found by name, so that those of a new kind of request cannot be forgotten.
static void remap_field(const IdRemap *remap, const ProtobufCFieldDescriptor *field, void *value) {
  static const struct {
    const char *name;
    ProtobufCType type;
    IdKind kind;
  } names[] = {
      {"body", PROTOBUF_C_TYPE_UINT64, ID_BODY},   {"bodies", PROTOBUF_C_TYPE_UINT64, ID_BODY},
      {"other", PROTOBUF_C_TYPE_UINT64, ID_BODY},  {"joint", PROTOBUF_C_TYPE_UINT32, ID_JOINT},
      {"field", PROTOBUF_C_TYPE_UINT32, ID_FIELD}, {"trigger", PROTOBUF_C_TYPE_UINT32, ID_TRIGGER},
  };
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    if (field->type == names[i].type && strcmp(field->name, names[i].name) == 0) {
      remap_id(remap, names[i].kind, value);
    }
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the schema, which has no cycle
void id_remap_apply(const IdRemap *remap, ProtobufCMessage *message) {
  if (message == NULL || remap->live_ids.size == 0) {
    return;
  }
  if (message->descriptor == &jounce__v1__set_many_controls__descriptor) {
    ProtobufCBinaryData rows = ((Pb(SetManyControls) *)message)->rows;
    for (size_t at = 0; at + sizeof(ControlRow) <= rows.len; at += sizeof(ControlRow)) {
      remap_id(remap, ID_BODY, rows.data + at);
    }
  }
  for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
    const void *quantifier = schema_member(message, field->quantifier_offset);
    if ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0 &&
        *(const uint32_t *)quantifier != field->id) {
      continue;
    }
    bool is_list = field->label == PROTOBUF_C_LABEL_REPEATED;
    void *member = schema_member(message, field->offset);
    char *values = is_list ? *(char **)member : member;
    for (size_t item = 0; item < (is_list ? *(const size_t *)quantifier : 1); item++) {
      void *value = values + item * schema_value_size(field);
      if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        id_remap_apply(remap, *(ProtobufCMessage **)value);
      } else {
        remap_field(remap, field, value);
      }
    }
  }
}

void id_remap_free(IdRemap *remap) {
  for (size_t kind = 0; kind < ID_KIND_COUNT; kind++) {
    hash_map_free(&remap->indices[kind]);
  }
  bytes_free(&remap->live_ids);
}
