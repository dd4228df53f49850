// Saves and restores bodies, and the ids of removed bodies.
#include <inttypes.h>

#include "api/controls.h"
#include "api/saved.h"
#include "api/shape_values.h"
#include "shaders/field/hover.h"
#include "sim/command.h"
#include "sim/placement.h"

// A retuned vehicle, or a body that has just bounced, may exceed the speed limit until its next
// substep.
#define SAVED_MAX_SPEED (32 * MAX_SPEED)
#define SAVED_MAX_ANGULAR_SPEED (32 * MAX_ANGULAR_SPEED)
#define SAVED_MAX_SECONDS 1e9f
// A centre of mass may lie outside the bounds that hold its origin.
#define SAVED_MAX_POSITION (MAX_COORDINATE + SHAPE_MAX_SIZE)

static const Numbers body_numbers[] = {
    PLACE(LiveBody, SlotState, body.position, SAVED_MAX_POSITION),
    ROTATION(LiveBody, orientation, SlotState, body.orientation),
    NUMBERS(LiveBody, velocity, SlotState, body.velocity, -SAVED_MAX_SPEED, SAVED_MAX_SPEED),
    NUMBERS(LiveBody, angular_velocity, SlotState, body.angular_velocity, -SAVED_MAX_ANGULAR_SPEED, SAVED_MAX_ANGULAR_SPEED),
    NUMBER(LiveBody, contact_threshold, SlotState, solid.threshold, 0, 1e11f),
    {0}};

static const Numbers force_numbers[] = {
    NUMBERS(SavedForce, force, Force, linear, -1e12f, 1e12f),
    NUMBERS(SavedForce, torque, Force, angular, -1e12f, 1e12f),
    NUMBERS(SavedForce, point, Force, point, -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE),
    {0}};

static const Numbers vehicle_numbers[] = {
    NUMBER(SavedVehicle, steer_angle, Vehicle, steer_angle, -2, 2),
    NUMBER(SavedVehicle, turbo_used, Vehicle, turbo_used, 0, 1.001f),
    NUMBER(SavedVehicle, jump_wait, Vehicle, jump_wait, 0, SAVED_MAX_SECONDS),
    NUMBER(SavedVehicle, lying_time, Vehicle, lying_time, 0, SAVED_MAX_SECONDS),
    NUMBER(SavedVehicle, righting_time_left, Vehicle, righting_time_left, 0, SAVED_MAX_SECONDS),
    {0}};

// A checkpoint may lack these.
static const Numbers ground_numbers[] = {
    NUMBERS(SavedVehicle, ground_velocity, Vehicle, ground_velocity, -1e12f, 1e12f), {0}};

static const Numbers wheel_numbers[] = {
    NUMBER(SavedWheel, compression, Wheel, compression, -1e4f, 1e4f),
    NUMBER(SavedWheel, spin, Wheel, spin, -1e12f, 1e12f),
    {0}};

static const Numbers hover_numbers[] = {
    NUMBERS(SavedHover, carried, Senses, hover.carried, -1e12f, 1e12f),
    NUMBER(SavedHover, clearance, Senses, engines[0].nearest[0].clearance, -ANY_NUMBER, ANY_NUMBER),
    {0}};

// A SavedVehicle with what it points to.
typedef struct SavedVehicleStorage {
  Pb(SavedVehicle) saved;
  Pb(Controls) controls;
  Pb(SavedHover) hover;
  Pb(SavedWheel) wheels[MAX_WHEELS];
  Pb(SavedWheel) * wheel_list[MAX_WHEELS];
} SavedVehicleStorage;

static Pb(SavedHover) write_hover(Senses *samples) {
  float *clearance = &samples->engines[0].nearest[0].clearance;
  for (uint32_t i = 1; samples->hover.detail == DETAIL_NEAR && i < ENGINES; i++) {
    *clearance = fminf(*clearance, samples->engines[i].nearest[0].clearance);
  }
  Pb(SavedHover) saved = PB(SAVED_HOVER__INIT);
  saved.distant = samples->hover.detail == DETAIL_FAR;
  numbers_save(hover_numbers, samples, &saved.base);
  return saved;
}

