#include "server/state/shape_values.h"

#include <assert.h>

#include "server/protocol/checks.h"

// The limit in metres from a shape's origin to its centre of mass. At this distance a float still
// resolves about a millimetre.
static const double max_origin_distance = 20000;

// The call_state of a request that names meshes.
typedef struct CallMeshes {
  CookedMesh *mesh; // The one that is being read or uploaded.
  Collider *collider;
  Bytes kept_colliders;
} CallMeshes;

static void drop_mesh(Sim *sim, CallMeshes *meshes) {
  collider_release(sim, meshes->collider);
  if (meshes->mesh != NULL) {
    shape_cooker_release(meshes->mesh);
  }
  meshes->collider = NULL;
  meshes->mesh = NULL;
}

static void release_meshes(Sim *sim, void *state) {
  CallMeshes *meshes = state;
  drop_mesh(sim, meshes);
  colliders_release(sim, &meshes->kept_colliders);
}

static CallMeshes *call_meshes(Call *call) {
  return call_state(call, sizeof(CallMeshes), release_meshes);
}

static bool acquire_mesh(ServerState *server, Call *call, const char *id, const char *field,
                         ShapeDef *shape_def) {
  CallMeshes *meshes = call_meshes(call);
  if (meshes->mesh == NULL) {
    meshes->mesh = shape_cooker_acquire(&server->cooker, id);
  }
  if (meshes->mesh == NULL) {
    return status_fail(&call->status, STATUS_NOT_FOUND, field,
                       "there is no mesh with id \"%.100s\"; it may have been released", id);
  }
  *shape_def = shape_def_of_mesh(meshes->mesh);
  return true;
}

bool call_read_mesh(ServerState *server, Call *call, const char *id, const char *field,
                    ShapeDef *shape_def) {
  return acquire_mesh(server, call, id, field, shape_def) &&
         (!shape_has(shape_def->shape_type, TRAIT_TRIANGLES) ||
          status_fail(
              &call->status, STATUS_INVALID, field,
              "it is a level, which only static and kinematic props can have; voxelize it"));
}

// The field that is set, or NULL.
static const ProtobufCFieldDescriptor *kind_of(const Pb(Shape) * message) {
  return message != NULL
             ? protobuf_c_message_descriptor_get_field(message->base.descriptor, message->kind_case)
             : NULL;
}

const char *shape_kind_unless_rounded_box(const Pb(Shape) * message) {
  const ProtobufCFieldDescriptor *kind = kind_of(message);
  if (kind == NULL) {
    return NULL;
  }
  const ShapeClass *shape_class = shape_class_named(kind->name);
  return shape_class != NULL && shape_has(shape_class->type, TRAIT_ROUNDED_BOX) ? NULL : kind->name;
}

// The message of an analytic shape has only doubles, which are its dimensions.
static double *dimension_in(const ProtobufCMessage *message, unsigned index) {
  const ProtobufCFieldDescriptor *field = &message->descriptor->fields[index];
  assert(index < SHAPE_MAX_DIMENSIONS && field->type == PROTOBUF_C_TYPE_DOUBLE);
  return schema_member(message, field->offset);
}

static bool read_analytic(const ShapeClass *shape_class, const ProtobufCMessage *message,
                          ShapeDef *shape_def, Status *status) {
  const ProtobufCMessageDescriptor *descriptor = message->descriptor;
  double dimensions[SHAPE_MAX_DIMENSIONS] = {0};
  for (unsigned i = 0; i < descriptor->n_fields; i++) {
    dimensions[i] = *dimension_in(message, i);
  }
  DimensionRange ranges[SHAPE_MAX_DIMENSIONS];
  shape_class->ranges(dimensions, ranges);
  for (unsigned i = 0; i < descriptor->n_fields; i++) {
    if (!status_check_range(status, descriptor->fields[i].name, dimensions[i], ranges[i].low,
                            ranges[i].high)) {
      return status_nest(status, "%s", shape_class->name);
    }
  }
  ShapeExtent extent = shape_class->extent(dimensions);
  *shape_def =
      (ShapeDef){.shape_type = shape_class->type, .extent = {extent.x, extent.y, extent.z}};
  return true;
}

static bool fail_for_no_kind(Status *status) {
  const ProtobufCMessageDescriptor *shape = &jounce__v1__shape__descriptor;
  char kinds[256] = "";
  for (unsigned i = 0; i < shape->n_fields; i++) {
    size_t used = strlen(kinds);
    const char *separator = i + 1 == shape->n_fields ? " or " : ", ";
    snprintf(kinds + used, sizeof kinds - used, "%s`%s`", i == 0 ? "" : separator,
             shape->fields[i].name);
  }
  return status_fail(status, STATUS_INVALID, "", "it needs %s", kinds);
}

