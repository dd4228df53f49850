// Contacts between one quad of a swept hull and the terrain features that belong to one sample.
//
// A sample owns its vertex, the three edges that leave it and the two triangles of its cell. They
// meet a quad in 21 ways: 8 corner on triangle, 12 edge across edge, 1 vertex on face. Each gives a
// plane that the hull must not cross. Three rules keep ghost contacts out:
// - A plane counts only if the two features really meet, or nearly, during the tick.
// - The hull's centre must be in front of the plane, so the top of a cliff never lifts a car at its
//   foot.
// - An edge or vertex must stick out in the plane's direction, so flat seams catch nothing.
//
// A feature and its depth pack into an integer key. The gatherers keep the smallest key for each
// quarter of each quad, which does not depend on the order in which they visit the samples.
#ifndef JOUNCE_SHADERS_PHYSICS_TERRAIN_BOX_TERRAIN_FEATURES_H
#define JOUNCE_SHADERS_PHYSICS_TERRAIN_BOX_TERRAIN_FEATURES_H

#include "shaders/physics/terrain/swept_hull.h"

#define FEATURE_FIRST_EDGE 8u
#define FEATURE_VERTEX 20u
#define KEY_NONE (~TO_UINT64(0))
#define KEY_STEPS_PER_METRE 65536.0f
#define KEY_RANGE 8192.0f
#define KEY_INDEX_BITS 13u // enough for any row or column of the largest terrain

STRUCT(TerrainContact) {
  bool valid;
  Vec3 point;           // on the hull, in its pose at the start of the tick
  Vec3 normal;          // out of the terrain
  float separation;     // at the start; negative when overlapping
  float min_separation; // the least separation during the tick, if nothing stops the hull
};

STRUCT(TerrainSample) {
  int32_t column;
  int32_t row;
  TerrainCell cell;
};

SHARED TerrainSample ground_sample(Ground ground, int32_t column, int32_t row) {
  TerrainSample site = {column, row, ground_cell(ground, column, row)};
  return site;
}

// The contact of a point of the hull, which moves by `travel`, with a terrain plane.
SHARED TerrainContact terrain_contact_from_plane(SweptHull hull, HullQuad quad, Vec3 point,
                                                 Vec3 travel, Vec3 normal, Vec3 on_plane) {
  float separation = v3_dot(normal, v3_sub(point, on_plane));
  float closest = separation + min_float(v3_dot(normal, travel), 0.0f);
  // A plane belongs to the quad that faces it most squarely.
  Vec3 along = axes_to_local(quad.frame, normal);
  bool faced = -along.z + 0.001f >= max_float(fabsf(along.x), fabsf(along.y));
  bool in_front = v3_dot(normal, v3_sub(hull.center, on_plane)) > 0.0f;
  TerrainContact contact = {faced && in_front && closest < hull.margin, point, normal, separation,
                            closest};
  return contact;
}

// The fraction of the tick at which the contact closes, or comes nearest.
SHARED float terrain_contact_time(TerrainContact contact) {
  float approach = contact.separation - contact.min_separation;
  return approach > 1e-9f ? clamp_float(contact.separation / approach, 0.0f, 1.0f) : 0.0f;
}

// Whether a point is straight above or below triangle 0 (by the next column) or 1 of a cell.
SHARED bool triangle_covers(TerrainCell cell, uint32_t triangle, Vec3 point) {
  Vec3 at = v3_sub(point, cell.p00);
  float major = triangle == 0u ? at.x : at.z;
  float minor = triangle == 0u ? at.z : at.x;
  return minor >= -HULL_SEAM && major >= minor - HULL_SEAM &&
         major <= cell.p11.x - cell.p00.x + HULL_SEAM;
}

SHARED TerrainContact terrain_contact_corner(SweptHull hull, HullQuad quad, TerrainCell cell,
                                             uint32_t feature) {
  uint32_t triangle = feature >> 2u;
  Vec3 diagonal = v3_sub(cell.p11, cell.p00);
  Vec3 normal = v3_unit(triangle == 0u ? v3_cross(diagonal, v3_sub(cell.p10, cell.p00))
                                       : v3_cross(v3_sub(cell.p01, cell.p00), diagonal));
  Vec3 corner = quad_corner(quad, feature & 3u);
  Vec3 travel = hull_travel(hull, corner);
  TerrainContact contact = terrain_contact_from_plane(hull, quad, corner, travel, normal, cell.p00);

  bool meets = contact.separation < CONTACT_SLOP && triangle_covers(cell, triangle, corner);
  if (contact.separation >= 0.0f) {
    Vec3 nearest = v3_sub(v3_add_scaled(corner, travel, terrain_contact_time(contact)), cell.p00);
    Vec3 foot = v3_add(cell.p00, v3_reject(nearest, normal));
    meets = meets || triangle_covers(cell, triangle, foot) ||
            triangle_covers(cell, triangle, v3_add(corner, travel));
  } else if (normal.y < HULL_WALL_COSINE) {
    // A corner that has gone through a wall is soon under the ground beyond the wall. The wall
    // still counts while it lies between the corner and the hull's centre.
    Vec3 inward = v3_sub(hull.center, corner);
    float back = -contact.separation / max_float(v3_dot(normal, inward), 1e-9f);
    meets = meets || triangle_covers(cell, triangle, v3_add_scaled(corner, inward, back));
  }
  contact.valid = contact.valid && meets && diagonal.x > 0.0f && diagonal.z > 0.0f;
  return contact;
}

