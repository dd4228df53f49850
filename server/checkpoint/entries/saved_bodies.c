// Saves and restores bodies, and the ids of removed bodies.
#include <inttypes.h>

#include "server/checkpoint/entries/saved.h"
#include "server/requests/support/controls.h"
#include "server/requests/support/shape_values.h"
#include "server/sim/command.h"
#include "server/sim/queries/placement.h"
#include "shaders/physics/controllers/hover.h"

// A retuned vehicle, or a body that has just bounced, may exceed the speed limit until its next
// substep.
#define SAVED_MAX_SPEED (32 * MAX_SPEED)
#define SAVED_MAX_ANGULAR_SPEED (32 * MAX_ANGULAR_SPEED)
#define SAVED_MAX_SECONDS 1e9f
// A centre of mass may lie outside the bounds that hold its origin.
#define SAVED_MAX_POSITION (MAX_COORDINATE + SHAPE_MAX_SIZE)

static const NumberField body_numbers[] = {
    POSITION_FIELDS(LiveBody, SlotState, body.position, SAVED_MAX_POSITION),
    ROTATION_FIELD(LiveBody, orientation, SlotState, body.orientation),
    VECTOR_FIELD(LiveBody, velocity, SlotState, body.velocity, -SAVED_MAX_SPEED, SAVED_MAX_SPEED),
    VECTOR_FIELD(LiveBody, angular_velocity, SlotState, body.angular_velocity,
                 -SAVED_MAX_ANGULAR_SPEED, SAVED_MAX_ANGULAR_SPEED),
    NUMBER_FIELD(LiveBody, contact_threshold, SlotState, properties.contact_threshold, 0, 1e11f),
    {0}};

static const NumberField force_numbers[] = {
    VECTOR_FIELD(SavedForce, force, Force, linear, -1e12f, 1e12f),
    VECTOR_FIELD(SavedForce, torque, Force, angular, -1e12f, 1e12f),
    VECTOR_FIELD(SavedForce, point, Force, point, -SHAPE_MAX_SIZE, SHAPE_MAX_SIZE),
    {0}};

static const NumberField vehicle_numbers[] = {
    NUMBER_FIELD(SavedVehicle, steer_angle, Vehicle, steer_angle, -2, 2),
    NUMBER_FIELD(SavedVehicle, turbo_used, Vehicle, turbo_used, 0, 1.001f),
    NUMBER_FIELD(SavedVehicle, jump_wait, Vehicle, jump_wait, 0, SAVED_MAX_SECONDS),
    NUMBER_FIELD(SavedVehicle, lying_time, Vehicle, overturned_seconds, 0, SAVED_MAX_SECONDS),
    NUMBER_FIELD(SavedVehicle, righting_time_left, Vehicle, righting_time_left, 0,
                 SAVED_MAX_SECONDS),
    {0}};

// A checkpoint may lack these.
static const NumberField ground_numbers[] = {
    VECTOR_FIELD(SavedVehicle, ground_velocity, Vehicle, ground_velocity, -1e12f, 1e12f), {0}};

static const NumberField wheel_numbers[] = {
    NUMBER_FIELD(SavedWheel, compression, Wheel, compression, -1e4f, 1e4f),
    NUMBER_FIELD(SavedWheel, spin, Wheel, spin, -1e12f, 1e12f),
    {0}};

static const NumberField hover_numbers[] = {
    VECTOR_FIELD(SavedHover, carried, FieldSamples, hover.carrier_velocity, -1e12f, 1e12f),
    NUMBER_FIELD(SavedHover, clearance, FieldSamples, engines[0].nearest[0].clearance, -ANY_NUMBER,
                 ANY_NUMBER),
    {0}};

// A SavedVehicle with what it points to.
typedef struct SavedVehicleStorage {
  Pb(SavedVehicle) saved;
  Pb(Controls) controls;
  Pb(SavedHover) hover;
  Pb(SavedWheel) wheels[MAX_WHEELS];
  Pb(SavedWheel) * wheel_list[MAX_WHEELS];
} SavedVehicleStorage;

static Pb(SavedHover) write_hover(FieldSamples *samples) {
  float *clearance = &samples->engines[0].nearest[0].clearance;
  for (uint32_t i = 1; samples->hover.detail == DETAIL_NEAR && i < ENGINES; i++) {
    *clearance = fminf(*clearance, samples->engines[i].nearest[0].clearance);
  }
  Pb(SavedHover) saved = PB(SAVED_HOVER__INIT);
  saved.distant = samples->hover.detail == DETAIL_FAR;
  numbers_save(hover_numbers, samples, &saved.base);
  return saved;
}

