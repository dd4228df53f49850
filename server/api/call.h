// One request on its way: decoded on the I/O thread, carried out on the simulation thread, and
// handed back with its reply. Only the thread that has it may touch it.
#ifndef JOUNCE_API_CALL_H
#define JOUNCE_API_CALL_H

#include "api/arena.h"
#include "api/note.h"
#include "api/rehearsal.h"
#include "base/schema.h"
#include "sim/bake.h"
#include "sim/shape.h"
#include "sim/terrain.h"
#include "stream/subscription.h"

typedef struct Session Session;

typedef struct Call {
  Note note;
  Session *session;
  Arena arena;
  Pb(Request) * request; // NULL in the call that ends a session
  Status status;         // a refusal; one set on the I/O thread skips the handler
  Rehearsal *rehearsal;  // set while a batch tries out this command, which must change nothing
  Yield *yield;          // set in both runs of a batch's command

  // For the I/O thread to follow up.
  StreamSettings stream;
  Bytes assets;   // pointers to those that it fetches, held
  uint32_t fetch; // the number of the first
  Queue sequel;   // notes that go right behind the reply: the backlog that it has asked for

  // For requests that take several turns.
  uint32_t turns;
  uint32_t ticks_done;
  bool waits; // with PROGRESS_AGAIN: it needs no turn until after the next real-time tick
  uint64_t awaited_checkpoint;
  TerrainBuild build;
  Shape *mesh;
  Collider *collider;
  Bytes colliders; // that a batch holds
  Bake *bake;
  Bytes inline_blobs[2];

  // For the log. They are taken before the handler runs, which may write to the request and let go
  // of its meshes.
  Bytes packed_request;
  Bytes asset_uses;
} Call;

// Returns NULL if the bytes are not a Request. A Request that fails screening gives a refused call.
Call *call_decode(Session *session, const uint8_t *frame, size_t size, bool is_trusted,
                  Status *status);
Call *call_create(Session *session);
// Accepts NULL.
void call_destroy(Call *call);

// The field of the request's kind, which it must have.
const ProtobufCFieldDescriptor *request_kind(const Pb(Request) * request);
// The id of the world that it names; NULL if its kind names none.
uint32_t *request_world(const Pb(Request) * request);

// Sets the request id and packs the reply. Returns PROGRESS_DONE, for a handler to end with.
Progress call_reply(Call *call, Pb(ServerMessage) * message);
Progress call_reply_done(Call *call);
void call_reply_refusal(Call *call);

// The caller frees `text`, which the error points into.
Pb(Error) write_error(const Status *status, Bytes *text);
void message_pack(const Pb(ServerMessage) * message, Bytes *to);
void message_pack_goodbye(const Status *reason, Bytes *to);

#endif
