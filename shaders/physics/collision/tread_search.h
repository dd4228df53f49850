// A wheel's tread, cast at a shape that is known only by its signed distance.
//
// A ray is marched down the middle of the wheel. On smooth ground one more distance sample, at the
// axle, shows that nothing is nearer. Otherwise seed points inside the wheel are projected on the
// part of the surface that lies within the tread's width, and the best point is refined from the
// axle above it.
//
// GLSL has no function pointers, so the caller runs the loop: until the stage is SEARCH_DONE,
// sample the shape's distance at tread_search_point, and pass the result to tread_search_advance.
#ifndef JOUNCE_SHADERS_PHYSICS_COLLISION_TREAD_SEARCH_H
#define JOUNCE_SHADERS_PHYSICS_COLLISION_TREAD_SEARCH_H

#include "shaders/physics/collision/tread_cast.h"

// m. A point this near is on the surface.
#define SEARCH_TOLERANCE 0.0005f
// The most distance samples for each seed.
#define SEARCH_PROJECTIONS 8u
// Beside a wall of a concave shape, each step of the ray is at least its length divided by this.
#define SEARCH_RAY_STEPS 24.0f
// The ground is smooth if nothing is nearer to the axle than this share of the radius.
#define SEARCH_SMOOTH 0.99f
// A point lies on the face that the ray met if their normals agree within this cosine.
#define SEARCH_FACE_COSINE 0.99f

// The stages: the ray, the middle of the axle, its two ends, low in the front and in the back, and
// on the spoke and on the axle above the best point.
#define SEARCH_RAY 0u
#define SEARCH_AXLE 1u
#define SEARCH_AXLE_ENDS 2u
#define SEARCH_LOW 4u
#define SEARCH_REFINE 6u
#define SEARCH_DONE 8u

// Vectors are in the tread's own axes.
STRUCT(TreadSearch) {
  TreadHit best;
  float best_x;
  Vec3 ray_normal;  // zero unless the ray has hit
  Vec3 point;       // where to sample next
  Vec3 last_normal; // of this seed's last sample; `point` is on that sample's tangent plane
  uint32_t stage;
  uint32_t readings; // samples taken in this stage
};

SHARED TreadSearch tread_search_begin(Tread tread) {
  TreadSearch search = {tread_hit_none(tread),
                        0.0f,
                        v3_all(0.0f),
                        v3(0.0f, tread.headroom, 0.0f),
                        v3_all(0.0f),
                        SEARCH_RAY,
                        0u};
  return search;
}

SHARED Vec3 tread_search_point(TreadSearch search, Tread tread) {
  return v3_add(tread.hub, axes_to_world(tread.axes, search.point));
}

SHARED Vec3 tread_search_seed(TreadSearch search, Tread tread) {
  float side = (search.stage & 1u) == 0u ? 1.0f : -1.0f;
  float height = max_float(search.best.height, tread.axle_height);
  if (search.stage >= SEARCH_REFINE || search.stage == SEARCH_AXLE) {
    // Over a crack the axle is as near to both sides, so one seed is on the spoke to the best
    // point.
    Vec3 axle =
        v3(search.best_x, search.best.height > -tread.travel ? search.best.height : height, 0.0f);
    Vec3 spoke = v3_unit(v3(0.0f, -1.0f, search.best.slope_along));
    return v3_add_scaled(axle, spoke, search.stage == SEARCH_REFINE ? 0.4f * tread.radius : 0.0f);
  }
  return search.stage >= SEARCH_LOW
             ? v3(0.0f, height - 0.5f * tread.radius, side * 0.55f * tread.radius)
             : v3(side * tread.half_width, height, 0.0f);
}

// Returns whether the ray has ended.
SHARED bool tread_search_march(INOUT(TreadSearch) search, Tread tread, bool is_convex,
                               float distance, Vec3 normal) {
  float depth = tread.travel + tread.radius;
  bool hit = distance < SEARCH_TOLERANCE;
  // A convex shape lies behind the plane of its nearest point.
  float to_plane = distance / max_float(normal.y, hit ? WHEEL_MIN_COSINE : 1e-6f);
  float safe = max_float(distance, (tread.headroom + depth) / SEARCH_RAY_STEPS);
  float height = AT(search).point.y - (is_convex ? to_plane : min_float(to_plane, safe));
  AT(search).point.y = height;
  if (hit && height < tread.headroom && height > -depth && normal.y > WHEEL_MIN_COSINE) {
    AT(search).best = tread_hit_of_normal(height + tread.radius, normal);
    AT(search).ray_normal = normal;
  }
  return hit || !(height > -depth) || AT(search).readings >= TO_UINT(PROBE_MAX_STEPS);
}

