#include "server/replication/input_buffer.h"

#include <stdlib.h>

#include "common/base/memory.h"

static const int64_t max_slack = 1 << 20;

void input_buffer_init(InputBuffer *buffer) {
  *buffer = (InputBuffer){0};
  pthread_mutex_init(&buffer->lock, NULL);
}

void input_buffer_deinit(InputBuffer *buffer) {
  free(buffer->slots);
  pthread_mutex_destroy(&buffer->lock);
}

static void reset(InputBuffer *buffer, BufferedInput *slots, uint64_t tick,
                  uint32_t timeout_ticks) {
  pthread_mutex_lock(&buffer->lock);
  free(buffer->slots);
  buffer->slots = slots;
  buffer->timeout_ticks = timeout_ticks;
  buffer->next_tick = tick + 1;
  buffer->input_tick = 0;
  buffer->held = (Controls){0};
  buffer->is_holding = buffer->has_slack = false;
  pthread_mutex_unlock(&buffer->lock);
}

void input_buffer_start(InputBuffer *buffer, uint64_t tick, uint32_t tick_rate) {
  reset(buffer, memory_zeroed(INPUT_BUFFER_SLOTS, sizeof(BufferedInput)), tick,
        input_timeout_ticks(tick_rate));
}

void input_buffer_stop(InputBuffer *buffer) { reset(buffer, NULL, 0, 0); }

// Makes an input the held one. An input that is older than the held one adds only its button
// presses.
static void merge_input(InputBuffer *buffer, const BufferedInput *slot) {
  uint32_t presses = (buffer->held.buttons | slot->controls.buttons) & PRESS_BUTTONS;
  if (slot->tick > buffer->input_tick) {
    buffer->input_tick = slot->tick;
    buffer->held = slot->controls;
  }
  buffer->held.buttons |= presses;
  buffer->is_holding = true;
}

void input_buffer_add(InputBuffer *buffer, uint64_t tick, Controls controls) {
  pthread_mutex_lock(&buffer->lock);
  BufferedInput *slot = buffer->slots != NULL ? &buffer->slots[tick % INPUT_BUFFER_SLOTS] : NULL;
  if (slot != NULL && slot->tick != tick) {
    int64_t slack = (int64_t)(tick - buffer->next_tick);
    slack = slack < -max_slack ? -max_slack : slack > max_slack ? max_slack : slack;
    buffer->slack = buffer->has_slack && buffer->slack < slack ? buffer->slack : (int32_t)slack;
    buffer->has_slack = true;
    if (slack < buffer->timeout_ticks && slack > -INPUT_BUFFER_SLOTS / 2) {
      *slot = (BufferedInput){tick, controls};
      buffer->last_received_tick = buffer->next_tick;
      if (slack < 0) {
        merge_input(buffer, slot);
      }
    }
  }
  pthread_mutex_unlock(&buffer->lock);
}

bool input_buffer_take(InputBuffer *buffer, Controls *controls, uint64_t *input_tick) {
  pthread_mutex_lock(&buffer->lock);
  const BufferedInput *slot = &buffer->slots[buffer->next_tick % INPUT_BUFFER_SLOTS];
  if (slot->tick == buffer->next_tick) {
    merge_input(buffer, slot);
  }
  bool sets = buffer->is_holding;
  if (buffer->next_tick - buffer->last_received_tick >= buffer->timeout_ticks) {
    buffer->held = (Controls){0};
    buffer->is_holding = false;
  }
  *controls = buffer->held;
  *input_tick = buffer->input_tick;
  buffer->held.buttons &= ~PRESS_BUTTONS;
  buffer->next_tick++;
  pthread_mutex_unlock(&buffer->lock);
  return sets;
}

bool input_buffer_take_slack(InputBuffer *buffer, int32_t *slack) {
  pthread_mutex_lock(&buffer->lock);
  bool has_slack = buffer->has_slack;
  *slack = buffer->slack;
  buffer->has_slack = false;
  pthread_mutex_unlock(&buffer->lock);
  return has_slack;
}
