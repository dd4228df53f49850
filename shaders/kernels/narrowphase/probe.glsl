// A probe is a point or a segment of one body, with a radius. It is marched along its path through
// the signed distance of another body, in that other body's frame of reference.
#include "shaders/kernels/common/shape_distance.glsl"

#define ANY_DEPTH 1e30f
#define SEGMENT_BISECTIONS 7
// Pieces of a segment overlap by this share. An edge that crossed just where two of them meet would
// otherwise be at the end of both, and the side of neither.
#define PIECE_OVERLAP 0.03f

struct CollisionProbe {
  vec3 point;
  vec3 span; // zero for a point
  float radius;
  vec3 normal; // out of its own body
  float cone;  // rad. The probe's surface faces only directions within this angle of `normal`.
  float turn;  // rad. How far the probe's body rotates in this tick.
  float body_size;
  // Counts at its middle, and along the rest of its span only where that could touch.
  bool is_particle;
  bool meets_face; // Can meet only a flat face, whose normal is exact and must not be clamped.
};

// The probe's body is taken not to rotate; probe_on_body adds the rotation.
CollisionProbe segment_probe(vec3 start, vec3 span, float radius, vec3 normal, float cone) {
  return CollisionProbe(start, span, radius, normal, cone, 0, 1e30, false, false);
}

CollisionProbe point_probe(vec3 point, float radius, vec3 normal, float cone) {
  return segment_probe(point, vec3(0), radius, normal, cone);
}

CollisionProbe probe_on_body(CollisionProbe probe, SweptBox body) {
  probe.turn = length(body.rotation);
  probe.body_size = 2 * v3_max_component(body.extent);
  return probe;
}

// Where a piece starts and ends, in lengths of a piece.
vec2 piece_ends(uint piece, uint pieces) {
  return clamp(float(piece) + vec2(-PIECE_OVERLAP, 1 + PIECE_OVERLAP), 0, float(pieces));
}

// Clips a segment to what can come within `reach` of `center`, divides the rest into `pieces`, and
// returns piece number `piece`.
CollisionProbe segment_piece(CollisionProbe whole, vec3 center, float reach, uint piece,
                             uint pieces) {
  float size = max(length(whole.span), 1e-9);
  float middle = dot(center - whole.point, whole.span) / size;
  vec2 ends = clamp((middle + vec2(-reach, reach)) / size, 0, 1);
  float each = max(ends.y - ends.x, 1e-4) / float(pieces);
  vec2 kept = piece_ends(piece, pieces);
  whole.point += whole.span * (ends.x + each * kept.x);
  whole.span *= each * (kept.y - kept.x);
  return whole;
}

struct ProbeApproach {
  DistanceSample reading; // from the probe's surface
  vec3 point;             // on the probe's core, in its pose at the start of the tick
  float time;
  bool square; // A segment touches only with its side. Its ends are probes of their own.
};

// Bisects a segment towards its nearest point to the shape. Across an edge of the shape the normal
// jumps, and the true normal is the mix of both sides that is at right angles to the segment.
ProbeApproach probe_nearest(CollisionProbe probe, ShapeInstance shape, vec3 travel, float time) {
  ProbeApproach best = ProbeApproach(DistanceSample(1e30, vec3(0, 1, 0)), probe.point, time, true);
  bool is_segment = probe.span != vec3(0);
  vec3 along = v3_unit(probe.span);
  vec2 ends = vec2(0, 1);
  vec4 falling = vec4(0); // normals on each side of the nearest point, with their slopes
  vec4 rising = vec4(0);
  KEEP_LOOP for (int i = is_segment ? SEGMENT_BISECTIONS : 1; i > 0; i--) {
    float middle = 0.5 * (ends.x + ends.y);
    vec3 point = probe.point + probe.span * middle;
    DistanceSample reading = shape_distance(shape, point + travel * time);
    float slope = dot(reading.normal, along);
    if (reading.distance < best.reading.distance) {
      best.reading = reading;
      best.point = point;
    }
    float nearest = reading.distance - abs(slope) * 0.5 * (ends.y - ends.x) * length(probe.span);
    if (probe.is_particle &&
        (abs(slope) < 0.1 || nearest > min(reading.distance - PROBE_GRAZE, CONTACT_SLOP))) {
      break;
    }
    if (slope > 0) {
      ends.y = middle;
      rising = vec4(reading.normal, slope);
    } else {
      ends.x = middle;
      falling = vec4(reading.normal, slope);
    }
  }
  if (falling.w * rising.w < -1e-8) {
    // In the middle of a thin wall the two cancel, and their rounding error points anywhere.
    vec3 mixed = (falling.xyz * rising.w - rising.xyz * falling.w) / (rising.w - falling.w);
    best.reading.normal = dot(mixed, mixed) > 1e-6 ? normalize(mixed) : vec3(0);
    // The point must suit that normal, or the contact would set a round body rolling.
    best.point = probe.point + probe.span * mix(ends.x, ends.y, falling.w / (falling.w - rising.w));
  }
  // A curved shape has one nearest point. The pieces beside it would push that shape sideways.
  float max_slope = 0.1;
  if (instance_has(shape, TRAIT_AXIAL)) {
    float resolution = 2 * length(probe.span) / float(1 << SEGMENT_BISECTIONS);
    max_slope =
        min(max_slope, resolution / max(best.reading.distance + shape.swept.extent.x, 1e-6) + 1e-6);
  }
  best.square = probe.is_particle || abs(dot(best.reading.normal, along)) < max_slope;
  best.reading.distance -= probe.radius;
  return best;
}

