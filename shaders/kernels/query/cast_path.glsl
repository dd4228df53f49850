// The path of a ray or a sphere, and its first hit on a box, a segment or a triangle. A hit is a
// vec4: the normal, and then the distance from the origin of the coordinates, or NO_HIT.

// m. A ray that starts this far past a surface is still on it.
#define START_SLOP 0.0002
// Bounding boxes that only guide a traversal are hit generously, by this fraction of the distance.
#define GUIDE_SLOP 1e-6
// The sine of the angle within which a path runs along a triangle.
#define EDGE_ON 0.01

struct CastPath {
  mat3 frame;  // the last column is the direction
  float start; // 0 or less
  float radius;
  // The path hits an edge that it passes this near, so nothing slips between neighbouring
  // triangles.
  float seam;
};

CastPath path_along(vec3 direction, float start, float radius, float seam) {
  vec3 side = v3_unit(abs(direction.y) < 0.9 ? vec3(direction.z, 0, -direction.x)
                                             : vec3(-direction.y, direction.x, 0));
  return CastPath(mat3(side, cross(direction, side), direction), start, radius, seam);
}

// The position at a distance along a ray, with no loss of precision, so that a cast restarted there
// is as precise as near the origin. The large products have factors of 12 bits each, and so are
// exact.
Position position_on_ray(Position origin, vec3 direction, float along) {
  vec4 coarse = uintBitsToFloat(floatBitsToUint(vec4(direction, along)) & 0xfffff000u);
  precise vec3 first = coarse.xyz * coarse.w;
  precise vec3 second = coarse.xyz * (along - coarse.w);
  precise vec3 rest =
      (first - round(first)) + (second - round(second)) + (direction - coarse.xyz) * along;
  ivec3 cell = whole_of(origin) + ivec3(round(first)) + ivec3(round(second));
  return position_move(Position(Int3(cell.x, cell.y, cell.z), origin.offset), rest);
}

vec3 inverse_of(vec3 direction) {
  return 1 / mix(direction, vec3(1e-20), lessThan(abs(direction), vec3(1e-20)));
}

// Where a line through zero enters a bounding box, or NO_HIT unless the line is inside the box
// somewhere between `from` and `to`.
float box_entry(vec3 low, vec3 high, vec3 inverse, float from, float to) {
  float entry = max(v3_max_component(min(low * inverse, high * inverse)), from);
  float exit = min(v3_min_component(max(low * inverse, high * inverse)), to);
  return entry <= exit * (1 + GUIDE_SLOP) ? entry : NO_HIT;
}

// The segment and the normal are in the path's frame. The distance at which a sphere touches is
// convex along the segment's line, so the minimum on the segment is the line's minimum, clamped.
vec4 cast_segment(vec3 a, vec3 b, float radius, float seam) {
  vec3 edge = b - a;
  float across = max(dot(edge.xy, edge.xy), 1e-24);
  float nearest = -dot(a.xy, edge.xy) / across;
  vec2 beside = a.xy + edge.xy * nearest;
  float chord = sqrt(max(radius * radius - dot(beside, beside), 0));
  float lean = edge.z * inversesqrt(max(dot(edge, edge), 1e-24));
  vec3 point = a + edge * clamp(nearest - chord * lean * inversesqrt(across), 0, 1);
  float square = dot(point.xy, point.xy);
  float rise = sqrt(max(radius * radius - square, 0));
  return vec4(-point.xy, -rise,
              square <= (radius + seam) * (radius + seam) ? point.z - rise : NO_HIT);
}

vec4 nearer_hit(vec4 one, vec4 other) { return other.w < one.w ? other : one; }

// A corner must round alike in all its triangles, and an edge in both, as Woop, Benthin and Wald
// show.
vec3 into_frame(vec3 point, mat3 frame) {
  mat3 rows = transpose(frame);
  precise vec3 turned = rows[0] * point.x + rows[1] * point.y + rows[2] * point.z;
  return turned;
}

float edge_function(vec2 a, vec2 b) {
  precise float side = a.x * b.y - a.y * b.x;
  return side;
}

