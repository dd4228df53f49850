// The body's corners, round ends or particles against the faces of the listed leaves. It is a piece
// of touch.comp.

// m. The least that a particle keeps its node from a face. A resting contact overlaps a little,
// and must not carry a sheet with no thickness through the floor.
#define NODE_CLEARANCE 0.002f
// In voxels: the most that this may come to, which is what the distances pad a thin part by.
#define NODE_MOST_CLEARANCE 0.75f

uint tip_count() {
  uint count = figure.form == FORM_BOX ? 8 : (figure.form == FORM_SPHERE ? 1 : 2);
  return figure.form == FORM_MESH ? SHAPE_CLUSTERS * figure.grid.cluster_size : count;
}

// It has no travel yet.
Tip particle_tip(Probe particle, uint number) {
  vec3 point = particle.point * level.axes;
  vec3 node = bone_of(number).node;
  float voxel = figure.grid.voxel_size;
  vec3 inner = node_in_front(node);
  // A particle whose node is behind a cut must not be held by the back of any face.
  return Tip(point, inner == node ? particle.normal * level.axes : v3_unit(node - inner),
             max(min(NODE_CLEARANCE, NODE_MOST_CLEARANCE * voxel) - distance(point, node), 0),
             inner, vec3(0));
}

// In the level's axes, as is the `center` that a convex body's ways start at.
Tip tip_of(uint number, vec3 center) {
  Swept own = figure.swept;
  vec3 signs = tip_signs(number);
  vec3 point = own.center + own.axes * (signs * (own.extent - figure.radius));
  vec3 normal = figure.form == FORM_BOX ? own.axes * normalize(signs) : own.axes[1] * signs.y;
  Tip tip = Tip(point * level.axes, normal * level.axes, figure.radius, center, vec3(0));
  if (figure.form == FORM_MESH) {
    Probe particle = particle_probe(figure, ~0u, number, false);
    point = particle.point;
    tip = particle_tip(particle, number);
  }
  tip.travel = HULL_LOOKAHEAD * relative_travel(own, moving, point) * level.axes;
  return tip;
}

TipSearch search_leaves(Tip tip, Deflection before) {
  uint64_t near = 0;
  KEEP_LOOP for (uint64_t left = tip_meets_node(tip, margin, before, all_leaves) ? leaf_bits() : 0;
                 left != 0; left &= left - 1) {
    uint leaf = lowest_bit(left);
    near |= uint64_t(tip_meets_node(tip, margin, before, leaves[leaf])) << leaf;
  }
  TipSearch search = tip_search_none();
  KEEP_LOOP for (uint taken = 0; near != 0;) {
    tip_search_triangle(search, level, leaves_next_triangle(near, taken), tip, margin, before);
  }
  return search;
}

void offer_slope(Finding finding) {
  team_offer(Finding(finding.valid, level.axes * finding.point, level.axes * finding.normal,
                     finding.separation, finding.closest));
}

// A whole pair's tips take both looks here. The parts of a split pair take the first in a stage of
// its own, and leave the first face that each tip strikes in a work word from `strikes` on.
void probe_tips(uint first, uint end, vec3 center, uint strikes) {
  uint most_triangles = NODE_MOST_TRIANGLES * (level.node_count + 1) / 2;
  KEEP_LOOP for (uint number = first + lane(); number < end; number += TEAM_SIZE) {
    Tip tip = tip_of(number, center);
    TipSearch search = tip_search_none();
    uint strike = parameters.first == NARROW_PARTS ? WORK_WORD(strikes + number) : 0;
    if (strike != 0) {
      tip_search_triangle(search, level, key_number(strike, most_triangles), tip, margin,
                          deflection_none());
    }
    KEEP_LOOP for (int looks = takes_whole_pairs() ? 2 : 1; looks > 0;
                   looks = tip_needs_second_look(search) ? looks - 1 : 0) {
      search = search_leaves(tip, search.struck);
    }
    if (parameters.first != NARROW_FIRST_LOOK) {
      offer_slope(search.slopes.first);
      offer_slope(search.slopes.second);
      offer_slope(search.slopes.third);
    } else if (search.struck.time <= 1) {
      atomicMax(WORK_WORD(strikes + number),
                merit_key(0.5 - 0.5 * search.struck.time, search.struck_triangle, most_triangles));
    }
  }
}
