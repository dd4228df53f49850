// Reads the pairs of ROUTINE_PROBES. Writes their manifold points, from each body's probes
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
// A round body's core finds only the nearest wall of a mesh. Probes on its surface find the other
// walls.
#define SURFACE_PROBES 26u
#define RIM_SECTOR_COSINE 0.975f

uint probe_count(ShapeInstance own, ShapeInstance other, uint clusters) {
  if (instance_has(own, TRAIT_PARTICLES)) {
    return bitCount(clusters) * own.grid.cluster_size;
  }
  ShapeCounts counts = instance_counts(own);
  if (!instance_has(own, TRAIT_ROUND)) {
    // A round body's core finds every contact with a convex one.
    return instance_has(other, TRAIT_ROUND) ? 0 : counts.probes;
  }
  return counts.probes +
         (instance_has(other, TRAIT_PARTICLES) ? counts.corners * SURFACE_PROBES : 0);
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

// The point of a cylinder's rim that is nearest to a plane, if it is within a probe's share of the
// rim around `point`. Otherwise, or if the cap lies flat, it is `point`.
vec3 rim_point_facing(ShapeInstance cylinder, vec3 point, vec3 normal) {
  Rim rim = Rim(cylinder.swept.axes[1], cylinder.swept.extent.x);
  vec3 radial = v3_reject(point - cylinder.swept.center, rim.axis);
  vec3 offset = rim_offset(rim, normal);
  return dot(offset, radial) > RIM_SECTOR_COSINE * rim.radius * rim.radius ? point - radial + offset
                                                                           : point;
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
  uint core_probes = instance_counts(own).probes;
  float reach = length(other.swept.extent) +
                length(own.swept.translation - other.swept.translation) + own.swept.angular_reach +
                own.radius + margin;
  KEEP_LOOP for (uint number = lane(); number < count; number += ITEM_GROUP) {
    bool is_surface_probe = instance_has(own, TRAIT_ROUND) && number >= core_probes;
    CollisionProbe probe;
    if (instance_has(own, TRAIT_PARTICLES)) {
      probe = particle_probe(own, clusters, number, true);
    } else if (is_surface_probe) {
      probe = surface_probe(own, number - core_probes);
    } else {
      ShapeProbe local = shape_probe(geometry_of(own), number, KERNEL_SHAPES);
      mat3 axes = own.swept.axes;
      probe = segment_probe(own.swept.center + axes * local.point, axes * local.span, local.radius,
                            axes * local.normal, local.cone);
      probe = segment_piece(probe, other.swept.center, reach, local.piece, local.pieces);
    }
    probe = probe_on_body(probe, own.swept);
    // A probe on a round surface or a rim tries again from the point that faces its first contact.
    bool is_on_rim =
        KERNEL_IS_EXTENDED && own.shape_type == SHAPE_CYLINDER && probe.span == vec3(0);
    vec3 base = probe.point;
    ContactCandidate best = NO_CONTACT;
    KEEP_LOOP for (int tries = is_surface_probe || is_on_rim ? 2 : 1; tries > 0; tries--) {
      probe.point = is_surface_probe ? base + probe.normal * own.radius : base;
      vec3 travel = relative_travel(own.swept, other.swept, probe.point + 0.5 * probe.span);
      if (instance_has(other, TRAIT_FILLS_HULL)) {
        probe.meets_face = stays_over_face(other.swept, probe.point, travel);
      }
      ContactCandidate contact = probe_collide(
          probe, other, travel, margin + (is_surface_probe ? 0.15 * own.radius : 0), deep, is_a);
      if (contact.valid &&
          (!best.valid ||
           contact.separation < best.separation + (is_on_rim ? 0.1 * PROBE_GRAZE : 0))) {
        best = contact;
      }
      tries = contact.valid && contact.normal != vec3(0) ? tries : 0;
      if (is_on_rim) {
        vec3 turned = rim_point_facing(own, base, is_a ? contact.normal : -contact.normal);
        tries = turned != base ? tries : 0;
        base = turned;
      } else {
        probe.normal = is_a ? -contact.normal : contact.normal;
      }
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
    if (!kernel_takes_pair(pair)) {
      continue;
    }
    uint slot_a = pairs[pair].a;
    uint slot_b = pairs[pair].b;
    ShapeInstance own = pair_instance(pair, 0);
    ShapeInstance other = pair_instance(pair, 1);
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
        max(pair_push_distance(slot_a, slot_b),
            cached_position_count > 0 ? 0 : shared_translation(own.swept, other.swept));
    margin += reduction_depth_bias;
    KEEP_LOOP for (uint side = 0; side < 2; side++) {
      if (instance_has(own, TRAIT_PARTICLES) && cluster_is_near(own, other, margin)) {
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
