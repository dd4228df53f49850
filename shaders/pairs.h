// The records of collisions between bodies, from the broad phase to the solver. Only SleepState and
// the contact cache outlast a tick. A pair's index in its buffer varies from run to run, and no
// result depends on it.
//
// Records are whole multiples of 16 bytes, which a kernel reaches in one access, and the members
// that one kernel writes are adjacent.
#ifndef JOUNCE_SHADERS_PAIRS_H
#define JOUNCE_SHADERS_PAIRS_H

#include "shaders/layout.h"

// ---- Broad phase

#define BOUND_STEPS_PER_METRE 1024
// A cell links its bodies in chains of this many, so that one invocation can walk a chain.
#define CHAIN_LENGTH 128u

// The AABB that a body sweeps in this tick, in steps of AABB_STEPS_PER_METRE.
STRUCT(Bound) {
  Int3 low;
  Int3 high;
  uint32_t next; // the next in its cell's chain: a slot plus 1, or 0
  uint32_t filter_bits;
  uint32_t rank; // the body's index in its world, with the RANK_ flags
  uint32_t padding[3];
};

#define RANK_DYNAMIC 0x80000000u
#define RANK_MESH 0x40000000u

// An entry of the hash table of occupied cells, for one chain. An empty entry is all zeros.
STRUCT(GridCell) {
  uint64_t key;
  uint32_t head;  // a slot plus 1
  uint32_t count; // bodies in the whole cell; kept in the cell's first chain
};

// BodyTickState.flags.
#define IS_LIVE 1u
#define IS_NEAR_GROUND 2u
#define IS_PAIRED 4u           // with another body
#define IS_JOINED 8u // it goes through the many-body solver
#define IS_STIRRED 16u // on an island's root: some member is not at rest
#define IS_ON_FIELDS 32u // its wheels or its hull touch a solid field
#define IS_TOUCHING_FIELDS 64u // its hull touches a solid field
#define IS_JOINTED 128u
#define IS_MOTORED 256u // a joint motor that is not stalled drives it
#define IS_RIDDEN 512u  // a wheel may stand on it
#define IS_STILL 1024u // it is where it came to rest, with the same neighbours
#define IS_ASLEEP 2048u
#define IS_NOT_FINITE 4096u // set in place of TICK_LIVE
#define IS_ON_BODY 8192u // one of its wheels stands on another body
#define IS_ON_ROUGH_TERRAIN 16384u // a wheel is on terrain too rough for a ray cast
#define IS_CARRIED 32768u          // it lies overturned, and moves with a body next to it
// The bits from this one up count the wheels that treat the body as debris.
#define ONE_WHEEL_ON_DEBRIS 0x100000u

// What a tick knows about a slot. All but the last three members are rebuilt in each tick.
STRUCT(Standing) {
  uint32_t flags;
  uint32_t world;
  uint32_t index;
  uint32_t name; // the index, and a byte that changes with the generation and with a teleport
  uint32_t island; // the union-find parent: a slot nearer the island's root
  uint32_t company; // a sum over its neighbours and controls
  uint32_t shove; // the bits of a float: how far a faster body may push it
  uint32_t first_joint; // see JointEnd.next
  uint32_t terrain_pair;
  uint32_t field_pair; // FIELD_NONE if it has no pair with the fields
  uint32_t blasts_felt; // of the staged explosions, by logic/apply.comp; 0 between submissions
  uint32_t padding;
  uint32_t cache_stamp; // the stamp of its valid entries in the contact cache
  uint32_t cache_digest; // a sum over those entries, for the state hash
  Rest rest;
};

// ---- Contacts. The pool is counted in manifolds, and a pair takes one or two.

#define MANIFOLD_SPOTS 4u
#define PAIR_MAX_SPOTS 8u
// These stand in for the slot of a pair's second body.
#define SLOT_FIELDS 0xfffffffeu
#define SLOT_TERRAIN 0xffffffffu

#define PAIR_B_MOVES 1u
#define PAIR_B_DRIFTS 2u // b is kinematic, and has a velocity
#define PAIR_IS_JOINTED 4u // either body has a joint
#define PAIR_REPORTS 8u // either body has a contact threshold
#define PAIR_BOUNCES 16u // it has restitution, and some point approaches fast enough
#define PAIR_RAMPS 32u     // see solve/static_friction.glsl
// The bits of ContactPair.flags from here up hold the most sweeps of a manifold in each stage.
#define PAIR_SWEEPS_SHIFT 16u

