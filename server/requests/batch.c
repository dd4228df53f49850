// The Batch request. All commands go through a dry run before any is carried out.
#include <assert.h>
#include <inttypes.h>

#include "server/protocol/checks.h"
#include "server/requests/batch.h"
#include "server/requests/support/command_target.h"
#include "server/state/shape_values.h"

enum { MAX_BATCH_COMMANDS = 16384 };

// The batch takes over the command's reference to a mesh.
static void keep_mesh(ServerState *server, Call *batch, Call *command_call) {
  Collider **held = (Collider **)batch->colliders.data;
  bool is_new = command_call->collider != NULL;
  for (size_t i = 0; is_new && i < batch->colliders.size / sizeof(Collider *); i++) {
    is_new = held[i] != command_call->collider;
  }
  if (is_new) {
    collider_retain(command_call->collider);
    bytes_append(&batch->colliders, &command_call->collider, sizeof(Collider *));
  }
  call_drop_mesh(server, command_call);
}

// Each kind of Command has the same message type and field number as that kind of Request.
static Progress run_command(ServerState *server, Handler *run, const World *world,
                            const Pb(Command) * command, Call *command_call) {
  const ProtobufCFieldDescriptor *kind =
      protobuf_c_message_descriptor_get_field(command->base.descriptor, command->kind_case);
  if (kind == NULL) {
    status_fail(&command_call->status, STATUS_INVALID, "", "the command has no kind");
    return PROGRESS_FAILED;
  }
  ProtobufCMessage *content = *(ProtobufCMessage **)schema_member(&command->base, kind->offset);
  uint32_t *world_id = schema_member(
      content,
      protobuf_c_message_descriptor_get_field_by_name(content->descriptor, "world")->offset);
  uint32_t original_id = *world_id;
  Progress progress = PROGRESS_FAILED;
  if (check_inner_world(original_id, world, &command_call->status)) {
    *world_id = world->id;
    command_call->request->kind_case = (Pb(Request__KindCase))command->kind_case;
    // all members of the oneof share one pointer
    command_call->request->teleport = command->teleport;
    progress = run(server, command_call);
    *world_id = original_id;
  }
  if (progress == PROGRESS_FAILED) {
    status_nest(&command_call->status, "%s", kind->name);
  }
  return progress;
}

static Progress run_all(ServerState *server, Handler *run, Call *call, const World *world,
                        DryRun *dry_run, BatchResults *results) {
  const Pb(Batch) *batch = call->request->batch;
  Pb(Request) request = PB(REQUEST__INIT);
  Call *command_call = call_create(call->session);
  command_call->request = &request;
  command_call->dry_run = dry_run;
  command_call->batch_results = results;
  Progress progress = PROGRESS_DONE;
  for (size_t i = 0; progress == PROGRESS_DONE && i < batch->n_commands; i++) {
    progress = run_command(server, run, world, batch->commands[i], command_call);
    keep_mesh(server, call, command_call);
    command_call->thread_message.packed.size = 0;
    if (progress == PROGRESS_FAILED) {
      call->status = command_call->status;
      status_nest(&call->status, "commands[%zu]", i);
    }
  }
  call_destroy(command_call);
  return progress;
}

static bool check_batch(const Pb(Batch) * batch, const World *world, Status *status) {
  if (batch->tick != 0 && batch->tick < world->tick) {
    return status_fail(status, STATUS_WRONG_STATE, "tick",
                       "%" PRIu64 " has passed: world \"%s\" is at %" PRIu64, batch->tick,
                       world->name, world->tick);
  }
  return batch->n_commands <= MAX_BATCH_COMMANDS ||
         status_fail(status, STATUS_TOO_LARGE, "commands", "%zu are over the limit of %d",
                     batch->n_commands, MAX_BATCH_COMMANDS);
}

// If a mesh takes several turns to upload, the dry run starts over in each turn, since ticks come
// in between.
Progress batch_serve(ServerState *server, Call *call, Handler *run) {
  const Pb(Batch) *batch = call->request->batch;
  const World *world = world_by_id(server->sim, batch->world, &call->status);
  if (world == NULL || !check_batch(batch, world, &call->status)) {
    return PROGRESS_FAILED;
  }
  DryRun dry_run = {0};
  BatchResults results = {0};
  Progress progress = run_all(server, run, call, world, &dry_run, &results);
  dry_run_deinit(&dry_run);
  Pb(BatchResult) result = PB(BATCH_RESULT__INIT);
  result.tick = batch->tick > world->tick ? batch->tick : world->tick;
  if (progress == PROGRESS_DONE && batch->tick > world->tick) {
    progress = batch_scheduler_add(&server->batch_scheduler, call, world, &result.number)
                   ? PROGRESS_DONE
                   : PROGRESS_FAILED;
  } else if (progress == PROGRESS_DONE) {
    progress = run_all(server, run, call, world, NULL, &results);
    assert(progress == PROGRESS_DONE || server->sim->failure.code != STATUS_OK);
  }
  if (progress == PROGRESS_DONE) {
    result.bodies = (uint64_t *)results.bodies.data;
    result.n_bodies = results.bodies.size / sizeof *result.bodies;
    result.joints = (uint32_t *)results.joints.data;
    result.n_joints = results.joints.size / sizeof *result.joints;
    result.triggers = (uint32_t *)results.triggers.data;
    result.n_triggers = results.triggers.size / sizeof *result.triggers;
    SERVER_MESSAGE(message, BATCH, batch, &result);
    call_reply(call, &message);
  }
  bytes_free(&results.bodies);
  bytes_free(&results.joints);
  bytes_free(&results.triggers);
  return progress;
}
