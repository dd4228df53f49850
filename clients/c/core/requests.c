#include "clients/c/core/requests.h"

#include <stdio.h>

#include "clients/c/core/client.h"
#include "clients/c/core/protocol_error.h"

// The server allows a player 100 requests a second, and 400 at once. Background requests take half.
static const double background_per_second = 50, background_burst = 200, background_pause = 1;

typedef struct PendingRequest {
  RequestDesc desc;
  uint32_t id;
  uint32_t epoch;
} PendingRequest;

uint32_t requests_next_id(JounceClient *client) {
  return client->requests.last_id = client->requests.last_id % UINT32_MAX + 1;
}

static uint32_t add_pending(JounceClient *client, uint32_t id, RequestDesc desc) {
  bytes_append(&client->requests.waiting, &(PendingRequest){desc, id, client->match.epoch},
               sizeof(PendingRequest));
  return id;
}

void requests_send_one_way(JounceClient *client, const Pb(Request) * request) {
  size_t size = jounce__v1__request__get_packed_size(request);
  bytes_append_varint(&client->output, size);
  jounce__v1__request__pack(request, bytes_extend(&client->output, size));
}

uint32_t requests_send(JounceClient *client, Pb(Request) * request, RequestDesc desc) {
  request->id = request->id != 0 ? request->id : requests_next_id(client);
  requests_send_one_way(client, request);
  return add_pending(client, request->id, desc);
}

// The id is appended to the packed request. When a field appears twice, protobuf keeps the later
// value.
uint32_t requests_send_packed(JounceClient *client, const uint8_t *data, size_t size,
                              RequestDesc desc) {
  Pb(Request) tail = PB(REQUEST__INIT);
  tail.id = requests_next_id(client);
  size_t tail_size = jounce__v1__request__get_packed_size(&tail);
  bytes_append_varint(&client->output, size + tail_size);
  bytes_append(&client->output, data, size);
  jounce__v1__request__pack(&tail, bytes_extend(&client->output, tail_size));
  return add_pending(client, tail.id, desc);
}

static const PendingRequest *oldest(const RequestQueue *requests) {
  return requests->first < requests->waiting.size
             ? (const PendingRequest *)(requests->waiting.data + requests->first)
             : NULL;
}

static PendingRequest take_oldest(RequestQueue *requests) {
  PendingRequest waiting = *oldest(requests);
  requests->first += sizeof waiting;
  if (2 * requests->first >= requests->waiting.size) {
    requests->waiting.size -= requests->first;
    memmove(requests->waiting.data, requests->waiting.data + requests->first,
            requests->waiting.size);
    requests->first = 0;
  }
  return waiting;
}

Status status_of_error(const Pb(Error) * error) {
  Status status;
  status_fail(&status, (int32_t)error->code > 0 ? (StatusCode)error->code : STATUS_UNAVAILABLE, "",
              "%s", error->message);
  snprintf(status.field, sizeof status.field, "%s", error->field);
  return status;
}

bool requests_take_reply(JounceClient *client, const Pb(ServerMessage) * message,
                         ProtobufCBinaryData packed, Status *status) {
  const PendingRequest *next = oldest(&client->requests);
  bool is_refusal = message->kind_case == PB(SERVER_MESSAGE__KIND_ERROR);
  if (next == NULL || next->id != message->request_id ||
      (!is_refusal && next->desc.kind != 0 && next->desc.kind != message->kind_case)) {
    return protocol_error(status, "a reply does not fit its request");
  }
  PendingRequest waiting = take_oldest(&client->requests);
  Reply reply = {waiting.id, waiting.desc.detail, is_refusal ? NULL : message, .packed = packed};
  if (is_refusal) {
    reply.refusal = status_of_error(message->error);
  }
  return (waiting.desc.owner == REQUEST_OWNER_MATCH && waiting.epoch != client->match.epoch) ||
         waiting.desc.handler(client, &reply, status);
}

void requests_abandon(JounceClient *client, const Status *reason) {
  Reply reply = {0};
  status_fail(&reply.refusal, STATUS_UNAVAILABLE, "",
              "the connection ended before the reply, so it may have been carried out: %s",
              reason->message);
  while (oldest(&client->requests) != NULL) {
    PendingRequest waiting = take_oldest(&client->requests);
    if (waiting.desc.owner == REQUEST_OWNER_GAME) {
      reply.request = waiting.id;
      requests_forward_reply(client, &reply, NULL);
    }
  }
}

bool requests_may_send_background(JounceClient *client) {
  return client->now >= client->requests.background_resume_at &&
         token_bucket_take_one(&client->requests.background_budget, background_per_second,
                               background_burst, (uint64_t)(client->now * NS_PER_SECOND));
}

void requests_fail_background(JounceClient *client, const Reply *reply) {
  // The thing requested may well have been removed meanwhile.
  if (reply->refusal.code == STATUS_NOT_FOUND) {
    client->requests.background_resume_at = client->now + 1 / background_per_second;
    return;
  }
  client->requests.background_resume_at = client->now + background_pause;
  if (reply->refusal.code != STATUS_TOO_FAST) {
    client_report(client, (JounceEvent){.kind = JOUNCE_EVENT_ERROR}, &reply->refusal);
  }
}

bool requests_forward_reply(JounceClient *client, const Reply *reply, Status *status) {
  (void)status;
  JounceEvent event = {.kind = JOUNCE_EVENT_REPLY,
                       .request = reply->request,
                       .code = (int32_t)reply->refusal.code,
                       .message = reply->refusal.message,
                       .field = reply->refusal.field,
                       .data = reply->packed.data,
                       .data_size = (uint32_t)reply->packed.len};
  if (reply->message != NULL && reply->message->kind_case == PB(SERVER_MESSAGE__KIND_SPAWNED)) {
    event.body = reply->message->spawned->body;
    event.tick = reply->message->spawned->tick;
  }
  event_queue_push(&client->events, event);
  return true;
}
