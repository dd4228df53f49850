// A world: its own tick, ids, gravity and bounds. What it computes depends on its commands alone,
// never on its position in the store or on other worlds.
#ifndef JOUNCE_SIM_WORLD_H
#define JOUNCE_SIM_WORLD_H

#include "common/defs/field_def.h"
#include "common/geometry/point.h"
#include "server/sim/assets/terrain.h"
#include "server/sim/looks.h"
#include "server/sim/tick/joint_schedule.h"

#define MAX_NAME_BYTES 128
#define WORLD_MAX_MODELS 257 // Includes the two built-in models.
#define NEVER UINT64_MAX     // A tick that never comes.

// 0 is no limit.
typedef struct Quota {
  uint32_t bodies;
  uint32_t joints;
  uint32_t terrain_tiles;
} Quota;

typedef struct WorldDef {
  const char *name;
  Terrain *terrain; // may be NULL
  Point terrain_origin;
  Point gravity;
  Point low; // `low` and `high` are the bounds.
  Point high;
  bool paused;
  bool sleeps; // Whether bodies at rest fall asleep.
  float detail_distance;
  float contact_threshold;
  Quota quota;
  uint64_t tick;
} WorldDef;

// What the host knows of one body index.
typedef struct BodyRecord {
  uint64_t tag;
  uint64_t end_tick;    // The tick at which its lifetime ends.
  uint32_t first_joint; // A link; see sim/joint.h.
  uint32_t joint_count;
  uint32_t generation; // That of the body that has the index now, or had it last.
  uint32_t look;
  uint8_t body_type; // It stays BODY_DYNAMIC while the body is frozen.
  uint8_t controller;
  uint8_t shape_type;
  bool bounces;
  bool is_extended; // It needs what GpuWork.has_extended asks for.
  uint8_t removal;  // Why the last body was removed, or REMOVAL_NONE while it is alive.
  uint16_t model;   // Only for a vehicle: the model's number in the world's list.
} BodyRecord;

static inline bool body_record_has(const BodyRecord *record, uint32_t trait) {
  return shape_has(record->shape_type, trait);
}

static inline bool body_record_is_vehicle(const BodyRecord *record) {
  return record->controller != CONTROLLER_NONE;
}

static inline bool body_record_is_static_level(const BodyRecord *record) {
  return body_record_has(record, TRAIT_TRIANGLES) && record->body_type == BODY_STATIC;
}

// PAGE_SLOTS consecutive indices. They occupy the store only while a body has one of them.
typedef struct WorldPage {
  uint32_t store_page; // or NO_PAGE
  uint32_t alive;      // A bit for each index that has a body.
  uint32_t retired;    // A bit for each index whose generations have run out.
  uint32_t pressed;    // A bit for each index whose controls hold a button press.
  uint64_t first_end;  // No lifetime in the page ends before this tick.
} WorldPage;

typedef struct NamedModel {
  char name[MAX_NAME_BYTES + 1];
  uint32_t index; // In the device's table of models.
  BodyProperties properties;
  Collider *collider; // The model holds a reference. NULL unless its hull is a mesh.
  Asset *definition;  // A reference, opaque to the simulation. NULL for a built-in model.
} NamedModel;

typedef struct WorldJoints {
  uint32_t first; // A link; see sim/joint.h.
  uint32_t last_id;
  uint64_t version;
  HashMap indices; // From a joint's id to its index.
} WorldJoints;

typedef struct EditedTile {
  uint32_t tile;
  uint32_t version; // The scene version in which the tile last changed.
  Allocation allocation;
  // The tile holds a reference. It has the heights, as heightmap_tile_area lays them out.
  Asset *asset;
} EditedTile;

// See terrain_edits.h. Zero-initialized, it has no edits.
typedef struct TerrainEdits {
  EditedTile *tiles;
  uint32_t count;
  uint32_t cleared_version; // The scene version in which the edits were last undone.
  HashMap indices;          // From a tile's number plus 1 to its index in `tiles`.
  Allocation table;
} TerrainEdits;

// See field.h.
struct FieldEntry {
  FieldDef def;
  uint32_t id;
  uint32_t index;      // In the device's table of fields.
  uint64_t since_tick; // The tick at which the field had the pose in `def`.
  bool has_moved;      // A field that has moved is not in the world's grid.
};

// A joint island whose `first` counts from the start of its world's part of a run.
typedef struct ListedIsland {
  JointIsland island;
  uint32_t run; // One of the JOINT_RUN_ values.
  bool is_skeleton;
} ListedIsland;

// See tick/joint_islands.h.
typedef struct JointIslands {
  uint64_t version; // The version of the joints that the islands were built from.
  JointCounts counts;
  ARRAY(uint32_t) words; // The world's part of each run of the joint list, in turn.
  ARRAY(ListedIsland) islands;
  ScheduleWords schedules;
  HashMap schedule_of_graph; // From a hash of an island's graph to the first word of its schedule.
} JointIslands;

// What a world's last tick left out for lack of room in the pools. All zeros if it left out
// nothing.
typedef struct Shortfall {
  char limit[160];
  uint64_t dropped_pairs;
  bool stood_still;
} Shortfall;

