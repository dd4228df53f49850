// Stands in for gpu/, in host memory. It checks all that a real device would take on trust: that
// every index and upload is within its buffer, and that the numbers are finite. Bodies only drift,
// and each kind of report is made up now and then, so that the host has them to deal with.
#include <stdlib.h>

#include "gpu/query.h"
#include "shaders/physics/math/position.h"
#include "tests/fuzz/device/store.h"

enum { MOST_PAGES = 256, MOST_JOINTS = 4096, MOST_MODELS = 8192, REPORT_PERIOD = 4 };
enum { MAX_POOL_ENTRIES = 64 * PAGE_SLOTS };
static const float breaking_force = 1000;

#define REQUIRE_FINITE(record, first, last)                                                        \
  require(are_finite(&(record).first, (const char *)&(record).last + sizeof(record).last))

// Too large to allocate for each input, so there is one device at a time.
static SlotState slots[MOST_PAGES * PAGE_SLOTS];
static VehicleModel models[MOST_MODELS];
static Field fields[GPU_MAX_FIELDS];
static uint32_t field_index[FIELD_INDEX_WORDS];
static Trigger triggers[MAX_TRIGGERS];
static CommandQueue command_queue;
static uint32_t staging[GPU_STAGING_WORDS];
static FieldQueries field_queries;
static uint32_t query_rows[QUERY_MAX_RAYS * RAY_WORDS];
static _Alignas(
    QueryExchange) uint8_t exchange[sizeof(QueryExchange) + MOST_PAGES * sizeof(PageRecord)];

static bool are_finite(const void *start, const void *end) {
  const float *number = start;
  while (number < (const float *)end && isfinite(*number)) {
    number++;
  }
  return number == end;
}

bool gpu_list_devices(FILE *out, Status *status) {
  (void)status;
  return fputs("0: stand-in\n", out) >= 0;
}

Gpu *gpu_create(const GpuConfig *config, Status *status) {
  if (config->pages > MOST_PAGES || config->joints > MOST_JOINTS || config->models > MOST_MODELS) {
    status_fail(status, STATUS_TOO_LARGE, "", "the stand-in has %d pages and %d joints", MOST_PAGES,
                MOST_JOINTS);
    return NULL;
  }
  Gpu *gpu = memory_zeroed(1, sizeof *gpu);
  gpu->config = *config;
  gpu->info = (GpuInfo){.name = "stand-in",
                        .driver = "none",
                        .is_gpu = true,
                        .terrain_words = (uint32_t)(config->terrain_bytes / sizeof(uint32_t)),
                        .shape_words = (uint32_t)(config->shape_bytes / sizeof(float)),
                        .manifolds = (uint32_t)config->manifolds};
  gpu->tables =
      (GpuTables){.pages = memory_zeroed(config->pages, sizeof(Page)),
                  .worlds = memory_zeroed(config->worlds, sizeof(WorldRecord)),
                  .models = models,
                  .fields = fields,
                  .field_index = field_index,
                  .triggers = triggers,
                  .joint_words = memory_zeroed(config->joints, sizeof(uint32_t)),
                  .joint_islands = memory_zeroed(config->joints, sizeof(JointIsland)),
                  .command_queue = &command_queue,
                  .staging = staging,
                  .readbacks = memory_resize(NULL, config->readbacks, sizeof(BodyReadback)),
                  .queries = &field_queries};
  for (uint32_t controller = CONTROLLER_NONE + 1; controller < CONTROLLER_COUNT; controller++) {
    gpu_reserve(gpu, controller_capacity(controller), GPU_FIRST_POOL_PAGES * PAGE_SLOTS, status);
  }
  gpu->slots = slots;
  for (size_t i = 0; i < slot_count(gpu); i++) {
    slots[i].header = (BodyHeader){0};
  }
  gpu->joints = memory_zeroed(config->joints, sizeof(Joint));
  for (size_t i = 0; i < GPU_RING_SLOTS; i++) {
    gpu->ring[i] = memory_resize(NULL, slot_count(gpu), sizeof(PackedBody));
  }
  return gpu;
}

