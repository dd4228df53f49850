#include "clients/c/core/predict/input_log.h"

#include <stdlib.h>

#include "common/base/memory.h"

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
    *slot = (LoggedInput){tick, controls_read(controls)};
  }
  uint64_t first = log->has_preview && log->preview.tick < tick ? log->preview.tick : tick;
  log->last_tick = tick;
  log->has_preview = false;
  return first;
}

uint64_t input_log_preview(InputLog *log, const Pb(Controls) * controls) {
  log->preview = (LoggedInput){log->last_tick + 1, controls_read(controls)};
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

Controls input_log_at(const InputLog *log, uint64_t tick) {
  const LoggedInput *input = find_input(log, tick);
  if (input == NULL) {
    return (Controls){0};
  }
  Controls controls = input->controls;
  controls.buttons &= input->tick == tick ? UINT32_MAX : ~PRESS_BUTTONS;
  return controls;
}
