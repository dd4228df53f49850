// Restores props' shapes and materials. Mass properties are taken as they were saved.
#include <assert.h>

#include "common/defs/wheeled_model.h"
#include "server/replay/restore/entries.h"
#include "server/state/shape_values.h"
static const double min_size = 0.0099;
static const double max_moving_size = 2001;
static const double max_size = SHAPE_MAX_SIZE + 1;

static bool read_shape(Restorer *restorer, const Pb(SavedProp) * saved, Vec3 half, ShapeDef *shape,
                       Status *status) {
  if (saved->form != PB(SAVED_PROP__FORM__MESH)) {
    *shape = (ShapeDef){.shape_type = saved->form, .extent = point_of_vector(half)};
    return shape_def_is_valid_analytic(*shape) ||
           status_fail(status, STATUS_INVALID, "half_size", "it does not fit form %u",
                       shape->shape_type);
  }
  Collider *collider = restore_collider(restorer, saved->mesh != NULL ? saved->mesh : "", status);
  if (collider == NULL || !status_check_range(status, "scale", saved->scale, 1e-10, 1e10)) {
    return false;
  }
  *shape = shape_def_scaled(shape_def_of_mesh(collider->mesh), saved->scale);
  return !shape_has(shape->shape_type, TRAIT_TRIANGLES) ||
         saved->motion != PB(SAVED_PROP__MOTION__DYNAMIC) ||
         status_fail(status, STATUS_INVALID, "motion", "a level is static or kinematic");
}

// The stored box must be the shape's bounding box, and the centre of mass near the shape's.
static bool check_hull(const BodyProperties *stored, const BodyProperties *fresh, Status *status) {
  float size = v3_length(fresh->hull.extent);
  float slack = 1e-3f * size + 1e-5f * v3_length(fresh->origin);
  Vec3 shift = v3_sub(stored->origin, fresh->origin);
  return (v3_length(v3_sub(stored->hull.extent, fresh->hull.extent)) <= slack &&
          v3_length(v3_sub(v3_sub(stored->hull.center, fresh->hull.center), shift)) <= slack &&
          v3_length(shift) <= 3 * size + slack) ||
         status_fail(status, STATUS_INVALID, "half_size",
                     "with `middle` and `origin`, it is not the box around the shape");
}

bool restore_prop(Restorer *restorer, const Pb(SavedProp) * saved, Status *status) {
  BodyProperties stored = {0};
  ShapeDef shape;
  bool is_static = saved->motion == PB(SAVED_PROP__MOTION__STATIC);
  if (!status_check_range(status, "motion", saved->motion, 0, PB(SAVED_PROP__MOTION__KINEMATIC)) ||
      !transfer_prop(&(Transfer){.status = status}, &stored, RESTORED(SavedProp, saved)) ||
      !read_shape(restorer, saved, stored.hull.extent, &shape, status) ||
      !check_shape_size(shape, "half_size", min_size, is_static ? max_size : max_moving_size,
                        status)) {
    return false;
  }
  BodyProperties properties = body_properties_of_shape(shape, stored.mass);
  if (!check_hull(&stored, &properties, status)) {
    return false;
  }
  transfer_prop(&(Transfer){.status = status}, &properties, RESTORED(SavedProp, saved));
  properties.body_type = saved->motion;
  BodyDef def = {body_properties_fit_reach(properties),
                 .collider = shape.mesh ? shape.mesh->collider : NULL};
  bytes_append(&restorer->props, &def, sizeof def);
  return true;
}
