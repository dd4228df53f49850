// A wheel's tread, cast down its strut: a cylinder with a slight crown, against triangles and
// boxes.
//
// A point p of the ground, in the wheel's axes, holds the wheel's centre at the height
// p.y + sqrt(radius^2 - p.z^2) - TREAD_CROWN |p.x|, and the cast finds the greatest such height.
// That is a concave function of p. So over a triangle it is greatest where the tread meets the
// triangle's plane, or else on an edge, and each has a closed form.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_TREAD_CAST_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_TREAD_CAST_H

#include "shaders/physics/records/constants.h"
#include "shaders/physics/records/layout.h"

// The slope by which a tread falls away to each side. A wheel that leans by less, as it does when
// a car rolls in a corner, stands on the middle of its tread.
#define TREAD_CROWN 0.07f
// The part of the rim that stands on things, as the sine that goes with WHEEL_MIN_COSINE.
#define TREAD_ARC 0.94f
// The steepest sideways slope that an edge has for a wheel. The true one grows without end as the
// angle of approach shrinks, but rubber grips the edge and climbs it.
#define TREAD_EDGE_SLOPE 0.15f
// m. Lengths that differ by less are equal but for rounding.
#define TREAD_ROUNDING 0.0001f

#define ALL_EDGES 7u

// Heights are along the strut, from the hub.
STRUCT(Tread) {
  Axes axes; // the axle, the strut, and the way that it rolls
  Vec3 hub;  // the wheel's centre at full compression
  float radius;
  float half_width;
  float travel;
  // The rim mounts only what is under the axle's present height, so that the wheel does not jump
  // onto a wall that it overlaps. The ray down the middle of the wheel finds ground up to
  // `headroom`, which lifts a buried wheel out.
  float axle_height;
  float headroom;
};

// Where the wheel's centre comes to rest, and how that height changes as the wheel moves.
STRUCT(TreadHit) {
  float height; // -travel if the cast hits nothing
  float slope_across;
  float slope_along;
};

SHARED TreadHit tread_hit_none(Tread tread) {
  TreadHit none = {-tread.travel, 0.0f, 0.0f};
  return none;
}

SHARED void tread_hit_keep_highest(INOUT(TreadHit) best, bool valid, TreadHit hit) {
  if (valid && hit.height > AT(best).height) {
    AT(best) = hit;
  }
}

// A plane that faces up, as a hit at `height`.
SHARED TreadHit tread_hit_of_normal(float height, Vec3 normal) {
  float up = max_float(normal.y, WHEEL_MIN_COSINE);
  TreadHit hit = {height, -normal.x / up, -normal.z / up};
  return hit;
}

SHARED Vec3 tread_local(Tread tread, Vec3 point) {
  return axes_to_local(tread.axes, v3_sub(point, tread.hub));
}

// The box around all that the tread can meet, in its own axes.
SHARED Box tread_bounds(Tread tread) {
  float depth = tread.travel + tread.radius;
  float top = max_float(tread.headroom, tread.axle_height);
  Box box = {v3(0.0f, 0.5f * (top - depth), 0.0f),
             v3(tread.half_width, 0.5f * (top + depth), TREAD_ARC * tread.radius)};
  return box;
}

// How far under the axle the rim is, `along` ahead of it.
SHARED float tread_rim_depth(Tread tread, float along) {
  return sqrtf(max_float(tread.radius * tread.radius - along * along, 1e-12f));
}

// The wheel as it rests on one point, which is in its own axes.
SHARED void tread_cast_point(Tread tread, INOUT(TreadHit) best, bool valid, Vec3 point,
                             float slope_across) {
  float depth = tread_rim_depth(tread, point.z);
  TreadHit hit = {point.y + depth - TREAD_CROWN * fabsf(point.x), slope_across, point.z / depth};
  tread_hit_keep_highest(best,
                         valid && point.y < tread.axle_height &&
                             fabsf(point.x) <= tread.half_width + TREAD_ROUNDING &&
                             fabsf(point.z) <= TREAD_ARC * tread.radius + TREAD_ROUNDING,
                         hit);
}

SHARED float away_from_zero(float x) { return fabsf(x) < 1e-9f ? 1e-9f : x; }

// How far ahead of the axle the rim touches a line that climbs by `rise` over `run`.
SHARED float tread_tangent_point(Tread tread, float rise, float run) {
  return (run < 0.0f ? -rise : rise) * tread.radius / sqrtf(rise * rise + run * run);
}

// The ends are in the tread's own axes. Fractions along the edge run from 0 to 1.
SHARED void tread_cast_edge(Tread tread, INOUT(TreadHit) best, bool valid, Vec3 from, Vec3 to) {
  Vec3 edge = v3_sub(to, from);
  float across = away_from_zero(edge.x);
  float run = away_from_zero(edge.z);
  float arc = TREAD_ARC * tread.radius;
  float left = (tread.half_width - from.x) / across;
  float right = (-tread.half_width - from.x) / across;
  float front = (arc - from.z) / run;
  float back = (-arc - from.z) / run;
  float first = max_float(max_float(min_float(left, right), min_float(front, back)), 0.0f);
  float last = min_float(min_float(max_float(left, right), max_float(front, back)), 1.0f);

  // Each half of the crown has its highest contact at one fraction. If the middle of the tread lies
  // between those two fractions, the highest contact is there.
  float one = (tread_tangent_point(tread, edge.y - TREAD_CROWN * edge.x, run) - from.z) / run;
  float other = (tread_tangent_point(tread, edge.y + TREAD_CROWN * edge.x, run) - from.z) / run;
  float fraction = clamp_float(-from.x / across, min_float(one, other), max_float(one, other));
  fraction = clamp_float(fraction, first, last);
  Vec3 point = v3_add_scaled(from, edge, fraction);

  // The slope across is the one that makes the contact's plane hold the edge. A corner has none,
  // and nor has an edge that runs the way the wheel rolls.
  float rise = edge.y - edge.z * point.z / tread_rim_depth(tread, point.z);
  float slope = rise * edge.x / (edge.x * edge.x + 0.01f * run * run);
  slope = fraction > 0.0f && fraction < 1.0f
              ? clamp_float(slope, -TREAD_EDGE_SLOPE, TREAD_EDGE_SLOPE)
              : 0.0f;
  // A face wins a tie with its edges.
  point.y -= TREAD_ROUNDING;
  tread_cast_point(tread, best, valid && first <= last, point, slope);
}

