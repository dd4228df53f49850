#include "clients/c/core/replication/timing.h"

#include <math.h>

#include "clients/c/core/protocol_error.h"

static const double smoothing = 0.2;
static const double max_round_trip = 60;
// The seconds in which a slewed clock closes a gap to 1/e, and the largest fraction by which its
// rate may change.
static const double slew_seconds = 0.25, max_slew = 0.5;
// The fraction of a snapshot's lateness that is added to the epoch, and the lateness in seconds at
// which the epoch jumps.
static const double epoch_gain = 0.02, epoch_max_lateness = 0.5;

double server_clock_read(const ServerClock *clock, double now) {
  return clock->paused ? clock->tick : clock->tick + (now - clock->time) * clock->tick_rate;
}

uint64_t server_clock_make_stamp(double now) { return (uint64_t)(now * 1e6) + 1; }

void server_clock_take_pong(ServerClock *clock, const Pb(Pong) * pong, bool has_clock, double now) {
  double trip = ((double)server_clock_make_stamp(now) - (double)pong->stamp) / 1e6;
  if (pong->stamp == 0 || trip < 0 || trip > max_round_trip) {
    return;
  }
  double usual = fmin(clock->round_trip > 0 ? clock->round_trip : trip, 2 * trip + 0.01);
  clock->round_trip = usual + smoothing * (fmin(trip, 2 * usual + 0.01) - usual);
  if (!has_clock || pong->tick >= TICK_LIMIT || !(fabsf(pong->fraction) <= clock->tick_rate)) {
    return;
  }
  double one_way_ticks = trip / 2 * clock->tick_rate;
  double reported =
      fmax((double)pong->tick + pong->fraction + (pong->paused ? 0 : one_way_ticks), 0);
  double error = reported - server_clock_read(clock, now);
  bool paused = pong->paused != 0;
  if (paused || paused != clock->paused || fabs(error) > 1 + one_way_ticks) {
    // A pong may be overtaken by the snapshot of a step.
    clock->tick = paused && clock->paused ? fmax(reported, clock->tick) : reported;
    clock->time = now;
    clock->paused = paused;
  } else if (trip < 1.5 * usual + 0.004) {
    // A pong that was delayed says little about when it was sent, so only prompt ones correct the
    // clock.
    clock->tick += smoothing * error;
  }
}

void server_clock_take_tick(ServerClock *clock, uint64_t tick, double now) {
  if ((double)tick > server_clock_read(clock, now)) {
    clock->tick = (double)tick;
    clock->time = now;
  }
}

void slewed_clock_follow(SlewedClock *clock, double target, double max_lag_ticks, double tick_rate,
                         double now) {
  double seconds = now - clock->time;
  double run = seconds * tick_rate;
  double gap = target - (clock->tick + run);
  double slip = fmin(fabs(gap) * fmin(seconds / slew_seconds, 1), max_slew * run);
  bool jumps = gap > max_lag_ticks || gap < -tick_rate / 4;
  *clock = (SlewedClock){jumps ? target : clock->tick + run + copysign(slip, gap), now};
}

void arrival_estimate_update(ArrivalEstimate *arrivals, uint64_t tick, double tick_rate,
                             double now) {
  double epoch = now - (double)tick / tick_rate;
  double lateness = epoch - arrivals->epoch;
  bool is_slightly_late = arrivals->has_begun && lateness > 0 && lateness < epoch_max_lateness;
  *arrivals =
      (ArrivalEstimate){is_slightly_late ? arrivals->epoch + epoch_gain * lateness : epoch, true};
}
