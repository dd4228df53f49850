#version 460
// Reads pairs that have a mesh or a capsule. Writes their manifold points, from each body's probes
// against the other body's signed distance. A workgroup handles one pair.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/narrowphase/probe.glsl"
#include "shaders/kernels/narrowphase/manifold_reduction.glsl"

#include "shaders/kernels/narrowphase/deep_contact_normals.glsl"

// An overlap is deep past this many metres, and past this share of the smaller body's size.
#define DEEP_METRES 0.015f
#define DEEP_SHARE 0.022f
#define EDGE_PIECES 4u
#define BOX_PROBES (8u + 12u * EDGE_PIECES)
#define CORE_PIECES 14u
// A round body's core finds only the nearest wall of a mesh. Probes on its surface find the other
// walls.
#define SURFACE_PROBES 26u

uint core_probes(uint shape_type) { return shape_type == SHAPE_SPHERE ? 1 : 2 + CORE_PIECES; }

uint probe_count(ShapeInstance own, ShapeInstance other, uint clusters) {
  bool on_mesh = other.shape_type == SHAPE_MESH;
  if (own.shape_type == SHAPE_MESH) {
    return bitCount(clusters) * own.grid.cluster_size;
  }
  if (own.shape_type == SHAPE_BOX) {
    return on_mesh ? BOX_PROBES : 0;
  }
  return core_probes(own.shape_type) +
         (on_mesh ? (own.shape_type == SHAPE_SPHERE ? 1 : 2) * SURFACE_PROBES : 0);
}

// A probe of a box, sphere or capsule, in the body's axes and from its centre. A segment is
// returned whole, and `piece` gets the arguments for segment_piece.
CollisionProbe primitive_probe(ShapeInstance own, uint number, out uvec2 piece) {
  vec3 core = own.swept.extent - own.radius;
  piece = uvec2(0, 1);
  if (own.shape_type == SHAPE_BOX) {
    uint edge = (number - 8) / EDGE_PIECES;
    vec3 signs = 2 * vec3(uvec3(number < 8 ? number : edge) >> uvec3(0, 1, 2) & 1) - 1;
    if (number < 8) {
      return point_probe(signs * core, 0, normalize(signs), radians(55));
    }
    signs =
        edge < 4 ? vec3(0, signs.xy) : (edge < 8 ? vec3(signs.x, 0, signs.y) : vec3(signs.xy, 0));
    vec3 along = (1 - abs(signs)) * core;
    piece = uvec2(number % EDGE_PIECES, EDGE_PIECES);
    return segment_probe(signs * core - along, 2 * along, 0, normalize(signs), radians(45));
  }
  vec3 end = vec3(0, (number & 1) == 0 ? 1 : -1, 0);
  if (number >= 2) {
    piece = uvec2(number - 2, CORE_PIECES);
    return segment_probe(-core, 2 * core, own.radius, end, ANY_DIRECTION);
  }
  return point_probe(end * core, own.radius, end,
                     own.shape_type == SHAPE_SPHERE ? ANY_DIRECTION : radians(90));
}

// A surface probe points towards a face, edge or corner of a cube, in world axes, so that it does
// not roll with the body. The point returned is on the core.
CollisionProbe surface_probe(ShapeInstance own, uint number) {
  uint code = number % SURFACE_PROBES;
  code += uint(code >= SURFACE_PROBES / 2);
  vec3 direction = normalize(vec3(uvec3(code) / uvec3(1, 3, 9) % 3) - 1);
  vec3 end = own.swept.axes[1] * (own.swept.extent.y - own.radius);
  return point_probe(own.swept.center + end * (number < SURFACE_PROBES ? 1 : -1), 0, direction,
                     radians(35));
}

// Whether a point's whole path is over one face of a box, and clear of that face's rim.
bool stays_over_face(SweptBox box, vec3 point, vec3 travel) {
  vec3 start = (point - box.center) * box.axes;
  vec3 farthest = max(abs(start), abs(start + travel * box.axes));
  return dot(step(farthest, box.extent - SEAM_RIM), vec3(1)) >= 2;
}

