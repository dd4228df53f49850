#include "server/daemon/io_loop.h"

#include <sched.h>
#include <stdlib.h>

#include "platform/log.h"
#include "server/ops/agones.h"
#include "server/ops/http.h"
#include "server/ops/watchdog.h"
#include "server/transport/connection.h"

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP};
enum {
  CHUNK_INTERVAL_MS = 3,
  DRAIN_INTERVAL_MS = 100,
  DEFAULT_MAX_THREADS = 8,
  WEB_ENDPOINT = MAX_LISTENERS
};

typedef struct IoLoop {
  const IoLoopConfig *config;
  uv_loop_t loop;
  uv_async_t outbox_ready;
  uv_signal_t signals[COUNT_OF(handled_signals)];
  uv_timer_t chunks;
  uv_timer_t drain;
  uint64_t drain_ends_ms;
  uv_check_t polled;
  GameEndpoint endpoints[MAX_LISTENERS + 1];
  HandshakeLimiter limiter;
  OriginPolicy origins;
  SSL_CTX *tls;
  Listener http_listener;
  PeerSet peer_set;
  HttpServer http;
  ReloadStats reloads;
  Agones *agones;
  Watchdog watchdog;
  bool stopping;
} IoLoop;

static void close_listeners(IoLoop *io) {
  for (size_t i = 0; i < COUNT_OF(io->endpoints); i++) {
    listener_close(&io->endpoints[i].listener);
  }
  listener_close(&io->http_listener);
  http_close_all(&io->http);
}

static void begin_stopping(IoLoop *io, const char *why) {
  if (io->stopping) {
    return;
  }
  io->stopping = true;
  log_info("%s", why);
  close_listeners(io);
  Status reason;
  status_fail(&reason, STATUS_UNAVAILABLE, "", "%s", why);
  for (Peer *peer = io->peer_set.peers; peer != NULL; peer = peer->next) {
    if (peer->connection != NULL) {
      connection_dismiss(peer->connection, &reason);
    }
  }
}

static void on_drain_due(uv_timer_t *timer) {
  IoLoop *io = timer->data;
  // With no key there are no roles, so any client may be a player.
  AccessRole players = io->origins.has_key ? ACCESS_PLAYER : ACCESS_LOGIC;
  if (peer_set_count_clients(&io->peer_set, players) == 0 ||
      uv_now(timer->loop) >= io->drain_ends_ms) {
    begin_stopping(io, "the server is stopping");
  }
}

// On a second signal, the server stops without waiting any longer.
static void begin_draining(IoLoop *io) {
  bool is_again = atomic_exchange(&io->peer_set.sim_loop->server.seats.is_closed, true);
  uint32_t seconds = is_again ? 0 : io->config->drain_seconds;
  if (seconds > 0) {
    log_info("draining: it admits no new player, and stops once the last has left or in %u s",
             seconds);
  }
  io->drain_ends_ms = uv_now(&io->loop) + seconds * 1000ULL;
  uv_timer_start(&io->drain, on_drain_due, 0, DRAIN_INTERVAL_MS);
}

// Open connections keep the TLS context that they began with.
static bool load_tls(IoLoop *io, Status *status) {
  const IoLoopConfig *config = io->config;
  if (config->tls_certificate == NULL || config->tls_key == NULL) {
    return config->tls_certificate == config->tls_key ||
           status_fail(status, STATUS_INVALID, "", "--tls-cert and --tls-key go together");
  }
  SSL_CTX *tls = tls_load(config->tls_certificate, config->tls_key, status);
  if (tls == NULL) {
    return false;
  }
  for (GameEndpoint *endpoint = io->endpoints; endpoint < io->endpoints + COUNT_OF(io->endpoints);
       endpoint++) {
    endpoint->tls = endpoint->tls != NULL ? tls : NULL;
  }
  SSL_CTX_free(io->tls);
  io->tls = tls;
  io->reloads.certificate_expires = tls_expiry(tls);
  return true;
}

static void reload(IoLoop *io) {
  Keyring *keys = io->peer_set.sim_loop->server.seats.config.keys;
  Status status;
  bool has_keys = keys == NULL || keyring_load(keys, &status);
  if (!has_keys) {
    log_error("the keys stay as they were: %s: %s", status.field, status.message);
  }
  bool has_tls = load_tls(io, &status);
  if (!has_tls) {
    log_error("the certificate stays as it was: %s", status.message);
  }
  io->reloads.count++;
  io->reloads.failures += !has_keys || !has_tls;
  if (has_keys && has_tls) {
    log_info("reloaded keys and certificates");
  }
}

