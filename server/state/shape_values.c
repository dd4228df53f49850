#include "server/state/shape_values.h"

#include "server/protocol/checks.h"

// The limit in metres from a shape's origin to its centre of mass. At this distance a float still
// resolves about a millimetre.
static const double max_origin_distance = 20000;

static bool acquire_mesh(ServerState *server, Call *call, const char *id, const char *field,
                         ShapeDef *shape_def) {
  if (call->mesh == NULL) {
    call->mesh = shape_cooker_acquire(&server->cooker, id);
  }
  if (call->mesh == NULL) {
    return status_fail(&call->status, STATUS_NOT_FOUND, field,
                       "there is no mesh with id \"%.100s\"; it may have been released", id);
  }
  *shape_def = shape_def_of_mesh(call->mesh);
  return true;
}

bool call_read_mesh(ServerState *server, Call *call, const char *id, const char *field,
                    ShapeDef *shape_def) {
  return acquire_mesh(server, call, id, field, shape_def) &&
         (shape_def->shape_type != SHAPE_LEVEL ||
          status_fail(
              &call->status, STATUS_INVALID, field,
              "it is a level, which only static and kinematic props can have; voxelize it"));
}

static bool read_round_shape(double radius, double height, ShapeDef *shape_def, Status *status) {
  shape_def->extent = (Point){radius, height / 2, radius};
  return status_check_range(status, "radius", radius, SHAPE_MIN_SIZE / 2, SHAPE_MAX_SIZE / 2) &&
         status_check_range(status, "height", height, 2 * radius, SHAPE_MAX_SIZE);
}

static bool read_kind(ServerState *server, Call *call, const Pb(Shape) * message,
                      ShapeDef *shape_def) {
  Status *status = &call->status;
  switch (message != NULL ? message->kind_case : PB(SHAPE__KIND__NOT_SET)) {
  case PB(SHAPE__KIND_BOX): {
    *shape_def = (ShapeDef){.shape_type = SHAPE_BOX};
    bool ok =
        read_point(message->box, "box", SHAPE_MIN_SIZE, SHAPE_MAX_SIZE, &shape_def->extent, status);
    *shape_def = shape_def_scaled(*shape_def, 0.5);
    return ok;
  }
  case PB(SHAPE__KIND_SPHERE):
    *shape_def = (ShapeDef){.shape_type = SHAPE_SPHERE};
    return read_round_shape(message->sphere->radius, 2 * message->sphere->radius, shape_def,
                            status) ||
           status_nest(status, "sphere");
  case PB(SHAPE__KIND_CAPSULE):
    *shape_def = (ShapeDef){.shape_type = SHAPE_CAPSULE};
    return read_round_shape(message->capsule->radius, message->capsule->height, shape_def,
                            status) ||
           status_nest(status, "capsule");
  case PB(SHAPE__KIND_MESH):
    return acquire_mesh(server, call, message->mesh, "mesh", shape_def);
  default:
    return status_fail(status, STATUS_INVALID, "", "it needs `box`, `sphere`, `capsule` or `mesh`");
  }
}

bool call_read_shape(ServerState *server, Call *call, const Pb(Shape) * message,
                     ShapeDef *shape_def) {
  return read_kind(server, call, message, shape_def) || status_nest(&call->status, "shape");
}

Progress call_load_mesh(ServerState *server, Call *call) {
  if (call->mesh == NULL) {
    return PROGRESS_DONE;
  }
  if (call->collider == NULL) {
    call->collider = collider_acquire(server->sim, call->mesh, &call->status);
  }
  return call->collider != NULL ? collider_upload(server->sim, call->collider, &call->status)
                                : PROGRESS_FAILED;
}

void call_drop_mesh(ServerState *server, Call *call) {
  collider_release(server->sim, call->collider);
  if (call->mesh != NULL) {
    shape_cooker_release(call->mesh);
  }
  call->collider = NULL;
  call->mesh = NULL;
}

