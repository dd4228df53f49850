#version 460
// Reads the pairs with a compound. Allocates a pair for each two children that may touch, or for
// each child that may touch the other body or the terrain, and lists it for the narrow phase. A
// workgroup handles one pair.
//
// Each child of the *outer* shape is looked for in the BVH of the *inner* one. The invocations
// share out those children and, if they are few, the BVH's nodes too.
#include "shaders/kernels/common/store.glsl"

#include "shaders/kernels/narrowphase/narrow_phase.glsl"
#include "shaders/kernels/common/list.glsl"

#include "shaders/kernels/common/box_sat.glsl"
#include "shaders/kernels/common/pools.glsl"
#include "shaders/kernels/common/shape_distance.glsl"
#include "shaders/kernels/compounds/child_pairs.glsl"
#include "shaders/kernels/levels/sweep_volume.glsl"
#include "shaders/physics/terrain/ground.h"

layout(local_size_x = ITEM_GROUP) in;

// What one invocation may find and visit. Past either it leaves out the rest of its children, which
// it takes in a scattered order. Only large compounds that are deep in each other come near these.
#define MAX_CHILD_PAIRS_EACH 192u
#define MAX_CHILD_VISITS 4000u
#define CHILD_LEVEL_VISITS 64u

uint pair;
uint list;
ShapeInstance outer;
ShapeInstance inner;
bool is_a_outer;
shared uint first_child_pair;

uint child_count(ShapeInstance shape) {
  return instance_has(shape, TRAIT_CHILDREN) ? compound_child_count(shape.grid) : 1;
}

// The same motion, told from the box's own middle. That leaves far less to the margin.
SweptBox swept_from_center(SweptBox swept) {
  swept.translation = swept_travel(swept, swept.center);
  swept.mass_center = swept.center;
  swept.angular_reach = length(swept.rotation) * length(swept.extent);
  return swept;
}

// What a hit or a push may add to the motion of a child, and how far its arc leaves its tangent.
float child_slack(SweptBox child, SweptBox other) {
  return 0.5 * length(child.rotation) * child.angular_reach +
         0.25 * length(relative_travel(child, other, child.center));
}

bool may_touch_terrain(ShapeInstance child) {
  uint world = tick_states[pairs[pair].a].world;
  SweptBox swept = swept_from_center(child.swept);
  vec3 span = swept_aabb_extent(swept) + swept.angular_reach + world_margin(world) +
              0.5 * length(swept.rotation) * child.swept.angular_reach +
              0.25 * length(swept.translation);
  Ground ground = ground_around(worlds[world].terrain, bodies[pairs[pair].a].position);
  return footprint_width(ground_footprint(ground, swept.center + min(swept.translation, 0) - span,
                                          swept.center + max(swept.translation, 0) + span)) > 0;
}

// `number` counts among the pairs of children, which start at `first`.
void write_child_pair(uint first, uint number, uint outer_child, uint inner_child) {
  uint manifolds = child_pair_manifolds(list);
  uint at = first + number * manifolds;
  pairs[at].a = pairs[pair].a;
  pairs[at].b = pairs[pair].b;
  pairs[at].flags = PAIR_IS_EXTENDED;
  pairs[at].point_count = 0;
  pairs[at].manifold_count = manifolds;
  pairs[at].parts = is_a_outer ? outer_child | inner_child << 16 : inner_child | outer_child << 16;
  list_append(list, at);
}