// Conservative advancement. Returns the first position at which the probe is well inside the shape,
// or else its closest approach.
ProbeApproach probe_march(CollisionProbe probe, ShapeInstance shape, vec3 travel, float margin) {
  ProbeApproach best;
  best.reading.distance = 1e30;
  float path = length(travel);
  float time = 0;
  KEEP_LOOP for (int left = PROBE_MAX_STEPS; left > 0; left--) {
    ProbeApproach now = probe_nearest(probe, shape, travel, time);
    float distance = now.reading.distance;
    if (distance < best.reading.distance) {
      best = now;
    }
    if (distance < -PROBE_GRAZE || path < PROBE_GRAZE || time == 1 ||
        distance > margin + path * (1 - time)) {
      break;
    }
    // A convex shape lies behind the plane of its nearest point. A mesh's SDF only promises an
    // empty sphere, and a probe that skims a mesh takes even steps.
    float depth = distance + 2 * PROBE_GRAZE;
    float advance = depth / max(-dot(now.reading.normal, travel), 1e-9);
    if (instance_has(shape, TRAIT_PARTICLES)) {
      advance = min(advance, max(max(depth, 0.5 * shape.grid.voxel_size) / path, 1.0 / 24));
    }
    time = min(time + advance, 1);
  }
  return best;
}

// Clamps a normal, which points at the probe, to the probe's normal cone, and returns whether the
// probe can face that way. A particle on a flat face then cannot push sideways, as it would when it
// passes under the other body's edge. The cone of a corner or edge widens by how far its body may
// rotate in the tick, from its spin and from a hit. The cone also widens with depth, since where
// two edges cross the nearest way out is through a face.
bool probe_clamp_normal(CollisionProbe probe, inout vec3 normal, float distance, vec3 travel) {
  float turn = probe.turn + max(-dot(normal, travel) / probe.body_size - 0.5, 0) +
               max(-distance - PROBE_GRAZE, 0) / (0.01 * probe.body_size);
  vec3 sideways = v3_reject(normal, probe.normal);
  float angle = atan(length(sideways), -dot(normal, probe.normal));
  if (probe.cone < PROBE_SMOOTH && angle > probe.cone && !probe.meets_face) {
    normal = normalize(v3_unit(sideways) * probe.cone - probe.normal);
  }
  return angle <
         max(probe.cone + PROBE_CONE_SLACK + (probe.cone < PROBE_SMOOTH ? 0 : min(turn, 1.2)),
             PROBE_SMOOTH);
}

// The speculative contact plane that a probe must not cross. The candidate's point is on the probe,
// and its normal points at the probe.
ContactCandidate approach_to_contact(ProbeApproach approach, vec3 normal, vec3 travel, float radius,
                                     float margin) {
  float distance = approach.reading.distance;
  float rate = dot(normal, travel);
  float separation = distance - rate * approach.time;
  if (distance >= -PROBE_GRAZE && length(travel) >= PROBE_GRAZE) {
    // The probe only grazes, so the plane must let it pass. The solver looks a substep past the
    // tick.
    separation = max(separation, distance - min(rate, 0) * (1 + 2.0 / float(parameters.substeps)));
  }
  return ContactCandidate(approach.square && distance < margin, approach.point - normal * radius,
                          normal, separation, separation + min(rate, 0));
}

// `travel` is the probe's displacement relative to the shape. `probe_is_a` says which body of the
// pair owns the probe. An overlap of more than `deep` is valid even outside the probe's cone, and
// then has a normal of zero.
ContactCandidate probe_collide(CollisionProbe probe, ShapeInstance shape, vec3 travel, float margin,
                               float deep, bool probe_is_a) {
  ProbeApproach approach = probe_march(probe, shape, travel, margin);
  vec3 normal = approach.reading.normal;
  bool allowed = probe_clamp_normal(probe, normal, approach.reading.distance, travel);
  ContactCandidate contact = approach_to_contact(approach, normal, travel, probe.radius, margin);
  bool faces = allowed && dot(normal, normal) > 0.5;
  contact.valid = contact.valid && (faces || contact.separation < -deep);
  if (!probe_is_a) {
    contact.point += travel * approach.time - normal * approach.reading.distance;
  }
  contact.normal = faces ? (probe_is_a ? normal : -normal) : vec3(0);
  return contact;
}
