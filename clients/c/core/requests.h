// Sends requests on the stream, and matches their replies, which come in the same order.
#ifndef JOUNCE_CLIENTS_C_CORE_REQUESTS_H
#define JOUNCE_CLIENTS_C_CORE_REQUESTS_H

#include "clients/c/core/event_queue.h"
#include "common/base/array.h"
#include "common/base/status.h"
#include "common/wire/schema.h"

// Declares `request` as a Request of one kind, and `content` as its empty content.
#define REQUEST(KIND, member, Type, TYPE)                                                          \
  Pb(Type) content = PB(TYPE##__INIT);                                                             \
  Pb(Request) request = PB(REQUEST__INIT);                                                         \
  request.kind_case = PB(REQUEST__KIND_##KIND);                                                    \
  request.member = &content

typedef struct Reply {
  uint32_t request;
  uint64_t detail;                   // copied from the RequestDesc
  const Pb(ServerMessage) * message; // of the expected kind; NULL if it was refused
  Status refusal;
  ProtobufCBinaryData packed;
} Reply;

// `target` is the RequestDesc's. Returns false if the reply breaks the protocol.
typedef bool ReplyHandler(void *target, const Reply *reply, Status *status);

typedef enum RequestOwner {
  REQUEST_OWNER_CLIENT,
  REQUEST_OWNER_MATCH, // the reply is dropped if the match has ended
  REQUEST_OWNER_GAME,  // the end of the connection counts as a refusal
} RequestOwner;

typedef struct RequestDesc {
  RequestOwner owner;
  uint32_t kind; // of the reply; 0 for any
  ReplyHandler *handler;
  void *target; // must outlive the request
  uint64_t detail;
} RequestDesc;

typedef struct PendingRequest {
  RequestDesc desc;
  uint32_t id;
  uint32_t epoch;
} PendingRequest;

// A zeroed queue is empty.
typedef struct RequestQueue {
  Bytes output; // the frames that wait to be sent; the transport empties it
  uint32_t last_id;
  uint32_t match_epoch; // changes with each match, so that replies to an earlier one are dropped
  ARRAY(PendingRequest) waiting;
  size_t first; // the index of the oldest entry of `waiting`
} RequestQueue;

void requests_free(RequestQueue *requests);

uint32_t requests_next_id(RequestQueue *requests);
// A request with no id is given the next one. Returns the id.
uint32_t requests_send(RequestQueue *requests, Pb(Request) * request, RequestDesc desc);
uint32_t requests_send_packed(RequestQueue *requests, const uint8_t *data, size_t size,
                              RequestDesc desc);
// Sends a request that gets no reply unless it is refused.
void requests_send_one_way(RequestQueue *requests, const Pb(Request) * request);

bool requests_take_reply(RequestQueue *requests, const Pb(ServerMessage) * message,
                         ProtobufCBinaryData packed, Status *status);
// Call it when the connection ends. Drops the output, and fails each of the game's unanswered
// requests.
void requests_abandon(RequestQueue *requests, EventQueue *events, const Status *reason);

// A handler that gives the game the reply. Its target is the EventQueue.
bool requests_forward_reply(void *events, const Reply *reply, Status *status);

Status status_of_error(const Pb(Error) * error);

#endif
