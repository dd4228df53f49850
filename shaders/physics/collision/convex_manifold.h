// The contact manifold of two convex shapes. Their faces that meet are clipped against each other,
// as seen along the normal, and the four points that span the largest area are kept.
//
// The faces are never held in memory. Each edge of one is clipped by all sides of the other, and
// each point that this gives competes with the four so far.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_CONVEX_MANIFOLD_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_CONVEX_MANIFOLD_H

#include "shaders/physics/collision/convex_separation.h"

// The least cosine between a face and the normal for heights to be measured from that face.
#define CLIPPING_FACE_COSINE 0.3f
// The cosine within which two edges lie along each other.
#define PARALLEL_EDGE_COSINE 0.999f
// A point displaces another only if the area grows by this factor, so that ties do not flicker.
#define MANIFOLD_AREA_GAIN 1.05f
// In sizes of the smaller shape: points nearer than this are one.
#define MANIFOLD_LEAST_SPREAD 0.01f
// m. The nearest point of the shapes displaces another only if it is this much deeper.
#define MANIFOLD_DEPTH_GAIN 0.0002f

STRUCT(PatchPoint) {
  Vec3 point; // on a
  float separation;
};

// Points past `count` repeat the first. All have one normal.
STRUCT(ConvexManifold) {
  PatchPoint first;
  PatchPoint second;
  PatchPoint third;
  PatchPoint fourth;
  uint32_t count;
  Vec3 normal;
};

SHARED PatchPoint manifold_point_at(ConvexManifold manifold, uint32_t number) {
  PatchPoint point = manifold.first;
  if (number == 1u) {
    point = manifold.second;
  } else if (number == 2u) {
    point = manifold.third;
  } else if (number == 3u) {
    point = manifold.fourth;
  }
  return point;
}

// `number` may be the count, to append the point, or 4 to leave it out.
SHARED ConvexManifold manifold_with_point(ConvexManifold manifold, uint32_t number,
                                          PatchPoint point) {
  bool fills = manifold.count == 0u;
  if (number == 0u) {
    manifold.first = point;
  }
  if (number == 1u || fills) {
    manifold.second = point;
  }
  if (number == 2u || fills) {
    manifold.third = point;
  }
  if (number == 3u || fills) {
    manifold.fourth = point;
  }
  manifold.count += number == manifold.count && number < 4u ? 1u : 0u;
  return manifold;
}

// Twice the area that four points span, in whatever order they lie.
SHARED float spanned_area(Vec3 p, Vec3 q, Vec3 r, Vec3 s, Vec3 normal) {
  Vec3 areas = v3(v3_dot(v3_cross(v3_sub(p, q), v3_sub(r, s)), normal),
                  v3_dot(v3_cross(v3_sub(p, r), v3_sub(q, s)), normal),
                  v3_dot(v3_cross(v3_sub(p, s), v3_sub(q, r)), normal));
  return v3_max_component(v3_abs(areas));
}

// One of the manifold's points, and how far it is from another as seen along the normal.
STRUCT(NearestPoint) {
  uint32_t number;
  float distance;
};

SHARED NearestPoint manifold_nearest(ConvexManifold manifold, Vec3 point) {
  NearestPoint nearest = {0u, 1e30f};
  UNROLL for (uint32_t i = 0u; i < 4u; i++) {
    float apart =
        v3_length(v3_reject(v3_sub(manifold_point_at(manifold, i).point, point), manifold.normal));
    nearest.number = i < manifold.count && apart < nearest.distance ? i : nearest.number;
    nearest.distance = i < manifold.count ? min_float(nearest.distance, apart) : nearest.distance;
  }
  return nearest;
}

SHARED ConvexManifold manifold_offer_point(ConvexManifold manifold, PatchPoint added,
                                           float spread) {
  Vec3 p = manifold.first.point;
  Vec3 q = manifold.second.point;
  Vec3 r = manifold.third.point;
  Vec3 s = manifold.fourth.point;
  uint32_t number = manifold.count;
  float largest = MANIFOLD_AREA_GAIN * spanned_area(p, q, r, s, manifold.normal);
  UNROLL for (uint32_t i = 0u; i < 4u; i++) {
    float area =
        spanned_area(i == 0u ? added.point : p, i == 1u ? added.point : q,
                     i == 2u ? added.point : r, i == 3u ? added.point : s, manifold.normal);
    number = manifold.count == 4u && area > largest ? i : number;
    largest = max_float(largest, area);
  }
  bool is_new = manifold_nearest(manifold, added.point).distance > spread;
  return manifold_with_point(manifold, is_new ? number : 4u, added);
}

