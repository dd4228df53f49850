// A world's time as a client knows it. The caller supplies its own time, in seconds.
#ifndef JOUNCE_CLIENTS_C_CORE_REPLICATION_TIMING_H
#define JOUNCE_CLIENTS_C_CORE_REPLICATION_TIMING_H

#include <stdbool.h>

#include "common/wire/schema.h"

// The world's clock on the server, as estimated from pings.
typedef struct ServerClock {
  double tick_rate;
  double round_trip; // seconds; 0 until a pong has come
  bool paused;
  double tick; // at `time`
  double time;
} ServerClock;

double server_clock_read(const ServerClock *clock, double now);
// A Ping's stamp, which is never 0.
uint64_t server_clock_make_stamp(double now);
// Updates the round trip. If `has_clock`, the pong has this world's clock, and corrects the
// estimate too.
void server_clock_take_pong(ServerClock *clock, const Pb(Pong) * pong, bool has_clock, double now);
void server_clock_take_tick(ServerClock *clock, uint64_t tick, double now);

// A clock in ticks that runs at the tick rate, and speeds up or slows down gently to follow a
// target that jumps. Drawing and input stamping each use one.
typedef struct SlewedClock {
  double tick;
  double time;
} SlewedClock;

// The clock jumps to a target that is over `max_lag_ticks` ahead of it, or over a quarter of a
// second behind it.
void slewed_clock_follow(SlewedClock *clock, double target, double max_lag_ticks, double tick_rate,
                         double now);

// An estimate of when snapshots arrive. `epoch` is the local time at which tick 0's would have. It
// drops at once for an early snapshot, and rises slowly for late ones.
typedef struct ArrivalEstimate {
  double epoch;
  bool has_begun;
} ArrivalEstimate;

void arrival_estimate_update(ArrivalEstimate *arrivals, uint64_t tick, double tick_rate,
                             double now);

#endif
