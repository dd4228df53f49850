// The failure for data from a server that break the protocol.
#ifndef JOUNCE_GARBLED_H
#define JOUNCE_GARBLED_H

#include "base/status.h"

// Ticks must be below this, so that a double holds them exactly.
#define TICK_LIMIT (1ULL << 53U)

// Returns false.
static inline bool garbled(Status *status, const char *problem) {
  status_fail(status, STATUS_MALFORMED, "", "the server's data is not Jounce's protocol: %s",
              problem);
  return false;
}

#endif
