#include "server/transport/connection.h"

#include <linux/sockios.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "common/wire/framing.h"
#include "platform/log.h"
#include "server/transport/websocket.h"

enum {
  READ_BYTES = 16 << 10,
  // A buffer that grew past this is freed when it empties, unless snapshots keep filling it.
  KEPT_BYTES = 128 << 10,
  HELLO_TIMEOUT_MS = 10000,
  LINGER_MS = 1000,
  // Long enough for a slow link to download the viewer's script.
  VIEWER_LINGER_MS = 30000,
  PLAYER_TIMEOUT_MS = 90000,
  READERS_PER_BATCH = 4,
};

typedef struct Connection {
  StreamSocket socket;
  uv_timer_t timer; // for the hello, and later for the goodbye
  uv_write_t write;
  uv_shutdown_t shutdown;
  int open_handles;
  uv_os_fd_t descriptor;
  GameEndpoint *endpoint;
  uint64_t handshake_key; // key in the HandshakeLimiter; 0 once admitted, or on a Unix socket
  Peer *peer;             // NULL once closing
  SSL *tls;
  WebSocket *websocket;
  Lane *lane;

  Bytes raw;   // received bytes, before TLS and WebSocket decoding
  Bytes input; // length-prefixed messages
  Bytes plain; // output of the WebSocket filter
  Bytes wire;  // output of the TLS filter
  Bytes sending;
  size_t read_while_blocked;
  bool reading;
  bool has_read; // it is listed in HandshakeLimiter.readers
  bool input_ended;
  bool lingering;
  bool output_ended;
} Connection;

static void pump(void *user);

static void on_closed(uv_handle_t *handle) {
  Connection *connection = handle->data;
  if (--connection->open_handles == 0) {
    SSL_free(connection->tls);
    websocket_destroy(connection->websocket);
    bytes_free(&connection->raw);
    bytes_free(&connection->input);
    bytes_free(&connection->plain);
    bytes_free(&connection->wire);
    bytes_free(&connection->sending);
    free(connection);
  }
}

// Adds `change` to the count of unadmitted connections from this address, and returns the count.
static uint32_t count_handshakes(const Connection *connection, int change) {
  HashMap *counts = &connection->endpoint->limiter->counts;
  uint64_t key = connection->handshake_key;
  if (key == 0) {
    return 0;
  }
  uint32_t count = hash_map_get(counts, key);
  count = (count != HASH_MAP_NONE ? count : 0) + (uint32_t)change;
  if (count > 0) {
    hash_map_put(counts, key, count);
  } else {
    hash_map_remove(counts, key);
  }
  return count;
}

static void end_handshake(Connection *connection) {
  count_handshakes(connection, -1);
  connection->handshake_key = 0;
}

static void close_now(Connection *connection) {
  if (connection->peer != NULL) {
    end_handshake(connection);
    lane_destroy(connection->lane);
    peer_close(connection->peer);
    connection->peer = NULL;
    uv_close(&connection->socket.handle, on_closed);
    uv_close((uv_handle_t *)&connection->timer, on_closed);
  }
}

static void on_timeout(uv_timer_t *timer) {
  Connection *connection = timer->data;
  if (connection->lingering) {
    close_now(connection);
  } else if (!connection->peer->greeted) {
    Status reason;
    status_fail(&reason, STATUS_TOO_SLOW, "", "no hello within %d ms", HELLO_TIMEOUT_MS);
    connection_dismiss(connection, &reason);
  }
}

static void on_written(uv_write_t *write, int error) {
  Connection *connection = write->handle->data;
  if (error != 0) {
    close_now(connection);
  } else if (connection->peer != NULL) {
    connection->peer->blocked = false;
    connection->read_while_blocked = 0;
    pump(connection);
  }
}

