// A body's sleep timer. sleep_timers.comp and allocate_terrain_pairs.comp only set flags.
// The SleepState is stored later, once the tick can no longer be cancelled.

float seconds_at_rest(uint slot, bool is_still) {
  return is_still ? min(tick_states[slot].sleep.seconds + parameters.tick_seconds, SLEEP_SECONDS)
                  : 0;
}

// For a moving body in a world that allows sleep. Returns whether the body is asleep.
bool sleep_state_store(uint slot) {
  SleepState rest = tick_states[slot].sleep;
  if (!slot_has_flag(slot, TICK_STILL)) {
    rest = SleepState(0, tick_states[slot].neighbour_hash, bodies[slot].position.offset, 0,
                      bodies[slot].orientation);
  }
  rest.seconds = seconds_at_rest(slot, slot_has_flag(slot, TICK_STILL));
  rest.asleep = uint(slot_has_flag(slot, TICK_ASLEEP));
  tick_states[slot].sleep = rest;
  if (rest.asleep != 0) {
    bodies[slot].velocity = bodies[slot].angular_velocity = vec3(0);
  }
  return rest.asleep != 0;
}
