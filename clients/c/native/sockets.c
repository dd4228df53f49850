#include "clients/c/native/sockets.h"

#include <stdlib.h>
#include <uv.h>

#include "clients/c/core/client.h"
#include "clients/c/native/tls_client.h"

// libuv reads 32 times from a socket in a turn, and a poll takes at most this many turns.
enum { MAX_LOOP_TURNS = 16, READ_BYTES = 65536 };

// A libuv handle. It is on the heap because libuv uses it until the close callback.
typedef struct ClientSocket {
  union uv_any_handle uv;
  uv_connect_t connecting;
} ClientSocket;

struct Sockets {
  JounceClient *client;
  uv_loop_t loop;
  uv_timer_t timer;
  SSL_CTX *context;
  bool has_received;

  uv_getaddrinfo_t *lookup; // the name lookup in progress, if any
  struct addrinfo *addresses;
  const struct addrinfo *address; // the one being tried, or in use
  ClientSocket *stream, *lane;
  bool is_connected;
  SSL *tls;
  Bytes plain;
  Bytes wire;  // the bytes being sent
  size_t sent; // how many bytes of `wire` have been sent
  char buffer[READ_BYTES];
};

double sockets_now(void) { return (double)uv_hrtime() / 1e9; }

static Sockets *owner_of(const void *handle) { return ((const uv_handle_t *)handle)->loop->data; }

static void free_socket(uv_handle_t *handle) { free(handle); }

static void close_socket(ClientSocket **socket) {
  if (*socket != NULL) {
    uv_close(&(*socket)->uv.handle, free_socket);
    *socket = NULL;
  }
}

static void fail(Sockets *sockets, const char *action, const char *why) {
  Status reason;
  status_fail(&reason, STATUS_UNAVAILABLE, "", "%s %s: %s", action,
              sockets->client->context.settings.address, why);
  client_end(sockets->client, &reason);
  sockets->has_received = true;
}

static void on_allocate(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer) {
  (void)wanted;
  *buffer = uv_buf_init(owner_of(handle)->buffer, READ_BYTES);
}

static void count_received(Sockets *sockets, size_t size) {
  sockets->has_received = true;
  sockets->client->context.now = sockets_now();
  sockets->client->bytes_received += size;
}

static void receive_tls(Sockets *sockets, const uint8_t *data, size_t size) {
  sockets->plain.size = 0;
  Status reason = {0};
  if (!tls_receive(sockets->tls, data, size, &sockets->plain)) {
    tls_client_explain_failure(sockets->tls, sockets->client->context.settings.address, &reason);
  }
  // The data go first, since a goodbye in the last TLS record gives a better reason than the TLS
  // failure.
  client_receive(sockets->client, sockets->plain.data, sockets->plain.size);
  if (reason.code != STATUS_OK) {
    client_end(sockets->client, &reason);
  }
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
  Sockets *sockets = owner_of(stream);
  if (size < 0) {
    uv_read_stop(stream);
    fail(sockets, "lost the connection to",
         size != UV_EOF                    ? uv_strerror((int)size)
         : sockets->client->input.size > 0 ? "it ended in the middle of a message"
                                           : "the server has closed it");
  } else if (size > 0) {
    count_received(sockets, (size_t)size);
    if (sockets->tls != NULL) {
      receive_tls(sockets, (const uint8_t *)buffer->base, (size_t)size);
    } else {
      client_receive(sockets->client, (const uint8_t *)buffer->base, (size_t)size);
    }
  }
}

static void on_datagram(uv_udp_t *lane, ssize_t size, const uv_buf_t *buffer,
                        const struct sockaddr *source, unsigned flags) {
  (void)source;
  (void)flags;
  if (size > 0) {
    count_received(owner_of(lane), (size_t)size);
    client_receive_datagram(owner_of(lane)->client, (const uint8_t *)buffer->base, (size_t)size);
  }
}

static void try_addresses(Sockets *sockets, const struct addrinfo *address, int error);

