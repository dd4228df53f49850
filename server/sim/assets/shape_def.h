// The definition of a shape, its mass properties, and the BodyProperties that the device collides.
#ifndef JOUNCE_SERVER_SIM_ASSETS_SHAPE_DEF_H
#define JOUNCE_SERVER_SIM_ASSETS_SHAPE_DEF_H

#include "common/geometry/motion.h"
#include "server/sim/assets/collider.h"
#include "server/sim/assets/shape_class.h"
#include "shaders/physics/records/query_layout.h"

// An analytic shape about the origin, or a cooked one. Lengths are in metres.
typedef struct ShapeDef {
  uint32_t shape_type;    // SHAPE_BOX and so on.
  Point extent;           // Half the size, except for a cooked shape. A round shape's radius is x.
  const CookedMesh *mesh; // Only for a cooked shape.
  double scale;           // Only for a cooked shape: the metres in one of its units.
} ShapeDef;

ShapeDef shape_def_of_mesh(const CookedMesh *mesh);
ShapeDef shape_def_scaled(ShapeDef def, double scale);
ShapeMeasures shape_def_measure(ShapeDef def);
// The radius by which the shape's hull is rounded, which is 0 unless the shape is round.
float shape_def_radius(ShapeDef def);
// Whether the type is an analytic one, and some shape of that type has the extent. It accepts any
// values.
bool shape_def_is_valid_analytic(ShapeDef def);

// The shape with its origin at a pose, as triggers and queries have it. A mesh needs its collider.
QueryVolume shape_def_to_volume(ShapeDef def, const Motion *pose);

// A prop of even density, with the default filter and no friction. A mesh needs its collider.
// A level has no volume: it ignores `mass`, and weighs 1 kg.
BodyProperties body_properties_of_shape(ShapeDef def, double mass);
// Moves a prop's centre of mass to a point of its shape's axes, and leaves its inertia.
void body_properties_set_center(BodyProperties *prop, Vec3 center);
// Recomputes the reach of a prop whose hull has been changed.
BodyProperties body_properties_fit_reach(BodyProperties prop);

// An upper bound on the distance from the centre of mass to the far corner of the hull.
static inline float body_properties_hull_reach(const BodyProperties *properties) {
  return v3_length(properties->hull.center) + v3_length(properties->hull.extent);
}

// Whether the body is static, as opposed to kinematic or frozen.
static inline bool body_properties_is_static(const BodyProperties *properties) {
  return thawed_body_type(properties->body_type, properties->flags) == BODY_STATIC;
}

// `hull` is from body_properties_of_shape. The model's values replace its mass, inertia, centre,
// friction and restitution.
BodyProperties body_properties_of_vehicle(BodyProperties hull, const VehicleModel *model);
// The same for a model whose hull is its box.
BodyProperties body_properties_of_box_vehicle(const VehicleModel *model);

#endif
