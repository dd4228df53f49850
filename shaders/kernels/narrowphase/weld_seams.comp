#version 460
// Removes ghost collisions at the seams between flush boxes. Reads the manifold points of pairs
// with a static or kinematic box, and the other such boxes that the dynamic body is near. Rewrites
// the points that would catch on a seam. An invocation handles one pair.
//
// The narrow phase sees each box alone. So a body that has sunk a little into a floor of boxes, or
// is about to land on it, meets the side of the next box, which a neighbouring box hides. Such a
// point is measured again as if the box went on past its hidden faces. The new plane still has the
// whole box behind it, so nothing can pass through.
//
// Only the boxes that the body comes near are known, so a face may be hidden and not seem so. A
// normal is therefore also straightened if it leans to a face that the point never comes near.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/kernels/narrowphase/seam_links.glsl"

layout(local_size_x = LIST_GROUP) in;

// The positions to test against a box's neighbours for one manifold point, in the box's axes and
// from its centre. Along each axis one face may be the surface that the body moves along, and one
// face may be hidden.
struct SeamQuery {
  vec3 surfaces;
  vec3 faces;
  vec3 under_body; // the point on the box, moved a little towards the body's centre
  mat3 crossings;  // for each face, where on the box the point's path is nearest that face's plane
  mat3 landings;   // for each surface, where the point's path comes down on that surface's plane
};

// The answer has two bits for each surface and face: whether the neighbours contain two positions
// just under that surface. For another face the positions lie just outside that face, to either
// side of the point, so that a box that only ends there does not count. For the surface itself they
// lie around the landing.
uint answer_bits(uint surface, uint face) { return 3u << 2 * (3 * surface + face); }

// One more bit for each surface says whether a neighbour covers it, in which case it is no surface.
uint covered_bit(uint surface) { return 1u << 18 + surface; }

uint query_box(SeamQuery query, SweptBox box, SweptBox neighbour) {
  mat3 turn = transpose(neighbour.axes) * box.axes;
  vec3 shift = (box.center - neighbour.center) * neighbour.axes;
  uint filled = 0;
  UNROLL for (uint surface = 0; surface < 3; surface++) {
    vec3 above = query.under_body;
    above[surface] = query.surfaces[surface] + sign(query.surfaces[surface]) * SEAM_GAP;
    filled |= v3_is_at_most(abs(turn * above + shift), neighbour.extent) ? covered_bit(surface) : 0;
    UNROLL for (uint face = 0; face < 3; face++) {
      vec3 position = face == surface ? query.landings[surface] : query.crossings[face];
      position[face] = query.faces[face] + sign(query.faces[face]) * SEAM_GAP;
      position[surface] = query.surfaces[surface] - sign(query.surfaces[surface]) * SEAM_STEP;
      vec3 aside = vec3(SEAM_GAP);
      aside[face] = aside[surface] = 0;
      vec3 middle = turn * position + shift;
      aside = turn * aside;
      uint both = uint(v3_is_at_most(abs(middle - aside), neighbour.extent)) |
                  uint(v3_is_at_most(abs(middle + aside), neighbour.extent)) << 1;
      filled |= both << findLSB(answer_bits(surface, face));
    }
  }
  return filled;
}

// Queries all the other boxes that the pair's body a is near. With over SEAM_MAX_BOXES of them, no
// position counts as filled.
uint query_neighbours(SeamQuery query, SweptBox box, uint pair) {
  uint a = pairs[pair].a;
  uint filled = 0;
  uint link = solver_bodies[a].first_fixed_box;
  KEEP_LOOP for (uint left = SEAM_MAX_BOXES; left > 0 && link != 0; left--) {
    uint other = pairs[link - 1].b;
    SweptBox neighbour =
        swept_box_of(bodies[other], SHAPE_BOX, body_properties[other].hull, bodies[a].position);
    filled |= link - 1 == pair ? 0 : query_box(query, box, neighbour);
    link = NEXT_FIXED_BOX(link - 1);
  }
  return link == 0 ? filled : 0;
}

