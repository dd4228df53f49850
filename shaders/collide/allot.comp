#version 460
// Reads shortlists, islands and tallies. Puts unstirred islands to sleep, and gives the pairs of
// the other bodies their room and their places in the narrow phase's lists. An invocation handles
// one slot.
//
// If a world asks for more than its room, each of its bodies gets an equal share, and spends it on
// the terrain and the fields first, then on static bodies. So what is dropped depends on that world
// alone.
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#include "shaders/page.glsl"

#include "shaders/collide/grid.glsl"
#include "shaders/collide/islands.glsl"
#include "shaders/collide/pairing.glsl"
#include "shaders/collide/swept.glsl"
#include "shaders/features.h"
#include "shaders/field/detail.glsl"
#include "shaders/list.glsl"
#include "shaders/solve/owed.glsl"

layout(constant_id = SIZE_SIMD) const uint simd_width = 32;

bool is_awake(uint slot, uint world) {
  return solids[slot].role != ROLE_STATIC &&
         (worlds[world].sleeps == 0 || slot_is(island_root(slot), IS_STIRRED));
}

// Impulses act where a's surface is, so a is the body that can slide or roll the farthest for its
// size. The choice is the same in every tick.
bool leads(uint one, uint other) {
  vec4 first = vec4(solids[one].role == ROLE_STATIC, !form_is_round(solids[one].form),
                    v3_largest(solids[one].hull.extent), standings[one].index);
  vec4 second = vec4(solids[other].role == ROLE_STATIC, !form_is_round(solids[other].form),
                     v3_largest(solids[other].hull.extent), standings[other].index);
  return dot(sign(second - first), vec4(8, 4, 2, 1)) > 0;
}

// The next of this body's entries in the list of pairs.
uint next_listed;

// Returns the first manifold of some pairs. A subgroup reserves for all its bodies at once.
uint reserve(uint manifolds, uint pair_count) {
  uvec2 before = subgroupExclusiveAdd(uvec2(manifolds, pair_count));
  uvec2 all = subgroupAdd(uvec2(manifolds, pair_count));
  uvec2 first = uvec2(0);
  if (subgroupElect() && all.y > 0) {
    first.x = atomicAdd(counters.manifolds, all.x);
    LISTING_GROW(counters.lists[LIST_PAIRS], LIST_GROUP, first.y, all.y)
  }
  first = subgroupBroadcastFirst(first) + before;
  next_listed = list_start(LIST_PAIRS) + first.y;
  return first.x;
}

// `list` is the team kernel's that finds its contacts, or LIST_PAIRS if there is none.
void open_pair(uint pair, uint a, uint b, uint manifolds, uint list) {
  pairs[pair].a = a;
  pairs[pair].b = b;
  pairs[pair].traits = pairs[pair].count = pairs[pair].pressed = pairs[pair].landing = 0;
  pairs[pair].manifolds = manifolds;
  pairs[pair].work = 0;
  lists[next_listed++] = pair;
  if (list == LIST_PROBED) {
    list_append(LIST_PROBED, pair);
  }
  if (list == LIST_GROUNDED) {
    list_append(LIST_GROUNDED, pair);
  }
  if (list == LIST_LEVELS) {
    list_append(LIST_LEVELS, pair);
  }
}

void list_hull(uint slot, bool wanted) {
  if (wanted) {
    UNROLL for (uint i = 0; i < HULL_QUARTERS; i++) { gathered[slot][i] = KEY_NONE; }
    uint count = list_append(LIST_HULLS, slot) + 1;
    uint groups = max(min(count, GATHER_HULLS_PER_LANE * simd_width),
                      (count * GATHER_LEAST_LANES - 1) / simd_width + 1);
    atomicMax(counters.gather_groups[0], min(groups, MAX_GROUPS));
    atomicMax(counters.draw_arguments[1], count);
  }
}

