#include "tests/bench/scenes/procedural_mesh.h"

#include <stdlib.h>

enum { BOWL_STEPS = 12, BOWL_AROUND = 48 };

static void add_quad(ProceduralMesh *mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  const uint32_t pair[] = {a, b, c, a, c, d};
  bytes_append(&mesh->triangles, pair, sizeof pair);
}

// Turns an outline in x and y about the Y axis.
static ProceduralMesh revolve(const Point *outline, uint32_t count, uint32_t around) {
  ProceduralMesh mesh = {0};
  for (uint32_t i = 0; i < around; i++) {
    double angle = 2 * M_PI * i / around;
    uint32_t next = (i + 1) % around;
    for (uint32_t j = 0; j < count; j++) {
      Vec3 vertex = vector_of_point(
          (Point){outline[j].x * cos(angle), outline[j].y, outline[j].x * sin(angle)});
      bytes_append(&mesh.vertices, &vertex, sizeof vertex);
      add_quad(&mesh, i * count + j, i * count + (j + 1) % count, next * count + (j + 1) % count,
               next * count + j);
    }
  }
  return mesh;
}

ProceduralMesh procedural_mesh_torus(double major, double minor, uint32_t side) {
  Point *outline = memory_zeroed(side, sizeof *outline);
  for (uint32_t i = 0; i < side; i++) {
    double angle = 2 * M_PI * i / side;
    outline[i] = (Point){major + minor * cos(angle), minor * sin(angle), 0};
  }
  ProceduralMesh mesh = revolve(outline, side, side);
  free(outline);
  return mesh;
}

ProceduralMesh procedural_mesh_bowl(double radius, double thickness) {
  Point outline[2 * (BOWL_STEPS + 1)];
  for (uint32_t i = 0; i <= BOWL_STEPS; i++) {
    Point direction = {sin(M_PI_2 * i / BOWL_STEPS), -cos(M_PI_2 * i / BOWL_STEPS), 0};
    outline[i] = (Point){radius * direction.x, radius * direction.y, 0};
    outline[COUNT_OF(outline) - 1 - i] =
        (Point){(radius - thickness) * direction.x, (radius - thickness) * direction.y, 0};
  }
  return revolve(outline, COUNT_OF(outline), BOWL_AROUND);
}

ProceduralMesh procedural_mesh_l_shape(float length, float width) {
  // The outline starts at the inner corner, from which a fan of triangles covers it.
  const float outline[6][2] = {{width, width}, {width, length}, {0, length},
                               {0, 0},         {length, 0},     {length, width}};
  ProceduralMesh mesh = {0};
  for (uint32_t i = 0; i < 12; i++) {
    Vec3 vertex = v3(outline[i % 6][0] - length / 2, outline[i % 6][1] - length / 2,
                     i < 6 ? -width / 2 : width / 2);
    bytes_append(&mesh.vertices, &vertex, sizeof vertex);
  }
  for (uint32_t i = 0; i < 6; i++) {
    add_quad(&mesh, i, (i + 1) % 6, 6 + (i + 1) % 6, 6 + i);
  }
  add_quad(&mesh, 0, 3, 2, 1);
  add_quad(&mesh, 0, 5, 4, 3);
  add_quad(&mesh, 6, 7, 8, 9);
  add_quad(&mesh, 6, 9, 10, 11);
  return mesh;
}

void procedural_mesh_free(ProceduralMesh *mesh) {
  bytes_free(&mesh->vertices);
  bytes_free(&mesh->triangles);
}
