// Converts the schema's repulsion fields to the simulation's.
#ifndef JOUNCE_COMMON_DEFS_FIELD_VALUES_H
#define JOUNCE_COMMON_DEFS_FIELD_VALUES_H

#include "common/defs/field_def.h"
#include "common/geometry/track.h"
#include "common/wire/schema.h"

// Does not read a track, which field_read_track does. The caller also looks up a function's number.
bool field_read(const Pb(Field) * message, FieldDef *def, Status *status);

bool field_is_track(const Pb(Field) * message);
// `branches` has room for TRACK_MAX_BRANCHES, and `count` starts at 0. The caller frees the arrays
// of the branches that are counted, after a failure too.
bool field_read_track(const Pb(Field) * message, Spline *branches, uint32_t *count, Status *status);
// Rewrites the field path in the error from baking a track, so that it names the branch as the
// message does.
void field_rename_error_path(const Pb(Field) * message, uint32_t branch, Status *status);

#endif