void probe_side(ShapeInstance own, ShapeInstance other, uint clusters, float margin, float deep,
                bool is_a) {
  uint count = probe_count(own, other, clusters);
  float reach = length(other.swept.extent) +
                length(own.swept.translation - other.swept.translation) + own.swept.angular_reach +
                own.radius + margin;
  KEEP_LOOP for (uint number = lane(); number < count; number += ITEM_GROUP) {
    bool is_surface_probe = shape_is_round(own.shape_type) && number >= core_probes(own.shape_type);
    CollisionProbe probe;
    if (own.shape_type == SHAPE_MESH) {
      probe = particle_probe(own, clusters, number, true);
    } else if (is_surface_probe) {
      probe = surface_probe(own, number - core_probes(own.shape_type));
    } else {
      uvec2 piece;
      probe = primitive_probe(own, number, piece);
      probe.point = own.swept.center + own.swept.axes * probe.point;
      probe.span = own.swept.axes * probe.span;
      probe.normal = own.swept.axes * probe.normal;
      probe = segment_piece(probe, other.swept.center, reach, piece.x, piece.y);
    }
    probe = probe_on_body(probe, own.swept);
    // A surface probe tries again from the point of the surface that faces its first contact.
    vec3 base = probe.point;
    ContactCandidate best = NO_CONTACT;
    KEEP_LOOP for (int tries = is_surface_probe ? 2 : 1; tries > 0; tries--) {
      probe.point = is_surface_probe ? base + probe.normal * own.radius : base;
      vec3 travel = relative_travel(own.swept, other.swept, probe.point + 0.5 * probe.span);
      if (other.shape_type == SHAPE_BOX) {
        probe.meets_face = stays_over_face(other.swept, probe.point, travel);
      }
      ContactCandidate contact = probe_collide(
          probe, other, travel, margin + (is_surface_probe ? 0.15 * own.radius : 0), deep, is_a);
      if (contact.valid && (!best.valid || contact.separation < best.separation)) {
        best = contact;
      }
      tries = contact.valid && contact.normal != vec3(0) ? tries : 0;
      probe.normal = is_a ? -contact.normal : contact.normal;
    }
    reduction_add(best);
  }
}

bool cluster_is_near(ShapeInstance own, ShapeInstance other, float margin) {
  vec4 sphere = invocation_cluster_sphere(own);
  vec3 travel = relative_travel(own.swept, other.swept, sphere.xyz);
  float spin = length(own.swept.rotation - other.swept.rotation);
  // Outside a mesh's SDF the distance may be a little too large.
  float distance = 0.85 * shape_distance(other, sphere.xyz + 0.5 * travel).distance;
  return distance < sphere.w * (1 + spin) + 0.5 * length(travel) + margin;
}

void main() {
  FOR_LISTED_PER_GROUP(at, LIST_PROBED) {
    uint pair = list_item(LIST_PROBED, at);
    uint slot_a = pairs[pair].a;
    uint slot_b = pairs[pair].b;
    Position origin = bodies[slot_a].position;
    ShapeInstance own = shape_instance_of(slot_a, origin);
    ShapeInstance other = shape_instance_of(slot_b, origin);
    // The margin covers two errors: probes follow tangents instead of arcs, and a hit on one point
    // speeds up the rest of a body.
    float margin = world_margin(tick_states[slot_a].world) +
                   0.5 * length(own.swept.rotation) * own.swept.angular_reach +
                   0.5 * length(other.swept.rotation) * other.swept.angular_reach +
                   0.25 * length(own.swept.translation - other.swept.translation);
    float size = 2 * min(v3_max_component(own.swept.extent), v3_max_component(other.swept.extent));
    float deep = max(DEEP_METRES, DEEP_SHARE * size);
    reduction_begin(slot_a, slot_b);
    barrier();
    // Bodies that already touch have their manifold points, however fast they move together.
    reduction_depth_bias =
        max(pair_shove(slot_a, slot_b),
            cached_position_count > 0 ? 0 : shared_translation(own.swept, other.swept));
    margin += reduction_depth_bias;
    KEEP_LOOP for (uint side = 0; side < 2; side++) {
      if (own.shape_type == SHAPE_MESH && cluster_is_near(own, other, margin)) {
        atomicOr(cluster_bits[side], 1u << lane());
      }
      barrier();
      probe_side(own, other, cluster_bits[side], margin, deep, side == 0);
      ShapeInstance next = other;
      other = own;
      own = next;
    }
    manifold_fix_deep_normals(slot_a, slot_b, deep);
    uint count =
        reduction_select_and_write(pair, pairs[pair].manifold_count * MANIFOLD_POINTS, size);
    if (lane() == 0) {
      pair_finish(pair, count);
    }
  }
}
