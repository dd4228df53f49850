#include "server/ops/watchdog.h"

#include <stdlib.h>

#include "platform/log.h"

enum { ROUND_MS = 1000 };

// Counts timer rounds and not clock time, so a process that was suspended as a whole survives.
static void on_round(uv_timer_t *timer) {
  Watchdog *watchdog = timer->data;
  uint64_t ticks = server_stats_read(watchdog->stats).ticks;
  watchdog->stalled_seconds = ticks == watchdog->ticks ? watchdog->stalled_seconds + 1 : 0;
  watchdog->ticks = ticks;
  if (watchdog->stalled_seconds >= watchdog->limit_seconds) {
    log_error("no tick has ended for %u s (--max-stall), so the process is ending",
              watchdog->stalled_seconds);
    _Exit(EXIT_FAILURE);
  }
}

void watchdog_start(Watchdog *watchdog, uv_loop_t *loop, ServerStats *stats,
                    uint32_t limit_seconds) {
  *watchdog = (Watchdog){.stats = stats, .limit_seconds = limit_seconds};
  uv_timer_init(loop, &watchdog->timer);
  watchdog->timer.data = watchdog;
  if (limit_seconds > 0) {
    uv_timer_start(&watchdog->timer, on_round, ROUND_MS, ROUND_MS);
  }
}
