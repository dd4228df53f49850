#include "clients/c/core/relays.h"

#include <stdlib.h>

#include "clients/c/core/client.h"

enum { MAX_PENDING_RELAYS = 1024 };

struct PendingRelay {
  PendingRelay *next;
  uint32_t request;
  uint32_t size;
  uint8_t data[];
};

static void complete_oldest(JounceClient *client, Reply reply) {
  PendingRelay *relay = client->relays.first;
  client->relays.first = relay->next;
  client->relays.count--;
  reply.request = relay->request;
  free(relay);
  requests_forward_reply(client, &reply, NULL);
}

static bool take_reply(JounceClient *client, const Reply *reply, Status *status) {
  (void)status;
  client->relays.taken += reply->message != NULL;
  complete_oldest(client, *reply);
  return true;
}

static void send_relay(JounceClient *client, PendingRelay *relay) {
  REQUEST(RELAY, relay, Relay, RELAY);
  request.id = relay->request;
  content.world = client->identity.world;
  content.data = (ProtobufCBinaryData){relay->size, relay->data};
  requests_send(client, &request, (RequestDesc){REQUEST_OWNER_CLIENT, .handler = take_reply});
}

uint32_t relays_add(JounceClient *client, const uint8_t *data, uint32_t size, Status *status) {
  RelayQueue *relays = &client->relays;
  if (relays->count == MAX_PENDING_RELAYS) {
    return status_fail(status, STATUS_FULL, "", "%d messages are unanswered", MAX_PENDING_RELAYS);
  }
  PendingRelay *relay = memory_zeroed(1, sizeof *relay + size);
  relay->request = requests_next_id(client);
  relay->size = size;
  if (size > 0) {
    memcpy(relay->data, data, size);
  }
  *(relays->count++ == 0 ? &relays->first : &relays->last->next) = relay;
  relays->last = relay;
  if (client->state == JOUNCE_CONNECTED) {
    send_relay(client, relay);
  }
  return relay->request;
}

void relays_resume(JounceClient *client, const Pb(Welcome) * welcome) {
  RelayQueue *relays = &client->relays;
  if (!welcome->resumed) {
    relays_give_up(client);
  }
  for (; relays->first != NULL && relays->taken < welcome->relays_taken; relays->taken++) {
    complete_oldest(client, (Reply){0});
  }
  relays->taken = welcome->relays_taken;
  for (PendingRelay *relay = relays->first; relay != NULL; relay = relay->next) {
    send_relay(client, relay);
  }
}

void relays_give_up(JounceClient *client) {
  Reply reply = {0};
  status_fail(&reply.refusal, STATUS_UNAVAILABLE, "",
              "the seat was lost before the reply, so the message may not have arrived");
  while (client->relays.first != NULL) {
    complete_oldest(client, reply);
  }
}
