// The commands that add and remove triggers.
#include "server/sim/trigger.h"
#include "server/protocol/checks.h"
#include "server/requests/commands/commands.h"
#include "server/state/shape_values.h"

typedef struct DecodedTrigger {
  QueryVolume volume;
  Collider *collider;
} DecodedTrigger;

static void reply_trigger(const CommandScope *scope, const CommandResults *results) {
  call_reply_added(scope->call, scope->world->tick, *(const uint32_t *)results->triggers.data);
}

static Progress validate_add_trigger(const CommandScope *scope, Shadow *shadow, const void *message,
                                     void *decoded) {
  const Pb(AddTrigger) *request = message;
  Status *status = &scope->call->status;
  ShapeDef shape_def;
  Motion motion;
  if (!call_read_volume_shape(scope->server, scope->call, request->shape, "a trigger",
                              &shape_def) ||
      !read_motion(request->position, request->orientation, NULL, NULL, &motion, status) ||
      !status_check_range(status, "layers", request->layers, 0, UINT16_MAX)) {
    return PROGRESS_FAILED;
  }
  Progress loading = call_load_mesh(scope->server, scope->call, shape_def);
  if (loading != PROGRESS_DONE) {
    return loading;
  }
  *(DecodedTrigger *)decoded =
      (DecodedTrigger){shape_def_to_volume(shape_def, &motion),
                       shape_def.mesh != NULL ? shape_def.mesh->collider : NULL};
  return command_validated(
      trigger_check_room(scope->sim, scope->world, ++shadow->triggers, status));
}

static void apply_add_trigger(const CommandScope *scope, const void *message, const void *decoded,
                              CommandResults *results) {
  const Pb(AddTrigger) *request = message;
  const DecodedTrigger *trigger = decoded;
  uint32_t id = trigger_add(scope->sim, scope->world, trigger->volume, trigger->collider,
                            request->layers, request->tag);
  bytes_append(&results->triggers, &id, sizeof id);
}

const CommandType add_trigger_command = {sizeof(DecodedTrigger), validate_add_trigger,
                                         apply_add_trigger, reply_trigger};

static Progress validate_remove_trigger(const CommandScope *scope, Shadow *shadow,
                                        const void *message, void *decoded) {
  (void)decoded;
  const Pb(RemoveTrigger) *request = message;
  Status *status = &scope->call->status;
  if (trigger_by_id(scope->world, request->trigger, status) == NULL) {
    return PROGRESS_FAILED;
  }
  if (hash_map_get(&shadow->removed_triggers, request->trigger) != HASH_MAP_NONE) {
    status_fail(status, STATUS_NOT_FOUND, "trigger", "an earlier command removes trigger %u",
                request->trigger);
    return PROGRESS_FAILED;
  }
  hash_map_put(&shadow->removed_triggers, request->trigger, 0);
  shadow->triggers--;
  return PROGRESS_DONE;
}

static void apply_remove_trigger(const CommandScope *scope, const void *message,
                                 const void *decoded, CommandResults *results) {
  (void)decoded;
  (void)results;
  const Pb(RemoveTrigger) *request = message;
  Status *status = &scope->call->status;
  trigger_remove(scope->sim, scope->world, trigger_by_id(scope->world, request->trigger, status));
}

const CommandType remove_trigger_command = {0, validate_remove_trigger, apply_remove_trigger, NULL};
