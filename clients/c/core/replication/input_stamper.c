#include "clients/c/core/replication/input_stamper.h"

#include <math.h>
#include <string.h>

// In ticks. Late inputs raise the margin quickly, and early ones lower it slowly.
static const double margin_span = 4, margin_rise = 0.5, margin_fall = 0.001;
// A stamp clock that lagged its target by more would stamp inputs that arrive late.
static const double max_lag_ticks = 1.5;

void input_stamper_start(InputStamper *stamper, uint64_t body) {
  *stamper = (InputStamper){.body = body,
                            .stamp_clock = stamper->stamp_clock,
                            .min_margin = stamper->min_margin,
                            .margin = stamper->margin,
                            .late_count = stamper->late_count};
}

void input_stamper_advance(InputStamper *stamper, const ServerClock *clock, double now) {
  stamper->margin =
      fmin(fmax(stamper->margin, stamper->min_margin), stamper->min_margin + margin_span);
  double lead = clock->round_trip / 2 * clock->tick_rate + stamper->margin;
  if (clock->paused) {
    stamper->stamp_clock = (SlewedClock){clock->tick, now};
  } else {
    slewed_clock_follow(&stamper->stamp_clock, server_clock_read(clock, now) + lead, max_lag_ticks,
                        clock->tick_rate, now);
  }
}

bool input_stamper_check_controls(const JounceControls *controls, Status *status) {
  const uint32_t known = JOUNCE_TURBO | JOUNCE_JUMP | JOUNCE_SELF_RIGHT;
  return status_check_float(status, "throttle", controls->throttle, -1, 1) &&
         status_check_float(status, "steer", controls->steer, -1, 1) &&
         status_check_float(status, "brake", controls->brake, 0, 1) &&
         status_check_float(status, "handbrake", controls->handbrake, 0, 1) &&
         status_check_float(status, "strafe", controls->strafe, -1, 1) &&
         status_check_range(status, "buttons", controls->buttons, 0, known);
}

void input_stamper_hold(InputStamper *stamper, const JounceControls *controls, double now) {
  Pb(Controls) held = PB(CONTROLS__INIT);
  held.throttle = controls->throttle;
  held.steer = controls->steer;
  held.brake = controls->brake;
  held.handbrake = controls->handbrake;
  held.strafe = controls->strafe;
  held.turbo = (controls->buttons & JOUNCE_TURBO) != 0;
  held.jump = (controls->buttons & JOUNCE_JUMP) != 0 || (stamper->is_holding && stamper->held.jump);
  held.self_right = (controls->buttons & JOUNCE_SELF_RIGHT) != 0 ||
                    (stamper->is_holding && stamper->held.self_right);
  stamper->held = held;
  stamper->held_at = now;
  stamper->is_holding = true;
}

static void forget_oldest(InputStamper *stamper) {
  memmove(stamper->sent, stamper->sent + 1, --stamper->sent_count * sizeof *stamper->sent);
}

const SentControls *input_stamper_stamp(InputStamper *stamper, const ServerClock *clock) {
  uint64_t due = (uint64_t)fmax(stamper->stamp_clock.tick, 0) + 1;
  // The clock has been set far back, and the server ignores stamps that are so far ahead.
  if ((double)stamper->stamp > (double)due + clock->tick_rate / 4) {
    stamper->stamp = stamper->sent_count = 0;
  }
  if (!stamper->is_holding || stamper->stamp >= due) {
    return NULL;
  }
  if (stamper->sent_count == MAX_REDUNDANT_INPUTS) {
    forget_oldest(stamper);
  }
  stamper->stamp = due;
  stamper->is_holding = false;
  stamper->sent[stamper->sent_count] = (SentControls){due, stamper->held};
  return &stamper->sent[stamper->sent_count++];
}

void input_stamper_take_own_state(InputStamper *stamper, const Pb(OwnState) * own) {
  stamper->acknowledged = own->input_tick;
  while (stamper->sent_count > 0 && stamper->sent[0].tick <= own->input_tick) {
    forget_oldest(stamper);
  }
  if (own->feedback_case == PB(OWN_STATE__FEEDBACK_INPUT_SLACK)) {
    stamper->late_count += own->input_slack < 0;
    stamper->margin +=
        own->input_slack < 0 ? margin_rise : -margin_fall * (1 + 4.0 * own->input_slack);
  }
}
