#include "server/sim/assets/shape_def.h"

#include "server/cooking/inertia.h"
#include "shaders/physics/shapes/shape.h"

// As a fraction of the largest moment. Without it a needle would spin about its length faster than
// a substep can follow.
static const double least_moment = 1e-3;

ShapeDef shape_def_of_mesh(const CookedMesh *mesh) {
  return (ShapeDef){.shape_type = mesh->shape_type, .mesh = mesh, .scale = 1};
}

ShapeDef shape_def_scaled(ShapeDef def, double scale) {
  def.extent = point_scaled(def.extent, scale);
  def.scale *= scale;
  return def;
}

static ShapeExtent extent_of(ShapeDef def) {
  return (ShapeExtent){def.extent.x, def.extent.y, def.extent.z};
}

ShapeMeasures shape_def_measure(ShapeDef def) {
  return shape_has(def.shape_type, TRAIT_COOKED)
             ? shape_measures_scaled(def.mesh->measures, def.scale)
             : analytic_shape_measure(def.shape_type, extent_of(def));
}

float shape_def_radius(ShapeDef def) {
  return shape_has(def.shape_type, TRAIT_ROUND) ? (float)def.extent.x : 0;
}

bool shape_def_is_valid_analytic(ShapeDef def) {
  const ShapeClass *shape_class = shape_class_of(def.shape_type);
  return shape_class != NULL && shape_class->fits(extent_of(def));
}

static SdfRef grid_of(ShapeDef def) {
  SdfRef grid = {0};
  if (def.mesh != NULL) {
    grid = def.mesh->grid;
    grid.first_word = def.mesh->collider->allocation.first_word;
    grid.voxel_size = (float)(def.mesh->voxel_size * def.scale);
  }
  return grid;
}

QueryVolume shape_def_to_volume(ShapeDef def, const Motion *pose) {
  ShapeMeasures measures = shape_def_measure(def);
  Point offset = point_rotate(pose->orientation, shape_measures_middle(&measures));
  return (QueryVolume){position_of_point(point_add_scaled(pose->position, offset, 1)),
                       pose->orientation,
                       vector_of_point(shape_measures_extent(&measures)),
                       shape_def_radius(def),
                       shape_has(def.shape_type, TRAIT_ROUNDED_BOX) ? SHAPE_BOX : def.shape_type,
                       grid_of(def)};
}

static BodyProperties finish_level(BodyProperties properties) {
  properties.mass = 1;
  properties.inertia = v3_all(1);
  properties.principal = quat_of(v3_all(0), 1);
  return body_properties_fit_reach(properties);
}

BodyProperties body_properties_fit_reach(BodyProperties prop) {
  float padding = shape_padding(prop.shape_type, prop.sdf);
  prop.reach = (Box){prop.hull.center, v3_add(prop.hull.extent, v3_all(padding))};
  return prop;
}

void body_properties_set_center(BodyProperties *prop, Vec3 center) {
  prop->hull.center = v3_sub(v3_sub(prop->hull.center, prop->origin), center);
  prop->origin = v3_sub(v3_all(0), center);
  *prop = body_properties_fit_reach(*prop);
}

BodyProperties body_properties_of_shape(ShapeDef def, double mass) {
  ShapeMeasures measures = shape_def_measure(def);
  Point low = measures.low;
  Point high = measures.high;
  Point center = measures.center_of_mass;
  Point twice_middle = {low.x + high.x - 2 * center.x, low.y + high.y - 2 * center.y,
                        low.z + high.z - 2 * center.z};
  Point size = {high.x - low.x, high.y - low.y, high.z - low.z};
  BodyProperties properties = {.shape_type = def.shape_type,
                               .body_type = BODY_DYNAMIC,
                               .filter_bits = FILTER_DEFAULT,
                               .hull = {vector_of_point(point_scaled(twice_middle, 0.5)),
                                        vector_of_point(point_scaled(size, 0.5))},
                               .origin = vector_of_point(point_scaled(center, -1)),
                               .mass = (float)mass,
                               .sdf = grid_of(def),
                               .part_restitution =
                                   def.mesh != NULL ? def.mesh->part_restitution : 0};
  if (shape_has(def.shape_type, TRAIT_TRIANGLES)) {
    return finish_level(properties);
  }
  properties.radius = shape_def_radius(def);
  Point moments;
  inertia_diagonalize((const double(*)[3])measures.inertia, &moments, &properties.principal);
  properties.inertia = vector_of_point(point_scaled(moments, mass / measures.mass));
  properties.inertia = v3_max(properties.inertia,
                              v3_all((float)least_moment * v3_max_component(properties.inertia)));
  return body_properties_fit_reach(properties);
}

BodyProperties body_properties_of_vehicle(BodyProperties hull, const VehicleModel *model) {
  BodyProperties properties = hull;
  properties.controller = model->controller;
  properties.hull.center = model->hull_center;
  properties.origin = model->origin;
  properties.mass = model->mass;
  properties.inertia = model->inertia;
  properties.principal = quat_of(v3_all(0), 1);
  properties.friction = model->hull_friction;
  properties.restitution = model->hull_restitution;

  Vec3 extent = v3_add(hull.reach.extent, v3_all(model->hover.avoidance_radius));
  Vec3 low = v3_sub(model->hull_center, extent);
  Vec3 high = v3_add(model->hull_center, extent);
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    const WheelModel *wheel = &model->wheels[i];
    Vec3 tread = v3(wheel->width / 2, wheel->radius, wheel->radius);
    low = v3_min(low, v3_sub(wheel->hub, v3(tread.x, wheel->travel + tread.y, tread.z)));
    high = v3_max(high, v3_add(wheel->hub, v3(tread.x, 0, tread.z)));
  }
  properties.reach = (Box){v3_scale(v3_add(low, high), 0.5f), v3_scale(v3_sub(high, low), 0.5f)};
  return properties;
}

BodyProperties body_properties_of_box_vehicle(const VehicleModel *model) {
  ShapeDef box = {.shape_type = SHAPE_BOX, .extent = point_of_vector(model->hull_half)};
  return body_properties_of_vehicle(body_properties_of_shape(box, model->mass), model);
}
