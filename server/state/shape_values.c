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
    meshes->mesh = shape_cooker_find(&server->cooker, id, field, &call->status);
  }
  if (meshes->mesh == NULL) {
    return false;
  }
  *shape_def = shape_def_of_mesh(meshes->mesh);
  return true;
}

static bool read_kind(ServerState *server, Call *call, const Pb(Shape) * message,
                      ShapeDef *shape_def) {
  if (message != NULL && message->kind_case == PB(SHAPE__KIND_MESH)) {
    return acquire_mesh(server, call, message->mesh, "mesh", shape_def);
  }
  ShapeExtent extent = {0};
  *shape_def = (ShapeDef){0};
  bool ok = analytic_shape_read(message, &shape_def->shape_type, &extent, &call->status);
  shape_def->extent = (Point){extent.x, extent.y, extent.z};
  return ok;
}

bool call_read_shape(ServerState *server, Call *call, const Pb(Shape) * message,
                     ShapeDef *shape_def) {
  return read_kind(server, call, message, shape_def) || status_nest(&call->status, "shape");
}

bool call_read_mesh(ServerState *server, Call *call, const char *id, const char *field,
                    ShapeDef *shape_def) {
  return acquire_mesh(server, call, id, field, shape_def);
}

bool call_read_volume_shape(ServerState *server, Call *call, const Pb(Shape) * message,
                            const char *use, ShapeDef *shape_def) {
  return call_read_shape(server, call, message, shape_def) &&
         (shape_has(shape_def->shape_type, TRAIT_CONVEX) ||
          shape_has(shape_def->shape_type, TRAIT_CHILDREN) ||
          status_fail(&call->status, STATUS_INVALID, "shape.mesh",
                      "%s cannot be a voxelized mesh or a level; use a hull or a compound", use)) &&
         check_shape_size(*shape_def, "shape", SHAPE_MIN_SIZE, SHAPE_MAX_SIZE, &call->status);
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

bool call_load_and_keep_mesh(ServerState *server, Call *call, ShapeDef shape_def) {
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = call_load_mesh(server, call, shape_def);
  }
  if (shape_def.mesh != NULL) {
    call_keep_mesh(server->sim, call);
  }
  return progress == PROGRESS_DONE;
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
    *analytic_shape_dimension(content, i) = dimensions[i];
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
  report->info.voxels = &report->voxels;
}

static void write_convex_hull(const ConvexHull *hull, ShapeReport *report) {
  report->hull = (Pb(ConvexHullInfo))PB(CONVEX_HULL_INFO__INIT);
  report->hull.n_vertices = 3 * (size_t)hull->vertex_count;
  report->hull.vertices = &report->particles->x;
  report->hull.face_count = hull->face_count;
  convex_hull_write_vertices(hull, report->hull.vertices);
  report->info.convex_hull = &report->hull;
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
  report->info.mass = DEFAULT_DENSITY * report->measures.mass;
  const CookedMesh *mesh = shape_def.mesh;
  if (mesh != NULL) {
    report->info.id = (char *)mesh->asset->id;
    report->info.level = shape_has(mesh->shape_type, TRAIT_TRIANGLES);
    report->info.child_count = mesh->given_children;
    report->info.hull_error = mesh->hull_error;
    if (mesh->hull != NULL) {
      write_convex_hull(mesh->hull, report);
    } else if (shape_has(mesh->shape_type, TRAIT_PARTICLES)) {
      write_voxels(mesh, report);
    }
  }
  return report;
}
