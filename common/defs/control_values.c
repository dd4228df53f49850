#include "common/defs/control_values.h"

#include "shaders/physics/math/rotation.h"

#define CHECK_AXIS(axis, low) &&status_check_float(status, "controls." #axis, message->axis, low, 1)
#define READ_AXIS(axis, low)                                                                       \
  controls.axis = isnan(message->axis) ? 0 : clamp_float(message->axis, low, 1);
#define READ_BUTTON(button, bit) controls.buttons |= message->button ? (bit) : 0;
#define WRITE_AXIS(axis, low) message.axis = controls.axis;
#define WRITE_BUTTON(button, bit) message.button = (controls.buttons & (bit)) != 0;

bool controls_check(const Pb(Controls) * message, Status *status) {
  return message == NULL || (true EACH_AXIS(CHECK_AXIS));
}

Controls controls_read(const Pb(Controls) * message) {
  Controls controls = {0};
  if (message != NULL) {
    EACH_AXIS(READ_AXIS)
    EACH_NAMED_BUTTON(READ_BUTTON)
  }
  return controls;
}

Pb(Controls) controls_write(Controls controls) {
  Pb(Controls) message = PB(CONTROLS__INIT);
  EACH_AXIS(WRITE_AXIS)
  EACH_NAMED_BUTTON(WRITE_BUTTON)
  return message;
}