// How steeply the terrain rises from `from` to `to`, taking `normal` as up.
SHARED float rise_towards(Vec3 from, Vec3 to, Vec3 normal) {
  return v3_dot(normal, v3_unit(v3_sub(to, from)));
}

// The fractions along two lines (x for the first, y for the second) at which they pass closest.
SHARED Vec3 lines_crossing(Vec3 first, Vec3 first_span, Vec3 second, Vec3 second_span) {
  Vec3 across = v3_cross(first_span, second_span);
  Vec3 apart = v3_cross(across, v3_sub(second, first));
  float scale = 1.0f / max_float(v3_dot(across, across), 1e-18f);
  return v3(v3_dot(apart, second_span) * scale, v3_dot(apart, first_span) * scale, 0.0f);
}

SHARED TerrainContact terrain_contact_edge(SweptHull hull, HullQuad quad, Ground ground,
                                           TerrainSample site, uint32_t feature) {
  Vec3 start = quad_corner(quad, feature & 3u);
  Vec3 span = v3_sub(quad_corner(quad, (feature + 1u) & 3u), start);
  // The terrain's edge goes to the next column, to the next row, or along the diagonal.
  uint32_t edge = (feature - FEATURE_FIRST_EDGE) >> 2u;
  TerrainCell cell = site.cell;
  Vec3 ridge = v3_sub(edge == 0u ? cell.p10 : (edge == 1u ? cell.p01 : cell.p11), cell.p00);
  Vec3 across = v3_cross(v3_unit(span), v3_unit(ridge));
  Vec3 normal = v3_scale(v3_unit(across), across.y < 0.0f ? -1.0f : 1.0f);

  float guess = clamp_float(lines_crossing(start, span, cell.p00, ridge).x, 0.0f, 1.0f);
  Vec3 travel = hull_travel(hull, v3_add_scaled(start, span, guess));
  TerrainContact contact = terrain_contact_from_plane(hull, quad, start, travel, normal, cell.p00);
  Vec3 at = lines_crossing(v3_add_scaled(start, travel, terrain_contact_time(contact)), span,
                           cell.p00, ridge);
  contact.point = v3_add_scaled(start, span, clamp_float(at.x, 0.0f, 1.0f));

  // An overlap counts if it is inside the hull, and the way out is not shorter past the edge's end.
  float depth = max_float(-contact.separation, 0.0f);
  Vec3 on_ridge = hull_local(hull, v3_add_scaled(cell.p00, ridge, at.y));
  bool inside =
      v3_max_component(v3_sub(v3_abs(on_ridge), hull.extent)) <= 0.25f * depth + CONTACT_SLOP;
  bool meets = min_float(at.x, 1.0f - at.x) * v3_length(span) >= depth && at.y >= -0.001f &&
               at.y <= 1.001f && (depth == 0.0f || inside);
  contact.valid = contact.valid && meets && v3_length(across) > 0.01f;

  if (contact.valid) {
    Vec3 one = edge == 2u ? cell.p10 : cell.p11;
    Vec3 other =
        edge == 2u ? cell.p01
                   : ground_vertex(ground, site.column - TO_INT(edge), site.row - 1 + TO_INT(edge));
    float fall = v3_dot(normal, v3_sub(v3_scale(cell.p00, 2.0f), v3_add(one, other)));
    float rise =
        max_float(rise_towards(cell.p00, one, normal), rise_towards(cell.p00, other, normal));
    contact.valid = rise <= HULL_NORMAL_SLACK && fall > HULL_FLAT * ground.cell_size;
  }
  return contact;
}

