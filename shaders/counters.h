// What the kernels of one submission count, and the lists of work that they pass on.
#ifndef JOUNCE_SHADERS_COUNTERS_H
#define JOUNCE_SHADERS_COUNTERS_H

#include "shaders/pools.h"
#include "shaders/prelude.h"

#define MAX_GROUPS 65535u
// Invocations in a workgroup that shares out a list, and in one that takes a single item.
#define LIST_GROUP 64u
#define TEAM_SIZE 32u
#define ROUGH_LANES 4u // that share out the wheels of a vehicle on rough terrain
// The specialization constants, which differ by device: three sizes of workgroup, and whether it
// cuts long loops short. See gpu/device.c.
#define SIZE_SIMD 0
#define SIZE_CONTACTS 1
#define SIZE_COLOUR 2
#define CONSTANT_CAPS_LOOPS 3
#define CONSTANT_COUNT 4
// Most footprints have a few samples. So once there are this many hulls for each lane of the
// gatherer's workgroup, which fills the device, a quad gets only a few lanes.
#define GATHER_HULLS_PER_LANE 64u
#define GATHER_LEAST_LANES 4u

// Pairs of one colour share no moving body. The last is for those that found none.
#define COLOUR_COUNT 32u
#define COLOUR_NONE 31u
#define COLOUR_ROUNDS 48u
#define LEVEL_COUNT 32

// The lists that the broad and narrow phases make. Of slots,
#define LIST_HULLS 0u      // boxes that may touch the terrain
#define LIST_SENSE_NEAR 1u // all waking hover cars, by their level of detail
#define LIST_SENSE_FAR 2u
#define LIST_ROUGH 3u // wheeled vehicles that may be on rough terrain
// and of pairs.
#define LIST_PAIRS 4u
#define LIST_PROBED 5u      // with a mesh or a capsule
#define LIST_GROUNDED 6u    // of the terrain and anything but a box
#define LIST_LEVELS 7u      // with a level,
#define LIST_LEVELLED 8u    // and those of them whose first body may touch it
#define LIST_WHEEL_PAIRS 9u // in which a wheel or a hover engine may meet the other body
// Those that the solver makes. Of slots, with each waking body in one of the first five,
#define LIST_LONE_NEAR 10u
#define LIST_LONE_CLEAR 11u
#define LIST_GLIDE_NEAR 12u // hover cars that are no movers
#define LIST_GLIDE_FAR 13u
#define LIST_MOVERS 14u
#define LIST_DRIVERS 15u  // the movers whose wheels have only to do with the terrain,
#define LIST_PUSHED 16u   // all the others,
#define LIST_RIDERS 17u   // the wheeled ones among those,
#define LIST_HOVERING 18u // and the hover cars
// and of pairs.
#define LIST_TOUCHING 19u
#define LIST_UNCOLOURED 20u // two lists, which the rounds take in turn
#define LIST_PLACES 22u     // by a pair's number: its place in its colour, then that colour
#define LIST_SORTED 23u     // by colour
#define LIST_COUNT 24u

#define LIST_FIRST_LATE LIST_LONE_NEAR

// The slots that may meet a solid field: wheeled vehicles, and then all of them by their form.
#define SOLID_LIST_WHEELS 0u
#define SOLID_LIST_ROUND 1u
#define SOLID_LIST_BOXES 2u
#define SOLID_LIST_MESHES 3u
#define SOLID_LIST_COUNT 4u

// The stages of the kernels that split large pairs into parts; see collide/split.glsl.
#define NARROW_WHOLE_PAIRS 0u
#define NARROW_FIRST_LOOK 1u // only levels have this one
#define NARROW_PARTS 2u

// Where a list starts in their buffer.
SHARED uint32_t list_offset(uint32_t list, uint32_t slots, uint32_t manifolds) {
  uint32_t early = list < LIST_PAIRS ? list : LIST_PAIRS;
  uint32_t late = list < LIST_TOUCHING ? list : LIST_TOUCHING;
  uint32_t of_slots = early + (late > LIST_FIRST_LATE ? late - LIST_FIRST_LATE : 0u);
  return of_slots * slots + (list - of_slots) * manifolds;
}

// The length of a list, after the arguments of the dispatch that covers it.
STRUCT(Listing) {
  uint32_t groups[3];
  uint32_t count;
};

// What one world gave a tick to do. A list of them, by place, follows the counters.
STRUCT(Tally) {
  uint32_t pairs;
  uint32_t tests; // of the narrow phase, in about the work of one between two boxes
  uint32_t spots;
  uint32_t awake;
};

STRUCT(Counters) {
  uint64_t hash;
  uint64_t dropped_pairs;
  uint32_t report_count;
  uint32_t overflowed;           // a bit for each pool that was too small
  uint32_t cache_entries;        // that were added to the contact cache, or listed from it
  uint32_t colours;              // a bit for each that is used
  uint32_t levels;               // the same for the broad phase's grids
  uint32_t one_group[3];         // arguments of a dispatch that runs only if some pair touches
  uint32_t gather_groups[3];     // of the compute gatherer's
  uint32_t draw_arguments[4];    // and of the raster gatherer's draw
  uint32_t has_restless_fixture; // a static body has drifted, or counted down a force
  Listing pools[POOL_COUNT];     // what was asked of each
  Listing crossings;
  Listing lists[LIST_UNCOLOURED];
  Listing solid_lists[SOLID_LIST_COUNT];
  Listing rounds[COLOUR_ROUNDS + 1u];
  Listing coloured[COLOUR_COUNT];
  int32_t level_sizes[LEVEL_COUNT][4];  // of the largest bound in each, along three axes
  uint32_t colour_starts[COLOUR_COUNT]; // in the list buffer
};

#endif