// Passes the peer's output through the filters, and returns the bytes ready for the socket. A
// filter holds output back until its own handshake is over, which sets `*is_held`.
static Bytes *filter_output(Connection *connection, bool *is_held) {
  Bytes *output = &connection->peer->output;
  bool is_last = connection->peer->leaving;
  if (connection->websocket != NULL) {
    *is_held = !websocket_send(connection->websocket, output, is_last);
    output = &connection->plain;
  }
  if (connection->tls != NULL) {
    tls_send(connection->tls, output, is_last && !*is_held, &connection->wire);
    *is_held = *is_held || output->size > 0;
    output = &connection->wire;
  }
  return output;
}

static void trim(Bytes *bytes) {
  if (bytes->size == 0 && bytes->capacity > KEPT_BYTES) {
    bytes_free(bytes);
  }
}

// At most one write is under way, since libuv's own queue has no bound.
static bool send_output(Connection *connection, bool *is_held) {
  Peer *peer = connection->peer;
  Bytes *ready =
      peer->blocked || connection->output_ended ? NULL : filter_output(connection, is_held);
  if (ready == NULL || ready->size == 0) {
    peer->unsent = peer->blocked ? peer->unsent : (ReliableBytes){0};
    return true;
  }
  Bytes spent = connection->sending;
  connection->sending = *ready;
  *ready = (Bytes){spent.data, 0, spent.capacity};
  if (peer->subscription_count == 0) {
    trim(&peer->output);
    trim(&connection->plain);
    trim(&connection->wire);
  }
  peer->unsent = (ReliableBytes){0};
  peer->peer_set->traffic.stream_out += connection->sending.size;

  uv_buf_t buffer = {(char *)connection->sending.data, connection->sending.size};
  int written = uv_try_write(&connection->socket.stream, &buffer, 1);
  if (written < 0 && written != UV_EAGAIN) {
    return false;
  }
  buffer.base += written > 0 ? written : 0;
  buffer.len -= written > 0 ? (size_t)written : 0;
  peer->blocked = buffer.len > 0;
  return !peer->blocked ||
         uv_write(&connection->write, &connection->socket.stream, &buffer, 1, on_written) == 0;
}

// Returns whether all whole frames were handed over.
static bool take_frames(Connection *connection) {
  Peer *peer = connection->peer;
  Bytes *input = &connection->input;
  size_t taken = 0;
  FrameScan scan = FRAME_WHOLE;
  while (taken < input->size && scan == FRAME_WHOLE && peer_wants_input(peer)) {
    FrameSpan span;
    Status status;
    scan = framing_scan(input->data + taken, input->size - taken,
                        peer->greeted ? MAX_FRAME_BYTES : MAX_HELLO_BYTES, &span, &status);
    if (scan == FRAME_WHOLE) {
      peer_receive(peer, input->data + taken + span.start, span.size);
      taken += span.start + span.size;
    } else if (scan == FRAME_BAD) {
      peer_say_goodbye(peer, &status);
    }
  }
  input->size = peer->leaving ? 0 : input->size - taken;
  if (input->size > 0 && taken > 0) {
    memmove(input->data, input->data + taken, input->size);
  }
  trim(input);
  return input->size == 0 || scan == FRAME_PARTIAL;
}

static Bytes *read_buffer(Connection *connection) {
  bool has_filter = connection->tls != NULL || connection->websocket != NULL;
  return has_filter ? &connection->raw : &connection->input;
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
  (void)suggested;
  Bytes *bytes = read_buffer(handle->data);
  *buffer = uv_buf_init((char *)bytes_extend(bytes, READ_BYTES), READ_BYTES);
  bytes->size -= READ_BYTES;
}

static void filter_input(Connection *connection) {
  Bytes *raw = &connection->raw;
  Bytes *input = &connection->input;
  if (raw->size == 0) {
    return;
  }
  Bytes plain = {0};
  bool is_open =
      connection->tls == NULL || tls_receive(connection->tls, raw->data, raw->size,
                                             connection->websocket != NULL ? &plain : input);
  if (connection->websocket != NULL) {
    const Bytes *from = connection->tls != NULL ? &plain : raw;
    is_open = websocket_receive(connection->websocket, from->data, from->size, input) && is_open;
  }
  connection->input_ended = connection->input_ended || !is_open;
  bytes_free(&plain);
  raw->size = 0;
  trim(raw);
}

