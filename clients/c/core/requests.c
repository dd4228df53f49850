#include "clients/c/core/requests.h"

#include <stdio.h>
#include <string.h>

#include "clients/c/core/protocol_error.h"

void requests_free(RequestQueue *requests) {
  bytes_free(&requests->output);
  array_free(&requests->waiting);
}

uint32_t requests_next_id(RequestQueue *requests) {
  return requests->last_id = requests->last_id % UINT32_MAX + 1;
}

static uint32_t add_pending(RequestQueue *requests, uint32_t id, RequestDesc desc) {
  array_push(&requests->waiting, (PendingRequest){desc, id, requests->match_epoch});
  return id;
}

void requests_send_one_way(RequestQueue *requests, const Pb(Request) * request) {
  size_t size = jounce__v1__request__get_packed_size(request);
  bytes_append_varint(&requests->output, size);
  jounce__v1__request__pack(request, bytes_extend(&requests->output, size));
}

uint32_t requests_send(RequestQueue *requests, Pb(Request) * request, RequestDesc desc) {
  request->id = request->id != 0 ? request->id : requests_next_id(requests);
  requests_send_one_way(requests, request);
  return add_pending(requests, request->id, desc);
}

// The id is appended to the packed request. When a field appears twice, protobuf keeps the later
// value.
uint32_t requests_send_packed(RequestQueue *requests, const uint8_t *data, size_t size,
                              RequestDesc desc) {
  Pb(Request) tail = PB(REQUEST__INIT);
  tail.id = requests_next_id(requests);
  size_t tail_size = jounce__v1__request__get_packed_size(&tail);
  bytes_append_varint(&requests->output, size + tail_size);
  bytes_append(&requests->output, data, size);
  jounce__v1__request__pack(&tail, bytes_extend(&requests->output, tail_size));
  return add_pending(requests, tail.id, desc);
}

static const PendingRequest *oldest(const RequestQueue *requests) {
  return requests->first < requests->waiting.count ? &requests->waiting.items[requests->first]
                                                   : NULL;
}

static PendingRequest take_oldest(RequestQueue *requests) {
  PendingRequest waiting = *oldest(requests);
  requests->first++;
  if (2 * requests->first >= requests->waiting.count) {
    array_remove_first(&requests->waiting, requests->first);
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

bool requests_take_reply(RequestQueue *requests, const Pb(ServerMessage) * message,
                         ProtobufCBinaryData packed, Status *status) {
  const PendingRequest *next = oldest(requests);
  bool is_refusal = message->kind_case == PB(SERVER_MESSAGE__KIND_ERROR);
  if (next == NULL || next->id != message->request_id ||
      (!is_refusal && next->desc.kind != 0 && next->desc.kind != message->kind_case)) {
    return protocol_error(status, "a reply does not fit its request");
  }
  PendingRequest waiting = take_oldest(requests);
  Reply reply = {waiting.id, waiting.desc.detail, is_refusal ? NULL : message, .packed = packed};
  if (is_refusal) {
    reply.refusal = status_of_error(message->error);
  }
  return (waiting.desc.owner == REQUEST_OWNER_MATCH && waiting.epoch != requests->match_epoch) ||
         waiting.desc.handler(waiting.desc.target, &reply, status);
}

void requests_abandon(RequestQueue *requests, EventQueue *events, const Status *reason) {
  requests->output.size = 0;
  Reply reply = {0};
  status_fail(&reply.refusal, STATUS_UNAVAILABLE, "",
              "the connection ended before the reply, so it may have been carried out: %s",
              reason->message);
  while (oldest(requests) != NULL) {
    PendingRequest waiting = take_oldest(requests);
    if (waiting.desc.owner == REQUEST_OWNER_GAME) {
      reply.request = waiting.id;
      requests_forward_reply(events, &reply, NULL);
    }
  }
}

bool requests_forward_reply(void *events, const Reply *reply, Status *status) {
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
  event_queue_push(events, event);
  return true;
}
