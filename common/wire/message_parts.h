// Makes the messages within a message that is being written, in memory of a fixed size.
#ifndef JOUNCE_COMMON_WIRE_MESSAGE_PARTS_H
#define JOUNCE_COMMON_WIRE_MESSAGE_PARTS_H

#include "common/wire/schema.h"

// It is empty once `used` is 0. Our own code decides what it holds, so running out is a bug.
typedef struct MessageParts {
  size_t used;
  uint64_t words[192];
} MessageParts;

// `member` is the address of one of the parent's message fields. Returns that message, which is
// first made with its defaults if it is absent.
void *message_part(MessageParts *parts, ProtobufCMessage *parent, void *member);
// Sets a oneof to one of its message fields, and returns that message with its defaults.
void *message_oneof_part(MessageParts *parts, ProtobufCMessage *parent,
                         const ProtobufCFieldDescriptor *field);
// Fills a repeated message field with `count` messages that have their defaults.
void message_part_list(MessageParts *parts, ProtobufCMessage *parent, void *member, size_t count);

#endif
