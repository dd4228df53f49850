// A jitter buffer for one client's inputs, between the I/O thread that receives them and the
// simulation thread that applies one in each tick. However many inputs arrive, and whenever, a tick
// has one set of controls.
#ifndef JOUNCE_STREAM_PILOT_H
#define JOUNCE_STREAM_PILOT_H

#include <pthread.h>

#include "shaders/driver.h"

// At least twice the ticks in INPUT_TIMEOUT_MS at the highest tick rate.
#define PILOT_SLOTS 512
// Controls go neutral after this long without an input, and none may be stamped further ahead.
#define PILOT_SILENCE_MS 250

typedef struct Steering {
  Controls controls;
  float strafe;
} Steering;

typedef struct PilotSlot {
  uint64_t tick;
  Steering steering;
} PilotSlot;

typedef struct Pilot {
  pthread_mutex_t lock; // guards every member
  PilotSlot *slots; // a ring, by tick; NULL while the client drives nothing
  uint32_t patience; // INPUT_TIMEOUT_MS in ticks
  uint64_t next_tick;
  uint64_t heard_tick; // `next_tick` when the last new input arrived
  uint64_t input_tick; // the stamp of the newest input merged into `held`
  Steering held; // the current controls, with any button presses that have yet to act
  bool is_holding;
  bool has_slack;
  int32_t slack;
} Pilot;

static inline uint32_t pilot_patience(uint32_t tick_rate) {
  return (tick_rate * PILOT_SILENCE_MS + 999) / 1000;
}

void pilot_init(Pilot *buffer);
void pilot_deinit(Pilot *buffer);

// Forgets all inputs, and accepts new ones for a world that is at `tick`.
void pilot_start(Pilot *buffer, uint64_t tick, uint32_t tick_rate);
void pilot_stop(Pilot *buffer);

// Adds the input stamped `tick`. Later copies of a stamp are ignored. A late input acts in the next
// tick.
void pilot_offer(Pilot *buffer, uint64_t tick, Steering controls);

// Advances by one tick. Returns whether the vehicle's controls are to be set to `controls`.
bool pilot_take(Pilot *buffer, Steering *controls, uint64_t *input_tick);

// Gives the least slack of the inputs since the last call, and returns false if there were none.
// Slack is the ticks by which an input was early, and is negative for a late one.
bool pilot_take_slack(Pilot *buffer, int32_t *slack);

#endif
