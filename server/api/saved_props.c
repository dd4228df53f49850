// Saves and restores props' shapes and materials. Mass properties are stored and not recomputed,
// since a later voxelizer might move the centre of mass that saved positions refer to.
#include <assert.h>

#include "api/saved.h"
#include "api/shape_values.h"
#include "api/wheeled_model.h"

static_assert(FORM_BOX == PB(SAVED_PROP__FORM__BOX) &&
                  FORM_SPHERE == PB(SAVED_PROP__FORM__SPHERE) &&
                  FORM_CAPSULE == PB(SAVED_PROP__FORM__CAPSULE) &&
                  FORM_MESH == PB(SAVED_PROP__FORM__MESH),
              "these are stored as they are");

// The limits of SpawnProp, widened for derived values and for rounding.
static const Numbers prop_numbers[] = {
    NUMBERS(SavedProp, middle, Solid, hull.center, -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE),
    NUMBERS(SavedProp, half_size, Solid, hull.extent, 0, SHAPE_MAX_SIZE),
    NUMBERS(SavedProp, origin, Solid, origin, -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE),
    NUMBER(SavedProp, mass, Solid, mass, 1e-24f, 1e24f),
    NUMBERS(SavedProp, inertia, Solid, inertia, 1e-32f, ANY_NUMBER),
    ROTATION(SavedProp, principal_axes, Solid, principal),
    NUMBER(SavedProp, friction, Solid, friction, 0, MAX_FRICTION),
    NUMBER(SavedProp, restitution, Solid, restitution, 0, 1),
    NUMBER(SavedProp, linear_damping, Solid, linear_damping, 0, 1000),
    NUMBER(SavedProp, angular_damping, Solid, angular_damping, 0, 1000),
    {0}};
static const double min_size = 0.0099;
static const double max_moving_size = 2001;
static const double max_size = SHAPE_MAX_SIZE + 1;

static void write_prop(Saver *saver, Solid properties) {
  Pb(SavedProp) saved = PB(SAVED_PROP__INIT);
  saved.form = properties.form == FORM_LEVEL ? PB(SAVED_PROP__FORM__MESH) : properties.form;
  if (properties.role == ROLE_STATIC) {
    saved.motion =
        properties.traits != 0 ? PB(SAVED_PROP__MOTION__KINEMATIC) : PB(SAVED_PROP__MOTION__STATIC);
  }
  if (saved.form == PB(SAVED_PROP__FORM__MESH)) {
    const CapturedMesh *mesh = (const CapturedMesh *)saver->capture->meshes.data +
                               table_get(&saver->mesh_places, properties.grid.first_word + 1ULL);
    saved.mesh = mesh->asset->id;
    saved.has_scale = true;
    saved.scale = properties.grid.voxel_size / mesh->voxel_size;
  }
  numbers_save(prop_numbers, &properties, &saved.base);
  SAVE(saver, PROP, &saved);
}

uint32_t save_prop(Saver *saver, const Solid *properties) {
  Solid shared = *properties;
  shared.role = properties->own_role;
  shared.traits &= TRAIT_KINEMATIC;
  shared.filter_bits = shared.teleports = 0;
  shared.threshold = 0;
  uint32_t words[sizeof shared / sizeof(uint32_t)];
  memcpy(words, &shared, sizeof words);
  uint64_t digest = 0;
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    digest = table_mix(digest ^ words[i]);
  }
  uint32_t number = table_get(&saver->prop_places, digest | 1U);
  if (number == TABLE_NONE ||
      memcmp(saver->props.data + number * sizeof words, words, sizeof words) != 0) {
    number = (uint32_t)(saver->props.size / sizeof words);
    bytes_append(&saver->props, words, sizeof words);
    table_put(&saver->prop_places, digest | 1U, number);
    write_prop(saver, shared);
  }
  return number;
}

static bool read_shape(Restorer *restorer, const Pb(SavedProp) * saved, Vec3 half, Form *shape,
                      Status *status) {
  if (saved->form != PB(SAVED_PROP__FORM__MESH)) {
    *shape = (Form){.kind = saved->form, .extent = point_of_vector(half)};
    bool is_round = half.z == half.x && half.y >= half.x;
    return (half.x > 0 && half.y > 0 && half.z > 0 &&
            (shape->kind == FORM_BOX || (shape->kind == FORM_CAPSULE && is_round) ||
             (shape->kind == FORM_SPHERE && is_round && half.y == half.x))) ||
           status_fail(status, STATUS_INVALID, "half_size", "it does not fit form %u", shape->kind);
  }
  Collider *collider = restore_collider(restorer, saved->mesh != NULL ? saved->mesh : "", status);
  if (collider == NULL || !status_check_range(status, "scale", saved->scale, 1e-10, 1e10)) {
    return false;
  }
  *shape = form_scaled(form_of_shape(collider->shape), saved->scale);
  return shape->kind != FORM_LEVEL || saved->motion != PB(SAVED_PROP__MOTION__DYNAMIC) ||
         status_fail(status, STATUS_INVALID, "motion", "a level is static or kinematic");
}

// The stored box must be the shape's bounding box, and the centre of mass near the shape's.
static bool check_hull(const Solid *stored, const Solid *fresh, Status *status) {
  float size = v3_length(fresh->hull.extent);
  float slack = 1e-3f * size + 1e-5f * v3_length(fresh->origin);
  Vec3 shift = v3_sub(stored->origin, fresh->origin);
  bool is_exact = fresh->form < FORM_MESH;
  return (v3_length(v3_sub(stored->hull.extent, fresh->hull.extent)) <= slack &&
          v3_length(v3_sub(v3_sub(stored->hull.center, fresh->hull.center), shift)) <= slack &&
          v3_length(shift) <= (is_exact ? slack : 2 * size + slack)) ||
         status_fail(status, STATUS_INVALID, "half_size",
                     "with `middle` and `origin`, it is not the box around the shape");
}

bool restore_prop(Restorer *restorer, const Pb(SavedProp) * saved, Status *status) {
  Solid stored = {0};
  Form shape;
  bool is_static = saved->motion == PB(SAVED_PROP__MOTION__STATIC);
  if (!status_check_range(status, "motion", saved->motion, 0, PB(SAVED_PROP__MOTION__KINEMATIC)) ||
      !numbers_restore(prop_numbers, &saved->base, &stored, status) ||
      !read_shape(restorer, saved, stored.hull.extent, &shape, status) ||
      !check_form_size(shape, "half_size", min_size, is_static ? max_size : max_moving_size,
                       status)) {
    return false;
  }
  Solid properties = form_solid(shape, stored.mass);
  if (!check_hull(&stored, &properties, status)) {
    return false;
  }
  numbers_restore(prop_numbers, &saved->base, &properties, status);
  properties.role = saved->motion == PB(SAVED_PROP__MOTION__DYNAMIC) ? ROLE_PROP : ROLE_STATIC;
  properties.traits = saved->motion == PB(SAVED_PROP__MOTION__KINEMATIC) ? TRAIT_KINEMATIC : 0;
  BodyDef def = {form_fit_reach(properties), .collider = shape.shape ? shape.shape->collider : NULL};
  bytes_append(&restorer->props, &def, sizeof def);
  return true;
}