// The clipped faces may lack the shapes' nearest point, or have left it out.
SHARED ConvexManifold manifold_keep_deepest(ConvexManifold manifold, PatchPoint deepest,
                                            float spread) {
  float lowest = min_float(min_float(manifold.first.separation, manifold.second.separation),
                           min_float(manifold.third.separation, manifold.fourth.separation));
  NearestPoint nearest = manifold_nearest(manifold, deepest.point);
  uint32_t number =
      manifold.count < 4u && nearest.distance > spread ? manifold.count : nearest.number;
  bool is_missing = manifold.count == 0u || deepest.separation < lowest - MANIFOLD_DEPTH_GAIN;
  return manifold_with_point(manifold, is_missing ? number : 4u, deepest);
}

// A shape's face, in the axes that the shape is placed in.
STRUCT(PlacedFace) {
  PlacedShape shape;
  ShapeFace face;
  Vec3 normal;
};

SHARED PlacedFace placed_face(PlacedShape shape, Vec3 direction) {
  ShapeFace face = shape_face(shape.geometry, axes_to_local(shape.axes, direction), CONVEX_SHAPES);
  PlacedFace placed = {shape, face, axes_to_world(shape.axes, face.normal)};
  return placed;
}

SHARED Vec3 placed_face_corner(PlacedFace face, uint32_t number) {
  return placed_point(face.shape,
                      shape_face_corner(face.shape.geometry, face.face,
                                        number < face.face.count ? number : 0u, CONVEX_SHAPES));
}

// The fractions of an edge between which it is over a face, and a corner of that face.
STRUCT(ClippedEdge) {
  float from;
  float to;
  Vec3 corner;
};

// `outwards` is the contact's normal, out of the face. A segment clips with its two ends.
SHARED ClippedEdge clip_edge(Vec3 start, Vec3 span, PlacedFace face, Vec3 outwards, float slack) {
  ClippedEdge clipped = {0.0f, 1.0f, v3_all(0.0f)};
  KEEP_LOOP for (uint32_t i = 0u; i <= face.face.count && clipped.from <= clipped.to; i++) {
    Vec3 next = placed_face_corner(face, i);
    Vec3 side = v3_sub(next, clipped.corner);
    Vec3 inwards = v3_unit(face.face.count > 2u ? v3_cross(outwards, side) : side);
    float room = v3_dot(inwards, v3_sub(start, clipped.corner)) + slack;
    float rate = v3_dot(inwards, span);
    float crossing = -room * finite_inverse(rate);
    bool enters = rate > -1e-20f;
    clipped.from = i > 0u && enters ? max_float(clipped.from, crossing) : clipped.from;
    clipped.to = i > 0u && !enters ? min_float(clipped.to, crossing) : clipped.to;
    clipped.corner = next;
  }
  return clipped;
}

// Whether the edges of `own` can be clipped by `other`.
SHARED bool face_clips(PlacedFace own, PlacedFace other, Vec3 outwards) {
  bool lies_along = own.face.count == 2u && other.face.count == 2u &&
                    fabsf(v3_dot(own.shape.axes.y, other.shape.axes.y)) > PARALLEL_EDGE_COSINE;
  return own.face.count > 1u && (other.face.count > 2u || lies_along) &&
         v3_dot(other.normal, outwards) > CLIPPING_FACE_COSINE;
}

// The order in which a face's edges are taken: a quarter of the way round each time, so that the
// first four points of a round cap are its best. Numbers past the count are to be skipped.
SHARED uint32_t edge_in_turn(uint32_t turn, uint32_t count) {
  return turn % 4u * ((count + 3u) / 4u) + turn / 4u;
}

