// The controller of a wheeled vehicle; hooks.h describes the tables and hooks. Its state is in
// records/layout.h, and its dynamics are in actuation.h, wheel.h and vehicle.h.
#ifndef JOUNCE_SHADERS_PHYSICS_CONTROLLERS_WHEELED_H
#define JOUNCE_SHADERS_PHYSICS_CONTROLLERS_WHEELED_H

#include "shaders/physics/controllers/hooks.h"

#define WHEELED_DESCRIPTION "wheeled"

// clang-format off
#define WHEELED_STATE_FIELDS(X) \
  X(wheel_impulse,         CACHED, FINITE, \
    APPENDED(impulses), NONE, PER_MASS(wheel_sums, 0)) \
  X(wheel_angular_impulse, CACHED, FINITE, \
    APPENDED(impulses), NONE, PER_MASS(wheel_sums, 3)) \
  X(steer_angle,           SAVED,  RANGE(-SAVED_MAX_STEER, SAVED_MAX_STEER), \
    NUMBER(steer_angle), NUMBER(steer_angle), STEPS(driver, 0, OWN_FINE_STEPS)) \
  X(turbo_used,            SAVED,  RANGE(0, 1), \
    NUMBER(turbo_used), COMPUTED(turbo, 1 - record->turbo_used), STEPS(driver, 1, OWN_FINE_STEPS)) \
  X(jump_wait,             SAVED,  RANGE(0, SAVED_MAX_SECONDS), \
    NUMBER(jump_wait), NONE, STEPS(driver, 2, OWN_FINE_STEPS)) \
  X(overturned_seconds,    SAVED,  RANGE(0, SAVED_MAX_SECONDS), \
    NUMBER(lying_time), NONE, STEPS(driver, 3, OWN_FINE_STEPS)) \
  X(righting_time_left,    SAVED,  RANGE(0, RIGHTING_TIME), \
    NUMBER(righting_time_left), NONE, STEPS(driver, 4, OWN_FINE_STEPS)) \
  X(contact_count,         CACHED, NONE, \
    BY_HAND, NONE, NONE) \
  X(hull_contacts,         SAVED,  NONE, \
    NUMBER(hull_contacts), NUMBER(hull_contacts), FLAG(hull_touches)) \
  X(ground_velocity,       SAVED,  RANGE(-1e12f, 1e12f), \
    OPTIONAL_VECTOR(ground_velocity), NONE, SPARSE(carried, OWN_VELOCITY_STEPS))

#define WHEELED_CONTROL_WORDS 2u
#define WHEELED_CONTROL_PARTS(SIGNED, UNSIGNED, BUTTONS) \
  SIGNED(throttle, 0u, 16u) SIGNED(steer, 16u, 16u) \
  UNSIGNED(brake, 32u, 12u) UNSIGNED(handbrake, 44u, 12u) BUTTONS(NAMED_BUTTONS, 56u)

// No wheel of a supported vehicle stands on a terrain vehicle, so the two kernels of a substep write
// different bodies.
#define WHEELED_KERNELS(KERNEL) \
  KERNEL(NARROW,  CAST_WHEELS_TERRAIN, LIST_ROUGH,              ALWAYS) \
  KERNEL(NARROW,  CAST_WHEELS_BODIES,  LIST_WHEEL_PAIRS,        ALWAYS) \
  KERNEL(NARROW,  CAST_WHEELS_BODIES_EXTENDED, LIST_WHEEL_PAIRS, WITH_EXTENDED) \
  KERNEL(SUBSTEP, SUPPORTED_VEHICLES,  LIST_SUPPORTED_VEHICLES, ALWAYS) \
  KERNEL(SUBSTEP, TERRAIN_VEHICLES,    LIST_TERRAIN_VEHICLES,   ALWAYS) \
  KERNEL(LONE,    LONE_VEHICLE_NEAR,   LIST_LONE_NEAR,          ALWAYS) \
  KERNEL(LONE,    LONE_VEHICLE_CLEAR,  LIST_LONE_CLEAR,         ALWAYS)
// clang-format on

// A teleport does not refill the turbo.
SHARED WheeledState wheeled_restart(WheeledState state, bool is_spawn) {
  Vec3 zero = v3_all(0.0f);
  float turbo_used = is_spawn ? 0.0f : state.turbo_used;
  WheeledState fresh = {zero, zero, 0.0f, turbo_used, 0.0f, 0.0f, 0.0f, 0u, 0u, zero};
  return fresh;
}

SHARED uint32_t wheeled_activity(WheeledState state, ModelRef model) {
  float lying = MODEL(model).righting_delay >= 0.0f ? state.overturned_seconds : 0.0f;
  float timers = state.turbo_used + state.jump_wait + state.righting_time_left + 2.0f * lying;
  return bits_of_float(timers) + TO_UINT(TO_INT(roundf(state.steer_angle * 4096.0f)));
}

// The kernel for lone vehicles near the terrain knows only hulls that are boxes.
SHARED uint32_t wheeled_lone_list(uint32_t tick_flags, bool is_box) {
  if ((tick_flags & (TICK_IN_SOLVER | (is_box ? 0u : TICK_ON_ROUGH_TERRAIN))) != 0u) {
    return LIST_NONE;
  }
  bool is_near = (tick_flags & (TICK_NEAR_GROUND | TICK_ON_ROUGH_TERRAIN)) != 0u;
  return is_near && is_box ? LIST_LONE_NEAR : LIST_LONE_CLEAR;
}

SHARED float wheeled_turbo_left(WheeledState state) { return 1.0f - state.turbo_used; }

#endif
