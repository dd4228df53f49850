// What the kernels of one submission count, and the lists of work that they pass on.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_COUNTERS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_COUNTERS_H

#include "shaders/physics/math/prelude.h"
#include "shaders/physics/records/pools.h"

#define MAX_GROUPS 65535u
// Workgroup sizes: LIST_GROUP if each invocation takes a list item, and ITEM_GROUP if the whole
// workgroup takes one item.
#define LIST_GROUP 64u
#define ITEM_GROUP 32u
#define ROUGH_LANES 4u // invocations that share the wheels of a vehicle on rough terrain
// The ids of the specialization constants, which differ by device: four workgroup sizes, whether
// the device cuts long loops short, and whether a workgroup may wait for one that has started
// before it. See gpu/vulkan/device_limits.c.
#define SIZE_SIMD 0
#define SIZE_CONTACTS 1
#define SIZE_COLOUR 2
#define SIZE_ISLAND 3
#define CONSTANT_CAPS_LOOPS 4
#define CONSTANT_MAY_WAIT 5
#define CONSTANT_COUNT 6
// Most hulls cover only a few terrain samples. So once there are this many hulls for each lane of
// the gatherer's workgroup, which fills the device, a quad gets only a few lanes.
#define GATHER_HULLS_PER_LANE 64u
#define GATHER_LEAST_LANES 4u

// Pairs of one graph colour share no dynamic body. COLOUR_OVERFLOW holds the pairs that could not
// be coloured; see kernels/solver/colour_pairs.comp.
#define COLOUR_COUNT 32u
#define COLOUR_OVERFLOW 31u
#define COLOUR_ROUNDS 48u
#define GRID_LEVEL_COUNT 32

// Lists of slots that the broad and narrow phases make.
#define LIST_HULLS 0u       // boxes that may touch the terrain
#define LIST_SAMPLE_NEAR 1u // awake hover cars, by level of detail
#define LIST_SAMPLE_FAR 2u
#define LIST_ROUGH 3u // wheeled vehicles that may be on rough terrain
// Lists of pairs that the broad and narrow phases make.
#define LIST_PAIRS 4u
#define LIST_PROBED 5u         // with a mesh or a capsule
#define LIST_TERRAIN_PROBED 6u // of the terrain and anything but a box
#define LIST_LEVELS 7u         // with a level
#define LIST_LEVELS_NEAR 8u    // the pairs of LIST_LEVELS whose first body may touch the level
#define LIST_WHEEL_PAIRS 9u    // in which a wheel or a hover engine may hit the other body
#define LIST_TURNING 10u       // with a slender body that turns fast
#define LIST_CONVEX 11u        // of ROUTINE_CONVEX
#define LIST_COMPOUNDS 12u     // with a compound
// Lists of slots that kernels/solver/prepare_bodies.comp makes. Each awake body is in one of the
// first five. A lone vehicle touches no other body, and is stepped by one invocation.
#define LIST_LONE_NEAR 13u
#define LIST_LONE_CLEAR 14u
#define LIST_LONE_HOVER_NEAR 15u // lone hover cars, by level of detail
#define LIST_LONE_HOVER_FAR 16u
#define LIST_SOLVER_BODIES 17u
#define LIST_TERRAIN_VEHICLES 18u   // solver bodies whose wheels touch only smooth terrain
#define LIST_INTEGRATED 19u         // all other solver bodies
#define LIST_SUPPORTED_VEHICLES 20u // the wheeled vehicles of LIST_INTEGRATED
#define LIST_CONTROLLED 21u         // the bodies of LIST_INTEGRATED that have a generic controller
// Lists of pairs that the solver makes.
#define LIST_TOUCHING 22u
#define LIST_UNCOLOURED 23u   // two lists, which the colouring rounds take in turn
#define LIST_PAIR_COLOURS 25u // by pair index: (index within its colour) * COLOUR_COUNT + colour
#define LIST_SORTED 26u       // the touching pairs, sorted by colour
#define LIST_COUNT 27u

#define LIST_NONE 0xffffffffu
#define LIST_FIRST_SOLVER LIST_LONE_NEAR

// Lists of the slots that may touch a solid field: the wheeled vehicles, and then every such body
// by how many samples its shape takes.
#define SOLID_LIST_WHEELS 0u
#define SOLID_LIST_ROUND 1u
#define SOLID_LIST_CONVEX 2u // the other analytic shapes
#define SOLID_LIST_COOKED 3u
#define SOLID_LIST_COUNT 4u

// The stages of the kernels that split large pairs into parts; see
// kernels/narrowphase/pair_splitting.glsl.
#define NARROW_WHOLE_PAIRS 0u
#define NARROW_FIRST_LOOK 1u // only levels have this one
#define NARROW_PARTS 2u

// The stages of kernels/narrowphase/collide_turning.comp.
#define TURNING_CLAIM_PAIRS 0u
#define TURNING_FIND_POINTS 1u
// In place of a pair in LIST_TURNING that keeps the manifold of the ordinary narrow phase.
#define TURNING_DECLINED 0xffffffffu

// The word at which a list starts in the list buffer. A list of slots has room for `slots` items,
// and a list of pairs for `manifolds`.
SHARED uint32_t list_offset(uint32_t list, uint32_t slots, uint32_t manifolds) {
  uint32_t first_slot_lists = list < LIST_PAIRS ? list : LIST_PAIRS;
  uint32_t capped = list < LIST_TOUCHING ? list : LIST_TOUCHING;
  uint32_t slot_lists =
      first_slot_lists + (capped > LIST_FIRST_SOLVER ? capped - LIST_FIRST_SOLVER : 0u);
  return slot_lists * slots + (list - slot_lists) * manifolds;
}

// The arguments of the indirect dispatch that covers a list, and the list's length.
STRUCT(ListHeader) {
  uint32_t groups[3];
  uint32_t count;
};

// The work that one world gave a tick. These are kept by world index.
STRUCT(WorldWorkload) {
  uint32_t pairs;
  uint32_t tests; // narrow phase work, in units of about one box-box test
  uint32_t points;
  uint32_t awake;
};

STRUCT(Counters) {
  uint64_t hash;
  uint64_t dropped_pairs;
  uint32_t report_count;
  uint32_t overflowed;        // a bit for each pool that was too small
  uint32_t cache_entries;     // that were added to the contact cache, or listed from it
  uint32_t colours;           // a bit for each colour in use
  uint32_t grid_levels;       // a bit for each of the broad phase's grids in use
  uint32_t one_group[3];      // arguments of a dispatch that runs only if some pair touches
  uint32_t gather_groups[3];  // arguments of the compute gatherer's dispatch
  uint32_t draw_arguments[4]; // arguments of the raster gatherer's draw
  uint32_t
      has_active_static_body;   // a kinematic body has moved, or a static one counted down a force
  ListHeader pools[POOL_COUNT]; // the entries requested from each pool
  ListHeader crossings;
  ListHeader lists[LIST_UNCOLOURED];
  ListHeader solid_lists[SOLID_LIST_COUNT];
  ListHeader rounds[COLOUR_ROUNDS + 1u];
  ListHeader coloured[COLOUR_COUNT];
  ListHeader colour_batches; // see kernels/solver/by_colour.glsl
  int32_t grid_level_sizes[GRID_LEVEL_COUNT]
                          [4];          // the largest swept AABB in each grid, along three axes
  uint32_t colour_starts[COLOUR_COUNT]; // offsets in the list buffer
  // With CONSTANT_MAY_WAIT: the batches of each round of the colouring that are taken, and done.
  uint32_t round_batches[2][COLOUR_ROUNDS];
};

#endif
