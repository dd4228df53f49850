// Converts between the schema's shapes and the simulation's ShapeDef.
#ifndef JOUNCE_API_SHAPE_VALUES_H
#define JOUNCE_API_SHAPE_VALUES_H

#include "api/host.h"
#include "sim/form.h"

// In metres. The limits apply to each side of a primitive shape, and to the longest side of a mesh.
#define SHAPE_MIN_SIZE 0.001
#define SHAPE_MAX_SIZE 40000.0

// Both leave a refusal in call->status. A call has at most one mesh, and holds a reference to it
// until the call ends. call_read_mesh refuses a level.
bool call_read_mesh(Host *host, Call *call, const char *id, const char *field, Form *shape_def);
bool call_read_shape(Host *host, Call *call, const Pb(Shape) * message, Form *shape_def);
// Uploads the call's mesh, if it has one, to the device. That may take several turns.
Progress call_load_mesh(Host *host, Call *call);
void call_drop_mesh(Host *host, Call *call);

// Refuses a shape whose longest side is not between `min_size` and `max_size` metres, or whose
// centre of mass is far from its origin.
bool check_form_size(Form shape_def, const char *field, double min_size, double max_size, Status *status);

bool read_filter(const Pb(CollisionFilter) * message, uint32_t *bits, Status *status);

// A shape message with the messages that it points to, and the scale that goes with it.
typedef struct SolidReport {
  Pb(Shape) shape;
  Pb(Vec3) box;
  Pb(Sphere) sphere;
  Pb(Capsule) capsule;
  double scale;
} SolidReport;

Pb(Shape) * write_solid(const Solid *properties, const Collider *collider, SolidReport *report);

// A ShapeInfo with the messages that it points to.
typedef struct ShapeReport {
  Pb(ShapeInfo) info;
  Measures measures;
  Pb(Vec3) center, low, high;
  Pb(Bounds) bounds;
  Pb(Voxels) voxels;
  Point particles[SHAPE_MAX_PARTICLES];
} ShapeReport;

// The shape must not be scaled. The caller frees the report.
ShapeReport *write_shape(Form shape_def);

#endif
