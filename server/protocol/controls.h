// Converts between the rows of SetManyControls and vehicles' controls.
#ifndef JOUNCE_SERVER_PROTOCOL_CONTROLS_H
#define JOUNCE_SERVER_PROTOCOL_CONTROLS_H

#include "common/defs/control_values.h"
#include "server/sim/body.h"

// The protocol fixes its layout. Its buttons are those of Controls.
typedef struct ControlRow {
  uint64_t body;
  float throttle, steer, brake, handbrake, strafe;
  uint32_t buttons;
} ControlRow;

// It does not check the row, and leaves out the buttons that have no name.
Pb(Controls) controls_of_row(const ControlRow *row);
ControlRow controls_write_row(uint64_t body, Controls controls);

#endif
