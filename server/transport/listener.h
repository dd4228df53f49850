// A listening TCP or Unix socket.
#ifndef JOUNCE_SERVER_TRANSPORT_LISTENER_H
#define JOUNCE_SERVER_TRANSPORT_LISTENER_H

#include <uv.h>

#include "common/base/status.h"

typedef union StreamSocket {
  uv_handle_t handle;
  uv_stream_t stream;
  uv_tcp_t tcp;
  uv_pipe_t pipe;
} StreamSocket;

// A zeroed Listener is one that was never opened.
typedef struct Listener {
  StreamSocket socket;
  char address[128]; // as bound, with the port that it got
  int udp_socket;    // bound to the same address if requested, or else -1. The caller closes it
} Listener;

typedef struct ListenerDef {
  const char *address; // "HOST:PORT", "[IPv6]:PORT" or "unix:PATH"
  bool loopback_only;
  bool with_udp;
  uv_connection_cb on_connection;
  void *user; // the data of the callback's stream
} ListenerDef;

// Call listener_close after a failure too.
bool listener_open(Listener *listener, uv_loop_t *loop, const ListenerDef *def, Status *status);
void listener_close(Listener *listener);

// Sets up `client`, which the caller must close whatever the result.
bool listener_accept(uv_stream_t *listening, StreamSocket *client, void *user);

// Whether a new connection with this descriptor uses one of those reserved for health checks and
// files.
bool listener_is_short_of_descriptors(uv_os_fd_t descriptor);

// The PATH of "unix:PATH", or else NULL.
const char *listener_unix_path(const char *address);

// A key for the client's IPv4 address or IPv6 /64, which one party is likely to hold. 0 on a Unix
// socket.
uint64_t listener_source_of(const StreamSocket *client);

#endif
