// Requests about triggers.
#include "api/handlers.h"
#include "api/shape_values.h"
#include "api/values.h"
#include "sim/trigger.h"

Progress reply_added(Call *call, const World *world, uint32_t id) {
  Pb(Added) added = PB(ADDED__INIT);
  added.has_id = added.has_tick = true;
  added.id = id;
  added.tick = world->tick;
  SERVER_MESSAGE(message, ADDED, added, &added);
  return call_reply(call, &message);
}

Progress handle_add_trigger(Host *host, Call *call) {
  const Pb(AddTrigger) *request = call->request->add_trigger;
  Status *status = &call->status;
  World *world = world_by_id(host->sim, request->world, status);
  bool is_mesh = request->shape != NULL && request->shape->kind_case == PB(SHAPE__KIND_MESH);
  Form shape_def;
  Motion motion;
  if (world == NULL ||
      (is_mesh && !status_fail(status, STATUS_INVALID, "shape.mesh",
                               "a trigger is a box, sphere or capsule")) ||
      !call_read_shape(host, call, request->shape, &shape_def) ||
      !read_motion(request->position, request->orientation, NULL, NULL, &motion, status) ||
      !status_check_range(status, "layers", request->layers, 0, UINT16_MAX) ||
      !trigger_check_room(host->sim, world,
                          call->rehearsal != NULL ? ++call->rehearsal->triggers : 1, status)) {
    return PROGRESS_FAILED;
  }
  if (call->rehearsal != NULL) {
    return PROGRESS_DONE;
  }
  Trigger trigger = {
      position_of_point(motion.position), motion.orientation, vector_of_point(shape_def.extent),
      .radius = shape_def.kind == FORM_BOX ? 0 : (float)shape_def.extent.x, .layers = request->layers};
  uint32_t id = trigger_add(host->sim, world, trigger, request->tag);
  if (call->yield != NULL) {
    bytes_append(&call->yield->triggers, &id, sizeof id);
  }
  return reply_added(call, world, id);
}

Progress handle_remove_trigger(Host *host, Call *call) {
  const Pb(RemoveTrigger) *request = call->request->remove_trigger;
  World *world = world_by_id(host->sim, request->world, &call->status);
  TriggerEntry *entry =
      world != NULL ? trigger_by_id(world, request->trigger, &call->status) : NULL;
  if (entry == NULL) {
    return PROGRESS_FAILED;
  }
  if (call->rehearsal == NULL) {
    trigger_remove(host->sim, world, entry);
  } else if (table_get(&call->rehearsal->removed_triggers, entry->id) == TABLE_NONE) {
    table_put(&call->rehearsal->removed_triggers, entry->id, 0);
    call->rehearsal->triggers--;
  } else {
    status_fail(&call->status, STATUS_NOT_FOUND, "trigger", "an earlier command removes trigger %u",
                entry->id);
    return PROGRESS_FAILED;
  }
  return call_reply_done(call);
}