float cast_face(vec3 a, vec3 b, vec3 c, vec3 normal, CastPath path) {
  vec3 contact = vec3(-path.radius * normal.xy, 0);
  a -= contact;
  b -= contact;
  c -= contact;
  vec3 weights =
      vec3(edge_function(b.xy, c.xy), edge_function(c.xy, a.xy), edge_function(a.xy, b.xy));
  float area = weights.x + weights.y + weights.z;
  vec3 low = min(a, min(b, c));
  vec3 high = max(a, max(b, c));
  vec3 point = mat3(a, b, c) * (weights / area);
  // The barycentric weights are imprecise in a sliver, where the plane corrects them, and mere
  // noise when the triangle is edge on.
  bool is_square_on = normal.z < -EDGE_ON;
  bool hits = v3_min_component(weights * sign(area)) >= 0 && abs(area) > 1e-30 &&
              v3_max_component(vec3(max(low.xy, -high.xy), 0)) == 0 &&
              (is_square_on || length(point.xy) <= path.seam + GUIDE_SLOP * length(high - low));
  float along = point.z + (is_square_on ? dot(point.xy, normal.xy) / normal.z : 0);
  return hits ? clamp(along, low.z, high.z) + path.radius * normal.z : NO_HIT;
}

float segment_distance_squared(vec3 a, vec3 b) {
  vec3 edge = b - a;
  vec3 nearest = a + edge * clamp(-dot(a, edge) / max(dot(edge, edge), 1e-24), 0, 1);
  return dot(nearest, nearest);
}

// Whether a sphere at zero touches a triangle.
bool sphere_overlaps_triangle(vec3 a, vec3 b, vec3 c, vec3 face_normal, float radius) {
  vec3 sides = face_normal * mat3(cross(a, b - a), cross(b, c - b), cross(c, a - c));
  vec3 squares = vec3(segment_distance_squared(a, b), segment_distance_squared(b, c),
                      segment_distance_squared(c, a));
  bool is_over = v3_min_component(sides) > 0 &&
                 v3_max_component(max(min(a, min(b, c)), -max(a, max(b, c)))) < radius;
  return v3_min_component(squares) < radius * radius ||
         (is_over && abs(dot(face_normal, a)) < radius);
}

// Either side of a triangle counts.
vec4 cast_triangle(vec3 a, vec3 b, vec3 c, CastPath path) {
  vec3 across = cross(b - a, c - a);
  a = into_frame(a, path.frame);
  b = into_frame(b, path.frame);
  c = into_frame(c, path.frame);
  vec3 low = min(a, min(b, c)) - path.radius - path.seam;
  vec3 high = max(a, max(b, c)) + path.radius + path.seam;
  if (v3_max_component(vec3(max(low.xy, -high.xy), 0)) > 0) {
    return vec4(NO_HIT);
  }
  vec3 face_normal = v3_unit(across) * path.frame;
  vec3 normal = face_normal.z > 0 ? -face_normal : face_normal;
  vec4 hit = nearer_hit(cast_segment(a, b, path.radius, path.seam),
                        nearer_hit(cast_segment(b, c, path.radius, path.seam),
                                   cast_segment(c, a, path.radius, path.seam)));
  // Where triangles share an edge, the one that faces the ray wins over one that is edge on.
  hit = path.radius > path.seam ? vec4(v3_unit(hit.xyz), hit.w)
                                : vec4(normal, hit.w + path.seam * (1 + normal.z));
  float on_face = cast_face(a, b, c, normal, path);
  hit = on_face < NO_HIT ? vec4(normal, on_face) : hit;
  hit.xyz = dot(hit.xyz, hit.xyz) > 0.5 ? hit.xyz : vec3(0, 0, -1);
  hit.w = hit.w < path.start - START_SLOP ? NO_HIT : max(hit.w, path.start);
  vec3 start = vec3(0, 0, path.start);
  float reach = max(path.radius, min(path.seam, START_SLOP));
  if (hit.w > path.start && low.z < path.start &&
      sphere_overlaps_triangle(a - start, b - start, c - start, face_normal, reach)) {
    hit = vec4(path.radius == 0 && normal.z < -EDGE_ON ? normal : vec3(0, 0, -1), path.start);
  }
  return vec4(path.frame * hit.xyz, hit.w);
}
