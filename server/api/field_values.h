// From the schema's fields to the simulation's.
#ifndef JOUNCE_API_FIELD_VALUES_H
#define JOUNCE_API_FIELD_VALUES_H

#include "api/host.h"
#include "sim/field.h"

// Leaves a track for field_read_track.
bool field_read(const Host *host, const World *world, const Pb(Field) * message, FieldDef *def,
                Status *status);

bool field_is_track(const Pb(Field) * message);
// Fills in the bake's branches.
bool field_read_track(const Pb(Field) * message, Bake *bake, Status *status);
// Turns the field of a bake's fault into one of the message.
void field_name_fault(const Pb(Field) * message, uint32_t branch, Status *status);

#endif
