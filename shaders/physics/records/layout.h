// The records of bodies, models and worlds that the host and the device share. Buffers use the
// scalar layout, which packs 4-byte members exactly as C does. Padding keeps the records that
// kernels read most at multiples of 16 bytes.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_LAYOUT_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_LAYOUT_H

#include "shaders/physics/records/body_properties.h"
#include "shaders/physics/records/pools.h"

// A world owns whole pages of the store, and one workgroup steps one page.
#define PAGE_SLOTS 32
#define MAX_WHEELS 8
#define MAX_CONTACTS 8
#define HULL_QUADS 6
// The terrain gatherers keep the deepest feature under each quarter of each quad of a box hull.
#define HULL_QUARTERS 24
// The side of the raster gatherer's render area, in terrain samples.
#define FOOTPRINT_SIDE 1024

// ---- Bodies

STRUCT(Int3) {
  int32_t x;
  int32_t y;
  int32_t z;
};

// Whole metres, and a remainder within half a metre: as fine 1,000 km out as at the origin.
STRUCT(Position) {
  Int3 cell;
  Vec3 offset;
};

STRUCT(BodyState) {
  Position position; // of the centre of mass
  Quat orientation;
  Vec3 velocity;
  Vec3 angular_velocity;
};

// A body's id is generation << ID_INDEX_BITS | index, with the index counted within its world.
#define ID_INDEX_BITS 24

// Which body is in a slot.
STRUCT(BodyHeader) {
  uint32_t generation;     // 0 in an empty slot
  uint32_t controller_ref; // 0 for a body with no controller
};

// Each kind of controller has a pool. A page of the store that holds bodies of a kind has a page of
// that pool, where each body's entry has the same place as its slot, so that neighbours stay
// neighbours. A controller ref is that pool page and the index of the body's model, in one word.
#define REF_MODEL_BITS 13u
#define MAX_POOL_PAGES (1u << (32u - REF_MODEL_BITS))

SHARED uint32_t controller_ref_of(uint32_t model, uint32_t pool_page) {
  return pool_page << REF_MODEL_BITS | model;
}

SHARED uint32_t ref_model(uint32_t ref) { return ref & ((1u << REF_MODEL_BITS) - 1u); }

SHARED uint32_t ref_entry(uint32_t ref, uint32_t slot) {
  return (ref >> REF_MODEL_BITS) * TO_UINT(PAGE_SLOTS) + slot % TO_UINT(PAGE_SLOTS);
}

// How long a body has stayed in one place with the same neighbours. `offset` and `orientation` are
// the pose at which the timer started.
STRUCT(SleepState) {
  uint32_t asleep;
  uint32_t neighbour_hash;
  Vec3 offset;
  float seconds;
  Quat orientation;
};

// The summed linear and angular impulse of the wheels that stood on a body in the last substep.
// They warm start the next substep.
STRUCT(WheelLoad) {
  Vec3 impulse;
  Vec3 angular_impulse;
};

// The state of a wheeled vehicle that lasts from one tick to the next.
STRUCT(WheeledState) {
  // These are its WheelLoad, in which its own wheels count too.
  Vec3 wheel_impulse;
  Vec3 wheel_angular_impulse;
  float steer_angle;
  float turbo_used;         // the fraction of the tank, 0 to 1
  float jump_wait;          // seconds
  float overturned_seconds; // seconds spent overturned and still
  float righting_time_left;
  uint32_t contact_count; // its entries in `cached_contacts`
  uint32_t hull_contacts; // contact points that pushed on anything in the last tick
  Vec3 ground_velocity;   // of what the wheels last stood on, under the steering pivot
};

// The forces and targets that a wheeled vehicle's controls ask for in one tick.
STRUCT(Actuation) {
  float thrust;
  float engine_force;
  float steer_target;
  float brake;
  float handbrake;
  Vec3 righting_axis;
};

STRUCT(Wheel) {
  float compression;
  float spin;
  float normal_impulse;  // of the last substep, along the ground's normal
  float forward_impulse; // of the last substep, along the rolling direction
  float side_impulse;    // of the last substep, across the rolling direction
};

// The warm start of one contact between a lone vehicle's hull and the terrain.
STRUCT(CachedContact) {
  uint32_t feature;
  Vec3 impulse;
};

#define NO_THRESHOLD 1e30f

// The sum of some contacts' impulses on a body over one tick, from which a contact event is made.
STRUCT(ImpactSum) {
  Vec3 impulse;
  float weight; // the sum of the normal impulses
  // `normal` and `point` are sums weighted by normal impulse: divide by `weight` for the mean.
  Vec3 normal;
  Vec3 point; // relative to the centre of mass at the start of the tick
};

