#include "server/transport/upgrade.h"

#include <arpa/inet.h>
#include <http_parser.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <stdio.h>
#include <string.h>

#include "server/transport/viewer_files.h"

enum {
  HEADER_HOST,
  HEADER_ORIGIN,
  HEADER_CONNECTION,
  HEADER_UPGRADE,
  HEADER_KEY,
  HEADER_VERSION,
  HEADER_ENCODINGS,
  HEADER_COUNT
};
enum { VALUE_BYTES = 300, KEY_DIGITS = 24 };

typedef struct UpgradeHeaders {
  char path[VALUE_BYTES];
  size_t current;
  bool has[HEADER_COUNT + 1];
  char values[HEADER_COUNT + 1][VALUE_BYTES]; // a value that is truncated matches nothing
} UpgradeHeaders;

static bool is_same(const char *text, const char *span, size_t size) {
  return strlen(text) == size && strncasecmp(text, span, size) == 0;
}

static int on_url(http_parser *parser, const char *url, size_t size) {
  UpgradeHeaders *headers = parser->data;
  snprintf(headers->path, VALUE_BYTES, "%.*s", (int)size, url);
  headers->path[strcspn(headers->path, "?")] = '\0';
  return 0;
}

static int on_name(http_parser *parser, const char *name, size_t size) {
  static const char *const names[HEADER_COUNT] = {"Host",
                                                  "Origin",
                                                  "Connection",
                                                  "Upgrade",
                                                  "Sec-WebSocket-Key",
                                                  "Sec-WebSocket-Version",
                                                  "Accept-Encoding"};
  UpgradeHeaders *headers = parser->data;
  headers->current = 0;
  while (headers->current < HEADER_COUNT && !is_same(names[headers->current], name, size)) {
    headers->current++;
  }
  headers->has[headers->current] = true;
  return 0;
}

// White space around a value is no part of it (RFC 9110). The parser drops only what comes before.
static int on_value(http_parser *parser, const char *value, size_t size) {
  UpgradeHeaders *headers = parser->data;
  while (size > 0 && (value[size - 1] == ' ' || value[size - 1] == '\t')) {
    size--;
  }
  snprintf(headers->values[headers->current], VALUE_BYTES, "%.*s", (int)size, value);
  return 0;
}

// The size of an origin without what does not change it: the slash that ends an address copied from
// a browser, and the scheme's default port (RFC 6454).
static size_t trim_origin(const char *origin, size_t size) {
  static const char *const defaults[][2] = {{"http://", ":80"}, {"https://", ":443"}};
  size -= size > 0 && origin[size - 1] == '/';
  for (size_t i = 0; i < COUNT_OF(defaults); i++) {
    size_t scheme = strlen(defaults[i][0]);
    size_t port = strlen(defaults[i][1]);
    if (size > scheme + port && is_same(defaults[i][0], origin, scheme) &&
        is_same(defaults[i][1], origin + size - port, port)) {
      return size - port;
    }
  }
  return size;
}

static bool is_same_origin(const char *origin, const char *span, size_t size) {
  size = trim_origin(span, size);
  return trim_origin(origin, strlen(origin)) == size && strncasecmp(origin, span, size) == 0;
}

// Whether an item of a list with commas matches `text`. The list may be NULL.
static bool is_listed(const char *list, const char *text,
                      bool (*matches)(const char *text, const char *item, size_t size)) {
  static const char separators[] = ", \t";
  for (size_t size = 0; list != NULL && *(list += strspn(list, separators)) != '\0'; list += size) {
    size = strcspn(list, separators);
    if (matches(text, list, size)) {
      return true;
    }
  }
  return false;
}

// The host header has no scheme, and a proxy may have terminated TLS, so the origin's scheme is
// assumed.
static bool is_origin_of_host(const char *origin, const char *hostname) {
  char own[VALUE_BYTES + sizeof "://" + VALUE_BYTES];
  int size = snprintf(own, sizeof own, "%.*s://%s", (int)strcspn(origin, ":"), origin, hostname);
  return is_same_origin(origin, own, (size_t)size);
}

