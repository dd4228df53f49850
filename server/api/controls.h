// From the schema's controls to the simulation's.
#ifndef JOUNCE_API_CONTROLS_H
#define JOUNCE_API_CONTROLS_H

#include "base/schema.h"
#include "sim/body.h"
#include "stream/pilot.h"

// A row of SetManyControls. The protocol fixes its layout.
typedef struct ControlRow {
  uint64_t body;
  float throttle, steer, brake, handbrake, strafe;
  uint32_t buttons;
} ControlRow;

enum { ROW_TURBO = 1, ROW_JUMP = 2, ROW_SELF_RIGHT = 4, ROW_ALL_BUTTONS = 7 };

// Absent controls are neutral.
bool controls_check(const Pb(Controls) * controls, Status *status);
Steering controls_read(const Pb(Controls) * controls);
Pb(Controls) controls_write(Steering steering);
Pb(Controls) controls_of_row(const ControlRow *row);
ControlRow controls_write_row(uint64_t body, Steering steering);

// What gives a vehicle of that role the same bits again.
Steering controls_unpack_steering(PackedControls packed, uint32_t role);
// Those that a vehicle has now.
PackedControls controls_of_body(const Sim *sim, const World *world, uint64_t id);
// Sets those of a vehicle.
void controls_apply(Sim *sim, World *world, uint64_t id, Steering steering);

#endif
