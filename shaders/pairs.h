// The records of collisions between bodies, from the broad phase to the solver. Only Rest and
// CacheEntry outlast a tick. Where in its buffer a pair lands varies from run to run, and nothing
// depends on it.
//
// Records are whole multiples of 16 bytes, which a kernel reaches in one access, and what one
// kernel writes stands together.
#ifndef JOUNCE_SHADERS_PAIRS_H
#define JOUNCE_SHADERS_PAIRS_H

#include "shaders/layout.h"

// ---- Broad phase

#define BOUND_STEPS_PER_METRE 1024
// A cell links its bodies in chains of this many, so that one invocation can walk a chain.
#define CHAIN_LENGTH 128u

// The box that a body sweeps in this tick.
STRUCT(Bound) {
  Int3 low;
  Int3 high;
  uint32_t next; // in its chain: a slot plus 1, or 0
  uint32_t filter_bits;
  uint32_t rank; // its index, with the flags below
  uint32_t padding[3];
};

#define RANK_DYNAMIC 0x80000000u
#define RANK_MESH 0x40000000u

// An entry of the hash table of occupied cells, for one chain. Zeros are an empty one.
STRUCT(GridCell) {
  uint64_t key;
  uint32_t head;  // a slot plus 1
  uint32_t count; // of the whole cell, in its first chain
};

#define IS_LIVE 1u
#define IS_NEAR_GROUND 2u
#define IS_PAIRED 4u           // with another body
#define IS_JOINED 8u           // it goes through the many-body solver
#define IS_STIRRED 16u         // of an island's root: some member is not at rest
#define IS_ON_FIELDS 32u       // solid ones: with its wheels, or
#define IS_TOUCHING_FIELDS 64u // with its hull
#define IS_JOINTED 128u
#define IS_MOTORED 256u // by a motor that is not stalled
#define IS_RIDDEN 512u  // a wheel may stand on it
#define IS_STILL 1024u  // it is where it came to rest, with the same company
#define IS_ASLEEP 2048u
#define IS_NOT_FINITE 4096u        // in place of IS_LIVE
#define IS_ON_BODY 8192u           // one of its wheels has a footing on another body, or
#define IS_ON_ROUGH_TERRAIN 16384u // on terrain that the wheel's ray will not do for
#define IS_CARRIED 32768u          // it lies overturned, and moves with a body next to it
// The bits from here up count the wheels that meet it as debris.
#define ONE_WHEEL_ON_DEBRIS 0x100000u

// All but the last three are made anew in each tick.
STRUCT(Standing) {
  uint32_t flags;
  uint32_t world;
  uint32_t index;
  uint32_t name;    // the index, and a byte that changes with the generation and with a teleport
  uint32_t island;  // a slot that is nearer the island's root
  uint32_t company; // a sum over its neighbours and controls
  uint32_t shove;   // the bits of a float: how far a faster body may push it
  uint32_t first_joint; // see JointEnd.next
  uint32_t terrain_pair;
  uint32_t field_pair;  // or FIELD_NONE
  uint32_t blasts_felt; // of the staged ones, by apply.comp; 0 between submissions
  uint32_t padding;
  uint32_t cache_stamp;  // of its valid entries in the contact cache,
  uint32_t cache_digest; // and a sum over them, for the state hash
  Rest rest;
};

// ---- Contacts. Room is counted in manifolds, and a pair takes one or two.

#define MANIFOLD_SPOTS 4u
#define PAIR_MAX_SPOTS 8u
// In place of a pair's second body.
#define SLOT_FIELDS 0xfffffffeu
#define SLOT_TERRAIN 0xffffffffu

#define PAIR_B_MOVES 1u
#define PAIR_B_DRIFTS 2u   // it is kinematic, and has a velocity
#define PAIR_IS_JOINTED 4u // either body is
#define PAIR_REPORTS 8u    // either body has a threshold
#define PAIR_BOUNCES 16u   // it has restitution, and some spot approaches fast enough
#define PAIR_RAMPS 32u     // see solve/static_friction.glsl
// Above the traits: the most sweeps, for each manifold in each stage.
#define PAIR_SWEEPS_SHIFT 16u