SHARED ImpactSum impact_sum_none(void) {
  ImpactSum none = {v3_all(0.0f), 0.0f, v3_all(0.0f), v3_all(0.0f)};
  return none;
}

SHARED ImpactSum impact_sum_add(ImpactSum impact, Vec3 impulse, Vec3 normal, Vec3 point) {
  float weight = v3_dot(impulse, normal);
  ImpactSum sum = {v3_add(impact.impulse, impulse), impact.weight + weight,
                   v3_add_scaled(impact.normal, normal, weight),
                   v3_add_scaled(impact.point, point, weight)};
  return sum;
}

// ---- Models. Points are in the model's axes, measured from its centre of mass.

STRUCT(WheelModel) {
  Vec3 hub;       // at full compression
  float headroom; // the ray starts this far above the hub, level with the hull's centre
  float radius;
  float travel;
  float stiffness;
  float damping;
  float friction;
  float cornering; // N/rad
  float rolling_resistance;
  float steer;
  float ackermann; // the hub's x over its distance from the steering pivot
  float drive;     // its share of the engine
  float brake_force;
  float handbrake_force;
  float width;
  uint32_t padding[3];
};

// The engines of a hover car. How it handles is in its parameters.
STRUCT(HoverModel) {
  Vec3 engines[4];
  Vec3 middle;       // the mean of the engines' positions
  float skid_radius; // of the sphere around an engine that cannot enter a field
  float ride_height;
  float inverse_mass_ratio; // the largest inverse effective mass at an engine, times the car's mass
  float avoidance_radius;   // m; see kernels/controllers/hover_avoidance.comp
};

#define MODEL_PARAMETERS 32

// Every kind of controller uses the members up to `hull_restitution`, `controller` and
// `parameters`. The members that a kind does not use are zero.
STRUCT(VehicleModel) {
  Vec3 origin;
  float mass;
  Vec3 inertia;
  float drag;
  Vec3 hull_center;
  float hull_friction;
  Vec3 hull_half;
  float hull_restitution;
  float engine_force;
  float engine_power;
  float reverse_speed;
  float steer_angle;
  float steer_fast_angle;
  float steer_falloff_speed;
  float steer_rate;
  float steer_pivot; // z of the axle that the vehicle turns about
  float countersteer;
  float turbo_force;
  float turbo_duration;
  float turbo_recharge;
  float jump_speed;
  float jump_cooldown;
  float righting_torque;
  float righting_delay; // negative if self-righting never starts by itself
  uint32_t wheel_count;
  float wheel_top;    // the highest start of a wheel's ray
  float wheel_radius; // of the largest wheel
  float wheel_reach;  // the farthest that any wheel reaches from the centre of mass
  WheelModel wheels[MAX_WHEELS];
  HoverModel hover;
  float steering_overhang; // how much further to the side the wheels reach at full lock
  uint32_t controller;
  float parameters[MODEL_PARAMETERS]; // as the kind's table numbers them
  uint32_t padding[3];
};

// Shared code reads a model in place, through an index on the device and a pointer on the host.
#ifdef VULKAN
#define ModelRef uint
#define MODEL(ref) models[ref]
#else
typedef const VehicleModel *ModelRef;
#define MODEL(ref) (*(ref))
#endif

// ---- Terrain. The terrain pool is an array of 32-bit words, and a tile is TILE_WORDS of them:
// heights, then the pyramid of maximum heights, then materials at four a word, then its sharpest
// bend. Tiles repeat their shared border, so a cell's corners are always in one tile.

#define TILE_SHIFT 6
#define TILE_CELLS 64
#define TILE_SIDE 65
#define TILE_PYRAMID 4225 // blocks of 4, 8, 16, 32 and 64 cells a side, finest first
#define PYRAMID_FINEST_SHIFT 2
#define TILE_MATERIALS 4566
#define TILE_BEND 5623 // the most by which the slope changes from one triangle to the next
#define TILE_WORDS 5624
#define MATERIAL_COUNT 256

STRUCT(TerrainRef) {
  Position origin;
  int32_t columns; // samples; 0 without terrain
  int32_t rows;
  float cell_high; // cell size = high + low, where high times any column is exact in a float
  float cell_low;
  uint32_t table;     // offset in the pool of the tiles' offsets, row after row
  uint32_t frictions; // offset in the pool of each material's friction
  float friction;     // of the whole terrain; negative if there is a material map
};

