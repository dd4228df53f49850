// The controls that the server will apply in each tick, if the inputs reach it in time.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_INPUT_LOG_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_INPUT_LOG_H

#include "common/defs/control_values.h"

typedef struct LoggedInput {
  uint64_t tick; // 0 in an empty slot
  Controls controls;
} LoggedInput;

typedef struct InputLog {
  LoggedInput *slots; // by tick
  uint32_t slot_count;
  uint32_t timeout_ticks; // how many ticks an input stays in force without a newer one
  uint64_t last_tick;
  bool has_preview;
  LoggedInput preview;
} InputLog;

// The log holds two seconds of inputs.
void input_log_init(InputLog *log, uint32_t tick_rate);
void input_log_deinit(InputLog *log);
void input_log_clear(InputLog *log);

// Each returns the first tick whose controls may have changed.
uint64_t input_log_add(InputLog *log, uint64_t tick, const Pb(Controls) * controls);
uint64_t input_log_preview(InputLog *log, const Pb(Controls) * controls);

// The controls for the step that ends at `tick`.
Controls input_log_at(const InputLog *log, uint64_t tick);

#endif