// A manifold point, moved to the body's core, and its motion in this tick, in the box's axes and
// from its centre. Each vector after `normal` has one entry for each axis.
struct PointPath {
  vec3 point;
  vec3 travel;
  vec3 normal;
  bvec3 leans;  // whether the normal has a component along the axis
  vec3 sides;   // 1 or -1: the face that the normal leans to, or else the one nearer to the point
  vec3 ups;     // 1 or -1: the face that is nearer to the body's centre
  vec3 heights; // of the point over the face in `ups`
  vec3 times;   // fraction of the tick until the point reaches that face's plane; 1 for never
};

PointPath point_path(vec3 core, vec3 normal, float radius, SweptBox body, SweptBox box) {
  PointPath path;
  path.point = (core - box.center) * box.axes;
  path.travel = (swept_travel(body, core) - swept_travel(box, core)) * box.axes;
  path.normal = normal * box.axes;
  path.leans = greaterThan(abs(path.normal), vec3(SEAM_LEAN));
  path.sides = 2 * step(0, mix(path.point, path.normal, path.leans)) - 1;
  path.ups = 2 * step(0, -box.center * box.axes) - 1;
  path.heights = path.point * path.ups - box.extent - radius;
  path.times = clamp((path.heights - SEAM_GAP) / max(-path.travel * path.ups, 1e-9), 0, 1);
  return path;
}

// A column for each of three fractions of the tick.
mat3 path_points(PointPath path, vec3 times) {
  return mat3(path.point, path.point, path.point) + outerProduct(path.travel, times);
}

SeamQuery seam_query(PointPath path, SweptBox box) {
  vec3 faces = path.sides * box.extent;
  vec3 inner = max(box.extent - SEAM_GAP - SEAM_STEP, 0);
  vec3 inwards = clamp(-box.center * box.axes - path.point, -SEAM_DEPTH, SEAM_DEPTH);
  // Only the neighbours near the path are known, so a face is tested where the path meets it.
  vec3 times = (faces - path.point) * path.travel / max(path.travel * path.travel, 1e-12);
  mat3 crossings = path_points(path, clamp(times, 0, 1));
  UNROLL for (uint face = 0; face < 3; face++) {
    crossings[face] = clamp(crossings[face], -inner, inner);
  }
  return SeamQuery(path.ups * box.extent, faces, clamp(path.point + inwards, -inner, inner),
                   crossings, path_points(path, path.times));
}

// Measures a point against one surface, which is extended past the box's hidden faces. `filled` has
// the neighbours' answers, and `with_own` adds the box's own. Returns a score for this being the
// surface that the point meets, or 0 to leave the point as it is.
float measure_surface(PointPath path, uint surface, uint filled, uint with_own, SweptBox box,
                      float radius, bool is_convex, out DistanceSample reading) {
  uvec3 bits = uvec3(answer_bits(surface, 0), answer_bits(surface, 1), answer_bits(surface, 2));
  vec3 across = vec3(notEqual(uvec3(0, 1, 2), uvec3(surface)));
  vec3 up = (1 - across) * path.ups;
  vec3 hidden = across * vec3(equal(filled & bits, bits));
  bool lands = (with_own & bits[surface]) == bits[surface];
  bool stays_above = path.times[surface] == 1;
  // A face stays as a rim only if the normal leans to it and the point may pass under it.
  vec3 extended = lands || stays_above ? across : max(hidden, across * vec3(not(path.leans)));
  reading = rounded_box_distance(box.extent + 1e9 * extended, radius, path.point);

  // `reached` marks the faces that the normal leans to and that the path comes near enough to
  // touch. A point that lands touches nothing until it is low.
  float depth = -path.heights[surface];
  float rise = dot(path.travel, up);
  float low_time = lands && !stays_above ? max(-depth - SEAM_RIM, 0) / max(-rise, 1e-9) : 0;
  vec3 outwards = path.travel * path.sides;
  vec3 room = box.extent - path.point * path.sides - max(outwards * low_time, outwards);
  vec3 reached = across * vec3(path.leans) * step(room, vec3(max(SEAM_RIM, depth)));
  bool is_ghost = (filled & bits[surface]) == bits[surface] || dot(hidden, vec3(path.leans)) > 0 ||
                  ((lands || stays_above) && reached == vec3(0));
  if (!is_ghost) {
    return 0;
  }
  bool is_deep = reading.distance <= -SEAM_DEPTH;
  if (is_deep || dot(reading.normal, up) < 0) {
    // A point this far down is beside the box if it is not under the surface or leans to an open
    // face, and a mesh may be hooked under the box. Any other point has been driven into the
    // surface.
    bool is_sunk = lands && reached * (1 - hidden) == vec3(0) &&
                   dot(path.normal, up) > -SEAM_LEAN && (is_deep || is_convex);
    reading = DistanceSample(-depth, up);
    return is_sunk ? 1 / (2 + depth) : 0;
  }
  // The true surface is the first that the point lands on, then one that lets the point pass, and
  // then the one with the most seams. The other surfaces are hidden themselves.
  float seams = hidden.x + hidden.y + hidden.z;
  float clearance = max(min(rise, 0) - depth, 0);
  return lands ? 9 - path.times[surface]
               : (stays_above ? 4 + clearance / (1 + clearance) : 1) + seams;
}

