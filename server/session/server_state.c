#include "server/session/server_state.h"

#include <assert.h>

#include "server/requests/handlers.h"
#include "server/requests/support/shape_values.h"
#include "server/session/permissions.h"
#include "server/session/presence.h"
#include "server/sim/world.h"

// For each kind of request: the handler, the least privileged role that may make it, and how it is
// logged.
static const struct {
  Handler *handler;
  AccessRole access;
  LogMode log_mode;
} routes[] = {
    [PB(REQUEST__KIND_HELLO)] = {handle_hello, ACCESS_SPECTATOR, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_SET_CONTROLS)] = {handle_set_controls, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_GET_STATUS)] = {handle_get_status, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_CREATE_WORLD)] = {handle_create_world, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_FIND_WORLD)] = {handle_find_world, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_LIST_WORLDS)] = {handle_list_worlds, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_DESTROY_WORLD)] = {handle_destroy_world, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_PAUSED)] = {handle_set_paused, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_STEP)] = {handle_step, ACCESS_LOGIC, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_HASH_WORLD)] = {handle_hash_world, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_UPLOAD)] = {handle_upload, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_CREATE_TERRAIN)] = {handle_create_terrain, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_RELEASE_TERRAIN)] = {handle_release_terrain, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_DEFINE_VEHICLE)] = {handle_define_vehicle, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SPAWN_VEHICLE)] = {handle_spawn_vehicle, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_REMOVE_BODY)] = {handle_remove_body, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_GET_STATES)] = {handle_get_states, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SUBSCRIBE)] = {handle_subscribe, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_UNSUBSCRIBE)] = {handle_unsubscribe, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_VOXELIZE)] = {handle_voxelize, ACCESS_PLAYER, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_CANCEL_JOB)] = {handle_cancel_job, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_RELEASE_SHAPE)] = {handle_release_shape, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_DESCRIBE_SHAPE)] = {handle_describe_shape, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SPAWN_PROP)] = {handle_spawn_prop, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_ADD_FIELD)] = {handle_add_field, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_MOVE_FIELD)] = {handle_move_field, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_REMOVE_FIELD)] = {handle_remove_field, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_QUERY_FIELDS)] = {handle_query_fields, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SET_VIEWERS)] = {handle_set_viewers, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_INPUT)] = {handle_input, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_DRIVE)] = {handle_drive, ACCESS_PLAYER, LOG_MODE_NONE},
    [PB(REQUEST__KIND_LEAVE)] = {handle_leave, ACCESS_SPECTATOR, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_LIST_PLAYERS)] = {handle_list_players, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SET_OWNER)] = {handle_set_owner, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_TELEPORT)] = {handle_teleport, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_GET_LOOKS)] = {handle_get_looks, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_GET_SCENE)] = {handle_get_scene, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_FETCH_ASSET)] = {handle_fetch_asset, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_FETCH_TILES)] = {handle_fetch_tiles, ACCESS_SPECTATOR, LOG_MODE_NONE},
    [PB(REQUEST__KIND_RESET_WORLD)] = {handle_reset_world, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_CREATE_LEVEL)] = {handle_create_level, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_EDIT_TERRAIN)] = {handle_edit_terrain, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_VELOCITY)] = {handle_set_velocity, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_ADD_IMPULSE)] = {handle_add_impulse, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_FORCE)] = {handle_set_force, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_EXPLODE)] = {handle_explode, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_CONFIGURE_BODY)] = {handle_configure_body, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_RETUNE)] = {handle_retune, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SPAWN_MANY)] = {handle_spawn_many, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_MANY_CONTROLS)] = {handle_set_many_controls, ACCESS_LOGIC,
                                             LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_BATCH)] = {handle_batch, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_ADD_JOINT)] = {handle_add_joint, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_SET_MOTOR)] = {handle_set_motor, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_REMOVE_JOINT)] = {handle_remove_joint, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_GET_JOINTS)] = {handle_get_joints, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_ADD_TRIGGER)] = {handle_add_trigger, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_REMOVE_TRIGGER)] = {handle_remove_trigger, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_FOLLOW_EVENTS)] = {handle_follow_events, ACCESS_LOGIC, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_UNFOLLOW_EVENTS)] = {handle_unfollow_events, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_RELAY)] = {handle_relay, ACCESS_PLAYER, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_KICK)] = {handle_kick, ACCESS_LOGIC, LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_CAST)] = {handle_cast, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_FIND_GROUND)] = {handle_find_ground, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_OVERLAP)] = {handle_overlap, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_TAKE_CHECKPOINT)] = {handle_take_checkpoint, ACCESS_LOGIC, LOG_MODE_NONE},
    [PB(REQUEST__KIND_SET_RECORDING)] = {handle_set_recording, ACCESS_LOGIC, LOG_MODE_OUTCOME},
    [PB(REQUEST__KIND_CONFIGURE_PLAYER)] = {handle_configure_player, ACCESS_LOGIC,
                                            LOG_MODE_REQUEST},
    [PB(REQUEST__KIND_HIDE_BODIES)] = {handle_hide_bodies, ACCESS_LOGIC, LOG_MODE_REQUEST},
};

