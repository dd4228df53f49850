// The records of bodies, models and worlds that the host and the device both see. Buffers use the
// scalar layout, which packs 4-byte members exactly as C does. Padding keeps the busy ones at
// multiples of 16 bytes.
#ifndef JOUNCE_SHADERS_LAYOUT_H
#define JOUNCE_SHADERS_LAYOUT_H

#include "shaders/pools.h"
#include "shaders/solid.h"

// A world owns whole pages of the store, and one workgroup steps one page.
#define PAGE_SLOTS 32
#define MAX_WHEELS 8
#define MAX_CONTACTS 8
#define HULL_QUADS 6
// The gatherers keep the deepest feature under each quarter of each quad.
#define HULL_QUARTERS 24
// The side of the raster gatherer's render area.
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

STRUCT(Body) {
  Position position; // of the centre of mass
  Quat orientation;
  Vec3 velocity;
  Vec3 angular_velocity;
};

// A body's id is generation << ID_INDEX_BITS | index, with the index counted within its world.
#define ID_INDEX_BITS 24

STRUCT(Tag) {
  uint32_t generation; // 0 in an empty slot
  uint32_t model;      // of a vehicle
};

// How long a body has stayed in one place, with the same company.
STRUCT(Rest) {
  uint32_t asleep;
  uint32_t company;
  Vec3 offset;
  float seconds;
  Quat orientation;
};

STRUCT(Vehicle) {
  Vec3 wheel_push;  // the summed impulse of all wheels on this body in the last substep,
  Vec3 wheel_twist; // and its moment: the next substep's first guess
  float steer_angle;
  float turbo_used; // 0 to 1
  float jump_wait;  // seconds
  float lying_time; // seconds spent overturned and still
  float righting_time_left;
  uint32_t contact_count; // entries of the contact cache
  uint32_t hull_contacts; // points that pressed on anything in the last tick
  Vec3 ground_velocity;   // of what the wheels last stood on, under the axle that it turns about
};

// What a vehicle's controls come to in one tick.
STRUCT(Intent) {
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
  float load; // impulses of the last substep: along the ground's normal,
  float pull; // along the rolling direction,
  float side; // and across it
};

// What a contact passes to the next tick, to start from.
STRUCT(CachedContact) {
  uint32_t feature;
  Vec3 impulse;
};

#define NO_THRESHOLD 1e30f

// What some contacts have pushed a body with in one tick.
STRUCT(Blow) {
  Vec3 impulse;
  float weight; // the sum of the parts along the normals, which the next two are weighted by
  Vec3 normal;
  Vec3 place; // from where the centre of mass began the tick
};

SHARED Blow blow_none(void) {
  Blow none = {v3_all(0.0f), 0.0f, v3_all(0.0f), v3_all(0.0f)};
  return none;
}

SHARED Blow blow_add(Blow blow, Vec3 impulse, Vec3 normal, Vec3 place) {
  float weight = v3_dot(impulse, normal);
  Blow sum = {v3_add(blow.impulse, impulse), blow.weight + weight,
              v3_add_scaled(blow.normal, normal, weight), v3_add_scaled(blow.place, place, weight)};
  return sum;
}

// All that changes as a vehicle is stepped.
STRUCT(VehicleState) {
  Body body;
  Vehicle vehicle;
  Wheel wheels[MAX_WHEELS];
  CachedContact contacts[MAX_CONTACTS];
};

#define AXIS_STEPS 32767u
#define PEDAL_BITS 12u
#define PEDAL_STEPS 4095u
#define BUTTON_TURBO 0x1000000u
#define BUTTON_JUMP 0x2000000u
#define BUTTON_SELF_RIGHT 0x4000000u

STRUCT(PackedControls) {
  uint32_t axes;   // throttle, then steer: signed, 16 bits each
  uint32_t pedals; // brake, then handbrake, then the buttons
};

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
  float ackermann; // its x over its distance from the axle that the vehicle turns about
  float drive;     // its share of the engine
  float brake_force;
  float handbrake_force;
  float width;
  uint32_t padding[3];
};

// Pushes and pulls are in m/s^2, and the rest of the rates in 1/s.
STRUCT(HoverModel) {
  Vec3 engines[4];
  Vec3 middle; // of the engines
  float skid;  // the radius of the ball around an engine that cannot enter a field
  float ride_height;
  float pull;
  float damping_ratio;
  float yield; // the most that an engine gives to a push, over what the centre of mass does
  float thrust;
  float reverse;
  float strafe;
  float drag;
  float grip;
  float brake;
  float turn_rate;
  float brake_turn;
  float berth; // m
};