// An admitted client's input touches only its own peer, so it is left for the thread pool.
static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
  (void)buffer;
  Connection *connection = stream->data;
  size_t size = count > 0 ? (size_t)count : 0;
  read_buffer(connection)->size += size;
  connection->endpoint->peer_set->traffic.stream_in += size;
  connection->read_while_blocked += connection->peer->blocked ? size : 0;
  if (count < 0 || !connection->peer->admitted) {
    connection->input_ended = connection->input_ended || count < 0;
    filter_input(connection);
    pump(connection);
  } else if (!connection->has_read) {
    connection->has_read = true;
    bytes_append(&connection->endpoint->limiter->readers, &connection, sizeof(void *));
  }
}

static void read_batch(void *user, uint32_t batch, uint32_t thread_index) {
  (void)thread_index;
  const Bytes *readers = user;
  size_t first = (size_t)batch * READERS_PER_BATCH;
  for (size_t i = first; i < first + READERS_PER_BATCH && i < readers->size / sizeof(void *); i++) {
    Connection *connection = ((Connection **)readers->data)[i];
    if (connection->peer != NULL) {
      filter_input(connection);
      take_frames(connection);
    }
  }
}

void connections_take_input(HandshakeLimiter *limiter, ThreadPool *thread_pool) {
  size_t count = limiter->readers.size / sizeof(void *);
  thread_pool_run(thread_pool, read_batch, &limiter->readers,
                  (uint32_t)((count + READERS_PER_BATCH - 1) / READERS_PER_BATCH));
  for (size_t i = 0; i < count; i++) {
    Connection *connection = ((Connection **)limiter->readers.data)[i];
    connection->has_read = false;
    if (connection->peer != NULL) {
      pump(connection);
    }
  }
  limiter->readers.size = 0;
}

// Closing with input unread would reset the connection and could destroy the goodbye, so the
// socket is half closed, and read until the client hangs up or the timer ends.
static void linger(Connection *connection, bool is_held) {
  if (!connection->lingering) {
    connection->lingering = true;
    uv_timer_start(
        &connection->timer, on_timeout,
        websocket_sends_viewer_file(connection->websocket) ? VIEWER_LINGER_MS : LINGER_MS, 0);
  }
  if (!connection->output_ended && !connection->peer->blocked && !is_held) {
    connection->output_ended = true;
    uv_shutdown(&connection->shutdown, &connection->socket.stream, NULL);
  }
}

// Sends and receives whatever is possible without blocking.
static void pump(void *user) {
  Connection *connection = user;
  Peer *peer = connection->peer;
  // Sending first may make room for requests, and those may be answered with a goodbye.
  bool is_held = false;
  bool healthy = send_output(connection, &is_held);
  bool drained = take_frames(connection);
  if (!healthy || !send_output(connection, &is_held) || (connection->input_ended && drained)) {
    close_now(connection);
    return;
  }
  if (peer->admitted && connection->handshake_key != 0) {
    end_handshake(connection);
    // Without a timeout, a vanished player would keep its seat through 15 minutes of TCP
    // retransmissions.
    const int lost_ms = peer->session.grant.access == ACCESS_LOGIC ? 0 : PLAYER_TIMEOUT_MS;
    setsockopt(connection->descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT, &lost_ms, sizeof lost_ms);
  }
  if (peer->leaving) {
    linger(connection, is_held);
  }
  // A filter replies to some of what it reads, and only this check bounds those replies.
  bool is_flooding = read_buffer(connection) == &connection->raw &&
                     connection->read_while_blocked > 2 * (size_t)MAX_FRAME_BYTES;
  bool wanted = drained && !connection->input_ended && !is_flooding;
  if (wanted && !connection->reading) {
    uv_read_start(&connection->socket.stream, on_allocate, on_read);
  } else if (!wanted && connection->reading) {
    uv_read_stop(&connection->socket.stream);
  }
  connection->reading = wanted;
}