static bool check_permissions(Call *call) {
  const Session *session = call->session;
  size_t kind = call->request->kind_case;
  assert(kind < COUNT_OF(routes) && routes[kind].handler != NULL && routes[kind].log_mode != 0);
  if (session->has_lost_seat) {
    return status_fail(&call->status, STATUS_REPLACED, "", "this connection has lost its seat");
  }
  if (session->grant.access > routes[kind].access) {
    return status_fail(&call->status, STATUS_FORBIDDEN, "", "the %s role may not make this request",
                       access_name(session->grant.access));
  }
  return permission_check_world(call);
}

LogMode request_log_mode(const Pb(Request) * request) {
  return routes[request->kind_case].log_mode;
}

bool server_compute_build_id(ServerState *server, Status *status) {
  return server->build_id[0] != '\0' || record_hash_build(server->build_id, status);
}

Progress server_run_handler(ServerState *server, Call *call) {
  return routes[call->request->kind_case].handler(server, call);
}

// A scheduled batch was logged when it arrived. A hello to a server with no key makes no seat.
static LogMode call_log_mode(const ServerState *server, const Call *call) {
  bool is_hello = call->request->kind_case == PB(REQUEST__KIND_HELLO);
  return call->session == server->batch_scheduler.session ||
                 (is_hello && server->seats.config.keys == NULL)
             ? LOG_MODE_NONE
             : request_log_mode(call->request);
}

// While the log cannot be written, refuses requests that would change state, and reads that could
// reveal an id which is not yet on disk.
static bool check_log_writable(const ServerState *server, Call *call, LogMode log_mode) {
  bool is_refused = log_mode != LOG_MODE_NONE
                        ? wal_refuses(server->wal)
                        : wal_is_failing(server->wal) &&
                              call->session != server->batch_scheduler.session &&
                              unsynced_ids_may_show(&server->change_log.unsynced, call->request);
  return !is_refused || status_fail(&call->status, STATUS_UNAVAILABLE, "",
                                    "the server cannot write its log, since its disk is %s",
                                    wal_is_failing(server->wal) ? "full or failing" : "full");
}

static bool must_wait_for_disk(const ServerState *server, const Call *call, LogMode log_mode) {
  if (log_mode != LOG_MODE_NONE && server->wal != NULL && server->wal->stage != WAL_HEALTHY) {
    return true;
  }
  const uint32_t *id = log_mode == LOG_MODE_REQUEST && server->recorder.count > 0
                           ? request_world(call->request)
                           : NULL;
  const World *world = id != NULL ? world_find(server->sim, *id) : NULL;
  return world != NULL && recorder_is_behind(server, world);
}

