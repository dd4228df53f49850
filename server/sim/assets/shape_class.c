#include "server/sim/assets/shape_class.h"

#include <assert.h>
#include <stdio.h>

#include "shaders/physics/shapes/shape.h"

#define CLASS_OF_COOKED(type, name)
#define CLASS_OF_POLYTOPE(type, name)
#define CLASS_OF_ANALYTIC(type, name)                                                              \
  {type,                                                                                           \
   #name,                                                                                          \
   name##_shape_ranges,                                                                            \
   name##_shape_extent,                                                                            \
   name##_shape_dimensions,                                                                        \
   name##_shape_fits,                                                                              \
   name##_shape_mass},
#define CLASS(TYPE, name, number, FAMILY, DISTANCE, traits) CLASS_OF_##FAMILY(number, name)

static const ShapeClass classes[] = {SHAPE_TABLE(CLASS)};
enum { CLASS_COUNT = sizeof classes / sizeof *classes };

const ShapeClass *shape_class_of(uint32_t type) {
  for (size_t i = 0; i < CLASS_COUNT; i++) {
    if (classes[i].type == type) {
      return &classes[i];
    }
  }
  return NULL;
}

static const ShapeClass *shape_class_named(const char *name) {
  for (size_t i = 0; i < CLASS_COUNT; i++) {
    if (strcmp(classes[i].name, name) == 0) {
      return &classes[i];
    }
  }
  return NULL;
}

double *analytic_shape_dimension(const ProtobufCMessage *message, unsigned index) {
  const ProtobufCFieldDescriptor *field = &message->descriptor->fields[index];
  assert(index < SHAPE_MAX_DIMENSIONS && field->type == PROTOBUF_C_TYPE_DOUBLE);
  return schema_member(message, field->offset);
}

static bool fail_for_no_kind(Status *status) {
  const ProtobufCMessageDescriptor *shape = &jounce__v1__shape__descriptor;
  char kinds[256] = "";
  for (unsigned i = 0; i < shape->n_fields; i++) {
    size_t used = strlen(kinds);
    const char *separator = i + 1 == shape->n_fields ? " or " : ", ";
    snprintf(kinds + used, sizeof kinds - used, "%s`%s`", i == 0 ? "" : separator,
             shape->fields[i].name);
  }
  return status_fail(status, STATUS_INVALID, "", "it needs %s", kinds);
}

bool analytic_shape_read(const Pb(Shape) * shape, uint32_t *type, ShapeExtent *extent,
                         Status *status) {
  const ProtobufCFieldDescriptor *kind =
      shape != NULL
          ? protobuf_c_message_descriptor_get_field(shape->base.descriptor, shape->kind_case)
          : NULL;
  const ShapeClass *shape_class = kind != NULL ? shape_class_named(kind->name) : NULL;
  if (shape_class == NULL) {
    return fail_for_no_kind(status);
  }
  const ProtobufCMessage *message = *(ProtobufCMessage **)schema_member(&shape->base, kind->offset);
  const ProtobufCMessageDescriptor *descriptor = message->descriptor;
  double dimensions[SHAPE_MAX_DIMENSIONS] = {0};
  for (unsigned i = 0; i < descriptor->n_fields; i++) {
    dimensions[i] = *analytic_shape_dimension(message, i);
  }
  DimensionRange ranges[SHAPE_MAX_DIMENSIONS];
  shape_class->ranges(dimensions, ranges);
  for (unsigned i = 0; i < descriptor->n_fields; i++) {
    if (!status_check_range(status, descriptor->fields[i].name, dimensions[i], ranges[i].low,
                            ranges[i].high)) {
      return status_nest(status, "%s", shape_class->name);
    }
  }
  *type = shape_class->type;
  *extent = shape_class->extent(dimensions);
  return true;
}

ShapeMeasures analytic_shape_measure(uint32_t type, ShapeExtent extent) {
  ShapeMass mass = shape_class_of(type)->mass(extent);
  Point high = {extent.x, extent.y, extent.z};
  ShapeMeasures measures = {mass.volume, mass.volume, .low = point_scaled(high, -1), .high = high};
  for (int axis = 0; axis < 3; axis++) {
    measures.inertia[axis][axis] = mass.moments[axis];
  }
  return measures;
}
