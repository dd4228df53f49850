// Stamps a vehicle's controls with the tick in which the server is to apply them, one set for each
// tick.
#ifndef JOUNCE_CLIENTS_C_CORE_REPLICATION_INPUT_STAMPER_H
#define JOUNCE_CLIENTS_C_CORE_REPLICATION_INPUT_STAMPER_H

#include "clients/c/core/replication/timing.h"
#include "common/base/status.h"
#include "jounce.h"

// The most inputs that one datagram repeats.
#define MAX_REDUNDANT_INPUTS 8

typedef struct SentControls {
  uint64_t tick;
  Pb(Controls) controls;
} SentControls;

typedef struct InputStamper {
  uint64_t body;           // 0 for none
  SlewedClock stamp_clock; // runs ahead of the server; an input is stamped with its next whole tick
  double min_margin, margin; // ticks by which an input is meant to be early
  uint64_t stamp;            // the newest stamp given
  uint64_t acknowledged;
  uint64_t late_count;
  bool is_holding; // whether `held` has controls that wait for a free tick
  Pb(Controls) held;
  double held_at;
  SentControls sent[MAX_REDUNDANT_INPUTS]; // not yet acknowledged, oldest first
  uint32_t sent_count;
} InputStamper;

// Resets the stamper for a vehicle, since the server forgets earlier inputs when it grants one.
void input_stamper_start(InputStamper *stamper, uint64_t body);
void input_stamper_advance(InputStamper *stamper, const ServerClock *clock, double now);

bool input_stamper_check_controls(const JounceControls *controls, Status *status);
void input_stamper_hold(InputStamper *stamper, const JounceControls *controls, double now);
// Stamps the held controls with the tick that is due. Returns NULL if none are held, or that tick
// already has controls.
const SentControls *input_stamper_stamp(InputStamper *stamper, const ServerClock *clock);

void input_stamper_take_own_state(InputStamper *stamper, const Pb(OwnState) * own);

#endif