static Progress run_turn(ServerState *server, Call *call) {
  LogMode log_mode = call_log_mode(server, call);
  if (!check_log_writable(server, call, log_mode)) {
    return PROGRESS_FAILED;
  }
  call->is_parked = must_wait_for_disk(server, call, log_mode);
  if (call->is_parked) {
    return PROGRESS_AGAIN;
  }
  if (log_mode == LOG_MODE_REQUEST) {
    change_log_begin_call(server, call);
  }
  Progress progress = server_run_handler(server, call);
  if (log_mode == LOG_MODE_REQUEST) {
    change_log_end_call(server, call, progress);
  }
  server->change_log.needs_sync |= log_mode != LOG_MODE_NONE && progress == PROGRESS_DONE;
  call->turns++;
  return progress;
}

Progress server_serve_call(ServerState *server, Call *call) {
  Session *session = call->session;
  if (call->turns > 0 && atomic_load(&session->is_disconnected)) {
    status_fail(&call->status, STATUS_UNAVAILABLE, "", "the connection has closed");
  }
  if (session->seat != NULL && !server->change_log.is_replaying) {
    presence_confirm_ticket(server, session->seat);
  }
  Progress progress = call->status.code == STATUS_OK && check_permissions(call)
                          ? run_turn(server, call)
                          : PROGRESS_FAILED;
  if (progress == PROGRESS_FAILED) {
    call_reply_error(call);
  } else {
    // A lookup that was expected to fail may have left its error in the status.
    call->status.code = STATUS_OK;
  }
  if (progress != PROGRESS_AGAIN) {
    bytes_free(&call->packed_request);
    asset_uses_free(&call->asset_uses);
    terrain_build_deinit(server->sim, &call->terrain_build);
    call_drop_mesh(server, call);
    colliders_release(server->sim, &call->colliders);
    track_job_destroy(server->sim, call->track_job);
    call->track_job = NULL;
  }
  return progress;
}

bool server_serve_request_now(ServerState *server, Session *session, Pb(Request) * request,
                              Status *status) {
  Call *call = call_create(session);
  call->request = request;
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = server_serve_call(server, call);
  }
  if (progress == PROGRESS_FAILED) {
    *status = call->status;
  }
  call_destroy(call);
  return progress == PROGRESS_DONE;
}

void server_end_session(ServerState *server, Session *session) {
  session_stop_driving(server, session);
  if (session->seat != NULL) {
    presence_disconnect(server, session->seat);
  }
  session_unsubscribe_all(server, session);
  event_bus_end_session(&server->event_bus, session);
  session_drop_uploads(server, session);
  session_drop_terrains(server, session);
  session_drop_shapes(server, session);
}

void server_post_message(ServerState *server, ThreadMessage *message) {
  event_bus_flush(server);
  if (server->wal != NULL &&
      (message->kind == THREAD_MESSAGE_FRAME || message->kind == THREAD_MESSAGE_FAILURE)) {
    mailbox_post(&server->outbox, &message->link);
    server->wake(server->wake_user);
    return;
  }
  queue_push(&server->pending_messages, &message->link);
  if (server->wal == NULL) {
    server_flush_messages(server);
  }
}

// Replaying a tick produces the tick's events again, so an event waits for the tick's record. While
// the log is failing, the requests that were answered do not depend on it, so their replies do not
// wait.
void server_flush_messages(ServerState *server) {
  ChangeLog *log = &server->change_log;
  event_bus_flush(server);
  for (const QueueLink *link = server->pending_messages.first; link != NULL; link = link->next) {
    ThreadMessageKind kind = ((const ThreadMessage *)link)->kind;
    log->needs_sync |= kind == THREAD_MESSAGE_EVENTS || kind == THREAD_MESSAGE_PUSH;
  }
  if (server->wal != NULL) {
    change_log_commit(server);
  }
  if (server->pending_messages.first == NULL) {
    return;
  }
  for (ThreadMessage *message = NULL; (message = queue_pop(&server->pending_messages)) != NULL;) {
    message->sequence =
        message->kind == THREAD_MESSAGE_CALL && wal_is_failing(server->wal) ? 0 : log->barrier;
    mailbox_post(&server->outbox, &message->link);
  }
  server->wake(server->wake_user);
}
