// A jitter buffer for one client's inputs, between the I/O thread that receives them and the
// simulation thread that applies one in each tick. However many inputs arrive, and whenever, a tick
// has one set of controls.
#ifndef JOUNCE_SERVER_REPLICATION_INPUT_BUFFER_H
#define JOUNCE_SERVER_REPLICATION_INPUT_BUFFER_H

#include <pthread.h>

#include "server/protocol/controls.h"

// At least twice the ticks in INPUT_TIMEOUT_MS at the highest tick rate.
#define INPUT_BUFFER_SLOTS 512
// Controls go neutral after this long without an input, and none may be stamped further ahead.
#define INPUT_TIMEOUT_MS 250

typedef struct BufferedInput {
  uint64_t tick;
  Controls controls;
} BufferedInput;

typedef struct InputBuffer {
  pthread_mutex_t lock;   // guards every member
  BufferedInput *slots;   // a ring, by tick; NULL while the client drives nothing
  uint32_t timeout_ticks; // INPUT_TIMEOUT_MS in ticks
  uint64_t next_tick;
  uint64_t last_received_tick; // `next_tick` when the last new input arrived
  uint64_t input_tick;         // the stamp of the newest input merged into `held`
  Controls held;               // the current controls, with any button presses that have yet to act
  bool is_holding;
  bool has_slack;
  int32_t slack;
} InputBuffer;

static inline uint32_t input_timeout_ticks(uint32_t tick_rate) {
  return (tick_rate * INPUT_TIMEOUT_MS + 999) / 1000;
}

void input_buffer_init(InputBuffer *buffer);
void input_buffer_deinit(InputBuffer *buffer);

// Forgets all inputs, and accepts new ones for a world that is at `tick`.
void input_buffer_start(InputBuffer *buffer, uint64_t tick, uint32_t tick_rate);
void input_buffer_stop(InputBuffer *buffer);

// Adds the input stamped `tick`. Later copies of a stamp are ignored. A late input acts in the next
// tick.
void input_buffer_add(InputBuffer *buffer, uint64_t tick, Controls controls);

// Advances by one tick. Returns whether the vehicle's controls are to be set to `controls`.
bool input_buffer_take(InputBuffer *buffer, Controls *controls, uint64_t *input_tick);

// Gives the least slack of the inputs since the last call, and returns false if there were none.
// Slack is the ticks by which an input was early, and is negative for a late one.
bool input_buffer_take_slack(InputBuffer *buffer, int32_t *slack);

#endif
