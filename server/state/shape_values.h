// Converts between the schema's shapes and the simulation's ShapeDef.
#ifndef JOUNCE_SERVER_STATE_SHAPE_VALUES_H
#define JOUNCE_SERVER_STATE_SHAPE_VALUES_H

#include "server/sim/assets/shape_def.h"
#include "server/state/server_state.h"

// Both leave a refusal in call->status. The call holds a reference to the mesh in its call_state,
// so its handler can have no other state.
bool call_read_mesh(ServerState *server, Call *call, const char *id, const char *field,
                    ShapeDef *shape_def);
bool call_read_shape(ServerState *server, Call *call, const Pb(Shape) * message,
                     ShapeDef *shape_def);
// Reads the shape of a trigger or a query. `use` names that for an error, as in "a trigger".
bool call_read_volume_shape(ServerState *server, Call *call, const Pb(Shape) * message,
                            const char *use, ShapeDef *shape_def);
// If the shape that was read last is a mesh, uploads it to the device. That may take several turns.
Progress call_load_mesh(ServerState *server, Call *call, ShapeDef shape_def);
// A call reads one mesh at a time. This adds that mesh's collider, if it has one, to the call's
// list, so that the call can read another.
void call_keep_mesh(Sim *sim, Call *call);
// Does both within this turn, for a request that reads many shapes and cannot take up where it left
// off.
bool call_load_and_keep_mesh(ServerState *server, Call *call, ShapeDef shape_def);
// The list has a pointer and a reference to each collider.
Bytes *call_kept_colliders(Call *call);

// Refuses a shape whose longest side is not between `min_size` and `max_size` metres, or whose
// centre of mass is far from its origin.
bool check_shape_size(ShapeDef shape_def, const char *field, double min_size, double max_size,
                      Status *status);

bool read_filter(const Pb(CollisionFilter) * message, uint32_t *bits, Status *status);

// A shape message with the messages that it points to, and the scale that goes with it.
typedef struct BodyShapeReport {
  Pb(Shape) shape;
  // Room for the message of any analytic shape, in which each dimension may have a presence flag.
  struct {
    ProtobufCMessage base;
    double members[2 * SHAPE_MAX_DIMENSIONS];
  } analytic;
  double scale;
} BodyShapeReport;

Pb(Shape) * write_body_shape(const BodyProperties *properties, const Collider *collider,
                             BodyShapeReport *report);

// A ShapeInfo with the messages that it points to.
typedef struct ShapeReport {
  Pb(ShapeInfo) info;
  ShapeMeasures measures;
  Pb(Vec3) center, low, high;
  Pb(Bounds) bounds;
  Pb(Voxels) voxels;
  Pb(ConvexHullInfo) hull;
  Point particles[COOK_MAX_PARTICLES]; // or the vertices of a hull
} ShapeReport;

// The shape must not be scaled. The caller frees the report.
ShapeReport *write_shape_info(ShapeDef shape_def);

#endif