static Pb(SavedVehicle) *
    write_vehicle(const Saver *saver, uint32_t index, SlotState *state, SavedVehicleStorage *storage) {
  uint32_t model = world_entry(saver->world, index)->model;
  Pb(SavedVehicle) *saved = &storage->saved;
  *saved = (Pb(SavedVehicle))PB(SAVED_VEHICLE__INIT);
  saved->model = saver->world->models[model].name;
  storage->controls =
      controls_write(controls_unpack_steering(state->controls, state->solid.own_role));
  saved->has_driven = saved->driven =
      table_get(&saver->capture->driven_slots, world_slot(saver->world, index) + 1) != TABLE_NONE;
  saved->controls = &storage->controls;
  saved->hull_contacts = state->vehicle.hull_contacts;
  numbers_save(vehicle_numbers, &state->vehicle, &saved->base);
  numbers_save(ground_numbers, &state->vehicle, &saved->base);
  saved->wheels = storage->wheel_list;
  saved->n_wheels = saver->taken->wheel_counts[model];
  for (size_t i = 0; i < saved->n_wheels; i++) {
    storage->wheels[i] = (Pb(SavedWheel))PB(SAVED_WHEEL__INIT);
    storage->wheel_list[i] = &storage->wheels[i];
    numbers_save(wheel_numbers, &state->wheels[i], &storage->wheels[i].base);
  }
  if (state->senses.hover.has_moved != 0) {
    storage->hover = write_hover(&state->senses);
    saved->hover = &storage->hover;
  }
  return saved;
}

static Pb(SavedForce) write_force(Force *force) {
  Pb(SavedForce) saved = PB(SAVED_FORCE__INIT);
  saved.local = (force->flags & FORCE_IS_LOCAL) != 0;
  saved.at_point = (force->flags & FORCE_HAS_POINT) != 0;
  saved.ticks = force->ticks;
  numbers_save(force_numbers, force, &saved.base);
  return saved;
}

// Fills `ids` with the triggers that a body is in, and returns their count.
static size_t list_triggers(const Saver *saver, const Extra *extras, uint32_t *ids) {
  static const uint32_t none[COUNT_OF(extras->inside)];
  const CapturedWorld *captured = saver->taken;
  bool is_in_any = memcmp(extras->inside, none, sizeof none) != 0;
  size_t count = 0;
  for (uint32_t i = 0; is_in_any && i < captured->world.trigger_count; i++) {
    const Trigger *trigger = &captured->triggers[i];
    if (trigger->id <= captured->record.last_swept_trigger &&
        (extras->inside[trigger->number / 32] >> trigger->number % 32 & 1U) != 0) {
      ids[count++] = trigger->id;
    }
  }
  return count;
}

static void save_live_body(Saver *saver, uint32_t index, Pb(SavedBody) saved) {
  const Entry *record = world_entry(saver->world, index);
  SlotState state;
  vault_read_slot(saver->vault, world_slot(saver->world, index), &state);
  SavedVehicleStorage vehicle;
  Pb(SavedForce) force;
  Pb(LiveBody) live = PB(LIVE_BODY__INIT);
  if (entry_is_vehicle(record)) {
    live.kind_case = PB(LIVE_BODY__KIND_VEHICLE);
    live.vehicle = write_vehicle(saver, index, &state, &vehicle);
  } else {
    live.kind_case = PB(LIVE_BODY__KIND_PROP);
    live.prop = save_prop(saver, &state.solid);
  }
  if ((state.solid.traits & TRAIT_FORCED) != 0) {
    force = write_force(&state.extra.force);
    live.force = &force;
  }
  numbers_save(body_numbers, &state, &live.base);
  live.look = record->look;
  live.layers = state.solid.filter_bits & UINT16_MAX;
  live.meets = state.solid.filter_bits >> FILTER_BITS;
  live.teleports = state.solid.teleports;
  live.frozen = (state.solid.traits & TRAIT_FROZEN) != 0;
  live.tag = record->tag;
  live.has_end_tick = record->end_tick != NEVER;
  live.end_tick = record->end_tick;
  uint32_t triggers[WORLD_MAX_TRIGGERS];
  live.triggers = triggers;
  live.n_triggers = list_triggers(saver, &state.extra, triggers);
  live.more_triggers =
      saver->taken->record.has_unlisted_triggers != 0 ? state.extra.unlisted_triggers : 0;
  live.has_more_triggers = live.more_triggers > 0;
  saved.fate_case = PB(SAVED_BODY__FATE_LIVE);
  saved.live = &live;
  SAVE(saver, BODY, &saved);
}

