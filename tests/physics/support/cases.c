#include "tests/physics/support/cases.h"

#include <inttypes.h>

const char *kind_name(int kind) {
  return (const char *[]){"box", "sphere", "capsule", "mesh"}[kind];
}

const SceneShape *shape_of_kind(int kind, double size) {
  switch (kind) {
  case KIND_BOX:
    return scene_cube(size);
  case KIND_SPHERE:
    return scene_sphere(size / 2);
  case KIND_CAPSULE:
    return scene_capsule(size / 2, 2 * size);
  default:
    return scene_voxelized_box(size, size, size, 32);
  }
}

Rotation resting_orientation(int kind) {
  return rotation_about(VEC_Z, kind == KIND_CAPSULE ? 90 : 0);
}

const SceneShape *voxelize_with_particles(SceneMesh mesh, int particles) {
  float(*packed)[3] = scene_allocate((size_t)mesh.vertex_count, sizeof *packed);
  for (int i = 0; i < mesh.vertex_count; i++) {
    packed[i][0] = (float)mesh.vertices[i].x;
    packed[i][1] = (float)mesh.vertices[i].y;
    packed[i][2] = (float)mesh.vertices[i].z;
  }
  Pb(Blob) vertices = PB(BLOB__INIT);
  Pb(Blob) triangles = PB(BLOB__INIT);
  vertices.source_case = triangles.source_case = PB(BLOB__SOURCE_DATA);
  vertices.data =
      (ProtobufCBinaryData){(size_t)mesh.vertex_count * sizeof *packed, (uint8_t *)packed};
  triangles.data = (ProtobufCBinaryData){(size_t)mesh.triangle_count * sizeof *mesh.triangles,
                                         (uint8_t *)mesh.triangles};
  Pb(Voxelize) request = PB(VOXELIZE__INIT);
  request.vertices = &vertices;
  request.triangles = &triangles;
  request.has_particles = true;
  request.particles = (uint32_t)particles;
  scene_send(NULL, &request.base);
  const Pb(JobUpdate) *update = scene_server_finish_job();
  ASSERT(update->outcome_case == PB(JOB_UPDATE__OUTCOME_SHAPE));
  SceneShape *shape = SCENE_NEW(SceneShape, 1);
  shape->message = (Pb(Shape) *)scene_server_parse(&jounce__v1__shape__descriptor,
                                                   scene_format("mesh: '%s'", update->shape->id));
  return shape;
}

const Pb(Voxels) * voxels_of(const SceneShape *shape) {
  return scene_request(NULL, "describe_shape", "shape: {mesh: '%s'}", shape->message->mesh)
      ->shape->voxels;
}

SceneMesh floor_mesh(double width, double length, double cell_size) {
  return scene_mesh_sheet(width, length, cell_size, 0.2);
}

void teleport(SceneBody body, Vec position) {
  scene_request(body.world, "teleport", "body: %" PRIu64 ", position: %s", body.id,
                scene_yaml_at(body.world, position));
}

void configure_body(SceneBody body, const char *yaml) {
  scene_request(body.world, "configure_body", "body: %" PRIu64 ", %s", body.id, yaml);
}

void dig_crater(SceneWorld *world, double x, double z, double radius, double depth) {
  scene_request(world, "edit_terrain", "crater: {x: %.17g, z: %.17g, radius: %g, depth: %g}",
                world->origin.x + x, world->origin.z + z, radius, depth);
}

void level_patch(SceneWorld *world, int first_column, int first_row, int columns, int rows,
                 double height) {
  int count = columns * rows;
  float *heights = SCENE_NEW(float, count);
  for (int i = 0; i < count; i++) {
    heights[i] = (float)height;
  }
  Pb(EditTerrain) *request = (Pb(EditTerrain) *)scene_server_parse(
      &jounce__v1__edit_terrain__descriptor,
      scene_format("patch: {first_column: %d, first_row: %d, columns: %d}", first_column, first_row,
                   columns));
  request->patch->has_heights = true;
  request->patch->heights =
      (ProtobufCBinaryData){(size_t)count * sizeof *heights, (uint8_t *)heights};
  scene_send(world, &request->base);
}
