// Casts of a ray or a sphere against each type of shape. All but the cast at a level work in the
// body's own axes, where `center` is the middle of its hull. Each adds its loop iterations to
// `steps`.

// m. A march that comes this near a shape has hit it, and so has a ray that passes this near a box.
#define MARCH_TOLERANCE 2e-5
#define MARCH_MAX_STEPS 40
// In voxels. An SDF's distances are rough, and its thinnest parts are 1.5 voxels thick.
#define MESH_MIN_STEP 0.25
#define MESH_BISECTIONS 12
// The distance beyond the surface, in voxels, that the SDF surely covers.
#define MESH_MARGIN 1.5

#ifdef SWEEPS
#define CAST_SHAPE sweep_at_shape
#define CAST_TRIANGLE(t, path, max_distance, steps)                                                \
  sweep_triangle(t.a, t.b, t.c, path, max_distance, steps)
#define MEETS_LEVELS true
#else
#define CAST_SHAPE cast_basic_shape
#define CAST_TRIANGLE(t, path, max_distance, steps) cast_triangle(t.a, t.b, t.c, path)
#define MEETS_LEVELS (WANTED_SHAPES == HOLDS_MESHES)
#endif

// Of the last hit on a compound or on a level with materials; see QueryRay.
uint hit_part;
float hit_friction;

vec4 hit_at_start(CastPath path) { return vec4(-path.frame[2], path.start); }

vec4 cast_box(vec3 center, vec3 extent, CastPath path) {
  vec3 inverse = inverse_of(path.frame[2]);
  vec3 reach = extent * abs(inverse);
  vec3 slack = (MARCH_TOLERANCE + 2e-7 * extent) * abs(inverse);
  vec3 entries = center * inverse - reach;
  vec3 exits = center * inverse + reach + slack;
  // The face hit is the one that the ray enters last, even when all faces are moved out by the
  // slack.
  vec3 early = entries - slack;
  float last = v3_max_component(early);
  vec3 face = early.y == last ? vec3(0, 1, 0) : (early.x == last ? vec3(1, 0, 0) : vec3(0, 0, 1));
  float along = min(dot(entries, face), v3_min_component(exits));
  if (max(last, path.start) > v3_min_component(exits)) {
    return vec4(NO_HIT);
  }
  return along < path.start - START_SLOP ? hit_at_start(path)
                                         : vec4(-face * sign(inverse), max(along, path.start));
}

// A convex body lies behind the plane of its nearest point, so each step goes to that plane.
vec4 cast_convex(vec3 center, ShapeGeometry shape, CastPath path, inout uint steps) {
  shape.radius += path.radius;
  vec3 direction = path.frame[2];
  float along = max(path.start, -MARCH_TOLERANCE);
  float tolerance = MARCH_TOLERANCE + 2e-7 * shape.radius;
  DistanceSample reading;
  bool continues = true;
  KEEP_LOOP for (int left = MARCH_MAX_STEPS; continues && left > 0; left--, steps++) {
    reading =
        shape_local_distance(shape, direction * along - center, KERNEL_SHAPES & CONVEX_SHAPES);
    float rate = -dot(reading.normal, direction);
    float stride = reading.distance / max(rate, 1e-12);
    continues = reading.distance > tolerance && stride > 2e-7 * along;
    along += continues || (reading.distance > 0 && rate > 0.1) ? stride : 0;
    if (continues && (rate <= 0 || along > 1e6)) {
      return vec4(NO_HIT);
    }
  }
  return along == path.start && reading.distance < -START_SLOP ? hit_at_start(path)
                                                               : vec4(reading.normal, along);
}

// Sphere traces the SDF until it is inside, then bisects the last stride.
vec4 cast_sdf(vec3 center, vec3 extent, ShapeGeometry mesh, CastPath path, inout uint steps) {
  SdfRef grid = mesh.grid;
  vec3 direction = path.frame[2];
  vec3 inverse = inverse_of(direction);
  vec3 reach = (extent + path.radius + grid.voxel_size) * abs(inverse);
  float along = max(v3_max_component(center * inverse - reach), path.start);
  float end = v3_min_component(center * inverse + reach);
  // The cast is outside the mesh at between.x, and inside at between.y.
  vec2 between = vec2(along, NO_HIT);
  vec3 normal = -direction;
  KEEP_LOOP for (int left = MESH_BISECTIONS; left > 0 && along <= end && steps < QUERY_MAX_STEPS;
                 steps++) {
    DistanceSample reading = mesh_shape_distance(mesh, direction * along - center);
    float gap = reading.distance - path.radius;
    between = gap > 0 ? vec2(along, between.y) : vec2(between.x, along);
    normal = along > path.start && reading.normal != vec3(0) ? reading.normal : normal;
    left -= int(between.y < NO_HIT);
    float stride = max(gap, max(MESH_MIN_STEP * grid.voxel_size, GUIDE_SLOP * along));
    along = between.y < NO_HIT ? 0.5 * (between.x + between.y) : along + stride;
  }
  return vec4(normal, between.y);
}

