// Answers the HTTP request that opens a WebSocket (RFC 6455), and checks its origin. Any other GET
// or HEAD is for the viewer.
#ifndef JOUNCE_NET_UPGRADE_H
#define JOUNCE_NET_UPGRADE_H

#include <stdbool.h>

#include "base/memory.h"

#define UPGRADE_MAX_BYTES 32768

typedef struct Origins {
  const char *allowed; // separated by commas, or "*"; may be NULL
  bool has_key;
} Origins;

typedef enum Upgrade { UPGRADE_REFUSED, UPGRADE_ACCEPTED, UPGRADE_PAGE } Upgrade;

// `request` ends with its empty line, unless it is too long.
Upgrade upgrade_answer(const Origins *origins, const uint8_t *request, size_t size,
                       Bytes *response);

#endif
