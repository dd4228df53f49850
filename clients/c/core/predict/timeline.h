// A vehicle's predicted states from the newest snapshot on. Each is stepped when it is first
// needed.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_TIMELINE_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_TIMELINE_H

#include "clients/c/core/predict/input_log.h"
#include "clients/c/core/predict/own_state_reader.h"
#include "clients/c/core/predict/world/known_world.h"

typedef struct Timeline {
  KnownWorld *world;
  const InputLog *inputs;
  VehicleModel model;
  DecodedOwnState own;
  uint64_t tick;        // the tick of `own`
  uint32_t horizon;     // the most ticks that are predicted past `tick`
  uint32_t count;       // how many of `states` are valid
  VehicleState *states; // one for each tick from `tick` on
} Timeline;

// The vehicle, interpolated between two ticks. Its wheels and other state are those of the later
// tick.
typedef struct TimelineSample {
  double tick;
  Motion motion;
  float steer_angle;
  const VehicleState *later; // valid until the timeline is next used
} TimelineSample;

// The timeline keeps both pointers.
void timeline_init(Timeline *timeline, KnownWorld *world, const InputLog *inputs);
void timeline_deinit(Timeline *timeline);

// Discards the states from `tick` on. Call it after a change to anything that they depend on.
void timeline_rewind(Timeline *timeline, uint64_t tick);

// The model must have as many wheels as `own`. `tick` is clamped to the timeline's span.
TimelineSample timeline_sample(Timeline *timeline, double tick);

#endif
