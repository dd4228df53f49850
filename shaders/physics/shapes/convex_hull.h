// The convex hull of some points. records/convex_layout.h gives its layout in the shape pool, and
// shape.h describes the operations.
#ifndef JOUNCE_SHADERS_PHYSICS_SHAPES_CONVEX_HULL_H
#define JOUNCE_SHADERS_PHYSICS_SHAPES_CONVEX_HULL_H

#include "shaders/physics/records/convex_layout.h"
#include "shaders/physics/records/level_layout.h"
#include "shaders/physics/shapes/geometry.h"

// In sizes of the hull: a vertex this near a face's plane belongs to that face.
#define CONVEX_HULL_FLATNESS 2e-4f
// A hull with no more edges than this has long ones, which are probed in pieces.
#define CONVEX_HULL_FEW_EDGES 24u
// The most faces, and the most edges, whose middles are sampled.
#define CONVEX_HULL_MIDDLES ((COOKED_MAX_SAMPLES - CONVEX_HULL_MAX_VERTICES) / 2u)

// The counts, the first quad of the vertices and the planes, and the first word of the others.
STRUCT(ConvexHullParts) {
  uint32_t vertex_count;
  uint32_t face_count;
  uint32_t edge_count;
  uint32_t vertices;
  uint32_t planes;
  uint32_t faces;
  uint32_t edges;
  uint32_t corners;
};

SHARED ConvexHullParts convex_hull_parts(SdfRef grid) {
  ConvexHullParts parts;
  parts.vertex_count = grid.sides & 255u;
  parts.face_count = grid.sides >> 8u & 255u;
  parts.edge_count = grid.sides >> 16u;
  parts.vertices = grid.first_word / SHAPE_QUAD_WORDS + 1u;
  parts.planes = parts.vertices + convex_hull_padded(parts.vertex_count);
  parts.faces = SHAPE_QUAD_WORDS * (parts.planes + convex_hull_padded(parts.face_count));
  parts.edges = parts.faces + parts.face_count;
  parts.corners = parts.edges + 2u * parts.edge_count;
  return parts;
}

SHARED Vec3 convex_hull_centroid(ShapeGeometry hull) {
  return v3_scale(shape_quad(hull, hull.grid.first_word / SHAPE_QUAD_WORDS).vector,
                  hull.grid.voxel_size);
}

// The radius of the largest ball around the centroid.
SHARED float convex_hull_inner_radius(ShapeGeometry hull) {
  return float_of_bits(shape_quad(hull, hull.grid.first_word / SHAPE_QUAD_WORDS).word) *
         hull.grid.voxel_size;
}

SHARED Vec3 convex_hull_vertex(ShapeGeometry hull, uint32_t number) {
  return v3_scale(shape_quad(hull, convex_hull_parts(hull.grid).vertices + number).vector,
                  hull.grid.voxel_size);
}

SHARED uint32_t convex_hull_edge_pieces(ConvexHullParts parts) {
  return parts.edge_count <= CONVEX_HULL_FEW_EDGES ? 4u : 1u;
}

SHARED ShapeCounts convex_hull_shape_counts(ShapeGeometry hull) {
  ConvexHullParts parts = convex_hull_parts(hull.grid);
  ShapeCounts counts = {parts.vertex_count + parts.edge_count * convex_hull_edge_pieces(parts),
                        parts.vertex_count,
                        parts.vertex_count + min_uint(parts.face_count, CONVEX_HULL_MIDDLES) +
                            min_uint(parts.edge_count, CONVEX_HULL_MIDDLES)};
  return counts;
}

SHARED Vec3 convex_hull_shape_support(ShapeGeometry hull, Vec3 direction) {
  ConvexHullParts parts = convex_hull_parts(hull.grid);
  uint32_t best = 0u;
  float farthest = -1e30f;
  KEEP_LOOP for (uint32_t first = 0u; first < parts.vertex_count; first += CONVEX_HULL_BLOCK) {
    UNROLL for (uint32_t i = 0u; i < CONVEX_HULL_BLOCK; i++) {
      float reach = v3_dot(shape_quad(hull, parts.vertices + first + i).vector, direction);
      best = reach > farthest ? first + i : best;
      farthest = max_float(farthest, reach);
    }
  }
  return convex_hull_vertex(hull, best);
}

// The height over the highest plane. Beside an edge or a vertex that is less than the distance.
SHARED DistanceSample convex_hull_shape_distance(ShapeGeometry hull, Vec3 point) {
  ConvexHullParts parts = convex_hull_parts(hull.grid);
  Vec3 own = v3_divide(point, hull.grid.voxel_size);
  uint32_t best = 0u;
  float highest = -1e30f;
  KEEP_LOOP for (uint32_t first = 0u; first < parts.face_count; first += CONVEX_HULL_BLOCK) {
    UNROLL for (uint32_t i = 0u; i < CONVEX_HULL_BLOCK; i++) {
      ShapeQuad plane = shape_quad(hull, parts.planes + first + i);
      float height = v3_dot(plane.vector, own) - float_of_bits(plane.word);
      best = height > highest ? first + i : best;
      highest = max_float(highest, height);
    }
  }
  DistanceSample reading = {highest * hull.grid.voxel_size - hull.radius,
                            shape_quad(hull, parts.planes + best).vector};
  return reading;
}