// A sparse grid; see physics/fields/sparse_grid.h.
STRUCT(SparseGrid) {
  uint32_t first_word;
  uint32_t mask; // the number of entries minus 1; 0 if the grid is empty
  float cell_size;
};

// A world's fields. Word offsets are into the `field_index` buffer.
STRUCT(FieldSet) {
  uint32_t terrain; // the index of the terrain's field in `field_table`, or FIELD_NONE
  SparseGrid grid;
  uint32_t wide_word; // the list of fields that move, or are too large for the grid
  uint32_t wide_count;
  uint32_t has_solid;
  uint32_t version; // changes whenever a field does
};

// A world's triggers have numbers, and one invocation sweeps a body past a group of them.
#define WORLD_MAX_TRIGGERS 1024
#define TRIGGER_GROUP_SIZE 16
#define TRIGGER_GROUPS (WORLD_MAX_TRIGGERS / TRIGGER_GROUP_SIZE)

STRUCT(WorldRecord) {
  Vec3 gravity;
  TerrainRef terrain;
  Position low; // the world's bounds
  Position high;
  uint32_t sleeps;
  uint32_t last_swept_trigger;    // the id of the newest trigger that has existed for a tick
  uint32_t has_unlisted_triggers; // see BodyExtras.unlisted_triggers
  FieldSet fields;
  float detail_distance; // 0 for no level of detail
  uint32_t viewer_word;  // in `field_index`: x, y and z of each viewer, in whole metres
  uint32_t viewer_count;
  uint32_t tick; // the low bits; kept only with a level of detail
  float contact_threshold;
  uint32_t trigger_groups; // the last group that has a trigger, plus 1
  uint32_t floor_count;    // levels and kinematic bodies, which hover cars ride on
  float hover_reach;       // m: the farthest that its hover cars sample a level's walls from
  uint32_t padding;
  uint32_t first_triggers[TRIGGER_GROUPS]; // each group's head in `triggers`, or TRIGGER_NONE
};

// ---- One submission

// The push constants of every kernel.
STRUCT(Parameters) {
  float tick_seconds;
  uint32_t substeps;
  uint32_t slot_count;
  uint32_t wheel_stride; // of the arrays that have several rows for each wheeled vehicle
  uint32_t pool_sizes[POOL_COUNT];
  uint32_t cache_size;      // entries of the contact cache
  uint32_t max_cell_bodies; // broad phase cells with more bodies are skipped
  uint32_t cell_mask;       // the size of the broad phase's hash table minus 1
  float elapsed;            // seconds of the tick that the solver has integrated so far
  uint32_t joint_islands;   // how many are listed
  uint32_t sweep;           // of the wide joint islands, from 0
  uint32_t stage;           // the solver's STAGE_*
  // `first` and `count` are the items of this dispatch, unless the kernel says otherwise.
  uint32_t first;
  uint32_t count;
};

#define STAGE_SOLVE 0u
#define STAGE_RELAX 1u
#define STAGE_LAST_RELAX 2u

STRUCT(Page) {
  uint32_t first_slot;
  uint32_t first_index;
  uint32_t world;
};

// Quantization steps per unit of each of a PackedBody's numbers. The protocol fixes all but the
// first.
#define QUANTIZED_STEPS_PER_METRE 2048
#define QUANTIZED_ORIENTATION_STEPS 512
#define QUANTIZED_VELOCITY_STEPS 16
#define QUANTIZED_STEER_STEPS 64
#define QUANTIZED_COMPRESSION_STEPS 15 // in the suspension's travel
#define QUANTIZED_SLIP_STEPS 2

// The quantized state that snapshots delta-code. Orientation and velocities are pairs of signed
// 16-bit values, the first in the low half.
STRUCT(QuantizedState) {
  Int3 position; // rounded down
  uint32_t orientation[2];
  uint32_t velocities[3];
  // Low half: the teleport count times 2, plus 1 if asleep. High half: the steering angle.
  uint32_t flags_and_steer;
};

// A body as streaming reads it, in one cache line. An empty slot has its index, with generation 0.
STRUCT(PackedBody) {
  uint32_t id_low;
  uint32_t id_high;
  QuantizedState state;
  uint32_t look;
  uint32_t size;         // wheel count in the low 4 bits, bounding radius in whole metres above
  uint32_t compressions; // 4 bits for each wheel
  uint32_t slips[2];     // a signed byte for each wheel: its rim's speed minus the vehicle's
};

#endif
