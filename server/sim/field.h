// A world's repulsion fields, and the viewers that its level of detail is measured from.
#ifndef JOUNCE_SIM_FIELD_H
#define JOUNCE_SIM_FIELD_H

#include "server/sim/assets/track_job.h"
#include "server/sim/body.h"

#define WORLD_MAX_VIEWERS 4096

// Makes a finished job's track the track of `def`. Add the field before any other shape is
// uploaded.
void field_def_set_track(FieldDef *def, TrackJob *job);

bool field_add(Sim *sim, World *world, const FieldDef *def, uint32_t *id, Status *status);
FieldEntry *field_by_id(const World *world, uint32_t id, Status *status);
// The field's pose and velocities at the world's tick.
Motion field_motion(const World *world, const FieldEntry *entry);
void field_move(Sim *sim, World *world, FieldEntry *entry, const Motion *motion);
void field_remove(Sim *sim, World *world, FieldEntry *entry);

bool field_set_viewers(Sim *sim, World *world, const Point *points, uint32_t count, Status *status);

// At most MAX_FIELD_QUERIES points. The answers last until the next call.
const FieldAnswer *field_query(Sim *sim, const World *world, const Point *points, uint32_t count,
                               GpuResult *result, Status *status);

// ---- For the rest of sim/

// Brings the moving fields to the world's tick.
void field_advance(Sim *sim, World *world);
// After compaction, these tell the device the new addresses of the world's words in the field
// index, and of its tracks.
void field_update_index_addresses(Sim *sim, const World *world);
void field_update_track_addresses(Sim *sim, World *world);
void field_clear_world(Sim *sim, World *world);

#endif
