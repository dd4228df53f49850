// Probes one ridge against the body's signed distance. This file is a part of level_pair.glsl.

#define EDGE_MAX_PIECES 6u

// The part of an edge or corner that is in the sweep, in world axes.
struct ClippedRidge {
  vec3 start;
  vec3 span;
  bool is_near;
};

// It is 0 unless edge or corner `number` of the triangle is a ridge.
uint ridge_word(uint triangle, uint number) {
  return shape_pool[triangle_word(level, triangle) + 9 + number];
}

ClippedRidge clip_ridge(SweepVolume sweep, uint triangle, uint number) {
  uint word = triangle_word(level, triangle);
  vec3 start = level_point(level, word + number % 3 * 3);
  vec3 span = number < 3 ? level_point(level, word + (number + 1) % 3 * 3) - start : vec3(0);
  vec3 from = sweep_local(sweep, start);
  vec3 local_span = span * sweep.axes;
  local_span = mix(local_span, vec3(1e-12), lessThan(abs(local_span), vec3(1e-12)));
  vec3 border = sign(local_span) * sweep.extent;
  vec2 kept = vec2(max(v3_max_component((-border - from) / local_span), 0),
                   min(-v3_max_component((from - border) / local_span), 1));
  return ClippedRidge(level.axes * (start + span * kept.x), level.axes * span * (kept.y - kept.x),
                      kept.x <= kept.y);
}

// An edge is probed in pieces, so that a face that lies on the edge is supported at both sides.
void probe_ridge(SweepVolume sweep, uint triangle, uint number) {
  uint ridge = ridge_word(triangle, number);
  ClippedRidge edge = clip_ridge(sweep, triangle, number);
  // A flat mesh has no thickness, but its SDF does.
  float fine = 0.5 * max(-v3_max_component(-shape.swept.extent), 0.5 * voxel_size_of(shape));
  uint pieces = instance_has(shape, TRAIT_ISOTROPIC)
                    ? 1
                    : uint(min(length(edge.span) / fine + 1, EDGE_MAX_PIECES));
  pieces = edge.is_near ? pieces : 0;
  KEEP_LOOP for (uint piece = 0; piece < pieces; piece++) {
    vec2 ends = piece_ends(piece, pieces) / float(pieces);
    CollisionProbe probe =
        segment_probe(edge.start + edge.span * ends.x, edge.span * (ends.y - ends.x), 0,
                      level.axes * ridge_direction(ridge), ridge_cone(ridge));
    vec3 travel = relative_travel(level_box, shape.swept, probe.point + 0.5 * probe.span);
    add_ridge_contact(probe_collide(probe, shape, travel, margin, ANY_DEPTH, false));
  }
}