void connection_dismiss(void *user, const Status *reason) {
  Connection *connection = user;
  peer_say_goodbye(connection->peer, reason);
  pump(connection);
}

static bool is_idle(void *user) {
  Connection *connection = user;
  int unsent = 0;
  if (connection->socket.handle.type == UV_TCP) {
    ioctl(connection->descriptor, SIOCOUTQNSD, &unsent);
  }
  return unsent == 0;
}

static void open_lane(void *user, LaneKeys *keys) {
  Connection *connection = user;
  struct sockaddr_storage local;
  int size = sizeof local;
  if (connection->endpoint->lanes.peer_set != NULL &&
      uv_tcp_getsockname(&connection->socket.tcp, (struct sockaddr *)&local, &size) == 0) {
    connection->lane = lane_create(&connection->endpoint->lanes, connection->peer,
                                   (struct sockaddr *)&local, keys);
  }
}

// Bypasses libuv, which belongs to the I/O thread. That thread finds any socket error later.
static bool flush(void *user) {
  Connection *connection = user;
  bool is_held = false;
  if (connection->peer->blocked) {
    return false;
  }
  Bytes *ready = filter_output(connection, &is_held);
  ssize_t sent = send(connection->descriptor, ready->data, ready->size, MSG_DONTWAIT);
  if (sent > 0) {
    connection->endpoint->peer_set->traffic.stream_out += (size_t)sent;
    ready->size -= (size_t)sent;
    memmove(ready->data, ready->data + sent, ready->size);
  }
  return ready->size == 0;
}

static void send_datagram(void *user, const uint8_t *message, size_t size) {
  lane_send(((Connection *)user)->lane, message, size);
}

const Transport connection_transport = {pump, is_idle, open_lane, flush, send_datagram};

void connection_accept(uv_stream_t *listening, int error) {
  if (error != 0) {
    log_warning("cannot accept a connection: %s", uv_strerror(error));
    return;
  }
  GameEndpoint *endpoint = listening->data;
  ServerState *server = &endpoint->peer_set->sim_loop->server;
  Connection *connection = memory_zeroed(1, sizeof *connection);
  connection->open_handles = 2;
  connection->endpoint = endpoint;
  connection->peer = peer_create(endpoint->peer_set, connection);
  uv_timer_init(listening->loop, &connection->timer);
  connection->timer.data = connection;
  if (!listener_accept(listening, &connection->socket, connection)) {
    close_now(connection);
    return;
  }
  uv_fileno(&connection->socket.handle, &connection->descriptor);
  connection->tls = endpoint->tls != NULL ? tls_accept(endpoint->tls) : NULL;
  if (endpoint->origins != NULL) {
    connection->websocket =
        websocket_create(endpoint->origins, connection->peer, &connection->plain);
  }
  uv_timer_start(&connection->timer, on_timeout, HELLO_TIMEOUT_MS, 0);
  connection->handshake_key = listener_source_of(&connection->socket);
  Status reason;
  if (count_handshakes(connection, 1) > endpoint->limiter->max_per_address) {
    // This close does not linger, or one address could still take up all the connections.
    status_fail(&reason, STATUS_FULL, "",
                "%u connections from this address have yet to say hello (--max-handshakes)",
                endpoint->limiter->max_per_address);
    connection_dismiss(connection, &reason);
    close_now(connection);
  } else if (listener_is_short_of_descriptors(connection->descriptor)) {
    status_fail(&reason, STATUS_FULL, "", "the server has run out of descriptors (ulimit -n)");
    connection_dismiss(connection, &reason);
    close_now(connection);
  } else if (atomic_load(&server->stats.connections) > server->max_connections) {
    status_fail(&reason, STATUS_FULL, "", "there are %u connections, the limit (--max-connections)",
                server->max_connections);
    connection_dismiss(connection, &reason);
  } else {
    pump(connection);
  }
}