static void on_signal(uv_signal_t *signal, int number) {
  (number == SIGHUP ? reload : begin_draining)(signal->data);
}

static void on_polled(uv_check_t *check) {
  IoLoop *io = check->data;
  connections_take_input(&io->limiter, io->peer_set.thread_pool);
}

static void on_chunks_due(uv_timer_t *timer) {
  PeerSet *peer_set = timer->data;
  peer_set_send_chunks(peer_set);
  if (peer_set->fetchers.first == NULL) {
    uv_timer_stop(timer);
  }
}

static void on_outbox_ready(uv_async_t *outbox_ready) {
  IoLoop *io = outbox_ready->data;
  peer_set_deliver(&io->peer_set);
  if (io->peer_set.fetchers.first != NULL && !uv_is_active((uv_handle_t *)&io->chunks)) {
    uv_timer_start(&io->chunks, on_chunks_due, 0, CHUNK_INTERVAL_MS);
  }
  if (io->peer_set.failed) {
    begin_stopping(io, "the server is stopping, because its device has failed");
  }
}

static void wake(void *outbox_ready) { uv_async_send(outbox_ready); }

static bool skip_prefix(const char **text, const char *prefix) {
  bool has_prefix = strncmp(*text, prefix, strlen(prefix)) == 0;
  *text += has_prefix ? strlen(prefix) : 0;
  return has_prefix;
}

static bool open_endpoint(IoLoop *io, const IoLoopConfig *config, size_t number, Status *status) {
  GameEndpoint *endpoint = &io->endpoints[number];
  bool is_web = number == WEB_ENDPOINT;
  const char *address = is_web ? config->web : config->listen[number];
  bool has_tls = !skip_prefix(&address, is_web ? "ws://" : "tcp://") &&
                 skip_prefix(&address, is_web ? "wss://" : "tls://");
  if (has_tls && io->tls == NULL) {
    return status_fail(status, STATUS_INVALID, "", "TLS on %s needs --tls-cert and --tls-key",
                       address);
  }
  *endpoint = (GameEndpoint){.peer_set = &io->peer_set,
                             .limiter = &io->limiter,
                             .tls = has_tls ? io->tls : NULL,
                             .origins = is_web ? &io->origins : NULL};
  ListenerDef def = {address, !io->origins.has_key && !config->allow_unauthenticated,
                     !is_web && !config->no_udp, connection_accept, endpoint};
  bool ok = listener_open(&endpoint->listener, &io->loop, &def, status);
  if (endpoint->listener.udp_socket >= 0) {
    lane_socket_open(&endpoint->lanes, &io->loop, endpoint->listener.udp_socket, &io->peer_set);
  }
  return ok;
}

static bool open_listeners(IoLoop *io, const IoLoopConfig *config, Status *status) {
  bool ok = load_tls(io, status) &&
            (config->web == NULL || open_endpoint(io, config, WEB_ENDPOINT, status));
  bool uses_tls = io->endpoints[WEB_ENDPOINT].tls != NULL;
  for (uint32_t i = 0; ok && i < config->listen_count; i++) {
    ok = open_endpoint(io, config, i, status);
    uses_tls = uses_tls || io->endpoints[i].tls != NULL;
  }
  ListenerDef http = {config->http, .on_connection = http_accept, .user = &io->http};
  return ok &&
         (io->tls == NULL || uses_tls ||
          status_fail(status, STATUS_INVALID, "",
                      "--tls-cert would protect nothing: start a --listen with tls://, or --web "
                      "with wss://")) &&
         listener_open(&io->http_listener, &io->loop, &http, status);
}

// Half the processors are left to the simulation and the system.
static uint32_t count_threads(const IoLoopConfig *config) {
  cpu_set_t processors;
  int half =
      sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) / 2 : 1;
  return config->stream_threads > 0 ? config->stream_threads
                                    : (uint32_t)max_int(min_int(half, DEFAULT_MAX_THREADS), 1);
}

