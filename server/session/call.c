#include "server/session/call.h"

#include <assert.h>
#include <stdlib.h>

#include "server/protocol/validate.h"

static_assert((int)STATUS_KICKED == (int)PB(ERROR_CODE__ERROR_CODE_KICKED) &&
                  (int)REMOVAL_EXPIRED == (int)PB(REMOVAL_REASON__REMOVAL_REASON_EXPIRED),
              "these enums go on the wire as they are");

// Only logic sends long lists. The longest list from another role is in get_states, with 1,024 ids
// if they are sent unpacked. The large requests of those roles are plain bytes.
enum { UNTRUSTED_ARENA_BYTES = 96 << 10 };

Call *call_create(Session *session) {
  Call *call = memory_zeroed(1, sizeof *call);
  call->thread_message.kind = THREAD_MESSAGE_CALL;
  call->session = session;
  return call;
}

Call *call_decode(Session *session, const uint8_t *frame, size_t size, bool is_trusted,
                  Status *status) {
  Call *call = call_create(session);
  call->arena.limit = is_trusted ? arena_limit_to_unpack(size) : UNTRUSTED_ARENA_BYTES + size;
  ProtobufCAllocator allocator = arena_allocator(&call->arena);
  call->request = jounce__v1__request__unpack(&allocator, size, frame);
  if (call->request == NULL) {
    status_fail(status, STATUS_MALFORMED, "", "a frame of %zu bytes %s", size,
                call->arena.exhausted ? "takes too much memory to decode"
                                      : "is not a jounce.v1.Request");
    call_destroy(call);
    return NULL;
  }
  validate_request(call->request, &call->status);
  return call;
}

void call_destroy(Call *call) {
  if (call == NULL) {
    return;
  }
  for (ThreadMessage *message = NULL; (message = queue_pop(&call->after_reply)) != NULL;) {
    thread_message_destroy(message);
  }
  for (size_t i = 0; i < call->assets.size / sizeof(void *); i++) {
    asset_release(((Asset **)call->assets.data)[i]);
  }
  bytes_free(&call->assets);
  bytes_free(&call->thread_message.packed);
  arena_deinit(&call->arena);
  free(call);
}

void *call_state(Call *call, size_t size, CallStateRelease *release) {
  if (call->state == NULL) {
    call->state = memory_zeroed(1, size);
    call->release_state = release;
  }
  return call->state;
}

void call_drop_state(Call *call, Sim *sim) {
  if (call->state != NULL && call->release_state != NULL) {
    call->release_state(sim, call->state);
  }
  free(call->state);
  call->state = NULL;
}

void server_message_pack(const Pb(ServerMessage) * message, Bytes *to) {
  jounce__v1__server_message__pack(
      message, bytes_extend(to, jounce__v1__server_message__get_packed_size(message)));
}

Progress call_reply(Call *call, Pb(ServerMessage) * message) {
  message->request_id = call->request->id;
  server_message_pack(message, &call->thread_message.packed);
  return PROGRESS_DONE;
}

Progress call_reply_done(Call *call) {
  Pb(Done) done = PB(DONE__INIT);
  SERVER_MESSAGE(message, DONE, done, &done);
  return call->request->id == 0 ? PROGRESS_DONE : call_reply(call, &message);
}

Pb(Error) write_error(const Status *status, Bytes *text) {
  bytes_print(text, "%s%s%s%c", status->field, status->field[0] ? ": " : "", status->message, '\0');
  text_repair_utf8((char *)text->data);
  Pb(Error) error = PB(ERROR__INIT);
  error.code = (Pb(ErrorCode))status->code;
  error.message = (char *)text->data;
  error.field = (char *)status->field;
  return error;
}

void call_reply_error(Call *call) {
  Bytes text = {0};
  Pb(Error) error = write_error(&call->status, &text);
  SERVER_MESSAGE(message, ERROR, error, &error);
  call_reply(call, &message);
  bytes_free(&text);
}

void server_message_pack_goodbye(const Status *reason, Bytes *to) {
  Bytes text = {0};
  Pb(Error) error = write_error(reason, &text);
  SERVER_MESSAGE(message, GOODBYE, goodbye, &error);
  server_message_pack(&message, to);
  bytes_free(&text);
}

Progress call_reply_added(Call *call, uint64_t tick, uint32_t id) {
  Pb(Added) added = PB(ADDED__INIT);
  added.has_id = added.has_tick = true;
  added.id = id;
  added.tick = tick;
  SERVER_MESSAGE(message, ADDED, added, &added);
  return call_reply(call, &message);
}
