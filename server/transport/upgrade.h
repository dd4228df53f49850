// Answers the HTTP request that opens a WebSocket (RFC 6455), and checks its origin. Any other GET
// or HEAD is for the viewer.
#ifndef JOUNCE_SERVER_TRANSPORT_UPGRADE_H
#define JOUNCE_SERVER_TRANSPORT_UPGRADE_H

#include <stdbool.h>

#include "common/base/memory.h"

#define UPGRADE_MAX_BYTES 32768

typedef struct OriginPolicy {
  const char *allowed; // separated by commas, or "*"; may be NULL
  bool has_key;
} OriginPolicy;

typedef enum UpgradeResult { UPGRADE_REFUSED, UPGRADE_ACCEPTED, UPGRADE_VIEWER_FILE } UpgradeResult;

// `request` ends with its empty line, unless it is too long.
UpgradeResult upgrade_answer(const OriginPolicy *origins, const uint8_t *request, size_t size,
                             Bytes *response);

#endif
