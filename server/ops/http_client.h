// One blocking HTTP request to this machine, for a health probe or a sidecar.
#ifndef JOUNCE_SERVER_OPS_HTTP_CLIENT_H
#define JOUNCE_SERVER_OPS_HTTP_CLIENT_H

#include "common/base/memory.h"
#include "common/base/status.h"

// `address` is "HOST:PORT" or "unix:PATH", and `json` may be NULL. Fails unless a successful
// response comes within two seconds.
bool http_client_request(const char *method, const char *address, const char *path,
                         const char *json, Status *status);

// Makes a GET request, and appends the body to `response`.
bool http_client_get(const char *address, const char *path, Bytes *response, Status *status);

#endif
