#include "clients/c/core/predict/input_log.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "shaders/physics/controllers/hover.h"

// Controls go neutral after this long without an input.
enum { INPUT_LOG_TIMEOUT_MS = 250 };

void input_log_init(InputLog *log, uint32_t tick_rate) {
  *log = (InputLog){.slots = memory_zeroed(2 * (size_t)tick_rate, sizeof *log->slots),
                    .slot_count = 2 * tick_rate,
                    .timeout_ticks = (tick_rate * INPUT_LOG_TIMEOUT_MS + 999) / 1000};
}

void input_log_deinit(InputLog *log) { free(log->slots); }

void input_log_clear(InputLog *log) {
  memset(log->slots, 0, log->slot_count * sizeof *log->slots);
  log->last_tick = 0;
  log->has_preview = false;
}

static float clamp_control(float value, float low) {
  return isnan(value) ? 0 : clamp_float(value, low, 1);
}

static LoggedInput input_of(uint64_t tick, const Pb(Controls) * controls) {
  if (controls == NULL) {
    return (LoggedInput){.tick = tick};
  }
  return (LoggedInput){tick,
                       {clamp_control(controls->throttle, -1), clamp_control(controls->steer, -1),
                        clamp_control(controls->brake, 0), clamp_control(controls->handbrake, 0),
                        controls->turbo != 0, controls->jump != 0, controls->self_right != 0},
                       clamp_control(controls->strafe, -1)};
}

// Called when the stamps go backwards after a server stall. The server has ignored the inputs that
// were stamped too far ahead.
static void forget_from(InputLog *log, uint64_t tick) {
  for (LoggedInput *slot = log->slots; slot < log->slots + log->slot_count; slot++) {
    slot->tick = slot->tick < tick ? slot->tick : 0;
  }
}

uint64_t input_log_add(InputLog *log, uint64_t tick, const Pb(Controls) * controls) {
  if (tick < log->last_tick) {
    forget_from(log, tick + log->timeout_ticks - 1);
  }
  LoggedInput *slot = &log->slots[tick % log->slot_count];
  if (slot->tick != tick) {
    *slot = input_of(tick, controls);
  }
  uint64_t first = log->has_preview && log->preview.tick < tick ? log->preview.tick : tick;
  log->last_tick = tick;
  log->has_preview = false;
  return first;
}

uint64_t input_log_preview(InputLog *log, const Pb(Controls) * controls) {
  log->preview = input_of(log->last_tick + 1, controls);
  log->has_preview = true;
  return log->preview.tick;
}

// The newest input that is stamped `tick` or earlier and has not timed out, or NULL.
static const LoggedInput *find_input(const InputLog *log, uint64_t tick) {
  for (uint64_t age = 0; age < log->timeout_ticks && age < tick; age++) {
    const LoggedInput *slot = &log->slots[(tick - age) % log->slot_count];
    if (slot->tick == tick - age) {
      return slot;
    }
    if (log->has_preview && log->preview.tick == tick - age) {
      return &log->preview;
    }
  }
  return NULL;
}

PackedControls input_log_at(const InputLog *log, uint64_t tick, bool hovers) {
  const LoggedInput *input = find_input(log, tick);
  if (input == NULL) {
    return (PackedControls){0};
  }
  Controls controls = input->controls;
  controls.jump = controls.jump && input->tick == tick;
  controls.self_right = controls.self_right && input->tick == tick;
  return controls_pack(hovers ? controls_with_strafe(controls, input->strafe) : controls);
}
