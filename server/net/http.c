#include "net/http.h"

#include <http_parser.h>
#include <stdlib.h>

#include "base/memory.h"
#include "net/listener.h"

enum { PROBE_TIMEOUT_MS = 5000, MAX_PROBES = 64 };

struct Probe {
  Socket socket;
  uv_timer_t timer;
  uv_write_t write;
  int open_handles;
  Http *http;
  Probe *next;
  http_parser parser;
  char input[1024];
  char target[64]; // cut short if it is longer
  bool complete;
  Bytes response;
};

static void on_closed(uv_handle_t *handle) {
  Probe *probe = handle->data;
  if (--probe->open_handles == 0) {
    bytes_free(&probe->response);
    free(probe);
  }
}

static void close_probe(Probe *probe) {
  for (Probe **link = &probe->http->probes; *link != NULL; link = &(*link)->next) {
    if (*link == probe) {
      *link = probe->next;
      uv_close(&probe->socket.handle, on_closed);
      uv_close((uv_handle_t *)&probe->timer, on_closed);
      return;
    }
  }
}

static enum http_status route(Probe *probe, Bytes *body) {
  if (!probe->complete) {
    return HTTP_STATUS_BAD_REQUEST;
  }
  if (probe->parser.method != HTTP_GET && probe->parser.method != HTTP_HEAD) {
    return HTTP_STATUS_NOT_IMPLEMENTED;
  }
  probe->target[strcspn(probe->target, "?")] = '\0';
  const Hub *hub = probe->http->hub;
  if (strcmp(probe->target, "/metrics") == 0) {
    metrics_write(hub, probe->http->reloads, body);
    return HTTP_STATUS_OK;
  }
  bool asks_ready = strcmp(probe->target, "/readyz") == 0;
  if (asks_ready || strcmp(probe->target, "/healthz") == 0) {
    Reading reading = vitals_read(&hub->service->host.vitals);
    return vitals_are_healthy(&reading) && !(asks_ready && hub_turns_away(hub))
               ? HTTP_STATUS_OK
               : HTTP_STATUS_SERVICE_UNAVAILABLE;
  }
  return HTTP_STATUS_NOT_FOUND;
}

static void on_written(uv_write_t *write, int error) {
  (void)error;
  close_probe(write->handle->data);
}

static void respond(Probe *probe) {
  Bytes body = {0};
  enum http_status code = route(probe, &body);
  if (body.size == 0) {
    bytes_print(&body, "%s\n", http_status_str(code));
  }
  bytes_print(&probe->response,
              "HTTP/1.1 %d %s\r\nContent-Type: text/plain; version=0.0.4; charset=utf-8\r\n"
              "Content-Length: %zu\r\nConnection: close\r\n\r\n",
              code, http_status_str(code), body.size);
  bytes_append(&probe->response, body.data, probe->parser.method == HTTP_HEAD ? 0 : body.size);
  bytes_free(&body);
  uv_read_stop(&probe->socket.stream);
  uv_buf_t buffer = {(char *)probe->response.data, probe->response.size};
  if (uv_write(&probe->write, &probe->socket.stream, &buffer, 1, on_written) != 0) {
    close_probe(probe);
  }
}

static int on_target(http_parser *parser, const char *part, size_t size) {
  Probe *probe = parser->data;
  size_t length = strlen(probe->target);
  snprintf(probe->target + length, sizeof probe->target - length, "%.*s", (int)size, part);
  return 0;
}

static int on_complete(http_parser *parser) {
  ((Probe *)parser->data)->complete = true;
  http_parser_pause(parser, 1);
  return 0;
}

static void on_allocate(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer) {
  (void)suggested;
  Probe *probe = handle->data;
  *buffer = uv_buf_init(probe->input, sizeof probe->input);
}

static void on_read(uv_stream_t *stream, ssize_t count, const uv_buf_t *buffer) {
  static const http_parser_settings settings = {.on_url = on_target,
                                                .on_message_complete = on_complete};
  Probe *probe = stream->data;
  if (count < 0) {
    close_probe(probe);
  } else if (count > 0) {
    http_parser_execute(&probe->parser, &settings, buffer->base, (size_t)count);
    if (probe->complete || probe->parser.http_errno != HPE_OK) {
      respond(probe);
    }
  }
}

static void on_timeout(uv_timer_t *timer) { close_probe(timer->data); }

// Idle connections must not keep a health check out, so the oldest gives way.
static void make_room(Http *http) {
  Probe *probe = http->probes;
  for (int count = 1; probe != NULL && count < MAX_PROBES; count++) {
    probe = probe->next;
  }
  if (probe != NULL) {
    close_probe(probe);
  }
}

void http_accept(uv_stream_t *server, int error) {
  if (error != 0) {
    return;
  }
  Http *http = server->data;
  make_room(http);
  Probe *probe = memory_zeroed(1, sizeof *probe);
  probe->open_handles = 2;
  probe->http = http;
  probe->next = http->probes;
  http->probes = probe;
  http_parser_init(&probe->parser, HTTP_REQUEST);
  uv_timer_init(server->loop, &probe->timer);
  probe->parser.data = probe->timer.data = probe;
  uv_timer_start(&probe->timer, on_timeout, PROBE_TIMEOUT_MS, 0);
  if (!listener_accept(server, &probe->socket, probe) ||
      uv_read_start(&probe->socket.stream, on_allocate, on_read) != 0) {
    close_probe(probe);
  }
}

void http_close_all(Http *http) {
  while (http->probes != NULL) {
    close_probe(http->probes);
  }
}
