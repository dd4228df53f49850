#include "server/dispatch/dispatch.h"

#include "server/changes/change_log.h"
#include "server/changes/driving.h"
#include "server/changes/presence.h"
#include "server/dispatch/routes.h"
#include "server/requests/commands/command_list.h"
#include "server/session/permissions.h"
#include "server/state/shape_values.h"

static bool check_permissions(Call *call) {
  const Session *session = call->session;
  if (session->has_lost_seat) {
    return status_fail(&call->status, STATUS_REPLACED, "", "this connection has lost its seat");
  }
  if (session->grant.access > request_route(call->request)->access) {
    return status_fail(&call->status, STATUS_FORBIDDEN, "", "the %s role may not make this request",
                       access_name(session->grant.access));
  }
  return permission_check_world(call);
}

// A scheduled batch was logged when it arrived. A hello to a server with no key makes no seat.
static LogMode call_log_mode(const ServerState *server, const Call *call) {
  bool is_hello = call->request->kind_case == PB(REQUEST__KIND_HELLO);
  return call->session == server->batch_scheduler.session ||
                 (is_hello && server->seats.config.keys == NULL)
             ? LOG_MODE_NONE
             : request_route(call->request)->log_mode;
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
  return world != NULL && recorder_is_behind(&server->recorder, world);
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
  const Route *route = request_route(call->request);
  Progress progress = route->command != NULL ? command_serve(server, call, route->command)
                                             : route->handler(server, call);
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
    call_drop_state(call, server->sim);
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