// It stands at the number of its first manifold. Coordinates are in world axes, from a's centre of
// mass at the start of the tick.
STRUCT(Pair) {
  uint32_t a; // never static
  uint32_t b;
  uint32_t traits;
  uint32_t count;   // of spots
  uint32_t pressed; // a bit for each spot that has pushed in this tick,
  uint32_t landing; // and for each that strikes, until it has come down on the surface
  uint32_t manifolds;
  float work;    // J that its impulses have done in this tick; kept only if it bounces
  Vec3 b_center; // for the fields, their velocity instead
  float a_radius;
  float friction;
  float hertz;
  Blow blow; // kept only if it reports
};

// One point of contact. The narrow phase leaves a point of a's surface in `anchor_a`, the normal,
// and the separation in `clearance`; solve/prepare.comp makes the rest.
STRUCT(Spot) {
  Vec3 anchor_a;   // on a round body, on its core, so that rolling does not move it
  float clearance; // from anchor_b to b's surface
  Vec3 normal;
  Vec3 anchor_b;
};

STRUCT(Push) {
  Vec3 impulse;
  float approach_speed;
};

STRUCT(Manifold) {
  Spot spots[MANIFOLD_SPOTS];
  Push pushes[MANIFOLD_SPOTS];
};

// A spot that pressed, kept for the next tick to start from.
STRUCT(CachedPoint) {
  Vec3 impulse;
  uint32_t place; // three times 10 bits, across a's size
};

// One manifold's worth of them; see solve/contact_cache.glsl. Zeros are an empty entry.
STRUCT(CacheEntry) {
  uint64_t key;
  uint32_t stamp;
  uint32_t count;
  CachedPoint points[MANIFOLD_SPOTS];
};

// `other` is the second body's name, SLOT_TERRAIN or SLOT_FIELDS, and `part` is 0 or 1.
SHARED uint64_t cache_key(uint32_t slot, uint32_t other, uint32_t part) {
  return TO_UINT64(2u * (slot + 1u) + part) << 32u | other;
}

SHARED uint32_t cache_key_slot(uint64_t key) { return TO_UINT(key >> 33u) - 1u; }

SHARED uint32_t cache_key_part(uint64_t key) { return TO_UINT(key >> 32u) & 1u; }

// ---- The solver

// Sums that many invocations add to: integers, so that the order does not matter.
#define OWED_STEPS 4294967296.0f
STRUCT(Owed) { uint64_t sums[6]; };

#define MOVER_IS_WHEELED 1u
#define MOVER_IS_FORCED 2u
#define MOVER_IS_OWED 4u // by joints or engines, in every substep
#define MOVER_IS_OWED_BY_WHEELS 8u

// A body while the solver moves it: all that a substep needs of most, in one line of the cache.
STRUCT(Mover) {
  Quat orientation; // of its principal axes
  Vec3 center;      // from where the tick found it
  float inverse_mass;

  Vec3 velocity;
  Vec3 angular_velocity;
  uint32_t crowd;   // its pairs that have no colour
  uint32_t pressed; // spots

  Vec3 inverse_inertia;
  uint32_t traits;
  float linear_damping;
  float angular_damping;
  uint32_t world;
  uint32_t model;

  Vec3 carried_velocity; // what its pairs that have a colour start the next substep with
  Vec3 carried_spin;
  uint32_t riders;          // wheels that stand on it
  uint32_t first_fixed_box; // see collide/seam_links.glsl
};

// See collide/debris.glsl.
STRUCT(DebrisKeys) {
  uint64_t normal;
  uint64_t slot;
};

// The rest of a mover.
STRUCT(Dealings) {
  Intent intent;
  Owed by_contacts; // velocity, then angular velocity
  // Impulse, then moment, each over the mass. Before the substeps, what hover cars shy away by.
  Owed by_wheels;
  uint64_t footings[MAX_WHEELS];       // of the last casts; see collide/footing.h
  uint32_t supports[MAX_WHEELS];       // the slots that those name
  uint64_t first_footings[MAX_WHEELS]; // or a hover car's walls; see level/walls.h
  DebrisKeys debris[MAX_WHEELS];
};

// A mover in the colouring.
STRUCT(Contender) {
  uint64_t claims[2];
  uint32_t colours;
  uint32_t degree;
  uint32_t index; // its standing's
  uint32_t padding;
};

#endif
