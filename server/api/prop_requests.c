// The request that spawns a prop.
#include "api/handlers.h"
#include "api/permits.h"
#include "api/shape_values.h"
#include "api/values.h"
#include "api/wheeled_model.h"
#include "sim/placement.h"

static const double default_density = 1000;
// Metres along the longest side. Contacts have 5 mm of slop, and a float must hold them too.
static const double least_size = 0.01;
static const double most_moving_size = 2000;
static const float max_damping = 1000;

static bool check_numbers(const Pb(SpawnProp) * request, Status *status) {
  return status_check_range(status, "scale", request->scale, 1e-9, 1e9) &&
         (!request->has_mass || status_check_range(status, "mass", request->mass, 1e-6, 1e11)) &&
         status_check_float(status, "friction", request->friction, 0, MAX_FRICTION) &&
         status_check_float(status, "restitution", request->restitution, 0, 1) &&
         status_check_float(status, "linear_damping", request->linear_damping, 0, max_damping) &&
         status_check_float(status, "angular_damping", request->angular_damping, 0, max_damping);
}

static Solid make_solid(const Pb(SpawnProp) * request, Form form) {
  Solid solid = form_solid(form, request->has_mass ? request->mass
                                                   : default_density * form_measure(form).volume);
  solid.role = request->static_ ? ROLE_STATIC : ROLE_PROP;
  solid.friction = request->friction;
  solid.restitution = request->restitution;
  solid.linear_damping = request->linear_damping;
  solid.angular_damping = request->angular_damping;
  return solid;
}

Progress handle_spawn_prop(Host *host, Call *call) {
  const Pb(SpawnProp) *request = call->request->spawn_prop;
  Status *status = &call->status;
  World *world = world_by_id(host->sim, request->world, status);
  Form form;
  Motion motion;
  if (world == NULL || !call_read_shape(host, call, request->shape, &form) ||
      !check_numbers(request, status) ||
      !read_motion(request->position, request->orientation, request->velocity,
                   request->angular_velocity, &motion, status) ||
      !check_stillness(request->static_, &motion, status)) {
    return PROGRESS_FAILED;
  }
  form = form_scaled(form, request->scale);
  if (!check_form_size(form, request->scale == 1 ? "shape" : "scale", least_size,
                       request->static_ ? SHAPE_MAX_SIZE : most_moving_size, status)) {
    return PROGRESS_FAILED;
  }
  Progress loading = call_load_mesh(host, call);
  if (loading != PROGRESS_DONE) {
    return loading;
  }
  BodyDef def = {.solid = make_solid(request, form), .collider = call->collider};
  uint64_t id = 0;
  return permit_spawn(call, world, &def.solid, request->collision) &&
                 read_filter(request->collision, &def.solid.filter_bits, status) &&
                 (!request->on_ground || placement_rest(world, &def.solid, &motion, status)) &&
                 placement_check(world, &def.solid, "shape", motion.position, status) &&
                 body_spawn(host->sim, world, &def, &motion, &id, status)
             ? reply_spawned(call, world, id)
             : PROGRESS_FAILED;
}
