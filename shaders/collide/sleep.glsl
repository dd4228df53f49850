// A body's sleep timer. shaders/collide/stir.comp and shaders/collide/allot.comp only set flags.
// The SleepState is stored later, once the tick can no longer be cancelled.

float seconds_at_rest(uint slot, bool is_still) {
  return is_still ? min(standings[slot].rest.seconds + parameters.tick_seconds, SLEEP_SECONDS) : 0;
}

// For a moving body in a world that allows sleep. Returns whether the body is asleep.
bool store_rest(uint slot) {
  Rest rest = standings[slot].rest;
  if (!slot_is(slot, IS_STILL)) {
    rest =
        Rest(0, standings[slot].company, bodies[slot].position.offset, 0, bodies[slot].orientation);
  }
  rest.seconds = seconds_at_rest(slot, slot_is(slot, IS_STILL));
  rest.asleep = uint(slot_is(slot, IS_ASLEEP));
  standings[slot].rest = rest;
  if (rest.asleep != 0) {
    bodies[slot].velocity = bodies[slot].angular_velocity = vec3(0);
  }
  return rest.asleep != 0;
}
