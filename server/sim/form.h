// From a shape and its size to the Solid that the device collides.
#ifndef JOUNCE_SIM_FORM_H
#define JOUNCE_SIM_FORM_H

#include "sim/collider.h"

// A box, sphere or capsule about the origin, or a mesh or level. Lengths are in metres.
typedef struct Form {
  uint32_t kind;      // FORM_BOX and so on
  Point extent;       // half the size, of all but a mesh; a round form's radius is its x
  const Shape *shape; // of a mesh or level,
  double scale;       // and the metres in one of its units
} Form;

typedef struct Measures {
  double volume;
  Point center_of_mass;
  double inertia[3][3]; // at density 1, about the centre of mass
  Point low;
  Point high;
} Measures;

Form form_of_shape(const Shape *shape);
Form form_scaled(Form form, double scale);
Measures form_measure(Form form);

// A prop of even density, with the default filter and no friction. A mesh needs its collider.
// A level has no volume: it ignores `mass`, and weighs 1 kg.
Solid form_solid(Form form, double mass);
// For one whose hull has been changed.
Solid form_fit_reach(Solid prop);

// From its centre of mass to the far corner of its hull, at most.
static inline float solid_hull_reach(const Solid *solid) {
  return v3_length(solid->hull.center) + v3_length(solid->hull.extent);
}

// Whether it is static, as opposed to kinematic or frozen.
static inline bool solid_is_still(const Solid *solid) {
  return solid->role == ROLE_STATIC && (solid->traits & (TRAIT_KINEMATIC | TRAIT_FROZEN)) == 0;
}

// `hull` is from form_solid. The model's own numbers replace its mass, place and surface.
Solid form_vehicle_solid(Solid hull, const VehicleModel *model);
// The same for a model whose hull is its box.
Solid form_box_vehicle_solid(const VehicleModel *model);

#endif
