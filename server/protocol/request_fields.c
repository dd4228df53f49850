#include "server/protocol/request_fields.h"

#include "server/protocol/field_marks.h"

const ProtobufCFieldDescriptor *request_kind(const Pb(Request) * request) {
  return protobuf_c_message_descriptor_get_field(request->base.descriptor, request->kind_case);
}

ProtobufCMessage *request_content(const Pb(Request) * request) {
  return *(ProtobufCMessage **)schema_member(&request->base, request_kind(request)->offset);
}

uint32_t *request_content_world(uint32_t kind, const ProtobufCMessage *content) {
  const MessageMarks *marks = request_marks->fields[kind].message;
  for (unsigned i = 0; i < content->descriptor->n_fields; i++) {
    const ProtobufCFieldDescriptor *field = &content->descriptor->fields[i];
    if (marks->fields[field->id].mark == MARK_WORLD) {
      return schema_member(content, field->offset);
    }
  }
  return NULL;
}

uint32_t *request_world(const Pb(Request) * request) {
  return request_content_world(request->kind_case, request_content(request));
}
