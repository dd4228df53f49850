// One body's search for the neighbours that it owns a pair with. The search walks a chain of AABBs
// until its shortlist is full, filters the shortlist by the oriented boxes, and continues. Each
// body that passes joins the searcher's island and goes into the neighbour pool.
//
// A body that is about to be rammed searches a second time, for what it could be pushed into. That
// search has a `push_distance`, and adds only the pairs that the first search rejected.
#include "shaders/kernels/broadphase/hash_grid.glsl"
#include "shaders/kernels/broadphase/islands.glsl"
#include "shaders/kernels/common/swept_box.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/box_sat.glsl"
#include "shaders/kernels/common/pools.glsl"

#define SHORTLIST_LENGTH 16u

shared uint shortlists[SHORTLIST_LENGTH * gl_WorkGroupSize.x];
#define SHORTLISTED(at) shortlists[(at) * gl_WorkGroupSize.x + gl_LocalInvocationID.x]

struct PairSearch {
  uint slot;
  SweptAabb aabb;
  float push_distance;  // m. How far the body may be pushed in this tick; 0 in the first search.
  uint shortlist_count; // entries of the shortlist
};

// Which of two bodies in the same grid owns their pair, by their ranks. In a stack built from the
// ground up, each box then owns its pairs with the boxes under it. Meshes in a heap have more
// neighbours, in no order, and share the pairs evenly.
bool owns_pair(uint own, uint other) {
  uint coin_flip = (own & other & RANK_MESH) != 0 ? (own ^ other) * 0x9e3779b1u >> 31 : 0;
  return coin_flip == 0 ? other < own : other > own;
}

bool aabbs_overlap(SweptAabb own, int inflation, SweptAabb other) {
  return all(lessThanEqual(ivec_of(own.low) - inflation, ivec_of(other.high))) &&
         all(lessThanEqual(ivec_of(other.low), ivec_of(own.high) + inflation));
}

// How far beyond its AABB a search looks in one grid. The limit keeps a push from covering many
// cells of a much finer grid.
int search_inflation(PairSearch search, int grid) {
  return min(int(search.push_distance * AABB_STEPS_PER_METRE), 2 << grid);
}

// Shortlists the bodies of a chain, from `next` on. Returns the link at which it stopped; 0 at the
// end.
uint search_walk_chain(inout PairSearch search, int grid, uint next) {
  SweptAabb own = search.aabb;
  int inflation = search_inflation(search, grid);
  bool is_coarser = grid > grid_for_aabb(own);
  KEEP_LOOP while (next != 0 && search.shortlist_count < SHORTLIST_LENGTH) {
    SweptAabb other = swept_aabbs[next - 1];
    if (aabbs_overlap(own, inflation, other) && (is_coarser || owns_pair(own.rank, other.rank)) &&
        (own.rank | other.rank) >= RANK_DYNAMIC &&
        filters_collide(own.filter_bits, other.filter_bits)) {
      SHORTLISTED(search.shortlist_count++) = next - 1;
    }
    next = other.next;
  }
  return next;
}

bool is_rammed(vec3 extent, float impact_distance) {
  return impact_distance > 0.5 * min(extent.x, min(extent.y, extent.z));
}

// With the whole margin, each sheet of a stack would be paired with a dozen others.
float needless_margin(SweptBox one, SweptBox other) {
  float half_thickness = -min(v3_max_component(-one.extent), v3_max_component(-other.extent));
  return max(PAIR_MARGIN - half_thickness, 0);
}

// The least distance between the middles of two boxes on their straight paths.
float nearest_approach(SweptBox one, SweptBox other) {
  vec3 apart = one.center - other.center;
  vec3 travel = (one.translation - other.translation) * HULL_LOOKAHEAD;
  return length(apart +
                travel * clamp(-dot(apart, travel) / max(dot(travel, travel), 1e-12), 0, 1));
}

// Whether a joint disables collision between a moving body and another body. A body has at most 32
// joints.
bool are_jointed(uint moving_slot, uint other) {
  bool found = false;
  KEEP_LOOP for (uint next = tick_states[moving_slot].first_joint; next != 0 && !found;) {
    uint side = uint(joints[next - 1].settings.slots[1] == moving_slot);
    found = joints[next - 1].settings.slots[1 - side] == other;
    next = joints[next - 1].ends[side].next;
  }
  return found;
}

