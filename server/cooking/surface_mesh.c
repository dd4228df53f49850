#include "server/cooking/surface_mesh.h"

enum { CURVE_SEGMENTS = 24, HEMISPHERE_RINGS = 6 };

// Returns its index.
static uint32_t add_vertex(SurfaceMesh *mesh, PlacedShape shape, Vec3 local) {
  *(Vec3 *)bytes_extend(&mesh->vertices, sizeof local) = placed_point(shape, local);
  return (uint32_t)(mesh->vertices.size / sizeof local) - 1;
}

static void add_triangle(SurfaceMesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
  const uint32_t corners[] = {a, b, c};
  bytes_append(&mesh->triangles, corners, sizeof corners);
}

static void add_face(SurfaceMesh *mesh, PlacedShape shape, ShapeFace face) {
  for (uint32_t i = 0; i < face.count; i++) {
    uint32_t last =
        add_vertex(mesh, shape, shape_face_corner(shape.geometry, face, i, CONVEX_SHAPES));
    if (i >= 2) {
      add_triangle(mesh, last - i, last - 1, last);
    }
  }
}

// A circle about Y. If it is joined, a band leads to it from the circle that was added before.
static void add_ring(SurfaceMesh *mesh, PlacedShape shape, float radius, float height,
                     bool is_joined) {
  uint32_t first = (uint32_t)(mesh->vertices.size / sizeof(Vec3));
  for (uint32_t i = 0; i < CURVE_SEGMENTS; i++) {
    float angle = TWO_PI * (float)i / CURVE_SEGMENTS;
    add_vertex(mesh, shape, v3(radius * sinf(angle), height, radius * cosf(angle)));
    uint32_t here = first + i;
    uint32_t next = first + (i + 1) % CURVE_SEGMENTS;
    if (is_joined) {
      add_triangle(mesh, here - CURVE_SEGMENTS, next - CURVE_SEGMENTS, next);
      add_triangle(mesh, here - CURVE_SEGMENTS, next, here);
    }
  }
}

static void add_cylinder(SurfaceMesh *mesh, PlacedShape shape) {
  Vec3 core = shape.geometry.core;
  // The bottom, the side and the top, each from one circle to another.
  const float circles[][2] = {{0, -1}, {1, -1}, {1, -1}, {1, 1}, {1, 1}, {0, 1}};
  for (size_t i = 0; i < COUNT_OF(circles); i++) {
    add_ring(mesh, shape, circles[i][0] * core.x, circles[i][1] * core.y, i % 2 == 1);
  }
}

static void add_round(SurfaceMesh *mesh, PlacedShape shape) {
  float radius = shape.geometry.radius;
  for (int ring = 0; ring < 2 * HEMISPHERE_RINGS + 2; ring++) {
    bool is_upper = ring > HEMISPHERE_RINGS;
    float latitude = TWO_PI / 4 * (float)(ring - HEMISPHERE_RINGS - is_upper) / HEMISPHERE_RINGS;
    float end = is_upper ? shape.geometry.core.y : -shape.geometry.core.y;
    add_ring(mesh, shape, radius * cosf(latitude), end + radius * sinf(latitude), ring > 0);
  }
}

void surface_mesh_add(SurfaceMesh *mesh, PlacedShape shape) {
  ShapeGeometry geometry = shape.geometry;
  if (shape_has(geometry.type, TRAIT_ROUND)) {
    add_round(mesh, shape);
  } else if (shape_has(geometry.type, TRAIT_AXIAL)) {
    add_cylinder(mesh, shape);
  } else if (shape_has(geometry.type, TRAIT_FILLS_HULL)) {
    for (uint32_t side = 0; side < 6; side++) {
      Vec3 normal = v3_all(0);
      normal.raw[side / 2] = sign_of_bit(side, 0);
      add_face(mesh, shape, shape_face(geometry, normal, CONVEX_SHAPES));
    }
  } else {
    for (uint32_t i = 0; i < convex_hull_parts(geometry.grid).face_count; i++) {
      add_face(mesh, shape, convex_hull_face(geometry, i));
    }
  }
}
