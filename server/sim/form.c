#include "sim/form.h"

#include "geometry/clusters.h"
#include "geometry/inertia.h"

// In voxels: the most by which a thin part's SDF reaches past its surface.
static const float mesh_padding = 0.75f;
// Metres. A flat level has no thickness, and a large one's bounds are rounded.
static const float level_padding = 0.02f;
// As a fraction of the largest moment. Without it a needle would spin about its length faster than
// a substep can follow.
static const double least_moment = 1e-3;

Form form_of_shape(const Shape *mesh) {
  return (Form){.kind = shape_is_level(mesh) ? FORM_LEVEL : FORM_MESH, .shape = mesh, .scale = 1};
}

Form form_scaled(Form def, double scale) {
  def.extent = point_scaled(def.extent, scale);
  def.scale *= scale;
  return def;
}

static Measures measure_mesh(const Shape *mesh, double scale) {
  Measures measures = {.volume = mesh->volume * pow(scale, 3),
                       .center_of_mass = point_scaled(mesh->center_of_mass, scale),
                       .low = point_scaled(mesh->low, scale),
                       .high = point_scaled(mesh->high, scale)};
  for (int i = 0; i < 9; i++) {
    measures.inertia[i / 3][i % 3] = mesh->inertia[i / 3][i % 3] * pow(scale, 5);
  }
  return measures;
}

Measures form_measure(Form def) {
  if (def.kind == FORM_MESH || def.kind == FORM_LEVEL) {
    return measure_mesh(def.shape, def.scale);
  }
  Point e = def.extent;
  Measures measures = {.low = point_scaled(e, -1), .high = e};
  if (def.kind == FORM_BOX) {
    measures.volume = 8 * e.x * e.y * e.z;
    measures.inertia[0][0] = measures.volume * (e.y * e.y + e.z * e.z) / 3;
    measures.inertia[1][1] = measures.volume * (e.x * e.x + e.z * e.z) / 3;
    measures.inertia[2][2] = measures.volume * (e.x * e.x + e.y * e.y) / 3;
    return measures;
  }
  // A capsule is a cylinder between two halves of a ball. In a sphere the cylinder has no length.
  double r = e.x;
  double core = e.y - r;
  double cylinder = 2 * M_PI * r * r * core;
  double ball = 4 * M_PI * r * r * r / 3;
  measures.volume = cylinder + ball;
  measures.inertia[1][1] = (cylinder / 2 + 0.4 * ball) * r * r;
  measures.inertia[0][0] = measures.inertia[2][2] =
      cylinder * (r * r / 4 + core * core / 3) +
      ball * (0.4 * r * r + core * core + 0.75 * core * r);
  return measures;
}

static GridRef sdf_of(const Shape *mesh, double scale) {
  Int3 size = mesh->grid_size;
  return (GridRef){.first_word = mesh->collider->lease.first_word,
                   .cluster_size = clusters_size(mesh->particle_count),
                   .sides = (uint32_t)(size.x | size.y << 8 | size.z << 16),
                   .voxel_size = (float)(mesh->voxel_size * scale)};
}

static Solid finish_level(Solid properties, Form def) {
  properties.grid = (GridRef){.first_word = def.shape->collider->lease.first_word,
                         .cluster_size = def.shape->node_count,
                         .voxel_size = (float)def.scale};
  properties.mass = 1;
  properties.inertia = v3_all(1);
  properties.principal = quat_of(v3_all(0), 1);
  return form_fit_reach(properties);
}

Solid form_fit_reach(Solid prop) {
  float padding = prop.form == FORM_LEVEL ? level_padding : mesh_padding * prop.grid.voxel_size;
  prop.reach = (Box){prop.hull.center, v3_add(prop.hull.extent, v3_all(padding))};
  return prop;
}

Solid form_solid(Form def, double mass) {
  Measures measures = form_measure(def);
  Point low = measures.low;
  Point high = measures.high;
  Point center = measures.center_of_mass;
  Point twice_middle = {low.x + high.x - 2 * center.x, low.y + high.y - 2 * center.y,
                        low.z + high.z - 2 * center.z};
  Point size = {high.x - low.x, high.y - low.y, high.z - low.z};
  Solid properties = {.form = def.kind,
                 .role = ROLE_PROP,
                 .filter_bits = FILTER_DEFAULT,
                 .hull = {vector_of_point(point_scaled(twice_middle, 0.5)),
                          vector_of_point(point_scaled(size, 0.5))},
                 .origin = vector_of_point(point_scaled(center, -1)),
                 .mass = (float)mass};
  if (def.kind == FORM_LEVEL) {
    return finish_level(properties, def);
  }
  if (def.kind == FORM_MESH) {
    properties.grid = sdf_of(def.shape, def.scale);
  } else if (def.kind != FORM_BOX) {
    properties.radius = properties.hull.extent.x;
  }
  Point moments;
  inertia_diagonalize((const double(*)[3])measures.inertia, &moments, &properties.principal);
  properties.inertia = vector_of_point(point_scaled(moments, mass / measures.volume));
  properties.inertia = v3_max(properties.inertia, v3_all((float)least_moment * v3_largest(properties.inertia)));
  return form_fit_reach(properties);
}

Solid form_vehicle_solid(Solid hull, const VehicleModel *model) {
  Solid properties = hull;
  properties.role = model->wheel_count > 0 ? ROLE_WHEELED : ROLE_HOVER;
  properties.hull.center = model->hull_center;
  properties.origin = model->origin;
  properties.mass = model->mass;
  properties.inertia = model->inertia;
  properties.principal = quat_of(v3_all(0), 1);
  properties.friction = model->hull_friction;
  properties.restitution = model->hull_restitution;

  Vec3 extent = v3_add(hull.reach.extent, v3_all(model->hover.berth));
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

Solid form_box_vehicle_solid(const VehicleModel *model) {
  Form box = {.kind = FORM_BOX, .extent = point_of_vector(model->hull_half)};
  return form_vehicle_solid(form_solid(box, model->mass), model);
}
