// Converts between the schema's Controls and the simulation's.
#ifndef JOUNCE_COMMON_DEFS_CONTROL_VALUES_H
#define JOUNCE_COMMON_DEFS_CONTROL_VALUES_H

#include "common/base/status.h"
#include "common/wire/schema.h"
#include "shaders/physics/controllers/controls.h"

// Both accept NULL, since absent controls are neutral. controls_read clamps each axis to its range,
// and takes NaN for 0.
bool controls_check(const Pb(Controls) * message, Status *status);
Controls controls_read(const Pb(Controls) * message);
Pb(Controls) controls_write(Controls controls);

#endif
