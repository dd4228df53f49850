#include "tests/support/scene_meshes.h"

#include <string.h>

#include "tests/support/scene_memory.h"
#include "tests/support/scene_random.h"
#include "tests/support/scene_server.h"

SceneMesh scene_mesh_allocate(int vertex_count, int triangle_count) {
  return (SceneMesh){vertex_count, triangle_count, SCENE_NEW(Vec, vertex_count),
                     scene_allocate((size_t)triangle_count, sizeof(uint32_t[3]))};
}

static void copy_into(SceneMesh *to, SceneMesh from, int first_vertex, int first_triangle) {
  for (int i = 0; i < from.vertex_count; i++) {
    to->vertices[first_vertex + i] = from.vertices[i];
  }
  for (int i = 0; i < from.triangle_count; i++) {
    for (int corner = 0; corner < 3; corner++) {
      to->triangles[first_triangle + i][corner] =
          from.triangles[i][corner] + (uint32_t)first_vertex;
    }
  }
}

SceneMesh scene_mesh_join(SceneMesh first, SceneMesh second) {
  SceneMesh mesh = scene_mesh_allocate(first.vertex_count + second.vertex_count,
                                       first.triangle_count + second.triangle_count);
  copy_into(&mesh, first, 0, 0);
  copy_into(&mesh, second, first.vertex_count, first.triangle_count);
  return mesh;
}

SceneMesh scene_mesh_transform(SceneMesh mesh, double scale, Vec shift) {
  SceneMesh copy = scene_mesh_join(mesh, (SceneMesh){0});
  for (int i = 0; i < copy.vertex_count; i++) {
    copy.vertices[i] = vec_add_scaled(shift, copy.vertices[i], scale);
  }
  return copy;
}

SceneMesh scene_mesh_read(const char *path) {
  ProtobufCBinaryData vertices;
  ProtobufCBinaryData triangles;
  scene_server_read_mesh(path, &vertices, &triangles);
  SceneMesh mesh = scene_mesh_allocate((int)(vertices.len / sizeof(float[3])),
                                       (int)(triangles.len / sizeof(uint32_t[3])));
  const float *coordinates = (const float *)vertices.data;
  for (int i = 0; i < mesh.vertex_count; i++, coordinates += 3) {
    mesh.vertices[i] = vec(coordinates[0], coordinates[1], coordinates[2]);
  }
  memcpy(mesh.triangles, triangles.data, triangles.len);
  return mesh;
}

static void set_triangle(SceneMesh *mesh, int triangle, int a, int b, int c) {
  mesh->triangles[triangle][0] = (uint32_t)a;
  mesh->triangles[triangle][1] = (uint32_t)b;
  mesh->triangles[triangle][2] = (uint32_t)c;
}

static void set_quad(SceneMesh *mesh, int quad, const int corners[4]) {
  set_triangle(mesh, 2 * quad, corners[0], corners[1], corners[2]);
  set_triangle(mesh, 2 * quad + 1, corners[0], corners[2], corners[3]);
}

SceneMesh scene_mesh_box(Vec size, Vec center) {
  static const int faces[][4] = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1},
                                 {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};
  SceneMesh mesh = scene_mesh_allocate(8, 12);
  for (int corner = 0; corner < 8; corner++) {
    mesh.vertices[corner] = vec_add(center, box_corner_at(vec_scale(size, 0.5), corner));
  }
  for (int face = 0; face < LENGTH(faces); face++) {
    set_quad(&mesh, face, faces[face]);
  }
  return mesh;
}

