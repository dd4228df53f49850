#include "net/server.h"

#include <sched.h>
#include <stdlib.h>

#include "base/log.h"
#include "net/agones.h"
#include "net/connection.h"
#include "net/http.h"
#include "net/watchdog.h"

static const int handled_signals[] = {SIGINT, SIGTERM, SIGHUP};
enum {
  CHUNK_INTERVAL_MS = 3,
  DRAIN_INTERVAL_MS = 100,
  USUAL_MOST_HANDS = 8,
  WEB_DOOR = MAX_LISTENERS
};

typedef struct Server {
  const ServerConfig *config;
  uv_loop_t loop;
  uv_async_t notes;
  uv_signal_t signals[COUNT_OF(handled_signals)];
  uv_timer_t chunks;
  uv_timer_t drain;
  uint64_t drain_ends_ms;
  uv_check_t polled;
  Door doors[MAX_LISTENERS + 1];
  Lobby lobby;
  Origins origins;
  SSL_CTX *tls;
  Listener http_listener;
  Hub hub;
  Http http;
  Reloads reloads;
  Agones *agones;
  Watchdog watchdog;
  bool stopping;
} Server;

static void close_listeners(Server *server) {
  for (size_t i = 0; i < COUNT_OF(server->doors); i++) {
    listener_close(&server->doors[i].listener);
  }
  listener_close(&server->http_listener);
  http_close_all(&server->http);
}

static void begin_stopping(Server *server, const char *why) {
  if (server->stopping) {
    return;
  }
  server->stopping = true;
  log_info("%s", why);
  close_listeners(server);
  Status reason;
  status_fail(&reason, STATUS_UNAVAILABLE, "", "%s", why);
  for (Peer *peer = server->hub.peers; peer != NULL; peer = peer->next) {
    if (peer->carrier != NULL) {
      connection_dismiss(peer->carrier, &reason);
    }
  }
}

static void on_drain_due(uv_timer_t *timer) {
  Server *server = timer->data;
  // With no key there are no roles, so any client may be a player.
  Access players = server->origins.has_key ? ACCESS_PLAYER : ACCESS_LOGIC;
  if (hub_count_clients(&server->hub, players) == 0 ||
      uv_now(timer->loop) >= server->drain_ends_ms) {
    begin_stopping(server, "the server is stopping");
  }
}

// Asked a second time, it waits no longer.
static void begin_draining(Server *server) {
  bool is_again = atomic_exchange(&server->hub.service->host.seats.is_closed, true);
  uint32_t seconds = is_again ? 0 : server->config->drain_seconds;
  if (seconds > 0) {
    log_info("draining: it admits no new player, and stops once the last has left or in %u s",
             seconds);
  }
  server->drain_ends_ms = uv_now(&server->loop) + seconds * 1000ULL;
  uv_timer_start(&server->drain, on_drain_due, 0, DRAIN_INTERVAL_MS);
}

// Connections that are open keep the context that they began with.
static bool load_tls(Server *server, Status *status) {
  const ServerConfig *config = server->config;
  if (config->tls_certificate == NULL || config->tls_key == NULL) {
    return config->tls_certificate == config->tls_key ||
           status_fail(status, STATUS_INVALID, "", "--tls-cert and --tls-key go together");
  }
  SSL_CTX *tls = tls_load(config->tls_certificate, config->tls_key, status);
  if (tls == NULL) {
    return false;
  }
  for (Door *door = server->doors; door < server->doors + COUNT_OF(server->doors); door++) {
    door->tls = door->tls != NULL ? tls : NULL;
  }
  SSL_CTX_free(server->tls);
  server->tls = tls;
  server->reloads.certificate_expires = tls_expiry(tls);
  return true;
}

