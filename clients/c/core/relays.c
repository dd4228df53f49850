#include "clients/c/core/relays.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PENDING_RELAYS = 1024 };

typedef struct PendingRelay {
  QueueLink link;
  uint32_t request;
  uint32_t size;
  uint8_t data[];
} PendingRelay;

static void complete_oldest(RelayQueue *relays, Reply reply) {
  PendingRelay *relay = queue_pop(&relays->pending);
  relays->count--;
  reply.request = relay->request;
  free(relay);
  requests_forward_reply(&relays->context->events, &reply, NULL);
}

static bool take_reply(void *target, const Reply *reply, Status *status) {
  RelayQueue *relays = target;
  (void)status;
  relays->taken += reply->message != NULL;
  complete_oldest(relays, *reply);
  return true;
}

static void send_relay(RelayQueue *relays, PendingRelay *relay) {
  REQUEST(RELAY, relay, Relay, RELAY);
  request.id = relay->request;
  content.world = relays->context->identity.world;
  content.data = (ProtobufCBinaryData){relay->size, relay->data};
  requests_send(&relays->context->requests, &request,
                (RequestDesc){REQUEST_OWNER_CLIENT, .handler = take_reply, .target = relays});
}

uint32_t relays_add(RelayQueue *relays, const uint8_t *data, uint32_t size, bool is_connected,
                    Status *status) {
  if (relays->count == MAX_PENDING_RELAYS) {
    return status_fail(status, STATUS_FULL, "", "%d messages are unanswered", MAX_PENDING_RELAYS);
  }
  PendingRelay *relay = memory_zeroed(1, sizeof *relay + size);
  relay->request = requests_next_id(&relays->context->requests);
  relay->size = size;
  if (size > 0) {
    memcpy(relay->data, data, size);
  }
  queue_push(&relays->pending, &relay->link);
  relays->count++;
  if (is_connected) {
    send_relay(relays, relay);
  }
  return relay->request;
}

void relays_resume(RelayQueue *relays, const Pb(Welcome) * welcome) {
  if (!welcome->resumed) {
    relays_give_up(relays);
  }
  for (; relays->count > 0 && relays->taken < welcome->relays_taken; relays->taken++) {
    complete_oldest(relays, (Reply){0});
  }
  relays->taken = welcome->relays_taken;
  for (QueueLink *link = relays->pending.first; link != NULL; link = link->next) {
    send_relay(relays, (PendingRelay *)link);
  }
}

void relays_give_up(RelayQueue *relays) {
  Reply reply = {0};
  status_fail(&reply.refusal, STATUS_UNAVAILABLE, "",
              "the seat was lost before the reply, so the message may not have arrived");
  while (relays->count > 0) {
    complete_oldest(relays, reply);
  }
}