void gpu_destroy(Gpu *gpu) {
  void *blocks[] = {gpu->tables.pages,
                    gpu->tables.worlds,
                    gpu->tables.joint_words,
                    gpu->tables.readbacks,
                    gpu->joints,
                    gpu->crossings.data,
                    gpu->reports.data,
                    gpu->tables.joint_islands,
                    gpu->tables.schedule_words};
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    free(blocks[i]);
  }
  for (uint32_t controller = 0; controller < CONTROLLER_COUNT; controller++) {
    free(gpu_controls_table(&gpu->tables, controller).words);
  }
  for (size_t i = 0; i < GPU_RING_SLOTS; i++) {
    free(gpu->ring[i]);
  }
  free(gpu);
}

#define REPLACE_CONTROLS(NAME, name, State) gpu->tables.name##_controls = words;

// Only the joints' schedules and the controllers' pools grow, and their tables move when they do.
bool gpu_reserve(Gpu *gpu, Capacity capacity, uint32_t entries, Status *status) {
  if (capacity == CAPACITY_SCHEDULE_WORDS) {
    gpu->tables.schedule_words =
        memory_resize(gpu->tables.schedule_words, entries, sizeof(uint32_t));
    gpu->schedule_words = entries;
    return true;
  }
  uint32_t controller = capacity - controller_capacity(CONTROLLER_NONE);
  require(controller > CONTROLLER_NONE && controller < CONTROLLER_COUNT);
  require(entries > gpu->pool_entries[controller]);
  if (entries > MAX_POOL_ENTRIES) {
    return status_fail(status, STATUS_FULL, "", "the stand-in has no more memory");
  }
  ControlsTable old = gpu_controls_table(&gpu->tables, controller);
  uint32_t *words = memory_zeroed(entries, old.entry_words * sizeof *words);
  if (old.words != NULL) {
    memcpy(words, old.words,
           (size_t)gpu->pool_entries[controller] * old.entry_words * sizeof *words);
  }
  free(old.words);
  FOR_KIND(REPLACE_CONTROLS)
  gpu->pool_entries[controller] = entries;
  return true;
}

