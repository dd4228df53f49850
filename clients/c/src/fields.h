// A match's fields, as a game draws them.
#ifndef JOUNCE_FIELDS_H
#define JOUNCE_FIELDS_H

#include "asset_store.h"
#include "geometry/motion.h"
#include "jounce.h"

typedef struct KnownField {
  JounceField field; // without its pose
  Motion motion;     // at the scene's tick
  double height;     // of a floor, over its position
  char asset[ASSET_DIGITS + 1];
  Bytes sections;
} KnownField;

// A zeroed cache is empty.
typedef struct Fields {
  KnownField *all;
  uint32_t count;
  uint64_t tick;
} Fields;

void fields_free(Fields *fields);
bool fields_take_scene(JounceClient *client, const Pb(Scene) * scene, Status *status);
bool fields_review(JounceClient *client, Status *status);

// The field, with its pose at `seconds` after the scene's tick.
JounceField field_after(const KnownField *cached, double seconds);

#endif
