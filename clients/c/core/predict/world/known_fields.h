// A world's fields, and their tracks baked as the server bakes them.
#ifndef JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_KNOWN_FIELDS_H
#define JOUNCE_CLIENTS_C_CORE_PREDICT_WORLD_KNOWN_FIELDS_H

#include "clients/c/core/predict/world/needed_asset.h"
#include "common/base/array.h"
#include "common/defs/field_def.h"
#include "common/geometry/track.h"
#include "shaders/physics/fields/sparse_grid.h"

// A bake depends on the field's range as well as on its asset.
typedef struct KnownTrack {
  NeededAsset asset;
  float range;
  uint32_t kind;
  BakedTrack baked; // its words have been moved to KnownFields.shapes
  uint32_t first_word;
  uint32_t word_count;
} KnownTrack;

typedef struct KnownField {
  FieldDef def;
  uint32_t track; // an index into KnownFields.tracks, or FIELD_NONE
} KnownField;

// A zeroed one has no fields.
typedef struct KnownFields {
  uint64_t tick; // the tick of the fields' poses
  KnownField *all;
  uint32_t count;
  KnownTrack *tracks;
  uint32_t track_count;
  Bytes shapes;
  // The fields that known_fields_gather chose, in the kernels' layout.
  ARRAY(FieldDef) defs;
  ARRAY(Field) table;
  ARRAY(uint32_t) index;
  FieldSet set;
} KnownFields;

void known_fields_deinit(KnownFields *fields);

// Keeps the baked tracks that are still in use. Leaves out operators' GLSL fields and unknown
// kinds.
bool known_fields_take_scene(KnownFields *fields, const Pb(Scene) * scene, Status *status);
bool known_fields_take_asset(KnownFields *fields, const char *id, ContentReader content,
                             Status *status);

// Chooses the fields that can act within `radius` of a position. Taking a scene or an asset
// invalidates the choice.
void known_fields_gather(KnownFields *fields, Point position, double radius, bool has_terrain);
// The chosen fields at their poses of `tick`. The caller fills in the terrain.
Fields known_fields_at(KnownFields *fields, uint64_t tick, double tick_seconds);

#endif
