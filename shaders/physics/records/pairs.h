// The records of collisions between bodies, from the broad phase to the solver. Only SleepState and
// the contact cache outlast a tick. A pair's index in its buffer varies from run to run, and no
// result depends on it.
//
// Records are whole multiples of 16 bytes, which a kernel reaches in one access, and the members
// that one kernel writes are adjacent.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_PAIRS_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_PAIRS_H

#include "shaders/physics/records/layout.h"

// ---- Broad phase

#define AABB_STEPS_PER_METRE 1024
// A cell links its bodies in chains of this many, so that one invocation can walk a chain.
#define CHAIN_LENGTH 128u

// The AABB that a body sweeps in this tick, in steps of AABB_STEPS_PER_METRE.
STRUCT(SweptAabb) {
  Int3 low;
  Int3 high;
  uint32_t next; // the next in its cell's chain: a slot plus 1, or 0
  uint32_t filter_bits;
  uint32_t rank;       // the body's index in its world, with the RANK_ flags
  float angular_reach; // see SweptBox. It includes what a motor may add in this tick.
  float joint_pull;    // m. How far off its path a ragdoll's joints may pull it in this tick.
  uint32_t padding;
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
#define TICK_LIVE 1u
#define TICK_NEAR_GROUND 2u
#define TICK_PAIRED 4u           // with another body
#define TICK_IN_SOLVER 8u        // it goes through the many-body solver
#define TICK_ISLAND_AWAKE 16u    // on an island's root: some member is not at rest
#define TICK_ON_FIELDS 32u       // its wheels or its hull touch a solid field
#define TICK_TOUCHING_FIELDS 64u // its hull touches a solid field
#define TICK_JOINTED 128u
#define TICK_LINKS_JOINTS 65536u // it has at least two joints
#define TICK_MOTORED 256u        // a joint motor that is not stalled drives it
#define TICK_SUPPORTS_WHEEL 512u // a wheel may stand on it
#define TICK_STILL 1024u         // it is where it came to rest, with the same neighbours
#define TICK_ASLEEP 2048u
#define TICK_NOT_FINITE 4096u        // set in place of TICK_LIVE
#define TICK_ON_BODY 8192u           // one of its wheels stands on another body
#define TICK_ON_ROUGH_TERRAIN 16384u // a wheel is on terrain too rough for a ray cast
#define TICK_CARRIED 32768u          // it lies overturned, and moves with a body next to it
#define TICK_DISTANT 131072u         // its controller has the lower level of detail
#define TICK_PRECISE_JOINT 0x40000u  // it has a joint that is not a swept skeleton's
#define TICK_TURNS_FAST 0x80000u     // see kernels/narrowphase/collide_turning.comp
// The bits from this one up count the wheels that treat the body as debris.
#define TICK_DEBRIS_WHEEL_UNIT 0x100000u

// What a tick knows about a slot. All but the last three members are rebuilt in each tick.
STRUCT(BodyTickState) {
  uint32_t flags;
  uint32_t world;
  uint32_t index;
  uint32_t cache_id; // the index, and a byte that changes with the generation and with a teleport
  uint32_t island;   // the union-find parent: a slot nearer the island's root
  uint32_t neighbour_hash; // a sum over its neighbours and controls
  uint32_t push_distance;  // the bits of a float: how far a faster body may push it
  uint32_t first_joint;    // see JointEnd.next
  uint32_t terrain_pair;
  uint32_t field_pair;         // FIELD_NONE if it has no pair with the fields
  uint32_t explosions_applied; // of the staged explosions, by kernels/commands/apply_commands.comp;
                               // 0 between submissions
  uint32_t field_contacts;     // its entry in that pool, if it is near a solid field
  uint32_t cache_stamp;        // the stamp of its valid entries in the contact cache
  uint32_t cache_digest;       // a sum over those entries, for the state hash
  SleepState sleep;
};

// ---- Contacts. The pool is counted in manifolds, and a pair takes one or two.

#define MANIFOLD_POINTS 4u
#define PAIR_MAX_POINTS 8u
// These stand in for the slot of a pair's second body.
#define SLOT_FIELDS 0xfffffffeu
#define SLOT_TERRAIN 0xffffffffu

#define PAIR_B_DYNAMIC 1u
#define PAIR_B_KINEMATIC 2u // b is kinematic, and has a velocity
#define PAIR_IS_JOINTED 4u  // either body has a joint
#define PAIR_REPORTS 8u     // either body has a contact threshold
#define PAIR_BOUNCES 16u    // it has restitution, and some point approaches fast enough
#define PAIR_RAMPS 32u      // see kernels/solver/static_friction.glsl
#define PAIR_RESISTS_ROLLING 64u
#define PAIR_IS_CLAMPED 128u      // body a is
#define PAIR_TURNS_FAST 256u      // see kernels/narrowphase/collide_turning.comp
#define PAIR_FOLLOWS_B 0x2000u    // b is round and a is not, so the points stay under b as it rolls
#define PAIR_IS_EXTENDED 0x4000u  // it has a shape with TRAIT_EXTENDED
#define PAIR_HAS_SURFACES 0x8000u // see kernels/narrowphase/resolve_surfaces.comp
// Eight bits of ContactPair.flags from here mark the points of an impact; see
// kernels/islands/impact_pass.glsl.
#define PAIR_STRUCK_SHIFT 16u
// The bits of ContactPair.flags from here up hold the most sweeps of a manifold in each stage.
#define PAIR_SWEEPS_SHIFT 24u

// A pair's index is that of its first manifold. Coordinates are in world axes, relative to a's
// centre of mass at the start of the tick.
STRUCT(ContactPair) {
  uint32_t a; // never static
  uint32_t b;
  uint32_t flags;
  uint32_t point_count;
  uint32_t pressed;   // a bit for each point that has pushed in this tick
  uint32_t impacting; // a bit for each point in an impact, until it has reached the surface
  uint32_t manifold_count;
  float work;    // J that its impulses have done in this tick; kept only with PAIR_BOUNCES
  Vec3 b_center; // for SLOT_FIELDS, the fields' velocity instead
  float a_radius;
  float friction;
  float hertz;
  float rolling_lever;  // m: the most resisting torque, over the normal force
  Vec3 rolling_impulse; // on a; these two are kept only with PAIR_RESISTS_ROLLING
  float restitution;
  // A byte for each point, by which its friction is less than the pair's; see point_friction_share.
  uint32_t friction_losses[2];
  // Sixteen bits for each body. A pair of children has their indices. A pair with PAIR_HAS_SURFACES
  // has what Report.parts is to say.
  uint32_t parts;
  float impact_changes[2]; // see kernels/islands/impact_pass.glsl
  uint32_t padding[6];
  ImpactSum impact; // kept only with PAIR_REPORTS
};

#define FRICTION_LOSS_STEPS 255.0f

// The share is a square, so that ice beside rubber keeps its precision.
SHARED float point_friction_share(ContactPair pair, uint32_t point) {
  uint32_t four = point < MANIFOLD_POINTS ? pair.friction_losses[0] : pair.friction_losses[1];
  float root = 1.0f - TO_FLOAT(four >> 8u * (point % 4u) & 255u) / FRICTION_LOSS_STEPS;
  return root * root;
}

// One contact point. The narrow phase leaves a point of a's surface in `anchor_a`, the normal, and
// the separation in `clearance`. kernels/solver/prepare_contacts.comp then moves the anchors into
// the bodies' principal axes.
STRUCT(ManifoldPoint) {
  Vec3 anchor_a;   // on a round body it lies on the core, so that rolling does not move it
  float clearance; // from anchor_b to b's surface
  Vec3 normal;
  Vec3 anchor_b; // With PAIR_HAS_SURFACES, it starts as the way from b's surface to the anchor.
};

STRUCT(PointImpulse) {
  Vec3 impulse;
  float approach_speed;
};

STRUCT(Manifold) {
  ManifoldPoint points[MANIFOLD_POINTS];
  PointImpulse impulses[MANIFOLD_POINTS];
};

// A point that pushed, kept to warm start the next tick.
STRUCT(CachedPoint) {
  Vec3 impulse;
  uint32_t packed_arm; // from a's centre of mass: 10 bits for each axis, scaled to a's size
};

// The cached points of one manifold; see kernels/solver/contact_cache.glsl. An empty entry is all
// zeros.
STRUCT(CacheEntry) {
  uint64_t key;
  uint32_t stamp;
  uint32_t count;
  CachedPoint points[MANIFOLD_POINTS];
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
#define ACCUMULATOR_SCALE 4294967296.0f
STRUCT(ImpulseAccumulator) { uint64_t sums[6]; };

#define SOLVER_BODY_WHEELED 1u
#define SOLVER_BODY_FORCED 2u
#define SOLVER_BODY_ACCUMULATES 4u // joints or a controller add to its accumulator in every substep
#define SOLVER_BODY_ACCUMULATES_WHEELS 8u
#define SOLVER_BODY_JOINTED 16u
#define SOLVER_BODY_FALLING 32u  // nothing held it up in the last tick
#define SOLVER_BODY_REFINED 64u  // see kernels/islands/solve_islands.comp
#define SOLVER_BODY_CLAMPED 128u // it has added inertia; see kernels/solver/prepare_bodies.comp
#define SOLVER_BODY_LOCKED 256u  // see physics/joints/axis_locks.h
// The bits of SolverBody.flags from here up hold its microsteps in each substep.
#define SOLVER_BODY_MICROSTEPS_SHIFT 16u

// A body while the solver moves it. One cache line holds all that a substep needs of most bodies.
STRUCT(SolverBody) {
  Quat orientation; // of its principal axes
  Vec3 center;      // relative to its position at the start of the tick
  float inverse_mass;

  Vec3 velocity;
  Vec3 angular_velocity;
  uint32_t overflow_pairs; // its pairs of COLOUR_OVERFLOW
  uint32_t pressed_points;

  Vec3 inverse_inertia;
  uint32_t flags;
  float linear_damping;
  float angular_damping;
  uint32_t world;
  uint32_t controller_ref;

  // The change of velocity with which its coloured pairs warm start the next substep.
  Vec3 warm_start_velocity;
  Vec3 warm_start_angular_velocity;
  uint32_t supported_wheels;
  uint32_t first_fixed_box; // see kernels/narrowphase/seam_links.glsl
};

// See kernels/narrowphase/wheel_debris.glsl.
STRUCT(DebrisKeys) {
  uint64_t normal;
  uint64_t slot;
};

// The keys of a wheeled vehicle's casts; see physics/collision/wheel_contact.h.
STRUCT(WheelKeys) {
  uint64_t last[MAX_WHEELS];  // at the tick's end
  uint64_t first[MAX_WHEELS]; // at the tick's start
};

// The other bodies under a vehicle's wheels.
STRUCT(WheelSupports) {
  uint32_t slots[MAX_WHEELS];  // of the body that each of WheelKeys.last hit
  float frictions[MAX_WHEELS]; // of its child or triangle, if it has those
  DebrisKeys debris[MAX_WHEELS];
};

// The keys of a hover car's casts.
STRUCT(EngineKeys) {
  uint64_t floors[8]; // one for each of HOVER_SAMPLE_POINTS, and padding
  uint64_t walls[8];  // see physics/levels/hover_walls.h
};

// The members of a solver body that few bodies or few kernels need.
STRUCT(SolverBodyCold) {
  ImpulseAccumulator contact_accumulator; // changes of velocity, then of angular velocity
  // Impulse, then angular impulse, each over the mass. Before the substeps it holds a hover car's
  // change of velocity from kernels/controllers/hover_avoidance.comp.
  ImpulseAccumulator wheel_accumulator;
  // These three are for a jointed body, and have a linear and an angular part; see
  // kernels/joints/warm_start.glsl.
  uint32_t joint_stiffness[2]; // the bits of floats
  float last_joint_stiffness[2];
  float inverse_mass_scales[2];
  uint32_t padding[2];
};

// A solver body's state in the graph colouring.
STRUCT(ColouringBody) {
  uint64_t claims[2];
  uint32_t colours;
  uint32_t
      degree_or_mark; // its pairs with dynamic bodies; later see kernels/solver/pair_order.glsl
  uint32_t index;     // a copy of BodyTickState.index
  uint32_t refined;   // its RefinedIsland's index plus 1, or 0
};

#endif
