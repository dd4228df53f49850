#include "server/transport/websocket.h"

#include <stdlib.h>
#include <wslay/wslay.h>

#include "common/wire/framing.h"

struct WebSocket {
  const OriginPolicy *origins;
  Peer *peer;
  Bytes *out;
  Bytes request;
  bool is_refused;
  bool sends_viewer_file;
  wslay_event_context_ptr events; // NULL until the upgrade

  const uint8_t *unread; // this and the next two are valid during websocket_receive
  size_t unread_size;
  Bytes *frames;
};

static ssize_t on_read(wslay_event_context_ptr events, uint8_t *to, size_t capacity, int flags,
                       void *user) {
  (void)flags;
  WebSocket *socket = user;
  size_t size = capacity < socket->unread_size ? capacity : socket->unread_size;
  if (size == 0) {
    wslay_event_set_error(events, WSLAY_ERR_WOULDBLOCK);
    return -1;
  }
  memcpy(to, socket->unread, size);
  socket->unread += size;
  socket->unread_size -= size;
  return (ssize_t)size;
}

static ssize_t on_write(wslay_event_context_ptr events, const uint8_t *data, size_t size, int flags,
                        void *user) {
  (void)events;
  (void)flags;
  bytes_append(((WebSocket *)user)->out, data, size);
  return (ssize_t)size;
}

// A message's first frame is not counted here, since peer_receive counts the message.
static void on_frame(wslay_event_context_ptr events,
                     const struct wslay_event_on_frame_recv_start_arg *frame, void *user) {
  (void)events;
  if (frame->opcode != WSLAY_BINARY_FRAME) {
    peer_count_message(((WebSocket *)user)->peer);
  }
}

static void on_message(wslay_event_context_ptr events,
                       const struct wslay_event_on_msg_recv_arg *message, void *user) {
  WebSocket *socket = user;
  if (message->opcode == WSLAY_BINARY_FRAME) {
    bytes_append_varint(socket->frames, message->msg_length);
    bytes_append(socket->frames, message->msg, message->msg_length);
    wslay_event_config_set_max_recv_msg_length(events, MAX_FRAME_BYTES);
  } else if (message->opcode == WSLAY_TEXT_FRAME) {
    Status reason;
    status_fail(&reason, STATUS_MALFORMED, "", "a request is a binary message, not text");
    peer_say_goodbye(socket->peer, &reason);
  }
}

WebSocket *websocket_create(const OriginPolicy *origins, Peer *peer, Bytes *out) {
  WebSocket *socket = memory_zeroed(1, sizeof *socket);
  *socket = (WebSocket){.origins = origins, .peer = peer, .out = out};
  return socket;
}

void websocket_destroy(WebSocket *socket) {
  if (socket != NULL) {
    wslay_event_context_free(socket->events);
    bytes_free(&socket->request);
    free(socket);
  }
}

// Takes the unread bytes up to the request's empty line.
static void read_request(WebSocket *socket) {
  static const struct wslay_event_callbacks callbacks = {.recv_callback = on_read,
                                                         .send_callback = on_write,
                                                         .on_frame_recv_start_callback = on_frame,
                                                         .on_msg_recv_callback = on_message};
  Bytes *request = &socket->request;
  bool is_whole = false;
  for (; socket->unread_size > 0 && !is_whole; socket->unread_size--) {
    *bytes_extend(request, 1) = *socket->unread++;
    is_whole =
        request->size > UPGRADE_MAX_BYTES ||
        (request->size >= 4 && memcmp(request->data + request->size - 4, "\r\n\r\n", 4) == 0);
  }
  if (!is_whole) {
    return;
  }
  UpgradeResult upgrade =
      upgrade_answer(socket->origins, request->data, request->size, socket->out);
  socket->sends_viewer_file = upgrade == UPGRADE_VIEWER_FILE;
  socket->is_refused = upgrade != UPGRADE_ACCEPTED ||
                       wslay_event_context_server_init(&socket->events, &callbacks, socket) != 0;
  bytes_free(request);
  if (socket->is_refused) {
    socket->peer->leaving = true;
  } else {
    wslay_event_config_set_max_recv_msg_length(socket->events, MAX_HELLO_BYTES);
  }
}

bool websocket_receive(WebSocket *socket, const uint8_t *data, size_t size, Bytes *frames) {
  socket->unread = data;
  socket->unread_size = size;
  socket->frames = frames;
  if (socket->events == NULL && !socket->is_refused) {
    read_request(socket);
  }
  // Input after a goodbye is not parsed.
  if (socket->events == NULL || socket->peer->leaving) {
    return true;
  }
  if (wslay_event_recv(socket->events) != 0 || wslay_event_get_close_received(socket->events)) {
    return false;
  }
  // After a protocol error wslay has queued a close frame, which the client needs a moment to read.
  socket->peer->leaving = socket->peer->leaving || !wslay_event_want_read(socket->events);
  return true;
}

bool websocket_send(WebSocket *socket, Bytes *frames, bool is_last) {
  if (socket->events == NULL) {
    return socket->is_refused;
  }
  FrameSpan span = {0};
  Status ignored;
  for (size_t at = 0; at < frames->size; at += span.start + span.size) {
    framing_scan(frames->data + at, frames->size - at, SIZE_MAX, &span, &ignored);
    struct wslay_event_msg message = {WSLAY_BINARY_FRAME, frames->data + at + span.start,
                                      span.size};
    wslay_event_queue_msg(socket->events, &message);
    wslay_event_send(socket->events);
  }
  frames->size = 0;
  if (is_last) {
    wslay_event_queue_close(socket->events, WSLAY_CODE_NORMAL_CLOSURE, NULL, 0);
  }
  wslay_event_send(socket->events);
  return true;
}

bool websocket_sends_viewer_file(const WebSocket *socket) {
  return socket != NULL && socket->sends_viewer_file;
}
