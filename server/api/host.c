#include "api/host.h"

#include <assert.h>

#include "api/handlers.h"
#include "api/permits.h"
#include "api/presence.h"
#include "api/shape_values.h"
#include "sim/world.h"

// For each kind of request: the handler, the least privileged role that may make it, and how it is
// logged.
static const struct {
  Handler *handler;
  Access access;
  Logging log_mode;
} routes[] = {
    [PB(REQUEST__KIND_HELLO)] = {handle_hello, ACCESS_SPECTATOR, LOGS_OUTCOME},
    [PB(REQUEST__KIND_SET_CONTROLS)] = {handle_set_controls, ACCESS_PLAYER, LOGGED},
    [PB(REQUEST__KIND_GET_STATUS)] = {handle_get_status, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_CREATE_WORLD)] = {handle_create_world, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_FIND_WORLD)] = {handle_find_world, ACCESS_SPECTATOR, UNLOGGED},
    [PB(REQUEST__KIND_LIST_WORLDS)] = {handle_list_worlds, ACCESS_SPECTATOR, UNLOGGED},
    [PB(REQUEST__KIND_DESTROY_WORLD)] = {handle_destroy_world, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_SET_PAUSED)] = {handle_set_paused, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_STEP)] = {handle_step, ACCESS_LOGIC, LOGS_OUTCOME},
    [PB(REQUEST__KIND_HASH_WORLD)] = {handle_hash_world, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_UPLOAD)] = {handle_upload, ACCESS_PLAYER, UNLOGGED},
    [PB(REQUEST__KIND_CREATE_TERRAIN)] = {handle_create_terrain, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_RELEASE_TERRAIN)] = {handle_release_terrain, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_DEFINE_VEHICLE)] = {handle_define_vehicle, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_SPAWN_VEHICLE)] = {handle_spawn_vehicle, ACCESS_PLAYER, LOGGED},
    [PB(REQUEST__KIND_REMOVE_BODY)] = {handle_remove_body, ACCESS_PLAYER, LOGGED},
    [PB(REQUEST__KIND_GET_STATES)] = {handle_get_states, ACCESS_PLAYER, UNLOGGED},
    [PB(REQUEST__KIND_SUBSCRIBE)] = {handle_subscribe, ACCESS_SPECTATOR, UNLOGGED},
    [PB(REQUEST__KIND_UNSUBSCRIBE)] = {handle_unsubscribe, ACCESS_SPECTATOR, UNLOGGED},
    [PB(REQUEST__KIND_VOXELIZE)] = {handle_voxelize, ACCESS_PLAYER, LOGS_OUTCOME},
    [PB(REQUEST__KIND_CANCEL_JOB)] = {handle_cancel_job, ACCESS_PLAYER, UNLOGGED},
    [PB(REQUEST__KIND_RELEASE_SHAPE)] = {handle_release_shape, ACCESS_PLAYER, UNLOGGED},
    [PB(REQUEST__KIND_DESCRIBE_SHAPE)] = {handle_describe_shape, ACCESS_PLAYER, UNLOGGED},
    [PB(REQUEST__KIND_SPAWN_PROP)] = {handle_spawn_prop, ACCESS_PLAYER, LOGGED},
    [PB(REQUEST__KIND_ADD_FIELD)] = {handle_add_field, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_MOVE_FIELD)] = {handle_move_field, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_REMOVE_FIELD)] = {handle_remove_field, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_QUERY_FIELDS)] = {handle_query_fields, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_SET_VIEWERS)] = {handle_set_viewers, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_INPUT)] = {handle_input, ACCESS_SPECTATOR, UNLOGGED},
    [PB(REQUEST__KIND_DRIVE)] = {handle_drive, ACCESS_PLAYER, UNLOGGED},
    [PB(REQUEST__KIND_LEAVE)] = {handle_leave, ACCESS_SPECTATOR, LOGS_OUTCOME},
    [PB(REQUEST__KIND_LIST_PLAYERS)] = {handle_list_players, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_SET_OWNER)] = {handle_set_owner, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_TELEPORT)] = {handle_teleport, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_GET_LOOKS)] = {handle_get_looks, ACCESS_SPECTATOR, UNLOGGED},
    [PB(REQUEST__KIND_GET_SCENE)] = {handle_get_scene, ACCESS_SPECTATOR, UNLOGGED},
    [PB(REQUEST__KIND_FETCH_ASSET)] = {handle_fetch_asset, ACCESS_SPECTATOR, UNLOGGED},
    [PB(REQUEST__KIND_FETCH_TILES)] = {handle_fetch_tiles, ACCESS_SPECTATOR, UNLOGGED},
    [PB(REQUEST__KIND_RESET_WORLD)] = {handle_reset_world, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_CREATE_LEVEL)] = {handle_create_level, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_EDIT_TERRAIN)] = {handle_edit_terrain, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_SET_VELOCITY)] = {handle_set_velocity, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_ADD_IMPULSE)] = {handle_add_impulse, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_SET_FORCE)] = {handle_set_force, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_EXPLODE)] = {handle_explode, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_CONFIGURE_BODY)] = {handle_configure_body, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_RETUNE)] = {handle_retune, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_SPAWN_MANY)] = {handle_spawn_many, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_SET_MANY_CONTROLS)] = {handle_set_many_controls, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_BATCH)] = {handle_batch, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_ADD_JOINT)] = {handle_add_joint, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_SET_MOTOR)] = {handle_set_motor, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_REMOVE_JOINT)] = {handle_remove_joint, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_GET_JOINTS)] = {handle_get_joints, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_ADD_TRIGGER)] = {handle_add_trigger, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_REMOVE_TRIGGER)] = {handle_remove_trigger, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_FOLLOW_EVENTS)] = {handle_follow_events, ACCESS_LOGIC, LOGS_OUTCOME},
    [PB(REQUEST__KIND_UNFOLLOW_EVENTS)] = {handle_unfollow_events, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_RELAY)] = {handle_relay, ACCESS_PLAYER, LOGGED},
    [PB(REQUEST__KIND_KICK)] = {handle_kick, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_CAST)] = {handle_cast, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_FIND_GROUND)] = {handle_find_ground, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_OVERLAP)] = {handle_overlap, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_TAKE_CHECKPOINT)] = {handle_take_checkpoint, ACCESS_LOGIC, UNLOGGED},
    [PB(REQUEST__KIND_SET_RECORDING)] = {handle_set_recording, ACCESS_LOGIC, LOGS_OUTCOME},
    [PB(REQUEST__KIND_CONFIGURE_PLAYER)] = {handle_configure_player, ACCESS_LOGIC, LOGGED},
    [PB(REQUEST__KIND_HIDE_BODIES)] = {handle_hide_bodies, ACCESS_LOGIC, LOGGED},
};

