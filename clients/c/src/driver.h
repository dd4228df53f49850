// Stamps a vehicle's controls with the tick in which the server is to apply them, one set for each
// tick.
#ifndef JOUNCE_DRIVER_H
#define JOUNCE_DRIVER_H

#include "base/status.h"
#include "jounce.h"
#include "timing.h"

// The most inputs that one datagram repeats.
#define DRIVER_MOST_SENT 8

typedef struct SentControls {
  uint64_t tick;
  Pb(Controls) controls;
} SentControls;

typedef struct Driver {
  uint64_t body;               // 0 for none
  Hand hand; // runs ahead of the server; an input is stamped with its next whole tick
  double least_margin, margin; // ticks by which an input is meant to be early
  uint64_t stamp; // the newest stamp given
  uint64_t acknowledged;
  uint64_t late_count;
  bool is_holding; // whether `held` has controls that wait for a free tick
  Pb(Controls) held;
  double held_at;
  SentControls sent[DRIVER_MOST_SENT]; // not yet acknowledged, oldest first
  uint32_t sent_count;
} Driver;

// Resets the stamper for a vehicle, since the server forgets earlier inputs when it grants one.
void driver_start(Driver *stamper, uint64_t body);
void driver_advance(Driver *stamper, const Clock *clock, double now);

bool driver_check(const JounceControls *controls, Status *status);
void driver_hold(Driver *stamper, const JounceControls *controls, double now);
// Stamps the held controls with the tick that is due. Returns NULL if none are held, or that tick
// already has controls.
const SentControls *driver_stamp(Driver *stamper, const Clock *clock);

void driver_note_own(Driver *stamper, const Pb(OwnState) * own);

#endif
