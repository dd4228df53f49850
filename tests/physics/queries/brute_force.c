#include "tests/physics/queries/brute_force.h"

ConvexPiece convex_box(uint64_t body, Vec center, Rotation orientation, Vec half_size,
                       double radius) {
  return (ConvexPiece){.body = body,
                       .center = center,
                       .radius = radius,
                       .core_reach = vec_length(half_size),
                       .orientation = orientation,
                       .half_size = half_size};
}

ConvexPieces convex_triangles(uint64_t body, SceneMesh mesh) {
  ConvexPieces pieces = {mesh.triangle_count, SCENE_NEW(ConvexPiece, mesh.triangle_count)};
  for (int i = 0; i < pieces.count; i++) {
    ConvexPiece *piece = &pieces.items[i];
    *piece = (ConvexPiece){.body = body, .is_triangle = true};
    for (int j = 0; j < 3; j++) {
      piece->corners[j] = mesh.vertices[mesh.triangles[i][j]];
      piece->center = vec_add_scaled(piece->center, piece->corners[j], 1.0 / 3);
    }
    for (int j = 0; j < 3; j++) {
      piece->core_reach = fmax(piece->core_reach, vec_distance(piece->center, piece->corners[j]));
    }
  }
  return pieces;
}

SceneMesh terrain_mesh(const SceneTerrain *terrain) {
  int columns = terrain->columns;
  SceneMesh mesh =
      scene_mesh_allocate(columns * terrain->rows, 2 * (columns - 1) * (terrain->rows - 1));
  for (int i = 0, triangle = 0; i < mesh.vertex_count; i++) {
    int row = i / columns;
    int column = i % columns;
    mesh.vertices[i] =
        vec(column * terrain->cell_size, terrain->heights[i], row * terrain->cell_size);
    for (int half = 0; half < 2 && row < terrain->rows - 1 && column < columns - 1; half++) {
      uint32_t *corners = mesh.triangles[triangle++];
      corners[0] = (uint32_t)i;
      corners[1] = (uint32_t)(half == 0 ? i + 1 : i + columns);
      corners[2] = (uint32_t)(i + columns + 1);
    }
  }
  return mesh;
}

static ConvexPiece grown(const ConvexPiece *piece, double growth) {
  ConvexPiece result = *piece;
  double shrinkage = fmin(piece->radius + growth, 0);
  result.half_size = vec_add(piece->half_size, vec(shrinkage, shrinkage, shrinkage));
  result.radius = fmax(piece->radius + growth, 0);
  return result;
}

static Vec nearest_on_triangle(const Vec corners[3], Vec point) {
  Vec normal = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[1]));
  bool is_over_face = true;
  double least = INFINITY;
  Vec on_edge = VEC_ZERO;
  for (int i = 0; i < 3; i++) {
    Vec edge = vec_sub(corners[(i + 1) % 3], corners[i]);
    Vec away = vec_sub(point, corners[i]);
    is_over_face = is_over_face && vec_dot(vec_cross(edge, away), normal) > 0;
    double along = clamped(vec_dot(away, edge) / fmax(vec_dot(edge, edge), 1e-300), 0, 1);
    Vec offset = vec_add_scaled(away, edge, -along);
    if (vec_dot(offset, offset) < least) {
      least = vec_dot(offset, offset);
      on_edge = vec_sub(point, offset);
    }
  }
  if (!is_over_face) {
    return on_edge;
  }
  double height = vec_dot(vec_sub(point, corners[0]), normal) / vec_dot(normal, normal);
  return vec_add_scaled(point, normal, -height);
}

static Vec nearest_on_core(const ConvexPiece *piece, Vec point) {
  if (piece->is_triangle) {
    return nearest_on_triangle(piece->corners, point);
  }
  Vec local = vec_unrotate(piece->orientation, vec_sub(point, piece->center));
  return vec_add(piece->center,
                 vec_rotate(piece->orientation, clamp_to_box(local, piece->half_size)));
}

// The support function of the core.
static double furthest_along(const ConvexPiece *piece, Vec direction) {
  if (piece->is_triangle) {
    return vec_largest(vec(vec_dot(piece->corners[0], direction),
                           vec_dot(piece->corners[1], direction),
                           vec_dot(piece->corners[2], direction)));
  }
  return vec_dot(direction, piece->center) +
         vec_dot(vec_abs(vec_unrotate(piece->orientation, direction)), piece->half_size);
}

double convex_distance(const ConvexPiece *piece, Vec point) {
  return vec_distance(point, nearest_on_core(piece, point)) - piece->radius;
}

static double bisect(const ConvexPiece *piece, Vec origin, Vec direction, double start,
                     double end) {
  for (int i = 0; i < 36 && start < end; i++) {
    double middle = (start + end) / 2;
    Vec point = vec_add_scaled(origin, direction, middle);
    Vec away = vec_sub(point, nearest_on_core(piece, point));
    bool is_outside_and_approaching =
        vec_length(away) > piece->radius + 1e-9 && vec_dot(away, direction) < 0;
    *(is_outside_and_approaching ? &start : &end) = middle;
  }
  return convex_distance(piece, vec_add_scaled(origin, direction, end)) <= 1e-6 ? end : INFINITY;
}

double convex_first_touch(const ConvexPiece *piece, double growth, Vec origin, Vec direction,
                          double max_distance) {
  Vec offset = vec_sub(piece->center, origin);
  double along = vec_dot(offset, direction);
  double reach = piece->core_reach + piece->radius + fabs(growth) + 1e-6;
  if (vec_dot(offset, offset) - along * along > reach * reach) {
    return INFINITY;
  }
  ConvexPiece larger = grown(piece, growth);
  return bisect(&larger, origin, direction, clamped(along - reach, 0, max_distance),
                clamped(along + reach, 0, max_distance));
}

GapBounds convex_gap(const ConvexPiece *volume, double growth, const ConvexPiece *piece) {
  double between_bounds = vec_distance(volume->center, piece->center) - volume->core_reach -
                          volume->radius - fabs(growth) - piece->core_reach - piece->radius;
  if (between_bounds > 0) {
    return (GapBounds){between_bounds, INFINITY};
  }
  ConvexPiece larger = grown(volume, growth);
  Vec on_piece = piece->center;
  Vec on_volume = VEC_ZERO;
  for (int i = 0; i < 150; i++) {
    Vec previous = on_piece;
    on_volume = nearest_on_core(&larger, on_piece);
    on_piece = nearest_on_core(piece, on_volume);
    if (vec_distance(previous, on_piece) < 1e-13) {
      break;
    }
  }
  double distance = vec_distance(on_piece, on_volume);
  Vec axis = vec_scale(vec_sub(on_piece, on_volume), 1 / fmax(distance, 1e-300));
  double separation = -furthest_along(piece, vec_scale(axis, -1)) - furthest_along(&larger, axis);
  double radii = larger.radius + piece->radius;
  return (GapBounds){separation - radii, distance - radii};
}
