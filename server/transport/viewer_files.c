#include "server/transport/viewer_files.h"

#include <http_parser.h>
#include <stdlib.h>
#include <string.h>

static const char text_type[] = "text/plain; charset=utf-8";

// The Content-Security-Policy. The decoders for a dropped glTF file are WebAssembly, which only our
// own script can compile.
static const char policy[] =
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'";

static const char no_viewer[] =
    "This jounced was built without its viewer. To get it, run ./dev build in the source tree,\n"
    "which needs Node 18 or later, and start the new build/jounced.\n"
    "WebSocket clients can connect to this port all the same.\n";

typedef struct ResponseBody {
  const char *type;
  const void *data;
  size_t size;
  bool is_gzip;
} ResponseBody;

static const char *type_of(const char *name) {
  static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                         {".js", "text/javascript; charset=utf-8"},
                                         {".css", "text/css; charset=utf-8"},
                                         {".svg", "image/svg+xml"},
                                         {".wasm", "application/wasm"}};
  const char *suffix = strrchr(name, '.');
  for (size_t i = 0; suffix != NULL && i < COUNT_OF(types); i++) {
    if (strcmp(suffix, types[i][0]) == 0) {
      return types[i][1];
    }
  }
  return text_type;
}

// A weight of 0, as in "gzip;q=0", refuses gzip.
static bool accepts_gzip(const char *encodings) {
  const char *entry = strcasestr(encodings, "gzip");
  const char *after = entry != NULL ? entry + strcspn(entry, ",=") : NULL;
  return after != NULL && (*after != '=' || strtod(after + 1, NULL) > 0);
}

static void respond(const ViewerRequest *request, enum http_status code, ResponseBody content,
                    Bytes *response) {
  bytes_print(response,
              "HTTP/1.1 %d %s\r\nContent-Type: %s\r\nContent-Length: %zu\r\n%s"
              "Vary: Accept-Encoding\r\nCache-Control: no-cache\r\n"
              "Content-Security-Policy: %s\r\nX-Content-Type-Options: nosniff\r\n"
              "Referrer-Policy: no-referrer\r\nConnection: close\r\n\r\n",
              code, http_status_str(code), content.type, content.size,
              content.is_gzip ? "Content-Encoding: gzip\r\n" : "", policy);
  if (request->wants_body) {
    bytes_append(response, content.data, content.size);
  }
}

static ResponseBody text_of(const char *text) {
  return (ResponseBody){text_type, text, strlen(text), false};
}

static ResponseBody content_of(const ViewerFile *file, bool is_gzip) {
  const uint8_t *start = is_gzip ? file->gzip : file->plain;
  const uint8_t *end = is_gzip ? file->gzip_end : file->plain_end;
  return (ResponseBody){type_of(file->name), start, (uintptr_t)end - (uintptr_t)start, is_gzip};
}

void viewer_files_respond(const ViewerRequest *request, Bytes *response) {
  bool is_root = strcmp(request->path, "/") == 0;
  const char *name = is_root ? "/index.html" : request->path;
  const ViewerFile *file = page_files;
  while (file->name != NULL && strcmp(file->name, name) != 0) {
    file++;
  }
  if (file->name != NULL) {
    respond(request, HTTP_STATUS_OK, content_of(file, accepts_gzip(request->encodings)), response);
  } else if (is_root) {
    respond(request, HTTP_STATUS_SERVICE_UNAVAILABLE, text_of(no_viewer), response);
  } else {
    respond(request, HTTP_STATUS_NOT_FOUND, text_of("The viewer is at /.\n"), response);
  }
}
