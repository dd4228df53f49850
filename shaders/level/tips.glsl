// Tests the body's corners, round ends or particles against the faces of the listed leaves. This
// file is a part of shaders/level/touch.comp.

// m. The least distance that a particle keeps between its skeleton node and a face. A resting
// contact overlaps a little, and must not carry a sheet with no thickness through the floor.
#define NODE_CLEARANCE 0.002f
// In voxels: the limit of that clearance, which is what the SDF pads a thin part by.
#define NODE_MOST_CLEARANCE 0.75f

uint tip_count() {
  uint count = shape.form == FORM_BOX ? 8 : (shape.form == FORM_SPHERE ? 1 : 2);
  return shape.form == FORM_MESH ? SHAPE_CLUSTERS * shape.grid.cluster_size : count;
}

// The caller sets the probe's travel.
Tip particle_tip(Probe particle, uint number) {
  vec3 point = particle.point * level.axes;
  vec3 node = bone_of(number).node;
  float voxel = shape.grid.voxel_size;
  vec3 inner = node_in_front(node);
  // A particle whose node is behind a cut must not be held by the back of any face.
  return Tip(point, inner == node ? particle.normal * level.axes : v3_unit(node - inner),
             max(min(NODE_CLEARANCE, NODE_MOST_CLEARANCE * voxel) - distance(point, node), 0),
             inner, vec3(0));
}

// The probe is in the level's axes. So is `center`, the inner point of a convex body.
Tip tip_of(uint number, vec3 center) {
  Swept own = shape.swept;
  vec3 signs = tip_signs(number);
  vec3 point = own.center + own.axes * (signs * (own.extent - shape.radius));
  vec3 normal = shape.form == FORM_BOX ? own.axes * normalize(signs) : own.axes[1] * signs.y;
  Tip probe = Tip(point * level.axes, normal * level.axes, shape.radius, center, vec3(0));
  if (shape.form == FORM_MESH) {
    Probe particle = particle_probe(shape, ~0u, number, false);
    point = particle.point;
    probe = particle_tip(particle, number);
  }
  probe.travel = HULL_LOOKAHEAD * relative_travel(own, level_box, point) * level.axes;
  return probe;
}

TipSearch search_leaves(Tip probe, Deflection before) {
  uint64_t near = 0;
  KEEP_LOOP for (uint64_t left = tip_meets_node(probe, margin, before, all_leaves) ? leaf_bits() : 0;
                 left != 0; left &= left - 1) {
    uint leaf = lowest_bit(left);
    near |= uint64_t(tip_meets_node(probe, margin, before, leaves[leaf])) << leaf;
  }
  TipSearch search = tip_search_none();
  KEEP_LOOP for (uint taken = 0; near != 0;) {
    tip_search_triangle(search, level, leaves_next_triangle(near, taken), probe, margin, before);
  }
  return search;
}

void offer_slope(Finding contact) {
  team_offer(Finding(contact.valid, level.axes * contact.point, level.axes * contact.normal,
                     contact.separation, contact.closest));
}

// A whole pair's probes take both passes here. The parts of a split pair take the first pass in a
// stage of its own, and store the first face that each probe strikes in a work word, from
// `first_hits` on.
void probe_tips(uint first, uint end, vec3 center, uint first_hits) {
  uint max_triangles = NODE_MOST_TRIANGLES * (level.node_count + 1) / 2;
  KEEP_LOOP for (uint number = first + lane(); number < end; number += TEAM_SIZE) {
    Tip probe = tip_of(number, center);
    TipSearch search = tip_search_none();
    uint first_hit = parameters.first == NARROW_PARTS ? WORK_WORD(first_hits + number) : 0;
    if (first_hit != 0) {
      tip_search_triangle(search, level, key_number(first_hit, max_triangles), probe, margin,
                          deflection_none());
    }
    KEEP_LOOP for (int passes = takes_whole_pairs() ? 2 : 1; passes > 0;
                   passes = tip_needs_second_look(search) ? passes - 1 : 0) {
      search = search_leaves(probe, search.struck);
    }
    if (parameters.first != NARROW_FIRST_LOOK) {
      offer_slope(search.slopes.first);
      offer_slope(search.slopes.second);
      offer_slope(search.slopes.third);
    } else if (search.struck.time <= 1) {
      atomicMax(WORK_WORD(first_hits + number),
                merit_key(0.5 - 0.5 * search.struck.time, search.struck_triangle, max_triangles));
    }
  }
}
