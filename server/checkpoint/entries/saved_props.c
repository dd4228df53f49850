// Saves and restores props' shapes and materials. Mass properties are stored and not recomputed,
// since a later voxelizer might move the centre of mass that saved positions refer to.
#include <assert.h>

#include "common/defs/wheeled_model.h"
#include "server/checkpoint/entries/saved.h"
#include "server/requests/support/shape_values.h"

static_assert(SHAPE_BOX == PB(SAVED_PROP__FORM__BOX) &&
                  SHAPE_SPHERE == PB(SAVED_PROP__FORM__SPHERE) &&
                  SHAPE_CAPSULE == PB(SAVED_PROP__FORM__CAPSULE) &&
                  SHAPE_MESH == PB(SAVED_PROP__FORM__MESH),
              "these are stored as they are");

// The limits of SpawnProp, widened for derived values and for rounding.
static const NumberField prop_numbers[] = {
    VECTOR_FIELD(SavedProp, middle, BodyProperties, hull.center, -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE),
    VECTOR_FIELD(SavedProp, half_size, BodyProperties, hull.extent, 0, SHAPE_MAX_SIZE),
    VECTOR_FIELD(SavedProp, origin, BodyProperties, origin, -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE),
    NUMBER_FIELD(SavedProp, mass, BodyProperties, mass, 1e-24f, 1e24f),
    VECTOR_FIELD(SavedProp, inertia, BodyProperties, inertia, 1e-32f, ANY_NUMBER),
    ROTATION_FIELD(SavedProp, principal_axes, BodyProperties, principal),
    NUMBER_FIELD(SavedProp, friction, BodyProperties, friction, 0, MAX_FRICTION),
    NUMBER_FIELD(SavedProp, restitution, BodyProperties, restitution, 0, 1),
    NUMBER_FIELD(SavedProp, linear_damping, BodyProperties, linear_damping, 0, 1000),
    NUMBER_FIELD(SavedProp, angular_damping, BodyProperties, angular_damping, 0, 1000),
    {0}};
static const double min_size = 0.0099;
static const double max_moving_size = 2001;
static const double max_size = SHAPE_MAX_SIZE + 1;

static void write_prop(Saver *saver, BodyProperties properties) {
  Pb(SavedProp) saved = PB(SAVED_PROP__INIT);
  saved.form =
      properties.shape_type == SHAPE_LEVEL ? PB(SAVED_PROP__FORM__MESH) : properties.shape_type;
  if (properties.role == ROLE_STATIC) {
    saved.motion =
        properties.flags != 0 ? PB(SAVED_PROP__MOTION__KINEMATIC) : PB(SAVED_PROP__MOTION__STATIC);
  }
  if (saved.form == PB(SAVED_PROP__FORM__MESH)) {
    const CapturedMesh *mesh = (const CapturedMesh *)saver->capture->meshes.data +
                               hash_map_get(&saver->mesh_indices, properties.sdf.first_word + 1ULL);
    saved.mesh = mesh->asset->id;
    saved.has_scale = true;
    saved.scale = properties.sdf.voxel_size / mesh->voxel_size;
  }
  numbers_save(prop_numbers, &properties, &saved.base);
  SAVE(saver, PROP, &saved);
}

uint32_t save_prop(Saver *saver, const BodyProperties *properties) {
  BodyProperties shared = *properties;
  shared.role = properties->own_role;
  shared.flags &= BODY_FLAG_KINEMATIC;
  shared.filter_bits = shared.teleports = 0;
  shared.contact_threshold = 0;
  uint32_t words[sizeof shared / sizeof(uint32_t)];
  memcpy(words, &shared, sizeof words);
  uint64_t digest = 0;
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    digest = hash_mix(digest ^ words[i]);
  }
  uint32_t number = hash_map_get(&saver->prop_indices, digest | 1U);
  if (number == HASH_MAP_NONE ||
      memcmp(saver->props.data + number * sizeof words, words, sizeof words) != 0) {
    number = (uint32_t)(saver->props.size / sizeof words);
    bytes_append(&saver->props, words, sizeof words);
    hash_map_put(&saver->prop_indices, digest | 1U, number);
    write_prop(saver, shared);
  }
  return number;
}

