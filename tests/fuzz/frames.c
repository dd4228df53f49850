// A client's bytes up to decoded requests: the WebSocket upgrade and its frames if the first byte
// is odd, the lengths, and the decoding and validation of what is within. The rest of that byte
// says where the stream is cut into reads, which must change nothing.
#include <stdlib.h>

#include "common/wire/framing.h"
#include "server/transport/websocket.h"
#include "tests/fuzz/embedded_server.h"

// The length that starts a frame, read the slow way. Returns its own size, or 0 if it goes on.
static size_t read_length(const uint8_t *data, size_t size, double *length) {
  *length = 0;
  for (size_t at = 0; at < size && at < 5; at++) {
    *length += (data[at] % 128) * pow(128, (double)at);
    if (data[at] < 128) {
      return at + 1;
    }
  }
  return 0;
}

static void decode_frames(const uint8_t *data, size_t size) {
  for (size_t limit = MAX_HELLO_BYTES; size > 0; limit = MAX_FRAME_BYTES) {
    FrameSpan span = {0};
    Status status;
    double length = 0;
    size_t start = read_length(data, size, &length);
    FrameScan scan = framing_scan(data, size, limit, &span, &status);
    require((scan == FRAME_BAD) == (start == 0 ? size >= 5 : length > (double)limit));
    if (scan != FRAME_WHOLE) {
      require(scan == FRAME_BAD || start == 0 || (double)(size - start) < length);
      return;
    }
    require(span.start == start && (double)span.size == length);
    call_destroy(call_decode(NULL, data + start, span.size, size % 2 == 0, &status));
    data += start + span.size;
    size -= start + span.size;
  }
}

// Gives the frames that come out, and whether the connection goes on.
static bool filter(EmbeddedServer *embedded, const uint8_t *data, size_t size, size_t read_size,
                   Bytes *frames) {
  const OriginPolicy origins = {.allowed = "https://a.test/, http://b.test:81",
                                .has_key = size % 2};
  EmbeddedClient *client = &embedded->clients[0];
  Bytes out = {0};
  embedded_server_connect(embedded, client);
  WebSocket *socket = websocket_create(&origins, client->peer, &out);
  bool is_open = true;
  for (size_t at = 0; is_open && at < size; at += read_size) {
    is_open =
        websocket_receive(socket, data + at, size - at < read_size ? size - at : read_size, frames);
  }
  is_open = is_open && !client->peer->leaving;
  websocket_send(socket, &client->peer->output, !is_open);
  require(out.size == 0 || memcmp(out.data, "HTTP/1.1 ", strlen("HTTP/1.1 ")) == 0);
  websocket_destroy(socket);
  bytes_free(&out);
  embedded_server_disconnect(client);
  embedded_server_run_until_idle(embedded);
  return is_open;
}

void fuzz_frames(const uint8_t *data, size_t size) {
  static EmbeddedServer *embedded; // it serves nothing, so it can stay
  if (size == 0) {
    return;
  }
  if (data[0] % 2 == 0) {
    decode_frames(data + 1, size - 1);
    return;
  }
  embedded = embedded != NULL ? embedded : embedded_server_create();
  Bytes whole = {0};
  Bytes cut = {0};
  bool is_open = filter(embedded, data + 1, size - 1, size, &whole);
  bool is_open_if_cut = filter(embedded, data + 1, size - 1, data[0], &cut);
  // What follows a goodbye in the same read is still taken apart.
  require(is_open == is_open_if_cut && (is_open ? cut.size == whole.size : cut.size <= whole.size));
  require(cut.size == 0 || memcmp(cut.data, whole.data, cut.size) == 0);
  decode_frames(whole.data, whole.size);
  bytes_free(&whole);
  bytes_free(&cut);
}
