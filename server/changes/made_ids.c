#include "server/changes/made_ids.h"

Pb(Made) made_ids_from_batch(const Pb(BatchResult) * result) {
  Pb(Made) made = PB(MADE__INIT);
  made.bodies = result->bodies;
  made.n_bodies = result->n_bodies;
  made.joints = result->joints;
  made.n_joints = result->n_joints;
  made.triggers = result->triggers;
  made.n_triggers = result->n_triggers;
  return made;
}

Pb(Made) made_ids_from_call(const Call *call, Arena *arena) {
  ProtobufCAllocator allocator = arena_allocator(arena);
  const Bytes *packed = &call->thread_message.packed;
  Pb(ServerMessage) *reply =
      packed->size > 0 ? jounce__v1__server_message__unpack(&allocator, packed->size, packed->data)
                       : NULL;
  Pb(Made) made = PB(MADE__INIT);
  switch (reply != NULL ? reply->kind_case : PB(SERVER_MESSAGE__KIND_DONE)) {
  case PB(SERVER_MESSAGE__KIND_SPAWNED):
    made.bodies = &reply->spawned->body;
    made.n_bodies = 1;
    break;
  case PB(SERVER_MESSAGE__KIND_SPAWNED_MANY):
    made.bodies = reply->spawned_many->bodies;
    made.n_bodies = reply->spawned_many->n_bodies;
    break;
  case PB(SERVER_MESSAGE__KIND_SPAWNED_RAGDOLL):
    made.bodies = reply->spawned_ragdoll->bodies;
    made.n_bodies = reply->spawned_ragdoll->n_bodies;
    made.joints = reply->spawned_ragdoll->joints;
    made.n_joints = reply->spawned_ragdoll->n_joints;
    break;
  case PB(SERVER_MESSAGE__KIND_ADDED):
    made.joints = made.triggers = &reply->added->id;
    made.n_joints = call->request->kind_case == PB(REQUEST__KIND_ADD_JOINT);
    made.n_triggers = 1 - made.n_joints;
    break;
  case PB(SERVER_MESSAGE__KIND_FIELD_ADDED):
    made.fields = &reply->field_added->field;
    made.n_fields = 1;
    break;
  case PB(SERVER_MESSAGE__KIND_BATCH):
    made = made_ids_from_batch(reply->batch);
    break;
  default:
    break;
  }
  return made;
}
