// Converts between the schema's vehicle controls and the simulation's.
#ifndef JOUNCE_SERVER_PROTOCOL_CONTROLS_H
#define JOUNCE_SERVER_PROTOCOL_CONTROLS_H

#include "common/wire/schema.h"
#include "server/sim/body.h"
#include "shaders/physics/controllers/actuation.h"

typedef struct QuantizedControls {
  Controls controls;
  float strafe;
} QuantizedControls;

// A row of SetManyControls. The protocol fixes its layout.
typedef struct ControlRow {
  uint64_t body;
  float throttle, steer, brake, handbrake, strafe;
  uint32_t buttons;
} ControlRow;

enum { ROW_TURBO = 1, ROW_JUMP = 2, ROW_SELF_RIGHT = 4, ROW_ALL_BUTTONS = 7 };

// Absent controls are neutral.
bool controls_check(const Pb(Controls) * controls, Status *status);
QuantizedControls controls_read(const Pb(Controls) * controls);
Pb(Controls) controls_write(QuantizedControls input);
Pb(Controls) controls_of_row(const ControlRow *row);
ControlRow controls_write_row(uint64_t body, QuantizedControls input);

// Returns the controls that pack to the same bits again for a vehicle of that role.
QuantizedControls controls_of_packed(PackedControls packed, uint32_t role);
// Returns a vehicle's current controls.
PackedControls controls_of_body(const Sim *sim, const World *world, uint64_t id);
// Sets a vehicle's controls.
void controls_apply(Sim *sim, World *world, uint64_t id, QuantizedControls input);

#endif