// Returns how many pairs this invocation finds. Unless `first` is POOL_NO_ROOM, it also writes
// them, from `number` on.
uint find_children(uint first, uint number) {
  bool is_ground = list == LIST_TERRAIN_PROBED || list == LIST_LEVELS_NEAR;
  uint children = child_count(outer);
  uint runs = is_ground ? 1 : max(ITEM_GROUP / children, 1);
  uint round_bits = findMSB((children - 1) / ITEM_GROUP) + 1;
  float base_margin = is_ground ? 0
                                : world_margin(tick_states[pairs[pair].a].world) +
                                      max(pair_push_distance(pairs[pair].a, pairs[pair].b),
                                          shared_translation(outer.swept, inner.swept));
  uint found = 0;
  uint visits = 0;
  KEEP_LOOP for (uint round = 0; round < 1u << round_bits && visits < MAX_CHILD_VISITS; round++) {
    uint item =
        (bitfieldReverse(round) >> 1 >> 31 - round_bits) * ITEM_GROUP + gl_LocalInvocationID.x;
    if (item >= children * runs) {
      continue;
    }
    ShapeInstance child = child_instance(outer, item / runs);
    SweptBox own = swept_from_center(child.swept);
    float margin = base_margin + own.angular_reach + voxel_size_of(child) +
                   child_slack(child.swept, inner.swept);
    // As the inner shape sees it, the child also swings round with that shape's rotation.
    ChildWalk walk = placed_walk_begin(
        placed_of(inner), placed_of(child), relative_travel(own, inner.swept, own.center),
        margin +
            length(inner.swept.rotation) * min(length(own.extent), length(inner.swept.extent)));
    uint run_nodes = walk.end_node / runs + 1;
    walk.node = item % runs * run_nodes;
    walk.end_node = min(walk.node + run_nodes, walk.end_node);
    KEEP_LOOP while (found < MAX_CHILD_PAIRS_EACH && visits + walk.visits < MAX_CHILD_VISITS &&
                     child_walk_next(geometry_of(inner), walk)) {
      bool is_near;
      if (list == LIST_TERRAIN_PROBED) {
        is_near = may_touch_terrain(child);
      } else if (list == LIST_LEVELS_NEAR) {
        is_near = may_touch_level(child, pairs[pair].a, pairs[pair].b, CHILD_LEVEL_VISITS);
      } else {
        SweptBox other = swept_from_center(child_instance(inner, walk.child).swept);
        is_near = box_sat(own, other, margin + other.angular_reach, FACE_AXES).within_margin;
      }
      if (is_near && first != POOL_NO_ROOM) {
        write_child_pair(first, number + found, item / runs, walk.child);
      }
      found += uint(is_near);
    }
    visits += walk.visits;
  }
  return found;
}

void choose_sides() {
  Position origin = bodies[pairs[pair].a].position;
  ShapeInstance a = shape_instance_of(pairs[pair].a, origin);
  ShapeInstance b = a;
  b.shape_type = SHAPE_BOX;
  if (pairs[pair].b != SLOT_TERRAIN) {
    b = shape_instance_of(pairs[pair].b, origin);
  }
  is_a_outer = list == LIST_TERRAIN_PROBED || list == LIST_LEVELS_NEAR ||
               (instance_has(b, TRAIT_CHILDREN) && child_count(a) <= child_count(b));
  outer = is_a_outer ? a : b;
  inner = is_a_outer ? b : a;
}

void main() {
  FOR_LISTED_PER_GROUP(at, LIST_COMPOUNDS) {
    pair = list_item(LIST_COMPOUNDS, at);
    list = child_pair_list(pair);
    choose_sides();
    // The first pass counts and the second writes. They share one call, so they round alike.
    uint first = POOL_NO_ROOM;
    uvec2 sums = uvec2(0);
    KEEP_LOOP for (uint pass = 0; pass == 0 || (pass == 1 && first != POOL_NO_ROOM); pass++) {
      uint found = find_children(first, sums.x);
      if (pass == 0) {
        sums = group_prefix_sum(found);
        if (gl_LocalInvocationID.x == 0) {
          first_child_pair =
              sums.y > 0 ? pool_allocate(POOL_MANIFOLDS, sums.y * child_pair_manifolds(list))
                         : POOL_NO_ROOM;
          FIRST_CHILD_PAIR(pair) = first_child_pair;
          CHILD_PAIR_COUNT(pair) = first_child_pair != POOL_NO_ROOM ? sums.y : 0;
        }
        barrier();
        first = first_child_pair;
      }
    }
  }
}
