#include "server/protocol/request_fields.h"

const ProtobufCFieldDescriptor *request_kind(const Pb(Request) * request) {
  return protobuf_c_message_descriptor_get_field(request->base.descriptor, request->kind_case);
}

// The field is found by its name, so that a new request cannot be forgotten.
uint32_t *request_world(const Pb(Request) * request) {
  const ProtobufCMessage *content =
      *(ProtobufCMessage **)schema_member(&request->base, request_kind(request)->offset);
  const ProtobufCFieldDescriptor *world =
      protobuf_c_message_descriptor_get_field_by_name(content->descriptor, "world");
  return world != NULL ? schema_member(content, world->offset) : NULL;
}