// One step of Newton's method, to the nearest point of the tangent plane within the tread's width.
// Returns whether the seed has ended.
SHARED bool tread_search_project(INOUT(TreadSearch) search, Tread tread, float distance,
                                 Vec3 normal) {
  Vec3 from = AT(search).point;
  float x = clamp_float(from.x - distance * normal.x, -tread.half_width, tread.half_width);
  float step_length =
      (distance + normal.x * (x - from.x)) / max_float(1.0f - normal.x * normal.x, 1e-6f);
  Vec3 point = v3(x, from.y - step_length * normal.y, from.z - step_length * normal.z);
  // At the tread's side the steps would zigzag towards a slanting edge, or end on the wall under
  // it. Both of the last two tangent planes hold that edge, so it is where they cross.
  Vec3 last = AT(search).last_normal;
  float crossing = last.y * normal.z - last.z * normal.y;
  bool faces_up = normal.y > WHEEL_MIN_COSINE;
  bool misses_edge = v3_dot(last, v3_sub(point, from)) > 0.0f || (!faces_up && last.y > normal.y);
  if (x == from.x && misses_edge && fabsf(crossing) > 0.001f) {
    point = v3_add_scaled(from, v3(0.0f, last.z, -last.y), distance / crossing);
  }
  AT(search).point = point;
  AT(search).last_normal = normal;

  bool arrived = v3_length(v3_sub(point, from)) < 2.0f * SEARCH_TOLERANCE;
  float slope = tread_hit_of_normal(0.0f, normal).slope_across;
  if (v3_dot(normal, AT(search).ray_normal) < SEARCH_FACE_COSINE) {
    slope = clamp_float(slope, -TREAD_EDGE_SLOPE, TREAD_EDGE_SLOPE);
  }
  float before = AT(search).best.height;
  tread_cast_point(tread, REF(AT(search).best), arrived && faces_up, point, slope);
  AT(search).best_x = AT(search).best.height > before ? x : AT(search).best_x;
  // On a sharp edge the normal may be that of the side. One last sample just above the edge
  // decides.
  if (arrived && !faces_up && AT(search).readings < SEARCH_PROJECTIONS) {
    AT(search).point.y += SEARCH_TOLERANCE;
    AT(search).last_normal = v3_all(0.0f);
    AT(search).readings = SEARCH_PROJECTIONS - 1u;
    return false;
  }
  return arrived || !(fabsf(step_length) < 2.0f * tread.radius + tread.travel) ||
         AT(search).readings >= SEARCH_PROJECTIONS;
}

// `normal` is in the axes that the tread is given in. A tread with no radius is only its ray.
SHARED void tread_search_advance(INOUT(TreadSearch) state, Tread tread, bool is_convex,
                                 float distance, Vec3 normal) {
  TreadSearch search = AT(state);
  normal = axes_to_local(tread.axes, normal);
  search.readings++;
  bool ends_stage;
  bool ends_search;
  if (search.stage == SEARCH_RAY) {
    ends_stage = tread_search_march(REF(search), tread, is_convex, distance, normal);
    ends_search = ends_stage && tread.radius == 0.0f;
  } else {
    float clear = search.ray_normal.y > 0.0f
                      ? SEARCH_SMOOTH * tread.radius
                      : tread.radius + tread.half_width + tread.travel + search.point.y;
    ends_search = search.stage == SEARCH_AXLE && search.readings == 1u && distance > clear;
    ends_stage = tread_search_project(REF(search), tread, distance, normal);
  }
  if (ends_stage || ends_search) {
    search.stage = ends_search ? SEARCH_DONE : search.stage + 1u;
    search.readings = 0u;
    search.last_normal = v3_all(0.0f);
    search.point = tread_search_seed(search, tread);
  }
  AT(state) = search;
}

#endif