void save_bodies(Saver *saver) {
  const World *world = saver->world;
  for (uint32_t index = 0;
       index < world->page_count * PAGE_SLOTS && world_entry(world, index)->generation > 0;
       index++) {
    Pb(SavedBody) saved = PB(SAVED_BODY__INIT);
    saved.id = world_body_id(world, index);
    if (body_lives(world, saved.id)) {
      save_live_body(saver, index, saved);
    } else {
      saved.fate_case = PB(SAVED_BODY__FATE_REMOVED);
      saved.removed = world_entry(world, index)->removal;
      SAVE(saver, BODY, &saved);
    }
  }
}

static bool read_hover(const Pb(SavedHover) * saved, Senses *samples, Status *status) {
  if (!numbers_restore(hover_numbers, &saved->base, samples, status)) {
    return status_nest(status, "hover");
  }
  samples->hover.detail = saved->distant ? DETAIL_FAR : DETAIL_NEAR;
  samples->hover.has_moved = 1;
  for (uint32_t i = 1; i < ENGINES; i++) {
    samples->engines[i] = samples->engines[0];
  }
  return true;
}

static bool read_vehicle(const Restorer *restorer, const Pb(SavedVehicle) * saved, BodyDef *def,
                         SlotState *state, Status *status) {
  const World *world = restorer->world;
  uint32_t model = 0;
  if (!world_find_model(world, saved->model, &model, status) ||
      !controls_check(saved->controls, status) ||
      !numbers_restore(vehicle_numbers, &saved->base, &state->vehicle, status) ||
      (saved->n_ground_velocity > 0 &&
       !numbers_restore(ground_numbers, &saved->base, &state->vehicle, status))) {
    return false;
  }
  *def = body_def_of_model(world, model);
  state->tag.model = world->models[model].place;
  state->vehicle.hull_contacts = saved->hull_contacts;
  uint32_t wheel_count = world_model(restorer->host->sim, world, model)->wheel_count;
  if (saved->n_wheels != wheel_count || (wheel_count > 0 && saved->hover != NULL)) {
    return status_fail(status, STATUS_INVALID, "wheels", "model \"%s\" has %u", saved->model,
                       wheel_count);
  }
  for (uint32_t i = 0; i < wheel_count; i++) {
    if (!numbers_restore(wheel_numbers, &saved->wheels[i]->base, &state->wheels[i], status)) {
      return status_nest(status, "wheels[%u]", i);
    }
  }
  return saved->hover == NULL || read_hover(saved->hover, &state->senses, status);
}

static bool read_kind(const Restorer *restorer, const Pb(LiveBody) * live, BodyDef *def,
                      SlotState *state, Status *status) {
  if (live->kind_case == PB(LIVE_BODY__KIND_VEHICLE)) {
    return read_vehicle(restorer, live->vehicle, def, state, status) ||
           status_nest(status, "vehicle");
  }
  if (live->kind_case != PB(LIVE_BODY__KIND_PROP) ||
      live->prop >= restorer->props.size / sizeof *def) {
    return status_fail(status, STATUS_NOT_FOUND, "prop", "it needs one of its world's");
  }
  *def = ((const BodyDef *)restorer->props.data)[live->prop];
  return true;
}

