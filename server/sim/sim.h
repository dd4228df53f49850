// The simulation: worlds that share one device. It knows no socket and no message, and all of it
// belongs to one thread. Callers validate values; it checks only ids, names and capacities.
//
// Changes are staged, and reach the device ahead of whatever it does next. So they take effect
// between two ticks, in the order in which they were made.
#ifndef JOUNCE_SIM_SIM_H
#define JOUNCE_SIM_SIM_H

#include "common/base/hash_map.h"
#include "common/base/memory.h"
#include "gpu/checkpoint_staging.h"
#include "platform/thread_pool.h"
#include "server/sim/assets/index_allocator.h"
#include "server/sim/assets/range_allocator.h"
#include "server/sim/controller_pool.h"
#include "server/sim/frame.h"

#define SIM_MAX_MODELS 4097 // Includes the two built-in models.
#define SIM_THREADS 6
#define SIM_REMOVAL_BATCH 1024
#define SIM_MAX_READBACKS 1024
// The index in the table of fields that all terrains share unless they get their own.
#define DEFAULT_TERRAIN_FIELD 0U
#define SIM_MAX_CONTACTS_PER_BODY 4096

typedef struct World World;
typedef struct Terrain Terrain;
typedef struct Collider Collider;
typedef struct FieldEntry FieldEntry;
typedef struct JointEntry JointEntry;
typedef struct TriggerEntry TriggerEntry;

// The outcome of one slice of work that is done in slices, with ticks in between.
typedef enum Progress { PROGRESS_FAILED, PROGRESS_DONE, PROGRESS_AGAIN } Progress;

// The values are those of RemovalReason on the wire.
typedef enum Removal {
  REMOVAL_NONE,
  REMOVAL_REQUESTED,
  REMOVAL_OUT_OF_BOUNDS,
  REMOVAL_NOT_FINITE,
  REMOVAL_EXPIRED,
} Removal;

typedef struct SimConfig {
  const char *device;
  bool require_gpu;
  bool validate;
  Gatherer gatherer;
  uint32_t tick_rate;
  // A tick is cut into the fewest equal substeps that are no longer than this.
  double max_step_seconds;
  uint32_t max_bodies;
  uint32_t max_worlds;
  uint32_t max_joints;
  uint32_t max_driven_bodies; // In one frame.
  uint32_t terrain_mib;
  uint32_t shape_mib;
  // This times max_bodies is the manifolds that a world may use in a tick.
  uint32_t contacts_per_body;
} SimConfig;

// Each callback may be NULL.
typedef struct SimListener {
  // Gets every body that is removed, at most SIM_REMOVAL_BATCH at a time. Their records can still
  // be read.
  void (*removed)(void *user, const World *world, Removal reason, uint64_t *ids, uint32_t count);
  // Gets each contact, crossing and broken joint, while everything that the report names still
  // exists.
  void (*reported)(void *user, const World *world, const Report *report);
  // A world was past a limit in a tick, so `count` of its pairs were not tested, or `count` of its
  // crossings were not reported. The message names the limit.
  void (*dropped_pairs)(void *user, const World *world, uint64_t count, const char *message);
  void (*dropped_reports)(void *user, const World *world, uint64_t count, const char *message);
  void *user;
} SimListener;

// Only sim/ writes these fields, except for the listener.
typedef struct Sim {
  SimConfig config;
  uint32_t substeps;
  float substep_seconds;
  SimListener listener;
  Gpu *gpu;
  const GpuTables *tables;
  CheckpointStaging *checkpoint_staging; // NULL until sim_open_checkpoint_staging.
  GpuResult last_tick;                   // Kept for its pass times.
  Bytes reports;                         // The last tick's reports.
  Status failure;                        // Set for good once the device is lost.

  ThreadPool *thread_pool;  // For large copies, and for packing many controls.
  uint32_t query_bvh_world; // The id of the world whose query BVH is still valid, or 0.

  World **worlds; // By world index, as in the device's table. NULL where free.
  uint32_t world_end;
  uint32_t world_count;
  uint32_t last_world_id;
  HashMap world_indices; // From a world's id to its index.

  uint32_t body_count;
  uint32_t *free_pages;
  uint32_t free_page_count;
  uint32_t page_end; // One past the last page that has ever been used.
  ControllerPool controller_pools[CONTROLLER_COUNT]; // By kind. That of CONTROLLER_NONE is unused.

  uint64_t submission;      // The number of the next submission, from 1.
  GpuWork staged;           // Counts the staged commands, explosions and joint commands.
  uint32_t *slot_commands;  // By slot: the index of its last staged command, if it has one.
  uint32_t *joint_commands; // By joint index: the index of its staged command, if it has one.
  uint64_t *last_joint_submissions; // By world index: the last submission that had a joint command.

  JointEntry *joints; // By joint index.
  IndexAllocator joint_indices;
  uint64_t joint_digest; // Identifies the worlds and joints that the joint words were written for.
  IndexAllocator trigger_indices;

  uint32_t model_users[SIM_MAX_MODELS];
  uint64_t dropped_pairs;
  RangeAllocator terrain_pool;
  RangeAllocator shape_pool;
  Bytes shape_allocations; // A pointer to each allocation of the shape pool.
  RangeAllocator field_index;
  // Compacts one slice of a pool. Worlds hold addresses in all three, and the assets that reserve
  // words know nothing of worlds, so they reach compaction.h through this.
  void (*compact)(struct Sim *sim, const RangeAllocator *pool, uint32_t words);
  uint16_t free_fields[GPU_MAX_FIELDS];
  uint32_t free_field_count;
  Terrain *terrains;
  Frame *frames;       // By slot of the ring.
  Bytes driven_bodies; // The DrivenBodyStates requested for the next frame.
} Sim;

SimConfig sim_config_defaults(void);
uint32_t sim_substeps(const SimConfig *config);

// Allocates the checkpoint staging, unless that has been done.
bool sim_open_checkpoint_staging(Sim *sim, Status *status);
// These capture, fetch and restore as in gpu/checkpoint_staging.h. They cover every slot and joint
// in use, and come after the staged changes.
bool sim_capture_checkpoint(Sim *sim, Status *status);
bool sim_fetch_checkpoint(Sim *sim, bool *is_complete, Status *status);
bool sim_restore_checkpoint(Sim *sim, Status *status);

// Checks that `words` are free in a pool. `thing` names the pool's content and its option,
// --THING-mib.
bool sim_check_room(const RangeAllocator *pool, const char *thing, uint32_t words,
                    uint32_t mib_asked, Status *status);

// These reserve words in a pool, and compact it if need be, so any of its allocations may move.
// The pool must have that many words free. The first returns false if it has compacted one slice
// and must be called again. A slice moves 4 MiB, rounded up to whole allocations, and overwrites
// the staging words. If the device is lost, the next submission reports that.
bool sim_reserve_words(Sim *sim, RangeAllocator *pool, Allocation *allocation, uint32_t words);
// Runs all the slices at once, for a change that must fall between two ticks.
void sim_reserve_words_now(Sim *sim, RangeAllocator *pool, Allocation *allocation, uint32_t words);

// Runs `work` after the staged changes.
bool sim_submit(Sim *sim, GpuWork work, GpuResult *result, Status *status);

#endif