// Keeps the shortlisted bodies whose oriented boxes come near. Returns the greatest relative
// displacement of a body that strikes the searcher.
float search_filter_shortlist(inout PairSearch search) {
  uint slot = search.slot;
  BodyState body = bodies[slot];
  SweptBox own = swept_box_for_broad_phase(slot, body, body.position);
  own.angular_reach = search.aabb.angular_reach;
  float own_width = own.extent.x;
  float margin = world_margin(tick_states[slot].world) + own.angular_reach;
  float own_radius = hull_sphere_radius(slot, own);
  float fastest = 0;
  bool moves = search.aabb.rank >= RANK_DYNAMIC;
  uint kept = 0;
  KEEP_LOOP for (uint i = 0; i < search.shortlist_count; i++) {
    uint other = SHORTLISTED(i);
    SweptAabb other_aabb = swept_aabbs[other];
    bool is_fixed = other_aabb.rank < RANK_DYNAMIC;
    SweptBox swept = swept_box_for_broad_phase(other, bodies[other], body.position);
    swept.angular_reach = other_aabb.angular_reach;
    // Steered wheels stick out towards kerbs and debris. Counting them between vehicles would give
    // a traffic jam a fifth more pairs.
    own.extent.x = own_width;
    if (slot_controller(slot) != slot_controller(other)) {
      own.extent.x += steering_overhang(slot);
      swept.extent.x += steering_overhang(other);
    }
    float pair_margin =
        margin + swept.angular_reach - (moves && !is_fixed ? needless_margin(own, swept) : 0);
    bool is_new = true;
    bool strikes = false;
    // The second test repeats that of the first search. The pair is new only if that test fails.
    uint tests = search.push_distance > 0 && aabbs_overlap(search.aabb, 0, other_aabb) ? 2 : 1;
    KEEP_LOOP for (uint test = 0; test < tests && is_new; test++) {
      float push_distance = test == 0 ? search.push_distance : 0;
      // Other moving bodies soon stop a push, so a push does not reach far among them.
      float extra = is_fixed ? push_distance
                             : min(max(push_distance, shared_translation(own, swept)),
                                   0.4 * v3_max_component(own.extent));
      SatResult sat = box_sat(own, swept, pair_margin + extra, FACE_AXES);
      if (own_radius < 1e30 && sat.within_margin) {
        sat.within_margin =
            nearest_approach(own, swept) - own_radius - hull_sphere_radius(other, swept) <
            margin - own.angular_reach + extra;
      }
      is_new =
          (sat.within_margin && (!sat.edge_only || (push_distance > 0 && is_fixed))) == (test == 0);
      strikes = sat.overlaps;
    }
    if (is_new && !are_jointed(moves ? slot : other, moves ? other : slot)) {
      float impact_distance =
          !is_fixed && strikes ? length(swept.translation - own.translation) : 0;
      fastest = max(fastest, impact_distance);
      if (is_rammed(swept.extent, impact_distance)) {
        atomicMax(tick_states[other].push_distance, floatBitsToUint(impact_distance));
      }
      SHORTLISTED(kept++) = other;
    }
  }
  search.shortlist_count = kept;
  return fastest;
}

// Moves a filtered shortlist into the neighbour pool, from entry `first`, which may be
// POOL_NO_ROOM.
void search_emit_neighbours(inout PairSearch search, uint first) {
  uint slot = search.slot;
  uint count = first != POOL_NO_ROOM ? search.shortlist_count : 0;
  bool moves = search.aabb.rank >= RANK_DYNAMIC;
  bool sleeps = worlds[tick_states[slot].world].sleeps != 0;
  uint neighbour_hash = 0;
  KEEP_LOOP for (uint i = 0; i < count; i++) {
    uint other = SHORTLISTED(i);
    NEIGHBOUR_WORD(first + i, 0) = slot;
    NEIGHBOUR_WORD(first + i, 1) = other;
    neighbour_hash += sleeps ? neighbour_hash_term(other) : 0;
    if (swept_aabbs[other].rank >= RANK_DYNAMIC) {
      atomicOr(tick_states[other].flags, TICK_PAIRED);
      if (sleeps) {
        atomicAdd(tick_states[other].neighbour_hash, neighbour_hash_term(slot));
      }
      if (sleeps || measures_islands()) {
        islands_union(moves ? slot : other, other);
      }
    }
  }
  if (count > 0) {
    atomicOr(tick_states[slot].flags, TICK_PAIRED);
  }
  if (neighbour_hash != 0) {
    atomicAdd(tick_states[slot].neighbour_hash, neighbour_hash);
  }
  search.shortlist_count = 0;
}