static bool names_loopback(const char *hostname) {
  char name[VALUE_BYTES];
  snprintf(name, sizeof name, "%.*s", (int)strcspn(hostname, ":"), hostname);
  struct in_addr address;
  return strcasecmp(name, "localhost") == 0 || strncmp(hostname, "[::1]", strlen("[::1]")) == 0 ||
         (inet_pton(AF_INET, name, &address) == 1 &&
          ntohl(address.s_addr) >> 24U == IN_LOOPBACKNET);
}

// By DNS rebinding, any web page can make its own name resolve to this machine. So with no key, a
// same-origin request is trusted only under a loopback name.
static bool is_origin_allowed(const OriginPolicy *origins, const UpgradeHeaders *headers) {
  const char *origin = headers->values[HEADER_ORIGIN];
  const char *hostname = headers->values[HEADER_HOST];
  return !headers->has[HEADER_ORIGIN] || is_listed(origins->allowed, "*", is_same) ||
         is_listed(origins->allowed, origin, is_same_origin) ||
         (is_origin_of_host(origin, hostname) && (origins->has_key || names_loopback(hostname)));
}

static UpgradeResult refuse(enum http_status code, const char *why, Bytes *response) {
  bytes_print(response,
              "HTTP/1.1 %d %s\r\nContent-Type: text/plain\r\nContent-Length: %zu\r\n"
              "Sec-WebSocket-Version: 13\r\nConnection: close\r\n\r\n%s\n",
              code, http_status_str(code), strlen(why) + 1, why);
  return UPGRADE_REFUSED;
}

UpgradeResult upgrade_answer(const OriginPolicy *origins, const uint8_t *request, size_t size,
                             Bytes *response) {
  if (size > UPGRADE_MAX_BYTES) {
    return refuse(HTTP_STATUS_REQUEST_HEADER_FIELDS_TOO_LARGE, "The limit is 32 KiB.", response);
  }
  static const http_parser_settings settings = {
      .on_url = on_url, .on_header_field = on_name, .on_header_value = on_value};
  UpgradeHeaders headers = {0};
  http_parser parser = {.data = &headers};
  http_parser_init(&parser, HTTP_REQUEST);
  http_parser_execute(&parser, &settings, (const char *)request, size);
  bool wants_websocket = is_listed(headers.values[HEADER_UPGRADE], "websocket", is_same);
  // http_parser misses the "upgrade" token when a tab follows it.
  bool wants_upgrade =
      parser.upgrade || is_listed(headers.values[HEADER_CONNECTION], "upgrade", is_same);
  if (parser.http_errno == HPE_OK && !wants_websocket &&
      (parser.method == HTTP_GET || parser.method == HTTP_HEAD)) {
    ViewerRequest page = {headers.path, headers.values[HEADER_ENCODINGS],
                          parser.method == HTTP_GET};
    viewer_files_respond(&page, response);
    return UPGRADE_VIEWER_FILE;
  }
  if (parser.http_errno != HPE_OK || !wants_upgrade || parser.method != HTTP_GET ||
      !wants_websocket || strcmp(headers.values[HEADER_VERSION], "13") != 0 ||
      strlen(headers.values[HEADER_KEY]) != KEY_DIGITS) {
    return refuse(HTTP_STATUS_UPGRADE_REQUIRED, "This port takes WebSocket connections.", response);
  }
  if (!is_origin_allowed(origins, &headers)) {
    return refuse(HTTP_STATUS_FORBIDDEN,
                  "This Origin is not among those of --allow-origin. For the server's own pages, a "
                  "proxy must pass on the browser's Host, with its port.",
                  response);
  }
  char keyed[VALUE_BYTES + 40];
  int length = snprintf(keyed, sizeof keyed, "%s258EAFA5-E914-47DA-95CA-C5AB0DC85B11",
                        headers.values[HEADER_KEY]);
  uint8_t digest[SHA_DIGEST_LENGTH];
  uint8_t accept[2 * SHA_DIGEST_LENGTH];
  EVP_EncodeBlock(accept, SHA1((const uint8_t *)keyed, (size_t)length, digest), sizeof digest);
  bytes_print(response,
              "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
              "Sec-WebSocket-Accept: %s\r\n\r\n",
              accept);
  return UPGRADE_ACCEPTED;
}
