// A driver's inputs, between the I/O thread that takes them in and the simulation thread that
// applies one in each tick. However many arrive, and whenever, a tick has one set of controls.
#ifndef JOUNCE_STREAM_PILOT_H
#define JOUNCE_STREAM_PILOT_H

#include <pthread.h>

#include "shaders/driver.h"

// Twice the ticks of PILOT_SILENCE_MS at the highest tick rate, or more.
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
  pthread_mutex_t lock; // guards all of it
  PilotSlot *slots;     // by tick; NULL while it drives nothing
  uint32_t patience;    // PILOT_SILENCE_MS in ticks
  uint64_t next_tick;
  uint64_t heard_tick; // next_tick, when the last new input came
  uint64_t input_tick; // the newest stamp that `held` has had
  Steering held;       // with the presses that have yet to act
  bool is_holding;
  bool has_slack;
  int32_t slack;
} Pilot;

static inline uint32_t pilot_patience(uint32_t tick_rate) {
  return (tick_rate * PILOT_SILENCE_MS + 999) / 1000;
}

void pilot_init(Pilot *pilot);
void pilot_deinit(Pilot *pilot);

// Forgets all inputs, and takes new ones for a world that is at `tick`.
void pilot_start(Pilot *pilot, uint64_t tick, uint32_t tick_rate);
void pilot_stop(Pilot *pilot);

// Of the copies of one stamp, the first counts. One that is late acts in the next tick.
void pilot_offer(Pilot *pilot, uint64_t tick, Steering steering);

// Moves on by one tick. Returns whether the vehicle's controls are to be set to `steering`.
bool pilot_take(Pilot *pilot, Steering *steering, uint64_t *input_tick);

// Gives the least slack of the inputs since the last call, if there were any.
bool pilot_take_slack(Pilot *pilot, int32_t *slack);

#endif