static Pb(SavedVehicle) * write_vehicle(const Saver *saver, uint32_t index, SlotState *state,
                                        SavedVehicleStorage *storage) {
  uint32_t model = world_body_record(saver->world, index)->model;
  Pb(SavedVehicle) *saved = &storage->saved;
  *saved = (Pb(SavedVehicle))PB(SAVED_VEHICLE__INIT);
  saved->model = saver->world->models[model].name;
  storage->controls =
      controls_write(controls_of_packed(state->controls, state->properties.own_role));
  saved->has_driven = saved->driven =
      hash_map_get(&saver->capture->driven_slots, world_slot(saver->world, index) + 1) !=
      HASH_MAP_NONE;
  saved->controls = &storage->controls;
  saved->hull_contacts = state->vehicle.hull_contacts;
  numbers_save(vehicle_numbers, &state->vehicle, &saved->base);
  numbers_save(ground_numbers, &state->vehicle, &saved->base);
  saved->wheels = storage->wheel_list;
  saved->n_wheels = saver->captured->wheel_counts[model];
  for (size_t i = 0; i < saved->n_wheels; i++) {
    storage->wheels[i] = (Pb(SavedWheel))PB(SAVED_WHEEL__INIT);
    storage->wheel_list[i] = &storage->wheels[i];
    numbers_save(wheel_numbers, &state->wheels[i], &storage->wheels[i].base);
  }
  if (state->field_samples.hover.has_moved != 0) {
    storage->hover = write_hover(&state->field_samples);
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
static size_t list_triggers(const Saver *saver, const BodyExtras *extras, uint32_t *ids) {
  static const uint32_t none[COUNT_OF(extras->inside)];
  const CapturedWorld *captured = saver->captured;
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
  const BodyRecord *record = world_body_record(saver->world, index);
  SlotState state;
  checkpoint_staging_read_slot(saver->staging, world_slot(saver->world, index), &state);
  SavedVehicleStorage vehicle;
  Pb(SavedForce) force;
  Pb(LiveBody) live = PB(LIVE_BODY__INIT);
  if (body_record_is_vehicle(record)) {
    live.kind_case = PB(LIVE_BODY__KIND_VEHICLE);
    live.vehicle = write_vehicle(saver, index, &state, &vehicle);
  } else {
    live.kind_case = PB(LIVE_BODY__KIND_PROP);
    live.prop = save_prop(saver, &state.properties);
  }
  if ((state.properties.flags & BODY_FLAG_FORCED) != 0) {
    force = write_force(&state.extras.force);
    live.force = &force;
  }
  numbers_save(body_numbers, &state, &live.base);
  live.look = record->look;
  live.layers = state.properties.filter_bits & UINT16_MAX;
  live.meets = state.properties.filter_bits >> FILTER_BITS;
  live.teleports = state.properties.teleports;
  live.frozen = (state.properties.flags & BODY_FLAG_FROZEN) != 0;
  live.tag = record->tag;
  live.has_end_tick = record->end_tick != NEVER;
  live.end_tick = record->end_tick;
  uint32_t triggers[WORLD_MAX_TRIGGERS];
  live.triggers = triggers;
  live.n_triggers = list_triggers(saver, &state.extras, triggers);
  live.more_triggers =
      saver->captured->record.has_unlisted_triggers != 0 ? state.extras.unlisted_triggers : 0;
  live.has_more_triggers = live.more_triggers > 0;
  saved.fate_case = PB(SAVED_BODY__FATE_LIVE);
  saved.live = &live;
  SAVE(saver, BODY, &saved);
}

void save_bodies(Saver *saver) {
  const World *world = saver->world;
  for (uint32_t index = 0;
       index < world->page_count * PAGE_SLOTS && world_body_record(world, index)->generation > 0;
       index++) {
    Pb(SavedBody) saved = PB(SAVED_BODY__INIT);
    saved.id = world_body_id(world, index);
    if (body_is_alive(world, saved.id)) {
      save_live_body(saver, index, saved);
    } else {
      saved.fate_case = PB(SAVED_BODY__FATE_REMOVED);
      saved.removed = world_body_record(world, index)->removal;
      SAVE(saver, BODY, &saved);
    }
  }
}

static bool read_hover(const Pb(SavedHover) * saved, FieldSamples *samples, Status *status) {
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
  state->header.model = world->models[model].index;
  state->vehicle.hull_contacts = saved->hull_contacts;
  uint32_t wheel_count = world_model(restorer->server->sim, world, model)->wheel_count;
  if (saved->n_wheels != wheel_count || (wheel_count > 0 && saved->hover != NULL)) {
    return status_fail(status, STATUS_INVALID, "wheels", "model \"%s\" has %u", saved->model,
                       wheel_count);
  }
  for (uint32_t i = 0; i < wheel_count; i++) {
    if (!numbers_restore(wheel_numbers, &saved->wheels[i]->base, &state->wheels[i], status)) {
      return status_nest(status, "wheels[%u]", i);
    }
  }
  return saved->hover == NULL || read_hover(saved->hover, &state->field_samples, status);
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

static bool read_triggers(const Restorer *restorer, const Pb(LiveBody) * live, BodyExtras *extras,
                          Status *status) {
  const GpuTables *tables = restorer->server->sim->tables;
  if (!status_check_range(status, "triggers", (double)live->n_triggers, 0, WORLD_MAX_TRIGGERS) ||
      !status_check_range(status, "more_triggers", live->more_triggers, 0, WORLD_MAX_TRIGGERS)) {
    return false;
  }
  for (size_t i = 0; i < live->n_triggers; i++) {
    Status was_removed;
    const TriggerEntry *entry = trigger_by_id(restorer->world, live->triggers[i], &was_removed);
    if (entry != NULL) {
      uint32_t number = tables->triggers[entry->index].number;
      extras->inside[number / 32] |= 1U << number % 32;
    }
  }
  extras->unlisted_triggers = live->more_triggers;
  tables->worlds[restorer->world->index].has_unlisted_triggers |= live->more_triggers > 0;
  return true;
}

static bool read_force(const Pb(LiveBody) * live, BodyExtras *extras, Status *status) {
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
      !placement_check(restorer->world, &def->properties, "", restorer->world->low, status) ||
      !numbers_restore(body_numbers, &live->base, state, status) ||
      !status_check_range(status, "layers", live->layers, 0, UINT16_MAX) ||
      !status_check_range(status, "meets", live->meets, 0, UINT16_MAX)) {
    return false;
  }
  def->tag = live->tag;
  def->properties.contact_threshold = state->properties.contact_threshold;
  def->properties.filter_bits = live->meets << FILTER_BITS | live->layers;
  def->properties.teleports = live->teleports;
  return read_triggers(restorer, live, &state->extras, status) &&
         read_force(live, &state->extras, status);
}

static bool restore_live_body(Restorer *restorer, uint64_t id, const Pb(LiveBody) * live,
                              Status *status) {
  Sim *sim = restorer->server->sim;
  World *world = restorer->world;
  BodyDef def = {0};
  SlotState state = {.header.generation = (uint32_t)(id >> ID_INDEX_BITS),
                     .tick_state = {.world = world->index, .index = id_index(id)}};
  if (!read_live_body(restorer, live, &def, &state, status)) {
    return status_nest(status, "live");
  }
  if (!body_restore(sim, world, id, &def, live->look, &state.properties, status)) {
    return false;
  }
  state.properties.flags |=
      (live->frozen ? BODY_FLAG_FROZEN : 0) | (live->force ? BODY_FLAG_FORCED : 0);
  state.properties.role = live->frozen ? ROLE_STATIC : state.properties.role;
  checkpoint_staging_write_slot(sim->checkpoint_staging, world_slot(world, id_index(id)), &state);
  body_set_end_tick(world, id, live->has_end_tick ? live->end_tick : NEVER);
  if (live->kind_case == PB(LIVE_BODY__KIND_VEHICLE)) {
    controls_apply(sim, world, id, controls_read(live->vehicle->controls));
    if (live->vehicle->driven) {
      hash_map_put(&restorer->replayer->worlds[world->index].driven, id, 0);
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
    return body_restore_id(restorer->world, saved->id, REMOVAL_NONE, status) &&
           restore_live_body(restorer, saved->id, saved->live, status);
  }
  return status_check_range(status, "removed", saved->removed, REMOVAL_REQUESTED,
                            REMOVAL_EXPIRED) &&
         body_restore_id(restorer->world, saved->id, (Removal)saved->removed, status);
}
