// Ends the process when ticks have stopped for good, as in a driver that never returns. Docker and
// systemd restart only what exits.
#ifndef JOUNCE_SERVER_OPS_WATCHDOG_H
#define JOUNCE_SERVER_OPS_WATCHDOG_H

#include <uv.h>

#include "server/state/server_stats.h"

typedef struct Watchdog {
  uv_timer_t timer; // the caller closes it
  ServerStats *stats;
  uint32_t limit_seconds;
  uint32_t stalled_seconds;
  uint64_t ticks;
} Watchdog;

// A limit of 0 disables the watchdog.
void watchdog_start(Watchdog *watchdog, uv_loop_t *loop, ServerStats *stats,
                    uint32_t limit_seconds);

#endif
