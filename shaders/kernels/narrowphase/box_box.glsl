// The contact manifold of two boxes: the point where two edges cross, or up to four corners of the
// patch in which the incident face overlaps the reference face. The boxes are clipped at their time
// of impact.
#include "shaders/kernels/common/box_sat.glsl"

// A face of a box. `frame[2]` is its outward normal.
struct BoxFace {
  mat3 frame;
  vec3 center;
  vec2 extent;
};

BoxFace face_towards(SweptBox box, vec3 direction) {
  vec3 along = direction * box.axes;
  vec3 size = abs(along);
  uint axis = size.x > max(size.y, size.z) ? 0 : (size.y > size.z ? 1 : 2);
  vec3 extent = axis == 0 ? box.extent.yzx : (axis == 1 ? box.extent.zxy : box.extent);
  vec3 normal = column_of(box.axes, axis);
  normal *= dot(normal, direction) < 0 ? -1 : 1;
  return BoxFace(
      mat3(column_of(box.axes, (axis + 1) % 3), column_of(box.axes, (axis + 2) % 3), normal),
      box.center + normal * extent.z, extent.xy);
}

// Corners 0 to 3 go round the face in order.
vec2 corner_signs(uint corner) { return vec2((corner + 1) & 2, corner & 2) - 1; }

vec3 face_corner(BoxFace face, uint corner) {
  return face.center + face.frame * vec3(face.extent * corner_signs(corner), 0);
}

// The clipped patch: its farthest vertex towards each corner of the smaller face, and its deepest
// vertex. A point's w is its height over the reference face.
vec4 patch_points[4];
vec4 patch_reach;
vec4 patch_deepest;

void patch_add_point(bool valid, vec3 point, BoxFace reference, BoxFace smaller) {
  vec4 entry = vec4(point, dot(point - reference.center, reference.frame[2]));
  vec2 at = ((point - smaller.center) * smaller.frame).xy / smaller.extent;
  // The directions are turned a little, so that a diamond's four corners each win one.
  at += 0.1 * vec2(at.y, -at.x);
  [[unroll]] for (uint i = 0; i < 4; i++) {
    float reach = dot(at, corner_signs(i));
    if (valid && reach > patch_reach[i]) {
      patch_reach[i] = reach;
      patch_points[i] = entry;
    }
  }
  patch_deepest = valid && entry.w < patch_deepest.w ? entry : patch_deepest;
}

// Clips the incident face to the sides of the reference face. Returns whether anything is left.
bool patch_clip(BoxFace reference, BoxFace incident) {
  BoxFace smaller = reference;
  if (incident.extent.x * incident.extent.y <= reference.extent.x * reference.extent.y) {
    smaller = incident;
  }
  patch_reach = vec4(-1e30);
  patch_deepest = vec4(1e30);
  KEEP_LOOP for (uint i = 0; i < 4; i++) {
    vec3 start = face_corner(incident, i);
    vec3 span = face_corner(incident, i + 1) - start;
    vec2 from = ((start - reference.center) * reference.frame).xy;
    vec2 delta = (span * reference.frame).xy;
    delta = mix(delta, vec2(1e-12), lessThan(abs(delta), vec2(1e-12)));
    // The reference face is slightly widened, so that rounding loses no corner where two faces
    // coincide.
    vec2 border = sign(delta) * (reference.extent + 1e-3 * min(smaller.extent.x, smaller.extent.y));
    vec2 enters = (-border - from) / delta;
    vec2 leaves = (border - from) / delta;
    vec2 kept = vec2(max(max(enters.x, enters.y), 0), min(min(leaves.x, leaves.y), 1));
    patch_add_point(kept.x <= kept.y, start + span * kept.x, reference, smaller);
    patch_add_point(kept.x <= kept.y, start + span * kept.y, reference, smaller);

    vec3 corner = face_corner(reference, i);
    corner += reference.frame[2] * dot(incident.center - corner, incident.frame[2]) /
              dot(reference.frame[2], incident.frame[2]);
    vec2 at = ((corner - incident.center) * incident.frame).xy;
    patch_add_point(all(lessThanEqual(abs(at), incident.extent)), corner, reference, smaller);
  }
  return patch_deepest.w < 1e30;
}

// The least cosine between the reference normal and a second incident face. Flatter boxes meet
// with the first face or not at all.
#define SECOND_FACE_COSINE 0.3
// A face is a rim if it is narrower than this fraction of the box's length behind it.
#define RIM_ASPECT 0.1

