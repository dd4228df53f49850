// A player's messages to game logic, each kept until the server is known to have it.
#ifndef JOUNCE_CLIENTS_C_CORE_RELAYS_H
#define JOUNCE_CLIENTS_C_CORE_RELAYS_H

#include "clients/c/core/context.h"

#define RELAY_QUEUE_MAX_MESSAGE_BYTES 8192

// A queue that is zeroed but for its context is empty.
typedef struct RelayQueue {
  ClientContext *context;
  Queue pending;
  uint32_t count;
  uint64_t taken; // the client's count of Welcome.relays_taken, from the replies so far
} RelayQueue;

// Sends a message now if `is_connected`, or else after the next welcome. Returns its request's id,
// or 0 on failure.
uint32_t relays_add(RelayQueue *relays, const uint8_t *data, uint32_t size, bool is_connected,
                    Status *status);
// After a reconnection: completes the messages that the seat received, and sends the others again.
void relays_resume(RelayQueue *relays, const Pb(Welcome) * welcome);
// Fails every pending message, with a reply event for each.
void relays_give_up(RelayQueue *relays);

#endif
