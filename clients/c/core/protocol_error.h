// The failure for data from a server that break the protocol.
#ifndef JOUNCE_CLIENTS_C_CORE_PROTOCOL_ERROR_H
#define JOUNCE_CLIENTS_C_CORE_PROTOCOL_ERROR_H

#include "common/base/status.h"

// Ticks must be below this, so that a double holds them exactly.
#define TICK_LIMIT (1ULL << 53U)

// Returns false.
static inline bool protocol_error(Status *status, const char *problem) {
  status_fail(status, STATUS_MALFORMED, "", "the server's data is not Jounce's protocol: %s",
              problem);
  return false;
}

#endif
