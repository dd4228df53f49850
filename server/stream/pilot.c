#include "stream/pilot.h"

#include <stdlib.h>

#include "base/memory.h"

static const int64_t max_slack = 1 << 20;

void pilot_init(Pilot *buffer) {
  *buffer = (Pilot){0};
  pthread_mutex_init(&buffer->lock, NULL);
}

void pilot_deinit(Pilot *buffer) {
  free(buffer->slots);
  pthread_mutex_destroy(&buffer->lock);
}

static void reset(Pilot *buffer, PilotSlot *slots, uint64_t tick, uint32_t timeout_ticks) {
  pthread_mutex_lock(&buffer->lock);
  free(buffer->slots);
  buffer->slots = slots;
  buffer->patience = timeout_ticks;
  buffer->next_tick = tick + 1;
  buffer->input_tick = 0;
  buffer->held = (Steering){0};
  buffer->is_holding = buffer->has_slack = false;
  pthread_mutex_unlock(&buffer->lock);
}

void pilot_start(Pilot *buffer, uint64_t tick, uint32_t tick_rate) {
  reset(buffer, memory_zeroed(PILOT_SLOTS, sizeof(PilotSlot)), tick, pilot_patience(tick_rate));
}

void pilot_stop(Pilot *buffer) { reset(buffer, NULL, 0, 0); }

// Makes an input the held one. An input that is older than the held one adds only its button
// presses.
static void merge_input(Pilot *buffer, const PilotSlot *slot) {
  Controls *held = &buffer->held.controls;
  bool jump = held->jump || slot->steering.controls.jump;
  bool self_right = held->self_right || slot->steering.controls.self_right;
  if (slot->tick > buffer->input_tick) {
    buffer->input_tick = slot->tick;
    buffer->held = slot->steering;
  }
  held->jump = jump;
  held->self_right = self_right;
  buffer->is_holding = true;
}

void pilot_offer(Pilot *buffer, uint64_t tick, Steering controls) {
  pthread_mutex_lock(&buffer->lock);
  PilotSlot *slot = buffer->slots != NULL ? &buffer->slots[tick % PILOT_SLOTS] : NULL;
  if (slot != NULL && slot->tick != tick) {
    int64_t slack = (int64_t)(tick - buffer->next_tick);
    slack = slack < -max_slack ? -max_slack : slack > max_slack ? max_slack : slack;
    buffer->slack = buffer->has_slack && buffer->slack < slack ? buffer->slack : (int32_t)slack;
    buffer->has_slack = true;
    if (slack < buffer->patience && slack > -PILOT_SLOTS / 2) {
      *slot = (PilotSlot){tick, controls};
      buffer->heard_tick = buffer->next_tick;
      if (slack < 0) {
        merge_input(buffer, slot);
      }
    }
  }
  pthread_mutex_unlock(&buffer->lock);
}

bool pilot_take(Pilot *buffer, Steering *controls, uint64_t *input_tick) {
  pthread_mutex_lock(&buffer->lock);
  const PilotSlot *slot = &buffer->slots[buffer->next_tick % PILOT_SLOTS];
  if (slot->tick == buffer->next_tick) {
    merge_input(buffer, slot);
  }
  bool sets = buffer->is_holding;
  if (buffer->next_tick - buffer->heard_tick >= buffer->patience) {
    buffer->held = (Steering){0};
    buffer->is_holding = false;
  }
  *controls = buffer->held;
  *input_tick = buffer->input_tick;
  buffer->held.controls.jump = buffer->held.controls.self_right = false;
  buffer->next_tick++;
  pthread_mutex_unlock(&buffer->lock);
  return sets;
}

bool pilot_take_slack(Pilot *buffer, int32_t *slack) {
  pthread_mutex_lock(&buffer->lock);
  bool has_slack = buffer->has_slack;
  *slack = buffer->slack;
  buffer->has_slack = false;
  pthread_mutex_unlock(&buffer->lock);
  return has_slack;
}
