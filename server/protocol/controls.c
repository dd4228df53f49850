#include "server/protocol/controls.h"

Pb(Controls) controls_of_row(const ControlRow *row) {
  return controls_write((Controls){.throttle = row->throttle,
                                   .steer = row->steer,
                                   .brake = row->brake,
                                   .handbrake = row->handbrake,
                                   .strafe = row->strafe,
                                   .buttons = row->buttons});
}

ControlRow controls_write_row(uint64_t body, Controls controls) {
  return (ControlRow){body,
                      controls.throttle,
                      controls.steer,
                      controls.brake,
                      controls.handbrake,
                      controls.strafe,
                      controls.buttons};
}