bool check_shape_size(ShapeDef shape_def, const char *field, double min_size, double max_size,
                      Status *status) {
  ShapeMeasures measures = shape_def_measure(shape_def);
  Point low = measures.low;
  Point high = measures.high;
  Point center = measures.center_of_mass;
  double size = fmax(high.x - low.x, fmax(high.y - low.y, high.z - low.z));
  if (size < min_size || size > max_size) {
    return status_fail(status, STATUS_INVALID, field,
                       "the shape would be %g m long, outside %g to %g; check its unit and scale",
                       size, min_size, max_size);
  }
  double distance = hypot(center.x, hypot(center.y, center.z));
  return distance <= max_origin_distance ||
         status_fail(
             status, STATUS_INVALID, field,
             "the mesh would lie %g m from its origin, over the limit of %g; move it nearer",
             distance, max_origin_distance);
}

bool read_filter(const Pb(CollisionFilter) * message, uint32_t *bits, Status *status) {
  if (message == NULL) {
    return true;
  }
  *bits = message->meets << FILTER_BITS | message->layers;
  return status_check_range(status, "collision.layers", message->layers, 0, UINT16_MAX) &&
         status_check_range(status, "collision.meets", message->meets, 0, UINT16_MAX);
}

Pb(Shape) * write_body_shape(const BodyProperties *properties, const Collider *collider,
                             BodyShapeReport *report) {
  *report = (BodyShapeReport){PB(SHAPE__INIT),
                              write_point(point_of_vector(v3_scale(properties->hull.extent, 2))),
                              PB(SPHERE__INIT), PB(CAPSULE__INIT), 1};
  Pb(Shape) *shape = &report->shape;
  if (properties->shape_type == SHAPE_MESH || properties->shape_type == SHAPE_LEVEL) {
    shape->kind_case = PB(SHAPE__KIND_MESH);
    shape->mesh = collider->mesh->asset->id;
    report->scale = properties->sdf.voxel_size / (float)collider->mesh->voxel_size;
  } else if (properties->shape_type == SHAPE_BOX) {
    shape->kind_case = PB(SHAPE__KIND_BOX);
    shape->box = &report->box;
  } else if (properties->shape_type == SHAPE_SPHERE) {
    shape->kind_case = PB(SHAPE__KIND_SPHERE);
    shape->sphere = &report->sphere;
    report->sphere.has_radius = true;
    report->sphere.radius = properties->radius;
  } else {
    shape->kind_case = PB(SHAPE__KIND_CAPSULE);
    shape->capsule = &report->capsule;
    report->capsule.has_radius = report->capsule.has_height = true;
    report->capsule.radius = properties->radius;
    report->capsule.height = 2 * properties->hull.extent.y;
  }
  return shape;
}

static void write_voxels(const CookedMesh *mesh, ShapeReport *report) {
  for (uint32_t i = 0; i < mesh->particle_count; i++) {
    report->particles[i] = cooked_mesh_point(mesh, mesh->particles[i]);
  }
  report->voxels = (Pb(Voxels))PB(VOXELS__INIT);
  report->voxels.voxel_size = mesh->voxel_size;
  report->voxels.closed = mesh->closed;
  report->voxels.shell = mesh->shell;
  report->voxels.particles =
      (ProtobufCBinaryData){mesh->particle_count * sizeof(Point), (uint8_t *)report->particles};
  report->info.id = (char *)mesh->asset->id;
  report->info.voxels = &report->voxels;
}

ShapeReport *write_shape_info(ShapeDef shape_def) {
  ShapeReport *report = memory_resize(NULL, 1, sizeof *report);
  report->measures = shape_def_measure(shape_def);
  report->center = write_point(report->measures.center_of_mass);
  report->low = write_point(report->measures.low);
  report->high = write_point(report->measures.high);
  report->bounds = (Pb(Bounds))PB(BOUNDS__INIT);
  report->bounds.min = &report->low;
  report->bounds.max = &report->high;
  report->info = (Pb(ShapeInfo))PB(SHAPE_INFO__INIT);
  report->info.volume = report->measures.volume;
  report->info.center_of_mass = &report->center;
  report->info.n_inertia = sizeof report->measures.inertia / sizeof(double);
  report->info.inertia = (double *)report->measures.inertia;
  report->info.bounds = &report->bounds;
  if (shape_def.shape_type == SHAPE_MESH) {
    write_voxels(shape_def.mesh, report);
  } else if (shape_def.shape_type == SHAPE_LEVEL) {
    report->info.id = (char *)shape_def.mesh->asset->id;
    report->info.level = true;
  }
  return report;
}
