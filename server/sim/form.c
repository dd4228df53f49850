#include "sim/form.h"

#include "geometry/clusters.h"
#include "geometry/inertia.h"

// In voxels: the most by which a thin part's distances reach past its surface.
static const float mesh_padding = 0.75f;
// Metres. A flat level has no thickness, and a large one's bounds are rounded.
static const float level_padding = 0.02f;
// Of the largest moment. A needle would spin about its length faster than a substep can follow.
static const double least_moment = 1e-3;

Form form_of_shape(const Shape *shape) {
  return (Form){.kind = shape_is_level(shape) ? FORM_LEVEL : FORM_MESH, .shape = shape, .scale = 1};
}

Form form_scaled(Form form, double scale) {
  form.extent = point_scaled(form.extent, scale);
  form.scale *= scale;
  return form;
}

static Measures measure_mesh(const Shape *shape, double scale) {
  Measures measures = {.volume = shape->volume * pow(scale, 3),
                       .center_of_mass = point_scaled(shape->center_of_mass, scale),
                       .low = point_scaled(shape->low, scale),
                       .high = point_scaled(shape->high, scale)};
  for (int i = 0; i < 9; i++) {
    measures.inertia[i / 3][i % 3] = shape->inertia[i / 3][i % 3] * pow(scale, 5);
  }
  return measures;
}

Measures form_measure(Form form) {
  if (form.kind == FORM_MESH || form.kind == FORM_LEVEL) {
    return measure_mesh(form.shape, form.scale);
  }
  Point e = form.extent;
  Measures measures = {.low = point_scaled(e, -1), .high = e};
  if (form.kind == FORM_BOX) {
    measures.volume = 8 * e.x * e.y * e.z;
    measures.inertia[0][0] = measures.volume * (e.y * e.y + e.z * e.z) / 3;
    measures.inertia[1][1] = measures.volume * (e.x * e.x + e.z * e.z) / 3;
    measures.inertia[2][2] = measures.volume * (e.x * e.x + e.y * e.y) / 3;
    return measures;
  }
  // A cylinder, of no length in a sphere, between the halves of a ball.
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

static GridRef grid_of(const Shape *shape, double scale) {
  Int3 size = shape->grid_size;
  return (GridRef){.first_word = shape->collider->lease.first_word,
                   .cluster_size = clusters_size(shape->particle_count),
                   .sides = (uint32_t)(size.x | size.y << 8 | size.z << 16),
                   .voxel_size = (float)(shape->voxel_size * scale)};
}

static Solid level_solid(Solid solid, Form form) {
  solid.grid = (GridRef){.first_word = form.shape->collider->lease.first_word,
                         .cluster_size = form.shape->node_count,
                         .voxel_size = (float)form.scale};
  solid.mass = 1;
  solid.inertia = v3_all(1);
  solid.principal = quat_of(v3_all(0), 1);
  return form_fit_reach(solid);
}

Solid form_fit_reach(Solid prop) {
  float padding = prop.form == FORM_LEVEL ? level_padding : mesh_padding * prop.grid.voxel_size;
  prop.reach = (Box){prop.hull.center, v3_add(prop.hull.extent, v3_all(padding))};
  return prop;
}

Solid form_solid(Form form, double mass) {
  Measures measures = form_measure(form);
  Point low = measures.low;
  Point high = measures.high;
  Point center = measures.center_of_mass;
  Point twice_middle = {low.x + high.x - 2 * center.x, low.y + high.y - 2 * center.y,
                        low.z + high.z - 2 * center.z};
  Point size = {high.x - low.x, high.y - low.y, high.z - low.z};
  Solid solid = {.form = form.kind,
                 .role = ROLE_PROP,
                 .filter_bits = FILTER_DEFAULT,
                 .hull = {vector_of_point(point_scaled(twice_middle, 0.5)),
                          vector_of_point(point_scaled(size, 0.5))},
                 .origin = vector_of_point(point_scaled(center, -1)),
                 .mass = (float)mass};
  if (form.kind == FORM_LEVEL) {
    return level_solid(solid, form);
  }
  if (form.kind == FORM_MESH) {
    solid.grid = grid_of(form.shape, form.scale);
  } else if (form.kind != FORM_BOX) {
    solid.radius = solid.hull.extent.x;
  }
  Point moments;
  inertia_diagonalize((const double(*)[3])measures.inertia, &moments, &solid.principal);
  solid.inertia = vector_of_point(point_scaled(moments, mass / measures.volume));
  solid.inertia = v3_max(solid.inertia, v3_all((float)least_moment * v3_largest(solid.inertia)));
  return form_fit_reach(solid);
}

Solid form_vehicle_solid(Solid hull, const VehicleModel *model) {
  Solid solid = hull;
  solid.role = model->wheel_count > 0 ? ROLE_WHEELED : ROLE_HOVER;
  solid.hull.center = model->hull_center;
  solid.origin = model->origin;
  solid.mass = model->mass;
  solid.inertia = model->inertia;
  solid.principal = quat_of(v3_all(0), 1);
  solid.friction = model->hull_friction;
  solid.restitution = model->hull_restitution;

  Vec3 extent = v3_add(hull.reach.extent, v3_all(model->hover.berth));
  Vec3 low = v3_sub(model->hull_center, extent);
  Vec3 high = v3_add(model->hull_center, extent);
  for (uint32_t i = 0; i < model->wheel_count; i++) {
    const WheelModel *wheel = &model->wheels[i];
    Vec3 tread = v3(wheel->width / 2, wheel->radius, wheel->radius);
    low = v3_min(low, v3_sub(wheel->hub, v3(tread.x, wheel->travel + tread.y, tread.z)));
    high = v3_max(high, v3_add(wheel->hub, v3(tread.x, 0, tread.z)));
  }
  solid.reach = (Box){v3_scale(v3_add(low, high), 0.5f), v3_scale(v3_sub(high, low), 0.5f)};
  return solid;
}

Solid form_box_vehicle_solid(const VehicleModel *model) {
  Form box = {.kind = FORM_BOX, .extent = point_of_vector(model->hull_half)};
  return form_vehicle_solid(form_solid(box, model->mass), model);
}
