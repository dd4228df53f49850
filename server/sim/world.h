// A world: its own tick, ids, gravity and bounds. What it computes depends on its commands alone,
// never on its place in the store or on its neighbours.
#ifndef JOUNCE_SIM_WORLD_H
#define JOUNCE_SIM_WORLD_H

#include "geometry/point.h"
#include "sim/looks.h"
#include "sim/terrain_edits.h"

#define MAX_NAME_BYTES 128
#define WORLD_MAX_MODELS 257 // the built-in two among them
#define NO_PAGE UINT32_MAX
#define NEVER UINT64_MAX // as a tick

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
  Point low; // the bounds
  Point high;
  bool paused;
  bool sleeps; // bodies at rest do
  float detail_distance;
  float contact_threshold;
  Quota quota;
  uint64_t tick;
} WorldDef;

// What the host knows of one index.
typedef struct Entry {
  uint64_t tag;
  uint64_t end_tick;    // of its lifetime
  uint32_t first_joint; // see sim/joint.h
  uint32_t joint_count;
  uint32_t generation; // of the body there now, or of the last one
  uint32_t look;
  uint8_t role;
  bool bounces;
  bool is_kinematic;
  bool is_level;
  bool is_box;
  uint8_t removal; // why the last one went; REMOVAL_NONE while it lives
  uint16_t model;  // a vehicle's, in the world's list
} Entry;

static inline bool entry_is_vehicle(const Entry *entry) { return entry->role >= ROLE_WHEELED; }

static inline bool entry_is_static_level(const Entry *entry) {
  return entry->is_level && !entry->is_kinematic;
}

// PAGE_SLOTS consecutive indices. They occupy the store only while a body has one of them.
typedef struct WorldPage {
  uint32_t store_page; // or NO_PAGE
  uint32_t alive;      // one bit for each index
  uint32_t retired;    // those whose generations have run out
  uint32_t pressed;    // those whose controls hold a press
  uint64_t first_end;  // no lifetime in it ends sooner
} WorldPage;

typedef struct NamedModel {
  char name[MAX_NAME_BYTES + 1];
  uint32_t place; // in the device's table
  Solid solid;
  Collider *collider; // held; NULL unless its hull is a mesh
  Asset *definition;  // held, and its maker's to read; NULL for a built-in one
} NamedModel;

typedef struct Joints {
  uint32_t first; // see sim/joint.h
  uint32_t last_id;
  uint64_t version;
  Table places; // by id
} Joints;

// See sim/rigs.h.
typedef struct Rigs {
  uint64_t version; // of the joints that they were made from
  JointWork work;
  Bytes words;
  Bytes rigs;
} Rigs;

// How a world's last tick fell short, for lack of room in the pools. Zeros if it did not.
typedef struct Shortfall {
  char limit[160];
  uint64_t dropped_pairs;
  bool stood_still;
} Shortfall;

// What a world takes of the thread's time. It has no bearing on what the world computes.
typedef struct WorldCost {
  double weight; // its seconds in the last submission that was tallied
  uint32_t ticks_to_tally;
  double this_tick;
  double tick_seconds; // a running mean
  // Seconds that the caller has yet to take. The step of a paused world counts as a request.
  double new_tick_seconds;
  double new_request_seconds;

  // The caller's. A load is a running mean of the part of the thread's time that is taken.
  double tick_load;
  double request_load;
  double credit; // seconds that are left of its share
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
  uint32_t place;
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
  uint64_t crossings; // in its last tick

  uint32_t body_count;
  uint32_t wheeled_count;
  uint32_t hover_count;
  uint32_t bouncing_count;
  uint32_t fixed_box_count; // static and kinematic ones
  uint32_t unboxy_count;    // of any form but a box
  uint32_t level_count;
  uint32_t floor_count; // levels and kinematic bodies
  uint64_t first_end;   // no lifetime ends sooner
  uint32_t model_count;
  WorldPage *pages;
  Entry *entries; // by index; apart, since each tick walks the pages
  uint32_t page_count;
  uint32_t first_open_page; // none before it has a free index
  bool has_presses;
  bool has_solid_fields;
  bool has_thresholds; // it, or a body that it has ever had
  bool sleeps;

  FieldEntry *fields; // in the order of their ids
  uint32_t field_count;
  uint32_t last_field_id;
  uint32_t scene_version; // changes with its fields, its terrain and its static levels
  uint32_t level_version; // the scene's, when one of those levels last changed
  float detail_distance;
  Lease field_lease; // these two are in the field index
  Lease viewer_lease;

  Joints joints;
  Rigs rigs;
  TriggerEntry *triggers; // in the order of their ids
  uint32_t trigger_count;
  uint32_t last_trigger_id;
  uint16_t trigger_numbers[TRIGGER_GROUPS]; // a bit for each that is taken

  NamedModel *models;
  Looks looks;
};

static inline bool world_fell_short(const World *world) {
  return world->shortfall.limit[0] != '\0';
}

static inline uint32_t world_slot(const World *world, uint32_t index) {
  return world->pages[index / PAGE_SLOTS].store_page * PAGE_SLOTS + index % PAGE_SLOTS;
}

static inline Entry *world_entry(const World *world, uint32_t index) {
  return &world->entries[index];
}

// Of the body that has the index, or had it last.
static inline uint64_t world_body_id(const World *world, uint32_t index) {
  return (uint64_t)world_entry(world, index)->generation << ID_INDEX_BITS | index;
}

// For when a body comes, goes, moves or changes its filter.
static inline void world_note_change(World *world, const Entry *entry) {
  if (entry_is_static_level(entry)) {
    world->level_version = ++world->scene_version;
  }
}

// The bounds default to 20 km each way, grown to hold the terrain, with the floor just under it.
WorldDef world_def_defaults(const char *name, Terrain *terrain, Point terrain_origin);

World *world_create(Sim *sim, const WorldDef *def, Status *status);
void world_destroy(Sim *sim, World *world);
// Removes the moving bodies and the joints, or `everything` but the models, and tells no listener.
void world_reset(Sim *sim, World *world, bool everything);

// NULL if there is none. The second also refuses.
World *world_find(const Sim *sim, uint32_t id);
World *world_by_id(const Sim *sim, uint32_t id, Status *status);
// The same at once, for whoever has kept its place. NULL if it is gone, or if `id` is 0.
World *world_at(const Sim *sim, uint32_t place, uint32_t id);
World *world_by_name(const Sim *sim, const char *name, Status *status);

// Equal models share one entry of the device's table, so `model` must have no unset bytes.
// `hull` is NULL for the model's box, or else a mesh whose collider is uploaded.
bool world_add_model(Sim *sim, World *world, const char *name, const VehicleModel *model,
                     const Form *hull, Status *status);
// Gives its number in the world's list.
bool world_find_model(const World *world, const char *name, uint32_t *number, Status *status);
const VehicleModel *world_model(const Sim *sim, const World *world, uint32_t number);

// Tells the device of a change to the world's bodies.
void world_write_counts(Sim *sim, const World *world);

// A terrain, edited tile, mesh or track that the world uses.
Asset *world_find_asset(const World *world, const char *id, Status *status);

// Appends the world's pages to the page table, which has `*count` entries so far.
void world_list_pages(Sim *sim, const World *world, uint32_t *count);

#endif
