#include "server/requests/commands/spawn_desc.h"

#include "common/defs/wheeled_model.h"
#include "server/protocol/checks.h"
#include "server/session/permissions.h"
#include "server/state/shape_values.h"

// In metres along the longest side. Contacts have 5 mm of slop, which a float must still resolve on
// the largest moving prop.
static const double min_size = 0.01;
static const double max_moving_size = 2000;
static const float max_damping = 1000;
// In radii of the shape's bounds.
static const float max_center_distance = 2;
static const float max_moment_ratio = 1e4f;

static bool check_numbers(const Pb(SpawnProp) * request, Status *status) {
  return status_check_range(status, "scale", request->scale, 1e-9, 1e9) &&
         (!request->has_mass || status_check_range(status, "mass", request->mass, 1e-6, 1e11)) &&
         status_check_float(status, "friction", request->friction, 0, MAX_FRICTION) &&
         status_check_float(status, "restitution", request->restitution, 0, 1) &&
         status_check_float(status, "linear_damping", request->linear_damping, 0, max_damping) &&
         status_check_float(status, "angular_damping", request->angular_damping, 0, max_damping) &&
         status_check_float(status, "rolling_resistance", request->rolling_resistance, 0, 1);
}

static BodyProperties make_properties(const Pb(SpawnProp) * request, ShapeDef shape_def) {
  BodyProperties properties = body_properties_of_shape(
      shape_def,
      request->has_mass ? request->mass : DEFAULT_DENSITY * shape_def_measure(shape_def).mass);
  properties.body_type = request->static_     ? BODY_STATIC
                         : request->kinematic ? BODY_KINEMATIC
                                              : BODY_DYNAMIC;
  properties.contact_threshold = request->contact_threshold;
  properties.friction = request->friction;
  properties.restitution = request->restitution;
  properties.linear_damping = request->linear_damping;
  properties.angular_damping = request->angular_damping;
  // Adding 0 turns -0 into the 0 that a checkpoint restores.
  properties.rolling_resistance = request->rolling_resistance + 0.0f;
  return properties;
}

// No moment can be over the sum of the other two, but games often want that, and the solver bears
// it.
static bool override_mass(const Pb(SpawnProp) * request, BodyProperties *properties,
                          Status *status) {
  if (request->center_of_mass == NULL && request->inertia == NULL) {
    return true;
  }
  if (shape_has(properties->shape_type, TRAIT_TRIANGLES)) {
    return status_fail(status, STATUS_INVALID,
                       request->inertia != NULL ? "inertia" : "center_of_mass",
                       "a level has no mass");
  }
  Vec3 center = v3_negate(properties->origin);
  Vec3 middle = v3_sub(properties->hull.center, properties->origin);
  float reach = max_center_distance * v3_length(properties->hull.extent);
  if (!read_vector(request->center_of_mass, "center_of_mass", -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE,
                   &center, status) ||
      !read_vector(request->inertia, "inertia", 1e-15, 1e20, &properties->inertia, status)) {
    return false;
  }
  if (v3_length(v3_sub(center, middle)) > reach) {
    return status_fail(status, STATUS_INVALID, "center_of_mass",
                       "it is %g m from the shape's middle, over the limit of %g",
                       (double)v3_length(v3_sub(center, middle)), (double)reach);
  }
  if (request->inertia != NULL) {
    properties->principal = quat_of(v3_all(0), 1);
  }
  body_properties_set_center(properties, center);
  return v3_max_component(properties->inertia) <=
             max_moment_ratio * v3_min_component(properties->inertia) ||
         status_fail(status, STATUS_INVALID, "inertia", "no moment may be over %g times another",
                     (double)max_moment_ratio);
}

static bool check_body_type(const Pb(SpawnProp) * request, ShapeDef shape_def, Status *status) {
  if (request->static_ && request->kinematic) {
    return status_fail(status, STATUS_INVALID, "kinematic", "it cannot go together with `static`");
  }
  return !shape_has(shape_def.shape_type, TRAIT_TRIANGLES) || request->static_ ||
         request->kinematic ||
         status_fail(status, STATUS_INVALID, "shape", "a level needs `static` or `kinematic`");
}