static void reload(Server *server) {
  Keyring *keys = server->hub.service->host.seats.config.keys;
  Status status;
  bool has_keys = keys == NULL || keyring_load(keys, &status);
  if (!has_keys) {
    log_error("the keys stay as they were: %s: %s", status.field, status.message);
  }
  bool has_tls = load_tls(server, &status);
  if (!has_tls) {
    log_error("the certificate stays as it was: %s", status.message);
  }
  server->reloads.count++;
  server->reloads.failures += !has_keys || !has_tls;
  if (has_keys && has_tls) {
    log_info("reloaded keys and certificates");
  }
}

static void on_signal(uv_signal_t *signal, int number) {
  (number == SIGHUP ? reload : begin_draining)(signal->data);
}

static void on_polled(uv_check_t *check) {
  Server *server = check->data;
  connections_take_input(&server->lobby, server->hub.crew);
}

static void on_chunks_due(uv_timer_t *timer) {
  Hub *hub = timer->data;
  hub_send_chunks(hub);
  if (hub->fetchers.first == NULL) {
    uv_timer_stop(timer);
  }
}

static void on_notes(uv_async_t *notes) {
  Server *server = notes->data;
  hub_deliver(&server->hub);
  if (server->hub.fetchers.first != NULL && !uv_is_active((uv_handle_t *)&server->chunks)) {
    uv_timer_start(&server->chunks, on_chunks_due, 0, CHUNK_INTERVAL_MS);
  }
  if (server->hub.failed) {
    begin_stopping(server, "the server is stopping, because its device has failed");
  }
}

static void wake(void *notes) { uv_async_send(notes); }

static bool skip_prefix(const char **text, const char *prefix) {
  bool has_it = strncmp(*text, prefix, strlen(prefix)) == 0;
  *text += has_it ? strlen(prefix) : 0;
  return has_it;
}

static bool open_door(Server *server, const ServerConfig *config, size_t number, Status *status) {
  Door *door = &server->doors[number];
  bool is_web = number == WEB_DOOR;
  const char *address = is_web ? config->web : config->listen[number];
  bool has_tls = !skip_prefix(&address, is_web ? "ws://" : "tcp://") &&
                 skip_prefix(&address, is_web ? "wss://" : "tls://");
  if (has_tls && server->tls == NULL) {
    return status_fail(status, STATUS_INVALID, "", "TLS on %s needs --tls-cert and --tls-key",
                       address);
  }
  *door = (Door){.hub = &server->hub,
                 .lobby = &server->lobby,
                 .tls = has_tls ? server->tls : NULL,
                 .origins = is_web ? &server->origins : NULL};
  ListenerDef def = {address, !server->origins.has_key && !config->allow_unauthenticated,
                     !is_web && !config->no_udp, connection_accept, door};
  bool ok = listener_open(&door->listener, &server->loop, &def, status);
  if (door->listener.udp_socket >= 0) {
    lanes_open(&door->lanes, &server->loop, door->listener.udp_socket, &server->hub);
  }
  return ok;
}

static bool open_listeners(Server *server, const ServerConfig *config, Status *status) {
  bool ok = load_tls(server, status) &&
            (config->web == NULL || open_door(server, config, WEB_DOOR, status));
  bool uses_tls = server->doors[WEB_DOOR].tls != NULL;
  for (uint32_t i = 0; ok && i < config->listen_count; i++) {
    ok = open_door(server, config, i, status);
    uses_tls = uses_tls || server->doors[i].tls != NULL;
  }
  ListenerDef http = {config->http, .on_connection = http_accept, .user = &server->http};
  return ok &&
         (server->tls == NULL || uses_tls ||
          status_fail(status, STATUS_INVALID, "",
                      "--tls-cert would protect nothing: start a --listen with tls://, or --web "
                      "with wss://")) &&
         listener_open(&server->http_listener, &server->loop, &http, status);
}

// Half the processors are left to the simulation and the system.
static uint32_t count_hands(const ServerConfig *config) {
  cpu_set_t processors;
  int half =
      sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors) / 2 : 1;
  return config->stream_threads > 0 ? config->stream_threads
                                    : (uint32_t)max_int(min_int(half, USUAL_MOST_HANDS), 1);
}

