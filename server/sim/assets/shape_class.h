// The host's operations on the analytic shapes, by type. They are defined in each shape's file in
// shaders/physics/shapes, and the table is made from the rows of shape_table.h.
#ifndef JOUNCE_SERVER_SIM_ASSETS_SHAPE_CLASS_H
#define JOUNCE_SERVER_SIM_ASSETS_SHAPE_CLASS_H

#include "common/base/status.h"
#include "common/wire/schema.h"
#include "server/cooking/shape_measures.h"
#include "shaders/physics/shapes/geometry.h"

// An analytic shape is stored as its extent, so scaling it is scaling that. Arrays of dimensions
// and of their ranges have room for SHAPE_MAX_DIMENSIONS.
typedef struct ShapeClass {
  uint32_t type;
  const char *name; // That of its field in the schema's Shape.
  // Gives the valid range of each dimension. A range may depend on the dimensions before it.
  void (*ranges)(const double *dimensions, DimensionRange *ranges);
  // These two are each other's inverse.
  ShapeExtent (*extent)(const double *dimensions);
  void (*dimensions)(ShapeExtent extent, double *dimensions);
  // Whether some shape of the type has this extent.
  bool (*fits)(ShapeExtent extent);
  ShapeMass (*mass)(ShapeExtent extent);
} ShapeClass;

// Accepts any value, and returns NULL unless it is that of an analytic type.
const ShapeClass *shape_class_of(uint32_t type);

// Refuses a shape that is absent, of no analytic kind, or of a size out of range.
bool analytic_shape_read(const Pb(Shape) * shape, uint32_t *type, ShapeExtent *extent,
                         Status *status);
ShapeMeasures analytic_shape_measure(uint32_t type, ShapeExtent extent);
// The message of an analytic shape has only doubles, which are its dimensions.
double *analytic_shape_dimension(const ProtobufCMessage *message, unsigned index);

#endif