// Twice the area from an edge to a point, seen down the strut.
SHARED float area_seen_from_above(Vec3 from, Vec3 to, float x, float z) {
  return (from.z - z) * (to.x - x) - (from.x - x) * (to.z - z);
}

// The corners go anticlockwise if `winding` is 1, and clockwise if it is -1.
SHARED bool corners_enclose(Axes corners, float winding, float x, float z) {
  Vec3 areas = v3(area_seen_from_above(corners.x, corners.y, x, z),
                  area_seen_from_above(corners.y, corners.z, x, z),
                  area_seen_from_above(corners.z, corners.x, x, z));
  return v3_max_component(v3_scale(areas, -winding)) <= 1e-6f * fabsf(areas.x + areas.y + areas.z);
}

// `edges` has a bit for the edge from each corner to the next, if the wheel may stand on it.
SHARED void tread_cast_triangle(Tread tread, INOUT(TreadHit) best, Vec3 a, Vec3 b, Vec3 c,
                                uint32_t edges) {
  // The plane is found before the rotation to the tread's axes, so that far corners cost a flat
  // floor no precision.
  Vec3 face_normal = v3_unit(v3_cross(v3_sub(b, a), v3_sub(c, a)));
  Vec3 normal = axes_to_local(tread.axes, face_normal);
  float winding = normal.y < 0.0f ? -1.0f : 1.0f;
  normal = v3_scale(normal, winding);
  bool is_floor = normal.y > WHEEL_MIN_COSINE;
  float height =
      winding * v3_dot(face_normal, v3_sub(a, tread.hub)) / max_float(normal.y, WHEEL_MIN_COSINE);
  TreadHit middle = tread_hit_of_normal(height + tread.radius, normal);
  Axes corners = {tread_local(tread, a), tread_local(tread, b), tread_local(tread, c)};
  tread_hit_keep_highest(
      best, is_floor && height < tread.headroom && corners_enclose(corners, winding, 0.0f, 0.0f),
      middle);

  float shoulder = middle.slope_across < 0.0f ? -tread.half_width : tread.half_width;
  float x = fabsf(middle.slope_across) > TREAD_CROWN ? shoulder : 0.0f;
  float z = tread_tangent_point(tread, middle.slope_along, 1.0f);
  tread_cast_point(tread, best, is_floor && corners_enclose(corners, winding, x, z),
                   v3(x, height + middle.slope_across * x + middle.slope_along * z, z),
                   middle.slope_across);

  KEEP_LOOP for (uint32_t left = edges; left != 0u; left >>= 1u) {
    tread_cast_edge(tread, best, (left & 1u) != 0u, corners.x, corners.y);
    Axes next = {corners.y, corners.z, corners.x};
    corners = next;
  }
}

// The box is centred on zero, and aligned with the axes that the tread is given in.
SHARED TreadHit tread_cast_box(Tread tread, Vec3 extent) {
  // The box is clipped to the part near the wheel, which keeps the corners' coordinates small.
  Box bounds = tread_bounds(tread);
  Vec3 center = axes_to_world(tread.axes, bounds.center);
  Vec3 room = v3_all(1.1f * v3_length(bounds.extent));
  Vec3 low = v3_max(v3_sub(v3_negate(extent), tread.hub), v3_sub(center, room));
  Vec3 high = v3_min(v3_sub(extent, tread.hub), v3_add(center, room));
  tread.hub = v3_all(0.0f);

  // The upward faces meet at the highest corner.
  Vec3 up = tread.axes.y;
  Vec3 top =
      v3(up.x < 0.0f ? low.x : high.x, up.y < 0.0f ? low.y : high.y, up.z < 0.0f ? low.z : high.z);
  Vec3 sides = v3_sub(v3_add(low, high), v3_scale(top, 2.0f));
  uint32_t halves = (fabsf(up.y) > WHEEL_MIN_COSINE ? 3u : 0u) |
                    (fabsf(up.x) > WHEEL_MIN_COSINE ? 12u : 0u) |
                    (fabsf(up.z) > WHEEL_MIN_COSINE ? 48u : 0u);
  TreadHit best = tread_hit_none(tread);
  halves = v3_is_at_most(low, high) ? halves : 0u;
  KEEP_LOOP while (halves != 0u) {
    uint32_t half_face = halves & ~(halves - 1u);
    halves -= half_face;
    Vec3 one = (half_face & 12u) != 0u ? v3(0.0f, sides.y, 0.0f) : v3(sides.x, 0.0f, 0.0f);
    Vec3 other = (half_face & 48u) != 0u ? v3(0.0f, sides.y, 0.0f) : v3(0.0f, 0.0f, sides.z);
    Vec3 corner = (half_face & 21u) != 0u ? top : v3_add(top, v3_add(one, other));
    // The third edge is the face's diagonal.
    tread_cast_triangle(tread, REF(best), v3_add(top, one), corner, v3_add(top, other), 3u);
  }
  return best;
}

#endif
