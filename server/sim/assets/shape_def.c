#include "server/sim/assets/shape_def.h"

#include "server/cooking/clusters.h"
#include "server/cooking/inertia.h"
#include "shaders/physics/shapes/shape.h"

// As a fraction of the largest moment. Without it a needle would spin about its length faster than
// a substep can follow.
static const double least_moment = 1e-3;

ShapeDef shape_def_of_mesh(const CookedMesh *mesh) {
  return (ShapeDef){.shape_type = cooked_mesh_is_level(mesh) ? SHAPE_LEVEL : SHAPE_MESH,
                    .mesh = mesh,
                    .scale = 1};
}

ShapeDef shape_def_scaled(ShapeDef def, double scale) {
  def.extent = point_scaled(def.extent, scale);
  def.scale *= scale;
  return def;
}

static ShapeMeasures measure_mesh(const CookedMesh *mesh, double scale) {
  ShapeMeasures measures = {.volume = mesh->volume * pow(scale, 3),
                            .center_of_mass = point_scaled(mesh->center_of_mass, scale),
                            .low = point_scaled(mesh->low, scale),
                            .high = point_scaled(mesh->high, scale)};
  for (int i = 0; i < 9; i++) {
    measures.inertia[i / 3][i % 3] = mesh->inertia[i / 3][i % 3] * pow(scale, 5);
  }
  return measures;
}

static ShapeExtent extent_of(ShapeDef def) {
  return (ShapeExtent){def.extent.x, def.extent.y, def.extent.z};
}

ShapeMeasures shape_def_measure(ShapeDef def) {
  if (shape_has(def.shape_type, TRAIT_COOKED)) {
    return measure_mesh(def.mesh, def.scale);
  }
  ShapeMass mass = shape_class_of(def.shape_type)->mass(extent_of(def));
  ShapeMeasures measures = {
      .volume = mass.volume, .low = point_scaled(def.extent, -1), .high = def.extent};
  for (int axis = 0; axis < 3; axis++) {
    measures.inertia[axis][axis] = mass.moments[axis];
  }
  return measures;
}

float shape_def_radius(ShapeDef def) {
  return shape_has(def.shape_type, TRAIT_ROUND) ? (float)def.extent.x : 0;
}

bool shape_def_is_valid_analytic(ShapeDef def) {
  const ShapeClass *shape_class = shape_class_of(def.shape_type);
  return shape_class != NULL && shape_class->fits(extent_of(def));
}

static SdfRef sdf_of(const CookedMesh *mesh, double scale) {
  Int3 size = mesh->grid_size;
  return (SdfRef){.first_word = mesh->collider->allocation.first_word,
                  .cluster_size = clusters_size(mesh->particle_count),
                  .sides = (uint32_t)(size.x | size.y << 8 | size.z << 16),
                  .voxel_size = (float)(mesh->voxel_size * scale)};
}

static BodyProperties finish_level(BodyProperties properties, ShapeDef def) {
  properties.sdf = (SdfRef){.first_word = def.mesh->collider->allocation.first_word,
                            .cluster_size = def.mesh->node_count,
                            .voxel_size = (float)def.scale};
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
                               .mass = (float)mass};
  if (shape_has(def.shape_type, TRAIT_TRIANGLES)) {
    return finish_level(properties, def);
  }
  if (shape_has(def.shape_type, TRAIT_PARTICLES)) {
    properties.sdf = sdf_of(def.mesh, def.scale);
  }
  properties.radius = shape_def_radius(def);
  Point moments;
  inertia_diagonalize((const double(*)[3])measures.inertia, &moments, &properties.principal);
  properties.inertia = vector_of_point(point_scaled(moments, mass / measures.volume));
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
