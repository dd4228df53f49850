#include "server/events/relay_message.h"

#include <stdlib.h>
#include <string.h>

RelayMessage *relay_message_create(uint64_t tick, const uint8_t *data, size_t size) {
  RelayMessage *relay = memory_zeroed(1, sizeof *relay + size);
  relay->reference_count = 1;
  relay->tick = tick;
  relay->size = size;
  if (size > 0) {
    memcpy(relay->data, data, size);
  }
  return relay;
}

RelayMessage *relay_message_retain(RelayMessage *relay) {
  atomic_fetch_add(&relay->reference_count, 1);
  return relay;
}

void relay_message_release(RelayMessage *relay) {
  if (relay != NULL && atomic_fetch_sub(&relay->reference_count, 1) == 1) {
    free(relay);
  }
}
