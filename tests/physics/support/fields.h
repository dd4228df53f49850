// Adding and sampling fields, and their splines by brute force from docs/build-a-game/fields.md.
#ifndef JOUNCE_TESTS_PHYSICS_SUPPORT_FIELDS_H
#define JOUNCE_TESTS_PHYSICS_SUPPORT_FIELDS_H

#include "tests/physics/support/cases.h"

// Of the built-in hover car, as docs/build-a-game/fields.md gives it.
#define HOVER_RIDE_HEIGHT 1.5

// The YAML gives the members of Field, whose position is absolute. Returns the field's id.
uint32_t add_field(SceneWorld *world, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// The same, at a position relative to the world's origin.
uint32_t add_field_at(SceneWorld *world, Vec position, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void remove_field(SceneWorld *world, uint32_t field);

// A row of a FieldSamples reply.
typedef struct SampledField {
  float direction[3];
  float strength;
  float down[3];
  float clearance;
  float normal[3];
} SampledField;

const SampledField *sample_fields(const SceneWorld *world, const Vec *points, int count);

typedef struct Polyline {
  int count;
  Vec *points;
} Polyline;

// Its points are zeroed, for the caller to fill.
Polyline polyline_allocate(int count);
// Copies the points.
Polyline polyline_of(const Vec *points, int count);
// The points as a YAML list, made absolute.
const char *polyline_yaml(const SceneWorld *world, Polyline line);

// A trunk along +Z that bends away at z = 100, to +X for a `side` of 1 and to -X for -1.
Polyline fork_branch(double side);

// The spline through the points of `line`, with `steps` points for each of its spans.
Polyline spline_through(Polyline line, bool is_closed, int steps);

// The point of a line that is nearest to `point`. `tangent` may be NULL.
Vec polyline_nearest(Polyline line, Vec point, Vec *tangent);

#endif