// A hover car has no wheels, and uses the members up to the hull's, the turbo's and `hover`.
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
  float righting_delay; // negative if it never starts by itself
  uint32_t wheel_count;
  float wheel_top;    // the highest start of a wheel's ray
  float wheel_radius; // the largest
  float wheel_reach;  // of any wheel, from the centre of mass
  WheelModel wheels[MAX_WHEELS];
  HoverModel hover;
  float steering_overhang; // how much further to the side the wheels reach at full lock
  uint32_t padding[2];
};

// Shared code reads a model in place, through an index on the device and a pointer on the host.
#ifdef VULKAN
#define ModelRef uint
#define MODEL(ref) models[ref]
#else
typedef const VehicleModel *ModelRef;
#define MODEL(ref) (*(ref))
#endif

// ---- Terrain. The pool is an array of 32-bit words, and a tile is TILE_WORDS of them: heights,
// then the pyramid of maximum heights, then materials at four a word, then its bend. Tiles repeat
// their shared border, so a cell's corners are always in one tile.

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
  uint32_t table;     // in the pool: the start of each tile, row after row
  uint32_t frictions; // in the pool: each material's friction
  float friction;     // everywhere; negative if there is a material map
};

// A sparse grid; see field/lookup.h.
STRUCT(Lookup) {
  uint32_t first_word;
  uint32_t mask; // its entries, less 1; 0 if it has none
  float cell_size;
};

// A world's fields. The words are in the field index.
STRUCT(FieldSet) {
  uint32_t terrain; // the place of the terrain's field in the table, or FIELD_NONE
  Lookup lookup;
  uint32_t wide_word; // those that move, or are too large for the grid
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
  Position low; // the bounds
  Position high;
  uint32_t sleeps;
  uint32_t last_swept_trigger;    // the id of the newest that has been there for a tick
  uint32_t has_unlisted_triggers; // see Extra.unlisted_triggers
  FieldSet fields;
  float detail_distance; // 0 for no level of detail
  uint32_t viewer_word;  // in the field index: whole metres, three for each viewer
  uint32_t viewer_count;
  uint32_t tick; // its low bits, kept only with a level of detail
  float contact_threshold;
  uint32_t trigger_groups; // past the last that has a trigger
  uint32_t floor_count;    // of levels and kinematic bodies, which hover cars ride on
  float hover_reach;       // m: the farthest that its hover cars feel a level's walls from
  uint32_t padding;
  uint32_t first_triggers[TRIGGER_GROUPS]; // of each group, in the table, or TRIGGER_NONE
};

// ---- One submission

STRUCT(Parameters) {
  float tick_seconds;
  uint32_t substeps;
  uint32_t slot_count; // the stride of the arrays that have several rows for each slot
  uint32_t pool_sizes[POOL_COUNT];
  uint32_t cache_size;  // entries of the contact cache
  uint32_t crowd_limit; // cells of the grid with more bodies are passed over
  uint32_t cell_mask;   // the size of the broad phase's table, less 1
  float elapsed;        // seconds of the tick that the movers have moved through
  uint32_t stage;       // of the solver
  uint32_t first;       // the items of this dispatch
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

// The steps in one unit of each of a Pose's numbers. The protocol fixes all but the first.
#define POSE_STEPS_PER_METRE 2048
#define POSE_ORIENTATION_STEPS 512
#define POSE_VELOCITY_STEPS 16
#define POSE_STEER_STEPS 64
#define POSE_COMPRESSION_STEPS 15 // in the suspension's travel
#define POSE_SLIP_STEPS 2

// What a body is delta-coded by. Pairs are signed, 16 bits each, the first in the low half.
STRUCT(Bearing) {
  Int3 position; // rounded down
  uint32_t orientation[2];
  uint32_t velocities[3];
  uint32_t marks; // paired: its teleports, doubled, plus 1 if it sleeps; and its steering angle
};

// A body as streaming reads it, in one cache line. An empty slot has its index, with generation 0.
STRUCT(Pose) {
  uint32_t id_low;
  uint32_t id_high;
  Bearing bearing;
  uint32_t look;
  uint32_t size;         // its wheel count in the low 4 bits, under its reach in whole metres
  uint32_t compressions; // 4 bits for each wheel
  uint32_t slips[2];     // a signed byte for each: its rim's speed, less the vehicle's own
};

// A slot read back whole.
STRUCT(Inspection) {
  uint64_t gathered[HULL_QUARTERS];
  VehicleState state;
  Solid solid;
  uint32_t asleep;
  uint32_t distant;
  float clearance; // of a hover car
  Vec3 carried;
  uint32_t has_moved;
  uint32_t slot; // the host sets it
};

#endif
