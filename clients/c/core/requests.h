// Sends requests on the stream, and matches their replies, which come in the same order.
#ifndef JOUNCE_CLIENTS_C_CORE_REQUESTS_H
#define JOUNCE_CLIENTS_C_CORE_REQUESTS_H

#include "common/base/memory.h"
#include "common/base/status.h"
#include "common/base/token_bucket.h"
#include "common/wire/schema.h"
#include "jounce.h"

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

// Returns false if the reply breaks the protocol.
typedef bool ReplyHandler(JounceClient *client, const Reply *reply, Status *status);

typedef enum RequestOwner {
  REQUEST_OWNER_CLIENT,
  REQUEST_OWNER_MATCH, // the reply is dropped if the match has ended
  REQUEST_OWNER_GAME,  // the end of the connection counts as a refusal
} RequestOwner;

typedef struct RequestDesc {
  RequestOwner owner;
  uint32_t kind; // of the reply; 0 for any
  ReplyHandler *handler;
  uint64_t detail;
} RequestDesc;

typedef struct RequestQueue {
  uint32_t last_id;
  Bytes waiting;
  size_t first;                  // the byte offset of the oldest entry of `waiting`
  TokenBucket background_budget; // limits the fetches that the library makes by itself
  double background_resume_at;
} RequestQueue;

uint32_t requests_next_id(JounceClient *client);
// A request with no id is given the next one. Returns the id.
uint32_t requests_send(JounceClient *client, Pb(Request) * request, RequestDesc desc);
uint32_t requests_send_packed(JounceClient *client, const uint8_t *data, size_t size,
                              RequestDesc desc);
// Sends a request that gets no reply unless it is refused.
void requests_send_one_way(JounceClient *client, const Pb(Request) * request);

bool requests_take_reply(JounceClient *client, const Pb(ServerMessage) * message,
                         ProtobufCBinaryData packed, Status *status);
// Call it when the connection ends. Fails each of the game's unanswered requests.
void requests_abandon(JounceClient *client, const Status *reason);

// Whether the library may make another background request, and still leave most of the server's
// rate limit to the game.
bool requests_may_send_background(JounceClient *client);
// Pauses background requests after a refusal, and tells the game if the refusal is unexpected.
void requests_fail_background(JounceClient *client, const Reply *reply);

// A handler that gives the game the reply.
bool requests_forward_reply(JounceClient *client, const Reply *reply, Status *status);

Status status_of_error(const Pb(Error) * error);

#endif
