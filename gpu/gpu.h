// The body store on a Vulkan device, and the passes that run over it. This header hides Vulkan.
//
// One thread fills the host tables, then calls gpu_run, which returns once the device has finished.
// Between runs the device touches nothing, so the tables need no second copy.
#ifndef JOUNCE_GPU_GPU_H
#define JOUNCE_GPU_GPU_H

#include <stdio.h>

#include "common/base/status.h"
#include "shaders/physics/records/commands.h"
#include "shaders/physics/records/fields.h"
#include "shaders/physics/records/pairs.h"

#define GPU_STAGING_WORDS (1U << 18U)
#define GPU_RING_SLOTS 3
#define GPU_MAX_FIELDS 32768

typedef struct Gpu Gpu;

typedef enum Gatherer { GATHERER_COMPUTE, GATHERER_RASTER } Gatherer;

// How kernels access their buffers; see gpu/vulkan/access/access.h. Only tests ask for any but
// ACCESS_BEST.
typedef enum BufferAccess {
  ACCESS_BEST,
  ACCESS_PLAIN,
  ACCESS_TEXELS,
  ACCESS_POINTERS
} BufferAccess;

typedef struct GpuConfig {
  const char *device; // A number from the list or part of a name; NULL for the best.
  bool require_gpu;
  bool validate; // Use Vulkan's validation layers. Any report ends the process.
  Gatherer gatherer;
  BufferAccess access;
  uint32_t pages;
  uint32_t worlds;
  uint32_t models;
  uint32_t joints;
  uint32_t readbacks;     // The most in one run.
  uint64_t terrain_bytes; // This and the next two are reduced if the device cannot bind as much.
  uint64_t shape_bytes;
  uint64_t manifolds; // The most that the pools of pairs may grow to.
  float tick_seconds;
  uint32_t substeps;
} GpuConfig;

typedef struct GpuInfo {
  char name[256];
  char driver[520];
  bool is_gpu;
  uint32_t terrain_words;
  uint32_t shape_words;
  uint32_t manifolds;    // The limit that the pool may grow to.
  uint64_t device_bytes; // All buffers as they are now, the pools included.
} GpuInfo;

// Host memory that the device reads. After writing to one of the first eight, call gpu_mark_dirty.
typedef struct GpuTables {
  PackedControls *controls; // by slot
  Page *pages;
  WorldRecord *worlds;
  VehicleModel *models;
  Field *fields;
  uint32_t *field_index;
  Trigger *triggers;
  uint32_t *joint_words;
  CommandQueue *command_queue;
  uint32_t *staging; // For uploads to the terrain pool or the shape pool.
  BodyReadback *readbacks;
  FieldQueries *queries;
} GpuTables;

typedef enum GpuTable {
  GPU_TABLE_CONTROLS,
  GPU_TABLE_PAGES,
  GPU_TABLE_WORLDS,
  GPU_TABLE_MODELS,
  GPU_TABLE_FIELDS,
  GPU_TABLE_FIELD_INDEX,
  GPU_TABLE_TRIGGERS,
  GPU_TABLE_JOINT_WORDS,
  GPU_TABLE_COUNT
} GpuTable;

typedef struct Range {
  uint32_t first;
  uint32_t count;
} Range;

// The joint words of a tick list the joints, the small islands, and then the large islands.
typedef struct JointCounts {
  uint32_t count;
  uint32_t small_islands;
  uint32_t large_islands;
} JointCounts;

// One submission. Its parts happen in this order, and each may be empty.
typedef struct GpuWork {
  Range staged;      // Where the staging words go in the terrain pool.
  bool stages_shape; // If set, the staging words go in the shape pool instead.
  uint32_t commands;
  uint32_t explosions;
  uint32_t slot_end; // One past the last slot that an explosion may reach.
  uint32_t joint_commands;
  Range stepped; // The entries of the page table to step.
  // The has_ flags say whether any stepped world has a feature. Kernels for the others are left
  // out.
  bool has_wheels;
  bool has_hovers;
  bool has_sleep;
  bool has_non_box;
  bool has_detail;
  bool has_solid_fields;
  bool has_levels;
  bool has_hover_floors;
  bool has_seams; // A world has at least two static or kinematic boxes.
  bool has_thresholds;
  bool has_bounce; // A body has restitution.
  JointCounts joints;
  uint32_t measured_worlds; // One past the last world index whose workload is counted, or 0.
  uint32_t crowd_limit;    // Bodies collide with nothing in a cell that holds more; 0 for no limit.
  Range swept;             // The pages of the last step whose bodies are tested against triggers.
  uint32_t trigger_groups; // The most trigger groups that a swept world has.
  uint32_t packed;         // How many entries at the start of the page table are packed.
  uint32_t ring_slot;      // Where the packed bodies go.
  uint32_t readbacks;
  Range hashed;
  uint32_t hashed_joints; // How many joint words are hashed, from the first.
  uint32_t queried_points;
  uint32_t queried_world;
} GpuWork;

typedef enum Pass {
  PASS_UPLOAD,
  PASS_APPLY,
  PASS_CULL,
  PASS_SEARCH,
  PASS_ALLOT,
  PASS_NARROW,
  PASS_SENSE,
  PASS_PREPARE,
  PASS_COLOUR,
  PASS_SOLVE,
  PASS_STEP,
  PASS_TRIGGERS,
  PASS_PACK,
  PASS_QUERY,
  PASS_READBACK,
  PASS_COUNT
} Pass;

typedef struct GpuResult {
  // NULL, or the limit that the stepped worlds are past together. None of them has been stepped
  // then, though the uploads and commands before the step have been done.
  const char *shortage;
  // In no fixed order. These and the crossings are the caller's until the next run.
  Report *reports;
  const Crossing *crossings;
  uint32_t report_count;
  uint32_t crossing_count; // Past MAX_CROSSINGS none is valid, and the pages must be swept again.
  uint64_t dropped_pairs;  // Left out because of the crowd limit.
  uint32_t touching_pairs; // In the many-body solver.
  uint32_t manifolds;
  const WorldWorkload *workloads; // By world index, until the next run. NULL if none were counted.
  bool was_skipped;               // The tick was left out, since it would have changed nothing.
  uint64_t hash;
  double pass_ms[PASS_COUNT];
} GpuResult;

bool gpu_list_devices(FILE *out, Status *status);

Gpu *gpu_create(const GpuConfig *config, Status *status);
void gpu_destroy(Gpu *gpu);

const GpuInfo *gpu_info(const Gpu *gpu);
const GpuTables *gpu_tables(const Gpu *gpu);
const char *gpu_pass_name(Pass pass);

// Compiles an operator's GLSL into the kernels, before any body exists. An error in one of the
// functions has the status field "[number]".
bool gpu_set_functions(Gpu *gpu, const char *const *functions, uint32_t count, Status *status);

// Has the next run upload one entry of a table.
void gpu_mark_dirty(Gpu *gpu, GpuTable table, uint32_t index);

// Pools that are too small for a tick grow, and it runs again. A failure means that the device is
// lost.
bool gpu_run(Gpu *gpu, const GpuWork *work, GpuResult *result, Status *status);

// A slot of the readback ring stays as it is until another run is told to fill it, so other
// threads can read it while the next ticks are stepped.
const PackedBody *gpu_ring_bodies(const Gpu *gpu, uint32_t ring_slot);

#endif