SHARED TerrainContact terrain_contact_vertex(SweptHull hull, HullQuad quad, Ground ground,
                                             TerrainSample site) {
  Vec3 vertex = site.cell.p00;
  Vec3 normal = v3_scale(quad.frame.z, -1.0f);
  Vec3 travel = hull_travel(hull, vertex);
  TerrainContact contact =
      terrain_contact_from_plane(hull, quad, quad.center, travel, normal, vertex);
  Vec3 on_face = v3_reject(
      v3_sub(v3_add_scaled(vertex, travel, -terrain_contact_time(contact)), quad.center), normal);
  contact.point = v3_add(quad.center, on_face);

  // An overlap belongs to the face that it is nearest to.
  Vec3 room = v3_sub(quad.extent, v3_abs(axes_to_local(quad.frame, on_face)));
  contact.valid =
      contact.valid && min_float(room.x, room.y) >= max_float(-contact.separation, 0.0f);

  float rise = -1.0f;
  float fall = 0.0f;
  int32_t neighbours = contact.valid ? 6 : 0;
  KEEP_LOOP for (int32_t i = 0; i < neighbours; i++) {
    int32_t way = i < 3 ? 1 : -1;
    int32_t axes = i % 3 + 1;
    Vec3 next = ground_vertex(ground, site.column + way * (axes & 1), site.row + way * (axes >> 1));
    rise = max_float(rise, rise_towards(vertex, next, normal));
    fall += v3_dot(normal, v3_sub(vertex, next));
  }
  contact.valid = contact.valid && rise <= HULL_NORMAL_SLACK && fall > HULL_FLAT * ground.cell_size;
  return contact;
}

// From the top: 32 bits of depth, 13 each of the row and the column, and 5 of the feature.
SHARED uint64_t terrain_contact_key(TerrainContact contact, TerrainSample site, uint32_t feature) {
  float closest = clamp_float(contact.min_separation, -KEY_RANGE, KEY_RANGE);
  uint32_t depth = TO_UINT(TO_INT(floorf(closest * KEY_STEPS_PER_METRE)) + 0x40000000);
  uint32_t sample_index = TO_UINT(site.row) << KEY_INDEX_BITS | TO_UINT(site.column);
  return TO_UINT64(depth) << 32u | TO_UINT64(sample_index << 5u | feature);
}

// Recomputes the contact that a key stands for.
SHARED TerrainContact terrain_contact_of_key(SweptHull hull, Ground ground, uint32_t quarter,
                                             uint64_t key) {
  uint32_t code = TO_UINT(key);
  uint32_t feature = code & 31u;
  HullQuad quad = hull_quad(hull, quarter >> 2u);
  TerrainSample site = ground_sample(ground, TO_INT(code >> 5u & ((1u << KEY_INDEX_BITS) - 1u)),
                                     TO_INT(code >> (5u + KEY_INDEX_BITS)));
  if (feature < FEATURE_FIRST_EDGE) {
    return terrain_contact_corner(hull, quad, site.cell, feature);
  }
  if (feature < FEATURE_VERTEX) {
    return terrain_contact_edge(hull, quad, ground, site, feature);
  }
  return terrain_contact_vertex(hull, quad, ground, site);
}

STRUCT(QuadKeys) { uint64_t quarters[4]; };

SHARED QuadKeys quad_keys_none(void) {
  QuadKeys keys = {{KEY_NONE, KEY_NONE, KEY_NONE, KEY_NONE}};
  return keys;
}

SHARED void quad_keys_add(INOUT(QuadKeys) keys, HullQuad quad, TerrainContact contact,
                          uint64_t key) {
  Vec3 at = axes_to_local(quad.frame, v3_sub(contact.point, quad.center));
  uint32_t quarter = (at.x < 0.0f ? 0u : 1u) + (at.y < 0.0f ? 0u : 2u);
  // Comparing with each index keeps the keys in registers.
  for (uint32_t i = 0u; i < 4u; i++) {
    if (contact.valid && i == quarter && key < AT(keys).quarters[i]) {
      AT(keys).quarters[i] = key;
    }
  }
}

// Tests every feature of one sample and keeps the smallest keys, in under 30 loop iterations.
SHARED void quad_gather(INOUT(QuadKeys) keys, SweptHull hull, HullQuad quad, Ground ground,
                        int32_t column, int32_t row) {
  TerrainSample site = ground_sample(ground, column, row);
  bool clear = hull_clears_cell(hull, site.cell);
  KEEP_LOOP for (uint32_t feature = 0u; feature < FEATURE_FIRST_EDGE && !clear; feature++) {
    TerrainContact contact = terrain_contact_corner(hull, quad, site.cell, feature);
    quad_keys_add(keys, quad, contact, terrain_contact_key(contact, site, feature));
  }
  KEEP_LOOP for (uint32_t feature = FEATURE_FIRST_EDGE; feature < FEATURE_VERTEX && !clear;
                 feature++) {
    TerrainContact contact = terrain_contact_edge(hull, quad, ground, site, feature);
    quad_keys_add(keys, quad, contact, terrain_contact_key(contact, site, feature));
  }
  if (!clear) {
    TerrainContact contact = terrain_contact_vertex(hull, quad, ground, site);
    quad_keys_add(keys, quad, contact, terrain_contact_key(contact, site, FEATURE_VERTEX));
  }
}

#endif