SceneMesh scene_mesh_revolve(const Vec *outline, int count, int segments) {
  SceneMesh mesh = scene_mesh_allocate(count * segments, 2 * count * segments);
  for (int i = 0; i < count; i++) {
    int ring = i * segments;
    int next_ring = (i + 1) % count * segments;
    for (int j = 0; j < segments; j++) {
      double angle = j * 2 * M_PI / segments;
      int next = (j + 1) % segments;
      mesh.vertices[ring + j] =
          vec(outline[i].x * cos(angle), outline[i].y, outline[i].x * sin(angle));
      set_quad(&mesh, ring + j, (int[]){ring + j, next_ring + j, next_ring + next, ring + next});
    }
  }
  return mesh;
}

SceneMesh scene_mesh_torus(double major_radius, double minor_radius, int segments) {
  Vec *outline = SCENE_NEW(Vec, segments);
  for (int i = 0; i < segments; i++) {
    double angle = i * 2 * M_PI / segments;
    outline[i] = vec(major_radius + minor_radius * cos(angle), minor_radius * sin(angle), 0);
  }
  return scene_mesh_revolve(outline, segments, segments);
}

SceneMesh scene_mesh_bowl(double radius, double thickness) {
  enum { ARC_POINTS = 13 };
  Vec outline[2 * ARC_POINTS];
  for (int i = 0; i < ARC_POINTS; i++) {
    double angle = i * M_PI / 2 / (ARC_POINTS - 1);
    Vec direction = vec(sin(angle), -cos(angle), 0);
    outline[i] = vec_scale(direction, radius);
    outline[2 * ARC_POINTS - 1 - i] = vec_scale(direction, radius - thickness);
  }
  return scene_mesh_revolve(outline, LENGTH(outline), 48);
}

SceneMesh scene_mesh_l_shape(double length, double width) {
  double shift = (length - width) / 2;
  return scene_mesh_join(scene_mesh_box(vec(length, width, width), vec(shift, 0, 0)),
                         scene_mesh_box(vec(width, length, width), vec(0, shift, 0)));
}

SceneMesh scene_mesh_humanoid(void) {
  static const Vec sizes_and_centers[][2] = {
      {{0.15, 0.9, 0.15}, {0.12, 0.45, 0}}, {{0.15, 0.9, 0.15}, {-0.12, 0.45, 0}},
      {{0.45, 0.65, 0.25}, {0, 1.2, 0}},    {{0.2, 0.3, 0.22}, {0, 1.65, 0.02}},
      {{0.7, 0.1, 0.1}, {0.5, 1.45, 0}},    {{0.1, 0.1, 0.7}, {-0.25, 1.4, 0.3}}};
  SceneMesh mesh = {0};
  for (int i = 0; i < LENGTH(sizes_and_centers); i++) {
    mesh = scene_mesh_join(mesh, scene_mesh_box(sizes_and_centers[i][0], sizes_and_centers[i][1]));
  }
  return mesh;
}

SceneMesh scene_mesh_sheet(double width, double length, double cell_size, double jitter) {
  SceneRandom random = {1};
  int columns = (int)lround(width / cell_size) + 1;
  int rows = (int)lround(length / cell_size) + 1;
  SceneMesh mesh = scene_mesh_allocate(columns * rows, 2 * (columns - 1) * (rows - 1));
  for (int row = 0, quad = 0; row < rows; row++) {
    for (int column = 0; column < columns; column++) {
      int at = row * columns + column;
      bool starts_cell = row < rows - 1 && column < columns - 1;
      Vec shift = starts_cell && row > 0 && column > 0 ? draw_vec(&random, jitter) : VEC_ZERO;
      mesh.vertices[at] = vec_scale(vec(column + shift.x, 0, row + shift.z), cell_size);
      if (starts_cell) {
        set_quad(&mesh, quad++, (int[]){at, at + columns, at + columns + 1, at + 1});
      }
    }
  }
  for (int i = 0; i < mesh.triangle_count; i++) {
    const uint32_t *corners = mesh.triangles[i];
    if (draw_between(&random, 0, 1) < 0.5) {
      set_triangle(&mesh, i, (int)corners[2], (int)corners[1], (int)corners[0]);
    }
  }
  return mesh;
}
