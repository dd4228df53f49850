#include "common/wire/message_parts.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"

static void *allocate(MessageParts *parts, size_t size) {
  uint64_t *start = parts->words + parts->used;
  parts->used += (size + sizeof *start - 1) / sizeof *start;
  assert(parts->used <= COUNT_OF(parts->words));
  return start;
}

static const ProtobufCFieldDescriptor *field_at(const ProtobufCMessage *parent,
                                                const void *member) {
  const ProtobufCFieldDescriptor *field = parent->descriptor->fields;
  while (schema_member(parent, field->offset) != member) {
    field++;
  }
  return field;
}

static void *make_message(MessageParts *parts, const ProtobufCMessageDescriptor *type) {
  void *message = allocate(parts, type->sizeof_message);
  protobuf_c_message_init(type, message);
  return message;
}

void *message_part(MessageParts *parts, ProtobufCMessage *parent, void *member) {
  void *part = NULL;
  memcpy((void *)&part, member, sizeof part);
  if (part == NULL) {
    part = make_message(parts, field_at(parent, member)->descriptor);
    memcpy(member, (void *)&part, sizeof part);
  }
  return part;
}

void *message_oneof_part(MessageParts *parts, ProtobufCMessage *parent,
                         const ProtobufCFieldDescriptor *field) {
  void *part = make_message(parts, field->descriptor);
  memcpy(schema_member(parent, field->offset), (void *)&part, sizeof part);
  *(uint32_t *)schema_member(parent, field->quantifier_offset) = field->id;
  return part;
}

void message_part_list(MessageParts *parts, ProtobufCMessage *parent, void *member, size_t count) {
  const ProtobufCFieldDescriptor *field = field_at(parent, member);
  char *list = allocate(parts, count * sizeof(void *));
  for (size_t i = 0; i < count; i++) {
    void *part = make_message(parts, field->descriptor);
    memcpy(list + i * sizeof part, (void *)&part, sizeof part);
  }
  memcpy(member, (void *)&list, sizeof list);
  *(size_t *)schema_member(parent, field->quantifier_offset) = count;
}