// Clips `incident`, the face of `box` that is most opposite the reference face. A plate that leans
// on another's edge turns its rim to it, and that rim may lie beyond the edge. So if nothing is
// left, this tries the next face. Returns whether either covers any of the reference face.
bool patch_clip_box(BoxFace reference, SweptBox box, inout BoxFace incident, out bool is_second) {
  bool covers = false;
  KEEP_LOOP for (uint tries = 2; tries > 0; tries--) {
    covers = patch_clip(reference, incident);
    is_second = tries == 1;
    BoxFace next = face_towards(box, v3_reject(-reference.frame[2], incident.frame[2]));
    bool is_rim = min(incident.extent.x, incident.extent.y) <
                  RIM_ASPECT * distance(incident.center, box.center);
    if (covers || is_second || !is_rim ||
        dot(next.frame[2], reference.frame[2]) > -SECOND_FACE_COSINE) {
      break;
    }
    incident = next;
  }
  return covers;
}

// If the four points miss the patch's deepest vertex, that vertex replaces the nearest of them.
void patch_keep_deepest() {
  vec4 apart;
  float lowest = 1e30;
  [[unroll]] for (uint i = 0; i < 4; i++) {
    apart[i] = distance(patch_points[i].xyz, patch_deepest.xyz);
    lowest = min(lowest, patch_points[i].w);
  }
  bool missing = patch_deepest.w < lowest - 0.2 * CONTACT_SLOP;
  float nearest = min(min(apart.x, apart.y), min(apart.z, apart.w));
  [[unroll]] for (uint i = 0; i < 4; i++) {
    patch_points[i] = missing && apart[i] == nearest ? patch_deepest : patch_points[i];
  }
}

// The middle of the edge along `axis` that is farthest in a direction.
vec3 edge_towards(SweptBox box, uint axis, vec3 direction) {
  vec3 signs =
      (2 * step(0, direction * box.axes) - 1) * vec3(notEqual(uvec3(0, 1, 2), uvec3(axis)));
  return box.center + box.axes * (signs * box.extent);
}

// Returns how many manifold points it wrote.
uint collide_boxes(uint pair, SweptBox a, SweptBox b, float margin) {
  SatResult sat = box_sat(a, b, margin, ALL_AXES);
  vec3 normal = sat.normal;
  vec3 shift = (a.translation - b.translation) * sat.time;
  b.center -= shift;
  float closed = -dot(normal, shift);
  uint count = 0;

  if (sat.within_margin && sat.axis >= FACE_AXES) {
    uint of_a = sat.axis % 3;
    uint of_b = sat.axis / 3 - 2;
    vec3 along = column_of(a.axes, of_a);
    vec3 on_a = edge_towards(a, of_a, -normal);
    vec3 on_b = edge_towards(b, of_b, normal);
    vec3 wall = cross(column_of(b.axes, of_b), normal);
    float reach = dot(a.extent, abs(along * a.axes));
    vec3 point = on_a + along * clamp(dot(on_b - on_a, wall) / dot(along, wall), -reach, reach);
    pair_set_point(pair, count++, point, normal, dot(normal, on_a - on_b) + closed);
  }

  // Crossed edges also get a face patch, which stops the rotation that a hit on the edges starts.
  BoxFace of_a = face_towards(a, -normal);
  BoxFace of_b = face_towards(b, normal);
  bool on_b = sat.axis < FACE_AXES ? sat.axis < 3 : dot(of_b.frame[2] + of_a.frame[2], normal) > 0;
  BoxFace reference = on_b ? of_b : of_a;
  BoxFace incident = on_b ? of_a : of_b;
  bool is_second;
  bool covers = patch_clip_box(reference, on_b ? a : b, incident, is_second) && sat.within_margin;
  patch_keep_deepest();
  vec3 face_normal = reference.frame[2] * (on_b ? 1 : -1);
  bool parallel = dot(face_normal, normal) > 0.95;
  // The reference face meets a second face with its edge, so that face has the true normal.
  if (is_second && count == 0) {
    normal = incident.frame[2] * (on_b ? -1 : 1);
    closed = -dot(normal, shift);
  }
  float tiny = 0.01 * min(a.extent.x, min(a.extent.y, a.extent.z));
  [[unroll]] for (uint i = 0; i < 4; i++) {
    vec4 entry = patch_points[i];
    bool fresh = covers && parallel && count < MANIFOLD_POINTS;
    [[unroll]] for (uint j = 0; j < i; j++) {
      fresh = fresh && distance(entry.xyz, patch_points[j].xyz) > tiny;
    }
    if (fresh) {
      vec3 point = on_b ? entry.xyz : entry.xyz + face_normal * entry.w;
      pair_set_point(pair, count++, point, normal, entry.w * dot(face_normal, normal) + closed);
    }
  }
  return count;
}
