#version 460
// Reads pairs that have a mesh or a capsule. Writes their manifold points, from each body's probes
// against the other body's signed distance. A workgroup handles one pair.
#include "shaders/store.glsl"

#include "shaders/collide/narrow.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/probe.glsl"
#include "shaders/collide/team.glsl"

#include "shaders/collide/tangle.glsl"

// An overlap is deep past this many metres, and past this share of the smaller body's size.
#define DEEP_METRES 0.015f
#define DEEP_SHARE 0.022f
#define EDGE_PIECES 4u
#define BOX_PROBES (8u + 12u * EDGE_PIECES)
#define CORE_PIECES 14u
// A round body's core finds only the nearest wall of a mesh. Probes on its surface find the other
// walls.
#define SURFACE_PROBES 26u

uint core_probes(uint shape_type) { return shape_type == FORM_SPHERE ? 1 : 2 + CORE_PIECES; }

uint probe_count(Figure own, Figure other, uint clusters) {
  bool on_mesh = other.form == FORM_MESH;
  if (own.form == FORM_MESH) {
    return bitCount(clusters) * own.grid.cluster_size;
  }
  if (own.form == FORM_BOX) {
    return on_mesh ? BOX_PROBES : 0;
  }
  return core_probes(own.form) + (on_mesh ? (own.form == FORM_SPHERE ? 1 : 2) * SURFACE_PROBES : 0);
}

// A probe of a box, sphere or capsule, in the body's axes and from its centre. A segment is
// returned whole, and `piece` gets the arguments for segment_piece.
Probe primitive_probe(Figure own, uint number, out uvec2 piece) {
  vec3 core = own.swept.extent - own.radius;
  piece = uvec2(0, 1);
  if (own.form == FORM_BOX) {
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
                     own.form == FORM_SPHERE ? ANY_DIRECTION : radians(90));
}

// A surface probe points towards a face, edge or corner of a cube, in world axes, so that it does
// not roll with the body. The point returned is on the core.
Probe surface_probe(Figure own, uint number) {
  uint code = number % SURFACE_PROBES;
  code += uint(code >= SURFACE_PROBES / 2);
  vec3 direction = normalize(vec3(uvec3(code) / uvec3(1, 3, 9) % 3) - 1);
  vec3 end = own.swept.axes[1] * (own.swept.extent.y - own.radius);
  return point_probe(own.swept.center + end * (number < SURFACE_PROBES ? 1 : -1), 0, direction,
                     radians(35));
}

// Whether a point's whole path is over one face of a box, and clear of that face's rim.
bool stays_over_face(Swept box, vec3 point, vec3 travel) {
  vec3 start = (point - box.center) * box.axes;
  vec3 farthest = max(abs(start), abs(start + travel * box.axes));
  return dot(step(farthest, box.extent - SEAM_RIM), vec3(1)) >= 2;
}

void probe_side(Figure own, Figure other, uint clusters, float margin, float deep, bool is_a) {
  uint count = probe_count(own, other, clusters);
  float reach = length(other.swept.extent) + length(own.swept.move - other.swept.move) +
                own.swept.swing + own.radius + margin;
  KEEP_LOOP for (uint number = lane(); number < count; number += TEAM_SIZE) {
    bool is_surface_probe = form_is_round(own.form) && number >= core_probes(own.form);
    Probe probe;
    if (own.form == FORM_MESH) {
      probe = particle_probe(own, clusters, number, true);
    } else if (is_surface_probe) {
      probe = surface_probe(own, number - core_probes(own.form));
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
    Finding best = NO_FINDING;
    KEEP_LOOP for (int tries = is_surface_probe ? 2 : 1; tries > 0; tries--) {
      probe.point = is_surface_probe ? base + probe.normal * own.radius : base;
      vec3 travel = relative_travel(own.swept, other.swept, probe.point + 0.5 * probe.span);
      if (other.form == FORM_BOX) {
        probe.meets_face = stays_over_face(other.swept, probe.point, travel);
      }
      Finding contact = probe_figure(probe, other, travel,
                                     margin + (is_surface_probe ? 0.15 * own.radius : 0), deep, is_a);
      if (contact.valid && (!best.valid || contact.separation < best.separation)) {
        best = contact;
      }
      tries = contact.valid && contact.normal != vec3(0) ? tries : 0;
      probe.normal = is_a ? -contact.normal : contact.normal;
    }
    team_offer(best);
  }
}

bool cluster_is_near(Figure own, Figure other, float margin) {
  vec4 sphere = own_cluster(own);
  vec3 travel = relative_travel(own.swept, other.swept, sphere.xyz);
  float spin = length(own.swept.turn - other.swept.turn);
  // Outside a mesh's SDF the distance may be a little too large.
  float distance = 0.85 * figure_read(other, sphere.xyz + 0.5 * travel).distance;
  return distance < sphere.w * (1 + spin) + 0.5 * length(travel) + margin;
}

void main() {
  FOR_TEAM(at, LIST_PROBED) {
    uint pair = list_item(LIST_PROBED, at);
    uint slot_a = pairs[pair].a;
    uint slot_b = pairs[pair].b;
    Position origin = bodies[slot_a].position;
    Figure own = figure_of(slot_a, origin);
    Figure other = figure_of(slot_b, origin);
    // The margin covers two errors: probes follow tangents instead of arcs, and a hit on one point
    // speeds up the rest of a body.
    float margin = world_margin(standings[slot_a].world) +
                   0.5 * length(own.swept.turn) * own.swept.swing +
                   0.5 * length(other.swept.turn) * other.swept.swing +
                   0.25 * length(own.swept.move - other.swept.move);
    float size = 2 * min(v3_largest(own.swept.extent), v3_largest(other.swept.extent));
    float deep = max(DEEP_METRES, DEEP_SHARE * size);
    team_begin(slot_a, slot_b);
    barrier();
    // Bodies that already touch have their manifold points, however fast they move together.
    team_threat =
        max(pair_shove(slot_a, slot_b), habit_count > 0 ? 0 : common_move(own.swept, other.swept));
    margin += team_threat;
    KEEP_LOOP for (uint side = 0; side < 2; side++) {
      if (own.form == FORM_MESH && cluster_is_near(own, other, margin)) {
        atomicOr(cluster_bits[side], 1u << lane());
      }
      barrier();
      probe_side(own, other, cluster_bits[side], margin, deep, side == 0);
      Figure next = other;
      other = own;
      own = next;
    }
    team_untangle(slot_a, slot_b, deep);
    uint count = team_choose(pair, pairs[pair].manifolds * MANIFOLD_SPOTS, size);
    if (lane() == 0) {
      pair_close(pair, count);
    }
  }
}
