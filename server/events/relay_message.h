// The messages that game logic relays to players. All the seats
// that receive a message share one copy.
#ifndef JOUNCE_SERVER_EVENTS_RELAY_MESSAGE_H
#define JOUNCE_SERVER_EVENTS_RELAY_MESSAGE_H

#include <stdatomic.h>

#include "common/base/memory.h"

#define RELAY_MESSAGE_MAX_BYTES 8192

// Immutable and reference counted, so any thread may hold one.
typedef struct RelayMessage {
  atomic_uint reference_count;
  uint64_t tick;
  size_t size;
  uint8_t data[];
} RelayMessage;

// The result has one reference.
RelayMessage *relay_message_create(uint64_t tick, const uint8_t *data, size_t size);
RelayMessage *relay_message_retain(RelayMessage *relay);
// Accepts NULL.
void relay_message_release(RelayMessage *relay);

#endif
