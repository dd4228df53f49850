#include "api/host.h"

#include <assert.h>

#include "api/handlers.h"
#include "api/shape_values.h"
#include "sim/world.h"

static Handler *const handlers[] = {
    [PB(REQUEST__KIND_HELLO)] = handle_hello,
    [PB(REQUEST__KIND_SET_CONTROLS)] = handle_set_controls,
    [PB(REQUEST__KIND_GET_STATUS)] = handle_get_status,
    [PB(REQUEST__KIND_CREATE_WORLD)] = handle_create_world,
    [PB(REQUEST__KIND_FIND_WORLD)] = handle_find_world,
    [PB(REQUEST__KIND_LIST_WORLDS)] = handle_list_worlds,
    [PB(REQUEST__KIND_DESTROY_WORLD)] = handle_destroy_world,
    [PB(REQUEST__KIND_SET_PAUSED)] = handle_set_paused,
    [PB(REQUEST__KIND_STEP)] = handle_step,
    [PB(REQUEST__KIND_HASH_WORLD)] = handle_hash_world,
    [PB(REQUEST__KIND_UPLOAD)] = handle_upload,
    [PB(REQUEST__KIND_CREATE_TERRAIN)] = handle_create_terrain,
    [PB(REQUEST__KIND_RELEASE_TERRAIN)] = handle_release_terrain,
    [PB(REQUEST__KIND_DEFINE_VEHICLE)] = handle_define_vehicle,
    [PB(REQUEST__KIND_SPAWN_VEHICLE)] = handle_spawn_vehicle,
    [PB(REQUEST__KIND_REMOVE_BODY)] = handle_remove_body,
    [PB(REQUEST__KIND_GET_STATES)] = handle_get_states,
    [PB(REQUEST__KIND_SUBSCRIBE)] = handle_subscribe,
    [PB(REQUEST__KIND_UNSUBSCRIBE)] = handle_unsubscribe,
    [PB(REQUEST__KIND_VOXELIZE)] = handle_voxelize,
    [PB(REQUEST__KIND_CANCEL_JOB)] = handle_cancel_job,
    [PB(REQUEST__KIND_RELEASE_SHAPE)] = handle_release_shape,
    [PB(REQUEST__KIND_DESCRIBE_SHAPE)] = handle_describe_shape,
    [PB(REQUEST__KIND_SPAWN_PROP)] = handle_spawn_prop,
    [PB(REQUEST__KIND_ADD_FIELD)] = handle_add_field,
    [PB(REQUEST__KIND_MOVE_FIELD)] = handle_move_field,
    [PB(REQUEST__KIND_REMOVE_FIELD)] = handle_remove_field,
    [PB(REQUEST__KIND_QUERY_FIELDS)] = handle_query_fields,
    [PB(REQUEST__KIND_SET_VIEWERS)] = handle_set_viewers,
};

Progress host_serve(Host *host, Call *call) {
  if (call->turns > 0 && atomic_load(&call->session->gone)) {
    status_fail(&call->status, STATUS_UNAVAILABLE, "", "the connection has closed");
  }
  Progress progress = PROGRESS_FAILED;
  if (call->status.code == STATUS_OK) {
    size_t kind = call->request->kind_case;
    assert(kind < COUNT_OF(handlers) && handlers[kind] != NULL);
    progress = handlers[kind](host, call);
    call->turns++;
  }
  if (progress == PROGRESS_FAILED) {
    call_reply_refusal(call);
  } else {
    // A lookup that was meant to miss may have left its message here.
    call->status.code = STATUS_OK;
  }
  if (progress != PROGRESS_AGAIN) {
    terrain_build_deinit(host->sim, &call->build);
    call_drop_mesh(host, call);
    bake_destroy(host->sim, call->bake);
    call->bake = NULL;
  }
  return progress;
}

void host_end_session(Host *host, Session *session) {
  session_unwatch_all(host, session);
  session_drop_uploads(host, session);
  session_drop_terrains(host, session);
  session_drop_shapes(host, session);
}

void host_post(Host *host, Note *note) {
  mailbox_post(&host->outbox, &note->link);
  host->wake(host->wake_user);
}

void host_announce(Host *host, const World *world, Pb(Event) * event) {
  if (world->watchers == 0) {
    return;
  }
  event->world = world->id;
  event->tick = world->tick;
  Note *note = memory_zeroed(1, sizeof *note);
  note->kind = NOTE_EVENT;
  note->world = world->id;
  note->ends_world = event->kind_case == PB(EVENT__KIND_WORLD_DESTROYED);
  SERVER_MESSAGE(message, EVENT, event, event);
  message_pack(&message, &note->message);
  host_post(host, note);
}
