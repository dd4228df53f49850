// The request that defines a vehicle model.
#include "common/defs/hover_model.h"
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/state/shape_values.h"

static bool check_definition(const Pb(DefineVehicle) * request, Status *status) {
  if (!check_name(request->name, "name", status)) {
    return false;
  }
  return request->kind_case != PB(DEFINE_VEHICLE__KIND__NOT_SET) ||
         status_fail(status, STATUS_INVALID, "wheeled",
                     "a model needs this definition, or `hover`");
}

// Sets call->mesh if the hull is a mesh.
static bool read_hull_mesh(ServerState *server, Call *call, const Pb(Hull) * hull,
                           ShapeDef *shape_def) {
  Status *status = &call->status;
  if (hull == NULL || hull->mesh == NULL) {
    return hull == NULL || !hull->has_mesh_scale ||
           status_fail(status, STATUS_INVALID, "hull.mesh_scale", "it needs `mesh`");
  }
  if (hull->size != NULL) {
    return status_fail(status, STATUS_INVALID, "hull.size", "it cannot go together with `mesh`");
  }
  if (!status_check_range(status, "hull.mesh_scale", hull->mesh_scale, 1e-9, 1e9) ||
      !call_read_mesh(server, call, hull->mesh, "hull.mesh", shape_def)) {
    return false;
  }
  *shape_def = shape_def_scaled(*shape_def, hull->mesh_scale);
  return check_shape_size(*shape_def, "hull.mesh", MIN_HULL_SIZE, MAX_MODEL_LENGTH, status);
}

static bool read_model(const Pb(DefineVehicle) * request, const ShapeDef *shape_def,
                       float substep_seconds, VehicleModel *model, Status *status) {
  ShapeMeasures measures = shape_def != NULL ? shape_def_measure(*shape_def) : (ShapeMeasures){0};
  HullBounds bounds = {vector_of_point(measures.low), vector_of_point(measures.high)};
  const HullBounds *mesh = shape_def != NULL ? &bounds : NULL;
  if (request->kind_case == PB(DEFINE_VEHICLE__KIND_HOVER)) {
    return hover_model_read(request->hover, mesh, model, status) &&
           hover_model_check_cushion(model, substep_seconds, status);
  }
  return wheeled_model_read(request->wheeled, mesh, model, status) &&
         wheeled_model_check_springs(model, substep_seconds, status);
}

Progress handle_define_vehicle(ServerState *server, Call *call) {
  const Pb(DefineVehicle) *request = call->request->define_vehicle;
  Status *status = &call->status;
  World *world = world_by_id(server->sim, request->world, status);
  if (world == NULL || !check_definition(request, status)) {
    return PROGRESS_FAILED;
  }
  ShapeDef shape_def = {0};
  VehicleModel model;
  bool hovers = request->kind_case == PB(DEFINE_VEHICLE__KIND_HOVER);
  bool is_hull_valid = read_hull_mesh(
      server, call, hovers ? request->hover->hull : request->wheeled->hull, &shape_def);
  const ShapeDef *mesh = call->mesh != NULL ? &shape_def : NULL;
  if (!is_hull_valid || !read_model(request, mesh, server->sim->substep_seconds, &model, status)) {
    status_nest(status, "%s", hovers ? "hover" : "wheeled");
    return PROGRESS_FAILED;
  }
  Progress loading = call_load_mesh(server, call);
  if (loading != PROGRESS_DONE) {
    return loading;
  }
  if (!world_add_model(server->sim, world, request->name, &model, mesh, status)) {
    return PROGRESS_FAILED;
  }
  Asset *definition = world->models[world->model_count - 1].definition = asset_create();
  size_t size = protobuf_c_message_get_packed_size(&request->base);
  protobuf_c_message_pack(&request->base, bytes_extend(&definition->parts[0], size));
  return call_reply_done(call);
}
