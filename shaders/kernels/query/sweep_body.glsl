// Sweeps a query's shape at a body, or casts its ray or sphere at a cylinder, a convex hull or a
// compound. As in shape_cast.glsl, the body's own axes are used.

const Axes OWN_AXES = Axes(vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1));

void note_child(ShapeGeometry shape, uint child) {
  if (shape_has(shape.type, TRAIT_CHILDREN)) {
    hit_part = compound_child(shape, child).number + 1;
    hit_friction = compound_child(shape, child).material.friction;
  }
}

// A ray needs only the distance of each child, which is far cheaper than a sweep, and exact.
vec4 cast_children(PlacedShape target, CastPath path, float max_distance, inout uint steps) {
  float reach = min(max_distance, length(target.center) + placed_bounding_radius(target));
  ChildWalk walk = placed_walk_begin(target, swept_shape, path.frame[2] * reach, START_SLOP);
  vec4 best = vec4(NO_HIT);
  KEEP_LOOP while (steps + walk.visits < QUERY_MAX_STEPS &&
                   child_walk_next(target.geometry, walk)) {
    PlacedShape child = placed_child(target, walk.child);
    mat3 axes = mat3(child.axes.x, child.axes.y, child.axes.z);
    vec4 hit = cast_convex(child.center * axes, child.geometry,
                           path_along(path.frame[2] * axes, path.start, 0, 0), steps);
    if (hit.w < best.w) {
      best = vec4(axes * hit.xyz, hit.w);
      note_child(target.geometry, walk.child);
    }
  }
  steps += walk.visits;
  return best;
}

// The swept shape's samples are cast at the SDF. That misses the mesh's corners and edges, for
// which sweep_at_shape takes its particles.
vec4 cast_samples(vec3 center, ShapeGeometry mesh, CastPath path, inout uint steps) {
  vec4 best = vec4(NO_HIT);
  KEEP_LOOP for (uint i = 0; i < sample_count(swept_shape.geometry, CONVEX_OR_COMPOUND); i++) {
    ShapeSample found = sample_of(swept_shape.geometry, i, CONVEX_OR_COMPOUND);
    path.radius = max(found.radius, swept_shape.geometry.radius); // a capsule is a rounded box here
    best = nearer_hit(best, cast_sdf(center - placed_point(swept_shape, found.point), mesh.core,
                                     mesh, path, steps));
  }
  return best;
}

PlacedShape particle_shape(vec3 center, SdfRef grid, uint number) {
  uint word = sdf_first_particle_word(grid) + number * PARTICLE_WORDS;
  return placed_segment(center + shape_pool_vec3(word) * grid.voxel_size,
                        shape_pool_vec3(word + 7) * grid.voxel_size, 0);
}

vec4 sweep_at_shape(vec3 center, ShapeGeometry shape, CastPath path, float max_distance,
                    inout uint steps) {
  PlacedShape target = PlacedShape(shape, OWN_AXES, center);
  if (path.radius == 0) {
    return cast_children(target, path, max_distance, steps);
  }
  bool is_mesh = shape_has(shape.type, TRAIT_PARTICLES);
  vec4 best = is_mesh ? cast_samples(center, shape, path, steps) : vec4(NO_HIT);
  uint count = is_mesh ? SHAPE_CLUSTERS * shape.grid.cluster_size : 1;
  KEEP_LOOP for (uint i = 0; i < count && steps < QUERY_MAX_STEPS; i++, steps++) {
    target = is_mesh ? particle_shape(center, shape.grid, i) : target;
    // The stretch of the path on which a ball around the shape meets one around the target.
    vec3 middle = target.center * path.frame;
    float radius = path.radius + placed_bounding_radius(target) + START_SLOP;
    float half_chord = sqrt(max(radius * radius - dot(middle.xy, middle.xy), 0));
    float from = half_chord > 0 ? max(middle.z - half_chord, 0) : NO_HIT;
    SweepHit hit = sweep_from(from, target, path,
                              min(min(max_distance, best.w), middle.z + half_chord), steps);
    if (hit.distance < best.w) {
      best = vec4(hit.normal, hit.distance);
      note_child(shape, hit.child);
    }
  }
  return best;
}
