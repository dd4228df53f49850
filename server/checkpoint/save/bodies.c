// Saves bodies, and the ids of removed bodies.
#include <inttypes.h>

#include "common/defs/space_values.h"
#include "server/checkpoint/save/entries.h"
#include "server/protocol/controls.h"
#include "server/sim/command.h"
#include "server/sim/queries/placement.h"
#include "server/state/shape_values.h"

static void write_vehicle(const Saver *saver, Transfer *transfer, uint32_t index, SlotState *state,
                          Pb(SavedVehicle) * saved) {
  uint32_t model = world_body_record(saver->world, index)->model;
  saved->model = saver->world->models[model].name;
  *(Pb(Controls) *)message_part(transfer->parts, &saved->base, (void *)&saved->controls) =
      controls_write(slot_state_controls(state));
  saved->has_driven = saved->driven =
      hash_map_get(&saver->capture->driven_slots, world_slot(saver->world, index) + 1) !=
      HASH_MAP_NONE;
  transfer_controller(transfer, state, state->properties.controller,
                      saver->captured->wheel_counts[model], saved, NULL);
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
  MessageParts parts;
  parts.used = 0;
  Transfer transfer = {.parts = &parts};
  Pb(SavedVehicle) vehicle = PB(SAVED_VEHICLE__INIT);
  Pb(SavedForce) force = PB(SAVED_FORCE__INIT);
  Pb(LiveBody) live = PB(LIVE_BODY__INIT);
  if (body_record_is_vehicle(record)) {
    live.kind_case = PB(LIVE_BODY__KIND_VEHICLE);
    live.vehicle = &vehicle;
    write_vehicle(saver, &transfer, index, &state, &vehicle);
  } else {
    live.kind_case = PB(LIVE_BODY__KIND_PROP);
    live.prop = save_prop(saver, &state.properties);
  }
  if ((state.properties.flags & BODY_FLAG_FORCED) != 0) {
    transfer_force(&transfer, &state.extras.force, &force);
    live.force = &force;
  }
  transfer_body(&transfer, &state, &live, NULL);
  live.look = record->look;
  live.layers = state.properties.filter_bits & UINT16_MAX;
  live.meets = state.properties.filter_bits >> FILTER_BITS;
  live.frozen = (state.properties.flags & BODY_FLAG_FROZEN) != 0;
  Pb(Locks) locks;
  live.locks = write_locks(state.properties.flags, &locks);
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
