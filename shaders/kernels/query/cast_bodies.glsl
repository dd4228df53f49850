// The body of the kernels that traverse the BVH and shorten each ray to its first hit. The
// including kernel defines WANTED_SHAPES, which selects the bodies to test, and may define SWEEPS.
#include "shaders/kernels/query/query.glsl"

#include "shaders/kernels/common/swept_box.glsl"

#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/kernels/levels/level.glsl"
#include "shaders/physics/levels/level_materials.h"
#include "shaders/kernels/query/cast_path.glsl"
#include "shaders/kernels/query/bvh.glsl"

#ifdef SWEEPS
#include "shaders/kernels/query/sweep_triangle.glsl"
#endif
#include "shaders/kernels/query/shape_cast.glsl"
#ifdef SWEEPS
#include "shaders/kernels/query/sweep_body.glsl"
#endif

layout(local_size_x = QUERY_GROUP) in;

float node_entry(uint number, QueryRay ray, vec3 inverse) {
  QueryBvhNode node = node_at(number);
  float entry =
      box_entry(corner_from(node.low, ray.origin) - query.radius,
                corner_from(node.high, ray.origin) + query.radius, inverse, 0, ray.distance);
  return (node.layers & query.layers) != 0 && (node.holds & WANTED_SHAPES) != 0 ? entry : NO_HIT;
}

// A bit of `pending` says that the sibling of the node, or of an ancestor, is yet to be visited.
// `node` becomes 0 when no bit is left.
void next_pending_node(inout uint node, inout uint pending) {
  int rise = max(findLSB(pending), 0);
  node = pending != 0 ? node >> rise ^ 1u : 0;
  pending = pending >> rise & ~1u;
}

// The hit is in world axes, with its distance from the ray's origin. The ray must be clear of the
// body up to `along`.
vec4 cast_body(uint slot, QueryRay ray, float along, inout uint steps) {
  along *= 1 - 4 * GUIDE_SLOP;
  Position origin = position_on_ray(ray.origin, ray.direction, along);
  BodyState body = bodies[slot];
  mat3 axes = matrix_of(body.orientation);
  Box hull = body_properties[slot].hull;
  ShapeGeometry shape = shape_geometry(body_properties[slot].shape_type, hull.extent,
                                       body_properties[slot].radius, body_properties[slot].sdf);
  vec3 center = position_difference(body.position, origin) * axes + hull.center;
  CastPath path = path_along(ray.direction * axes, -along, query.radius, LEVEL_SEAM);
#ifdef SWEEPS
  swept_shape = swept_shape_in(axes);
#endif
  vec4 hit;
  if (MEETS_LEVELS && shape_has(shape.type, TRAIT_TRIANGLES)) {
    hit = cast_level(level_around(slot, origin), path, ray.distance - along, steps);
  } else {
    hit = CAST_SHAPE(center, shape, path, ray.distance - along, steps);
  }
  return vec4(axes * hit.xyz, hit.w + along);
}

void cast_leaf(uint leaf, vec3 inverse, inout QueryRay ray, inout uint steps) {
  uvec4 key = leaf_key(leaf);
  float entry = node_entry(leaf, ray, inverse);
  uint64_t id = uint64_t(body_headers[key.w].generation) << ID_INDEX_BITS | key.z;
  if (entry < NO_HIT && id != packUint2x32(uvec2(ray.ignored[0], ray.ignored[1]))) {
    hit_part = 0;
    hit_friction = -1;
    vec4 hit = cast_body(key.w, ray, entry, steps);
    bool wins_ties = ray.slot == RAY_MISSED || id < packUint2x32(uvec2(ray.body[0], ray.body[1]));
    if (hit.w < ray.distance || (hit.w == ray.distance && wins_ties)) {
      ray.distance = hit.w;
      ray.normal = hit.xyz;
      ray.body = uint[2](uint(id), uint(id >> 32));
      ray.slot = key.w;
      ray.part = hit_part;
      ray.friction = hit_friction;
    }
  }
}

void main() {
  uint row = item_number();
  if (row >= query.count || (node_at(1).holds & WANTED_SHAPES) == 0 || !has_steps_left()) {
    return;
  }
  QueryRay ray = rays[row];
  vec3 inverse = inverse_of(ray.direction);
  uint node = 1;
  uint pending = 0;
  uint steps = 0;
  KEEP_LOOP while (node != 0 && steps < QUERY_MAX_STEPS) {
    KEEP_LOOP for (; node != 0 && node < leaf_count() && steps < QUERY_MAX_STEPS; steps++) {
      vec2 entries =
          vec2(node_entry(2 * node, ray, inverse), node_entry(2 * node + 1, ray, inverse));
      if (min(entries.x, entries.y) < NO_HIT) {
        node = 2 * node + uint(entries.y < entries.x);
        pending = pending << 1 | uint(max(entries.x, entries.y) < NO_HIT);
      } else {
        next_pending_node(node, pending);
      }
    }
    if (node >= leaf_count()) {
      cast_leaf(node, inverse, ray, steps);
      next_pending_node(node, pending);
    }
  }
  if (ray.slot != RAY_MISSED) {
    rays[row].distance = ray.distance;
    rays[row].normal = ray.normal;
    rays[row].body = ray.body;
    rays[row].slot = ray.slot;
    rays[row].part = ray.part;
    rays[row].friction = ray.friction;
  }
  record_steps(row, steps);
}