// A world's share of the simulation thread's time. It has no effect on what the world computes.
typedef struct WorldCost {
  double weight; // The world's seconds in the last submission whose workloads were measured.
  uint32_t ticks_to_measure;
  double this_tick;
  double tick_seconds; // a running mean
  // Seconds that the caller has yet to collect. The step of a paused world counts as a request.
  double new_tick_seconds;
  double new_request_seconds;

  // The members below belong to the caller. A load is a running mean of the fraction of the
  // thread's time that the world takes.
  double tick_load;
  double request_load;
  double credit; // Seconds that are left of the world's share.
  bool holds_ticks;
  bool holds_requests;
  uint64_t skipped_ticks;
} WorldCost;

struct World {
  // Callers set these.
  bool paused;
  bool due;
  bool wanted;
  uint32_t watchers;

  uint32_t id;
  uint32_t index;
  char name[MAX_NAME_BYTES + 1];
  Terrain *terrain;
  TerrainEdits edits;
  Point terrain_origin;
  Point gravity;
  Point low;
  Point high;
  Quota quota;
  float contact_threshold;
  uint64_t tick;
  uint64_t version;
  double tick_seconds;
  uint64_t dropped_pairs;
  uint64_t drop_logged_ns;
  Shortfall shortfall;
  WorldCost cost;
  uint64_t crossings; // In the last tick.

  uint32_t body_count;
  uint32_t controlled_counts[CONTROLLER_COUNT]; // Bodies by their kind of controller.
  uint32_t controlled_pages[CONTROLLER_COUNT];  // The pages that have a body of each kind.
  uint32_t bouncing_count;
  uint32_t fixed_box_count; // Static and kinematic boxes.
  uint32_t extended_count;  // Bodies and triggers that need what GpuWork.has_extended asks for.
  uint32_t compound_count;
  uint32_t non_box_count; // Bodies of any shape but a box.
  uint32_t round_count;   // Spheres and capsules.
  uint32_t level_count;
  uint32_t floor_count; // Levels and kinematic bodies.
  uint64_t first_end;   // No lifetime ends before this tick.
  uint32_t model_count;
  WorldPage *pages;
  BodyRecord *records; // By body index. Kept apart from the pages, since each tick walks those.
  uint32_t page_count;
  uint32_t first_open_page; // No page before this one has a free index.
  bool has_presses;
  bool has_solid_fields;
  bool has_thresholds; // The world has a contact threshold, or any body that it ever had did.
  bool sleeps;

  FieldEntry *fields; // In the order of their ids.
  uint32_t field_count;
  uint32_t last_field_id;
  uint32_t scene_version; // Changes with the world's fields, terrain and static levels.
  uint32_t level_version; // The scene version in which a static level last changed.
  float detail_distance;
  Allocation field_allocation; // This and the viewers' allocation are in the field index.
  Allocation viewer_allocation;

  WorldJoints joints;
  JointIslands joint_islands;
  TriggerEntry *triggers; // In the order of their ids.
  uint32_t trigger_count;
  uint32_t last_trigger_id;
  uint16_t trigger_numbers[TRIGGER_GROUPS]; // A bit for each trigger number that is taken.

  NamedModel *models;
  WorldLooks looks;
};

static inline bool world_fell_short(const World *world) {
  return world->shortfall.limit[0] != '\0';
}

static inline uint32_t world_slot(const World *world, uint32_t index) {
  return world->pages[index / PAGE_SLOTS].store_page * PAGE_SLOTS + index % PAGE_SLOTS;
}

static inline BodyRecord *world_body_record(const World *world, uint32_t index) {
  return &world->records[index];
}

// The id of the body that has the index, or had it last.
static inline uint64_t world_body_id(const World *world, uint32_t index) {
  return (uint64_t)world_body_record(world, index)->generation << ID_INDEX_BITS | index;
}

// Call it when a body is added, removed or moved, or changes its filter.
static inline void world_note_change(World *world, const BodyRecord *record) {
  if (body_record_is_static_level(record)) {
    world->level_version = ++world->scene_version;
  }
}

// The bounds default to 20 km each way, grown to hold the terrain, with the floor just under it.
WorldDef world_def_defaults(const char *name, Terrain *terrain, Point terrain_origin);

World *world_create(Sim *sim, const WorldDef *def, Status *status);

// These return NULL if there is no such world. world_by_id also fills `status`.
World *world_find(const Sim *sim, uint32_t id);
World *world_by_id(const Sim *sim, uint32_t id, Status *status);
// As world_find with no lookup, for a caller that has kept the world's index. NULL if the world is
// gone, or if `id` is 0.
World *world_at(const Sim *sim, uint32_t index, uint32_t id);
World *world_by_name(const Sim *sim, const char *name, Status *status);

// Equal models share one entry of the device's table, so `model` must have no unset bytes.
// `hull` is NULL for the model's box, or else a mesh whose collider is uploaded.
bool world_add_model(Sim *sim, World *world, const char *name, const VehicleModel *model,
                     const ShapeDef *hull, Status *status);
// Gives the model's number in the world's list.
bool world_find_model(const World *world, const char *name, uint32_t *number, Status *status);
const VehicleModel *world_model(const Sim *sim, const World *world, uint32_t number);

// Tells the device of a change to the world's bodies.
void world_write_counts(Sim *sim, const World *world);

// Finds a terrain, edited tile, mesh or track that the world uses.
Asset *world_find_asset(const World *world, const char *id, Status *status);

// Appends the world's pages to the page table, which has `*count` entries so far.
void world_list_pages(Sim *sim, const World *world, uint32_t *count);

#endif