// Checks the lifetime, tag and contact threshold, which both props and vehicles have.
static bool check_extras(Call *call, const BodyDef *def) {
  bool has_logic_fields = def->tag != 0 || def->properties.contact_threshold != 0;
  return check_lifetime(def->lifetime, &call->status) &&
         check_threshold(def->properties.contact_threshold, &call->status) &&
         (!has_logic_fields || call->session->grant.access == ACCESS_LOGIC ||
          status_fail(&call->status, STATUS_FORBIDDEN, def->tag != 0 ? "tag" : "contact_threshold",
                      "only logic may set it"));
}

static bool read_spawn_locks(Call *call, const Pb(Locks) * message, BodyProperties *properties) {
  Status *status = &call->status;
  if (!read_locks(message, &properties->flags, status)) {
    return false;
  }
  return properties->flags == 0 ||
         ((call->session->grant.access == ACCESS_LOGIC ||
           status_fail(status, STATUS_FORBIDDEN, "locks", "only logic may set it")) &&
          (properties->body_type == BODY_DYNAMIC ||
           status_fail(status, STATUS_INVALID, "locks", "a static or kinematic body has none")));
}

Progress spawn_read_prop(ServerState *server, Call *call, const World *world,
                         const Pb(SpawnProp) * request, SpawnDesc *spawn) {
  Status *status = &call->status;
  ShapeDef shape_def;
  *spawn = (SpawnDesc){.on_ground = request->on_ground};
  if (!call_read_shape(server, call, request->shape, &shape_def) ||
      !check_numbers(request, status) || !check_body_type(request, shape_def, status) ||
      !read_motion(request->position, request->orientation, request->velocity,
                   request->angular_velocity, &spawn->motion, status) ||
      !check_static_velocity(request->static_, &spawn->motion, status)) {
    return PROGRESS_FAILED;
  }
  shape_def = shape_def_scaled(shape_def, request->scale);
  if (!check_shape_size(shape_def, request->scale == 1 ? "shape" : "scale", min_size,
                        request->static_ ? SHAPE_MAX_SIZE : max_moving_size, status)) {
    return PROGRESS_FAILED;
  }
  Progress loading = call_load_mesh(server, call, shape_def);
  if (loading != PROGRESS_DONE) {
    return loading;
  }
  BodyDef *def = &spawn->def;
  *def = (BodyDef){make_properties(request, shape_def),
                   shape_def.mesh != NULL ? shape_def.mesh->collider : NULL, 0, request->tag,
                   request->lifetime};
  return override_mass(request, &def->properties, status) &&
                 permission_check_spawn(call, world, &def->properties, request->collision) &&
                 check_extras(call, def) &&
                 read_spawn_locks(call, request->locks, &def->properties) &&
                 read_filter(request->collision, &def->properties.filter_bits, status)
             ? PROGRESS_DONE
             : PROGRESS_FAILED;
}

bool spawn_read_vehicle(Call *call, const World *world, const Pb(SpawnVehicle) * request,
                        SpawnDesc *spawn) {
  Status *status = &call->status;
  uint32_t model = 0;
  if (!check_name(request->model, "model", status) ||
      !world_find_model(world, request->model, &model, status)) {
    return false;
  }
  *spawn = (SpawnDesc){body_def_of_model(world, model), .on_ground = request->on_ground,
                       .controls = controls_read(request->controls)};
  BodyDef *def = &spawn->def;
  def->tag = request->tag;
  def->lifetime = request->lifetime;
  def->properties.contact_threshold = request->contact_threshold;
  return permission_check_spawn(call, world, &def->properties, request->collision) &&
         check_extras(call, def) && read_spawn_locks(call, request->locks, &def->properties) &&
         read_motion(request->position, request->orientation, request->velocity,
                     request->angular_velocity, &spawn->motion, status) &&
         controls_check(request->controls, status) &&
         read_filter(request->collision, &def->properties.filter_bits, status);
}
