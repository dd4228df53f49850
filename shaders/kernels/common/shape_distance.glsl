// The signed distance to a body's surface: analytic for a box, sphere or capsule, and from the SDF
// for a mesh. A kernel that never meets a mesh defines PRIMITIVES_ONLY.

struct ShapeInstance {
  SweptBox swept; // the body's hull
  uint shape_type;
  float radius;
  SdfRef grid;
};

struct DistanceSample {
  float distance;
  vec3 normal; // out of the body
};

ShapeInstance shape_instance_of(uint slot, Position origin) {
  uint shape_type = body_properties[slot].shape_type;
  return ShapeInstance(swept_box_of(bodies[slot], shape_type, body_properties[slot].hull, origin),
                       shape_type, body_properties[slot].radius, body_properties[slot].sdf);
}

DistanceSample rounded_box_distance(vec3 core, float radius, vec3 point) {
  vec3 beyond = abs(point) - core;
  vec3 outside = max(beyond, 0);
  float most = v3_max_component(beyond);
  vec3 face = beyond.y == most ? vec3(0, 1, 0) : (beyond.x == most ? vec3(1, 0, 0) : vec3(0, 0, 1));
  vec3 normal = (most > 1e-9 ? v3_unit(outside) : face) * (2 * step(0, point) - 1);
  return DistanceSample(length(outside) + min(most, 0) - radius, normal);
}

uvec3 sdf_size(SdfRef grid) { return uvec3(grid.sides) >> uvec3(0, 8, 16) & 255u; }

uint sdf_first_particle_word(SdfRef grid) {
  return grid.first_word + SHAPE_CLUSTERS * CLUSTER_WORDS;
}

float shape_pool_float(uint word) { return uintBitsToFloat(shape_pool[word]); }

vec3 shape_pool_vec3(uint word) {
  return vec3(shape_pool_float(word), shape_pool_float(word + 1), shape_pool_float(word + 2));
}

DistanceSample sdf_sample(SdfRef grid, vec3 point) {
  uvec3 sides = sdf_size(grid);
  vec3 last = vec3(sides - 1);
  vec3 at = point / grid.voxel_size + 0.5 * last;
  vec3 inside = clamp(at, vec3(0), last);
  uvec3 voxel = min(uvec3(inside), sides - 2);
  vec3 part = inside - vec3(voxel);
  uint word = sdf_first_particle_word(grid) + SHAPE_CLUSTERS * grid.cluster_size * PARTICLE_WORDS +
              (voxel.z * sides.y + voxel.y) * sides.x + voxel.x;
  uvec4 rows = word + uvec4(0, 1, sides.y, sides.y + 1) * sides.x;
  vec4 low = vec4(shape_pool_float(rows.x), shape_pool_float(rows.y), shape_pool_float(rows.z),
                  shape_pool_float(rows.w));
  rows += 1;
  vec4 high = vec4(shape_pool_float(rows.x), shape_pool_float(rows.y), shape_pool_float(rows.z),
                   shape_pool_float(rows.w));

  vec4 along_x = mix(low, high, part.x);
  vec2 along_y = mix(along_x.xz, along_x.yw, part.y);
  vec2 x_slopes = mix((high - low).xz, (high - low).yw, part.y);
  vec2 y_slopes = along_x.yw - along_x.xz;
  vec3 normal = v3_unit(vec3(mix(x_slopes.x, x_slopes.y, part.z),
                             mix(y_slopes.x, y_slopes.y, part.z), along_y.y - along_y.x));
  float distance = mix(along_y.x, along_y.y, part.z);
  if (at != inside) {
    // Outside the SDF, measure from the surface point that is nearest to the SDF's border.
    vec3 away = at - inside + normal * distance;
    distance = length(away);
    normal = v3_unit(away);
  }
  return DistanceSample(distance * grid.voxel_size, normal);
}

DistanceSample shape_distance(ShapeInstance shape, vec3 point) {
  vec3 local = (point - shape.swept.center) * shape.swept.axes;
  DistanceSample reading =
      rounded_box_distance(shape.swept.extent - shape.radius, shape.radius, local);
#ifndef PRIMITIVES_ONLY
  if (shape.shape_type == SHAPE_MESH) {
    reading = sdf_sample(shape.grid, local);
  }
#endif
  reading.normal = shape.swept.axes * reading.normal;
  return reading;
}
