#include "server/transport/listener.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

enum { BACKLOG = 4096, MAX_PORT = 65535, PORT_TRIES = 16, RESERVED_DESCRIPTORS = 128 };
static const char unix_prefix[] = "unix:";

// Keeps the kernel's send queue short, so that a slow reader gets fresh state and not a backlog.
static const int unsent_limit_bytes = 64 << 10;
static const unsigned keepalive_seconds = 30;

static bool check_uv(int error, const char *address, Status *status) {
  return error == 0 || status_fail(status, STATUS_UNAVAILABLE, "", "cannot listen on %s: %s",
                                   address, uv_strerror(error));
}

// A daemon that was killed leaves its socket file behind. One that still answers is left alone.
static void remove_dead_socket(const struct sockaddr_un *name) {
  struct stat file;
  if (lstat(name->sun_path, &file) != 0 || !S_ISSOCK(file.st_mode)) {
    return;
  }
  int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (probe < 0) {
    return;
  }
  if (connect(probe, (const struct sockaddr *)name, sizeof *name) != 0 && errno == ECONNREFUSED) {
    unlink(name->sun_path);
  }
  close(probe);
}

const char *listener_unix_path(const char *address) {
  size_t length = strlen(unix_prefix);
  return strncmp(address, unix_prefix, length) == 0 ? address + length : NULL;
}

static bool bind_unix(Listener *listener, uv_loop_t *loop, const char *address, Status *status) {
  const char *path = listener_unix_path(address);
  struct sockaddr_un name = {.sun_family = AF_UNIX};
  if (path[0] == '\0' || strlen(path) >= sizeof name.sun_path) {
    return status_fail(status, STATUS_INVALID, "", "%s: a socket's path has 1 to %zu bytes",
                       address, sizeof name.sun_path - 1);
  }
  memcpy(name.sun_path, path, strlen(path));
  remove_dead_socket(&name);
  snprintf(listener->address, sizeof listener->address, "%s", address);
  uv_pipe_init(loop, &listener->socket.pipe, 0);
  return check_uv(uv_pipe_bind(&listener->socket.pipe, path), address, status);
}

static bool is_loopback(const struct sockaddr *name) {
  if (name->sa_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)name)->sin6_addr);
  }
  return ntohl(((const struct sockaddr_in *)name)->sin_addr.s_addr) >> 24U == IN_LOOPBACKNET;
}

// The caller frees the result.
static struct addrinfo *resolve(uv_loop_t *loop, const char *address, Status *status) {
  const char *colon = strrchr(address, ':');
  char *end = NULL;
  if (colon == NULL || colon == address || strtoul(colon + 1, &end, 10) > MAX_PORT ||
      end == colon + 1 || *end != '\0') {
    status_fail(status, STATUS_INVALID, "",
                "\"%s\" is not HOST:PORT with a port of 0 to %d, nor unix:PATH", address, MAX_PORT);
    return NULL;
  }
  int bracket = address[0] == '[' && colon[-1] == ']';
  char hostname[256];
  snprintf(hostname, sizeof hostname, "%.*s", (int)(colon - address) - 2 * bracket,
           address + bracket);
  uv_getaddrinfo_t lookup;
  struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
  return check_uv(uv_getaddrinfo(loop, &lookup, NULL, hostname, colon + 1, &hints), address, status)
             ? lookup.addrinfo
             : NULL;
}

// Returns the socket, or libuv's error.
static int bind_socket(int type, const struct sockaddr *name, socklen_t size) {
  const int reuses = type == SOCK_STREAM;
  const int v6_only = 0;
  int descriptor = socket(name->sa_family, type | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (descriptor < 0) {
    return -errno;
  }
  setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &reuses, sizeof reuses);
  setsockopt(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &v6_only, sizeof v6_only);
  if (bind(descriptor, name, size) != 0) {
    int error = -errno;
    close(descriptor);
    return error;
  }
  return descriptor;
}

// A port that the kernel picks for TCP may be taken for UDP, so binding is retried.
static int bind_sockets(Listener *listener, const struct addrinfo *found, bool with_udp) {
  int error = UV_EADDRINUSE;
  for (int tries = 0; tries < PORT_TRIES && error == UV_EADDRINUSE; tries++) {
    int stream = bind_socket(SOCK_STREAM, found->ai_addr, found->ai_addrlen);
    if (stream < 0) {
      return stream;
    }
    struct sockaddr_storage name = {0};
    socklen_t size = sizeof name;
    getsockname(stream, (struct sockaddr *)&name, &size);
    error = with_udp ? bind_socket(SOCK_DGRAM, (struct sockaddr *)&name, size) : 0;
    if (error >= 0) {
      listener->udp_socket = with_udp ? error : -1;
      return uv_tcp_open(&listener->socket.tcp, stream);
    }
    close(stream);
  }
  return error;
}