static bool read_shape(Restorer *restorer, const Pb(SavedProp) * saved, Vec3 half, ShapeDef *shape,
                       Status *status) {
  if (saved->form != PB(SAVED_PROP__FORM__MESH)) {
    *shape = (ShapeDef){.shape_type = saved->form, .extent = point_of_vector(half)};
    bool is_round = half.z == half.x && half.y >= half.x;
    return (half.x > 0 && half.y > 0 && half.z > 0 &&
            (shape->shape_type == SHAPE_BOX || (shape->shape_type == SHAPE_CAPSULE && is_round) ||
             (shape->shape_type == SHAPE_SPHERE && is_round && half.y == half.x))) ||
           status_fail(status, STATUS_INVALID, "half_size", "it does not fit form %u",
                       shape->shape_type);
  }
  Collider *collider = restore_collider(restorer, saved->mesh != NULL ? saved->mesh : "", status);
  if (collider == NULL || !status_check_range(status, "scale", saved->scale, 1e-10, 1e10)) {
    return false;
  }
  *shape = shape_def_scaled(shape_def_of_mesh(collider->mesh), saved->scale);
  return shape->shape_type != SHAPE_LEVEL || saved->motion != PB(SAVED_PROP__MOTION__DYNAMIC) ||
         status_fail(status, STATUS_INVALID, "motion", "a level is static or kinematic");
}

// The stored box must be the shape's bounding box, and the centre of mass near the shape's.
static bool check_hull(const BodyProperties *stored, const BodyProperties *fresh, Status *status) {
  float size = v3_length(fresh->hull.extent);
  float slack = 1e-3f * size + 1e-5f * v3_length(fresh->origin);
  Vec3 shift = v3_sub(stored->origin, fresh->origin);
  bool is_exact = fresh->shape_type < SHAPE_MESH;
  return (v3_length(v3_sub(stored->hull.extent, fresh->hull.extent)) <= slack &&
          v3_length(v3_sub(v3_sub(stored->hull.center, fresh->hull.center), shift)) <= slack &&
          v3_length(shift) <= (is_exact ? slack : 2 * size + slack)) ||
         status_fail(status, STATUS_INVALID, "half_size",
                     "with `middle` and `origin`, it is not the box around the shape");
}

bool restore_prop(Restorer *restorer, const Pb(SavedProp) * saved, Status *status) {
  BodyProperties stored = {0};
  ShapeDef shape;
  bool is_static = saved->motion == PB(SAVED_PROP__MOTION__STATIC);
  if (!status_check_range(status, "motion", saved->motion, 0, PB(SAVED_PROP__MOTION__KINEMATIC)) ||
      !numbers_restore(prop_numbers, &saved->base, &stored, status) ||
      !read_shape(restorer, saved, stored.hull.extent, &shape, status) ||
      !check_shape_size(shape, "half_size", min_size, is_static ? max_size : max_moving_size,
                        status)) {
    return false;
  }
  BodyProperties properties = body_properties_of_shape(shape, stored.mass);
  if (!check_hull(&stored, &properties, status)) {
    return false;
  }
  numbers_restore(prop_numbers, &saved->base, &properties, status);
  properties.role = saved->motion == PB(SAVED_PROP__MOTION__DYNAMIC) ? ROLE_PROP : ROLE_STATIC;
  properties.flags = saved->motion == PB(SAVED_PROP__MOTION__KINEMATIC) ? BODY_FLAG_KINEMATIC : 0;
  BodyDef def = {body_properties_fit_reach(properties),
                 .collider = shape.mesh ? shape.mesh->collider : NULL};
  bytes_append(&restorer->props, &def, sizeof def);
  return true;
}