static void serve(IoLoop *io, const IoLoopConfig *config) {
  const GameEndpoint *web = &io->endpoints[WEB_ENDPOINT];
  if (config->web != NULL) {
    log_info("the viewer is at http%s://%s/", web->tls != NULL ? "s" : "", web->listener.address);
  }
  log_announce("http on %s", io->http_listener.address);
  if (config->web != NULL) {
    log_announce("web on %s%s", web->tls != NULL ? "wss://" : "", web->listener.address);
  }
  for (const GameEndpoint *endpoint = io->endpoints;
       endpoint < io->endpoints + config->listen_count; endpoint++) {
    log_announce("listening on %s%s", endpoint->tls != NULL ? "tls://" : "",
                 endpoint->listener.address);
    if (config->listening != NULL) {
      config->listening(config->listening_user, endpoint->listener.address);
    }
  }
  if (config->agones_port != 0) {
    io->agones = agones_start(&io->loop, &io->peer_set, config->agones_port);
  }
  while (!io->stopping || io->peer_set.peers != NULL) {
    uv_run(&io->loop, UV_RUN_ONCE);
  }
  sim_loop_stop(io->peer_set.sim_loop);
  peer_set_deliver(&io->peer_set);
}

bool io_loop_check(const IoLoopConfig *config, Status *status) {
  IoLoop io = {.config = config};
  bool ok = load_tls(&io, status);
  SSL_CTX_free(io.tls);
  return ok;
}

bool io_loop_run(SimLoop *sim_loop, const IoLoopConfig *config, Status *status) {
  log_start_threads();
  IoLoop io = {.config = config,
               .peer_set = {.sim_loop = sim_loop, .transport = &connection_transport},
               .limiter.max_per_address = config->max_handshakes,
               .origins = {config->allowed_origins, sim_loop->server.seats.config.keys != NULL},
               .http = {.peer_set = &io.peer_set, .reloads = &io.reloads}};
  int error = uv_loop_init(&io.loop);
  if (error != 0) {
    return status_fail(status, STATUS_UNAVAILABLE, "", "no event loop: %s", uv_strerror(error));
  }
  uv_async_init(&io.loop, &io.outbox_ready, on_outbox_ready);
  io.outbox_ready.data = &io;
  uv_timer_init(&io.loop, &io.chunks);
  io.chunks.data = &io.peer_set;
  uv_timer_init(&io.loop, &io.drain);
  io.drain.data = &io;
  watchdog_start(&io.watchdog, &io.loop, &sim_loop->server.stats, config->max_stall_seconds);
  uv_check_init(&io.loop, &io.polled);
  io.polled.data = &io;
  uv_check_start(&io.polled, on_polled);
  for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
    uv_signal_init(&io.loop, &io.signals[i]);
    io.signals[i].data = &io;
    uv_signal_start(&io.signals[i], on_signal, handled_signals[i]);
  }

  bool ok = peer_set_start_threads(&io.peer_set, count_threads(config), status) &&
            open_listeners(&io, config, status) &&
            sim_loop_start(sim_loop, wake, &io.outbox_ready, status);
  if (ok) {
    serve(&io, config);
  }

  close_listeners(&io);
  for (size_t i = 0; i < COUNT_OF(io.endpoints); i++) {
    lane_socket_close(&io.endpoints[i].lanes);
  }
  agones_stop(io.agones);
  uv_close((uv_handle_t *)&io.chunks, NULL);
  uv_close((uv_handle_t *)&io.drain, NULL);
  uv_close((uv_handle_t *)&io.watchdog.timer, NULL);
  uv_close((uv_handle_t *)&io.polled, NULL);
  uv_close((uv_handle_t *)&io.outbox_ready, NULL);
  for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
    uv_close((uv_handle_t *)&io.signals[i], NULL);
    signal(handled_signals[i], SIG_IGN);
  }
  uv_run(&io.loop, UV_RUN_DEFAULT);
  uv_loop_close(&io.loop);
  agones_shut_down(io.agones);
  peer_set_deinit(&io.peer_set);
  hash_map_free(&io.limiter.counts);
  bytes_free(&io.limiter.readers);
  SSL_CTX_free(io.tls);
  if (io.peer_set.failed) {
    *status = sim_loop->server.sim->failure;
  }
  return ok && !io.peer_set.failed;
}
