// Requests about triggers.
#include "server/sim/trigger.h"
#include "server/protocol/checks.h"
#include "server/requests/handlers.h"
#include "server/state/shape_values.h"

Progress reply_added(Call *call, const World *world, uint32_t id) {
  Pb(Added) added = PB(ADDED__INIT);
  added.has_id = added.has_tick = true;
  added.id = id;
  added.tick = world->tick;
  SERVER_MESSAGE(message, ADDED, added, &added);
  return call_reply(call, &message);
}

static bool check_trigger_shape(const Pb(Shape) * shape, Status *status) {
  const char *kind = shape_kind_unless_rounded_box(shape);
  return kind == NULL ||
         status_fail(status, STATUS_INVALID, kind, "a trigger is a box, sphere or capsule") ||
         status_nest(status, "shape");
}

Progress handle_add_trigger(ServerState *server, Call *call) {
  const Pb(AddTrigger) *request = call->request->add_trigger;
  Status *status = &call->status;
  World *world = world_by_id(server->sim, request->world, status);
  ShapeDef shape_def;
  Motion motion;
  if (world == NULL || !check_trigger_shape(request->shape, status) ||
      !call_read_shape(server, call, request->shape, &shape_def) ||
      !read_motion(request->position, request->orientation, NULL, NULL, &motion, status) ||
      !status_check_range(status, "layers", request->layers, 0, UINT16_MAX) ||
      !trigger_check_room(server->sim, world, call->dry_run != NULL ? ++call->dry_run->triggers : 1,
                          status)) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run != NULL) {
    return PROGRESS_DONE;
  }
  Trigger trigger = {position_of_point(motion.position), motion.orientation,
                     vector_of_point(shape_def.extent), .radius = shape_def_radius(shape_def),
                     .layers = request->layers};
  uint32_t id = trigger_add(server->sim, world, trigger, request->tag);
  if (call->batch_results != NULL) {
    bytes_append(&call->batch_results->triggers, &id, sizeof id);
  }
  return reply_added(call, world, id);
}

Progress handle_remove_trigger(ServerState *server, Call *call) {
  const Pb(RemoveTrigger) *request = call->request->remove_trigger;
  World *world = world_by_id(server->sim, request->world, &call->status);
  TriggerEntry *entry =
      world != NULL ? trigger_by_id(world, request->trigger, &call->status) : NULL;
  if (entry == NULL) {
    return PROGRESS_FAILED;
  }
  if (call->dry_run == NULL) {
    trigger_remove(server->sim, world, entry);
  } else if (hash_map_get(&call->dry_run->removed_triggers, entry->id) == HASH_MAP_NONE) {
    hash_map_put(&call->dry_run->removed_triggers, entry->id, 0);
    call->dry_run->triggers--;
  } else {
    status_fail(&call->status, STATUS_NOT_FOUND, "trigger", "an earlier command removes trigger %u",
                entry->id);
    return PROGRESS_FAILED;
  }
  return call_reply_done(call);
}
