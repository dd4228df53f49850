#include "stream/pilot.h"

#include <stdlib.h>

#include "base/memory.h"

static const int64_t most_slack = 1 << 20;

void pilot_init(Pilot *pilot) {
  *pilot = (Pilot){0};
  pthread_mutex_init(&pilot->lock, NULL);
}

void pilot_deinit(Pilot *pilot) {
  free(pilot->slots);
  pthread_mutex_destroy(&pilot->lock);
}

static void reset(Pilot *pilot, PilotSlot *slots, uint64_t tick, uint32_t patience) {
  pthread_mutex_lock(&pilot->lock);
  free(pilot->slots);
  pilot->slots = slots;
  pilot->patience = patience;
  pilot->next_tick = tick + 1;
  pilot->input_tick = 0;
  pilot->held = (Steering){0};
  pilot->is_holding = pilot->has_slack = false;
  pthread_mutex_unlock(&pilot->lock);
}

void pilot_start(Pilot *pilot, uint64_t tick, uint32_t tick_rate) {
  reset(pilot, memory_zeroed(PILOT_SLOTS, sizeof(PilotSlot)), tick, pilot_patience(tick_rate));
}

void pilot_stop(Pilot *pilot) { reset(pilot, NULL, 0, 0); }

// An older input than the one held adds only its presses.
static void hold(Pilot *pilot, const PilotSlot *slot) {
  Controls *held = &pilot->held.controls;
  bool jump = held->jump || slot->steering.controls.jump;
  bool self_right = held->self_right || slot->steering.controls.self_right;
  if (slot->tick > pilot->input_tick) {
    pilot->input_tick = slot->tick;
    pilot->held = slot->steering;
  }
  held->jump = jump;
  held->self_right = self_right;
  pilot->is_holding = true;
}

void pilot_offer(Pilot *pilot, uint64_t tick, Steering steering) {
  pthread_mutex_lock(&pilot->lock);
  PilotSlot *slot = pilot->slots != NULL ? &pilot->slots[tick % PILOT_SLOTS] : NULL;
  if (slot != NULL && slot->tick != tick) {
    int64_t slack = (int64_t)(tick - pilot->next_tick);
    slack = slack < -most_slack ? -most_slack : slack > most_slack ? most_slack : slack;
    pilot->slack = pilot->has_slack && pilot->slack < slack ? pilot->slack : (int32_t)slack;
    pilot->has_slack = true;
    if (slack < pilot->patience && slack > -PILOT_SLOTS / 2) {
      *slot = (PilotSlot){tick, steering};
      pilot->heard_tick = pilot->next_tick;
      if (slack < 0) {
        hold(pilot, slot);
      }
    }
  }
  pthread_mutex_unlock(&pilot->lock);
}

bool pilot_take(Pilot *pilot, Steering *steering, uint64_t *input_tick) {
  pthread_mutex_lock(&pilot->lock);
  const PilotSlot *slot = &pilot->slots[pilot->next_tick % PILOT_SLOTS];
  if (slot->tick == pilot->next_tick) {
    hold(pilot, slot);
  }
  bool sets = pilot->is_holding;
  if (pilot->next_tick - pilot->heard_tick >= pilot->patience) {
    pilot->held = (Steering){0};
    pilot->is_holding = false;
  }
  *steering = pilot->held;
  *input_tick = pilot->input_tick;
  pilot->held.controls.jump = pilot->held.controls.self_right = false;
  pilot->next_tick++;
  pthread_mutex_unlock(&pilot->lock);
  return sets;
}

bool pilot_take_slack(Pilot *pilot, int32_t *slack) {
  pthread_mutex_lock(&pilot->lock);
  bool has_slack = pilot->has_slack;
  *slack = pilot->slack;
  pilot->has_slack = false;
  pthread_mutex_unlock(&pilot->lock);
  return has_slack;
}