void list_hover(uint slot, uint world) {
  bool may_ride = worlds[world].floor_count > 0 && slot_is(slot, IS_PAIRED);
  uint detail = senses[slot].hover.detail = may_ride ? DETAIL_NEAR : choose_detail(slot, world);
  if (detail == DETAIL_FAR) {
    list_append(LIST_SENSE_FAR, slot);
  } else {
    list_append(LIST_SENSE_NEAR, slot);
  }
  if (slot_is(slot, IS_PAIRED)) {
    dealings[slot].by_wheels = NOTHING_OWED;
  }
}

void main() {
  Page page = pages[page_number()];
  uint slot = page_slot(page);
  if (!slot_is(slot, IS_LIVE)) {
    return;
  }
  uint form = solids[slot].form;
  uint role = solids[slot].role;
  bool awake = is_awake(slot, page.world);
  standings[slot].rest.asleep = uint(!awake && role != ROLE_STATIC);
  if (!awake && role != ROLE_STATIC) {
    bodies[slot].velocity = bodies[slot].angular_velocity = vec3(0);
  }
  bool grounded = awake && slot_is(slot, IS_NEAR_GROUND);
  list_hull(slot, grounded && form == FORM_BOX);
  bool has_rays =
      role == ROLE_WHEELED || (role == ROLE_HOVER && worlds[page.world].floor_count > 0);
  if (awake && has_rays && slot_is(slot, IS_PAIRED) && !slot_is(slot, IS_ON_FIELDS)) {
    UNROLL for (uint i = 0; i < MAX_WHEELS; i++) { dealings[slot].footings[i] = KEY_NONE; }
  }

  if (awake && role == ROLE_HOVER) {
    list_hover(slot, page.world);
  }

  uint room = worlds[page.world].manifolds;
  room = tallies[page.world].manifolds > room ? room / worlds[page.world].body_count : room;
  uint listed = awake || role == ROLE_STATIC ? standings[slot].listed : 0;
  uint manifolds = grounded ? TERRAIN_MANIFOLDS : 0;
  // A hover car needs no pair with the fields unless it may go through the many-body solver.
  bool on_fields =
      awake && may_touch_fields(slot) && slot_is(slot, IS_PAIRED | IS_NEAR_GROUND | IS_JOINED);
  uint dropped = uint(on_fields && manifolds + TERRAIN_MANIFOLDS > room);
  on_fields = on_fields && dropped == 0;
  manifolds += on_fields ? TERRAIN_MANIFOLDS : 0;
  uint granted = 0; // a bit for each entry of the shortlist
  KEEP_LOOP for (uint i = 0; i < listed; i++) {
    uint other = SHORTLISTED(slot, i);
    uint needed = manifolds_between(form, solids[other].form);
    bool wanted = awake || is_awake(other, page.world);
    bool fits = manifolds + needed <= room;
    granted |= uint(wanted && fits) << i;
    manifolds += wanted && fits ? needed : 0;
    dropped += uint(wanted && !fits);
  }
  drop_pairs(page.world, dropped);

  uint pair = reserve(manifolds, uint(grounded) + uint(on_fields) + bitCount(granted));
  standings[slot].first_pair = pair;
  standings[slot].pair_end = pair + manifolds;
  if (grounded) {
    open_pair(pair, slot, SLOT_TERRAIN, TERRAIN_MANIFOLDS,
              form == FORM_BOX ? LIST_PAIRS : LIST_GROUNDED);
    pair += TERRAIN_MANIFOLDS;
  }
  standings[slot].field_pair = on_fields ? pair : FIELD_NONE;
  if (on_fields) {
    open_pair(pair, slot, SLOT_FIELDS, TERRAIN_MANIFOLDS, LIST_PAIRS);
    pair += TERRAIN_MANIFOLDS;
  }
  KEEP_LOOP for (; granted != 0; granted &= granted - 1) {
    uint other = SHORTLISTED(slot, findLSB(granted));
    uint needed = manifolds_between(form, solids[other].form);
    bool first = leads(slot, other);
    uint list = forms_are_exact(form, solids[other].form) ? LIST_PAIRS : LIST_PROBED;
    open_pair(pair, first ? slot : other, first ? other : slot, needed,
              max(form, solids[other].form) == FORM_LEVEL ? LIST_LEVELS : list);
    pair += needed;
  }
}
