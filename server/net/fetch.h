// One blocking HTTP request to this machine, for a health probe or a sidecar.
#ifndef JOUNCE_NET_FETCH_H
#define JOUNCE_NET_FETCH_H

#include "base/memory.h"
#include "base/status.h"

// `address` is "HOST:PORT" or "unix:PATH", and `json` may be NULL. Fails unless a successful
// response comes within two seconds.
bool fetch(const char *method, const char *address, const char *path, const char *json,
           Status *status);

// Makes a GET request, and appends the body to `response`.
bool fetch_page(const char *address, const char *path, Bytes *response, Status *status);

#endif
