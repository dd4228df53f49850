// A shape's mass properties and bounds, and how those of parts add up.
#ifndef JOUNCE_SERVER_COOKING_SHAPE_MEASURES_H
#define JOUNCE_SERVER_COOKING_SHAPE_MEASURES_H

#include "common/geometry/point.h"

// The density in kg/m^3 of a body that gives no mass.
#define DEFAULT_DENSITY 1000.0

typedef struct ShapeMeasures {
  double volume;
  // At a density of 1. It is the volume, unless parts have densities of their own, which count here
  // and below as multiples of DEFAULT_DENSITY.
  double mass;
  Point center_of_mass;
  double inertia[3][3]; // about the centre of mass
  Point low;
  Point high;
} ShapeMeasures;

// Scales a shape about its origin.
ShapeMeasures shape_measures_scaled(ShapeMeasures measures, double scale);

// Adds a part that is turned and then moved, and has its mass multiplied by `density`. The sum
// starts as zeros. Its bounds are left alone.
void shape_measures_add(ShapeMeasures *sum, const ShapeMeasures *part, Quat orientation,
                        Point position, double density);

// Has no bounds. The volume is negative if the corners go round the wrong way.
ShapeMeasures shape_measures_of_tetrahedron(const Point corners[4]);

static inline Point shape_measures_middle(const ShapeMeasures *measures) {
  return point_scaled(point_add_scaled(measures->low, measures->high, 1), 0.5);
}

static inline Point shape_measures_extent(const ShapeMeasures *measures) {
  return point_scaled(point_sub(measures->high, measures->low), 0.5);
}

#endif