// `nearest` is the shapes' separation. Points that are over `max_separation` apart are left out.
SHARED ConvexManifold convex_manifold(PlacedShape a, PlacedShape b, Separation nearest,
                                      float max_separation) {
  Vec3 normal = nearest.normal;
  float spread =
      MANIFOLD_LEAST_SPREAD * min_float(placed_bounding_radius(a), placed_bounding_radius(b));
  float radii = a.geometry.radius + b.geometry.radius;
  PatchPoint deepest = {nearest.point, nearest.distance};
  ConvexManifold manifold = {deepest, deepest, deepest, deepest, 0u, normal};
  PlacedFace own = placed_face(box_part_near(a, b), v3_negate(normal));
  PlacedFace other = placed_face(box_part_near(b, a), normal);
  Vec3 outwards = normal;
  bool has_crossings = false; // the first side has given the points where edges cross
  KEEP_LOOP for (uint32_t side = 0u; side < 2u; side++) {
    uint32_t edges = own.face.count > 2u ? own.face.count : 1u;
    bool clips = face_clips(own, other, outwards) && !(has_crossings && other.face.count == 2u);
    KEEP_LOOP for (uint32_t turn = 0u; clips && turn < (edges + 3u) / 4u * 4u; turn++) {
      uint32_t edge = edge_in_turn(turn, edges);
      if (edge >= edges) {
        continue;
      }
      Vec3 start = placed_face_corner(own, edge);
      Vec3 span = v3_sub(placed_face_corner(own, edge + 1u), start);
      ClippedEdge clipped = clip_edge(start, span, other, outwards, 0.1f * spread);
      // An edge's own end is the next one's start.
      uint32_t ends = edges == 1u || (clipped.to < 1.0f && !has_crossings) ? 2u : 1u;
      bool is_over = clipped.from <= clipped.to && (clipped.from == 0.0f || !has_crossings);
      KEEP_LOOP for (uint32_t end = 0u; is_over && end < ends; end++) {
        Vec3 point = v3_add_scaled(start, span, end == 0u ? clipped.from : clipped.to);
        float height =
            v3_dot(v3_sub(point, clipped.corner), other.normal) / v3_dot(outwards, other.normal);
        PatchPoint added = {
            v3_add_scaled(point, normal, (side == 0u ? 0.0f : height) - a.geometry.radius),
            max_float(height - radii, nearest.distance)};
        if (added.separation < max_separation) {
          manifold = manifold_offer_point(manifold, added, spread);
        }
      }
    }
    has_crossings = clips;
    PlacedFace next = other;
    other = own;
    own = next;
    outwards = v3_negate(outwards);
  }
  return manifold_keep_deepest(manifold, deepest, spread);
}

// The speculative manifold of a, which moves by `travel` past b. Its points are in a's first pose.
// It has none unless the shapes come within `margin`.
SHARED ConvexManifold convex_collide(PlacedShape a, PlacedShape b, Vec3 travel, float margin,
                                     bool may_have_seams) {
  ConvexApproach approach = convex_approach(a, b, travel, margin, may_have_seams);
  Separation nearest = approach.separation;
  PatchPoint none = {a.center, 0.0f};
  ConvexManifold manifold = {none, none, none, none, 0u, nearest.normal};
  if (approach.is_near) {
    Vec3 shift = v3_scale(travel, approach.time);
    Vec3 rest = v3_sub(travel, shift);
    // Moving b back leaves the points where a starts.
    PlacedShape met = placed_moved(b, v3_negate(shift));
    nearest.point = v3_sub(nearest.point, shift);
    manifold =
        convex_manifold(a, met, nearest, margin - min_float(v3_dot(nearest.normal, rest), 0.0f));
    float closed = -min_float(v3_dot(nearest.normal, shift), 0.0f);
    // A shape that is to pass a corner must not be stopped by a plane that it only grazes.
    closed += nearest.distance + closed > PROBE_GRAZE ? approach.graze_depth : 0.0f;
    manifold.first.separation += closed;
    manifold.second.separation += closed;
    manifold.third.separation += closed;
    manifold.fourth.separation += closed;
  }
  return manifold;
}

#endif
