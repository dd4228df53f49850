#include "server/ops/http.h"

#include <http_parser.h>
#include <stdlib.h>

#include "common/base/memory.h"
#include "server/transport/listener.h"

enum { HTTP_TIMEOUT_MS = 5000, MAX_HTTP_CONNECTIONS = 64 };

struct HttpConnection {
  StreamSocket socket;
  uv_timer_t timer;
  uv_write_t write;
  int open_handles;
  HttpServer *http;
  HttpConnection *next;
  http_parser parser;
  char input[1024];
  char target[64]; // truncated if longer
  bool complete;
  Bytes response;
};

static void on_closed(uv_handle_t *handle) {
  HttpConnection *connection = handle->data;
  if (--connection->open_handles == 0) {
    bytes_free(&connection->response);
    free(connection);
  }
}

static void close_connection(HttpConnection *connection) {
  for (HttpConnection **link = &connection->http->connections; *link != NULL;
       link = &(*link)->next) {
    if (*link == connection) {
      *link = connection->next;
      uv_close(&connection->socket.handle, on_closed);
      uv_close((uv_handle_t *)&connection->timer, on_closed);
      return;
    }
  }
}

static enum http_status route(HttpConnection *connection, Bytes *body) {
  if (!connection->complete) {
    return HTTP_STATUS_BAD_REQUEST;
  }
  if (connection->parser.method != HTTP_GET && connection->parser.method != HTTP_HEAD) {
    return HTTP_STATUS_NOT_IMPLEMENTED;
  }
  connection->target[strcspn(connection->target, "?")] = '\0';
  const PeerSet *peer_set = connection->http->peer_set;
  if (strcmp(connection->target, "/metrics") == 0) {
    metrics_write(peer_set, connection->http->reloads, body);
    return HTTP_STATUS_OK;
  }
  bool asks_ready = strcmp(connection->target, "/readyz") == 0;
  if (asks_ready || strcmp(connection->target, "/healthz") == 0) {
    StatsSample sample = server_stats_read(&peer_set->sim_loop->server.stats);
    return server_stats_is_healthy(&sample) && !(asks_ready && peer_set_is_refusing(peer_set))
               ? HTTP_STATUS_OK
               : HTTP_STATUS_SERVICE_UNAVAILABLE;
  }
  return HTTP_STATUS_NOT_FOUND;
}

static void on_written(uv_write_t *write, int error) {
  (void)error;
  close_connection(write->handle->data);
}

static void respond(HttpConnection *connection) {
  Bytes body = {0};
  enum http_status code = route(connection, &body);
  if (body.size == 0) {
    bytes_print(&body, "%s\n", http_status_str(code));
  }
  bytes_print(&connection->response,
              "HTTP/1.1 %d %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
              "Content-Length: %zu\r\nConnection: close\r\n\r\n",
              code, http_status_str(code), body.size);
  bytes_append(&connection->response, body.data,
               connection->parser.method == HTTP_HEAD ? 0 : body.size);
  bytes_free(&body);
  uv_read_stop(&connection->socket.stream);
  uv_buf_t buffer = {(char *)connection->response.data, connection->response.size};
  if (uv_write(&connection->write, &connection->socket.stream, &buffer, 1, on_written) != 0) {
    close_connection(connection);
  }
}

static int on_target(http_parser *parser, const char *part, size_t size) {
  HttpConnection *connection = parser->data;
  size_t length = strlen(connection->target);
  snprintf(connection->target + length, sizeof connection->target - length, "%.*s", (int)size,
           part);
  return 0;
}

static int on_complete(http_parser *parser) {
  ((HttpConnection *)parser->data)->complete = true;
  http_parser_pause(parser, 1);
  return 0;
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
  (void)suggested;
  HttpConnection *connection = handle->data;
  *buffer = uv_buf_init(connection->input, sizeof connection->input);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
  static const http_parser_settings settings = {.on_url = on_target,
                                                .on_message_complete = on_complete};
  HttpConnection *connection = stream->data;
  if (count < 0) {
    close_connection(connection);
  } else if (count > 0) {
    http_parser_execute(&connection->parser, &settings, buffer->base, (size_t)count);
    if (connection->complete || connection->parser.http_errno != HPE_OK) {
      respond(connection);
    }
  }
}

static void on_timeout(uv_timer_t *timer) { close_connection(timer->data); }

// Idle connections must not keep a health check out, so at the limit the oldest is closed.
static void evict_oldest(HttpServer *http) {
  HttpConnection *connection = http->connections;
  for (int count = 1; connection != NULL && count < MAX_HTTP_CONNECTIONS; count++) {
    connection = connection->next;
  }
  if (connection != NULL) {
    close_connection(connection);
  }
}

void http_accept(uv_stream_t *listening, int error) {
  if (error != 0) {
    return;
  }
  HttpServer *http = listening->data;
  evict_oldest(http);
  HttpConnection *connection = memory_zeroed(1, sizeof *connection);
  connection->open_handles = 2;
  connection->http = http;
  connection->next = http->connections;
  http->connections = connection;
  http_parser_init(&connection->parser, HTTP_REQUEST);
  uv_timer_init(listening->loop, &connection->timer);
  connection->parser.data = connection->timer.data = connection;
  uv_timer_start(&connection->timer, on_timeout, HTTP_TIMEOUT_MS, 0);
  if (!listener_accept(listening, &connection->socket, connection) ||
      uv_read_start(&connection->socket.stream, on_allocate, on_read) != 0) {
    close_connection(connection);
  }
}

void http_close_all(HttpServer *http) {
  while (http->connections != NULL) {
    close_connection(http->connections);
  }
}
