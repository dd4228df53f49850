#include "server/sim/assets/shape_class.h"

#include "shaders/physics/shapes/shape.h"

#define CLASS_OF_COOKED(type, name)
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

const ShapeClass *shape_class_named(const char *name) {
  for (size_t i = 0; i < CLASS_COUNT; i++) {
    if (strcmp(classes[i].name, name) == 0) {
      return &classes[i];
    }
  }
  return NULL;
}
