// A field as it was defined. This needs no device, so that clients can predict with it.
#ifndef JOUNCE_COMMON_DEFS_FIELD_DEF_H
#define JOUNCE_COMMON_DEFS_FIELD_DEF_H

#include "common/base/memory.h"
#include "common/geometry/motion.h"
#include "common/geometry/track.h"

#define WORLD_MAX_FIELDS 1024

typedef struct FieldDef {
  Field field;   // Complete except for its pose, velocities and track.
  Motion motion; // The motion of the origin that the user gave.
  Point middle;  // From the user's origin to the origin of `field`, in the field's axes.
  double radius; // Bounds the surface about the origin of `field`. Infinite for a floor.
  struct TrackJob *track_job; // A track's finished job. A field that has been added owns it.
  struct Asset *asset;        // A track's splines. A field that has been added owns this reference.
  Bytes record; // Opaque to the simulation. A field that has been added owns these bytes.
} FieldDef;

// The field of a terrain for which none was added.
Field field_default_for_terrain(void);

// Gives the field a track whose words start at `first_word` of the shape pool.
void field_def_bind_track(FieldDef *def, const BakedTrack *track, uint32_t first_word);

// The field as the kernels read it, `seconds` after it had the pose in `def`.
Field field_def_evaluate(const FieldDef *def, double seconds);

#endif
