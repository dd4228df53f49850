// The fixed-point scales of an OwnState's numbers, in steps per unit. The protocol fixes them.
#ifndef JOUNCE_COMMON_WIRE_OWN_STATE_STEPS_H
#define JOUNCE_COMMON_WIRE_OWN_STATE_STEPS_H

enum {
  OWN_FINE_STEPS = 8192,
  OWN_ORIENTATION_STEPS = 65536,
  OWN_VELOCITY_STEPS = 1024,
  OWN_SPIN_STEPS = 64,
  OWN_WHEEL_NUMBERS = 5, // the count of numbers for each wheel
  OWN_MIN_DRIVER_NUMBERS = 5,
  OWN_MAX_DRIVER_NUMBERS = 32, // a reader ignores any more
};

#endif
