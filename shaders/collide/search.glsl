// One body's search for the neighbours that it owns a pair with. It walks a chain of bounds until
// its shortlist is full, sifts that by the oriented boxes, and goes on. What passes joins its
// island and goes into the pool of neighbours.
//
// A body that is about to be rammed searches a second time, for what it could be pushed into. That
// search has a `shove`, and adds only the pairs that the first has passed over.
#include "shaders/collide/grid.glsl"
#include "shaders/collide/islands.glsl"
#include "shaders/collide/swept.glsl"
#include "shaders/list.glsl"

#include "shaders/collide/parting.glsl"
#include "shaders/pools.glsl"

#define SHORTLIST_LENGTH 16u

shared uint shortlists[SHORTLIST_LENGTH * gl_WorkGroupSize.x];
#define SHORTLISTED(at) shortlists[(at) * gl_WorkGroupSize.x + gl_LocalInvocationID.x]

struct Search {
  uint slot;
  Bound bound;
  float shove; // m
  uint listed; // entries of the shortlist
};

// Which of two bodies of one grid owns their pair. In a stack built from the ground up each box
// then owns those under it. Meshes in a heap have more neighbours, in no order, and share them
// evenly.
bool outranks(uint own, uint other) {
  uint toss = (own & other & RANK_MESH) != 0 ? (own ^ other) * 0x9e3779b1u >> 31 : 0;
  return toss == 0 ? other < own : other > own;
}

bool bounds_overlap(Bound own, int room, Bound other) {
  return all(lessThanEqual(ivec_of(own.low) - room, ivec_of(other.high))) &&
         all(lessThanEqual(ivec_of(other.low), ivec_of(own.high) + room));
}

// How far beyond its bound it looks in one grid. Much smaller bodies are not worth a shove's reach.
int search_room(Search search, int level) {
  return min(int(search.shove * BOUND_STEPS_PER_METRE), 2 << level);
}

// Shortlists the bodies of a chain, from `next` on. Returns where it has stopped; 0 at the end.
uint walk_chain(inout Search search, int level, uint next) {
  Bound own = search.bound;
  int room = search_room(search, level);
  bool is_coarser = level > bound_level(own);
  KEEP_LOOP while (next != 0 && search.listed < SHORTLIST_LENGTH) {
    Bound other = bounds[next - 1];
    if (bounds_overlap(own, room, other) && (is_coarser || outranks(own.rank, other.rank)) &&
        (own.rank | other.rank) >= RANK_DYNAMIC &&
        filters_meet(own.filter_bits, other.filter_bits)) {
      SHORTLISTED(search.listed++) = next - 1;
    }
    next = other.next;
  }
  return next;
}

bool is_shoved(vec3 extent, float blow) {
  return blow > 0.5 * min(extent.x, min(extent.y, extent.z));
}

// Whether a joint keeps a moving body from meeting another. It has at most 32 joints.
bool are_jointed(uint mover, uint other) {
  bool found = false;
  KEEP_LOOP for (uint next = standings[mover].first_joint; next != 0 && !found;) {
    uint side = uint(joints[next - 1].settings.slots[1] == mover);
    found = joints[next - 1].settings.slots[1 - side] == other;
    next = joints[next - 1].ends[side].next;
  }
  return found;
}

// Keeps the bodies whose boxes come near. Returns how far the fastest that strikes it moves.
float sift_shortlist(inout Search search) {
  uint slot = search.slot;
  Body body = bodies[slot];
  Swept own = swept_reach(slot, body, body.position);
  float own_width = own.extent.x;
  float margin = world_margin(standings[slot].world) + own.swing;
  float fastest = 0;
  bool moves = search.bound.rank >= RANK_DYNAMIC;
  uint kept = 0;
  KEEP_LOOP for (uint i = 0; i < search.listed; i++) {
    uint other = SHORTLISTED(i);
    Bound bound = bounds[other];
    bool is_fixed = bound.rank < RANK_DYNAMIC;
    Swept swept = swept_reach(other, bodies[other], body.position);
    // Steered wheels reach out for kerbs and debris. Counting them between vehicles would give a
    // jam a fifth more pairs.
    own.extent.x = own_width;
    if (solids[slot].role != solids[other].role) {
      own.extent.x += steering_overhang(slot);
      swept.extent.x += steering_overhang(other);
    }
    bool is_new = true;
    bool strikes = false;
    // The second test is the first search's, which must have failed.
    uint tests = search.shove > 0 && bounds_overlap(search.bound, 0, bound) ? 2 : 1;
    KEEP_LOOP for (uint test = 0; test < tests && is_new; test++) {
      float shove = test == 0 ? search.shove : 0;
      // Other moving bodies soon stop a shove, so it does not reach far among them.
      float extra =
          is_fixed ? shove : min(max(shove, common_move(own, swept)), 0.4 * v3_largest(own.extent));
      Parting parting = boxes_part(own, swept, margin + swept.swing + extra, FACE_AXES);
      is_new = (parting.meets && (!parting.glancing || (shove > 0 && is_fixed))) == (test == 0);
      strikes = parting.strikes;
    }
    if (is_new && !are_jointed(moves ? slot : other, moves ? other : slot)) {
      float blow = !is_fixed && strikes ? length(swept.move - own.move) : 0;
      fastest = max(fastest, blow);
      if (is_shoved(swept.extent, blow)) {
        atomicMax(standings[other].shove, floatBitsToUint(blow));
      }
      SHORTLISTED(kept++) = other;
    }
  }
  search.listed = kept;
  return fastest;
}

// Empties a shortlist that has been sifted into the pool of neighbours, from entry `first`. That
// may be NO_ROOM.
void meet_neighbours(inout Search search, uint first) {
  uint slot = search.slot;
  uint count = first != NO_ROOM ? search.listed : 0;
  bool moves = search.bound.rank >= RANK_DYNAMIC;
  bool sleeps = worlds[standings[slot].world].sleeps != 0;
  uint company = 0;
  KEEP_LOOP for (uint i = 0; i < count; i++) {
    uint other = SHORTLISTED(i);
    NEIGHBOUR_WORD(first + i, 0) = slot;
    NEIGHBOUR_WORD(first + i, 1) = other;
    company += sleeps ? company_of(other) : 0;
    if (bounds[other].rank >= RANK_DYNAMIC) {
      atomicOr(standings[other].flags, IS_PAIRED);
      if (sleeps) {
        atomicAdd(standings[other].company, company_of(slot));
        islands_join(moves ? slot : other, other);
      }
    }
  }
  if (count > 0) {
    atomicOr(standings[slot].flags, IS_PAIRED);
  }
  if (company != 0) {
    atomicAdd(standings[slot].company, company);
  }
  search.listed = 0;
}
