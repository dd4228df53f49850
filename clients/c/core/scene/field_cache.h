// A match's fields, as a game draws them.
#ifndef JOUNCE_CLIENTS_C_CORE_SCENE_FIELD_CACHE_H
#define JOUNCE_CLIENTS_C_CORE_SCENE_FIELD_CACHE_H

#include "clients/c/core/context.h"
#include "common/base/array.h"
#include "common/geometry/motion.h"

typedef ARRAY(JounceSection) SectionArray;

typedef struct CachedField {
  JounceField field; // without its pose
  Motion motion;     // at the scene's tick
  double height;     // of a floor, over its position
  char asset[ASSET_DIGITS + 1];
  SectionArray sections;
} CachedField;

// A zeroed cache is empty.
typedef struct FieldCache {
  CachedField *all;
  uint32_t count;
  uint64_t tick;
} FieldCache;

void field_cache_free(FieldCache *fields);
bool field_cache_take_scene(FieldCache *fields, ClientContext *context, const Pb(Scene) * scene,
                            Status *status);
// Wants the tracks' assets, and builds the sections of those that have arrived.
bool field_cache_refresh(FieldCache *fields, ClientContext *context, Status *status);

// The field, with its pose at `seconds` after the scene's tick.
JounceField cached_field_extrapolate(const CachedField *cached, double seconds);

#endif