static bool bind_tcp(Listener *listener, uv_loop_t *loop, const ListenerDef *def, Status *status) {
  const char *address = def->address;
  struct addrinfo *found = resolve(loop, address, status);
  if (found == NULL) {
    return false;
  }
  uv_tcp_init(loop, &listener->socket.tcp);
  bool ok = (!def->loopback_only || is_loopback(found->ai_addr) ||
             status_fail(status, STATUS_INVALID, "",
                         "%s is not a loopback address, and whoever reaches it would control every "
                         "world; give a --key-file, or on a network that you trust, add "
                         "--allow-unauthenticated",
                         address)) &&
            check_uv(bind_sockets(listener, found, def->with_udp), address, status);
  uv_freeaddrinfo(found);

  struct sockaddr_storage name;
  int size = sizeof name;
  char hostname[INET6_ADDRSTRLEN];
  char port[sizeof "65535"];
  if (!ok || !check_uv(uv_tcp_getsockname(&listener->socket.tcp, (struct sockaddr *)&name, &size),
                       address, status)) {
    return false;
  }
  getnameinfo((struct sockaddr *)&name, (socklen_t)size, hostname, sizeof hostname, port,
              sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
  snprintf(listener->address, sizeof listener->address,
           name.ss_family == AF_INET6 ? "[%s]:%s" : "%s:%s", hostname, port);
  return true;
}

bool listener_open(Listener *listener, uv_loop_t *loop, const ListenerDef *def, Status *status) {
  listener->udp_socket = -1;
  bool bound = listener_unix_path(def->address) != NULL
                   ? bind_unix(listener, loop, def->address, status)
                   : bind_tcp(listener, loop, def, status);
  listener->socket.handle.data = def->user;
  return bound && check_uv(uv_listen(&listener->socket.stream, BACKLOG, def->on_connection),
                           def->address, status);
}

void listener_close(Listener *listener) {
  if (listener->socket.handle.loop != NULL && !uv_is_closing(&listener->socket.handle)) {
    uv_close(&listener->socket.handle, NULL);
  }
}

bool listener_accept(uv_stream_t *listening, StreamSocket *client, void *user) {
  bool tcp = listening->type == UV_TCP;
  if (tcp) {
    uv_tcp_init(listening->loop, &client->tcp);
  } else {
    uv_pipe_init(listening->loop, &client->pipe, 0);
  }
  client->handle.data = user;
  if (uv_accept(listening, &client->stream) != 0) {
    return false;
  }
  uv_os_fd_t descriptor = -1;
  if (tcp && uv_fileno(&client->handle, &descriptor) == 0) {
    uv_tcp_nodelay(&client->tcp, 1);
    uv_tcp_keepalive(&client->tcp, 1, keepalive_seconds);
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &unsent_limit_bytes,
               sizeof unsent_limit_bytes);
  }
  return true;
}

// The kernel allocates the lowest free descriptor, so all below this one are in use.
bool listener_is_short_of_descriptors(uv_os_fd_t descriptor) {
  long limit = sysconf(_SC_OPEN_MAX);
  return descriptor >= limit - RESERVED_DESCRIPTORS && descriptor >= limit / 2;
}

uint64_t listener_source_of(const StreamSocket *client) {
  struct sockaddr_in6 name = {0};
  int size = sizeof name;
  if (client->handle.type != UV_TCP ||
      uv_tcp_getpeername(&client->tcp, (struct sockaddr *)&name, &size) != 0) {
    return 0;
  }
  uint64_t source = 0;
  if (name.sin6_family == AF_INET) {
    memcpy(&source, (char *)&name + offsetof(struct sockaddr_in, sin_addr), sizeof(struct in_addr));
  } else if (IN6_IS_ADDR_V4MAPPED(&name.sin6_addr)) {
    source = name.sin6_addr.s6_addr32[3];
  } else {
    memcpy(&source, &name.sin6_addr, sizeof source);
  }
  return ~source;
}