static bool read_kind(ServerState *server, Call *call, const Pb(Shape) * message,
                      ShapeDef *shape_def) {
  const ProtobufCFieldDescriptor *kind = kind_of(message);
  if (kind == NULL) {
    return fail_for_no_kind(&call->status);
  }
  if (message->kind_case == PB(SHAPE__KIND_MESH)) {
    return acquire_mesh(server, call, message->mesh, "mesh", shape_def);
  }
  const ProtobufCMessage *content =
      *(ProtobufCMessage **)schema_member(&message->base, kind->offset);
  return read_analytic(shape_class_named(kind->name), content, shape_def, &call->status);
}

bool call_read_shape(ServerState *server, Call *call, const Pb(Shape) * message,
                     ShapeDef *shape_def) {
  return read_kind(server, call, message, shape_def) || status_nest(&call->status, "shape");
}

Progress call_load_mesh(ServerState *server, Call *call, ShapeDef shape_def) {
  if (shape_def.mesh == NULL) {
    return PROGRESS_DONE;
  }
  CallMeshes *meshes = call_meshes(call);
  if (meshes->collider == NULL) {
    meshes->collider = collider_acquire(server->sim, meshes->mesh, &call->status);
  }
  return meshes->collider != NULL ? collider_upload(server->sim, meshes->collider, &call->status)
                                  : PROGRESS_FAILED;
}

void call_keep_mesh(Sim *sim, Call *call) {
  CallMeshes *meshes = call_meshes(call);
  Collider **kept = (Collider **)meshes->kept_colliders.data;
  bool is_new = meshes->collider != NULL;
  for (size_t i = 0; is_new && i < meshes->kept_colliders.size / sizeof(Collider *); i++) {
    is_new = kept[i] != meshes->collider;
  }
  if (is_new) {
    collider_retain(meshes->collider);
    bytes_append(&meshes->kept_colliders, &meshes->collider, sizeof(Collider *));
  }
  drop_mesh(sim, meshes);
}

Bytes *call_kept_colliders(Call *call) { return &call_meshes(call)->kept_colliders; }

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

static void write_analytic(const ShapeClass *shape_class, Vec3 extent, BodyShapeReport *report) {
  const ProtobufCFieldDescriptor *kind = protobuf_c_message_descriptor_get_field_by_name(
      report->shape.base.descriptor, shape_class->name);
  const ProtobufCMessageDescriptor *descriptor = kind->descriptor;
  ProtobufCMessage *content = &report->analytic.base;
  assert(descriptor->sizeof_message <= sizeof report->analytic);
  protobuf_c_message_init(descriptor, content);
  double dimensions[SHAPE_MAX_DIMENSIONS];
  shape_class->dimensions((ShapeExtent){extent.x, extent.y, extent.z}, dimensions);
  for (unsigned i = 0; i < descriptor->n_fields; i++) {
    *dimension_in(content, i) = dimensions[i];
    if (descriptor->fields[i].label == PROTOBUF_C_LABEL_OPTIONAL) {
      *(protobuf_c_boolean *)schema_member(content, descriptor->fields[i].quantifier_offset) = true;
    }
  }
  report->shape.kind_case = kind->id;
  *(ProtobufCMessage **)schema_member(&report->shape.base, kind->offset) = content;
}

Pb(Shape) * write_body_shape(const BodyProperties *properties, const Collider *collider,
                             BodyShapeReport *report) {
  *report = (BodyShapeReport){PB(SHAPE__INIT), .scale = 1};
  if (shape_has(properties->shape_type, TRAIT_COOKED)) {
    report->shape.kind_case = PB(SHAPE__KIND_MESH);
    report->shape.mesh = collider->mesh->asset->id;
    report->scale = properties->sdf.voxel_size / (float)collider->mesh->voxel_size;
  } else {
    write_analytic(shape_class_of(properties->shape_type), properties->hull.extent, report);
  }
  return &report->shape;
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
  if (shape_has(shape_def.shape_type, TRAIT_PARTICLES)) {
    write_voxels(shape_def.mesh, report);
  } else if (shape_has(shape_def.shape_type, TRAIT_TRIANGLES)) {
    report->info.id = (char *)shape_def.mesh->asset->id;
    report->info.level = true;
  }
  return report;
}
