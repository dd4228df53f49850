// The definition of a shape, its mass properties, and the BodyProperties that the device collides.
#ifndef JOUNCE_SIM_FORM_H
#define JOUNCE_SIM_FORM_H

#include "sim/collider.h"

// A box, sphere or capsule about the origin, or a mesh or level. Lengths are in metres.
typedef struct Form {
  uint32_t kind; // SHAPE_BOX and so on.
  Point extent; // Half the size, except for a mesh or level. A sphere's or capsule's radius is x.
  const Shape *shape; // Only for a mesh or level.
  double scale; // Only for a mesh or level: the metres in one of its units.
} Form;

typedef struct Measures {
  double volume;
  Point center_of_mass;
  double inertia[3][3]; // at density 1, about the centre of mass
  Point low;
  Point high;
} Measures;

Form form_of_shape(const Shape *mesh);
Form form_scaled(Form def, double scale);
Measures form_measure(Form def);

// A prop of even density, with the default filter and no friction. A mesh needs its collider.
// A level has no volume: it ignores `mass`, and weighs 1 kg.
Solid form_solid(Form def, double mass);
// Recomputes the reach of a prop whose hull has been changed.
Solid form_fit_reach(Solid prop);

// An upper bound on the distance from the centre of mass to the far corner of the hull.
static inline float solid_hull_reach(const Solid *properties) {
  return v3_length(properties->hull.center) + v3_length(properties->hull.extent);
}

// Whether the body is static, as opposed to kinematic or frozen.
static inline bool solid_is_still(const Solid *properties) {
  return properties->role == ROLE_STATIC && (properties->traits & (TRAIT_KINEMATIC | TRAIT_FROZEN)) == 0;
}

// `hull` is from body_properties_of_shape. The model's values replace its mass, inertia, centre,
// friction and restitution.
Solid form_vehicle_solid(Solid hull, const VehicleModel *model);
// The same for a model whose hull is its box.
Solid form_box_vehicle_solid(const VehicleModel *model);

#endif
