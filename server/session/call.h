// One request in flight. The I/O thread decodes it, the simulation thread runs it, and it goes back
// with its reply. Only the thread that currently owns a call may touch it.
#ifndef JOUNCE_SERVER_SESSION_CALL_H
#define JOUNCE_SERVER_SESSION_CALL_H

#include "common/wire/arena.h"
#include "common/wire/schema.h"
#include "server/events/thread_message.h"
#include "server/protocol/request_fields.h"
#include "server/replication/subscription.h"
#include "server/sim/assets/cooked_mesh.h"
#include "server/sim/body.h"

typedef struct Session Session;

// Releases what a handler's state holds, but not the state's own memory.
typedef void CallStateRelease(Sim *sim, void *state);

typedef struct Call {
  ThreadMessage thread_message;
  Session *session;
  Arena arena;
  Pb(Request) * request; // NULL in the call that ends a session
  Status status;         // why the request was refused; if the I/O thread sets it, no handler runs

  // What the I/O thread must do along with the reply.
  SubscriptionSettings stream;
  Bytes assets;                // pointers to the assets to send, each with a reference
  uint32_t first_fetch_number; // the fetch number of the first asset
  Queue after_reply;           // ThreadMessages sent right after the reply: a requested backlog

  // For requests that take several turns.
  uint32_t turns;
  bool is_parked; // with PROGRESS_AGAIN: no turn is needed until after the next real-time tick
  void *state;    // private to the handler; see call_state
  CallStateRelease *release_state;

  // For the change log. Both are captured before the handler runs, since the handler may write to
  // the request and release its meshes.
  Bytes packed_request;
  Bytes asset_uses;
} Call;

// Returns NULL if the bytes are not a Request. A Request that fails validation gives a call whose
// status is already set.
Call *call_decode(Session *session, const uint8_t *frame, size_t size, bool is_trusted,
                  Status *status);
Call *call_create(Session *session);
// Accepts NULL.
void call_destroy(Call *call);

// Returns the state that the handler keeps between turns. The first use allocates it, zeroed.
// `release` may be NULL.
void *call_state(Call *call, size_t size, CallStateRelease *release);
// Releases and frees the state, if there is one. Call it on the simulation thread, after the last
// turn.
void call_drop_state(Call *call, Sim *sim);

// Sets the request id and packs the reply. Returns PROGRESS_DONE, for a handler to return.
Progress call_reply(Call *call, Pb(ServerMessage) * message);
Progress call_reply_done(Call *call);
// `id` is that of a new joint or trigger.
Progress call_reply_added(Call *call, uint64_t tick, uint32_t id);
void call_reply_error(Call *call);

// The caller frees `text`, which the error points into.
Pb(Error) write_error(const Status *status, Bytes *text);
void server_message_pack(const Pb(ServerMessage) * message, Bytes *to);
void server_message_pack_goodbye(const Status *reason, Bytes *to);

#endif
