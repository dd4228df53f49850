// What the host and the device exchange for casts, ground and overlaps.
// docs/build-a-game/game-logic.md has the method.
#ifndef JOUNCE_SHADERS_PHYSICS_RECORDS_QUERY_LAYOUT_H
#define JOUNCE_SHADERS_PHYSICS_RECORDS_QUERY_LAYOUT_H

#include "shaders/physics/records/layout.h"

#define QUERY_GROUP_SHIFT 6u
#define QUERY_GROUP 64u
#define QUERY_HEAD_BYTES 256

#define QUERY_MAX_RAYS 131072u
#define QUERY_MAX_VOLUMES 4096u
#define QUERY_MAX_OVERLAPS 262144u
// Nodes, cells and triangles that one invocation may visit, and that all of a request's may.
#define QUERY_MAX_STEPS 32768u
#define QUERY_MAX_TOTAL_STEPS 0x10000000u

#define QUERY_CAST 0u
#define QUERY_GROUND 1u
#define QUERY_OVERLAP 2u

// The rows of query.proto, as they are on the wire.
#define RAY_WORDS 12u
#define HIT_WORDS 6u
#define POINT_WORDS 6u
#define SAMPLE_WORDS 8u

// A fault is its row << FAULT_BITS | its reason. Reasons 0 to 2 mean that the position's x, y or z
// is out of range.
#define FAULT_BITS 3u
#define FAULT_DIRECTION 3u
#define FAULT_DISTANCE 4u
#define FAULT_STEP_LIMIT 5u
#define FAULT_NONE 0xffffffffu

// The layer bits of static and kinematic bodies are repeated, shifted left by this.
#define STATIC_LAYERS_SHIFT 16u

// A shape within a box whose edges are rounded by `radius`. Any rounded box counts as a box.
STRUCT(QueryVolume) {
  Position center;
  Quat orientation;
  Vec3 extent;
  float radius;
  uint32_t shape_type;
  SdfRef grid;
};

#define VOLUME_WORDS 19u

STRUCT(QueryHeader) {
  uint32_t long_groups[3]; // arguments of the dispatch over the long rays
  uint32_t long_count;
  uint32_t fault; // the lowest fault reported, or FAULT_NONE
  uint32_t steps; // the total of the invocations that took over FEW_STEPS
  uint32_t overlap_count;
  uint32_t unconfirmed_count;

  uint32_t kind;
  uint32_t count; // of rows or volumes
  uint32_t layers;
  float radius; // of the spheres, or of a ball around the middle of the swept shape
  TerrainRef terrain;
  uint32_t is_sweep;
  QueryVolume swept; // its centre is relative to each ray's origin
  // Whether the world or the volumes have shapes with TRAIT_EXTENDED, or levels with materials. The
  // hits are then followed by a word for each, as in QueryRay.part.
  uint32_t has_parts;

  uint32_t page_count;
  uint32_t depth; // the BVH has 1 << depth leaves
  Int3 low;       // of the world's bounds, in metres
  float scale;    // steps of the Hilbert curve in a metre
};

// The height of the dispatch over the long rays.
#define LONG_RAYS_PER_COLUMN 4u

STRUCT(QueryRay) {
  Position origin;
  Vec3 direction;
  float distance; // to the nearest hit so far, or else the maximum distance
  uint32_t ignored[2];
  Vec3 normal;
  uint32_t body[2]; // the id, its low half first
  uint32_t slot;    // of the body that was hit, or RAY_MISSED or RAY_ON_TERRAIN
  uint32_t part;    // 0, or 1 more than the number of the child or the level's material
  float friction;   // that part's own, or negative
};

#define RAY_MISSED 0xfffffffeu
#define RAY_ON_TERRAIN 0xffffffffu

// A body that overlaps a volume. These records sort by their first three words.
STRUCT(OverlapHit) {
  // Has OVERLAP_UNCONFIRMED while only the box of a mesh or level is known to overlap the volume.
  uint32_t volume;
  uint32_t generation;
  uint32_t index;
  uint32_t slot;
};

#define OVERLAP_UNCONFIRMED 0x80000000u

// The records are the overlap hits, then a key for each leaf, two records for each node, and one
// for each page.
#ifdef VULKAN
#define QueryRecord uvec4
#else
typedef uint32_t QueryRecord[4];
#endif
#define FIRST_KEY QUERY_MAX_OVERLAPS
#define RECORDS_PER_LEAF 5u
// A workgroup sorts 1 << SORT_SHIFT records in its shared memory.
#define SORT_SHIFT 10u

STRUCT(PageRecord) {
  uint32_t first_slot;
  uint32_t first_index;
  uint32_t padding[2];
};

#define HILBERT_BITS 21

// The kinds of shape in a node's subtree. Each kind has its own kernel, since meshes and levels
// take many more registers.
#define HOLDS_PRIMITIVES 1u
#define HOLDS_MESHES 2u // meshes or levels
#define HOLDS_EXTENDED 4u

#define STAGE_FIRST_PASS 0u
#define STAGE_SECOND_PASS 1u

#endif
