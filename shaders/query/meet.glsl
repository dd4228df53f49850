// Casts of a ray or a sphere against each type of shape. All but the cast at a level work in the
// body's own axes, where `center` is the middle of its hull. Each adds its loop iterations to
// `steps`.

// m. A march that comes this near a shape has hit it, and so has a ray that passes this near a box.
#define MARCH_TOLERANCE 2e-5
#define MARCH_MAX_STEPS 40
// In voxels. An SDF's distances are rough, and its thinnest parts are 1.5 voxels thick.
#define MESH_LEAST_STEP 0.25
#define MESH_HALVINGS 12
// The distance beyond the surface, in voxels, that the SDF surely covers.
#define MESH_MARGIN 1.5

vec4 meet_at_start(Path path) { return vec4(-path.frame[2], path.start); }

vec4 meet_sharp_box(vec3 center, vec3 extent, Path path) {
  vec3 inverse = inverse_of(path.frame[2]);
  vec3 reach = extent * abs(inverse);
  vec3 slack = (MARCH_TOLERANCE + 2e-7 * extent) * abs(inverse);
  vec3 entries = center * inverse - reach;
  vec3 exits = center * inverse + reach + slack;
  // The face hit is the one that the ray enters last, even when all faces are moved out by the
  // slack.
  vec3 early = entries - slack;
  float last = v3_largest(early);
  vec3 face = early.y == last ? vec3(0, 1, 0) : (early.x == last ? vec3(1, 0, 0) : vec3(0, 0, 1));
  float along = min(dot(entries, face), v3_smallest(exits));
  if (max(last, path.start) > v3_smallest(exits)) {
    return vec4(NEVER);
  }
  return along < path.start - START_SLOP ? meet_at_start(path)
                                         : vec4(-face * sign(inverse), max(along, path.start));
}

// A convex body lies behind the plane of its nearest point, so each step goes to that plane.
vec4 meet_rounded_box(vec3 center, vec3 core, float radius, Path path, inout uint steps) {
  vec3 direction = path.frame[2];
  float along = max(path.start, -MARCH_TOLERANCE);
  float tolerance = MARCH_TOLERANCE + 2e-7 * radius;
  Reading reading;
  bool continues = true;
  KEEP_LOOP for (int left = MARCH_MAX_STEPS; continues && left > 0; left--, steps++) {
    reading = read_rounded_box(core, radius, direction * along - center);
    float rate = -dot(reading.normal, direction);
    float stride = reading.distance / max(rate, 1e-12);
    continues = reading.distance > tolerance && stride > 2e-7 * along;
    along += continues || (reading.distance > 0 && rate > 0.1) ? stride : 0;
    if (continues && (rate <= 0 || along > 1e6)) {
      return vec4(NEVER);
    }
  }
  return along == path.start && reading.distance < -START_SLOP ? meet_at_start(path)
                                                               : vec4(reading.normal, along);
}

// Sphere traces the SDF until it is inside, then bisects the last stride.
vec4 meet_grid(vec3 center, vec3 extent, GridRef grid, Path path, inout uint steps) {
  vec3 direction = path.frame[2];
  vec3 inverse = inverse_of(direction);
  vec3 reach = (extent + path.radius + grid.voxel_size) * abs(inverse);
  float along = max(v3_largest(center * inverse - reach), path.start);
  float end = v3_smallest(center * inverse + reach);
  // The cast is outside the mesh at between.x, and inside at between.y.
  vec2 between = vec2(along, NEVER);
  vec3 normal = -direction;
  KEEP_LOOP for (int left = MESH_HALVINGS; left > 0 && along <= end && steps < QUERY_MAX_STEPS;
                 steps++) {
    Reading reading = read_grid(grid, direction * along - center);
    float gap = reading.distance - path.radius;
    between = gap > 0 ? vec2(along, between.y) : vec2(between.x, along);
    normal = along > path.start && reading.normal != vec3(0) ? reading.normal : normal;
    left -= int(between.y < NEVER);
    float stride = max(gap, max(MESH_LEAST_STEP * grid.voxel_size, GUIDE_SLOP * along));
    along = between.y < NEVER ? 0.5 * (between.x + between.y) : along + stride;
  }
  return vec4(normal, between.y);
}