static void on_connected(uv_connect_t *request, int error) {
  Sockets *sockets = owner_of(request->handle);
  if (uv_is_closing((uv_handle_t *)request->handle)) {
    return;
  }
  error = error == 0 ? uv_read_start(request->handle, on_allocate, on_read) : error;
  sockets->is_connected = error == 0;
  if (error != 0) {
    try_addresses(sockets, sockets->address != NULL ? sockets->address->ai_next : NULL, error);
  }
}

// `error` is why the previous address failed.
static void try_addresses(Sockets *sockets, const struct addrinfo *address, int error) {
  for (; address != NULL; address = address->ai_next) {
    close_socket(&sockets->stream);
    ClientSocket *stream = sockets->stream = memory_zeroed(1, sizeof *stream);
    sockets->address = address;
    uv_tcp_init(&sockets->loop, &stream->uv.tcp);
    uv_tcp_nodelay(&stream->uv.tcp, 1);
    error = uv_tcp_connect(&stream->connecting, &stream->uv.tcp, address->ai_addr, on_connected);
    if (error == 0) {
      return;
    }
  }
  fail(sockets, "cannot connect to", uv_strerror(error));
}

static void on_resolved(uv_getaddrinfo_t *lookup, int error, struct addrinfo *addresses) {
  Sockets *sockets = lookup->loop->data;
  if (lookup == sockets->lookup) {
    sockets->lookup = NULL;
    try_addresses(sockets, sockets->addresses = addresses, error);
  } else {
    uv_freeaddrinfo(addresses);
  }
  free(lookup);
}

// Only a host name needs one of libuv's threads; a numeric address does not.
static void resolve_host(Sockets *sockets, const ClientSettings *settings) {
  uv_getaddrinfo_t *lookup = sockets->lookup = memory_zeroed(1, sizeof *lookup);
  struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
  if (uv_getaddrinfo(&sockets->loop, lookup, NULL, settings->host, settings->port, &hints) == 0) {
    on_resolved(lookup, 0, lookup->addrinfo);
    return;
  }
  hints.ai_flags = 0;
  int error =
      uv_getaddrinfo(&sockets->loop, lookup, on_resolved, settings->host, settings->port, &hints);
  if (error != 0) {
    lookup->loop = &sockets->loop;
    on_resolved(lookup, error, NULL);
  }
}

static bool begin_tls(Sockets *sockets, const ClientSettings *settings) {
  Status reason;
  if (sockets->context == NULL &&
      (sockets->context = tls_client_create_context(settings->ca_file, &reason)) == NULL) {
    client_end(sockets->client, &reason);
    return false;
  }
  if ((sockets->tls = tls_client_connect(sockets->context, settings->host)) == NULL) {
    fail(sockets, "cannot connect to", "TLS cannot check that name");
  }
  return sockets->tls != NULL;
}

void sockets_open(Sockets *sockets) {
  const ClientSettings *settings = &sockets->client->context.settings;
  sockets_close(sockets);
  if (settings->transport == CLIENT_TRANSPORT_UNIX) {
    ClientSocket *stream = sockets->stream = memory_zeroed(1, sizeof *stream);
    uv_pipe_init(&sockets->loop, &stream->uv.pipe, 0);
    uv_pipe_connect(&stream->connecting, &stream->uv.pipe, settings->host, on_connected);
  } else if (settings->transport == CLIENT_TRANSPORT_TCP || begin_tls(sockets, settings)) {
    resolve_host(sockets, settings);
  }
}

void sockets_close(Sockets *sockets) {
  if (sockets->lookup != NULL) {
    uv_cancel((uv_req_t *)sockets->lookup);
  }
  close_socket(&sockets->stream);
  close_socket(&sockets->lane);
  uv_freeaddrinfo(sockets->addresses);
  SSL_free(sockets->tls);
  sockets->lookup = NULL;
  sockets->address = sockets->addresses = NULL;
  sockets->tls = NULL;
  sockets->is_connected = false;
  sockets->wire.size = sockets->sent = 0;
}

Sockets *sockets_create(JounceClient *client) {
  Sockets *sockets = memory_zeroed(1, sizeof *sockets);
  if (uv_loop_init(&sockets->loop) != 0) {
    free(sockets);
    return NULL;
  }
  sockets->client = client;
  sockets->loop.data = sockets;
  uv_timer_init(&sockets->loop, &sockets->timer);
  return sockets;
}

