#include "tests/support/scene_shapes.h"

#include "tests/support/scene_assert.h"
#include "tests/support/scene_memory.h"

static const SceneShape *describe(const char *yaml) {
  Pb(DescribeShape) request = PB(DESCRIBE_SHAPE__INIT);
  request.shape = (Pb(Shape) *)scene_server_parse(&jounce__v1__shape__descriptor, yaml);
  const Pb(ShapeInfo) *info = scene_send(NULL, &request.base)->shape;
  SceneShape *shape = SCENE_NEW(SceneShape, 1);
  *shape = (SceneShape){.message = request.shape,
                        .is_level = info->level,
                        .volume = info->volume,
                        .center_of_mass = scene_read_vec(info->center_of_mass),
                        .bounds_min = scene_read_vec(info->bounds->min),
                        .bounds_max = scene_read_vec(info->bounds->max)};
  for (size_t row = 0; row < info->n_inertia / 3; row++) {
    const double *values = &info->inertia[3 * row];
    shape->inertia[row] = vec(values[0], values[1], values[2]);
  }
  return shape;
}

const SceneShape *scene_box(double x, double y, double z) {
  return describe(scene_format("box: %s", scene_yaml_vec(vec(x, y, z))));
}

const SceneShape *scene_cube(double side) { return scene_box(side, side, side); }

const SceneShape *scene_sphere(double radius) {
  return describe(scene_format("sphere: {radius: %.17g}", radius));
}

const SceneShape *scene_capsule(double radius, double height) {
  return describe(scene_format("capsule: {radius: %.17g, height: %.17g}", radius, height));
}

const SceneShape *scene_cylinder(double radius, double height) {
  return describe(scene_format("cylinder: {radius: %.17g, height: %.17g}", radius, height));
}

static Pb(Blob) * blob_of(void *data, size_t size) {
  Pb(Blob) *blob = SCENE_NEW(Pb(Blob), 1);
  jounce__v1__blob__init(blob);
  blob->source_case = PB(BLOB__SOURCE_DATA);
  blob->data = (ProtobufCBinaryData){size, data};
  return blob;
}

// Measured from the first vertex, so that floats hold a mesh that is far from its origin.
static Pb(Blob) * vertex_blob(SceneMesh mesh) {
  float(*packed)[3] = scene_allocate((size_t)mesh.vertex_count, sizeof *packed);
  for (int i = 0; i < mesh.vertex_count; i++) {
    Vec offset = vec_sub(mesh.vertices[i], mesh.vertices[0]);
    packed[i][0] = (float)offset.x;
    packed[i][1] = (float)offset.y;
    packed[i][2] = (float)offset.z;
  }
  return blob_of(packed, (size_t)mesh.vertex_count * sizeof *packed);
}

static Pb(Blob) * triangle_blob(SceneMesh mesh) {
  return blob_of(mesh.triangles, (size_t)mesh.triangle_count * sizeof *mesh.triangles);
}

const SceneShape *scene_await_shape(void) {
  const Pb(JobUpdate) *update = scene_server_finish_job();
  if (update->outcome_case == PB(JOB_UPDATE__OUTCOME_ERROR)) {
    scene_fail(SCENE_ASSERTION("a mesh"), "was refused: %s", update->error->message);
  }
  return describe(scene_format("mesh: '%s'", update->shape->id));
}

void scene_start_voxelizing(SceneMesh mesh, int resolution) {
  Pb(Voxelize) request = PB(VOXELIZE__INIT);
  request.vertices = vertex_blob(mesh);
  request.triangles = triangle_blob(mesh);
  request.offset = scene_write_vec(mesh.vertices[0]);
  request.has_resolution = true;
  request.resolution = (uint32_t)resolution;
  scene_send(NULL, &request.base);
}

const SceneShape *scene_voxelize(SceneMesh mesh, int resolution) {
  scene_start_voxelizing(mesh, resolution);
  return scene_await_shape();
}

const SceneShape *scene_voxelized_box(double x, double y, double z, int resolution) {
  return scene_voxelize(scene_mesh_box(vec(x, y, z), VEC_ZERO), resolution);
}

const SceneShape *scene_level(SceneMesh mesh) {
  return scene_level_with_materials(mesh, NULL, "[]");
}

const SceneShape *scene_level_with_materials(SceneMesh mesh, uint8_t *materials, const char *yaml) {
  Pb(CreateLevel) *request = (Pb(CreateLevel) *)scene_server_parse(
      &jounce__v1__create_level__descriptor, scene_format("materials: %s", yaml));
  request->vertices = vertex_blob(mesh);
  request->triangles = triangle_blob(mesh);
  request->offset = scene_write_vec(mesh.vertices[0]);
  request->triangle_materials =
      materials != NULL ? blob_of(materials, (size_t)mesh.triangle_count) : NULL;
  scene_send(NULL, &request->base);
  return scene_await_shape();
}

const SceneShape *scene_hull(const Vec *points, int count) {
  Pb(CreateConvexHull) request = PB(CREATE_CONVEX_HULL__INIT);
  request.points = vertex_blob((SceneMesh){.vertex_count = count, .vertices = (Vec *)points});
  request.offset = scene_write_vec(points[0]);
  scene_send(NULL, &request.base);
  return scene_await_shape();
}

const SceneShape *scene_compound(const SceneChild *children, int count) {
  Pb(CreateCompound) request = PB(CREATE_COMPOUND__INIT);
  request.children = SCENE_NEW(Pb(Child) *, (size_t)count);
  request.n_children = (size_t)count;
  for (int i = 0; i < count; i++) {
    Pb(Child) *child = request.children[i] = (Pb(Child) *)scene_server_parse(
        &jounce__v1__child__descriptor, children[i].yaml != NULL ? children[i].yaml : "scale: 1");
    child->shape = children[i].shape->message;
    child->position = scene_write_vec(children[i].position);
    child->orientation = scene_write_rotation(children[i].orientation);
  }
  scene_send(NULL, &request.base);
  return scene_await_shape();
}

void scene_release_shape(const SceneShape *shape) {
  scene_request(NULL, "release_shape", "shape: '%s'", shape->message->mesh);
}
