// The request that spawns a prop.
#include "api/handlers.h"
#include "api/permits.h"
#include "api/shape_values.h"
#include "api/spawn.h"
#include "api/values.h"
#include "api/wheeled_model.h"

static const double default_density = 1000;
// In metres along the longest side. Contacts have 5 mm of slop, which a float must still resolve on
// the largest moving prop.
static const double min_size = 0.01;
static const double max_moving_size = 2000;
static const float max_damping = 1000;

static bool check_numbers(const Pb(SpawnProp) * request, Status *status) {
  return status_check_range(status, "scale", request->scale, 1e-9, 1e9) &&
         (!request->has_mass || status_check_range(status, "mass", request->mass, 1e-6, 1e11)) &&
         status_check_float(status, "friction", request->friction, 0, MAX_FRICTION) &&
         status_check_float(status, "restitution", request->restitution, 0, 1) &&
         status_check_float(status, "linear_damping", request->linear_damping, 0, max_damping) &&
         status_check_float(status, "angular_damping", request->angular_damping, 0, max_damping);
}

static Solid make_properties(const Pb(SpawnProp) * request, Form shape_def) {
  Solid properties = form_solid(shape_def, request->has_mass ? request->mass
                                                   : default_density * form_measure(shape_def).volume);
  properties.role = request->static_ || request->kinematic ? ROLE_STATIC : ROLE_PROP;
  properties.traits = request->kinematic ? TRAIT_KINEMATIC : 0;
  properties.threshold = request->contact_threshold;
  properties.friction = request->friction;
  properties.restitution = request->restitution;
  properties.linear_damping = request->linear_damping;
  properties.angular_damping = request->angular_damping;
  return properties;
}

static bool check_role(const Pb(SpawnProp) * request, Form shape_def, Status *status) {
  if (request->static_ && request->kinematic) {
    return status_fail(status, STATUS_INVALID, "kinematic", "it cannot go together with `static`");
  }
  return shape_def.kind != FORM_LEVEL || request->static_ || request->kinematic ||
         status_fail(status, STATUS_INVALID, "shape", "a level needs `static` or `kinematic`");
}

Progress spawn_read_prop(Host *host, Call *call, const World *world, const Pb(SpawnProp) * request,
                         Spawn *spawn) {
  Status *status = &call->status;
  Form shape_def;
  *spawn = (Spawn){.on_ground = request->on_ground};
  if (!call_read_shape(host, call, request->shape, &shape_def) || !check_numbers(request, status) ||
      !check_role(request, shape_def, status) ||
      !read_motion(request->position, request->orientation, request->velocity,
                   request->angular_velocity, &spawn->motion, status) ||
      !check_stillness(request->static_, &spawn->motion, status)) {
    return PROGRESS_FAILED;
  }
  shape_def = form_scaled(shape_def, request->scale);
  if (!check_form_size(shape_def, request->scale == 1 ? "shape" : "scale", min_size,
                       request->static_ ? SHAPE_MAX_SIZE : max_moving_size, status)) {
    return PROGRESS_FAILED;
  }
  Progress loading = call_load_mesh(host, call);
  if (loading != PROGRESS_DONE) {
    return loading;
  }
  BodyDef *def = &spawn->def;
  *def = (BodyDef){make_properties(request, shape_def), call->collider, 0, request->tag, request->lifetime};
  return permit_spawn(call, world, &def->solid, request->collision) &&
                 spawn_check_extras(call, def) &&
                 read_filter(request->collision, &def->solid.filter_bits, status)
             ? PROGRESS_DONE
             : PROGRESS_FAILED;
}

Progress handle_spawn_prop(Host *host, Call *call) {
  const Pb(SpawnProp) *request = call->request->spawn_prop;
  World *world = world_by_id(host->sim, request->world, &call->status);
  Spawn spawn;
  Progress progress =
      world != NULL ? spawn_read_prop(host, call, world, request, &spawn) : PROGRESS_FAILED;
  return progress == PROGRESS_DONE ? spawn_one(host, call, world, &spawn) : progress;
}
