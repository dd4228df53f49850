// Restores bodies, and the ids of removed bodies.
#include <inttypes.h>

#include "common/defs/space_values.h"
#include "common/defs/vehicle_model.h"
#include "server/protocol/controls.h"
#include "server/replay/restore/entries.h"
#include "server/sim/command.h"
#include "server/sim/queries/placement.h"
#include "server/sim/trigger.h"
#include "server/state/shape_values.h"

// The message's optional parts are each named for a kind of controller.
static bool check_parts(const Pb(SavedVehicle) * saved, uint32_t controller, Status *status) {
  const ProtobufCMessageDescriptor *type = saved->base.descriptor;
  for (const ProtobufCFieldDescriptor *field = type->fields; field < type->fields + type->n_fields;
       field++) {
    if (field->type == PROTOBUF_C_TYPE_MESSAGE && field->label == PROTOBUF_C_LABEL_OPTIONAL &&
        *(ProtobufCMessage **)schema_member(&saved->base, field->offset) != NULL &&
        strcmp(field->name, controller_name(controller)) != 0) {
      return status_fail(status, STATUS_INVALID, field->name, "model \"%s\" is %s", saved->model,
                         controller_description(controller));
    }
  }
  return true;
}

static bool read_vehicle(const Restorer *restorer, const Pb(SavedVehicle) * saved, BodyDef *def,
                         SlotState *state, Status *status) {
  const World *world = restorer->world;
  uint32_t model = 0;
  if (!world_find_model(world, saved->model, &model, status) ||
      !controls_check(saved->controls, status)) {
    return false;
  }
  *def = body_def_of_model(world, model);
  uint32_t controller = def->properties.controller;
  uint32_t wheel_count = world_model(restorer->server->sim, world, model)->wheel_count;
  if (saved->n_wheels != wheel_count) {
    return status_fail(status, STATUS_INVALID, "wheels", "model \"%s\" has %u", saved->model,
                       wheel_count);
  }
  return check_parts(saved, controller, status) &&
         transfer_controller(&(Transfer){.status = status}, state, controller, wheel_count,
                             RESTORED(SavedVehicle, saved), NULL);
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
  return live->force == NULL ||
         transfer_force(&(Transfer){.status = status}, &extras->force, live->force) ||
         status_nest(status, "force");
}

// The position may be out of bounds, which the next tick detects.
static bool read_live_body(const Restorer *restorer, const Pb(LiveBody) * live, BodyDef *def,
                           SlotState *state, Status *status) {
  if (!read_kind(restorer, live, def, state, status) ||
      !placement_check(restorer->world, &def->properties, "", restorer->world->low, status) ||
      !transfer_body(&(Transfer){.status = status}, state, RESTORED(LiveBody, live), NULL) ||
      !status_check_range(status, "layers", live->layers, 0, UINT16_MAX) ||
      !status_check_range(status, "meets", live->meets, 0, UINT16_MAX)) {
    return false;
  }
  if (live->frozen && def->properties.body_type != BODY_DYNAMIC) {
    return status_fail(status, STATUS_INVALID, "frozen", "only a dynamic body can be");
  }
  if (!read_locks(live->locks, &def->properties.flags, status)) {
    return false;
  }
  def->tag = live->tag;
  def->properties.contact_threshold = state->properties.contact_threshold;
  def->properties.filter_bits = live->meets << FILTER_BITS | live->layers;
  def->properties.teleports = state->properties.teleports;
  return read_triggers(restorer, live, &state->extras, status) &&
         read_force(live, &state->extras, status);
}

static bool restore_live_body(Restorer *restorer, uint64_t id, const Pb(LiveBody) * live,
                              Status *status) {
  Sim *sim = restorer->server->sim;
  World *world = restorer->world;
  BodyDef def = {0};
  SlotState state = {.tick_state = {.world = world->index, .index = id_index(id)}};
  if (!read_live_body(restorer, live, &def, &state, status)) {
    return status_nest(status, "live");
  }
  if (!body_restore(sim, world, id, &def, live->look, &state, status)) {
    return false;
  }
  state.properties.flags |=
      (live->frozen ? BODY_FLAG_FROZEN : 0) | (live->force ? BODY_FLAG_FORCED : 0);
  state.properties.body_type = live->frozen ? BODY_STATIC : state.properties.body_type;
  checkpoint_staging_write_slot(sim->checkpoint_staging, world_slot(world, id_index(id)), &state);
  body_set_end_tick(world, id, live->has_end_tick ? live->end_tick : NEVER);
  if (live->kind_case == PB(LIVE_BODY__KIND_VEHICLE)) {
    body_set_controls(sim, world, id, controls_read(live->vehicle->controls));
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
