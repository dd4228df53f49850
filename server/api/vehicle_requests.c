// Requests about vehicles and their models.
#include "api/handlers.h"
#include "api/hover_model.h"
#include "api/shape_values.h"
#include "api/values.h"
#include "shaders/field/hover.h"
#include "sim/placement.h"

static bool check_definition(const Pb(DefineVehicle) * request, Status *status) {
  if (!check_name(request->name, "name", status)) {
    return false;
  }
  return request->kind_case != PB(DEFINE_VEHICLE__KIND__NOT_SET) ||
         status_fail(status, STATUS_INVALID, "wheeled",
                     "a model needs this definition, or `hover`");
}

// Sets call->mesh if the hull is one.
static bool read_hull_mesh(Host *host, Call *call, const Pb(Hull) * hull, Form *form) {
  Status *status = &call->status;
  if (hull == NULL || hull->mesh == NULL) {
    return hull == NULL || !hull->has_mesh_scale ||
           status_fail(status, STATUS_INVALID, "hull.mesh_scale", "it needs `mesh`");
  }
  if (hull->size != NULL) {
    return status_fail(status, STATUS_INVALID, "hull.size", "it cannot go together with `mesh`");
  }
  if (!status_check_range(status, "hull.mesh_scale", hull->mesh_scale, 1e-9, 1e9) ||
      !call_read_mesh(host, call, hull->mesh, "hull.mesh", form)) {
    return false;
  }
  *form = form_scaled(*form, hull->mesh_scale);
  return check_form_size(*form, "hull.mesh", MIN_HULL_SIZE, MAX_MODEL_LENGTH, status);
}

static bool read_model(const Pb(DefineVehicle) * request, const Form *mesh, float substep_seconds,
                       VehicleModel *model, Status *status) {
  if (request->kind_case == PB(DEFINE_VEHICLE__KIND_HOVER)) {
    return hover_model_read(request->hover, mesh, model, status) &&
           hover_model_check_cushion(model, substep_seconds, status);
  }
  return wheeled_model_read(request->wheeled, mesh, model, status) &&
         wheeled_model_check_springs(model, substep_seconds, status);
}

Progress handle_define_vehicle(Host *host, Call *call) {
  const Pb(DefineVehicle) *request = call->request->define_vehicle;
  Status *status = &call->status;
  World *world = world_by_id(host->sim, request->world, status);
  if (world == NULL || !check_definition(request, status)) {
    return PROGRESS_FAILED;
  }
  Form form;
  VehicleModel model;
  bool hovers = request->kind_case == PB(DEFINE_VEHICLE__KIND_HOVER);
  bool has_form =
      read_hull_mesh(host, call, hovers ? request->hover->hull : request->wheeled->hull, &form);
  const Form *mesh = call->mesh != NULL ? &form : NULL;
  if (!has_form || !read_model(request, mesh, host->sim->substep_seconds, &model, status)) {
    status_nest(status, "%s", hovers ? "hover" : "wheeled");
    return PROGRESS_FAILED;
  }
  Progress loading = call_load_mesh(host, call);
  if (loading != PROGRESS_DONE) {
    return loading;
  }
  return world_add_model(host->sim, world, request->name, &model, mesh, status)
             ? call_reply_done(call)
             : PROGRESS_FAILED;
}

static bool check_controls(const Pb(Controls) * controls, Status *status) {
  return controls == NULL ||
         (status_check_float(status, "controls.throttle", controls->throttle, -1, 1) &&
          status_check_float(status, "controls.steer", controls->steer, -1, 1) &&
          status_check_float(status, "controls.brake", controls->brake, 0, 1) &&
          status_check_float(status, "controls.handbrake", controls->handbrake, 0, 1) &&
          status_check_float(status, "controls.strafe", controls->strafe, -1, 1));
}

static Controls read_controls(const Pb(Controls) * controls, const Entry *entry) {
  if (controls == NULL) {
    return (Controls){0};
  }
  Controls read = {.throttle = controls->throttle,
                   .steer = controls->steer,
                   .brake = controls->brake,
                   .handbrake = controls->handbrake,
                   .turbo = controls->turbo,
                   .jump = controls->jump,
                   .self_right = controls->self_right};
  return entry->role == ROLE_HOVER ? controls_with_strafe(read, controls->strafe) : read;
}

Progress handle_spawn_vehicle(Host *host, Call *call) {
  const Pb(SpawnVehicle) *request = call->request->spawn_vehicle;
  Sim *sim = host->sim;
  Status *status = &call->status;
  World *world = world_by_id(sim, request->world, status);
  uint32_t model = 0;
  if (world == NULL || !check_name(request->model, "model", status) ||
      !world_find_model(world, request->model, &model, status)) {
    return PROGRESS_FAILED;
  }
  BodyDef def = body_def_of_model(world, model);
  Motion motion;
  uint64_t id = 0;
  if (!read_motion(request->position, request->orientation, request->velocity,
                   request->angular_velocity, &motion, status) ||
      (request->on_ground &&
       !placement_stand(world, world_model(sim, world, model), &motion, status)) ||
      !placement_check(world, &def.solid, "model", motion.position, status) ||
      !check_controls(request->controls, status) ||
      !read_filter(request->collision, &def.solid.filter_bits, status) ||
      !body_spawn(sim, world, &def, &motion, &id, status)) {
    return PROGRESS_FAILED;
  }
  body_set_controls(sim, world, id, read_controls(request->controls, body_entry(world, id)));
  return reply_spawned(call, world, id);
}

static bool check_vehicle(const World *world, uint64_t id, Status *status) {
  return body_check(world, id, status) &&
         (entry_is_vehicle(body_entry(world, id)) ||
          status_fail(status, STATUS_INVALID, "body", "body %llu is a prop, which has no controls",
                      (unsigned long long)id));
}

Progress handle_set_controls(Host *host, Call *call) {
  const Pb(SetControls) *request = call->request->set_controls;
  World *world = world_by_id(host->sim, request->world, &call->status);
  if (world == NULL) {
    return PROGRESS_FAILED;
  }
  for (size_t i = 0; i < request->n_bodies; i++) {
    if (!check_vehicle(world, request->bodies[i]->body, &call->status) ||
        !check_controls(request->bodies[i]->controls, &call->status)) {
      status_nest(&call->status, "bodies[%zu]", i);
      return PROGRESS_FAILED;
    }
  }
  for (size_t i = 0; i < request->n_bodies; i++) {
    body_set_controls(
        host->sim, world, request->bodies[i]->body,
        read_controls(request->bodies[i]->controls, body_entry(world, request->bodies[i]->body)));
  }
  call->world_tick = world->tick;
  return call_reply_done(call);
}