SHARED ShapeFace convex_hull_face(ShapeGeometry hull, uint32_t number) {
  ConvexHullParts parts = convex_hull_parts(hull.grid);
  uint32_t word = SHAPE_WORD(hull, parts.faces + number);
  ShapeFace face = {word >> 16u, word & 0xffffu, shape_quad(hull, parts.planes + number).vector,
                    v3_all(0.0f)};
  return face;
}

SHARED ShapeFace convex_hull_shape_face(ShapeGeometry hull, Vec3 direction) {
  ConvexHullParts parts = convex_hull_parts(hull.grid);
  Vec3 tip = v3_divide(convex_hull_shape_support(hull, direction), hull.grid.voxel_size);
  float flatness = CONVEX_HULL_FLATNESS * v3_max_component(hull.core) / hull.grid.voxel_size;
  uint32_t best = 0u;
  float best_cosine = -2.0f;
  KEEP_LOOP for (uint32_t first = 0u; first < parts.face_count; first += CONVEX_HULL_BLOCK) {
    UNROLL for (uint32_t i = 0u; i < CONVEX_HULL_BLOCK; i++) {
      ShapeQuad plane = shape_quad(hull, parts.planes + first + i);
      bool has_tip = float_of_bits(plane.word) - v3_dot(plane.vector, tip) < flatness;
      float cosine = has_tip ? v3_dot(plane.vector, direction) : -2.0f;
      best = cosine > best_cosine ? first + i : best;
      best_cosine = max_float(best_cosine, cosine);
    }
  }
  return convex_hull_face(hull, best);
}

SHARED Vec3 convex_hull_shape_face_corner(ShapeGeometry hull, ShapeFace face, uint32_t number) {
  uint32_t at = face.first + number;
  uint32_t four = SHAPE_WORD(hull, convex_hull_parts(hull.grid).corners + at / 4u);
  return convex_hull_vertex(hull, four >> 8u * (at % 4u) & 255u);
}

// The vertices come first, and then the pieces of the edges.
SHARED ShapeProbe convex_hull_shape_probe(ShapeGeometry hull, uint32_t number) {
  ConvexHullParts parts = convex_hull_parts(hull.grid);
  bool is_edge = number >= parts.vertex_count;
  uint32_t pieces = is_edge ? convex_hull_edge_pieces(parts) : 1u;
  uint32_t piece = is_edge ? number - parts.vertex_count : 0u;
  uint32_t edge = parts.edges + 2u * (piece / pieces);
  uint32_t ends = is_edge ? SHAPE_WORD(hull, edge) : number * 257u;
  uint32_t cone =
      is_edge ? SHAPE_WORD(hull, edge + 1u) : shape_quad(hull, parts.vertices + number).word;
  Vec3 start = convex_hull_vertex(hull, ends & 255u);
  Vec3 span = is_edge ? v3_sub(convex_hull_vertex(hull, ends >> 8u), start) : v3_all(0.0f);
  // A narrower cone would count as a patch of smooth surface, which bends its normals.
  ShapeProbe probe = {
      start,          span,  0.0f, ridge_direction(cone), max_float(ridge_cone(cone), PROBE_SMOOTH),
      piece % pieces, pieces};
  return probe;
}

SHARED ShapeCorner convex_hull_shape_corner(ShapeGeometry hull, uint32_t number) {
  ShapeQuad vertex = shape_quad(hull, convex_hull_parts(hull.grid).vertices + number);
  Vec3 point = v3_scale(vertex.vector, hull.grid.voxel_size);
  // A cube's corner is this many inner radii from its medial axis.
  Vec3 inwards = v3_clamp_length(v3_sub(convex_hull_centroid(hull), point),
                                 1.73f * convex_hull_inner_radius(hull));
  ShapeCorner corner = {point, ridge_direction(vertex.word), ridge_cone(vertex.word),
                        v3_add(point, inwards), rim_none()};
  return corner;
}

// The vertices, then points inside the largest faces, and then the middles of the longest edges.
SHARED ShapeSample convex_hull_shape_sample(ShapeGeometry hull, uint32_t number) {
  ConvexHullParts parts = convex_hull_parts(hull.grid);
  uint32_t first_edge = parts.vertex_count + min_uint(parts.face_count, CONVEX_HULL_MIDDLES);
  ShapeSample found = {v3_all(0.0f), 0.0f, 0.0f, rim_none()};
  if (number < parts.vertex_count) {
    found.point = convex_hull_vertex(hull, number);
    found.bias = -CONTACT_SLOP;
  } else if (number < first_edge) {
    ShapeFace face = convex_hull_face(hull, number - parts.vertex_count);
    KEEP_LOOP for (uint32_t i = 0u; i < face.count; i++) {
      found.point = v3_add_scaled(found.point, convex_hull_shape_face_corner(hull, face, i),
                                  1.0f / TO_FLOAT(face.count));
    }
  } else {
    uint32_t ends = SHAPE_WORD(hull, parts.edges + 2u * (number - first_edge));
    found.point =
        v3_mix(convex_hull_vertex(hull, ends & 255u), convex_hull_vertex(hull, ends >> 8u), 0.5f);
  }
  return found;
}

SHARED float convex_hull_shape_padding(SdfRef grid) {
  UNUSED_PARAMETER(grid);
  return 0.0f;
}

SHARED uint32_t convex_hull_shape_cost(SdfRef grid) {
  return convex_hull_padded(convex_hull_parts(grid).vertex_count) / CONVEX_HULL_BLOCK;
}

#endif