// Outside its border the SDF overstates distances, so a large sphere is also cast at the mesh's
// particles, which stand on the mesh's corners and along its edges.
vec4 meet_particles(vec3 center, GridRef grid, Path path, inout uint steps) {
  vec4 best = vec4(NEVER);
  vec3 start = vec3(0, 0, path.start);
  uint clusters = path.radius > MESH_MARGIN * grid.voxel_size ? SHAPE_CLUSTERS : 0;
  KEEP_LOOP for (uint cluster = 0; cluster < clusters; cluster++, steps++) {
    uint word = grid.first_word + cluster * CLUSTER_WORDS;
    vec3 middle = (center + pool_vector(word) * grid.voxel_size) * path.frame;
    float reach = pool_float(word + 3) * grid.voxel_size + path.radius;
    uint count = length(middle.xy) < reach && middle.z - reach < best.w ? grid.cluster_size : 0;
    KEEP_LOOP for (uint i = 0; i < count; i++, steps++) {
      word = grid_particles(grid) + (cluster * grid.cluster_size + i) * PARTICLE_WORDS;
      vec3 point = (center + pool_vector(word) * grid.voxel_size) * path.frame;
      vec3 edge = pool_vector(word + 7) * grid.voxel_size * path.frame;
      vec4 hit = meet_segment(point - edge, point + edge, path.radius, 0);
      bool is_inside =
          square_to_segment(point - edge - start, point + edge - start) < path.radius * path.radius;
      hit = is_inside ? vec4(0, 0, -1, path.start) : hit;
      best = hit.w >= path.start ? sooner(best, hit) : best;
    }
  }
  return vec4(path.frame * v3_unit(best.xyz * float(best.w < NEVER)), best.w);
}

// Skips the nodes that are farther than `max_distance`.
vec4 meet_level(Level level, Path path, float max_distance, inout uint steps) {
  vec3 inverse = inverse_of(path.frame[2]);
  float pad = path.radius + 2 * (LEVEL_SEAM + START_SLOP);
  vec4 best = vec4(NEVER);
  uint at = 0;
  KEEP_LOOP while (at < level.node_count && steps < QUERY_MAX_STEPS) {
    uint content = 0;
    KEEP_LOOP for (; at < level.node_count && (content & NODE_COUNT_MASK) == 0 &&
                     steps < QUERY_MAX_STEPS;
                   steps++) {
      LevelNode node = level_node(level, at);
      bool overlaps =
          box_entry(node.low - pad, node.high + pad, inverse, 0, min(max_distance, best.w)) < NEVER;
      content = overlaps ? node.content : 0;
      at = overlaps ? at + 1 : node.skip;
    }
    KEEP_LOOP for (uint i = 0; i < (content & NODE_COUNT_MASK); i++, steps++) {
      Triangle triangle = level_triangle(level, (content >> NODE_FIRST_SHIFT) + i);
      best = sooner(best, meet_triangle(triangle.a, triangle.b, triangle.c, path));
    }
  }
  return best;
}

// The hit is in world axes, with its distance from the ray's origin. The ray must be clear of the
// body up to `along`.
vec4 meet_body(uint slot, Ray ray, float along, inout uint steps) {
  along *= 1 - 4 * GUIDE_SLOP;
  Position origin = place_on_ray(ray.origin, ray.way, along);
  Body body = bodies[slot];
  mat3 axes = matrix_of(body.orientation);
  uint shape_type = solids[slot].form;
  Box hull = solids[slot].hull;
  float radius = solids[slot].radius;
  vec3 center = position_difference(body.position, origin) * axes + hull.center;
  Path path = path_along(ray.way * axes, -along, query.radius, LEVEL_SEAM);
  vec4 hit;
  if (SOUGHT == HOLDS_SHAPED && shape_type == FORM_LEVEL) {
    hit = meet_level(level_around(slot, origin), path, ray.distance - along, steps);
  } else if (SOUGHT == HOLDS_SHAPED) {
    GridRef grid = solids[slot].grid;
    hit = sooner(meet_grid(center, hull.extent, grid, path, steps),
                 meet_particles(center, grid, path, steps));
  } else if (radius + path.radius == 0) {
    hit = meet_sharp_box(center, hull.extent, path);
  } else {
    hit = meet_rounded_box(center, hull.extent - radius, radius + path.radius, path, steps);
  }
  return vec4(axes * hit.xyz, hit.w + along);
}