#define COPY_CONTROLS(NAME, name, State)                                                           \
  memcpy(state->name##_controls, gpu->tables.name##_controls + entry * NAME##_CONTROL_WORDS,       \
         sizeof state->name##_controls);

void load_controls(const Gpu *gpu, uint32_t slot, SlotState *state) {
  uint32_t controller =
      state->header.generation != 0 ? state->properties.controller : CONTROLLER_NONE;
  size_t entry = ref_entry(state->header.controller_ref, slot);
  FOR_KIND(COPY_CONTROLS)
}

const GpuInfo *gpu_info(const Gpu *gpu) { return &gpu->info; }

const GpuTables *gpu_tables(const Gpu *gpu) { return &gpu->tables; }

const char *gpu_pass_name(Pass pass) {
  require(pass < PASS_COUNT);
  return "pass";
}

bool gpu_set_functions(Gpu *gpu, const char *const *functions, uint32_t count, Status *status) {
  (void)gpu;
  for (uint32_t i = 0; i < count; i++) {
    if (strstr(functions[i], "clearance") == NULL) {
      status_fail(status, STATUS_INVALID, "", "it defines no clearance");
      return status_nest(status, "[%u]", i);
    }
  }
  return true;
}

#define CONTROLS_COUNT(NAME, name, State)                                                          \
  [GPU_TABLE_##NAME##_CONTROLS] =                                                                  \
      (size_t)gpu->pool_entries[CONTROLLER_##NAME] * NAME##_CONTROL_WORDS,

void gpu_mark_dirty(Gpu *gpu, GpuTable table, uint32_t index) {
  const size_t counts[GPU_TABLE_COUNT] = {
      [GPU_TABLE_PAGES] = gpu->config.pages,        [GPU_TABLE_WORLDS] = gpu->config.worlds,
      [GPU_TABLE_MODELS] = gpu->config.models,      [GPU_TABLE_FIELDS] = GPU_MAX_FIELDS,
      [GPU_TABLE_FIELD_INDEX] = FIELD_INDEX_WORDS,  [GPU_TABLE_TRIGGERS] = MAX_TRIGGERS,
      [GPU_TABLE_JOINT_WORDS] = gpu->config.joints, [GPU_TABLE_JOINT_ISLANDS] = gpu->config.joints,
      [GPU_TABLE_SCHEDULES] = gpu->schedule_words,  EACH_KIND(CONTROLS_COUNT)};
  require(index < counts[table]);
  if (table == GPU_TABLE_MODELS) {
    require(models[index].wheel_count <= MAX_WHEELS);
    REQUIRE_FINITE(models[index], origin, righting_delay);
    REQUIRE_FINITE(models[index], wheels, hover);
    REQUIRE_FINITE(models[index], parameters, parameters);
  } else if (table == GPU_TABLE_FIELDS) {
    REQUIRE_FINITE(fields[index], position.offset, friction);
  } else if (table == GPU_TABLE_TRIGGERS) {
    REQUIRE_FINITE(triggers[index], position.offset, radius);
  }
}

static void check_work(const Gpu *gpu, const GpuWork *work) {
  uint32_t pool_words = work->stages_shape ? gpu->info.shape_words : gpu->info.terrain_words;
  require(work->staged.count <= GPU_STAGING_WORDS);
  require((uint64_t)work->staged.first + work->staged.count <= pool_words);
  require(work->commands <= MAX_COMMANDS && work->joint_commands <= MAX_COMMANDS);
  require(work->explosions <= MAX_EXPLOSIONS && work->slot_end <= slot_count(gpu));
  require(work->trigger_groups <= TRIGGER_GROUPS && work->queried_world < gpu->config.worlds);
  require(work->queried_points <= MAX_FIELD_QUERIES);
  require(work->hashed.first + work->hashed.count <= gpu->config.pages);
  for (uint32_t i = 0; i < work->explosions; i++) {
    require(command_queue.explosions[i].world < gpu->config.worlds);
    REQUIRE_FINITE(command_queue.explosions[i], position.offset, speed);
  }
}

void check_slot(const Gpu *gpu, const SlotState *slot) {
  const BodyProperties *properties = &slot->properties;
  if (slot->header.generation == 0) {
    return;
  }
  require(properties->shape_type < SHAPE_TYPE_COUNT && properties->body_type <= BODY_KINEMATIC);
  require(!shape_has(properties->shape_type, TRAIT_COOKED) ||
          properties->sdf.first_word < gpu->info.shape_words);
  require(properties->controller < CONTROLLER_COUNT);
  if (properties->controller != CONTROLLER_NONE) {
    uint32_t ref = slot->header.controller_ref;
    require(ref_model(ref) < gpu->config.models);
    require(models[ref_model(ref)].controller == properties->controller);
    require(ref_entry(ref, 0) < gpu->pool_entries[properties->controller]);
    require(slot->wheeled.contact_count <= MAX_CONTACTS);
  }
  require(slot->tick_state.world < gpu->config.worlds);
  REQUIRE_FINITE(slot->body, position.offset, angular_velocity);
  REQUIRE_FINITE(slot->extras.force, linear, point);
  REQUIRE_FINITE(*properties, radius, reach);
  REQUIRE_FINITE(*properties, origin, rolling_resistance);
}

void check_joint(const Gpu *gpu, const JointSettings *joint) {
  require(joint->kind <= JOINT_PULLEY && joint->slots[0] < slot_count(gpu));
  require(joint->slots[1] == JOINT_TO_WORLD || joint->slots[1] < slot_count(gpu));
  REQUIRE_FINITE(*joint, break_force, break_torque);
}

static void apply(Gpu *gpu, const Command *command) {
  require(command->slot < slot_count(gpu) && command->kind <= COMMAND_RETUNE);
  REQUIRE_FINITE(command->body, position.offset, angular_velocity);
  REQUIRE_FINITE(command->force, linear, point);
  SlotState *slot = &gpu->slots[command->slot];
  if (command->kind == COMMAND_REPLACE) {
    *slot = (SlotState){.header = command->header,
                        .body = command->body,
                        .properties = command->properties,
                        .tick_state.world = command->world};
  } else if (command->kind <= COMMAND_MOVE_AND_TURN) {
    slot->body.position = command->body.position;
    slot->properties.teleports++;
  } else if (command->kind == COMMAND_VELOCITY) {
    slot->body.velocity = command->body.velocity;
  } else if (command->kind == COMMAND_FORCE) {
    slot->extras.force = command->force;
    slot->properties.flags |= BODY_FLAG_FORCED;
  } else if (command->kind == COMMAND_FREEZE) {
    slot->properties.flags =
        (slot->properties.flags & ~BODY_FLAG_FROZEN) | command->properties.flags;
  } else if (command->kind == COMMAND_RETUNE) {
    slot->header.controller_ref = command->header.controller_ref;
  }
  check_slot(gpu, slot);
}

static void report(Gpu *gpu, uint32_t world, uint32_t kind, uint32_t index, uint32_t other) {
  bytes_append(&gpu->reports, &(Report){.world = world, kind, index, other}, sizeof(Report));
}

static void apply_joint_command(Gpu *gpu, const JointCommand *command) {
  Joint *joint = &gpu->joints[command->joint_index];
  if ((command->flags & JOINT_COMMAND_CREATES) != 0) {
    const JointEnd end = {.frame.w = 1, .principal_frame.w = 1};
    *joint = (Joint){command->settings, .ends = {end, end}};
    check_joint(gpu, &joint->settings);
    REQUIRE_FINITE(*command, anchors[1].offset, frames[1]);
    REQUIRE_FINITE(*command, ratio, axes);
    memcpy(joint->axes, command->axes, sizeof joint->axes);
  }
  if ((command->flags & JOINT_COMMAND_READS) != 0) {
    report(gpu, 0, REPORT_JOINT_LOAD, 0, joint->settings.id);
    report(gpu, 0, REPORT_JOINT_POSITION, 0, joint->settings.id);
  }
}

static void break_joints(Gpu *gpu, const GpuWork *work, Page page) {
  for (uint32_t i = 0; i < work->joints.count; i++) {
    const JointSettings *joint =
        &gpu->joints[gpu->tables.joint_words[i] & ((1U << JOINT_COLOUR_SHIFT) - 1)].settings;
    uint32_t lane = joint->slots[0] - page.first_slot;
    if (lane < PAGE_SLOTS && joint->break_force < breaking_force) {
      report(gpu, page.world, REPORT_BROKEN, page.first_index + lane, joint->id);
    }
  }
}

static void step_slot(Gpu *gpu, const GpuWork *work, Page page, uint32_t lane) {
  SlotState *slot = &gpu->slots[page.first_slot + lane];
  const WorldRecord *world = &gpu->tables.worlds[page.world];
  uint32_t index = page.first_index + lane;
  if (slot->header.generation == 0 || slot->properties.body_type != BODY_DYNAMIC) {
    return;
  }
  BodyState *body = &slot->body;
  load_controls(gpu, page.first_slot + lane, slot);
  body->velocity.z += slot_state_controls(slot).throttle / 3;
  body->position =
      position_move(body->position, v3_scale(body->velocity, gpu->config.tick_seconds));
  if ((gpu->ticks + lane) % REPORT_PERIOD == 0 && work->has_thresholds) {
    report(gpu, page.world, REPORT_CONTACT, index, REPORT_NO_BODY);
  }
  uint32_t trigger = world->first_triggers[0];
  if ((gpu->ticks + lane) % REPORT_PERIOD == 1 && trigger != TRIGGER_NONE) {
    Crossing crossing = {.world = page.world, REPORT_ENTERED, index, triggers[trigger].id};
    bytes_append(&gpu->crossings, &crossing, sizeof crossing);
  }
  if (v3_max_component(v3_max(position_difference(world->low, body->position),
                              position_difference(body->position, world->high))) > 0) {
    slot->header.generation = 0;
    report(gpu, page.world, REPORT_OUT_OF_BOUNDS, index, 0);
  }
}

static PackedBody pack_body(const SlotState *slot, uint32_t index) {
  uint64_t id = (uint64_t)slot->header.generation << ID_INDEX_BITS | index;
  PackedBody packed = {.id_low = (uint32_t)id, .id_high = (uint32_t)(id >> 32U)};
  if (slot->header.generation != 0) {
    Position at = slot->body.position;
    Vec3 fine = v3_scale(at.offset, QUANTIZED_STEPS_PER_METRE);
    packed.state.position = (Int3){at.cell.x * QUANTIZED_STEPS_PER_METRE + (int32_t)fine.x,
                                   at.cell.y * QUANTIZED_STEPS_PER_METRE + (int32_t)fine.y,
                                   at.cell.z * QUANTIZED_STEPS_PER_METRE + (int32_t)fine.z};
    packed.state.orientation[1] = QUANTIZED_ORIENTATION_STEPS << 16U;
    packed.state.velocities[1] =
        (uint16_t)(int32_t)(slot->body.velocity.z * QUANTIZED_VELOCITY_STEPS);
    packed.state.flags_and_steer = (slot->properties.teleports & 0xffU) << 1U;
    packed.look = slot->properties.look;
    packed.size = controller_has(slot->properties.controller, CONTROLLER_HAS_WHEELS)
                      ? models[ref_model(slot->header.controller_ref)].wheel_count
                      : 0;
    packed.compressions = packed.size > 0 ? (uint32_t)packed.state.position.z & 0xfU : 0;
  }
  return packed;
}

static void read_back(Gpu *gpu, const GpuWork *work) {
  for (uint32_t i = 0; i < work->packed * PAGE_SLOTS; i++) {
    Page page = gpu->tables.pages[i / PAGE_SLOTS];
    gpu->ring[work->ring_slot][i] =
        pack_body(&gpu->slots[page.first_slot + i % PAGE_SLOTS], page.first_index + i % PAGE_SLOTS);
  }
  for (uint32_t i = 0; i < work->readbacks; i++) {
    BodyReadback *readback = &gpu->tables.readbacks[i];
    uint32_t number = readback->slot;
    require(number < slot_count(gpu));
    const SlotState *slot = &gpu->slots[number];
    *readback =
        (BodyReadback){.state.body = slot->body, .properties = slot->properties, .slot = number};
  }
}

bool gpu_run(Gpu *gpu, const GpuWork *work, GpuResult *result, Status *status) {
  (void)status;
  check_work(gpu, work);
  gpu->reports.size = gpu->crossings.size = 0;
  for (uint32_t i = 0; i < work->commands; i++) {
    apply(gpu, &command_queue.commands[i]);
  }
  for (uint32_t i = 0; i < work->joint_commands; i++) {
    apply_joint_command(gpu, &command_queue.joints[i]);
  }
  gpu->ticks += work->stepped.count > 0;
  for (uint32_t i = 0; i < work->stepped.count; i++) {
    Page page = gpu->tables.pages[work->stepped.first + i];
    require(page.first_slot + PAGE_SLOTS <= slot_count(gpu) && page.world < gpu->config.worlds);
    break_joints(gpu, work, page);
    for (uint32_t lane = 0; lane < PAGE_SLOTS; lane++) {
      step_slot(gpu, work, page, lane);
    }
  }
  read_back(gpu, work);
  *result = (GpuResult){.reports = (Report *)gpu->reports.data,
                        .report_count = (uint32_t)(gpu->reports.size / sizeof(Report)),
                        .crossings = (const Crossing *)gpu->crossings.data,
                        .crossing_count = (uint32_t)(gpu->crossings.size / sizeof(Crossing)),
                        .hash = work->hashed.count};
  return true;
}

const PackedBody *gpu_ring_bodies(const Gpu *gpu, uint32_t ring_slot) {
  return gpu->ring[ring_slot];
}

QueryExchange *gpu_query_exchange(const Gpu *gpu) {
  (void)gpu;
  return (QueryExchange *)exchange;
}

void *gpu_query_rows(const Gpu *gpu) {
  (void)gpu;
  return query_rows;
}

bool gpu_prepare_query(Gpu *gpu, bool builds_bvh, Status *status) {
  (void)builds_bvh;
  (void)status;
  require(gpu_query_exchange(gpu)->query.page_count <= gpu->config.pages);
  return true;
}

// The rows' first word says whether the last row is at fault. Else every volume touches one body.
bool gpu_run_query(Gpu *gpu, Status *status) {
  (void)status;
  QueryHeader *query = &gpu_query_exchange(gpu)->query;
  bool overlaps = query->kind == QUERY_OVERLAP;
  require(query->count <= (overlaps ? QUERY_MAX_VOLUMES : QUERY_MAX_RAYS));
  uint32_t reason =
      query->kind == QUERY_CAST ? query_rows[0] % (FAULT_STEP_LIMIT + 1) : FAULT_STEP_LIMIT;
  bool has_fault = query->count > 0 && query_rows[0] > INT32_MAX;
  query->fault = has_fault ? (query->count - 1) << FAULT_BITS | reason : FAULT_NONE;
  query->overlap_count = overlaps ? query->count : 0;
  for (uint32_t i = 0; i < query->overlap_count; i++) {
    ((OverlapHit *)gpu_query_exchange(gpu)->words)[i] = (OverlapHit){.volume = i, .generation = 1};
  }
  return true;
}