// A pair's index is that of its first manifold. Coordinates are in world axes, relative to a's
// centre of mass at the start of the tick.
STRUCT(Pair) {
  uint32_t a; // never static
  uint32_t b;
  uint32_t traits;
  uint32_t count;
  uint32_t pressed; // a bit for each point that has pushed in this tick
  uint32_t landing; // a bit for each point in an impact, until it has reached the surface
  uint32_t manifolds;
  float work; // J that its impulses have done in this tick; kept only with PAIR_BOUNCES
  Vec3 b_center; // for SLOT_FIELDS, the fields' velocity instead
  float a_radius;
  float friction;
  float hertz;
  Blow blow; // kept only with PAIR_REPORTS
};

// One contact point. The narrow phase leaves a point of a's surface in `anchor_a`, the normal, and
// the separation in `clearance`. solve/prepare.comp then moves the anchors into the bodies'
// principal axes.
STRUCT(Spot) {
  Vec3 anchor_a; // on a round body it lies on the core, so that rolling does not move it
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

// A point that pushed, kept to warm start the next tick.
STRUCT(CachedPoint) {
  Vec3 impulse;
  uint32_t place; // from a's centre of mass: 10 bits for each axis, scaled to a's size
};

// The cached points of one manifold; see solve/contact_cache.glsl. An empty entry is all zeros.
STRUCT(CacheEntry) {
  uint64_t key;
  uint32_t stamp;
  uint32_t count;
  CachedPoint points[MANIFOLD_SPOTS];
};

// `other` is the second body's `cache_id`, SLOT_TERRAIN or SLOT_FIELDS. `part` is the manifold, 0
// or 1.
SHARED uint64_t cache_key(uint32_t slot, uint32_t other, uint32_t part) {
  return TO_UINT64(2u * (slot + 1u) + part) << 32u | other;
}

SHARED uint32_t cache_key_slot(uint64_t key) { return TO_UINT(key >> 33u) - 1u; }

SHARED uint32_t cache_key_part(uint64_t key) { return TO_UINT(key >> 32u) & 1u; }

// ---- The solver

// A linear and an angular sum that many invocations add to. They are in fixed point, so that the
// order of the additions does not matter.
#define OWED_STEPS 4294967296.0f
STRUCT(Owed) { uint64_t sums[6]; };

#define MOVER_IS_WHEELED 1u
#define MOVER_IS_FORCED 2u
#define MOVER_IS_OWED 4u // joints or hover engines add to its accumulator in every substep
#define MOVER_IS_OWED_BY_WHEELS 8u

// A body while the solver moves it. One cache line holds all that a substep needs of most bodies.
STRUCT(Mover) {
  Quat orientation; // of its principal axes
  Vec3 center; // relative to its position at the start of the tick
  float inverse_mass;

  Vec3 velocity;
  Vec3 angular_velocity;
  uint32_t crowd; // its pairs of COLOUR_OVERFLOW
  uint32_t pressed;

  Vec3 inverse_inertia;
  uint32_t traits;
  float linear_damping;
  float angular_damping;
  uint32_t world;
  uint32_t model;

  // The change of velocity with which its coloured pairs warm start the next substep.
  Vec3 carried_velocity;
  Vec3 carried_spin;
  uint32_t riders;
  uint32_t first_fixed_box; // see collide/seam_links.glsl
};

// See collide/debris.glsl.
STRUCT(DebrisKeys) {
  uint64_t normal;
  uint64_t slot;
};

// The members of a solver body that few bodies or few kernels need.
STRUCT(Dealings) {
  Intent intent;
  Owed by_contacts; // changes of velocity, then of angular velocity
  // Impulse, then angular impulse, each over the mass. Before the substeps it holds a hover car's
  // change of velocity from field/shy.comp.
  Owed by_wheels;
  uint64_t footings[MAX_WHEELS]; // keys of the casts at the tick's end; see collide/footing.h
  uint32_t supports[MAX_WHEELS]; // the slot that each of `wheel_contacts` hit
  // Keys of the casts at the tick's start, or a hover car's walls; see level/walls.h.
  uint64_t first_footings[MAX_WHEELS];
  DebrisKeys debris[MAX_WHEELS];
};

// A solver body's state in the graph colouring.
STRUCT(Contender) {
  uint64_t claims[2];
  uint32_t colours;
  uint32_t degree;
  uint32_t index; // a copy of BodyTickState.index
  uint32_t padding;
};

#endif