static bool check_permissions(Call *call) {
  const Session *session = call->session;
  size_t kind = call->request->kind_case;
  assert(kind < COUNT_OF(routes) && routes[kind].handler != NULL && routes[kind].log_mode != 0);
  if (session->is_ousted) {
    return status_fail(&call->status, STATUS_REPLACED, "", "this connection has lost its seat");
  }
  if (session->grant.access > routes[kind].access) {
    return status_fail(&call->status, STATUS_FORBIDDEN, "", "the %s role may not make this request",
                       access_name(session->grant.access));
  }
  return permit_world(call);
}

Logging host_logging(const Pb(Request) * request) { return routes[request->kind_case].log_mode; }

bool host_name_build(Host *host, Status *status) {
  return host->build[0] != '\0' || record_name_build(host->build, status);
}

Progress host_handle(Host *host, Call *call) {
  return routes[call->request->kind_case].handler(host, call);
}

// A scheduled batch was logged when it arrived. A hello to a server with no key makes no seat.
static Logging call_log_mode(const Host *host, const Call *call) {
  bool is_hello = call->request->kind_case == PB(REQUEST__KIND_HELLO);
  return call->session == host->batches.session || (is_hello && host->seats.config.keys == NULL)
             ? UNLOGGED
             : host_logging(call->request);
}

// While the log cannot be written, refuses requests that would change state, and reads that could
// reveal an id which is not yet on disk.
static bool check_log_writable(const Host *host, Call *call, Logging log_mode) {
  bool is_refused = log_mode != UNLOGGED
                        ? wal_refuses(host->wal)
                        : wal_is_failing(host->wal) && call->session != host->batches.session &&
                              unsynced_ids_may_show(&host->change_log.unsynced, call->request);
  return !is_refused || status_fail(&call->status, STATUS_UNAVAILABLE, "",
                                    "the server cannot write its log, since its disk is %s",
                                    wal_is_failing(host->wal) ? "full or failing" : "full");
}

