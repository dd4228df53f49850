#include "server/replay/restore/restorer.h"

#include "server/dispatch/dispatch.h"
#include "server/protocol/validate.h"

bool restore_by_request(Restorer *restorer, Pb(Request__KindCase) kind, ProtobufCMessage *content,
                        Status *status) {
  Pb(Request) request = PB(REQUEST__INIT);
  request.kind_case = kind;
  *(ProtobufCMessage **)schema_member(&request.base, request_kind(&request)->offset) = content;
  *request_world(&request) = restorer->world->id;
  return validate_message(content, status) &&
         server_serve_request_now(restorer->server, &restorer->session, &request, status);
}

Collider *restore_collider(Restorer *restorer, const char *id, Status *status) {
  Sim *sim = restorer->server->sim;
  CookedMesh *cooked = shape_cooker_acquire(&restorer->server->cooker, id);
  if (cooked == NULL) {
    status_fail(status, STATUS_NOT_FOUND, "mesh", "the file has none with id \"%.100s\"", id);
    return NULL;
  }
  Collider *collider = collider_acquire(sim, cooked, status);
  shape_cooker_release(cooked);
  if (collider == NULL) {
    return NULL;
  }
  bytes_append(&restorer->colliders, &collider, sizeof(void *));
  Progress progress = PROGRESS_AGAIN;
  while (progress == PROGRESS_AGAIN) {
    progress = collider_upload(sim, collider, status);
  }
  return progress == PROGRESS_DONE ? collider : NULL;
}

bool restore_check_id(uint32_t id, uint32_t before, uint32_t last, Status *status) {
  return status_check_range(status, "id", id, before + 1.0, last);
}
