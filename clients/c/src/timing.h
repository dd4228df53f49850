// A world's time as a client knows it. The caller supplies its own time, in seconds.
#ifndef JOUNCE_TIMING_H
#define JOUNCE_TIMING_H

#include <stdbool.h>

#include "base/schema.h"

// The world's clock on the server, as estimated from pings.
typedef struct Clock {
  double tick_rate;
  double round_trip; // seconds; 0 until a pong has come
  bool paused;
  double tick; // at `time`
  double time;
} Clock;

double clock_read(const Clock *clock, double now);
// A Ping's stamp, which is never 0.
uint64_t clock_stamp(double now);
// Updates the round trip. If `has_clock`, the pong has this world's clock, and corrects the
// estimate too.
void clock_note_pong(Clock *clock, const Pb(Pong) * pong, bool has_clock, double now);
void clock_note_tick(Clock *clock, uint64_t tick, double now);

// A clock in ticks that runs at the tick rate, and speeds up or slows down gently to follow a
// target that jumps. Drawing and input stamping each use one.
typedef struct Hand {
  double tick;
  double time;
} Hand;

// The clock jumps to a target that is over `max_lag_ticks` ahead of it, or over a quarter of a
// second behind it.
void hand_follow(Hand *clock, double target, double max_lag_ticks, double tick_rate, double now);

// An estimate of when snapshots arrive. `epoch` is the local time at which tick 0's would have. It
// drops at once for an early snapshot, and rises slowly for late ones.
typedef struct Arrivals {
  double epoch;
  bool has_begun;
} Arrivals;

void arrivals_note(Arrivals *arrivals, uint64_t tick, double tick_rate, double now);

#endif