static void serve(Server *server, const ServerConfig *config) {
  const Door *web = &server->doors[WEB_DOOR];
  if (config->web != NULL) {
    log_info("the viewer is at http%s://%s/", web->tls != NULL ? "s" : "", web->listener.address);
  }
  log_announce("http on %s", server->http_listener.address);
  if (config->web != NULL) {
    log_announce("web on %s%s", web->tls != NULL ? "wss://" : "", web->listener.address);
  }
  for (const Door *door = server->doors; door < server->doors + config->listen_count; door++) {
    log_announce("listening on %s%s", door->tls != NULL ? "tls://" : "", door->listener.address);
    if (config->listening != NULL) {
      config->listening(config->listening_user, door->listener.address);
    }
  }
  if (config->agones_port != 0) {
    server->agones = agones_start(&server->loop, &server->hub, config->agones_port);
  }
  while (!server->stopping || server->hub.peers != NULL) {
    uv_run(&server->loop, UV_RUN_ONCE);
  }
  service_stop(server->hub.service);
  hub_deliver(&server->hub);
}

bool server_check(const ServerConfig *config, Status *status) {
  Server server = {.config = config};
  bool ok = load_tls(&server, status);
  SSL_CTX_free(server.tls);
  return ok;
}

bool server_run(Service *service, const ServerConfig *config, Status *status) {
  log_start_threads();
  Server server = {.config = config,
                   .hub = {.service = service, .carriage = &connection_carriage},
                   .lobby.most_each = config->max_handshakes,
                   .origins = {config->allowed_origins, service->host.seats.config.keys != NULL},
                   .http = {.hub = &server.hub, .reloads = &server.reloads}};
  int error = uv_loop_init(&server.loop);
  if (error != 0) {
    return status_fail(status, STATUS_UNAVAILABLE, "", "no event loop: %s", uv_strerror(error));
  }
  uv_async_init(&server.loop, &server.notes, on_notes);
  server.notes.data = &server;
  uv_timer_init(&server.loop, &server.chunks);
  server.chunks.data = &server.hub;
  uv_timer_init(&server.loop, &server.drain);
  server.drain.data = &server;
  watchdog_start(&server.watchdog, &server.loop, &service->host.vitals, config->max_stall_seconds);
  uv_check_init(&server.loop, &server.polled);
  server.polled.data = &server;
  uv_check_start(&server.polled, on_polled);
  for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
    uv_signal_init(&server.loop, &server.signals[i]);
    server.signals[i].data = &server;
    uv_signal_start(&server.signals[i], on_signal, handled_signals[i]);
  }

  bool ok = hub_hire(&server.hub, count_hands(config), status) &&
            open_listeners(&server, config, status) &&
            service_start(service, wake, &server.notes, status);
  if (ok) {
    serve(&server, config);
  }

  close_listeners(&server);
  for (size_t i = 0; i < COUNT_OF(server.doors); i++) {
    lanes_close(&server.doors[i].lanes);
  }
  agones_stop(server.agones);
  uv_close((uv_handle_t *)&server.chunks, NULL);
  uv_close((uv_handle_t *)&server.drain, NULL);
  uv_close((uv_handle_t *)&server.watchdog.timer, NULL);
  uv_close((uv_handle_t *)&server.polled, NULL);
  uv_close((uv_handle_t *)&server.notes, NULL);
  for (size_t i = 0; i < COUNT_OF(handled_signals); i++) {
    uv_close((uv_handle_t *)&server.signals[i], NULL);
    signal(handled_signals[i], SIG_IGN);
  }
  uv_run(&server.loop, UV_RUN_DEFAULT);
  uv_loop_close(&server.loop);
  agones_shut_down(server.agones);
  hub_deinit(&server.hub);
  table_free(&server.lobby.counts);
  bytes_free(&server.lobby.readers);
  SSL_CTX_free(server.tls);
  if (server.hub.failed) {
    *status = service->host.sim->failure;
  }
  return ok && !server.hub.failed;
}