static bool read_triggers(const Restorer *restorer, const Pb(LiveBody) * live, Extra *extras,
                          Status *status) {
  const GpuTables *tables = restorer->host->sim->tables;
  if (!status_check_range(status, "triggers", (double)live->n_triggers, 0, WORLD_MAX_TRIGGERS) ||
      !status_check_range(status, "more_triggers", live->more_triggers, 0, WORLD_MAX_TRIGGERS)) {
    return false;
  }
  for (size_t i = 0; i < live->n_triggers; i++) {
    Status was_removed;
    const TriggerEntry *entry = trigger_by_id(restorer->world, live->triggers[i], &was_removed);
    if (entry != NULL) {
      uint32_t number = tables->triggers[entry->place].number;
      extras->inside[number / 32] |= 1U << number % 32;
    }
  }
  extras->unlisted_triggers = live->more_triggers;
  tables->worlds[restorer->world->place].has_unlisted_triggers |= live->more_triggers > 0;
  return true;
}

static bool read_force(const Pb(LiveBody) * live, Extra *extras, Status *status) {
  const Pb(SavedForce) *force = live->force;
  if (force == NULL) {
    return true;
  }
  extras->force.flags =
      (force->local ? FORCE_IS_LOCAL : 0) | (force->at_point ? FORCE_HAS_POINT : 0);
  extras->force.ticks = force->ticks;
  return numbers_restore(force_numbers, &force->base, &extras->force, status) ||
         status_nest(status, "force");
}

// The position may be out of bounds, which the next tick detects.
static bool read_live_body(const Restorer *restorer, const Pb(LiveBody) * live, BodyDef *def,
                           SlotState *state, Status *status) {
  if (!read_kind(restorer, live, def, state, status) ||
      !placement_check(restorer->world, &def->solid, "", restorer->world->low, status) ||
      !numbers_restore(body_numbers, &live->base, state, status) ||
      !status_check_range(status, "layers", live->layers, 0, UINT16_MAX) ||
      !status_check_range(status, "meets", live->meets, 0, UINT16_MAX)) {
    return false;
  }
  def->tag = live->tag;
  def->solid.threshold = state->solid.threshold;
  def->solid.filter_bits = live->meets << FILTER_BITS | live->layers;
  def->solid.teleports = live->teleports;
  return read_triggers(restorer, live, &state->extra, status) &&
         read_force(live, &state->extra, status);
}

static bool restore_live_body(Restorer *restorer, uint64_t id, const Pb(LiveBody) * live,
                              Status *status) {
  Sim *sim = restorer->host->sim;
  World *world = restorer->world;
  BodyDef def = {0};
  SlotState state = {.tag.generation = (uint32_t)(id >> ID_INDEX_BITS),
                     .standing = {.world = world->place, .index = id_index(id)}};
  if (!read_live_body(restorer, live, &def, &state, status)) {
    return status_nest(status, "live");
  }
  if (!body_put_back(sim, world, id, &def, live->look, &state.solid, status)) {
    return false;
  }
  state.solid.traits |= (live->frozen ? TRAIT_FROZEN : 0) | (live->force ? TRAIT_FORCED : 0);
  state.solid.role = live->frozen ? ROLE_STATIC : state.solid.role;
  vault_write_slot(sim->vault, world_slot(world, id_index(id)), &state);
  body_set_end(world, id, live->has_end_tick ? live->end_tick : NEVER);
  if (live->kind_case == PB(LIVE_BODY__KIND_VEHICLE)) {
    controls_apply(sim, world, id, controls_read(live->vehicle->controls));
    if (live->vehicle->driven) {
      table_put(&restorer->replayer->worlds[world->place].driven, id, 0);
    }
  }
  return true;
}

bool restore_body(Restorer *restorer, const Pb(SavedBody) * saved, Status *status) {
  if (id_index(saved->id) != restorer->next_index++) {
    return status_fail(status, STATUS_INVALID, "id", "%" PRIu64 " does not have the next index, %u",
                       saved->id, restorer->next_index - 1);
  }
  if (saved->fate_case == PB(SAVED_BODY__FATE_LIVE)) {
    return body_put_back_id(restorer->world, saved->id, REMOVAL_NONE, status) &&
           restore_live_body(restorer, saved->id, saved->live, status);
  }
  return status_check_range(status, "removed", saved->removed, REMOVAL_REQUESTED,
                            REMOVAL_EXPIRED) &&
         body_put_back_id(restorer->world, saved->id, (Removal)saved->removed, status);
}