// Outside its border the SDF overstates distances, so a large sphere is also cast at the mesh's
// particles, which stand on the mesh's corners and along its edges.
vec4 cast_particles(vec3 center, SdfRef grid, CastPath path, inout uint steps) {
  vec4 best = vec4(NO_HIT);
  vec3 start = vec3(0, 0, path.start);
  uint clusters = path.radius > MESH_MARGIN * grid.voxel_size ? SHAPE_CLUSTERS : 0;
  KEEP_LOOP for (uint cluster = 0; cluster < clusters; cluster++, steps++) {
    uint word = grid.first_word + cluster * CLUSTER_WORDS;
    vec3 middle = (center + shape_pool_vec3(word) * grid.voxel_size) * path.frame;
    float reach = shape_pool_float(word + 3) * grid.voxel_size + path.radius;
    uint count = length(middle.xy) < reach && middle.z - reach < best.w ? grid.cluster_size : 0;
    KEEP_LOOP for (uint i = 0; i < count; i++, steps++) {
      word = sdf_first_particle_word(grid) + (cluster * grid.cluster_size + i) * PARTICLE_WORDS;
      vec3 point = (center + shape_pool_vec3(word) * grid.voxel_size) * path.frame;
      vec3 edge = shape_pool_vec3(word + 7) * grid.voxel_size * path.frame;
      vec4 hit = cast_segment(point - edge, point + edge, path.radius, 0);
      bool is_inside = segment_distance_squared(point - edge - start, point + edge - start) <
                       path.radius * path.radius;
      hit = is_inside ? vec4(0, 0, -1, path.start) : hit;
      best = hit.w >= path.start ? nearer_hit(best, hit) : best;
    }
  }
  return vec4(path.frame * v3_unit(best.xyz * float(best.w < NO_HIT)), best.w);
}

// Skips the nodes that are farther than `max_distance`.
vec4 cast_level(Level level, CastPath path, float max_distance, inout uint steps) {
  vec3 inverse = inverse_of(path.frame[2]);
  float pad = path.radius + 2 * (LEVEL_SEAM + START_SLOP);
  vec4 best = vec4(NO_HIT);
  uint best_triangle = 0;
  uint at = 0;
  KEEP_LOOP while (at < level.node_count && steps < QUERY_MAX_STEPS) {
    uint content = 0;
    KEEP_LOOP for (; at < level.node_count && (content & NODE_COUNT_MASK) == 0 &&
                     steps < QUERY_MAX_STEPS;
                   steps++) {
      LevelNode node = level_node(level, at);
      bool overlaps = box_entry(node.low - pad, node.high + pad, inverse, 0,
                                min(max_distance, best.w)) < NO_HIT;
      content = overlaps ? node.content : 0;
      at = overlaps ? at + 1 : node.skip;
    }
    KEEP_LOOP for (uint i = 0; i < (content & NODE_COUNT_MASK); i++, steps++) {
      Triangle triangle = level_triangle(level, (content >> NODE_FIRST_SHIFT) + i);
      vec4 hit = CAST_TRIANGLE(triangle, path, min(max_distance, best.w), steps);
      best_triangle = hit.w < best.w ? (content >> NODE_FIRST_SHIFT) + i : best_triangle;
      best = nearer_hit(best, hit);
    }
  }
  if (level_has_materials(level)) {
    hit_part = level_triangle_material(level, best_triangle) + 1;
    hit_friction = level_material(level, hit_part - 1).friction;
  }
  return best;
}

// A mesh, or else a box, sphere or capsule.
vec4 cast_basic_shape(vec3 center, ShapeGeometry shape, CastPath path, float max_distance,
                      inout uint steps) {
  if (WANTED_SHAPES == HOLDS_MESHES) {
    return nearer_hit(cast_sdf(center, shape.core, shape, path, steps),
                      cast_particles(center, shape.grid, path, steps));
  }
  return shape_has(shape.type, TRAIT_FILLS_HULL) && path.radius == 0
             ? cast_box(center, shape.core, path)
             : cast_convex(center, shape, path, steps);
}
