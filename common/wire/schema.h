// The generated protobuf-c types, with short names: Pb(Request) and PB(REQUEST__INIT).
#ifndef JOUNCE_COMMON_WIRE_SCHEMA_H
#define JOUNCE_COMMON_WIRE_SCHEMA_H

#include "jounce/v1/protocol.pb-c.h"
#include "jounce/v1/world_file.pb-c.h"

#define Pb(type) Jounce__V1__##type
#define PB(constant) JOUNCE__V1__##constant

// Declares `message` as a ServerMessage of one kind.
#define SERVER_MESSAGE(message, KIND, member, content)                                             \
  Pb(ServerMessage)(message) = PB(SERVER_MESSAGE__INIT);                                           \
  (message).kind_case = PB(SERVER_MESSAGE__KIND_##KIND);                                           \
  (message).member = (content)

// Declares `event` as an Event of one kind.
#define EVENT(event, KIND, member, content)                                                        \
  Pb(Event)(event) = PB(EVENT__INIT);                                                              \
  (event).kind_case = PB(EVENT__KIND_##KIND);                                                      \
  (event).member = (content)

#define PROTOCOL_VERSION 1
#define MAX_FRAME_BYTES (1U << 20U)

// The wire tag of a length-prefixed field, for wrapping a message that is already packed.
static inline unsigned schema_tag(unsigned field) {
  return field << 3U | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
}

// A member of a message, by the offset that its descriptor gives.
static inline void *schema_member(const ProtobufCMessage *message, unsigned offset) {
  return (char *)message + offset;
}

// The size of one value of a field in its C struct.
static inline size_t schema_value_size(const ProtobufCFieldDescriptor *field) {
  switch (field->type) {
  case PROTOBUF_C_TYPE_BYTES:
    return sizeof(ProtobufCBinaryData);
  case PROTOBUF_C_TYPE_STRING:
  case PROTOBUF_C_TYPE_MESSAGE:
    return sizeof(void *);
  case PROTOBUF_C_TYPE_DOUBLE:
  case PROTOBUF_C_TYPE_INT64:
  case PROTOBUF_C_TYPE_SINT64:
  case PROTOBUF_C_TYPE_UINT64:
  case PROTOBUF_C_TYPE_FIXED64:
  case PROTOBUF_C_TYPE_SFIXED64:
    return sizeof(uint64_t);
  default:
    return sizeof(uint32_t);
  }
}

#endif