void sockets_destroy(Sockets *sockets) {
  if (sockets == NULL) {
    return;
  }
  sockets_close(sockets);
  uv_close((uv_handle_t *)&sockets->timer, NULL);
  uv_run(&sockets->loop, UV_RUN_DEFAULT);
  uv_loop_close(&sockets->loop);
  SSL_CTX_free(sockets->context);
  bytes_free(&sockets->plain);
  bytes_free(&sockets->wire);
  free(sockets);
}

static void on_timer(uv_timer_t *timer) { uv_stop(timer->loop); }

bool sockets_receive(Sockets *sockets, double seconds) {
  uv_run_mode mode = UV_RUN_NOWAIT;
  if (seconds > 0 && !sockets->client->is_ending) {
    uv_update_time(&sockets->loop);
    uv_timer_start(&sockets->timer, on_timer, (uint64_t)ceil(seconds * 1000), 0);
    mode = UV_RUN_ONCE;
  }
  int turns = 0;
  do {
    sockets->has_received = false;
    uv_run(&sockets->loop, turns == 0 ? mode : UV_RUN_NOWAIT);
    uv_timer_stop(&sockets->timer);
  } while (sockets->has_received && ++turns < MAX_LOOP_TURNS);
  return turns > 0;
}

// libuv's write would raise SIGPIPE on Linux, which ends a game that does not ignore it.
static ssize_t write_some(uv_stream_t *stream, uint8_t *data, size_t size) {
#ifdef __linux__
  uv_os_fd_t descriptor = -1;
  uv_fileno((uv_handle_t *)stream, &descriptor);
  return send(descriptor, data, size, MSG_NOSIGNAL);
#else
  uv_buf_t buffer = uv_buf_init((char *)data, (unsigned)size);
  return uv_try_write(stream, &buffer, 1);
#endif
}

// A broken connection is left for the read callback to report, after it has read any goodbye.
static void send_stream(Sockets *sockets) {
  JounceClient *client = sockets->client;
  for (ssize_t taken = 1; taken > 0;) {
    if (sockets->sent == sockets->wire.size) {
      sockets->wire.size = sockets->sent = 0;
      if (sockets->tls != NULL) {
        tls_send(sockets->tls, client_output(client), false, &sockets->wire);
      } else {
        bytes_append(&sockets->wire, client_output(client)->data, client_output(client)->size);
        client_output(client)->size = 0;
      }
    }
    size_t left = sockets->wire.size - sockets->sent;
    taken = left > 0
                ? write_some(&sockets->stream->uv.stream, sockets->wire.data + sockets->sent, left)
                : 0;
    sockets->sent += taken > 0 ? (size_t)taken : 0;
    client->bytes_sent += taken > 0 ? (size_t)taken : 0;
  }
}

// Where datagrams cannot be sent the lane never comes up, and the stream carries everything.
static void send_datagrams(Sockets *sockets, const LaneEndpoint *lane) {
  if (sockets->lane == NULL) {
    sockets->lane = memory_zeroed(1, sizeof *sockets->lane);
    uv_udp_init(&sockets->loop, &sockets->lane->uv.udp);
    if (uv_udp_connect(&sockets->lane->uv.udp, sockets->address->ai_addr) == 0) {
      uv_udp_recv_start(&sockets->lane->uv.udp, on_allocate, on_datagram);
    }
  }
  for (size_t i = 0; i < lane->datagrams.count; i++) {
    LaneDatagram *datagram = &lane->datagrams.items[i];
    uv_buf_t buffer = uv_buf_init((char *)datagram->data, (unsigned)datagram->size);
    if (uv_udp_try_send(&sockets->lane->uv.udp, &buffer, 1, NULL) > 0) {
      sockets->client->bytes_sent += datagram->size;
    }
  }
}

void sockets_send(Sockets *sockets) {
  if (sockets == NULL) {
    return;
  }
  LaneEndpoint *lane = &sockets->client->context.lane;
  if (sockets->is_connected && sockets->client->is_open) {
    if (lane->datagrams.count > 0 && sockets->address != NULL) {
      send_datagrams(sockets, lane);
    }
    send_stream(sockets);
  }
  lane->datagrams.count = 0;
}