static bool must_wait_for_disk(const Host *host, const Call *call, Logging log_mode) {
  if (log_mode != UNLOGGED && host->wal != NULL && host->wal->stage != WAL_SOUND) {
    return true;
  }
  const uint32_t *id =
      log_mode == LOGGED && host->recorder.count > 0 ? request_world(call->request) : NULL;
  const World *world = id != NULL ? world_find(host->sim, *id) : NULL;
  return world != NULL && recorder_is_behind(host, world);
}

static Progress run_turn(Host *host, Call *call) {
  Logging log_mode = call_log_mode(host, call);
  if (!check_log_writable(host, call, log_mode)) {
    return PROGRESS_FAILED;
  }
  call->waits = must_wait_for_disk(host, call, log_mode);
  if (call->waits) {
    return PROGRESS_AGAIN;
  }
  if (log_mode == LOGGED) {
    change_log_open_call(host, call);
  }
  Progress progress = host_handle(host, call);
  if (log_mode == LOGGED) {
    change_log_close_call(host, call, progress);
  }
  host->change_log.needs_sync |= log_mode != UNLOGGED && progress == PROGRESS_DONE;
  call->turns++;
  return progress;
}

Progress host_serve(Host *host, Call *call) {
  Session *session = call->session;
  if (call->turns > 0 && atomic_load(&session->gone)) {
    status_fail(&call->status, STATUS_UNAVAILABLE, "", "the connection has closed");
  }
  if (session->seat != NULL && !host->change_log.is_replaying) {
    presence_confirm(host, session->seat);
  }
  Progress progress =
      call->status.code == STATUS_OK && check_permissions(call) ? run_turn(host, call) : PROGRESS_FAILED;
  if (progress == PROGRESS_FAILED) {
    call_reply_refusal(call);
  } else {
    // A lookup that was expected to fail may have left its error in the status.
    call->status.code = STATUS_OK;
  }
  if (progress != PROGRESS_AGAIN) {
    bytes_free(&call->packed_request);
    asset_uses_free(&call->asset_uses);
    terrain_build_deinit(host->sim, &call->build);
    call_drop_mesh(host, call);
    colliders_release(host->sim, &call->colliders);
    bake_destroy(host->sim, call->bake);
    call->bake = NULL;
  }
  return progress;
}

bool host_serve_now(Host *host, Session *session, Pb(Request) * request, Status *status) {
  Call *call = call_create(session);
  call->request = request;
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = host_serve(host, call);
  }
  if (progress == PROGRESS_FAILED) {
    *status = call->status;
  }
  call_destroy(call);
  return progress == PROGRESS_DONE;
}

void host_end_session(Host *host, Session *session) {
  session_stop_driving(host, session);
  if (session->seat != NULL) {
    presence_depart(host, session->seat);
  }
  session_unwatch_all(host, session);
  news_end_session(&host->news, session);
  session_drop_uploads(host, session);
  session_drop_terrains(host, session);
  session_drop_shapes(host, session);
}

void host_post(Host *host, Note *message) {
  news_flush(host);
  if (host->wal != NULL && (message->kind == NOTE_FRAME || message->kind == NOTE_FAILURE)) {
    mailbox_post(&host->outbox, &message->link);
    host->wake(host->wake_user);
    return;
  }
  queue_push(&host->unsent, &message->link);
  if (host->wal == NULL) {
    host_send(host);
  }
}

// Replaying a tick produces the tick's events again, so an event waits for the tick's record. While
// the log is failing, the requests that were answered do not depend on it, so their replies do not
// wait.
void host_send(Host *host) {
  ChangeLog *log = &host->change_log;
  news_flush(host);
  for (const Link *link = host->unsent.first; link != NULL; link = link->next) {
    NoteKind kind = ((const Note *)link)->kind;
    log->needs_sync |= kind == NOTE_EXCERPT || kind == NOTE_PUSH;
  }
  if (host->wal != NULL) {
    change_log_commit(host);
  }
  if (host->unsent.first == NULL) {
    return;
  }
  for (Note *message = NULL; (message = queue_pop(&host->unsent)) != NULL;) {
    message->sequence = message->kind == NOTE_CALL && wal_is_failing(host->wal) ? 0 : log->barrier;
    mailbox_post(&host->outbox, &message->link);
  }
  host->wake(host->wake_user);
}