void weld_point(uint pair, uint number, SweptBox body, SweptBox box, float radius, bool is_convex) {
  ManifoldPoint contact = PAIR_POINT(pair, number);
  vec3 core = contact.anchor_a + contact.normal * radius;
  PointPath path = point_path(core, contact.normal, radius, body, box);
  // A surface is a face that the body's centre is over, and that the normal leans away from.
  vec3 is_surface =
      step(box.extent, abs(box.center * box.axes)) * (vec3(path.leans).yzx + vec3(path.leans).zxy);
  if (is_surface == vec3(0)) {
    return;
  }
  SeamQuery query = seam_query(path, box);
  uint filled = query_neighbours(query, box, pair);
  uint with_own = filled | query_box(query, box, box);
  float best_score = 0;
  DistanceSample best;
  UNROLL for (uint surface = 0; surface < 3; surface++) {
    DistanceSample reading;
    float score = measure_surface(path, surface, filled, with_own, box, radius, is_convex, reading);
    bool is_open = is_surface[surface] > 0 && (filled & covered_bit(surface)) == 0;
    if (is_open && score > best_score) {
      best_score = score;
      best = reading;
    }
  }
  if (best_score > 0) {
    vec3 welded = box.axes * best.normal;
    pair_set_point(pair, number, core - welded * radius, welded, best.distance);
  }
}

// The host skips this kernel unless some world has two static or kinematic boxes. So the kernel
// must leave a lone box as it is, or one world's results would depend on the other worlds.
bool is_only_fixed_box(uint pair) {
  return solver_bodies[pairs[pair].a].first_fixed_box == pair + 1 && NEXT_FIXED_BOX(pair) == 0;
}

void main() {
  FOR_LISTED(at, LIST_PAIRS) {
    uint pair = list_item(LIST_PAIRS, at);
    if (!pair_has_fixed_box(pair) || is_only_fixed_box(pair)) {
      continue;
    }
    uint a = pairs[pair].a;
    uint b = pairs[pair].b;
    SweptBox body = swept_box_of(bodies[a], body_properties[a].shape_type, body_properties[a].hull,
                                 bodies[a].position);
    SweptBox box = swept_box_of(bodies[b], SHAPE_BOX, body_properties[b].hull, bodies[a].position);
    KEEP_LOOP for (uint i = 0; i < pairs[pair].point_count; i++) {
      weld_point(pair, i, body, box, body_properties[a].radius,
                 shape_has(body_properties[a].shape_type, TRAIT_CONVEX));
    }
  }
}
