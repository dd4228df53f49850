// The request that defines a vehicle model.
#include "common/defs/vehicle_model.h"
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/state/shape_values.h"

static bool fail_for_no_definition(Status *status) {
  const uint32_t first = CONTROLLER_NONE + 1;
  status_fail(status, STATUS_INVALID, controller_name(first), "a model needs this definition");
  for (uint32_t other = first + 1; other < CONTROLLER_COUNT; other++) {
    status_fail(status, status->code, status->field, "%s, or `%s`", status->message,
                controller_name(other));
  }
  return false;
}

static bool has_own_shape(const Pb(Hull) * hull) {
  return hull != NULL && (hull->mesh != NULL || hull->shape != NULL);
}

// Leaves `shape_def` alone unless the hull has a shape of its own.
static bool read_hull_shape(ServerState *server, Call *call, const Pb(Hull) * hull,
                            ShapeDef *shape_def) {
  Status *status = &call->status;
  if (!has_own_shape(hull)) {
    return hull == NULL || !hull->has_mesh_scale ||
           status_fail(status, STATUS_INVALID, "hull.mesh_scale", "it needs `mesh`");
  }
  const char *field = hull->mesh != NULL ? "hull.mesh" : "hull.shape";
  if (hull->size != NULL || (hull->mesh != NULL && hull->shape != NULL)) {
    return status_fail(status, STATUS_INVALID, hull->size != NULL ? "hull.size" : "hull.shape",
                       "it cannot go together with `%s`", field + strlen("hull."));
  }
  if (!status_check_range(status, "hull.mesh_scale", hull->mesh_scale, 1e-9, 1e9) ||
      !(hull->mesh != NULL ? call_read_mesh(server, call, hull->mesh, field, shape_def)
                           : call_read_shape(server, call, hull->shape, shape_def) ||
                                 status_nest(status, "hull"))) {
    return false;
  }
  if (shape_has(shape_def->shape_type, TRAIT_TRIANGLES)) {
    return status_fail(
        status, STATUS_INVALID, field,
        "it is a level, which only static and kinematic props can have; voxelize it");
  }
  *shape_def = shape_def_scaled(*shape_def, hull->mesh_scale);
  return check_shape_size(*shape_def, field, MIN_HULL_SIZE, MAX_MODEL_LENGTH, status);
}

static bool read_model(ModelDefinition definition, const ShapeDef *shape_def, float substep_seconds,
                       VehicleModel *model, Status *status) {
  ShapeMeasures measures = shape_def != NULL ? shape_def_measure(*shape_def) : (ShapeMeasures){0};
  HullBounds bounds = {vector_of_point(measures.low), vector_of_point(measures.high)};
  return vehicle_model_read(definition, shape_def != NULL ? &bounds : NULL, substep_seconds, model,
                            status);
}

Progress handle_define_vehicle(ServerState *server, Call *call) {
  const Pb(DefineVehicle) *request = call->request->define_vehicle;
  Status *status = &call->status;
  World *world = world_by_id(server->sim, request->world, status);
  ModelDefinition definition = model_definition_in(&request->base, request->kind_case);
  if (world == NULL || !check_name(request->name, "name", status) ||
      (definition.controller == CONTROLLER_NONE && !fail_for_no_definition(status))) {
    return PROGRESS_FAILED;
  }
  ShapeDef shape_def = {0};
  VehicleModel model;
  const Pb(Hull) *hull = *model_message_hull(definition.message);
  bool is_hull_valid = read_hull_shape(server, call, hull, &shape_def);
  const ShapeDef *mesh = has_own_shape(hull) ? &shape_def : NULL;
  if (!is_hull_valid ||
      !read_model(definition, mesh, server->sim->substep_seconds, &model, status)) {
    status_nest(status, "%s", controller_name(definition.controller));
    return PROGRESS_FAILED;
  }
  Progress loading = call_load_mesh(server, call, shape_def);
  if (loading != PROGRESS_DONE) {
    return loading;
  }
  if (!world_add_model(server->sim, world, request->name, &model, mesh, status)) {
    return PROGRESS_FAILED;
  }
  Asset *packed = world->models[world->model_count - 1].definition = asset_create();
  size_t size = protobuf_c_message_get_packed_size(&request->base);
  protobuf_c_message_pack(&request->base, bytes_extend(&packed->parts[0], size));
  return call_reply_done(call);
}
