#include "api/shape_values.h"

#include "api/values.h"

// The limit in metres from a shape's origin to its centre of mass. At this distance a float still
// resolves about a millimetre.
static const double max_origin_distance = 20000;

static bool acquire_mesh(Host *host, Call *call, const char *id, const char *field, Form *shape_def) {
  if (call->mesh == NULL) {
    call->mesh = workshop_hold(&host->workshop, id);
  }
  if (call->mesh == NULL) {
    return status_fail(&call->status, STATUS_NOT_FOUND, field,
                       "there is no mesh with id \"%.100s\"; it may have been released", id);
  }
  *shape_def = form_of_shape(call->mesh);
  return true;
}

bool call_read_mesh(Host *host, Call *call, const char *id, const char *field, Form *shape_def) {
  return acquire_mesh(host, call, id, field, shape_def) &&
         (shape_def->kind != FORM_LEVEL ||
          status_fail(
              &call->status, STATUS_INVALID, field,
              "it is a level, which only static and kinematic props can have; voxelize it"));
}

static bool read_round_shape(double radius, double height, Form *shape_def, Status *status) {
  shape_def->extent = (Point){radius, height / 2, radius};
  return status_check_range(status, "radius", radius, SHAPE_MIN_SIZE / 2, SHAPE_MAX_SIZE / 2) &&
         status_check_range(status, "height", height, 2 * radius, SHAPE_MAX_SIZE);
}

static bool read_kind(Host *host, Call *call, const Pb(Shape) * message, Form *shape_def) {
  Status *status = &call->status;
  switch (message != NULL ? message->kind_case : PB(SHAPE__KIND__NOT_SET)) {
  case PB(SHAPE__KIND_BOX): {
    *shape_def = (Form){.kind = FORM_BOX};
    bool ok =
        read_point(message->box, "box", SHAPE_MIN_SIZE, SHAPE_MAX_SIZE, &shape_def->extent, status);
    *shape_def = form_scaled(*shape_def, 0.5);
    return ok;
  }
  case PB(SHAPE__KIND_SPHERE):
    *shape_def = (Form){.kind = FORM_SPHERE};
    return read_round_shape(message->sphere->radius, 2 * message->sphere->radius, shape_def, status) ||
           status_nest(status, "sphere");
  case PB(SHAPE__KIND_CAPSULE):
    *shape_def = (Form){.kind = FORM_CAPSULE};
    return read_round_shape(message->capsule->radius, message->capsule->height, shape_def, status) ||
           status_nest(status, "capsule");
  case PB(SHAPE__KIND_MESH):
    return acquire_mesh(host, call, message->mesh, "mesh", shape_def);
  default:
    return status_fail(status, STATUS_INVALID, "", "it needs `box`, `sphere`, `capsule` or `mesh`");
  }
}

bool call_read_shape(Host *host, Call *call, const Pb(Shape) * message, Form *shape_def) {
  return read_kind(host, call, message, shape_def) || status_nest(&call->status, "shape");
}

Progress call_load_mesh(Host *host, Call *call) {
  if (call->mesh == NULL) {
    return PROGRESS_DONE;
  }
  if (call->collider == NULL) {
    call->collider = collider_hold(host->sim, call->mesh, &call->status);
  }
  return call->collider != NULL ? collider_upload(host->sim, call->collider, &call->status)
                                : PROGRESS_FAILED;
}

void call_drop_mesh(Host *host, Call *call) {
  collider_release(host->sim, call->collider);
  if (call->mesh != NULL) {
    workshop_release(call->mesh);
  }
  call->collider = NULL;
  call->mesh = NULL;
}

bool check_form_size(Form shape_def, const char *field, double min_size, double max_size, Status *status) {
  Measures measures = form_measure(shape_def);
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

Pb(Shape) * write_solid(const Solid *properties, const Collider *collider, SolidReport *report) {
  *report =
      (SolidReport){PB(SHAPE__INIT), write_point(point_of_vector(v3_scale(properties->hull.extent, 2))),
                    PB(SPHERE__INIT), PB(CAPSULE__INIT), 1};
  Pb(Shape) *shape = &report->shape;
  if (properties->form == FORM_MESH || properties->form == FORM_LEVEL) {
    shape->kind_case = PB(SHAPE__KIND_MESH);
    shape->mesh = collider->shape->asset->id;
    report->scale = properties->grid.voxel_size / (float)collider->shape->voxel_size;
  } else if (properties->form == FORM_BOX) {
    shape->kind_case = PB(SHAPE__KIND_BOX);
    shape->box = &report->box;
  } else if (properties->form == FORM_SPHERE) {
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

static void write_voxels(const Shape *mesh, ShapeReport *report) {
  for (uint32_t i = 0; i < mesh->particle_count; i++) {
    report->particles[i] = shape_point(mesh, mesh->particles[i]);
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

ShapeReport *write_shape(Form shape_def) {
  ShapeReport *report = memory_resize(NULL, 1, sizeof *report);
  report->measures = form_measure(shape_def);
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
  if (shape_def.kind == FORM_MESH) {
    write_voxels(shape_def.shape, report);
  } else if (shape_def.kind == FORM_LEVEL) {
    report->info.id = (char *)shape_def.shape->asset->id;
    report->info.level = true;
  }
  return report;
}
